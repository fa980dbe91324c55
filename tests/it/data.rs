//! The course's data and the student's own reach the program, and bytes arrive as they are.

use crate::common::{Course, assert_says, open_zip};

/// A submission for this rubric is a shell script, which keeps these tests short.
const SHELL: &str = "language = 'other'\ntoolchain = { extensions = 'sh', run = ['sh', '{main}'] }";

/// These bytes are changed by any decoding, and by any change of line ends.
const BYTES: &[u8] = b"\xff\xd8\x00\r\n\xe0 \n";

fn pack_version(course: &Course) -> u64 {
    course.run("pack a").assert_status(0);
    let mut pack = open_zip(&course.path("a.pack"));
    let index: serde_json::Value =
        serde_json::from_reader(pack.by_name("pack.json").unwrap()).unwrap();
    index["version"].as_u64().unwrap()
}

#[test]
fn data_comes_from_the_rubric_the_check_and_the_case() {
    let course = Course::with_checks(
        &format!("{SHELL}\ndata = ['top.txt']\nsupplied = ['supplied.txt']"),
        &[
            "kind = 'run'\ndata = ['maps/']\ncases = [{ data = ['case.txt'], expect = 'top supplied deep case' }]",
            "kind = 'run'\ncases = [{ files = { 'top.txt' = 'own ' }, expect = 'own supplied' }]",
        ],
    );
    for (path, text) in [
        ("top.txt", "top "),
        ("supplied.txt", "supplied "),
        ("maps/a/b.txt", "deep "),
        ("case.txt", "case"),
    ] {
        course.write(&format!("rubrics/a/{path}"), text);
    }
    let script = "cat top.txt supplied.txt maps/a/b.txt case.txt; true";
    course.hand_in(&[("s", &[("a.sh", script)])]);
    course.grade().assert_marks("s", "1 1");
    assert_eq!(pack_version(&course), 2);
    course.run("check a/s --rubric a.pack").assert_status(0);
}

#[test]
fn a_pack_has_no_data_that_only_hidden_cases_use() {
    let course = Course::with_checks(
        SHELL,
        &[
            "kind = 'run'\ncases = [{ expect = '' }, { data = 'secret.txt', expect = 'x', hidden = true }]",
            "kind = 'run'\nhidden = true\ndata = 'secret.txt'\ncases = [{ expect = 'x' }]",
        ],
    );
    course.write("rubrics/a/secret.txt", "x");
    assert_eq!(pack_version(&course), 1);
    let mut pack = open_zip(&course.path("a.pack"));
    assert_eq!(pack.len(), 2);
    assert!(
        !std::io::read_to_string(pack.by_name("rubric.toml").unwrap())
            .unwrap()
            .contains("secret")
    );
}

#[test]
fn binary_input_and_output_are_exact() {
    let course = Course::with_checks(
        SHELL,
        &[
            "kind = 'run'\ninput_file = 'in.raw'\noutput_file = 'out.raw'\ncases = [{ input_from = 'card.raw' }]",
            "kind = 'run'\nargs = ['pipe']\ncase_folder = 'cases'",
        ],
    );
    let through =
        |filter: &str| format!("if [ $1 ]; then {filter}; else {filter} < in.raw > out.raw; fi");
    course
        .write("rubrics/a/card.raw", BYTES)
        .write("rubrics/a/cases/1.in", BYTES)
        .write("rubrics/a/cases/1.ans", BYTES)
        .write("reference/a/a.sh", through("cat"))
        .hand_in(&[
            ("right", &[("a.sh", &through("cat"))]),
            ("short", &[("a.sh", &through("head -c 6"))]),
        ]);
    let shown = [
        "from offset 6 on",
        "It has 6 bytes, and should have 8",
        "8 bytes: ff d8 00 0d 0a e0 20 0a",
    ];
    course
        .grade()
        .assert_marks("right", "1 1")
        .assert_told("short", "0 0", &shown);
    assert_eq!(pack_version(&course), 2);
    course.run("check a/right --rubric a.pack").assert_status(0);
    course.run("check a/short --rubric a.pack").assert_status(1);
}

#[test]
fn the_course_has_precedence_over_a_students_files() {
    let course = Course::with_checks(
        &format!("{SHELL}\ndata = 'words.txt'"),
        &[
            "kind = 'run'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\ncases = [{ input = 'new ', expect = 'new course' }]",
        ],
    );
    course.write("rubrics/a/words.txt", "course").hand_in(&[
        (
            "stale-inputs",
            &[
                ("a.sh", "cat in.txt data/words.txt > out.txt"),
                ("in.txt", "old "),
                ("data/words.txt", "own"),
            ],
        ),
        (
            "stale-output",
            &[("a.sh", "true"), ("out.txt", "new course")],
        ),
        (
            "copies-stale-output",
            &[
                ("a.sh", "cp runs/OUT.txt out.txt; true"),
                ("runs/OUT.txt", "new course"),
            ],
        ),
        (
            "stale-log",
            &[
                (
                    "a.sh",
                    "cat in.txt words.txt >> log.txt; cp log.txt out.txt",
                ),
                ("log.txt", "earlier run"),
            ],
        ),
        (
            "backslash",
            &[
                ("a.sh", r"cat in.txt 'texts\word.txt' > out.txt"),
                ("texts/word.txt", "course"),
            ],
        ),
        (
            "joins-a-path",
            &[
                (
                    "src/a.sh",
                    "up='..'; name=word; cat in.txt $up/texts/$name.txt > out.txt",
                ),
                ("texts/word.txt", "course"),
            ],
        ),
        (
            "other-letter-case",
            &[
                ("a.sh", "cat in.txt 'Texts/Word.txt' > out.txt"),
                ("word (1).txt", "course"),
            ],
        ),
    ]);
    course
        .grade()
        .assert_marks("stale-inputs", "1")
        .assert_told("stale-output", "0", &["did not write out.txt"])
        .assert_told("copies-stale-output", "0", &["did not write out.txt"])
        .assert_marks("stale-log", "1")
        .assert_marks("backslash", "1")
        .assert_marks("joins-a-path", "1")
        .assert_marks("other-letter-case", "1");
}

#[test]
fn data_past_the_limit_is_flagged_and_what_is_placed_is_not_charged() {
    let course = Course::with_checks(
        &format!("{SHELL}\ndata = 'large.bin'"),
        &["kind = 'run'\ncases = [{ expect = 'done' }]"],
    );
    let write_most_of_the_quota = "head -c 60000000 /dev/zero > big && sleep 0.2 && echo done";
    course
        .write("rubrics/a/large.bin", vec![0; 20 << 20])
        .write("a/too-much/huge.dat", vec![0; 17 << 20])
        .hand_in(&[
            ("too-much", &[("a.sh", "cat huge.dat")]),
            ("writes", &[("a.sh", write_most_of_the_quota)]),
        ]);
    course
        .grade()
        .assert_told("too-much", "0", &["Ignored huge.dat"])
        .assert_flagged("too-much", "ran without huge.dat")
        .assert_marks("writes", "1");
    assert_eq!(
        course
            .run("run a --format json --sandbox limits")
            .marks("writes"),
        "1"
    );
}

#[test]
fn data_that_only_the_reference_has_is_never_a_silent_zero() {
    let course = Course::with_checks(SHELL, &["kind = 'run'\ncases = ['']"]);
    course
        .write("reference/a/a.sh", "cat words.txt")
        .write("reference/a/words.txt", "word")
        .hand_in(&[("s", &[("a.sh", "cat words.txt")])]);
    course
        .grade()
        .assert_marks("s", "0")
        .assert_flagged("s", "words.txt, which only the reference has");

    course.write("reference/a/a.sh", "cat words.txt || echo none");
    course.hand_in(&[("s", &[("a.sh", "echo none")])]);
    course
        .grade()
        .assert_marks("s", "1")
        .assert_flagged("s", "what the reference gives without words.txt");
    assert_says(
        &course.run("verify a").assert_status(1).stdout,
        &["gives without words.txt"],
    );
}

#[test]
fn a_file_that_could_reach_nothing_is_an_error() {
    for (top, file, phrase) in [
        (
            "language = 'c'\nsupplied = ['Makefile']",
            "Makefile",
            "nothing in a C build would use `Makefile`",
        ),
        (
            "language = 'python'\nsupplied = ['x.jar']",
            "x.jar",
            "nothing in a Python build would use `x.jar`",
        ),
        (
            "language = 'java'\nsupplied = ['x.py']",
            "x.py",
            "nothing in a Java build would use `x.py`",
        ),
        (
            "language = 'c'\ndata = ['wrds.txt']",
            "words.txt",
            "did you mean `words.txt`?",
        ),
        (
            "language = 'c'\ndata = ['tests']",
            "tests/1.ans",
            "programs must not see",
        ),
        ("language = 'c'\ndata = ['.']", "words.txt", "whole folder"),
        (
            "language = 'c'\ndata = ['../../x']",
            "words.txt",
            "outside the rubrics folder",
        ),
    ] {
        let course = Course::with_checks(top, &["kind = 'compiles'"]);
        course
            .write(&format!("rubrics/a/{file}"), "x")
            .write("a/s/x", "");
        assert_says(&course.run("run a").assert_status(2).stderr, &[phrase]);
    }
}

#[test]
fn an_input_in_an_old_encoding_is_still_text() {
    let course = Course::with_checks(
        SHELL,
        &[
            "kind = 'run'\ncompare = 'exact'\ncases = [{ input_from = 'names.dat', expect = \"José\\n\" }]",
        ],
    );
    course
        .write("rubrics/a/names.dat", b"Jos\xe9\r\n")
        .hand_in(&[("s", &[("a.sh", "cat")])]);
    course.grade().assert_marks("s", "1");
}
