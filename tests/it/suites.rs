//! `tests` checks, which run a course's own test files. Those that need more than Rust and a JDK are
//! ignored by default.

mod examples;
mod junit;
mod python;
mod reports;
mod rust;
mod workflows;

use crate::common::Course;

/// Returns a course with a criterion of one point for each of `checks`, all of kind `tests`.
fn course_with(top: &str, checks: &[&str]) -> Course {
    let checks = Vec::from_iter(
        checks
            .iter()
            .map(|keys| format!("kind = 'tests'\npartial = true\n{keys}")),
    );
    Course::with_checks(
        &format!("{top}\nlimits.cpu = '1s'"),
        &Vec::from_iter(checks.iter().map(String::as_str)),
    )
}
