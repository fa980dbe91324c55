//! Results keep the written work, for the staff alone.

use std::fs;

use super::server::{Server, first_match};
use super::{graded_course, mark};
use crate::common::{Course, assert_says, encode_utf16, files_under, zip_of};

fn kept_contents(course: &Course) -> Vec<String> {
    let mut files = files_under(&course.path("results/handed-in"));
    files.remove(".index.json");
    let mut contents = Vec::from_iter(
        files
            .values()
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned()),
    );
    contents.retain(|content| !content.is_empty());
    contents.sort();
    contents
}

#[test]
fn documents_last_as_long_as_their_result_and_reach_no_student() {
    let course = graded_course();
    course
        .write("a/ada/essay.pdf", "an essay")
        .write("a/bob/written.zip", zip_of([("scan.png", "a scan")]))
        .write("late/zed/notes.md", "some notes")
        .grade();
    course
        .run("run late --rubric rubrics/a.toml")
        .assert_status(0);
    fs::remove_dir_all(course.path("a")).unwrap();
    mark(&course, "ada essay 4");
    assert_eq!(kept_contents(&course), ["a scan", "an essay", "some notes"]);
    assert!(
        course
            .read("results/staff/a/ada.html")
            .contains("handed-in/")
    );
    assert!(
        !course
            .read("results/feedback/a/ada.html")
            .contains("handed-in")
    );

    course.run("drop ada").assert_status(0);
    assert_eq!(kept_contents(&course), ["a scan", "some notes"]);
}

#[test]
fn a_merge_brings_the_documents_of_its_shards() {
    let course = graded_course();
    course
        .write("a/ada/essay.txt", "first")
        .write("a/bob/essay.txt", "second");
    for shard in 1..=2 {
        course
            .run(&format!("run a --shard {shard}/2 --out shard{shard}"))
            .assert_status(0);
    }
    course.run("merge shard1 shard2").assert_status(0);
    assert_eq!(kept_contents(&course), ["first", "second"]);
}

#[test]
fn a_new_essay_flags_the_mark_though_the_code_is_the_same() {
    let course = graded_course();
    mark(&course, "ada essay 0");
    course.grade().assert_unflagged("ada");
    course
        .write("a/ada/essay.pdf", "an essay")
        .grade()
        .assert_flagged("ada", "The work has changed");
}

#[test]
fn a_document_past_the_limit_is_named_and_the_rest_are_kept() {
    let course = graded_course();
    course.write("a/ada/essay.txt", encode_utf16("Ça va."));
    fs::File::create(course.path("a/ada/huge.pdf"))
        .unwrap()
        .set_len(41 << 20)
        .unwrap();
    course.grade().assert_marks("ada", "10 null");
    assert_says(
        &Server::start(&course).page_of("a", "ada"),
        &["huge.pdf was not kept", "Ça va."],
    );
}

#[test]
fn html_and_svg_are_kept_and_served_as_plain_text() {
    for name in ["essay.html", "essay.svg"] {
        let course = graded_course();
        course
            .write(&format!("a/ada/{name}"), "<script>run()</script>")
            .grade();
        let server = Server::start(&course);
        let page = server.page_of("a", "ada");
        assert!(!page.contains("<script>run"));
        let stored_name = first_match(&page, r"documents&#x2f;(\w+\.\w+)");
        assert!(stored_name.ends_with(".txt"));
        let response = server.get(&format!("documents/{stored_name}"));
        assert_eq!(
            response.headers()["content-type"],
            "text/plain; charset=utf-8"
        );
        assert_eq!(response.headers()["x-content-type-options"], "nosniff");
    }
}
