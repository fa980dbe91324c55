//! No save through the server loses a mark, whatever else is going on.

use std::fs;
use std::thread;

use serde_json::json;

use super::server::{Server, edit_on, score};
use super::{RIGHT, graded_course, mark, saved};
use crate::common::{Course, assert_says};

#[test]
fn a_mark_is_on_disk_when_it_is_confirmed_and_the_folder_catches_up() {
    let course = graded_course();
    let server = Server::start(&course);
    server.save(&server.edit("ada", score("essay", "", "4,5")));
    drop(server);
    assert_says(
        &course.read("marks.toml"),
        &["points = 4.5", r#"by = "first-marker""#],
    );

    Server::start(&course).stop();
    assert_eq!(saved(&course, "ada")["score"], 14.5);
    assert_says(&course.read("results/feedback/a/ada.txt"), &["14.5 / 15"]);
}

#[test]
fn a_value_that_someone_else_changed_is_a_conflict_and_another_field_is_not() {
    let course = graded_course();
    let server = Server::start(&course);
    let mine = server.edit("ada", score("essay", "", "3"));
    mark(&course, "ada essay 4 --by second-marker");

    let comment = server.edit(
        "ada",
        json!({ "action": "comment", "criterion": "essay", "seen": "", "value": "Thin." }),
    );
    let (status, answer) = server.post("edits", &json!([comment, mine]));
    assert_eq!(
        (status, &answer["theirs"], &answer["index"]),
        (409, &json!("4"), &json!(1))
    );
    assert_says(answer["problem"].as_str().unwrap(), &["second-marker"]);
    assert!(!course.read("marks.toml").contains("Thin."));

    server.save(&comment);
    server.save(&server.edit("ada", score("essay", "", "4")));
    assert_says(
        &course.read("marks.toml"),
        &[
            "points = 4",
            r#"by = "second-marker" comment_by = "first-marker""#,
        ],
    );
}

#[test]
fn a_mark_for_work_that_has_been_replaced_is_refused() {
    let course = graded_course();
    let server = Server::start(&course);
    let edit = server.edit("ada", score("essay", "", "3"));
    course
        .write("a/ada/essay.txt", "It is 3 because 1 and 2 make 3.")
        .grade();
    let (status, answer) = server.post("edits", &json!([edit]));
    assert_eq!(status, 409);
    assert_says(
        answer["problem"].as_str().unwrap(),
        &["Other work has been graded"],
    );
    assert_says(&server.page_of("a", "ada"), &["1 and 2 make 3"]);
}

#[test]
fn undo_does_not_take_back_what_someone_else_did_since() {
    let course = graded_course();
    let server = Server::start(&course);
    let scored = server.save(&server.edit("ada", score("essay", "", "3")));
    mark(&course, "ada essay 4");
    let deduction = json!({ "action": "set-deduction", "criterion": "answers", "points": "-1", "value": "Too slow." });
    let made = server.save(&server.edit("bob", deduction));
    mark(&course, "ada answers --deduct too-slow");

    let before = course.read("marks.toml");
    for (step, reason) in [(scored, "changed again"), (made, "other students")] {
        let (status, answer) = server.post("undo", &step["changes"]);
        assert_eq!(status, 422);
        assert_says(answer["problem"].as_str().unwrap(), &[reason]);
    }
    assert_eq!(course.read("marks.toml"), before);
}

#[test]
fn two_servers_a_command_and_a_run_at_once_lose_nothing() {
    const EACH: usize = 6;
    let course = graded_course();
    let students = |prefix: &'static str| (0..EACH).map(move |number| format!("{prefix}{number}"));
    for student in ["x", "y", "z"].into_iter().flat_map(students) {
        course.write(&format!("a/{student}/main.sh"), RIGHT);
    }
    course.grade();
    thread::scope(|scope| {
        for prefix in ["x", "y"] {
            let course = &course;
            scope.spawn(move || {
                let server = Server::start(course);
                for student in students(prefix) {
                    server.save(&server.edit(&student, score("essay", "", "4")));
                }
                server.stop();
            });
        }
        scope.spawn(|| {
            students("z").for_each(|student| drop(mark(&course, &format!("{student} essay 4"))))
        });
        course.grade();
        course.grade();
    });
    for student in ["x", "y", "z"].into_iter().flat_map(students) {
        assert_eq!(saved(&course, &student)["score"], 14, "{student}");
        assert_says(
            &course.read(&format!("results/feedback/a/{student}.html")),
            &["14 &#x2f; 15"],
        );
    }
}

#[test]
fn a_save_that_fails_says_so_and_changes_nothing() {
    let course = graded_course();
    let server = Server::start(&course);
    let edits = json!([server.edit("ada", score("essay", "", "3"))]);
    fs::create_dir(course.path(".marks.toml.lock")).unwrap();
    assert_eq!(server.post("edits", &edits).0, 500);
    assert_says(&server.page_of("a", "ada"), &["(5 pending)"]);

    fs::remove_dir(course.path(".marks.toml.lock")).unwrap();
    course.write("marks.toml", "version = 1\n[[mark\n");
    let (status, answer) = server.post("edits", &edits);
    assert_eq!(status, 422);
    assert_says(answer["problem"].as_str().unwrap(), &["marks.toml:2"]);
    assert_eq!(course.read("marks.toml"), "version = 1\n[[mark\n");
}

#[test]
fn the_results_and_marks_of_format_1_can_be_marked() {
    let course = Course::empty();
    course.copy("tests/formats/1", ".");
    let server = Server::start(&course);
    let page = server.page_of("sum", "s");
    assert_says(&page, &[r#"value="4""#, "Clear</textarea>"]);
    server.save(&edit_on(&page, score("essay", "4", "3")));
    server.stop();
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["3 / 5", "Comment: Clear"],
    );
}
