//! Languages other than Java. Those that a machine with Rust and a JDK may lack are run by `.ci/run`.

use crate::common::{Course, assert_says};

/// Grades `sum` in `language`, for students with one file each. Returns the marks and feedback.
fn graded(language: &str, students: &[(&str, &str)]) -> Vec<(String, String)> {
    let course = Course::of_sums();
    course.edit("rubrics/sum.toml", "\"java\"", language);
    for (index, (file, source)) in students.iter().enumerate() {
        course.write(
            &format!("sum/s{index}/{file}"),
            source.replace("COURSE/", course.path("").to_str().unwrap()),
        );
    }
    let ran = course.run("run sum --format json").exits(0);
    (0..students.len())
        .map(|index| {
            (
                ran.marks(&format!("s{index}")),
                course.read(&format!("results/feedback/sum/s{index}.txt")),
            )
        })
        .collect()
}

fn marks(graded: &[(String, String)]) -> Vec<&str> {
    graded.iter().map(|(marks, _)| marks.as_str()).collect()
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
    let graded = graded(
        "'rust'",
        &sources
            .each_ref()
            .map(|source| ("src/main.rs", source.as_str())),
    );
    assert_eq!(marks(&graded), ["10", "0", "0", "0"]);
    assert_says(&graded[1].1, &["index out of bounds", "src/main.rs:3:"]);
    assert_says(&graded[2].1, &["cannot find value `m`", "src/main.rs:3:"]);
    assert_says(&graded[3].1, &["does not compile", "couldn't read"]);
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
    let graded = graded(
        "'c'",
        &sources
            .each_ref()
            .map(|source| ("sum (1).c", source.as_str())),
    );
    assert_eq!(marks(&graded), ["10", "0", "0", "0"]);
    assert_says(&graded[1].1, &["segmentation fault"]);
    assert_says(&graded[2].1, &["sum (1).c:4:"]);
    assert_says(&graded[3].1, &["absent"]);
}

#[test]
fn any_other_language_by_its_commands() {
    let language = "'other'\ntoolchain = { extensions = 'sh', build = ['sh', '-n', '{main}'], run = ['sh', '{main}'] }";
    let graded = graded(
        language,
        &[
            ("add.sh", "set -- $(cat); echo $(($1 + $2))"),
            ("add.sh", "echo 3"),
            ("add.sh", "if then"),
        ],
    );
    assert_eq!(marks(&graded), ["10", "0", "0"]);
    assert_says(&graded[2].1, &["does not compile"]);
}

#[test]
fn a_missing_toolchain_is_nobodys_zero() {
    let course = Course::of_sums();
    course
        .edit(
            "rubrics/sum.toml",
            "\"java\"",
            "'other'\ntoolchain = { extensions = 'x', run = ['no-such-tool', '{main}'] }",
        )
        .write("sum/s/a.x", "x");
    assert_says(
        &course.run("run sum").exits(3).stderr,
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
    let graded = graded("'python'", &sources.map(|source| ("sum.py", source)));
    assert_eq!(marks(&graded), ["10", "0", "0", "0"]);
    assert_says(
        &graded[1].1,
        &["ZeroDivisionError", "sum.py:2: return 1 / 0"],
    );
    assert_says(&graded[2].1, &["SyntaxError", "sum.py:2:"]);
    assert_says(&graded[3].1, &["IndentationError", "sum.py:2:"]);
}

#[test]
fn a_program_may_have_several_files() {
    let course = Course::of_sums();
    course
        .edit("rubrics/sum.toml", "\"java\"", "'c'")
        .write("sum/s/add.h", "int add(int, int);")
        .write("sum/s/add.c", "int add(int a, int b) { return a + b; }")
        .write("sum/s/sum.c", "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }");
    assert_eq!(
        course.run("run sum --format json").exits(0).marks("s"),
        "10"
    );
}

/// The two editions' references were written apart, so this is evidence for the answers themselves.
#[test]
fn the_java_and_rust_references_agree_on_every_case() {
    let course = Course::shipped();
    let answers = |assignment: &str| {
        let rubric = format!("rubrics/{assignment}.toml");
        course
            .edit(&rubric, "hidden = true", "hidden = false")
            .run(&format!("pack {assignment}"))
            .exits(0);
        let mut pack = zip::ZipArchive::new(
            std::fs::File::open(course.path(&format!("{assignment}.pack"))).unwrap(),
        )
        .unwrap();
        let index: serde_json::Value =
            serde_json::from_reader(pack.by_name("pack.json").unwrap()).unwrap();
        let cases = index["checks"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|check| check["cases"].as_array().unwrap());
        cases
            .map(|case| {
                format!(
                    "{} {}",
                    case.get("input").unwrap(),
                    case.get("expect").unwrap()
                )
            })
            .collect::<Vec<_>>()
    };
    let java = answers("hw3");
    assert!(java.len() > 300);
    assert_eq!(java, answers("hw3-rust"));
}

#[test]
fn the_rust_samples_get_their_marks() {
    let course = Course::shipped();
    let ran = course
        .copy("submissions/hw3-rust", "hw3-rust")
        .run("run hw3-rust --format json")
        .exits(0);
    assert_eq!(
        ["all-correct", "forgets-to-wrap", "unfinished"].map(|student| ran.marks(student)),
        ["10 15 10 10", "0 15 0 0", "0 0 10 0"]
    );
}
