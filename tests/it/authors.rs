//! Writing a rubric, and testing it.

use crate::common::{Course, assert_says, files_under, printing, project};

#[test]
fn a_new_assignment_works_as_it_is_written() {
    let course = Course::empty();
    course
        .write("solution/Main.java", printing("new Adder().add(a, b)"))
        .write(
            "solution/Adder.java",
            "class Adder { private int calls; int add(int a, int b) { return a + b; } }",
        );
    course.run("new lab --from solution").exits(0);
    assert_says(
        &course.read("rubrics/lab.toml"),
        &["\"int add(int, int)\"", "kind = \"run\"", "\"3\\n1\\n\""],
    );
    course.run("verify lab --mutants").exits(0);
    assert_says(
        &course.run("new lab --from solution").exits(2).stderr,
        &["already there"],
    );
    course.write("broken/Main.java", printing("a +"));
    assert_says(
        &course.run("new other --from broken").exits(2).stderr,
        &["Main.java:5"],
    );
    assert!(!course.path("rubrics/other.toml").exists());
}

#[test]
fn verify_finds_each_weakness() {
    let course = Course::of_sums();
    let verified = |expression: &str, status: i32| {
        course
            .write("reference/sum/Main.java", printing(expression))
            .run("verify")
            .exits(status)
            .stdout
    };
    assert_says(
        &course.run("verify").exits(1).stdout,
        &["There is no folder reference/sum"],
    );
    assert!(!verified("a + b", 0).contains('✗'));
    assert_says(&verified("a - b", 1), &["✗ The reference earns"]);
    course
        .edit("rubrics/sum.toml", ", expect = \"3\\n\"", "")
        .edit("rubrics/sum.toml", ", expect = \"12\\n\"", "");
    assert_says(
        &verified("a < b", 1),
        &["✗ No check is passed by a constant answer", "sum.toml:9"],
    );
    assert_says(
        &verified("a + Math.random()", 1),
        &["✗ It does the same a second time"],
    );
}

#[test]
fn a_surviving_mutant_is_listed_until_it_is_caught_or_dismissed() {
    let course = Course::of_sums();
    course.write("reference/sum/Main.java", printing("a < 0 ? 0 : a + b"));
    assert_says(
        &course.run("verify sum --mutants").exits(1).stdout,
        &["3 keeping full marks", "< to <= Main.java:5:"],
    );
    course.edit("rubrics/sum.toml", "cases = [", "cases = ['0 4', '-1 4', ");
    course.run("verify sum --mutants").exits(0);
    let dismissal = "[[dismiss]]\ncode = 'a < 0'\nchange = '< to <='\nreason = 'No input is 0.'\n[[dismiss]]\ncode = 'a < 0'\nchange = '0 to 1'\nreason = 'No input is 0.'\n";
    course.write(
        "rubrics/sum.toml",
        course.read("rubrics/sum.toml") + dismissal,
    );
    assert_says(
        &course.run("verify sum --mutants").exits(1).stdout,
        &["fits no surviving mutant"],
    );
    assert_says(
        &course
            .edit("rubrics/sum.toml", "'0 4', ", "")
            .run("verify sum --mutants")
            .exits(0)
            .stdout,
        &["2 dismissed"],
    );
}

#[test]
fn the_schema_fits_the_shipped_rubrics_and_no_misspelt_one() {
    let validator =
        jsonschema::validator_for(&Course::empty().run("schema").exits(0).json()).unwrap();
    let errors = |text: &str| {
        validator
            .iter_errors(&toml::from_str(text).unwrap())
            .map(|error| error.to_string())
            .collect::<Vec<_>>()
    };
    let rubrics: Vec<String> = files_under(&project("rubrics"))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".toml"))
        .map(|(_, text)| String::from_utf8(text).unwrap())
        .collect();
    assert_eq!(rubrics.len(), 4);
    for rubric in rubrics {
        assert_eq!(errors(&rubric), [""; 0]);
        assert!(!errors(&rubric.replacen("\npoints", "\npionts", 1)).is_empty());
    }
}
