//! Two people mark on their own branches, and join their marks.

use std::process::Command;

use super::{graded_course, mark, try_mark};
use crate::common::{CommandResult, Course, assert_says};

fn git(course: &Course, arguments: &str) -> CommandResult {
    let mut command = Command::new("git");
    command.args([
        "-c",
        "user.name=marker",
        "-c",
        "user.email=marker@example.invalid",
    ]);
    CommandResult::of(
        command
            .args(arguments.split(' '))
            .current_dir(course.path("")),
    )
}

/// Returns a course in which git has stopped at a conflict between these marks.
fn conflict_between(ours: &[&str], theirs: &[&str]) -> Course {
    let course = graded_course();
    git(&course, "init -b ours").assert_status(0);
    let commit = |marks: &[&str], note: &str| {
        for arguments in marks {
            mark(&course, arguments);
        }
        course.append("marks.toml", &format!("\n# {note}\n"));
        git(&course, "add marks.toml").assert_status(0);
        git(&course, "commit -m Mark").assert_status(0);
    };
    commit(&["bob total 1"], "Agreed.");
    git(&course, "switch -c theirs").assert_status(0);
    commit(theirs, "Their note.");
    git(&course, "switch ours").assert_status(0);
    commit(ours, "Our note.");
    git(&course, "merge theirs").assert_status(1);
    course
}

#[test]
fn the_marks_of_both_sides_are_kept_and_a_removed_one_stays_removed() {
    let course = conflict_between(&["ada essay 4"], &["bob --clear", "bob essay 2"]);
    assert_says(
        &course.run("run a").assert_status(2).stderr,
        &["grader mark --merge"],
    );
    mark(&course, "--merge");
    assert_says(
        &course.read("marks.toml"),
        &["Agreed.", "Their note.", "Our note."],
    );
    let class = course.grade();
    class.assert_marks("ada", "10 4").assert_marks("bob", "0 2");
    assert_eq!(class.result.student("bob")["score"], 2);

    mark(&course, "ada essay 5");
    assert_says(&try_mark(&course, "--merge", 2), &["no conflict left"]);
}

#[test]
fn a_mark_that_both_changed_needs_a_choice() {
    let course = conflict_between(&["ada essay 4", "bob essay 1"], &["ada essay 2"]);
    let before = course.read("marks.toml");
    assert_says(
        &try_mark(&course, "--merge", 2),
        &["essay of ada", "--prefer"],
    );
    assert_eq!(course.read("marks.toml"), before);
    mark(&course, "--merge --prefer theirs");
    assert_eq!(super::saved(&course, "ada")["score"], 12);
    course
        .grade()
        .assert_marks("ada", "10 2")
        .assert_marks("bob", "0 1");
}
