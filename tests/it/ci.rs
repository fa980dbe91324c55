//! The formats for CI, and pull requests.

use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::common::{Course, Ran, assert_says, java, printing};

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

/// A capped submission with extra credit, whose output tries every kind of forgery.
fn report(format: &str) -> (Course, String) {
    let course = Course::empty();
    let forged = r##"::error::forged\n ::set-output name=score::99\nx ##[error]forged\n```\n# Full <b>marks</b> @staff ]]> &"##;
    course.write("sum.toml", RUBRIC).write(
        "my, work/Main.java",
        java(&format!(
            "for (String line : List.of(\"{forged}\"))\nif (true) System.out.println(line);"
        )),
    );
    let mut command = course.command(&format!(
        "check --rubric sum.toml --min-score 0 --format {format}"
    ));
    command
        .arg("my, work")
        .env("GITHUB_OUTPUT", course.path("output"))
        .env("GITHUB_STEP_SUMMARY", course.path("summary"));
    let text = Ran::of(&mut command).exits(0).stdout;
    let varying = regex::Regex::new(r"[0-9a-f]{32}|grader \d.*|\d{4}-\d\d-\d\dT[\d:]+Z").unwrap();
    insta::assert_snapshot!(format, varying.replace_all(&text, "[varies]"));
    assert!(!text.contains("##["));
    (course, text)
}

/// The commands that GitHub's runner would obey.
fn commands(log: &str) -> Vec<&str> {
    let (mut obeyed, mut resume) = (Vec::new(), None);
    for line in log
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("::"))
    {
        match (&resume, line.strip_prefix("::stop-commands::")) {
            (None, Some(token)) => resume = Some(format!("::{token}::")),
            (None, None) => obeyed.push(line),
            (Some(_), _) => drop(resume.take_if(|token| token == line)),
        }
    }
    obeyed
}

#[test]
fn github() {
    let (course, log) = report("github");
    let names: Vec<&str> = commands(&log)
        .iter()
        .map(|command| command.split("::").nth(1).unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "group",
            "endgroup",
            "error title=answers (0 / 10)",
            "error file=my%2C work/Main.java,line=5,title=no-if (0 / 1.5)"
        ]
    );
    assert_eq!(course.read("output"), "score=4\nmax=20\ncount=1\n");
    assert_says(&course.read("summary"), &["4 / 20 (5 pending)"]);
}

#[test]
fn github_keeps_within_its_ten_annotations() {
    let course = Course::of_sums();
    for index in 0..12 {
        course.write(&format!("sum/s{index:02}/Main.java"), printing("a +"));
    }
    let log = course.run("run sum --format github").exits(0).stdout;
    let errors: Vec<&str> = commands(&log)
        .into_iter()
        .filter(|command| command.starts_with("::error"))
        .collect();
    assert_eq!(errors.len(), 10);
    assert!(
        errors[0].starts_with("::error file=sum/s00/Main.java,line=5,")
            && errors[9].contains("3 more"),
        "{errors:?}"
    );
}

#[test]
fn markdown() {
    let (_, text) = report("markdown");
    let events: Vec<Event<'_>> = Parser::new_ext(&text, Options::ENABLE_TABLES).collect();
    let count = |is: fn(&Event<'_>) -> bool| events.iter().filter(|event| is(event)).count();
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
    let (_, text) = report("junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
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
    let json: serde_json::Value = serde_json::from_str(&report("gradescope").1).unwrap();
    assert_eq!(
        (&json["score"], &json["test_output_format"]),
        (&4.into(), &"text".into())
    );
    assert!(json["tests"][0].get("score").is_none());
    assert_eq!(
        (&json["tests"][4]["score"], &json["tests"][4]["max_score"]),
        (&1.into(), &0.into())
    );
}

#[test]
fn classroom50() {
    let json: serde_json::Value = serde_json::from_str(&report("classroom50").1).unwrap();
    for (key, total) in [("score", 4), ("max-score", 15)] {
        let sum: i64 = json["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test[key].as_i64().unwrap())
            .sum();
        assert_eq!((json[key].as_i64().unwrap(), sum), (total, total));
    }
}

#[test]
fn a_fault_is_no_score_on_any_platform() {
    let course = Course::of_sums();
    course.write("sum/Main.java", printing("a + b"));
    for format in ["gradescope", "classroom50"] {
        let ran = Ran::of(
            course
                .command(&format!("check sum --format {format}"))
                .env("GRADER_JAVA_HOME", "absent"),
        )
        .exits(3);
        assert!(ran.json().get("score").is_none());
    }
}

fn git(course: &Course, arguments: &str) {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ])
    .args(arguments.split(' '));
    Ran::of(git.current_dir(course.path(""))).exits(0);
}

#[test]
fn a_pull_request_is_graded_by_its_bases_rubric() {
    let course = Course::of_sums();
    for student in ["better", "cheat", "idle"] {
        course.write(
            &format!("submissions/sum/{student}/Main.java"),
            printing("3"),
        );
    }
    [
        "init -b main",
        "add .",
        "commit -m base",
        "checkout -b work",
    ]
    .iter()
    .for_each(|step| git(&course, step));
    assert_says(
        &course
            .run("run submissions --changed-since main --min-score 10")
            .exits(0)
            .stderr,
        &["No submission has changed"],
    );

    let easy = course
        .edit("rubrics/sum.toml", "\"12\\n\"", "\"3\"")
        .read("rubrics/sum.toml");
    course
        .write("submissions/sum/better/Main.java", printing("a + b"))
        .write("submissions/sum/cheat/Main.java", printing("+3"));
    course
        .write("submissions/sum/new/Main.java", printing("b + a"))
        .write("submissions/rubrics/sum.toml", &easy);
    course.write(
        "marks.toml",
        "version = 1\n[[mark]]\nassignment = 'sum'\nstudent = 'cheat'\npoints = 10\n",
    );
    ["add .", "commit -m work"]
        .iter()
        .for_each(|step| git(&course, step));
    let ran = course
        .run("run submissions --changed-since main --format json --min-score 10")
        .exits(1);
    let scores: Vec<String> = ran.json()["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {}", it["student"], it["score"], it["base"]["score"]))
        .collect();
    assert_eq!(
        scores,
        ["\"better\" 10 0", "\"cheat\" 0 0", "\"new\" 10 null"]
    );
    assert_says(
        &course
            .run("run submissions/sum --rubric rubrics/sum.toml --changed-since main")
            .stdout,
        &["10 / 10 (was 0)", "0 / 10 (was 0)", "(new)"],
    );

    course.run("run submissions/sum --out whole").exits(0);
    assert_says(
        &course
            .run("run submissions --changed-since main --out whole")
            .exits(0)
            .stderr,
        &["were not saved"],
    );
    assert_says(&course.read("whole/grades.csv"), &["idle"]);

    git(
        &course,
        &format!(
            "clone --depth 1 file://{} shallow",
            course.path("").display()
        ),
    );
    let shallow = Ran::of(
        course
            .command("run submissions --changed-since origin/main")
            .current_dir(course.path("shallow")),
    )
    .exits(2);
    assert_says(&shallow.stderr, &["shallow clone", "fetch-depth: 0"]);
}
