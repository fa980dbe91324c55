//! Rubrics: their mistakes, their references, and what they hide.

use crate::common::{Course, Ran, SUM_RUBRIC, assert_says, files_under, printing};

#[test]
fn every_mistake_is_reported_at_once_with_its_line() {
    let course = Course::of_sums();
    course
        .write("sum/s/Main.java", "")
        .edit("rubrics/sum.toml", "points", "needs = 'biuld'\npionts")
        .edit("rubrics/sum.toml", "\"tokens\"", "'token'");
    let ran = course.run("run sum").exits(2);
    assert_says(
        &ran.stderr,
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
        .write("sum/s/Main.java", printing("a + b"));
    assert_eq!(
        course.run("run sum --format json").exits(0).marks("s"),
        "10"
    );
}

#[test]
fn a_reference_that_fails_its_rubric_stops_the_run() {
    let course = Course::of_sums();
    course
        .write("reference/sum/Main.java", printing("a * b"))
        .write("sum/s/Main.java", printing("a + b"));
    assert_says(
        &course.run("run sum").exits(2).stderr,
        &[
            "does not earn full marks",
            "expected 1 | 3",
            "nobody was graded",
        ],
    );
}

#[test]
fn cases_come_from_folders_and_hidden_ones_reach_only_the_staff() {
    let course = Course::of_sums();
    course
        .edit(
            "rubrics/sum.toml",
            "compare",
            "partial = true\ncase_folder = 'cases'\ncompare",
        )
        .write("rubrics/sum/cases/small.in", "2 2\n")
        .write("rubrics/sum/cases/small.ans", "4\n")
        .write("rubrics/sum/cases/hidden/large.in", "70001 70002\n")
        .write("reference/sum/Main.java", printing("a + b"))
        .write("sum/s/Main.java", printing("(short) (a + b)"));
    assert_eq!(
        course.run("run sum --format json").exits(0).marks("s"),
        "7.5"
    );
    let reveals = |text: &str| {
        ["70001", "140003", "8931"]
            .iter()
            .any(|secret| text.contains(secret))
    };
    assert!(reveals(&course.read("results/staff/sum/s.html")));
    assert!(
        files_under(&course.path("results/feedback"))
            .values()
            .all(|file| !reveals(&String::from_utf8_lossy(file)))
    );
    for format in [
        "text",
        "json",
        "github",
        "markdown",
        "junit",
        "gradescope",
        "classroom50",
    ] {
        let ran = course
            .run(&format!("check sum/s --format {format}"))
            .exits(1);
        let shown: Vec<&str> = ran
            .stdout
            .lines()
            .filter(|line| !line.contains("stop-commands") && !line.ends_with("::"))
            .collect();
        assert!(
            ran.stdout.contains("hidden case fails") && !reveals(&shown.concat()),
            "{format}"
        );
    }
    assert_says(
        &course.run("appeal sum s answers").exits(0).stdout,
        &[
            "Case 1: right",
            "Case 4 (hidden): WRONG",
            "Expected: 140003",
            "Printed: 8931",
        ],
    );
    course.run("run sum --reveal-hidden").exits(0);
    assert!(reveals(&course.read("results/feedback/sum/s.txt")));
}

#[test]
fn the_courses_jars_and_helpers_join_the_work_and_are_exempt_from_its_rules() {
    let course = Course::of_sums();
    course.write(
        "Jarred.java",
        "package course; public class Jarred { public static int same(int n) { return n; } }",
    );
    assert!(
        std::process::Command::new("javac")
            .args(["--release", "17", "-d", ".", "Jarred.java"])
            .current_dir(course.path(""))
            .status()
            .unwrap()
            .success()
    );
    course
        .write(
            "rubrics/sum/course.jar",
            crate::common::zip_of([(
                "course/Jarred.class",
                std::fs::read(course.path("course/Jarred.class")).unwrap(),
            )]),
        )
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
            printing("course.Jarred.same(Adder.add(a, b))"),
        );
    assert_eq!(
        course.run("run sum --format json").exits(0).marks("s"),
        "10"
    );
    course.run("pack sum").exits(0);
    course.run("check sum/s --rubric sum.pack").exits(0);
}

#[test]
fn a_checker_judges_where_several_answers_are_right_and_its_crash_is_ours() {
    let course = Course::of_sums();
    let checker = "Scanner in = new Scanner(new File(args[0])), out = new Scanner(new File(args[1]));
        System.out.println(out.nextInt() > in.nextInt() + in.nextInt() ? \"right\" : \"wrong: too small\");";
    course
        .write("rubrics/sum/Main.java", crate::common::java(checker))
        .edit(
            "rubrics/sum.toml",
            "compare = \"tokens\"",
            "checker = 'Main.java'",
        )
        .write("sum/one-more/Main.java", printing("a + b + 1"))
        .write("sum/double/Main.java", printing("2 * (a + b)"))
        .write("sum/equal/Main.java", printing("a + b"))
        .write("sum/wordy/Main.java", printing("\"lots\""));
    let ran = course.run("run sum --format json").exits(3);
    assert_eq!(
        ["one-more", "double", "equal", "wordy"].map(|student| ran.marks(student)),
        ["10", "10", "0", "null"]
    );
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
    let course = Course::of_sums();
    course.write("sum/s/Main.java", printing("a + b"));
    let has_colour = |variables: &[(&str, &str)]| {
        Ran::of(course.command("run sum").envs(variables.iter().copied()))
            .exits(0)
            .stdout
            .contains('\x1b')
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&[("CLICOLOR_FORCE", "1")]),
            has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
        ],
        [false, true, false]
    );
}
