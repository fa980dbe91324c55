//! These helpers grade one Java file against a rubric made for the occasion.

use super::Course;

/// This check gives a program two numbers on separate lines, and expects their sum.
pub const ADD_TWO_LINES: &str = r#"kind = 'run'
cases = [{ input = "1\n2\n", expect = "3" }, { input = "4\n5\n9\n", expect = "9" }, { input = "6\n1\n", expect = "7" }]"#;

/// Returns a rubric with a criterion of one point for each check, and one second of CPU time.
pub fn rubric_of_checks(checks: &[&str]) -> String {
    let mut rubric = "version = 1\nlanguage = 'java'\nlimits.cpu = '1s'\n".to_owned();
    for (index, check) in checks.iter().enumerate() {
        rubric +=
            &format!("[[criterion]]\nid = 'c{index}'\npoints = 1\n[[criterion.check]]\n{check}\n");
    }
    rubric
}

pub struct GradedProgram {
    pub marks: String,
    pub feedback: String,
}

/// Grades `source` with a process for each case and with a shared JVM, and fails unless the marks
/// agree.
pub fn grade_both_ways(rubric: &str, source: &str) -> GradedProgram {
    let course = Course::empty();
    course
        .write("rubrics/a.toml", rubric)
        .write("a/s/Main.java", source);
    let process_per_case = course
        .run("run a --format json --no-cache --process-per-case")
        .assert_status(0);
    let shared_jvm = course
        .run("run a --format json --no-cache")
        .assert_status(0);
    assert_eq!(shared_jvm.marks("s"), process_per_case.marks("s"));
    GradedProgram {
        marks: shared_jvm.marks("s"),
        feedback: course.read("results/feedback/a/s.txt"),
    }
}
