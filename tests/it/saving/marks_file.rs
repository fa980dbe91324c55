//! These tests cover how marks reach `marks.toml`, and stay there.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{RIGHT, RUBRIC, grade, graded_course, saved_scores};
use crate::common::{KillOnDrop, assert_says};

#[test]
fn a_mark_that_is_given_during_a_run_survives_it() {
    let course = graded_course();
    course.run("mark bob total 1").assert_status(0);
    // `grader mark` holds this lock while it records, and the run cannot save before it has it.
    let lock = File::open(course.path("results/.grader-lock")).unwrap();
    lock.lock().unwrap();
    let mut command = course.command("run class --rubric rubrics/a.toml");
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut run = KillOnDrop(command.spawn().unwrap());
    let mut messages = BufReader::new(run.0.stderr.take().unwrap()).lines();
    let has_read_marks = messages.any(|line| line.unwrap().contains("marks.toml"));
    assert!(has_read_marks);

    course.edit("marks.toml", "points = 1", "points = 4");
    lock.unlock().unwrap();
    assert!(run.0.wait().unwrap().success());
    assert_eq!(saved_scores(&course), "ada 7, bob 4");
}

#[test]
fn comments_and_a_link_to_the_marks_survive_a_mark() {
    let course = graded_course();
    course.write("shared/all.toml", "version = 1\n# Agreed at the meeting.\n");
    std::os::unix::fs::symlink("shared/all.toml", course.path("marks.toml")).unwrap();
    course.run("mark bob total 4").assert_status(0);
    assert_says(
        &course.read("shared/all.toml"),
        &["# Agreed at the meeting.", "points = 4"],
    );
}

#[test]
fn marks_that_are_in_another_file_do_not_leave_the_results_in_silence() {
    let course = graded_course();
    let first = course.run("mark bob total 4 --marks other.toml");
    assert_eq!(first.assert_status(0).stderr, "");
    assert_says(
        &course.run("mark ada total 5").assert_status(0).stderr,
        &["marks.toml lacks the marks that people gave to bob"],
    );
}

#[test]
fn a_mark_under_a_name_that_nobody_has_is_pointed_out() {
    let course = graded_course();
    course.write(
        "marks.toml",
        "version = 1\n[[mark]]\nassignment = 'a'\nstudent = 'Ada'\npoints = 1\n",
    );
    assert_says(
        &course.run("mark bob total 4").assert_status(0).stderr,
        &["Ada has marks for a, but no submission under that name"],
    );
}

#[test]
fn no_mark_is_recorded_without_the_lock() {
    let course = graded_course();
    fs::create_dir(course.path(".marks.toml.lock")).unwrap();
    assert_says(
        &course.run("mark bob total 4").assert_status(3).stderr,
        &["could not lock", "no mark was recorded"],
    );
    assert!(!course.path("marks.toml").exists());
    assert_eq!(saved_scores(&course), "ada 7, bob 0");
}

#[test]
fn the_assignment_is_needed_only_for_a_student_who_is_in_several() {
    let course = graded_course();
    course
        .write("rubrics/b.toml", RUBRIC)
        .write("b/ada/main.sh", RIGHT)
        .write("b/cyril/main.sh", RIGHT)
        .run("run b")
        .assert_status(0);
    course.run("mark bob total 4").assert_status(0);
    course
        .write("marks.csv", "student,answers\ncyril,5\n")
        .run("mark --from marks.csv")
        .assert_status(0);
    for (arguments, message) in [
        ("ada total 1", "--assignment: `a` or `b`"),
        ("cyrli total 1", "did you mean `cyril`?"),
        ("bob total 1 --assignment b", "no student is called `bob`"),
    ] {
        let result = course.run(&format!("mark {arguments}")).assert_status(2);
        assert_says(&result.stderr, &[message]);
    }
    grade(&course, "class");
    assert_says(
        &course.read("results/grades.csv"),
        &["a,ada,7,", "a,bob,4,", "b,ada,10,", "b,cyril,5,"],
    );
}

#[test]
fn rows_about_one_student_are_joined_unless_they_disagree() {
    let course = graded_course();
    let rows = "student,answers,comment\nbob,5,\nada,9,\nbob,5,Nearly\n";
    course.write("marks.csv", format!("{rows}bob,6,\n"));
    assert_says(
        &course.run("mark --from marks.csv").assert_status(2).stderr,
        &["marks.csv:5: an earlier row gives bob other points"],
    );
    course.write("marks.csv", format!("{rows}{}", "nobody,1,\n".repeat(500)));
    let refusal = course.run("mark --from marks.csv").assert_status(2).stderr;
    assert_says(&refusal, &["the first 100 mistakes"]);
    assert_eq!(refusal.matches("no student is called").count(), 100);

    course.write("marks.csv", rows);
    course.run("mark --from marks.csv").assert_status(0);
    assert_eq!(saved_scores(&course), "ada 6, bob 5");
    assert_eq!(course.read("marks.toml").matches("[[mark]]").count(), 2);
    assert_says(&course.read("results/feedback/a/bob.txt"), &["Nearly"]);
}

#[test]
fn marks_that_are_not_applied_are_named_on_export() {
    let course = graded_course();
    let mark = |assignment: &str, student: &str| {
        format!("[[mark]]\nassignment = '{assignment}'\nstudent = '{student}'\npoints = 1\n")
    };
    let marks = [mark("A", "ada"), mark("a", "adda"), mark("b", "bob")];
    course.write("marks.toml", format!("version = 1\n{}", marks.concat()));
    let exported = course.run("export").assert_status(0);
    assert_says(&exported.stderr, &["write `a`", "adda has marks"]);
    assert!(!exported.stderr.contains("bob"));
}

#[test]
fn a_mistyped_column_is_named_and_a_new_mark_removes_the_old_export() {
    let course = graded_course();
    course.run("export").assert_status(0);
    course.write(
        "marks.csv",
        "student,id,answers,stlye,note\nbob,5,4,2,seen\n",
    );
    let marked = course.run("mark --from marks.csv").assert_status(0);
    assert_says(&marked.stderr, &["under `stlye` were not", "out of date"]);
    assert!(!course.path("results/export/feedback.zip").exists());
}
