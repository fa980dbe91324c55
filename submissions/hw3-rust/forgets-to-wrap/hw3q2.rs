use std::fs;

fn main() {
    let text = fs::read_to_string("in.txt").unwrap();
    let n: Vec<f64> = text.split_whitespace().map(|s| s.parse().unwrap()).collect();
    fs::write("out.txt", if (n[0] - n[1]).abs() <= 0.001 { "true" } else { "false" }).unwrap();
}
