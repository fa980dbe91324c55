//! Says whether the three points in in.txt are the corners of a right triangle.

use std::fs;

const TOLERANCE: f64 = 0.001;

fn main() {
    let text = fs::read_to_string("in.txt").expect("in.txt should be readable");
    let numbers: Vec<f64> = text.split_whitespace().map(|word| word.parse().expect("a number")).collect();
    let (a, b, c) = (&numbers[0..2], &numbers[2..4], &numbers[4..6]);

    // Any corner may be the right angle.
    let is_right = is_right_at(a, b, c) || is_right_at(b, c, a) || is_right_at(c, a, b);
    fs::write("out.txt", format!("{is_right}\n")).expect("out.txt should be writable");
}

/// The squares of the two sides at a corner exceed the square of the third by twice their dot product.
fn is_right_at(corner: &[f64], one: &[f64], other: &[f64]) -> bool {
    let along = |axis: usize| (one[axis] - corner[axis]) * (other[axis] - corner[axis]);
    (2.0 * (along(0) + along(1))).abs() < TOLERANCE
}
