//! These tests cover the output formats for CI platforms.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::common::{CommandResult, Course, assert_says, java_main, program_printing};

const RUBRIC: &str = r#"version = 1
title = "Sum"
language = "java"
criterion = [
  { id = "essay", points = 5, manual = true },
  { id = "builds", points = 3.5, check = [{ kind = "compiles" }] },
  { id = "answers", points = 10, check = [{ kind = "run", cases = [{ input = "1 2", expect = "3" }] }] },
  { id = "no-if", points = 1.5, check = [{ kind = "forbid", constructs = "if" }] },
  { id = "loops", points = 1, extra = true, check = [{ kind = "require", constructs = "for" }] },
]
cap = [{ max = 4, if_nothing_from = "answers" }]
"#;

/// Checks a capped submission with extra credit, whose output tries every kind of forgery. Compares
/// the output with the snapshot of `format`, and returns the course and that output.
fn check_forging_submission(format: &str) -> (Course, String) {
    let course = Course::empty();
    let forged = r##"::error::forged\n ::set-output name=score::99\nx ##[error]forged\n```\n# Full <b>marks</b> @staff ]]> &"##;
    let body =
        format!("for (String line : List.of(\"{forged}\"))\nif (true) System.out.println(line);");
    course.write("sum.toml", RUBRIC);
    course.write("my, work/Main.java", java_main(&body));
    let mut command = course.command(&format!(
        "check --rubric sum.toml --min-score 0 --format {format}"
    ));
    command
        .arg("my, work")
        .env("GITHUB_OUTPUT", course.path("output"))
        .env("GITHUB_STEP_SUMMARY", course.path("summary"));
    let text = CommandResult::of(&mut command).assert_status(0).stdout;
    let varying = regex::Regex::new(r"[0-9a-f]{32}|grader \d.*|\d{4}-\d\d-\d\dT[\d:]+Z").unwrap();
    insta::assert_snapshot!(format, varying.replace_all(&text, "[varies]"));
    assert!(!text.contains("##["));
    (course, text)
}

/// Returns the commands in `log` that GitHub's runner would obey.
fn obeyed_commands(log: &str) -> Vec<&str> {
    let mut obeyed = Vec::new();
    // After `::stop-commands::TOKEN`, the runner ignores commands until it sees `::TOKEN::`.
    let mut resuming_line: Option<String> = None;
    for line in log
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("::"))
    {
        if let Some(awaited) = &resuming_line {
            if line == awaited {
                resuming_line = None;
            }
        } else if let Some(token) = line.strip_prefix("::stop-commands::") {
            resuming_line = Some(format!("::{token}::"));
        } else {
            obeyed.push(line);
        }
    }
    obeyed
}

#[test]
fn github() {
    let (course, log) = check_forging_submission("github");
    let names: Vec<&str> = obeyed_commands(&log)
        .iter()
        .map(|command| command.split("::").nth(1).unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "group",
            "endgroup",
            "error file=my%2C work/Main.java,line=3,title=answers (0 / 10)",
            "error file=my%2C work/Main.java,line=5,title=no-if (0 / 1.5)"
        ]
    );
    assert_eq!(course.read("output"), "score=4\nmax=20\ncount=1\n");
    assert_says(&course.read("summary"), &["4 / 20 (5 pending)"]);
}

#[test]
fn github_keeps_within_its_ten_annotations() {
    let course = Course::with_sum_rubric();
    for index in 0..12 {
        course.write(
            &format!("sum/s{index:02}/Main.java"),
            program_printing("a +"),
        );
    }
    let log = course
        .run("run sum --format github")
        .assert_status(0)
        .stdout;
    let errors: Vec<&str> = obeyed_commands(&log)
        .into_iter()
        .filter(|command| command.starts_with("::error"))
        .collect();
    assert_eq!(errors.len(), 10);
    assert!(
        errors[0].starts_with("::error file=sum/s00/Main.java,line=5,"),
        "{errors:?}"
    );
    assert!(errors[9].contains("3 more"), "{errors:?}");
}

#[test]
fn markdown() {
    let (_, text) = check_forging_submission("markdown");
    let events: Vec<Event<'_>> = Parser::new_ext(&text, Options::ENABLE_TABLES).collect();
    let count =
        |is_wanted: fn(&Event<'_>) -> bool| events.iter().filter(|event| is_wanted(event)).count();
    assert_eq!(
        count(|event| matches!(event, Event::Start(Tag::Heading { .. }))),
        1
    );
    assert_eq!(
        count(|event| matches!(event, Event::Start(Tag::TableRow))),
        5
    );
    assert_eq!(
        count(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_))),
        0
    );
}

#[test]
fn junit() {
    let (_, text) = check_forging_submission("junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    // GitLab shows nothing but the name of a case that passed.
    let total = cases.clone().next().unwrap();
    assert_eq!(total.attribute("name"), Some("Total: 4 / 20 (5 pending)"));
    let outcomes: Vec<&str> = cases
        .map(|case| case.first_element_child().unwrap().tag_name().name())
        .collect();
    assert_eq!(
        outcomes,
        [
            "system-out",
            "skipped",
            "system-out",
            "failure",
            "failure",
            "system-out"
        ]
    );
    assert!(
        document
            .descendants()
            .filter_map(|node| node.text())
            .any(|text| text.contains("<b>marks</b> @staff ]]> &") && text.contains("##[error]"))
    );
}

#[test]
fn gradescope() {
    let (_, text) = check_forging_submission("gradescope");
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(json["score"], 4);
    assert_eq!(json["test_output_format"], "text");
    let pending = &json["tests"][0];
    assert!(pending.get("score").is_none());
    let extra_credit = &json["tests"][4];
    assert_eq!(extra_credit["score"], 1);
    assert_eq!(extra_credit["max_score"], 0);
}

#[test]
fn classroom50() {
    let (_, text) = check_forging_submission("classroom50");
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    for (key, total) in [("score", 4), ("max-score", 15)] {
        let sum: i64 = json["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test[key].as_i64().unwrap())
            .sum();
        assert_eq!(json[key], total, "{key}");
        assert_eq!(sum, total, "{key}");
    }
}

#[test]
fn classroom50_gets_no_score_above_its_maximum() {
    let criterion =
        |id: &str, points: u32, rest: &str| format!("{{ id = '{id}', points = {points}, {rest} }}");
    let passes = "check = [{ kind = 'compiles' }]";
    let fails = "check = [{ kind = 'require', constructs = 'while' }]";
    let earned_extra = criterion("bonus", 2, &format!("extra = true, {passes}"));
    let pending_extra = criterion("bonus", 4, "extra = true, manual = true");
    for (others, score, max) in [
        (earned_extra.clone(), 10, 10),
        (pending_extra, 10, 10),
        (
            format!("{earned_extra}, {}", criterion("loop", 3, fails)),
            12,
            13,
        ),
    ] {
        let course = Course::empty();
        let first = criterion("builds", 10, passes);
        let rubric = format!("version = 1\nlanguage = 'java'\ncriterion = [{first}, {others}]");
        course.write("sum.toml", rubric);
        course.write("work/Main.java", program_printing("a + b"));
        let json = course
            .run("check work --rubric sum.toml --min-score 0 --format classroom50")
            .assert_status(0)
            .json();
        assert_eq!(
            [&json["score"], &json["max-score"]],
            [score, max],
            "{others}"
        );
        let mut sum = 0;
        for test in json["tests"].as_array().unwrap() {
            assert!(
                test["score"].as_i64() <= test["max-score"].as_i64(),
                "{test}"
            );
            sum += test["score"].as_i64().unwrap();
        }
        assert_eq!(sum, score, "{others}");
    }
}

#[test]
#[ignore = "needs Python"]
fn classroom50s_script_writes_the_result_and_the_feedback() {
    let course = Course::with_sum_rubric();
    course.write("reference/sum/Main.java", program_printing("a + b"));
    course.run("pack sum").assert_status(0);
    course.copy("examples/ci/classroom50", ".");
    course.copy_executable(crate::common::grader_path(), "grader");
    course.write("work/Main.java", program_printing("a - b"));
    let mut script = std::process::Command::new("python3");
    script
        .arg(course.path("autograder.py"))
        .current_dir(course.path("work"));
    crate::common::use_shared_cache(&mut script);
    let log = CommandResult::of(&mut script).assert_status(0).stdout;
    assert_says(&course.read("work/result.json"), &["\"max-score\": 10"]);
    assert_says(
        &course.read("work/release-body.md"),
        &["0 / 10", "Input: 1 2"],
    );
    assert_says(&log, &["0 / 10"]);
}

#[test]
fn a_fault_is_no_score_on_any_platform() {
    let course = Course::with_sum_rubric();
    course.write("sum/Main.java", program_printing("a + b"));
    for format in ["gradescope", "classroom50"] {
        let result = CommandResult::of(
            course
                .command(&format!("check sum --format {format}"))
                .env("GRADER_JAVA_HOME", "absent"),
        )
        .assert_status(3);
        assert!(result.json().get("score").is_none());
    }
}
