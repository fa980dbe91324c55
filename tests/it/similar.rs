//! These tests cover `grader similar`. `review/pairs.rs` covers the deciding of its pairs.

pub mod graded;
mod inputs;
pub mod made_up;

use serde_json::Value;

use crate::common::{Course, assert_says};
use made_up::{LANGUAGES, class, disguised, function, program, statements};

#[track_caller]
fn report(course: &Course, arguments: &str) -> Value {
    let result = course.run(&format!("similar {arguments} --format json"));
    serde_json::from_str(&result.assert_status(0).stdout).unwrap()
}

/// Returns each suspicious pair as its two names with a space between, in alphabetical order.
#[track_caller]
fn suspicious(course: &Course, arguments: &str) -> Vec<String> {
    let report = report(course, arguments);
    let pairs = report["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|pair| pair["suspicious"] == true);
    let name = |pair: &Value| {
        format!(
            "{} {}",
            pair["a"].as_str().unwrap(),
            pair["b"].as_str().unwrap()
        )
    };
    let mut names = Vec::from_iter(pairs.map(name));
    names.sort();
    names
}

#[test]
fn a_disguised_copy_is_found_in_every_language() {
    for language in LANGUAGES {
        let course = class(language);
        course.write(
            &format!("a/copier/other.{language}"),
            disguised(language, 3),
        );
        let report = report(&course, "a");
        let expected = serde_json::json!([{ "a": "copier", "b": "s3", "score": 1.0, "suspicious": true, "assignment": "a" }]);
        assert_eq!(
            (&report["version"], &report["pairs"]),
            (&1.into(), &expected),
            "{language}"
        );
    }
}

#[test]
fn a_copy_that_does_not_compile_is_found() {
    let course = class("java");
    let broken = disguised("java", 3)
        .replacen(';', "", 1)
        .replacen(')', "", 2)
        .replacen('}', "", 1);
    course.write("a/copier/Main.java", broken + "\"never closed");
    assert_eq!(suspicious(&course, "a"), ["copier s3"]);
}

#[test]
fn a_copy_with_its_statements_in_another_order_is_found() {
    let course = class("c");
    let mut lines = statements(99, 20);
    course.write("a/author/main.c", function("c", "main", &lines));
    lines.swap(2, 3);
    lines.swap(7, 12);
    lines.rotate_left(5);
    course.write("a/copier/main.c", function("c", "main", &lines));
    assert_eq!(suspicious(&course, "a"), ["author copier"]);
}

#[test]
fn a_copy_within_a_much_longer_program_is_found() {
    let course = class("py");
    course.write(
        "a/copier/main.py",
        disguised("py", 3) + &function("py", "more", &statements(99, 60)),
    );
    assert_eq!(suspicious(&course, "a"), ["copier s3"]);
    assert!(report(&course, "a")["pairs"][0]["score"].as_f64().unwrap() < 0.45);
}

#[test]
fn nobody_in_the_sample_class_is_suspected() {
    let course = Course::with_sample_rubrics();
    course.copy("submissions", "submissions");
    let report = report(&course, "submissions");
    assert_eq!(report["assignments"].as_array().unwrap().len(), 4);
    assert_eq!(report["pairs"], serde_json::json!([]));
}

#[test]
fn starter_code_and_supplied_files_count_for_nothing() {
    let course = class("py");
    let starter = function("py", "given", &statements(99, 80));
    for student in ["s1", "s2"] {
        course.write(&format!("a/{student}/given.py"), &starter);
    }
    assert_eq!(suspicious(&course, "a"), ["s1 s2"]);
    course.write("starter/given.py", &starter);
    assert!(suspicious(&course, "a --starter starter").is_empty());
    course.write("rubrics/a/given.py", &starter);
    course.write("rubrics/a.toml", "version = 1\nlanguage = 'python'\nsupplied = ['given.py']\n[[criterion]]\nid = 'q'\npoints = 1\nmanual = true\n");
    assert!(suspicious(&course, "a").is_empty());
}

#[test]
fn what_most_of_the_class_has_counts_for_nothing() {
    let course = class("c");
    for seed in 1..=6 {
        course.write(
            &format!("a/s{seed}/lecture.c"),
            function("c", "given", &statements(99, 300)),
        );
    }
    for student in ["s1", "s2"] {
        course.write(&format!("a/{student}/main.c"), "");
    }
    assert!(suspicious(&course, "a").is_empty());
}

#[test]
fn known_work_does_not_make_this_terms_starter_code_rare() {
    let course = Course::empty();
    for seed in 1..=5 {
        let starter = function("c", "given", &statements(99, 80));
        course.write(&format!("a/s{seed}/main.c"), starter + &program("c", seed));
    }
    for seed in 100..140 {
        course.write(&format!("old/s{seed}/main.c"), program("c", seed));
    }
    assert!(suspicious(&course, "a --against old").is_empty());
}

#[test]
fn a_source_that_most_of_the_class_copied_is_remarked_on() {
    let course = class("c");
    assert!(!course.run("similar a").stdout.contains("one source"));
    for number in 0..9 {
        course.write(&format!("a/copier{number}/main.c"), disguised("c", 20));
    }
    assert_says(
        &course.run("similar a").stdout,
        &["9 submissions have little but", "one source"],
    );
}

#[test]
fn programs_that_are_too_short_accuse_nobody() {
    let course = Course::empty();
    for (student, seed) in [("ada", 1), ("bo", 1), ("cy", 2), ("di", 3)] {
        course.write(
            &format!("a/{student}/main.c"),
            function("c", "main", &statements(seed, 2)),
        );
    }
    assert!(suspicious(&course, "a --all").is_empty());
    assert_eq!(report(&course, "a")["assignments"][0]["too_short"][1], "bo");
    assert_says(
        &course.run("similar a").stdout_and_stderr(),
        &["too short to tell"],
    );
}

#[test]
fn all_lists_the_other_pairs_from_the_highest_score_down() {
    let course = class("c");
    course.write("a/copier/main.c", disguised("c", 3));
    let report = report(&course, "a --all");
    let scores = report["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| pair["score"].as_f64().unwrap());
    let scores = Vec::from_iter(scores);
    assert_eq!(scores.len(), 9 * 8 / 2);
    assert!(scores.is_sorted_by(|a, b| a >= b) && scores[0] <= 1.0 && scores[35] > 0.0);
    assert_eq!(suspicious(&course, "a --all"), ["copier s3"]);
}

#[test]
fn copies_of_one_program_are_a_cluster() {
    let course = class("rs");
    for (student, seed) in [("ada", 1), ("bo", 1), ("cy", 2)] {
        course.write(&format!("a/{student}/main.rs"), disguised("rs", seed));
    }
    let mut clusters = report(&course, "a")["assignments"][0]["clusters"]
        .as_array()
        .unwrap()
        .clone();
    clusters.sort_by_key(Value::to_string);
    assert_eq!(
        Value::from(clusters),
        serde_json::json!([["ada", "bo", "s1"], ["cy", "s2"]])
    );
}

#[test]
fn the_page_of_a_pair_links_its_matching_parts_and_escapes_the_code() {
    let course = class("py");
    course.write(
        "a/copier&co/main.py",
        "# <script>\n".to_owned() + &disguised("py", 3),
    );
    assert_says(
        &course.run("similar a").stdout_and_stderr(),
        &["1.00  copier&co and s3"],
    );
    assert!(
        course
            .read("results/similar/a/index.html")
            .contains(r#"href="pair-1.html">copier&amp;co and s3<"#)
    );
    let page = course.read("results/similar/a/pair-1.html");
    assert!(page.contains("# &lt;script&gt;") && !page.contains("<script"));
    let line_after = |link: &str| {
        page.split_once(link)
            .unwrap()
            .1
            .split_once("</div>")
            .unwrap()
            .0
    };
    assert!(line_after(r##"id="a-1" href="#b-1""##).contains("def step2("));
    assert!(line_after(r##"id="b-1" href="#a-1""##).contains("def part2("));

    course.write("a/copier&co/main.py", program("py", 20));
    course.write("results/similar/a/notes.txt", "Mine.");
    assert_says(
        &course.run("similar a").stdout_and_stderr(),
        &["No pair is suspicious"],
    );
    assert!(!course.path("results/similar/a/pair-1.html").exists());
    assert_eq!(course.read("results/similar/a/notes.txt"), "Mine.");
}
