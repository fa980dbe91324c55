//! These tests grade work of one student from more than one folder or download.

use super::{RIGHT, WRONG, grade, graded_course, saved_scores, saved_submissions};
use crate::common::{Course, assert_says, open_zip};

fn is_flagged_for_other_work(course: &Course, student: &str) -> bool {
    let flags = saved_submissions(course)[student]["flags"].to_string();
    flags.contains("different work under this name")
}

#[test]
fn an_earlier_attempt_replaces_a_later_one_only_after_that_is_dropped() {
    let course = graded_course();
    course
        .write("late/bob/main.sh", RIGHT)
        .write("late.csv", "student,time\nbob,2020-02-02 10:00\n");
    grade(&course, "late --times late.csv");
    let result = grade(&course, "class");
    assert_says(
        &result.stderr,
        &["handed in later", "No marks have changed"],
    );
    assert_eq!(saved_scores(&course), "ada 7, bob 9, zed 10");

    let dropped = course.run("drop bob").assert_status(0);
    assert_says(&dropped.stdout, &["Dropped a/bob, which had 9"]);
    assert_eq!(saved_scores(&course), "ada 7, zed 10");
    assert!(!course.path("results/feedback/a/bob.txt").exists());
    grade(&course, "class");
    assert_eq!(saved_scores(&course), "ada 7, bob 0, zed 10");
}

#[test]
fn two_folders_of_one_name_are_flagged_for_as_long_as_the_work_counts() {
    let course = graded_course();
    course.write("late/bob/main.sh", RIGHT);
    assert_says(&grade(&course, "late").stderr, &["Flagged in a", ": bob."]);
    grade(&course, "late");
    assert!(is_flagged_for_other_work(&course, "bob"));

    course.write("class/ada/main.sh", WRONG);
    grade(&course, "class");
    assert!(!is_flagged_for_other_work(&course, "ada"));
}

#[test]
fn a_new_attempt_from_the_lms_counts_and_an_old_one_that_returns_is_flagged() {
    let course = graded_course();
    course
        .write("first/pupil_7_1_main.sh", WRONG)
        .write("second/pupil_7_2_main.sh", RIGHT);
    grade(&course, "first");
    grade(&course, "second");
    assert!(!is_flagged_for_other_work(&course, "pupil-7"));
    grade(&course, "first");
    assert!(is_flagged_for_other_work(&course, "pupil-7"));
}

#[test]
fn a_student_whom_the_lms_renames_keeps_their_marks_and_time() {
    let course = graded_course();
    course
        .write("first/oldname_7_1_main.sh", RIGHT)
        .write("second/newname_7_1_main.sh", RIGHT)
        .write("first.csv", "id,time\n7,2020-02-02 10:00\n");
    grade(&course, "first --times first.csv");
    course.run("mark oldname-7 answers 5").assert_status(0);
    let result = grade(&course, "second");
    assert_says(&result.stderr, &["oldname-7 is now newname-7."]);
    assert_eq!(saved_scores(&course), "ada 7, bob 0, newname-7 4");

    course.run("mark 7 answers --clear").assert_status(0);
    assert_eq!(saved_scores(&course), "ada 7, bob 0, newname-7 9");
}

#[test]
fn a_person_with_two_results_gets_neither_until_one_is_dropped() {
    for emailed in ["twice@example.org", "Twice Pupil"] {
        let course = graded_course();
        course
            .write("moodle/Twice Pupil_41_assignsubmission_file/main.sh", WRONG)
            .write("moodle/Once Pupil_42_assignsubmission_file/main.sh", RIGHT)
            .write(&format!("emailed/{emailed}/main.sh"), RIGHT)
            .write(
                "book.csv",
                "Identifier,Full name,Email address,Grade\n\
                 Participant 41,Twice Pupil,twice@example.org,\nParticipant 42,Once Pupil,,\n",
            );
        let page = "Twice Pupil_41_assignsubmission_file/feedback.html";
        let has_page = || {
            let zip = open_zip(&course.path("results/export/feedback.zip"));
            zip.index_for_name(page).is_some()
        };
        grade(&course, "moodle");
        grade(&course, "emailed");
        let exported = course.run("export book.csv").assert_status(0);
        assert_says(&exported.stdout, &["more than one submission is theirs"]);
        assert!(!exported.stdout.contains("with no submission"));
        assert_says(&course.read("results/export/book.csv"), &[".org,\n"]);
        assert!(!has_page());

        course.run("drop 41").assert_status(0);
        course.run("export book.csv").assert_status(0);
        assert_says(&course.read("results/export/book.csv"), &[".org,10\n"]);
        assert!(has_page());
    }
}
