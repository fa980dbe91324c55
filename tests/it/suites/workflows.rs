//! Hidden tests, and the commands other than `run`. The suites are in Rust, which is always there.

use std::io::Read;

use super::course_with;
use super::rust::{SHAPES, TESTS};
use crate::common::{Course, assert_says, files_under, open_zip};

const SECRET_TESTS: &str =
    "#[test] fn secret_square() { assert_eq!(shapes::area(1234), 1522756); }";

fn course() -> Course {
    let course = course_with(
        "language = 'rust'",
        &["files = 'open.rs'", "files = 'secret.rs'\nhidden = true"],
    );
    course
        .write("rubrics/a/open.rs", TESTS)
        .write("rubrics/a/secret.rs", SECRET_TESTS)
        .write("reference/a/lib.rs", SHAPES);
    course
}

fn assert_keeps_the_secret(name: &str, content: &[u8]) {
    let text = String::from_utf8_lossy(content);
    for secret in ["secret_square", "secret.rs", "1522756"] {
        assert!(!text.contains(secret), "{name} has {secret}");
    }
}

#[test]
fn hidden_tests_are_in_no_feedback_no_pack_and_no_public_process() {
    let course = course();
    let lists_files = "fn show(path: &std::path::Path) { println!(\"{path:?}\"); for entry in path.read_dir().into_iter().flatten() { show(&entry.unwrap().path()) } }
        pub fn area(side: u32) -> u32 { show(\"../code/.grader/tests\".as_ref()); side }";
    course
        .write("a/lists/lib.rs", lists_files)
        .write(
            "a/small/lib.rs",
            SHAPES.replace(
                "side * side",
                "if side == 1234 { panic!(\"1522756\") } side * side",
            ),
        )
        .write(
            "a/narrow/lib.rs",
            "pub fn area(side: u8) -> u8 { side * side }".replace("u8", "i16"),
        );
    course
        .grade()
        .assert_told("lists", "0.25 0", &["open.rs\""])
        .assert_told("small", "1 0", &["A hidden case fails"]);
    for student in ["lists", "narrow"] {
        for (name, content) in files_under(&course.path("results/feedback")) {
            if name.contains(student) {
                assert_keeps_the_secret(&name, &content);
            }
        }
    }
    assert_says(
        &course.run("appeal a small c1").assert_status(0).stdout,
        &["Test secret_square (hidden): WRONG"],
    );

    assert_says(
        &course.run("pack a").assert_status(0).stdout_and_stderr(),
        &["4 public", "1 hidden"],
    );
    let mut pack = open_zip(&course.path("a.pack"));
    for index in 0..pack.len() {
        let mut content = Vec::new();
        pack.by_index(index)
            .unwrap()
            .read_to_end(&mut content)
            .unwrap();
        assert_keeps_the_secret("the pack", &content);
        assert!(!String::from_utf8_lossy(&content).contains(course.path("").to_str().unwrap()));
    }
    assert_eq!(
        course
            .run("check a/small --rubric a.pack --format json")
            .marks("small"),
        "1 null"
    );
    assert_says(
        &course.run("check a/lists --rubric a.pack").stdout,
        &["`area_of_two` failed"],
    );
}

#[test]
fn a_hidden_file_may_not_be_public_too() {
    for (old, new, phrase) in [
        ("'open.rs'", "'secret.rs'", "a public check has it too"),
        (
            "'secret.rs'\nhidden = true",
            "['other.rs', 'secret.rs']\nhidden = true\n[[criterion.check]]\nkind = 'tests'\nfiles = 'secret.rs'",
            "a public check has it too",
        ),
        (
            "limits.cpu",
            "data = 'secret.rs'\nlimits.cpu",
            "every student is given it",
        ),
        (
            "limits.cpu",
            "supplied = ['secret.rs']\nlimits.cpu",
            "every student is given it",
        ),
    ] {
        let course = course();
        course
            .edit("rubrics/a.toml", old, new)
            .write("rubrics/a/other.rs", "#[test] fn other() {}")
            .write("a/s/lib.rs", SHAPES);
        assert_says(
            &course.run("run a").assert_status(2).stderr,
            &["`secret.rs` cannot be hidden", phrase],
        );
    }
}

#[test]
fn an_edit_of_a_test_file_is_not_hidden_by_the_cache() {
    let course = course();
    course.write(
        "a/s/lib.rs",
        SHAPES.replace("side * side", "if side == 5 { 0 } else { side * side }"),
    );
    course.grade().assert_marks("s", "1 1");
    course.edit("rubrics/a/open.rs", "area(3), 9", "area(5), 25");
    course.grade().assert_marks("s", "0.75 1");
}

#[test]
fn new_finds_the_suites_and_verify_finds_what_they_miss() {
    let course = Course::empty();
    course
        .write("lab/src/lib.rs", SHAPES)
        .write("lab/tests/shapes.rs", TESTS)
        .run("new a --from lab")
        .assert_status(0);
    assert_says(
        &course.read("rubrics/a.toml"),
        &["kind = \"tests\"", "tests/shapes.rs"],
    );
    assert!(!course.path("reference/a/tests").exists());
    course.run("verify a").assert_status(0);
    assert_says(
        &course.run("verify a --mutants").assert_status(1).stdout,
        &["1 caught", "2 keeping full marks", "fn half"],
    );
}
