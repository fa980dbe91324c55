//! What a student needs of the grader on Linux, macOS and Windows alike. Programs run at the level
//! `limits`, which is the one that all three have. `.ci/windows` runs these tests under Wine.

mod file_names;
mod python;
mod runaways;
mod samples;
mod watching;

use crate::common::{CommandResult, Course, assert_says};

/// Returns a course with the rubric `a`, which has these checks, and one file of work in `a/s`.
fn course_with_work(language: &str, checks: &[&str], file: &str, source: &str) -> Course {
    let course = Course::with_checks(&format!("language = '{language}'"), checks);
    course.hand_in(&[("s", &[(file, source)])]);
    course
}

const CHECK_THE_WORK: &str = "check a/s --rubric rubrics/a.toml --sandbox limits --no-cache";

/// Checks the work in `a/s`, and fails unless the feedback has the `phrases`.
#[track_caller]
fn assert_feedback(course: &Course, phrases: &[&str]) -> CommandResult {
    let result = course.run(CHECK_THE_WORK);
    assert_says(&result.stdout_and_stderr(), phrases);
    result
}

#[test]
#[ignore = "needs Python"]
fn the_doctor_finds_the_tools_and_is_content() {
    let result = Course::empty().run("doctor").assert_status(0);
    assert_says(
        &result.stdout,
        &[
            "✓ java: JDK",
            "✓ python: Python 3",
            "✓ A program compiles, runs and writes in its own folder",
            "✓ An endless loop is stopped",
        ],
    );
}
