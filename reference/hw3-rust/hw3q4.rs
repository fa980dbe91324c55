//! Encodes the capital letters in in.txt by moving each one place up the alphabet.

use std::fs;

/// What A, B, C and the rest become. The table wraps round, so no letter is a special case.
const SHIFTED: &[u8] = b"BCDEFGHIJKLMNOPQRSTUVWXYZA";

fn main() {
    let text = fs::read_to_string("in.txt").expect("in.txt should be readable");
    let word: String = text.trim().bytes().map(|letter| SHIFTED[usize::from(letter - b'A')] as char).collect();
    fs::write("out.txt", format!("{word}\n")).expect("out.txt should be writable");
}
