//! These tests cover how comparing and grading meet.
#![cfg(unix)]

use serde_json::json;

use super::made_up::statements;
use super::{report, suspicious};
use crate::common::{Course, assert_says};

const RUBRIC: &str = "\
version = 1
language = 'other'
toolchain = { extensions = 'sh', run = ['sh', '{main}'] }
[[criterion]]
id = 'one'
points = 1
check = [{ kind = 'run', cases = [{ input = '1', expect = '10' }] }]
[[criterion]]
id = 'two'
points = 1
check = [{ kind = 'run', cases = [{ input = '2', expect = '20' }] }]
";

/// Returns a script that adds `suffix` to its input. What follows its `exit` is only for comparing.
pub fn script(suffix: &str, seed: u64) -> String {
    format!(
        "read n\necho \"${{n}}{suffix}\"\nexit\n{}\n",
        statements(seed, 15).join("\n")
    )
}

/// `copier` has the code of `right`. Only `ada` and `bo` answer with a 7, and three others with a 5.
pub fn graded_course() -> Course {
    let course = Course::empty();
    course.write("rubrics/a.toml", RUBRIC);
    let suffixes = [
        ("right", "0"),
        ("ada", "7"),
        ("bo", "7"),
        ("cy", "5"),
        ("di", "5"),
        ("ed", "5"),
    ];
    for ((student, suffix), seed) in suffixes.into_iter().zip(1..) {
        course.write(&format!("a/{student}/main.sh"), script(suffix, seed));
    }
    course.write("a/copier/main.sh", script("0", 1).replace("first", "x"));
    course.grade();
    course
}

#[test]
fn the_same_rare_wrong_answers_are_evidence_of_their_own() {
    let course = graded_course();
    let same_answers = || report(&course, "a")["assignments"][0]["same_wrong_answers"].clone();
    assert_eq!(
        same_answers(),
        json!([{ "a": "ada", "b": "bo", "criteria": ["one", "two"] }])
    );
    assert_eq!(suspicious(&course, "a"), ["copier right"]);
    assert!(
        course
            .read("results/similar/a/pair-2.html")
            .contains("only these two")
    );

    course.write("a/bo/main.sh", script("0", 3));
    assert_eq!(
        same_answers(),
        json!([]),
        "the result is for work that has been replaced"
    );
}

#[test]
fn comparing_changes_no_result_and_grading_keeps_the_comparison() {
    let course = graded_course();
    let files = ["results.json", "grades.csv", "feedback/a/copier.html"];
    let read_all = || files.map(|file| course.read(&format!("results/{file}")));
    let before = read_all();
    course.run("similar a").assert_status(0);
    course.grade();
    assert_eq!(read_all(), before);
    assert!(course.path("results/similar/a/pair-1.html").exists());
}

#[test]
fn run_points_out_identical_code_to_the_staff_alone() {
    let course = graded_course();
    assert!(!course.run("run a").stdout.contains("identical"));
    course.write("a/twin/main.sh", script("0", 1));
    course
        .write("a/brief/main.sh", "echo 10\n")
        .write("a/terse/main.sh", "echo 10\n");
    let result = course.run("run a");
    assert_says(
        &result.stdout_and_stderr(),
        &["right and twin: The code is identical."],
    );
    assert_says(
        &result.stdout_and_stderr(),
        &["brief and terse: The code is identical, but so short"],
    );
    assert!(
        course
            .read("results/report.html")
            .contains("The code is identical.")
    );
    for file in ["feedback/a/twin.html", "feedback/a/twin.txt", "grades.csv"] {
        assert!(
            !course
                .read(&format!("results/{file}"))
                .contains("identical"),
            "{file}"
        );
    }
}
