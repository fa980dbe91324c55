//! Says whether the two numbers in in.txt are almost equal.

use std::fs;

const TOLERANCE: f64 = 0.001;

fn main() {
    let text = fs::read_to_string("in.txt").expect("in.txt should be readable");
    let numbers: Vec<f64> = text.split_whitespace().map(|word| word.parse().expect("a number")).collect();

    // The absolute value makes the order of the two numbers unimportant.
    let almost_equal = (numbers[0] - numbers[1]).abs() < TOLERANCE;
    fs::write("out.txt", format!("{almost_equal}\n")).expect("out.txt should be writable");
}
