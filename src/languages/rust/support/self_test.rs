//! What `grader doctor` runs in the sandbox, aimed at a file and a port that it has just made. This
//! is a program of its own, and not a module of the grader.

use std::net::TcpStream;
use std::{env, fs, hint, io};

fn attempt(action: &str, target: &str) -> io::Result<()> {
    match action {
        "read" => fs::read(target).map(drop),
        "write" => fs::write(target, "written"),
        "connect" => TcpStream::connect(format!("127.0.0.1:{}", target)).map(drop),
        "loop" => loop {
            hint::spin_loop();
        },
        _ => fs::write("own.txt", "written"),
    }
}

fn main() {
    let args: Vec<String> = env::args().collect();
    match attempt(&args[1], &args[args.len() - 1]) {
        Ok(()) => println!("done"),
        Err(_) => println!("refused"),
    }
}
