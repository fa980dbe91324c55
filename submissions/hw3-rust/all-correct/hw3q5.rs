use std::fs;

fn main() {
    let text = fs::read_to_string("in.txt").unwrap();
    let b = text.trim().as_bytes();
    let shift = |c: u8| ((c - b'A' + 25) % 26 + b'A') as char;
    fs::write("out.txt", format!("{}{}{}", shift(b[0]), shift(b[1]), shift(b[2]))).unwrap();
}
