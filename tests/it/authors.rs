//! These tests cover the commands for writing a rubric: `new`, `verify` and `schema`.

use crate::common::{Course, assert_says, files_under, program_printing, repository_path, zip_of};

#[test]
fn a_new_assignment_works_as_it_is_written() {
    let course = Course::empty();
    course
        .write(
            "solution/Main.java",
            program_printing("new Adder().add(a, b)"),
        )
        .write(
            "solution/Adder.java",
            "class Adder { private int calls; int add(int a, int b) { return a + b; } }",
        );
    course.run("new lab --from solution").assert_status(0);
    assert_says(
        &course.read("rubrics/lab.toml"),
        &["\"int add(int, int)\"", "kind = \"run\"", "\"3\\n1\\n\""],
    );
    course.run("verify lab --mutants").assert_status(0);
    assert_says(
        &course
            .run("new lab --from solution")
            .assert_status(2)
            .stderr,
        &["already there"],
    );
    course.write("broken/Main.java", program_printing("a +"));
    assert_says(
        &course
            .run("new other --from broken")
            .assert_status(2)
            .stderr,
        &["Main.java:5"],
    );
    assert!(!course.path("rubrics/other.toml").exists());
}

#[test]
fn verify_finds_each_weakness() {
    let course = Course::with_sum_rubric();
    let verify_with_reference = |expression: &str| {
        course.write("reference/sum/Main.java", program_printing(expression));
        course.run("verify")
    };
    assert_says(
        &course.run("verify").assert_status(1).stdout,
        &["There is no folder reference/sum"],
    );
    assert!(
        !verify_with_reference("a + b")
            .assert_status(0)
            .stdout
            .contains('✗')
    );
    assert_says(
        &verify_with_reference("a - b").assert_status(1).stdout,
        &["✗ The reference earns"],
    );

    // From here on, the reference supplies the answers.
    course.edit("rubrics/sum.toml", ", expect = \"3\\n\"", "");
    course.edit("rubrics/sum.toml", ", expect = \"12\\n\"", "");
    assert_says(
        &verify_with_reference("a < b").assert_status(1).stdout,
        &["✗ No check is passed by a constant answer", "sum.toml:9"],
    );
    assert_says(
        &verify_with_reference("a + System.nanoTime()")
            .assert_status(1)
            .stdout,
        &["✗", "does not repeat its answers"],
    );
}

#[test]
fn a_surviving_mutant_is_listed_until_it_is_caught_or_dismissed() {
    let course = Course::with_sum_rubric();
    course.write(
        "reference/sum/Main.java",
        program_printing("a < 0 ? 0 : a + b"),
    );
    assert_says(
        &course.run("verify sum --mutants").assert_status(1).stdout,
        &["3 keeping full marks", "< to <= Main.java:5:"],
    );
    course.edit("rubrics/sum.toml", "cases = [", "cases = ['0 4', '-1 4', ");
    course.run("verify sum --mutants").assert_status(0);

    let dismissals = "\
[[dismiss]]
code = 'a < 0'
change = '< to <='
reason = 'No input is 0.'
[[dismiss]]
code = 'a < 0'
change = '0 to 1'
reason = 'No input is 0.'
";
    course.append("rubrics/sum.toml", dismissals);
    assert_says(
        &course.run("verify sum --mutants").assert_status(1).stdout,
        &["fits no surviving mutant"],
    );
    course.edit("rubrics/sum.toml", "'0 4', ", "");
    assert_says(
        &course.run("verify sum --mutants").assert_status(0).stdout,
        &["2 dismissed"],
    );
}

#[test]
fn the_schema_fits_the_shipped_rubrics_and_no_misspelt_one() {
    let schema = Course::empty().run("schema").assert_status(0).json();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let errors = |text: &str| {
        validator
            .iter_errors(&toml::from_str(text).unwrap())
            .map(|error| error.to_string())
            .collect::<Vec<_>>()
    };
    let rubrics: Vec<String> = files_under(&repository_path("rubrics"))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".toml"))
        .map(|(_, text)| String::from_utf8(text).unwrap())
        .collect();
    assert_eq!(rubrics.len(), 4);
    for rubric in rubrics {
        assert_eq!(errors(&rubric), Vec::<String>::new());
        assert!(!errors(&rubric.replacen("\npoints", "\npionts", 1)).is_empty());
    }
}

#[test]
fn a_new_assignment_takes_over_libraries_and_data_but_not_tests_or_its_own_build() {
    let course = Course::empty();
    let program = program_printing(
        "a + b + new lib.Zero().get() + new java.io.File(\"data/empty.txt\").length()",
    );
    course
        .write(
            "library/Zero.java",
            "package lib; public class Zero { public int get() { return 0; } }",
        )
        .write("solution/src/Main.java", program)
        .write(
            "solution/test/MainTest.java",
            "import org.junit.Test; class MainTest { @Test void adds() {} }",
        )
        .write("solution/data/empty.txt", "")
        .write(
            "solution/dist/answer.jar",
            zip_of([("Main.class", "the answer")]),
        );
    let mut javac = std::process::Command::new("javac");
    javac
        .args(["--release", "17", "-d", ".", "Zero.java"])
        .current_dir(course.path("library"));
    assert!(javac.status().unwrap().success());
    let class = std::fs::read(course.path("library/lib/Zero.class")).unwrap();
    course.write("solution/lib/zero.jar", zip_of([("lib/Zero.class", class)]));

    course.run("new lab --from solution").assert_status(0);
    let rubric = course.read("rubrics/lab.toml");
    assert_says(
        &rubric,
        &[
            "supplied = [\n  \"zero.jar\",\n]",
            "\"data/empty.txt\"",
            "\nkind = \"run\"",
        ],
    );
    assert!(!rubric.contains("MainTest"), "{rubric}");
    course.run("verify lab").assert_status(0);
}

#[test]
fn a_new_assignment_is_written_for_a_library_and_for_inputs_that_fail() {
    let course = Course::empty();
    course
        .write("library/list.h", "int size(void);")
        .write(
            "library/list.c",
            "#include \"list.h\"\nint size(void) { return 0; }",
        )
        .write(
            "fails/a.c",
            "int main(void) { return *(volatile int *) 0; }",
        )
        .write("fails/1.in", "1");
    course.run("new list --from library").assert_status(0);
    course.run("verify list").assert_status(0);
    let result = course.run("new a --from fails").assert_status(0);
    assert_says(
        &result.stdout,
        &["did not become cases", "segmentation fault"],
    );
}

#[test]
fn a_rubric_that_runs_nothing_is_warned_of() {
    const WARNING: &str = "a wrong answer loses nothing";
    let course = Course::with_checks("language = 'java'", &["kind = 'compiles'"]);
    course.write(
        "reference/a/Main.java",
        crate::common::program_printing("a + b"),
    );
    for command in ["verify a", "pack a"] {
        assert_says(&course.run(command).assert_status(0).stderr, &[WARNING]);
    }
    course.edit("rubrics/a.toml", "kind = 'compiles'", crate::common::ADDS);
    assert!(
        !course
            .run("pack a")
            .assert_status(0)
            .stderr
            .contains(WARNING)
    );
}
