//! `grader mark` does all that the pages do.

use std::os::unix::fs::MetadataExt;

use super::{RIGHT, graded_course, mark, saved, try_mark};
use crate::common::{Course, assert_says, open_zip, zip_of};

fn flags(course: &Course, student: &str) -> String {
    saved(course, student)["flags"].to_string()
}

#[test]
fn a_changed_deduction_changes_everyone_who_has_it() {
    let course = graded_course();
    assert_says(
        &mark(&course, "ada essay --deduct vague"),
        &["ada: 13 / 15"],
    );
    assert_says(
        &mark(&course, "bob essay 4 --deduct vague"),
        &["bob: 2 / 15"],
    );
    assert_says(
        &course.read("results/feedback/a/ada.txt"),
        &["Deduction of 2: Say why it is 3."],
    );

    let changed = mark(
        &course,
        "--define essay:vague --costs 0.5 --comment Give_a_reason.",
    );
    assert_says(&changed, &["ada: 14.5 / 15", "bob: 3.5 / 15"]);
    course.grade();
    assert_says(
        &course.read("results/feedback/a/bob.html"),
        &["Deduction of 0.5", "Give a reason."],
    );

    assert_says(
        &mark(&course, "--define essay:vague --clear"),
        &["ada: 13 / 15"],
    );
    assert_says(
        &mark(&course, "ada essay --deduct vague --clear"),
        &["(5 pending)"],
    );
}

#[test]
fn a_deduction_from_an_automatic_score_follows_a_regrade_and_stops_at_zero() {
    let course = graded_course();
    mark(
        &course,
        "--define answers:slow --costs 3 --comment Too_slow.",
    );
    assert_says(
        &mark(&course, "ada answers --deduct slow"),
        &["ada: 7 / 15"],
    );
    assert_says(
        &mark(&course, "bob answers --deduct slow"),
        &["bob: 0 / 15"],
    );
    course.edit("rubrics/a.toml", "points = 10", "points = 20");
    course.grade().assert_marks("ada", "17 null");
    assert_says(
        &mark(&course, "--define answers:slow --clear"),
        &["ada: 20 / 25"],
    );
    assert!(!course.read("marks.toml").contains("slow"));
}

#[test]
fn a_deduction_that_leaves_the_rubric_does_not_turn_into_full_marks() {
    let course = graded_course();
    mark(&course, "ada essay --deduct vague");
    course.edit("rubrics/a.toml", "'vague'", "'unclear'");
    course
        .grade()
        .assert_marks("ada", "10 null")
        .assert_flagged("ada", "`vague` is not applied");
}

#[test]
fn a_pack_holds_no_deduction() {
    let course = graded_course();
    course.run("pack rubrics/a.toml").assert_status(0);
    let mut pack = open_zip(&course.path("a.pack"));
    let rubric = std::io::read_to_string(pack.by_name("rubric.toml").unwrap()).unwrap();
    assert!(
        rubric.contains("essay") && !rubric.contains("Say why"),
        "{rubric}"
    );
}

#[test]
fn a_comment_on_lines_follows_its_code_and_is_flagged_when_that_changes() {
    let course = graded_course();
    mark(&course, "ada --lines main.sh:2-3 --comment Work_it_out.");
    for ending in ["txt", "html"] {
        let feedback = course.read(&format!("results/feedback/a/ada.{ending}"));
        assert_says(
            &feedback,
            &["main.sh, lines 2 to 3", "sum=3", "Work it out."],
        );
    }

    course.write(
        "a/ada/main.sh",
        format!("\n\n{}", RIGHT.replace("sum=", "  sum=")),
    );
    course
        .grade()
        .assert_unflagged("ada")
        .assert_told("ada", "10 null", &["lines 4 to 5:"]);

    course.edit("a/ada/main.sh", "sum=3", "sum=$((1 + 2))");
    course
        .grade()
        .assert_flagged(
            "ada",
            "The code has changed under the comment on main.sh, lines 2 to 3",
        )
        .assert_told(
            "ada",
            "10 null",
            &["of an earlier version", "sum=3", "Work it out."],
        );

    mark(&course, "ada --lines main.sh:2-3 --clear");
    assert_eq!(flags(&course, "ada"), "[]");
}

#[test]
fn a_decided_flag_comes_back_only_if_the_work_changes() {
    let course = graded_course();
    mark(&course, "bob --decide --flag rar --note It_is_empty.");
    course
        .append("rubrics/a.toml", "# Edited.\n")
        .grade()
        .assert_unflagged("bob");
    assert!(!course.read("results/report.html").contains("more.rar"));
    assert!(
        !course
            .read("results/feedback/a/bob.html")
            .contains("It is empty")
    );

    mark(&course, "bob --decide --clear");
    assert_says(&flags(&course, "bob"), &["more.rar"]);
    mark(&course, "bob --decide");
    course
        .write(super::FLAGGED_FILE, "other work")
        .grade()
        .assert_flagged("bob", "more.rar");
    mark(&course, "bob --decide");
    course
        .write("a/bob/main.sh", RIGHT)
        .grade()
        .assert_flagged("bob", "more.rar");
}

#[test]
fn a_persons_total_decides_the_flags_and_a_mark_for_another_criterion_does_not() {
    let course = graded_course();
    mark(&course, "bob essay 3");
    assert_says(&flags(&course, "bob"), &["more.rar"]);
    mark(&course, "bob total 8");
    assert_eq!(flags(&course, "bob"), "[]");
    course
        .write("a/bob/main.sh", RIGHT)
        .grade()
        .assert_flagged("bob", "more.rar");
}

#[test]
fn undo_takes_back_one_command_at_a_time() {
    let course = graded_course();
    mark(&course, "ada essay 4");
    let after_first = course.read("marks.toml");
    mark(&course, "ada essay 1 --comment Thin.");
    assert_says(&mark(&course, "--undo"), &["ada: 14 / 15"]);
    assert_eq!(course.read("marks.toml"), after_first);
    assert_says(&mark(&course, "--undo"), &["(5 pending)"]);
    assert_says(&try_mark(&course, "--undo", 2), &["nothing to undo"]);
}

#[test]
fn one_mark_leaves_the_other_students_files_alone() {
    let course = graded_course();
    let identity = |student: &str| {
        course
            .path(&format!("results/feedback/a/{student}.html"))
            .metadata()
            .unwrap()
            .ino()
    };
    let before = [identity("ada"), identity("bob")];
    mark(&course, "ada essay 4");
    assert_ne!(identity("ada"), before[0]);
    assert_eq!(identity("bob"), before[1]);
}

#[test]
fn a_wrong_command_records_nothing_and_says_what_to_do() {
    let course = graded_course();
    for (arguments, phrase) in [
        ("ada essay --deduct vage", "choose from `vague`"),
        ("ada total --deduct vague", "name a criterion"),
        (
            "--define essay:big --costs 6 --comment Big.",
            "take from 0 to 5",
        ),
        (
            "--define essay:big --costs 1",
            "needs --costs and --comment",
        ),
        ("--define essay:vague --clear", "is in the rubric"),
        (
            "ada --lines main.sh:3-4 --comment Here.",
            "choose lines from 1 to 3",
        ),
        (
            "ada --lines main.sh:0 --comment Here.",
            "choose lines from 1 to 3",
        ),
        (
            "ada --lines other.sh:1 --comment Here.",
            "choose from `main.sh`",
        ),
        ("ada --decide", "no such open flag"),
    ] {
        assert_says(&try_mark(&course, arguments, 2), &[phrase]);
    }
    assert!(!course.path("marks.toml").exists());
}

#[test]
fn the_marks_of_format_2_and_the_results_of_format_4_open_whole() {
    let course = Course::empty();
    course
        .copy("tests/formats/4", ".")
        .write("marks.toml", course.read("marks.toml") + "# Kept.\n");
    let before = (
        course.read("marks.toml"),
        saved(&course, "ada"),
        saved(&course, "bob"),
    );
    mark(&course, "ada total 1");
    mark(&course, "--undo");
    assert_eq!(
        (
            course.read("marks.toml"),
            saved(&course, "ada"),
            saved(&course, "bob")
        ),
        before
    );
    assert_says(
        &course.read("results/feedback/a/ada.txt"),
        &["12 / 15", "Too slow.", "Work it out."],
    );
}

#[test]
fn a_new_comment_leaves_an_outdated_one_on_the_same_line_alone() {
    let course = graded_course();
    mark(&course, "ada --lines main.sh:2 --comment Old.");
    course.edit("a/ada/main.sh", "sum=3", "sum=$((3))").grade();
    mark(&course, "ada --lines main.sh:2 --comment New.");
    assert_says(
        &course.read("results/feedback/a/ada.txt"),
        &["Old.", "New."],
    );
}

#[test]
fn deciding_one_criterion_leaves_the_same_flag_on_another() {
    let course = graded_course();
    mark(&course, "ada essay 3");
    mark(&course, "ada answers 4");
    course.append("a/ada/main.sh", "# More.\n").grade();
    mark(&course, "ada essay --decide");
    let open = flags(&course, "ada");
    assert!(
        open.contains("answers") && !open.contains("essay"),
        "{open}"
    );
}

#[test]
fn marks_follow_a_renamed_student_who_later_hands_in_again() {
    let course = graded_course();
    let grade = |name: &str, code: &str| {
        course.write(
            "download.zip",
            zip_of([(format!("{name}_101_7_main.sh"), code)]),
        );
        course
            .run("run download.zip --rubric rubrics/a.toml")
            .assert_status(0);
    };
    grade("oldname", RIGHT);
    mark(&course, "oldname-101 essay 4");
    grade("newname", RIGHT);
    grade("newname", "echo 3\n");
    assert_eq!(saved(&course, "newname-101")["score"], 14);
    assert_says(&flags(&course, "newname-101"), &["The work has changed"]);
}
