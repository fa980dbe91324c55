//! The cache keeps whole results. One must be used while nothing has changed, and never after.

use crate::common::{CommandResult, Course, files_under};

fn run_with_own_cache(course: &Course, arguments: &str) -> CommandResult {
    let mut command = course.command(&format!("run {arguments} --format json"));
    CommandResult::of(command.env("GRADER_CACHE_DIR", course.path("cache"))).assert_status(0)
}

/// Returns the names of the entries that hold whole results, and those of all others.
fn entries(course: &Course) -> (Vec<String>, Vec<String>) {
    let names = files_under(&course.path("cache/observations")).into_keys();
    names.partition(|name| name.ends_with(".result"))
}

#[test]
fn a_regrade_with_drawings_and_mended_code_writes_the_same_files() {
    let course = Course::with_sample_rubrics();
    course.copy("submissions/hw3/ran-out-of-time", "hw3/unfinished");
    run_with_own_cache(&course, "hw3");
    let first = files_under(&course.path("results"));
    assert_eq!(entries(&course).0.len(), 1);
    run_with_own_cache(&course, "hw3");
    assert!(files_under(&course.path("results")) == first);
}

#[test]
#[ignore = "needs Python"]
fn a_kept_result_is_used_until_anything_that_it_came_from_changes() {
    let check = "kind = 'run'\ncase_folder = 'cases'\ndata = 'step.txt'";
    let course = Course::with_checks("language = 'python'", &[check]);
    let read = |name: &str| format!("int(open('{name}').read())");
    let program = format!(
        "print(int(input()) * {} + {})",
        read("step.txt"),
        read("own.txt")
    );
    course
        .write("rubrics/a/cases/1.in", "0\n")
        .write("rubrics/a/step.txt", "1")
        .write("reference/a/main.py", "print(int(input()) * 2)")
        .write("a/s/main.py", &program)
        .write("a/s/own.txt", "0");
    assert_eq!(run_with_own_cache(&course, "a").marks("s"), "1");

    // Only the reference needs its observations again.
    let (_, observations) = entries(&course);
    for name in &observations {
        std::fs::remove_file(course.path(&format!("cache/observations/{name}"))).unwrap();
    }
    assert_eq!(run_with_own_cache(&course, "a").marks("s"), "1");
    assert_eq!(entries(&course).1.len(), observations.len() - 1);

    let changes = [
        ("rubrics/a/cases/1.in", "0", "5", "0"),
        ("rubrics/a/step.txt", "1", "2", "1"),
        ("reference/a/main.py", "* 2", "* 2 + 7", "0"),
        ("a/s/own.txt", "0", "7", "1"),
        ("rubrics/a.toml", "points = 1", "points = 4", "4"),
        ("a/s/main.py", " + ", " - ", "0"),
    ];
    for (path, old, new, marks) in changes {
        course.edit(path, old, new);
        assert_eq!(run_with_own_cache(&course, "a").marks("s"), marks, "{path}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_result_that_the_wall_clock_decided_is_not_kept() {
    let course = Course::with_checks(
        "language = 'python'\nlimits = { wall = '1s' }",
        &["kind = 'run'\ncases = [{ expect = 'done' }]"],
    );
    course.write("a/s/main.py", "import time\ntime.sleep(60)");
    assert_eq!(run_with_own_cache(&course, "a").marks("s"), "0");
    assert_eq!(entries(&course).0, Vec::<String>::new());
}
