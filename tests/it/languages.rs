//! These tests grade languages other than Java. Those that need Python are ignored by default, and
//! `.ci/run` runs them.

use crate::common::{ADDS, Course, GradedProgram, assert_says, open_zip};

/// Grades each source as one student's answer to `sum`, saved under `file_name`. `language` is the
/// TOML that follows `language =` in the rubric. In a source, `COURSE/` stands for the course's
/// folder.
fn grade_sources<const N: usize>(
    language: &str,
    file_name: &str,
    sources: [impl AsRef<str>; N],
) -> [GradedProgram; N] {
    let course = Course::with_sum_rubric();
    course.edit("rubrics/sum.toml", "\"java\"", language);
    for (index, source) in sources.iter().enumerate() {
        let source = source
            .as_ref()
            .replace("COURSE/", course.path("").to_str().unwrap());
        course.write(&format!("sum/s{index}/{file_name}"), source);
    }
    let result = course.run("run sum --format json").assert_status(0);
    std::array::from_fn(|index| GradedProgram {
        marks: result.marks(&format!("s{index}")),
        feedback: course.read(&format!("results/feedback/sum/s{index}.txt")),
    })
}

#[track_caller]
fn assert_earns_nothing(program: &GradedProgram, phrases: &[&str]) {
    assert_eq!(program.marks, "0", "{}", program.feedback);
    assert_says(&program.feedback, phrases);
}

#[test]
fn rust() {
    let read = "let text = std::io::read_to_string(std::io::stdin()).unwrap();\nlet n: Vec<i32> = text.split_whitespace().map(|n| n.parse().unwrap()).collect();";
    let program =
        |expression: &str| format!("fn main() {{ {read}\nprintln!(\"{{}}\", {expression}); }}");
    let sources = [
        "n[0] + n[1]",
        "n[2]",
        "m",
        "include_str!(\"COURSE/rubrics/sum.toml\")",
    ]
    .map(program);
    let [right, panics, does_not_compile, includes_rubric] =
        grade_sources("'rust'", "src/main.rs", sources);
    assert_eq!(right.marks, "10");
    assert_earns_nothing(&panics, &["index out of bounds", "src/main.rs:3:"]);
    assert_earns_nothing(
        &does_not_compile,
        &["cannot find value `m`", "src/main.rs:3:"],
    );
    assert_earns_nothing(&includes_rubric, &["does not compile", "couldn't read"]);
}

#[test]
fn c_is_linked_with_the_maths_library() {
    let program = |expression: &str| {
        format!(
            "#include <math.h>\n#include <stdio.h>\nint main(void) {{ double a, b; scanf(\"%lf %lf\", &a, &b);\nprintf(\"%.0f\", {expression}); }}"
        )
    };
    let sources = [
        "sqrt(pow(a + b, 2))",
        "*(double *) 0",
        "a +",
        "(double) absent()",
    ]
    .map(program);
    let [right, crashes, does_not_compile, does_not_link] =
        grade_sources("'c'", "sum (1).c", sources);
    assert_eq!(right.marks, "10");
    assert_earns_nothing(&crashes, &["segmentation fault"]);
    assert_earns_nothing(&does_not_compile, &["sum (1).c:4:"]);
    assert_earns_nothing(&does_not_link, &["absent"]);
}

#[test]
fn any_other_language_by_its_commands() {
    let language = "'other'\ntoolchain = { extensions = 'sh', build = ['sh', '-n', '{main}'], run = ['sh', '{main}'] }";
    let sources = ["set -- $(cat); echo $(($1 + $2))", "echo 3", "if then"];
    let [right, wrong, does_not_parse] = grade_sources(language, "add.sh", sources);
    assert_eq!(right.marks, "10");
    assert_eq!(wrong.marks, "0");
    assert_earns_nothing(&does_not_parse, &["does not compile"]);
}

#[test]
fn a_missing_toolchain_is_nobodys_zero() {
    let course = Course::with_sum_rubric();
    course
        .edit(
            "rubrics/sum.toml",
            "\"java\"",
            "'other'\ntoolchain = { extensions = 'x', run = ['no-such-tool', '{main}'] }",
        )
        .write("sum/s/a.x", "x");
    assert_says(
        &course.run("run sum").assert_status(3).stderr,
        &["`no-such-tool` was not found"],
    );
}

#[test]
#[ignore = "needs Python"]
fn python() {
    let sources = [
        "import sys\nprint(sum(map(int, sys.stdin.read().split())))",
        "def f():\n    return 1 / 0\nf()",
        "x = 1\nprint(x",
        "if x:\npass",
    ];
    let [right, divides_by_zero, unclosed, unindented] =
        grade_sources("'python'", "sum.py", sources);
    assert_eq!(right.marks, "10");
    assert_earns_nothing(
        &divides_by_zero,
        &["ZeroDivisionError", "sum.py:2: return 1 / 0"],
    );
    assert_earns_nothing(&unclosed, &["SyntaxError", "sum.py:2:"]);
    assert_earns_nothing(&unindented, &["IndentationError", "sum.py:2:"]);
}

#[test]
fn a_program_may_have_several_files() {
    let course = Course::with_sum_rubric();
    course
        .edit("rubrics/sum.toml", "\"java\"", "'c'")
        .write("sum/s/add.h", "int add(int, int);")
        .write("sum/s/add.c", "int add(int a, int b) { return a + b; }")
        .write("sum/s/sum.c", "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }");
    assert_eq!(
        course
            .run("run sum --format json")
            .assert_status(0)
            .marks("s"),
        "10"
    );
}

/// Returns the input and the reference's answer for each case of an assignment, hidden or not.
fn inputs_and_answers(course: &Course, assignment: &str) -> Vec<String> {
    course.edit(
        &format!("rubrics/{assignment}.toml"),
        "hidden = true",
        "hidden = false",
    );
    course.run(&format!("pack {assignment}")).assert_status(0);
    let mut pack = open_zip(&course.path(&format!("{assignment}.pack")));
    let index: serde_json::Value =
        serde_json::from_reader(pack.by_name("pack.json").unwrap()).unwrap();
    let mut cases = Vec::new();
    for check in index["checks"].as_array().unwrap() {
        for case in check["cases"].as_array().unwrap() {
            cases.push(format!(
                "{} {}",
                case.get("input").unwrap(),
                case.get("expect").unwrap()
            ));
        }
    }
    cases
}

/// The two references were written separately, so their agreement is evidence that the answers are
/// right.
#[test]
fn the_java_and_rust_references_agree_on_every_case() {
    let course = Course::with_sample_rubrics();
    let java_cases = inputs_and_answers(&course, "hw3");
    assert!(java_cases.len() > 300);
    assert_eq!(java_cases, inputs_and_answers(&course, "hw3-rust"));
}

#[test]
fn the_rust_samples_get_their_marks() {
    let course = Course::with_sample_rubrics();
    course.copy("submissions/hw3-rust", "hw3-rust");
    let result = course.run("run hw3-rust --format json").assert_status(0);
    assert_eq!(result.marks("all-correct"), "10 15 10 10");
    assert_eq!(result.marks("forgets-to-wrap"), "0 15 0 0");
    assert_eq!(result.marks("unfinished"), "0 0 10 0");
}

#[test]
fn rust_errors_are_located_and_doubts_are_flagged() {
    let cargo = "[package]\nname = 'a'\nedition = '2021'\n[dependencies]\nrand = '0.8'";
    let sum = "pub fn show() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
               println!(\"{}\", text.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>()); }";
    let course = Course::with_checks("language = 'rust'", &[ADDS]);
    course.hand_in(&[
        (
            "broken-library",
            &[
                ("src/main.rs", "fn main() { a::f() }"),
                ("src/lib.rs", "\npub fn f() { g() }"),
            ],
        ),
        (
            "uses-a-crate",
            &[
                ("Cargo.toml", cargo),
                ("src/main.rs", "fn main() { rand::random::<u8>(); }"),
            ],
        ),
        (
            "module-astray",
            &[
                ("main.rs", "mod sum; fn main() { sum::show() }"),
                ("extra/sum.rs", sum),
            ],
        ),
        ("overflows", &[("main.rs", "fn main() { main(); main() }")]),
    ]);
    course
        .grade()
        .assert_told(
            "broken-library",
            "0",
            &["src/lib.rs:2:", "cannot find function `g`"],
        )
        .assert_flagged("uses-a-crate", "depends on `rand`")
        .assert_marks("module-astray", "1")
        .assert_told("overflows", "0", &["a stack overflow"]);
}

#[test]
fn a_typo_is_the_students_under_the_rubrics_own_commands() {
    let top = "language = 'rust'\nsupplied = ['main.rs']\n\
               toolchain = { build = ['rustc', '-o', '{out}/t', '{main}'], run = ['{out}/t'] }";
    let course = Course::with_checks(top, &[ADDS]);
    course
        .write(
            "rubrics/a/main.rs",
            "mod shape; fn main() { shape::area(); }",
        )
        .hand_in(&[
            ("misnames", &[("src/shape.rs", "pub fn aera() {}")]),
            ("mistypes", &[("shape.rs", "pub fn area() {\nx }")]),
        ]);
    course
        .grade()
        .assert_told(
            "misnames",
            "0",
            &["does not fit main.rs", "cannot find function `area`"],
        )
        .assert_told("mistypes", "0", &["shape.rs:2:"]);
}

#[test]
fn no_main_is_said_to_run_where_the_commands_choose() {
    let top = "language = 'other'\n[toolchain]\nextensions = ['c', 'h']\n\
               build = ['cc', '-o', '{out}/a', '{sources}']\nrun = ['{out}/a']";
    let course = Course::with_checks(top, &["kind = 'compiles'"]);
    let files = [
        ("main.c", "#include \"f.h\"\nint main(void) { f(); }"),
        ("f.h", "void f(void);"),
        ("f.c", "void f(void) {}"),
    ];
    course.hand_in(&[("s", &files)]);
    let graded = course.grade();
    graded.assert_marks("s", "1").assert_unflagged("s");
    assert!(!graded.feedback("s").contains("Ran the main"));
}

#[test]
fn a_library_without_main_can_compile() {
    for (language, file, right, wrong) in [
        (
            "c",
            "a.c",
            "int one(void) { return 1; }",
            "int one(void) { return x; }",
        ),
        (
            "rust",
            "a.rs",
            "pub fn one() -> i32 { 1 }",
            "pub fn one() -> i32 { x }",
        ),
    ] {
        let course =
            Course::with_checks(&format!("language = '{language}'"), &["kind = 'compiles'"]);
        course.hand_in(&[("right", &[(file, right)]), ("wrong", &[(file, wrong)])]);
        course.grade().assert_marks("right", "1").assert_told(
            "wrong",
            "0",
            &[&format!("{file}:1:")],
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn python_honours_a_coding_line_and_may_keep_its_files_beside_itself() {
    let check = "kind = 'run'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\ncases = [{ input = 'x', expect = 'xé' }]";
    let course = Course::with_checks("language = 'python'", &[check]);
    let beside = "from pathlib import Path\nhere = Path(__file__).parent\n\
                  (here / 'out.txt').write_text((here / 'in.txt').read_text() + 'é')";
    course
        .write(
            "a/dos/a.py",
            b"#!/bin/python\n# coding: cp437\nopen('out.txt', 'w').write('x\x82')",
        )
        .hand_in(&[
            ("beside", &[("src/a.py", beside), ("src/in.txt", "stale")]),
            ("stale", &[("a.py", "print(__file__)"), ("out.txt", "xé")]),
            (
                "needs-more",
                &[("a.py", "import a_library_from_the_internet")],
            ),
            (
                "crashes-deep",
                &[
                    ("a.py", "import b.util, c.util"),
                    ("b/util.py", "x = 1"),
                    ("c/util.py", "\n1 / 0"),
                ],
            ),
        ]);
    course
        .grade()
        .assert_marks("dos", "1")
        .assert_marks("beside", "1")
        .assert_told("stale", "0", &["did not write out.txt"])
        .assert_flagged("needs-more", "a_library_from_the_internet")
        .assert_told("crashes-deep", "0", &["c/util.py:2:"]);
}

#[test]
#[ignore = "needs Python"]
fn a_supplied_driver_runs_even_if_it_uses_a_test_framework_and_quotes_no_hidden_case() {
    let check = "kind = 'run'\ncases = [{ input = 'os', expect = 'ok' }, { input = 'secret_word', expect = 'ok', hidden = true }]";
    let course = Course::with_checks("language = 'python'\nsupplied = ['driver.py']", &[check]);
    course
        .write(
            "rubrics/a/driver.py",
            "import unittest, calc\ncalc.run()\nprint('ok')",
        )
        .hand_in(&[
            ("right", &[("calc.py", "def run(): pass")]),
            (
                "imports-its-input",
                &[("calc.py", "def run(): __import__(input())")],
            ),
        ]);
    course
        .grade()
        .assert_marks("right", "1")
        .assert_flagged("imports-its-input", "(in a hidden case)");
}
