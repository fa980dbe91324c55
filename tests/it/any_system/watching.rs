//! `grader check --watch` follows the work as it is saved.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};

use crate::common::{Course, DEADLINE, KillOnDrop, program_printing};

/// Sends on each line of `output` that gives a score. A thread does the reading, so that the
/// receiver can give up waiting.
fn score_lines(output: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            if line.starts_with("Score") && sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

#[test]
fn watching_checks_again_on_each_save() {
    let course = Course::with_sum_rubric();
    course.write("sum/Main.java", program_printing("a +"));
    let mut command = course.command("check sum --watch");
    let mut watcher = KillOnDrop(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let scores = score_lines(watcher.0.stdout.take().unwrap());
    assert_eq!(
        scores
            .recv_timeout(DEADLINE)
            .expect("the first check gave no score"),
        "Score: 0 / 10"
    );
    course.write("sum/Main.java", program_printing("a + b"));
    assert_eq!(
        scores
            .recv_timeout(DEADLINE)
            .expect("saving gave no new score"),
        "Score: 10 / 10"
    );
}
