//! Makes programs that share no more than chance gives them, and disguised copies of them.

use crate::common::Course;

pub const LANGUAGES: [&str; 5] = ["java", "c", "cpp", "py", "rs"];
const OPERATORS: [&str; 5] = ["+", "-", "*", "/", "%"];
const NAMES: [&str; 4] = ["first", "second", "third", "fourth"];

/// Returns `count` assignments, which are the same for the same seed.
pub fn statements(seed: u64, count: usize) -> Vec<String> {
    let mut state = seed;
    let mut pick = |choices: &[&'static str]| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        choices[(state >> 33) as usize % choices.len()]
    };
    let mut statement = || {
        let mut text = format!("{} = abs({})", pick(&NAMES), pick(&NAMES));
        for _ in 0..4 {
            text += &format!(" {} {}", pick(&OPERATORS), pick(&NAMES));
        }
        text
    };
    (0..count).map(|_| statement()).collect()
}

pub fn function(language: &str, name: &str, statements: &[String]) -> String {
    let body = statements.join(if language == "py" {
        "\n    "
    } else {
        ";\n    "
    });
    match language {
        "py" => format!("def {name}(first, second, third, fourth):\n    {body}\n\n"),
        "rs" => format!(
            "fn {name}(first: i32, second: i32, third: i32, fourth: i32) {{\n    {body};\n}}\n"
        ),
        _ => format!(
            "void {name}(int first, int second, int third, int fourth) {{\n    {body};\n}}\n"
        ),
    }
}

fn functions(language: &str, seed: u64) -> Vec<String> {
    let part = |index| {
        function(
            language,
            &format!("part{index}"),
            &statements(seed * 10 + index, 6),
        )
    };
    (0..3).map(part).collect()
}

pub fn program(language: &str, seed: u64) -> String {
    functions(language, seed).concat()
}

/// Returns the [`program`] with other names, layout and comments, and its functions in reverse.
pub fn disguised(language: &str, seed: u64) -> String {
    let comment = if language == "py" {
        "# Mine.\n"
    } else {
        "// Mine.\n"
    };
    let mut parts = functions(language, seed);
    parts.reverse();
    let mut text = parts
        .join(comment)
        .replace("part", "step")
        .replace("    ", "\t")
        .replace(" = ", "=");
    for (old, new) in NAMES.into_iter().zip(["w", "x", "y", "z"]) {
        text = text.replace(old, new);
    }
    text
}

/// Returns a course whose folder `a` has the independent students `s1` to `s8`.
pub fn class(language: &str) -> Course {
    let course = Course::empty();
    for seed in 1..=8 {
        course.write(
            &format!("a/s{seed}/main.{language}"),
            program(language, seed),
        );
    }
    course
}
