//! These tests cover the marking that a person does, by command and through the server. The tests
//! in `tests/browser` drive the pages.
#![cfg(unix)]

mod commands;
mod documents;
mod git_merge;
mod guards;
mod pairs;
mod saves;
mod server;

use serde_json::Value;

use crate::common::Course;

const RUBRIC: &str = "\
version = 1
language = 'other'
toolchain = { extensions = 'sh', run = ['sh', '{main}'] }
[[criterion]]
id = 'answers'
points = 10
check = [{ kind = 'run', cases = [{ input = '', expect = '3' }] }]
[[criterion]]
id = 'essay'
points = 5
manual = true
deduction = [{ id = 'vague', points = 2, comment = 'Say why it is 3.' }]
";
const RIGHT: &str = "# A sum.\nsum=3\necho $sum\n";
/// An archive that cannot be opened raises a flag.
const FLAGGED_FILE: &str = "a/bob/more.rar";

/// Returns a course in which `ada` is right, and `bob` is wrong and flagged.
fn graded_course() -> Course {
    let course = Course::empty();
    course
        .write("rubrics/a.toml", RUBRIC)
        .write("a/ada/main.sh", RIGHT)
        .write("a/bob/main.sh", "echo 4\n")
        .write(FLAGGED_FILE, "");
    course.grade();
    course
}

fn saved(course: &Course, student: &str) -> Value {
    let results: Value = serde_json::from_str(&course.read("results/results.json")).unwrap();
    let mut submissions = results["submissions"].as_array().unwrap().iter();
    submissions
        .find(|each| each["student"] == student)
        .unwrap()
        .clone()
}

/// Runs `grader mark`, and returns what it prints. An underscore in an argument stands for a space.
#[track_caller]
fn mark(course: &Course, arguments: &str) -> String {
    try_mark(course, arguments, 0)
}

#[track_caller]
fn try_mark(course: &Course, arguments: &str, status: i32) -> String {
    let mut command = course.command("mark");
    command.args(
        arguments
            .split(' ')
            .map(|argument| argument.replace('_', " ")),
    );
    crate::common::CommandResult::of(&mut command)
        .assert_status(status)
        .stdout_and_stderr()
}
