use std::fs;

fn main() {
    let text = fs::read_to_string("in.txt").unwrap();
    let n: Vec<f64> = text.split_whitespace().map(|s| s.parse().unwrap()).collect();
    fs::write("out.txt", (n[0] - n[1] < 0.001).to_string()).unwrap();
}
