//! A save replaces all that the grader wrote or none of it, and nothing that a person wrote.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{RIGHT, grade, graded_course, saved_scores};
use crate::common::{CommandResult, Course, assert_says, files_under};

const NOBODY: u32 = 65534;

/// Returns a command that runs the grader as a user whom permissions bind, which root is not.
fn unprivileged_grader(course: &Course) -> Command {
    let mut command = Command::new(crate::common::grader_path());
    if fs::metadata(course.path("")).unwrap().uid() == 0 {
        course.copy_executable(crate::common::grader_path(), "grader");
        let mut chown = Command::new("chown");
        chown.args(["-R", &NOBODY.to_string()]).arg(course.path(""));
        CommandResult::of(&mut chown).assert_status(0);
        command = Command::new(course.path("grader"));
        command.uid(NOBODY).gid(NOBODY);
    }
    command.current_dir(course.path(""));
    command
}

#[test]
fn a_read_only_subfolder_leaves_everything_as_it_was() {
    let course = graded_course();
    let before = files_under(&course.path("results"));
    let mut mark = unprivileged_grader(&course);
    mark.args(["mark", "bob", "total", "4"]);
    for (subfolder, file) in [
        ("results/feedback/a", "bob.txt"),
        ("results/staff/a", "bob.html"),
    ] {
        let set_mode =
            |mode| fs::set_permissions(course.path(subfolder), Permissions::from_mode(mode));
        set_mode(0o555).unwrap();
        let result = CommandResult::of(&mut mark);
        set_mode(0o755).unwrap();
        assert_says(
            &result.assert_status(3).stderr,
            &[
                "the change is recorded in marks.toml",
                "what was there is unchanged",
                &format!("{subfolder}/{file} cannot be replaced"),
            ],
        );
        assert!(files_under(&course.path("results")) == before);
    }
    CommandResult::of(&mut mark).assert_status(0);
    assert_eq!(saved_scores(&course), "ada 7, bob 4");
}

#[test]
fn a_file_that_cannot_be_replaced_is_named_and_the_pages_are_put_back() {
    let course = graded_course();
    // This fails at the same step as a file that a spreadsheet holds open does on Windows.
    fs::remove_file(course.path("results/grades.csv")).unwrap();
    course.write("results/grades.csv/notes.txt", "precious");
    let before = files_under(&course.path("results"));
    course.write("class/bob/main.sh", RIGHT);
    let result = course.run("run class --rubric rubrics/a.toml");
    assert_says(
        &result.assert_status(3).stderr,
        &["is unchanged", "results/grades.csv cannot be replaced"],
    );
    assert!(files_under(&course.path("results")) == before);
    course.run("export").assert_status(0);
}

#[test]
fn files_that_staff_add_outlast_every_save() {
    let course = graded_course();
    let added = [
        "results/feedback/a/ada.pdf",
        "results/feedback/a/everyone.txt",
        "results/feedback/scans/1/page.html",
        "results/staff/notes.txt",
        "results/pictures/whiteboard.png",
    ];
    for path in added {
        course.write(path, path);
    }
    course.run("mark bob total 4").assert_status(0);
    // The pages of the grader's are known for its own even without the JSON.
    fs::remove_file(course.path("results/results.json")).unwrap();
    grade(&course, "class");
    for path in added {
        assert_eq!(course.read(path), path);
    }

    course.write("results/feedback/a/zed.txt", "precious");
    let result = course.run("run late --rubric rubrics/a.toml");
    assert_says(&result.assert_status(3).stderr, &["zed.txt", "rename it"]);
    assert_eq!(course.read("results/feedback/a/zed.txt"), "precious");
}
