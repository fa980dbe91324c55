//! The sample submissions earn the same marks from a pack on every system.

use std::path::Path;

use crate::common::{Course, files_under};

/// If this names a folder, the packs in it are used. They can then come from another system.
const PACKS_VARIABLE: &str = "TEST_PACKS";

/// `expected` has the name and the marks of the reference, and then of each submission.
fn check_from_a_pack(course: &Course, assignment: &str, expected: &[&str]) {
    let pack = format!("{assignment}.pack");
    match std::env::var_os(PACKS_VARIABLE) {
        Some(folder) => {
            std::fs::copy(Path::new(&folder).join(&pack), course.path(&pack)).unwrap();
        }
        None => {
            let command = format!("pack {assignment} --sandbox limits");
            course.run(&command).assert_status(0);
        }
    }
    let mut folders = vec![format!("reference/{assignment}")];
    for path in files_under(&course.path(&format!("submissions/{assignment}"))).keys() {
        let (student, _) = path.split_once('/').unwrap();
        folders.push(format!("submissions/{assignment}/{student}"));
    }
    folders.dedup();
    let mut actual = Vec::new();
    for folder in &folders {
        let command = format!("check {folder} --rubric {pack} --sandbox limits --format json");
        let result = course.run(&format!("{command} --min-score 0"));
        let (_, student) = folder.rsplit_once('/').unwrap();
        let marks = result.assert_status(0).marks(student);
        actual.push(format!("{student}: {marks}"));
    }
    assert_eq!(actual, expected);
}

fn sample_course() -> Course {
    let course = Course::empty();
    course.run("init .").assert_status(0);
    course
}

#[test]
fn magic_square() {
    check_from_a_pack(
        &sample_course(),
        "magic-square",
        &[
            "magic-square: 10 20 20 16 10 4 10 10",
            "constant-stubs: 10 20 20 0 0 4 0 0",
            "main-in-square-string-equality: 5 20 20 16 10 4 10 5",
            "missing-semicolon: 10 20 0 0 0 4 0 0",
            "no-duplicate-check: 10 20 20 16 5 4 5 5",
            "skips-last-column-zero-prompts: 10 20 15 12 10 4 0 0",
            "two-scanners: 10 20 20 16 10 4 10 10",
        ],
    );
}

#[test]
fn sudoku() {
    check_from_a_pack(
        &sample_course(),
        "sudoku",
        &[
            "sudoku: 2 3 4 4 7 1",
            "formula-helpers: 2 3 4 4 7 1",
            "if-chain: 2 3 4 4 7 0",
            "keeps-zeros: 2 3 0 0 0 0",
            "lms-renamed: 2 3 4 4 7 1",
            "misspelled-method: 0 2 0 0 0 0",
            "row-formula-column-ifs: 2 3 4 4 7 0",
        ],
    );
}

#[test]
fn files_and_drawings() {
    check_from_a_pack(
        &sample_course(),
        "hw3",
        &[
            "hw3: null 10 15 10 10 5 5 5 5 5 3 3 9",
            "fixed-pixels: null 10 0 10 0 4 4 4 5 4 3 0 9",
            "knows-loops-already: null 0 15 0 0 5 5 0 0 5 3 3 6",
            "odd-names: null 0 15 0 10 0 5 5 0 5 0 3 6",
            "ran-out-of-time: null 0 0 0 0 5 5 0 0 0 3 0 9",
            "tidy-panels: null 10 15 10 10 5 5 5 5 5 3 3 9",
        ],
    );
}

#[test]
#[ignore = "needs pytest"]
fn word_counts() {
    let course = Course::empty();
    for folder in ["rubrics", "reference", "submissions"] {
        course.copy(&format!("examples/course/{folder}"), folder);
    }
    check_from_a_pack(
        &course,
        "word-counts",
        &[
            "word-counts: 3 6 4 4 3",
            "asks-for-input: 3 6 4 4 3",
            "prints-and-is-unfinished: 2 0 0 0 1.5",
            "returns-a-copy: 3 4 0 3 3",
        ],
    );
}
