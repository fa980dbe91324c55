//! Folders with unusual names, and file names in the wrong letter case.

use super::{CHECK_THE_WORK, assert_feedback, course_with_work};
use crate::common::{ADDS, CommandResult, Course, assert_says, java_main, program_printing, says};

/// No code page of Windows has all of these letters.
const UNUSUAL_NAME: &str = "José Łukasz 王伟";

/// Checks `source`, with the work, the cache and the temporary folder all under an unusual name.
fn check_under_an_unusual_name(language: &str, file: &str, source: &str, options: &str) {
    let course = Course::with_checks(&format!("language = '{language}'"), &[ADDS]);
    let home = course.path(UNUSUAL_NAME);
    course.write(&format!("{UNUSUAL_NAME}/work/{file}"), source);
    course.write(&format!("{UNUSUAL_NAME}/temp/.keep"), "");
    let mut command = course.command(&format!("check --sandbox limits {options} --rubric"));
    command
        .arg(course.path("rubrics/a.toml"))
        .current_dir(home.join("work"))
        .env("GRADER_CACHE_DIR", home.join("cache"))
        .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, home.join("temp"))));
    let result = CommandResult::of(&mut command).assert_status(0);
    assert_says(&result.stdout, &["Score: 1 / 1"]);
    assert_eq!(std::fs::read_dir(home.join("temp")).unwrap().count(), 1);
}

#[test]
fn java_runs_under_an_unusual_name() {
    for options in ["", "--process-per-case"] {
        check_under_an_unusual_name("java", "Main.java", &program_printing("a + b"), options);
    }
}

#[test]
#[ignore = "needs Python"]
fn python_runs_under_an_unusual_name() {
    let source = "print(sum(map(int, input().split())))";
    check_under_an_unusual_name("python", "ćwiczenie 一.py", source, "");
}

#[test]
fn java_runs_with_an_equals_sign_in_the_name_of_the_cache() {
    let course = course_with_work("java", &[ADDS], "Main.java", &program_printing("a + b"));
    let mut command = course.command(&format!("{CHECK_THE_WORK} --process-per-case"));
    command.env("GRADER_CACHE_DIR", course.path("a=b"));
    CommandResult::of(&mut command).assert_status(0);
}

#[test]
fn an_argument_that_java_cannot_be_given_costs_no_marks() {
    let check = "kind = 'run'\ncases = [{ args = ['王'], expect = '王' }]";
    let source = java_main("System.out.println(args[0]);");
    let course = course_with_work("java", &[check], "Main.java", &source);
    assert_feedback(&course, &["Score: 1 / 1"]);
    let in_own_process = course.run(&format!("{CHECK_THE_WORK} --process-per-case"));
    in_own_process.assert_status(if cfg!(windows) { 3 } else { 0 });
}

const COPIES_A_FILE: &str = "kind = 'run'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\n\
                             cases = [{ input = 'text', expect = 'text' }]";
const WARNING: &str = "on Linux, where work is usually marked";

fn work_that_copies(from: &str, to: &str) -> Course {
    let source = java_main(&format!("Files.copy(Path.of({from:?}), Path.of({to:?}));"));
    course_with_work("java", &[COPIES_A_FILE], "Main.java", &source)
}

#[test]
fn an_output_file_needs_its_exact_name() {
    let right = assert_feedback(&work_that_copies("in.txt", "out.txt"), &["Score: 1 / 1"]);
    assert!(!says(&right.stdout, WARNING));
    assert_feedback(
        &work_that_copies("in.txt", "Out.txt"),
        &["Score: 0 / 1", "It wrote Out.txt"],
    );
}

#[test]
fn an_input_file_in_the_wrong_letter_case_is_warned_of() {
    assert_feedback(
        &work_that_copies("In.txt", "out.txt"),
        &[
            "Main.java:4 has \"In.txt\". If that is meant to open in.txt,",
            WARNING,
        ],
    );
}

#[test]
fn a_backslash_is_warned_of_and_a_comment_is_not() {
    let course = work_that_copies(".\\in.txt", "out.txt");
    course.append("a/s/Main.java", "// It once read \"IN.TXT\".\n");
    let result = assert_feedback(&course, &["Main.java:4 has", WARNING]);
    assert!(!says(&result.stdout, "IN.TXT"), "{}", result.stdout);
}
