//! These tests cover the deciding of similar pairs.

use serde_json::{Value, json};

use super::server::{Server, edit_on, first_match};
use crate::similar::graded::{graded_course, script};

fn overview(server: &Server) -> String {
    server.get("similar?assignment=a").into_body()
}

fn pair_page(server: &Server) -> String {
    let id = first_match(&overview(server), r#"href="pair[^"]*id(?:=|&#x3d;)(\w+)""#);
    server
        .get(&format!("pair?assignment=a&id={id}"))
        .into_body()
}

fn decision(page: &str, seen: &str, verdict: Value, note: &str) -> Value {
    let action = json!({
        "action": "decide-pair", "seen": seen, "verdict": verdict, "note": note,
        "other": first_match(page, r#"data-other="([^"]+)""#),
        "pair_work": first_match(page, r#"data-pair-work="([^"]+)""#),
    });
    edit_on(page, action)
}

#[test]
fn a_decision_on_a_pair_is_kept_and_reaches_no_result() {
    let course = graded_course();
    let results_before = course.read("results/results.json");
    let server = Server::start(&course);
    assert!(overview(&server).contains("have not been compared"));
    course.run("similar a").assert_status(0);
    let page = pair_page(&server);
    server.save(&decision(&page, "", json!("noted"), "Ask <them>"));
    assert!(overview(&server).contains("noted</span> Ask &lt;them&gt;"));
    assert!(
        course
            .read("marks.toml")
            .starts_with("version = 2\n\n[[pair]]\n")
    );

    let (status, answer) = server.post(
        "edits",
        &json!([decision(&page, "", json!("dismissed"), "")]),
    );
    assert_eq!(
        (status, &answer["theirs"]),
        (409, &json!("noted: Ask <them>"))
    );
    course.grade();
    assert_eq!(course.read("results/results.json"), results_before);

    server.save(&decision(&page, "noted: Ask <them>", Value::Null, ""));
    assert_eq!(course.read("marks.toml"), "version = 1\n");
}

#[test]
fn a_dismissed_pair_opens_again_when_either_program_changes() {
    let course = graded_course();
    course.run("similar a").assert_status(0);
    let server = Server::start(&course);
    server.save(&decision(&pair_page(&server), "", json!("dismissed"), ""));
    course.run("similar a").assert_status(0);
    assert!(overview(&server).contains(">dismissed<"));

    course
        .write("a/right/main.sh", script("0", 1) + "more\n")
        .grade();
    assert!(overview(&server).contains("Run <code>grader similar</code> again"));
    course.run("similar a").assert_status(0);
    assert!(!overview(&server).contains(">dismissed<"));
    assert!(pair_page(&server).contains("It was dismissed before the work changed."));
}

#[test]
fn hidden_names_are_hidden_among_the_pairs() {
    let course = graded_course();
    course
        .write("a/unreadable.zip", "")
        .run("similar a")
        .assert_status(0);
    let server = Server::start(&course);
    let names = || ["copier", "unreadable"].map(|name| overview(&server).contains(name));
    assert_eq!(names(), [true, true]);
    assert_eq!(server.post("names", &json!(true)).0, 200);
    assert_eq!(names(), [false, false]);
}
