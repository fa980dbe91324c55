//! These tests cover what `grader similar` reads.

use super::made_up::{class, disguised, program};
use super::{report, suspicious};
use crate::common::{Course, assert_says, zip_of};

#[test]
fn a_download_from_an_lms_is_read() {
    let course = Course::empty();
    let files = [
        ("doeada_101_9001_main.py", program("py", 1)),
        ("roebo_102_9002_main-1.py", disguised("py", 1)),
        ("poecy_103_9003_main.py", program("py", 2)),
    ];
    course.write("download.zip", zip_of(files));
    assert_eq!(
        suspicious(&course, "download.zip"),
        ["doeada-101 roebo-102"]
    );
    assert!(course.path("results/similar/download/index.html").exists());
}

#[test]
fn a_folder_of_files_is_a_class_too() {
    let course = Course::empty();
    course
        .write("a/ada.c", program("c", 1))
        .write("a/bo.c", disguised("c", 1));
    course.write("a/notes/marking.txt", "");
    course.write(
        "a.zip",
        zip_of([("ada.c", program("c", 1)), ("bo.c", disguised("c", 1))]),
    );
    for path in ["a", "a.zip"] {
        assert_eq!(suspicious(&course, path), ["ada bo"]);
    }
    assert_says(
        &course.run("similar a").stdout_and_stderr(),
        &["give it with --starter"],
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let course = class("java");
    let text = "\u{feff}".to_owned() + &disguised("java", 3).replace('\n', "\r\n");
    course.write(
        "a/copier/MAIN.JAVA.txt",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(report(&course, "a")["pairs"][0]["score"], 1.0);
}

#[test]
fn work_that_cannot_be_read_is_named_and_stops_nothing() {
    let course = class("c");
    course
        .write("a/broken.zip", "not a zip")
        .write("a/essay/essay.pdf", "")
        .write("a/stray.c", "int x;");
    let report = report(&course, "a");
    let left_out = report["assignments"][0]["not_compared"]
        .as_array()
        .unwrap()
        .iter();
    assert_eq!(
        Vec::from_iter(left_out.map(|each| each["name"].clone())),
        ["broken", "essay", "stray.c"]
    );
    assert_eq!(report["assignments"][0]["compared"], 8);
}

#[test]
fn members_of_one_group_are_not_compared() {
    let course = class("c");
    course
        .write("a/partner/main.c", program("c", 1))
        .write("a/outsider/main.c", disguised("c", 1));
    course.write(
        "groups.csv",
        "student,group\ns1,red\npartner,Red\noutsider,blue\n",
    );
    assert_eq!(suspicious(&course, "a").len(), 3);
    assert_eq!(
        suspicious(&course, "a --groups groups.csv"),
        ["outsider partner", "outsider s1"]
    );
}

#[test]
fn the_members_of_a_gradescope_group_are_not_compared() {
    let course = Course::empty();
    let submitter = |name: &str, id: u8| {
        format!("  - :name: {name}\n    :sid: '{id}'\n    :email: {name}@example.org\n")
    };
    let metadata = format!(
        "submission_1:\n  :submitters:\n{}{}  :created_at: 2026-01-05 10:00:00.000000000 Z\n\
         submission_2:\n  :submitters:\n{}  :created_at: 2026-01-05 11:00:00.000000000 Z\n",
        submitter("Ada", 1),
        submitter("Bo", 2),
        submitter("Cy", 3)
    );
    course.write("a/submission_metadata.yml", metadata);
    course
        .write("a/submission_1/main.c", program("c", 1))
        .write("a/submission_2/main.c", disguised("c", 1));
    assert_eq!(suspicious(&course, "a"), ["Ada-1 Cy-3", "Bo-2 Cy-3"]);
}

#[test]
fn against_takes_a_class_a_file_or_a_folder_of_solutions() {
    let course = class("py");
    for (path, seed) in [
        ("old/a/ada/main.py", 1),
        ("old/a/bo/main.py", 20),
        ("old/a/cy/main.py", 20),
        ("leak.py", 2),
        ("web/one.py", 3),
        ("web/two.py", 21),
    ] {
        course.write(path, disguised("py", seed));
    }
    let arguments = "a --against old --against leak.py --against web";
    assert_eq!(
        suspicious(&course, arguments),
        ["s1 old/a/ada", "s2 leak.py", "s3 web/one.py"]
    );
    assert_eq!(report(&course, arguments)["pairs"][0]["known"], true);
}

#[test]
fn an_earlier_term_may_lack_an_assignment() {
    let course = class("py");
    course
        .write("rubrics/b.toml", "")
        .write("old/b/ada/main.py", disguised("py", 1));
    assert!(suspicious(&course, "a --against old").is_empty());
    assert_says(
        &course.run("similar a --against old").stderr,
        &["old has nothing for a"],
    );
}

#[test]
fn assignments_that_have_no_rubrics_are_not_silently_taken_for_students() {
    let course = class("py");
    assert_says(
        &course.run("similar .").stderr,
        &["If they are assignments"],
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let course = class("c");
    course
        .write("empty/readme.md", "")
        .write("taken", "")
        .write("theirs/similar/a/index.html", "Mine.");
    for (arguments, cause) in [
        ("nowhere", "nowhere"),
        ("empty", "no submissions with source files"),
        ("a/s1/main.c", "one source file"),
        ("a --starter nowhere", "nowhere"),
        ("a --starter empty", "no source file"),
        ("a --against empty", "no source file"),
        ("a --against a", "the class itself"),
        ("a --starter .", "the class itself"),
        ("a --results empty", "results.json"),
        ("a --out taken", "is a file"),
        ("a --out theirs", "did not write"),
    ] {
        assert_says(
            &course
                .run(&format!("similar {arguments}"))
                .assert_status(2)
                .stdout_and_stderr(),
            &[cause],
        );
    }
    assert_eq!(course.read("theirs/similar/a/index.html"), "Mine.");
}
