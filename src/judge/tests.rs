//! Tables of submissions and what is said of them. Nothing is compiled or run: what a program did
//! is written by hand. This file holds what the tables share.

mod advice;
mod behaviour;
mod compiling;
mod drawing;
mod presentation;
mod python_source;
mod recursion;
mod source;
mod vocabulary;

use std::path::Path;

use super::behaviour::{CaseResult, IndexBaseAttempt};
use super::{Outcome, TestedCode, Verdict};
use crate::model::index_shift::IndexShift;
use crate::model::observation::{Ending, Frame, Observation, Thrown};
use crate::model::results::Finding;
use crate::rubric::{CheckKind, Expectations, PreparedBehaviour, PreparedCase, Rubric};
use crate::submission::SubmittedFiles;
use crate::submission::project::Project;

/// The path and the text of each file of a submission.
type Files<'a> = &'a [(&'a str, &'a str)];

/// Returns a rubric of one criterion. `check` holds the keys of its first check, and may go on with
/// more tables.
fn rubric_with(language: &str, check: &str) -> Rubric {
    let source = format!(
        "version = 1\nlanguage = '{language}'\n\
         [[criterion]]\nid = 'a'\npoints = 1\n[[criterion.check]]\n{check}"
    );
    Rubric::parse(Path::new("sample.toml"), &source, None)
        .unwrap_or_else(|error| panic!("{check}\n{error}"))
}

fn project_of<'a>(rubric: &'a Rubric, files: Files<'_>) -> Project<'a> {
    let language = &rubric.language;
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| language.parse((*path).to_owned(), (*text).to_owned()))
        .collect();
    Project::new(
        SubmittedFiles::from(files),
        language,
        Expectations::of_written(rubric),
    )
}

/// Judges the rubric's first check, which must be one that only reads the source.
fn judge_source(rubric: &Rubric, files: Files<'_>) -> Verdict {
    let (criterion, check) = rubric.checks().next().unwrap();
    let CheckKind::Source(check) = &check.kind else {
        panic!("the check does not read the source");
    };
    let program = criterion.program.as_deref();
    super::source_check(check, program, rubric, &project_of(rubric, files))
}

/// Judges the rubric's first check, as if its cases had led to `observations`. Cases beyond those
/// have not been run.
fn judge_cases(rubric: &Rubric, files: Files<'_>, observations: Vec<Observation>) -> Verdict {
    let CheckKind::Behaviour(written) = &rubric.criteria[0].checks[0].kind else {
        panic!("the check has no cases");
    };
    let cases = written.cases.iter().map(|written| PreparedCase {
        case: written.case.clone(),
        answer: written.answer.clone().unwrap(),
    });
    let check = PreparedBehaviour {
        rules: written.rules.clone(),
        cases: cases.collect(),
        checker: None,
    };
    let mut attempt = IndexBaseAttempt::new(IndexShift::default(), check.cases.len());
    for (index, observation) in observations.into_iter().enumerate() {
        let result = CaseResult::new(&check.rules, &check.cases[index], observation.into());
        attempt.results[index] = Some(result);
    }
    let project = project_of(rubric, files);
    let code = TestedCode {
        project: &project,
        files: &project.all_files(),
    };
    super::behaviour::judge(&check, &attempt, code)
}

fn ended(ending: Ending, stdout: &str) -> Observation {
    Observation {
        stdout: stdout.into(),
        ..Observation::new(ending)
    }
}

fn printed(stdout: &str) -> Observation {
    ended(Ending::Exited(0), stdout)
}

/// Returns a call that ended in its statement of that `number`, counted from 1.
fn ended_in_statement(number: usize, ending: Ending) -> Observation {
    Observation {
        statements_at: vec![0; number],
        ..Observation::new(ending)
    }
}

/// Returns an uncaught exception from line 2 of `Box.java`.
fn threw(name: &str) -> Ending {
    Ending::Threw(Thrown {
        name: name.to_owned(),
        type_names: vec![name.to_owned(), "Exception".to_owned()],
        message: String::new(),
        is_explicit: false,
        frames: vec![Frame {
            file: "Box.java".to_owned(),
            line: 2,
            method: "size".to_owned(),
        }],
    })
}

/// Returns all that a verdict says, apart from its diffs and pictures.
fn describe(verdict: &Verdict) -> String {
    let mut lines = vec![match verdict.outcome {
        Outcome::Judged { right, of } if right == of => "passed".to_owned(),
        Outcome::Judged { right: 0, .. } => "failed".to_owned(),
        Outcome::Judged { right, of } => format!("{right} of {of}"),
        other => format!("{other:?}").to_lowercase(),
    }];
    if verdict.cause_is_known && !verdict.is_passed() {
        lines.push("(cause known)".to_owned());
    }
    lines.extend(verdict.findings.iter().map(describe_finding));
    if let Some(hidden) = &verdict.hidden {
        lines.push(format!("for staff: {}", describe_finding(hidden)));
    }
    lines.extend(verdict.flags.iter().map(|flag| format!("flag: {flag}")));
    lines.join("\n")
}

fn describe_finding(finding: &Finding) -> String {
    let mut lines = vec![match &finding.place {
        Some(place) => format!("{}:{}: {}", place.file, place.line, finding.message),
        None => finding.message.clone(),
    }];
    for block in finding.given.iter().chain(&finding.printed) {
        lines.push(format!("{}: {}", block.label, block.text));
    }
    if let Some(advice) = &finding.advice {
        lines.push(format!("advice: {advice}"));
    }
    lines.join("\n")
}

/// Compares each row's actual text with its expected one, and reports all the rows that differ.
/// White space is not compared, so that a table can wrap its texts.
#[track_caller]
fn assert_rows<'a>(rows: impl IntoIterator<Item = (String, &'a str)>) {
    let mut report = String::new();
    for (index, (actual, expected)) in rows.into_iter().enumerate() {
        if !actual.split_whitespace().eq(expected.split_whitespace()) {
            report += &format!("\nrow {index} should be:\n{expected}\nbut is:\n{actual}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
}
