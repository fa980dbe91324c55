//! Writes JUnit XML as GitLab and Jenkins read it, with a suite for each submission and a case for
//! each criterion. The format has no field for points, so they go in the text, which keeps the
//! names of the criteria's cases the same from run to run. GitLab shows only the name of a case that
//! passed, so the total is in its case's name too.

use std::borrow::Cow;
use std::io;

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{FolderLookup, criterion_feedback, has_failed, line_to_annotate, score_summary};
use crate::model::results::{CriterionResult, Results, ScoreSheet, Status};
use crate::report::{feedback, format_total};
use crate::support::text;

type XmlWriter = quick_xml::Writer<Vec<u8>>;

pub fn render(results: &Results, folders: FolderLookup<'_>) -> String {
    let mut writer = XmlWriter::new_with_indent(Vec::new(), ' ', 2);
    write_document(&mut writer, results, folders).expect("memory takes any write");
    String::from_utf8(writer.into_inner()).expect("only text was written") + "\n"
}

struct JunitCase {
    name: String,
    file: Option<String>,
    outcome: JunitOutcome,
    /// A summary in one line. It is not written for a case that passed.
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum JunitOutcome {
    Passed,
    Failed,
    Error,
    Skipped,
}

impl JunitOutcome {
    fn element_name(self) -> &'static str {
        match self {
            Self::Passed => "system-out",
            Self::Failed => "failure",
            Self::Error => "error",
            Self::Skipped => "skipped",
        }
    }
}

impl JunitCase {
    fn for_total(sheet: &ScoreSheet) -> Self {
        let (outcome, details) = match sheet.why_ungraded() {
            Some(ungraded) => (JunitOutcome::Error, ungraded.cause.clone()),
            None => (JunitOutcome::Passed, score_summary(sheet).join("\n")),
        };
        let name = match outcome {
            JunitOutcome::Passed => format!("Total: {}", format_total(sheet)),
            _ => "Total".to_owned(),
        };
        Self {
            name,
            file: None,
            outcome,
            message: format_total(sheet),
            details,
        }
    }

    fn for_criterion(
        sheet: &ScoreSheet,
        criterion: &CriterionResult,
        folders: FolderLookup<'_>,
    ) -> Self {
        let outcome = if criterion.status == Status::Passed {
            JunitOutcome::Passed
        } else if has_failed(criterion) {
            JunitOutcome::Failed
        } else {
            JunitOutcome::Skipped
        };
        let points = feedback::criterion_points(criterion);
        Self {
            name: feedback::criterion_heading(criterion),
            file: line_to_annotate(sheet, criterion, folders).map(|line| line.path),
            outcome,
            details: format!("{points}\n{}", criterion_feedback(sheet, criterion)),
            message: points,
        }
    }
}

fn write_document(
    writer: &mut XmlWriter,
    results: &Results,
    folders: FolderLookup<'_>,
) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = writer.create_element("testsuites");
    root.write_inner_content(|writer| {
        for graded in &results.submissions {
            write_suite(writer, &graded.sheet, folders)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_suite(
    writer: &mut XmlWriter,
    sheet: &ScoreSheet,
    folders: FolderLookup<'_>,
) -> io::Result<()> {
    let mut cases = vec![JunitCase::for_total(sheet)];
    if sheet.score.is_some() {
        for criterion in &sheet.criteria {
            cases.push(JunitCase::for_criterion(sheet, criterion, folders));
        }
    }
    let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
    let name = format!("{}/{}", sheet.assignment, sheet.student);
    writer
        .create_element("testsuite")
        .with_attribute(attribute("name", &name))
        .with_attribute(attribute("tests", cases.len()))
        .with_attribute(attribute("failures", count(JunitOutcome::Failed)))
        .with_attribute(attribute("errors", count(JunitOutcome::Error)))
        .with_attribute(attribute("skipped", count(JunitOutcome::Skipped)))
        .write_inner_content(|writer| {
            for case in &cases {
                write_case(writer, &name, case)?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_case(writer: &mut XmlWriter, suite_name: &str, case: &JunitCase) -> io::Result<()> {
    writer
        .create_element("testcase")
        .with_attribute(attribute("classname", suite_name))
        .with_attribute(attribute("name", &case.name))
        .with_attributes(case.file.as_ref().map(|file| attribute("file", file)))
        .write_inner_content(|writer| write_outcome(writer, case))?;
    Ok(())
}

fn write_outcome(writer: &mut XmlWriter, case: &JunitCase) -> io::Result<()> {
    let mut element = writer.create_element(case.outcome.element_name());
    if case.outcome != JunitOutcome::Passed {
        element = element.with_attribute(attribute("message", &case.message));
    }
    // GitLab and Jenkins take these brackets as an order to attach a file.
    let details = text::printable(case.details.trim_end()).replace("[[ATTACHMENT", "[ [ATTACHMENT");
    element.write_text_content(BytesText::new(&details))?;
    Ok(())
}

/// Spells out the control characters in `value`, most of which XML cannot hold even when escaped.
fn attribute(name: &'static str, value: impl ToString) -> Attribute<'static> {
    Attribute::from((name, Cow::Owned(text::one_line(&value.to_string()))))
}
