//! Reads the results that a test program writes as TAP or as JUnit XML.

use std::sync::LazyLock;

use regex::Regex;

use super::messages;
use crate::model::observation::Thrown;
use crate::model::suite::{Compared, TestName, TestOutcome, TestResult};

static TAP_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    // A student's output may lack its last line end, so a numbered result may start anywhere.
    Regex::new(
        r"^(?:(?<before>.*?)(?<not>not )?ok (?<number>\d+)\b|(?<bare_not>not )?ok\b)[ -]*(?<rest>.*)$",
    )
    .expect("the pattern is fixed")
});

/// A test is known by its number, since the text beside it may differ when it fails.
pub fn read_tap(output: &str) -> Vec<TestResult> {
    let lines: Vec<_> = output
        .lines()
        .map(|line| {
            (
                line,
                TAP_RESULT.captures(line).filter(|found| !is_nested(found)),
            )
        })
        .collect();
    let is_numbered = lines
        .iter()
        .flat_map(|(_, found)| found)
        .any(|found| found.name("number").is_some());
    let mut results: Vec<TestResult> = Vec::new();
    let (mut series, mut latest_number) = (0, 0);
    let mut follows_plan = false;
    for (line, found) in lines {
        follows_plan |= line.starts_with("1..");
        let number = found.as_ref().and_then(|found| match found.name("number") {
            Some(digits) => digits.as_str().parse().ok(),
            None => (!is_numbered).then_some(latest_number + 1),
        });
        // Within other text, only the number that is due is taken for a result.
        let starts_line = line.starts_with("ok") || line.starts_with("not ok");
        let number = number.filter(|number| starts_line || *number == latest_number + 1);
        let Some((found, number)) = found.zip(number) else {
            add_diagnostic(results.last_mut(), line);
            continue;
        };
        // A program that runs several groups may count each from 1, with a plan between them.
        let starts_series = follows_plan && number == 1 && latest_number > 0;
        series += usize::from(starts_series);
        // A stray line in the student's output must not put the count out.
        if starts_series || number == latest_number + 1 {
            latest_number = number;
            follows_plan = false;
        }
        let (name, directive) = found["rest"]
            .split_once('#')
            .unwrap_or((&found["rest"], ""));
        let directive = directive.trim().to_uppercase();
        let outcome = if directive.starts_with("SKIP") || directive.starts_with("TODO") {
            TestOutcome::Skipped
        } else if found.name("not").or(found.name("bare_not")).is_some() {
            failure("")
        } else {
            TestOutcome::Passed
        };
        let name = if name.trim().is_empty() {
            number.to_string()
        } else {
            name.trim().to_owned()
        };
        results.push(result(
            vec![format!("{series}.{number}")],
            name,
            Vec::new(),
            outcome,
        ));
    }
    for result in &mut results {
        if let TestOutcome::Failed { thrown, .. } = &result.outcome {
            result.outcome = failure(&thrown.message);
        }
    }
    results
}

/// Returns whether a result is that of a subtest, or is only mentioned in a comment.
fn is_nested(found: &regex::Captures<'_>) -> bool {
    let before = found.name("before").map_or("", |before| before.as_str());
    let is_indented = before.len() >= 2 && before.trim().is_empty();
    is_indented || before.trim() == "#"
}

fn add_diagnostic(latest: Option<&mut TestResult>, line: &str) {
    if let Some(TestResult {
        outcome: TestOutcome::Failed { thrown, .. },
        ..
    }) = latest
        && line.starts_with(['#', ' '])
        && !matches!(line.trim(), "---" | "...")
    {
        thrown
            .message
            .extend([line.trim_start_matches(['#', ' ']), "\n"]);
    }
}

/// Returns `None` if `text` holds no whole report. Other output may come before and after it.
pub fn read_xml(text: &str) -> Option<Vec<TestResult>> {
    let end = text.rfind("</testsuite")?;
    let end = end + text[end..].find('>')?;
    let document = roxmltree::Document::parse(text.get(text.find("<testsuite")?..=end)?).ok()?;
    let mut results = Vec::new();
    for case in document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
    {
        let child = |names: &[&str]| {
            case.children()
                .find(|child| names.contains(&child.tag_name().name()))
        };
        let outcome = match child(&["failure", "error"]) {
            Some(failed) => failure(
                failed
                    .text()
                    .filter(|text| !text.trim().is_empty())
                    .or(failed.attribute("message"))
                    .unwrap_or_default(),
            ),
            None if child(&["skipped"]).is_some() || case.attribute("status") == Some("notrun") => {
                TestOutcome::Skipped
            }
            None => TestOutcome::Passed,
        };
        let name = case.attribute("name").unwrap_or_default().to_owned();
        // Some runners give the source file as the class, and its folder differs between students.
        let class = case
            .attribute("classname")
            .and_then(|class| class.rsplit('/').next())
            .unwrap_or_default()
            .to_owned();
        results.push(result(
            vec![class.clone(), name.clone()],
            name,
            vec![class],
            outcome,
        ));
    }
    Some(results)
}

fn result(id: Vec<String>, name: String, groups: Vec<String>, outcome: TestOutcome) -> TestResult {
    TestResult {
        test: TestName {
            id,
            name,
            title: String::new(),
            groups,
        },
        is_group: false,
        outcome,
        printed: String::new(),
    }
}

fn failure(message: &str) -> TestOutcome {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?<file>[^\s:(]+\.\w+):(?<line>\d+)").expect("the pattern is fixed")
    });
    let value_of = |labels: &[&str]| {
        let mut labelled = message
            .lines()
            .filter_map(|line| line.trim().split_once(':'));
        labelled
            .find(|(label, _)| labels.contains(label))
            .map(|(_, value)| value.trim().to_owned())
    };
    let sides = value_of(&["expected", "wanted"]).zip(value_of(&["actual", "got", "found"]));
    let thrown = Thrown {
        name: "a failed assertion".to_owned(),
        message: messages::without_code_folder(message),
        frames: Vec::from_iter(
            PLACE
                .captures(message)
                .map(|found| messages::frame_in(&found)),
        ),
        ..Thrown::default()
    };
    TestOutcome::Failed {
        thrown,
        compared: sides.map(|(expected, actual)| Compared { expected, actual }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(results: &[TestResult]) -> Vec<String> {
        let outcome = |result: &TestResult| match &result.outcome {
            TestOutcome::Failed {
                compared: Some(sides),
                ..
            } => format!("{} for {}", sides.actual, sides.expected),
            TestOutcome::Failed { .. } => "failed".to_owned(),
            other => format!("{other:?}"),
        };
        results
            .iter()
            .map(|result| {
                format!(
                    "{} {}: {}",
                    result.test.id.join("/"),
                    result.test.name,
                    outcome(result)
                )
            })
            .collect()
    }

    #[test]
    fn tap_is_found_among_other_output() {
        let output = "TAP version 13\n1..5\nok 1 - push\nok\nbook 7 is lent\nsize is 3not ok 2 pop\n  ---\n  expected: 1\n  got: 2\n  ...\n\
                      # ok 3 - a group\n    ok 3 - a subtest\nok 3 # skip slow\nnot ok 4 # TODO\nnot ok 5\n1..1\nok 1 - again\n";
        let expected = [
            "0.1 push: Passed",
            "0.2 pop: 2 for 1",
            "0.3 3: Skipped",
            "0.4 4: Skipped",
            "0.5 5: failed",
            "1.1 again: Passed",
        ];
        assert_eq!(summary(&read_tap(output)), expected);
        assert_eq!(
            summary(&read_tap("ok - a\nokay\nnot ok - b\n")),
            ["0.1 a: Passed", "0.2 b: failed"]
        );
    }

    #[test]
    fn tap_may_follow_a_padded_number_or_a_hash() {
        assert_eq!(
            summary(&read_tap("  7ok 1 - a\n# of items: 2not ok 2 - b\n")),
            ["0.1 a: Passed", "0.2 b: failed"]
        );
    }

    #[test]
    fn xml_counts_only_if_it_is_whole() {
        let report = "hello <testsuites><testsuite><testcase classname='../code/t.c' name='a'/>\
                      <testcase name='b'><error message='boom'/></testcase><testcase name='c'><skipped/></testcase></testsuite></testsuites> bye";
        assert_eq!(
            summary(&read_xml(report).unwrap()),
            ["t.c/a a: Passed", "/b b: failed", "/c c: Skipped"]
        );
        assert!(read_xml(&report.replace("</testsuites>", "")).is_none());
    }
}
