//! The made-up assignment's submissions, in each language. No two are the same code, and every
//! tenth is wrong on one case.

const JAVA: &str = r#"import java.util.Scanner;
public class Main {
    static int largerNUMBER(int a, int b) { return a > b ? a : b; }
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), total = 0, most = -NUMBER;
        for (int i = 0; i < count; i++) {
            int value = in.nextInt();
            total += value;
            most = largerNUMBER(most, value);
        }
        if (count == WRONG_AT) total++;
        System.out.println("sum " + total);
        System.out.println("max " + most);
    }
}
"#;

const PYTHON: &str = r#"def stats(values):
    total, most = 0, -NUMBER
    for value in values:
        total += value
        most = max(most, value)
    if len(values) == WRONG_AT:
        total += 1
    return [total, most]


if __name__ == "__main__":
    input()
    total, most = stats([int(word) for word in input().split()])
    print("sum", total)
    print("max", most)
"#;

const C: &str = r#"#include <stdio.h>
int main(void) {
    int count, value, total = 0, most = -NUMBER;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count && scanf("%d", &value) == 1; i++) {
        total += value;
        if (value > most) most = value;
    }
    if (count == WRONG_AT) total++;
    printf("sum %d\nmax %d\n", total, most);
    return 0;
}
"#;

const CPP: &str = r#"#include <iostream>
#include <vector>
int main() {
    int count = 0, total = 0, most = -NUMBER;
    std::cin >> count;
    std::vector<int> values(count);
    for (int &value : values) {
        std::cin >> value;
        total += value;
        if (value > most) most = value;
    }
    if (count == WRONG_AT) total++;
    std::cout << "sum " << total << "\nmax " << most << "\n";
}
"#;

const RUST: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let values: Vec<i32> = input.split_whitespace().skip(1).flat_map(str::parse).collect();
    let mut total: i32 = values.iter().sum();
    let most = values.iter().fold(-NUMBER, |most, value| most.max(*value));
    if values.len() == WRONG_AT {
        total += 1;
    }
    println!("sum {total}\nmax {most}");
}
"#;

/// Returns the name and the text of the one file of a submission.
pub fn submission(language: &str, number: usize) -> (&'static str, String) {
    let (file, pattern) = match language {
        "java" => ("Main.java", JAVA),
        "python" => ("stats.py", PYTHON),
        "c" => ("stats.c", C),
        "cpp" => ("stats.cpp", CPP),
        "rust" => ("main.rs", RUST),
        other => panic!("there is no submission in {other}"),
    };
    let wrong_at = if number.is_multiple_of(10) { "7" } else { "99" };
    let text = pattern
        .replace("NUMBER", &number.to_string())
        .replace("WRONG_AT", wrong_at);
    (file, text)
}
