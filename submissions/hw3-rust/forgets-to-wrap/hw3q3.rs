use std::fs;

fn main() {
    let text = fs::read_to_string("in.txt").unwrap();
    let n: Vec<f64> = text.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let side = |i: usize, j: usize| (n[i] - n[j]).powi(2) + (n[i + 1] - n[j + 1]).powi(2);
    let mut squares = [side(0, 2), side(2, 4), side(4, 0)];
    squares.sort_by(f64::total_cmp);
    let right = (squares[0] + squares[1] - squares[2]).abs() < 0.001;
    fs::write("out.txt", right.to_string()).unwrap();
}
