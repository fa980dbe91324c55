//! These tests cover mistakes in rubrics, references, hidden cases, supplied files and checkers.

use std::process::Command;

use crate::common::{
    CommandResult, Course, SUM_RUBRIC, assert_says, files_under, java_main, program_printing,
    zip_of,
};

#[test]
fn every_mistake_is_reported_at_once_with_its_line() {
    let course = Course::with_sum_rubric();
    course.write("sum/s/Main.java", "");
    course.edit("rubrics/sum.toml", "points", "needs = 'biuld'\npionts");
    course.edit("rubrics/sum.toml", "\"tokens\"", "'token'");
    let result = course.run("run sum").assert_status(2);
    assert_says(
        &result.stderr,
        &[
            "sum.toml:7: criterion `answers` needs `biuld`",
            "sum.toml:8: unknown key `pionts` help: did you mean `points`?",
            "sum.toml:12:",
            "did you mean `tokens`?",
        ],
    );
    assert!(!course.path("results").exists());
}

#[test]
fn a_rubric_may_be_saved_by_notepad() {
    let course = Course::empty();
    course
        .write(
            "rubrics/sum.toml",
            format!("\u{feff}{}", SUM_RUBRIC.replace('\n', "\r\n")),
        )
        .write("sum/s/Main.java", program_printing("a + b"));
    assert_eq!(
        course
            .run("run sum --format json")
            .assert_status(0)
            .marks("s"),
        "10"
    );
}

#[test]
fn a_reference_that_fails_its_rubric_stops_the_run() {
    let course = Course::with_sum_rubric();
    course
        .write("reference/sum/Main.java", program_printing("a * b"))
        .write("sum/s/Main.java", program_printing("a + b"));
    assert_says(
        &course.run("run sum").assert_status(2).stderr,
        &[
            "does not earn full marks",
            "expected 1 | 3",
            "nobody was graded",
        ],
    );
}

/// Returns a course with cases in a folder, and a student `s` who fails only the hidden one.
fn course_with_a_hidden_case() -> Course {
    let course = Course::with_sum_rubric();
    course
        .edit(
            "rubrics/sum.toml",
            "compare",
            "partial = true\ncase_folder = 'cases'\ncompare",
        )
        .write("rubrics/sum/cases/small.in", "2 2\n")
        .write("rubrics/sum/cases/small.ans", "4\n")
        .write("rubrics/sum/cases/hidden/large.in", "70001 70002\n")
        .write("reference/sum/Main.java", program_printing("a + b"))
        .write("sum/s/Main.java", program_printing("(short) (a + b)"));
    course
}

/// Returns whether `text` has the hidden case's input, its answer, or what the student printed for
/// it.
fn reveals_hidden_case(text: &str) -> bool {
    ["70001", "140003", "8931"]
        .iter()
        .any(|secret| text.contains(secret))
}

#[test]
fn cases_come_from_folders_and_hidden_ones_reach_only_the_staff() {
    let course = course_with_a_hidden_case();
    assert_eq!(
        course
            .run("run sum --format json")
            .assert_status(0)
            .marks("s"),
        "7.5"
    );
    assert!(reveals_hidden_case(
        &course.read("results/staff/sum/s.html")
    ));
    let feedback_files = files_under(&course.path("results/feedback"));
    assert!(!feedback_files.is_empty());
    for (name, content) in feedback_files {
        assert!(
            !reveals_hidden_case(&String::from_utf8_lossy(&content)),
            "{name}"
        );
    }

    assert_says(
        &course.run("appeal sum s answers").assert_status(0).stdout,
        &[
            "Case 1: right",
            "Case 4 (hidden): WRONG",
            "Expected: 140003",
            "Printed: 8931",
        ],
    );
    course.run("run sum --reveal-hidden").assert_status(0);
    assert!(reveals_hidden_case(
        &course.read("results/feedback/sum/s.txt")
    ));
}

#[test]
fn no_format_of_check_reveals_a_hidden_case() {
    let course = course_with_a_hidden_case();
    for format in [
        "text",
        "json",
        "github",
        "markdown",
        "junit",
        "gradescope",
        "classroom50",
    ] {
        let result = course
            .run(&format!("check sum/s --format {format}"))
            .assert_status(1);
        assert!(result.stdout.contains("hidden case fails"), "{format}");
        // GitHub's format has a random token, which could hold the same digits by chance.
        let without_token: String = result
            .stdout
            .lines()
            .filter(|line| !line.contains("stop-commands") && !line.ends_with("::"))
            .collect();
        assert!(!reveals_hidden_case(&without_token), "{format}");
    }
}

/// Returns a jar with the class `course.Jarred`, whose method `same` returns its argument.
fn compile_jar() -> Vec<u8> {
    let folder = Course::empty();
    folder.write(
        "Jarred.java",
        "package course; public class Jarred { public static int same(int n) { return n; } }",
    );
    let mut javac = Command::new("javac");
    javac
        .args(["--release", "17", "-d", ".", "Jarred.java"])
        .current_dir(folder.path(""));
    CommandResult::of(&mut javac).assert_status(0);
    let class_file = std::fs::read(folder.path("course/Jarred.class")).unwrap();
    zip_of([("course/Jarred.class", class_file)])
}

#[test]
fn the_courses_jars_and_helpers_join_the_work_and_are_exempt_from_its_rules() {
    let course = Course::with_sum_rubric();
    course
        .write("rubrics/sum/course.jar", compile_jar())
        .write(
            "rubrics/sum/Adder.java",
            "class Adder { static int add(int a, int b) { while (b-- > 0) a++; return a; } }",
        )
        .edit(
            "rubrics/sum.toml",
            "title",
            "supplied = ['course.jar', 'Adder.java']\ntitle",
        )
        .edit(
            "rubrics/sum.toml",
            "[[criterion.check]]",
            "[[criterion.check]]\nkind = 'forbid'\nconstructs = 'while'\n[[criterion.check]]",
        )
        .write(
            "sum/s/Main.java",
            program_printing("course.Jarred.same(Adder.add(a, b))"),
        );
    assert_eq!(
        course
            .run("run sum --format json")
            .assert_status(0)
            .marks("s"),
        "10"
    );
    course.run("pack sum").assert_status(0);
    course.run("check sum/s --rubric sum.pack").assert_status(0);
}

#[test]
fn a_checker_judges_where_several_answers_are_right_and_its_crash_is_ours() {
    let course = Course::with_sum_rubric();
    let checker = "Scanner in = new Scanner(new File(args[0])), out = new Scanner(new File(args[1]));
        System.out.println(out.nextInt() > in.nextInt() + in.nextInt() ? \"right\" : \"wrong: too small\");";
    course
        .write("rubrics/sum/Main.java", java_main(checker))
        .edit(
            "rubrics/sum.toml",
            "compare = \"tokens\"",
            "checker = 'Main.java'",
        )
        .write("sum/one-more/Main.java", program_printing("a + b + 1"))
        .write("sum/double/Main.java", program_printing("2 * (a + b)"))
        .write("sum/equal/Main.java", program_printing("a + b"))
        .write("sum/wordy/Main.java", program_printing("\"lots\""));
    let result = course.run("run sum --format json").assert_status(3);
    assert_eq!(result.marks("one-more"), "10");
    assert_eq!(result.marks("double"), "10");
    assert_eq!(result.marks("equal"), "0");
    assert_eq!(result.marks("wordy"), "null");
    assert_says(
        &course.read("results/feedback/sum/equal.txt"),
        &["not right: too small"],
    );
    assert_says(
        &course.read("results/feedback/sum/wordy.txt"),
        &["This is not a zero", "checker Main.java crashed"],
    );
}

#[test]
fn colour_is_only_for_those_who_ask() {
    let course = Course::with_sum_rubric();
    course.write("sum/s/Main.java", program_printing("a + b"));
    let has_colour = |variables: &[(&str, &str)]| {
        CommandResult::of(course.command("run sum").envs(variables.iter().copied()))
            .assert_status(0)
            .stdout
            .contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
