//! Works out the values that `student.html` shows.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::render_template;
use crate::model::results::{
    CriterionResult, Finding, GradedSubmission, Results, ScoreSheet, SourceEdit,
};
use crate::report::{feedback, format_total, sheet_provenance, title};
use crate::support::text;

const MAX_SOURCE_LINE_CHARS: usize = 1000;

/// Returns a page that is safe to send: it is one file, written from the student's sheet alone.
pub fn for_student(results: &Results, sheet: &ScoreSheet) -> String {
    let mut picture_urls = BTreeMap::new();
    for (name, png) in &sheet.pngs {
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        picture_urls.insert(name.as_str(), url);
    }
    page(results, sheet, &picture_urls, None)
}

/// Returns the student's page with flags and hidden cases added. Its links work from two folders
/// below the class report.
pub fn for_staff(results: &Results, graded: &GradedSubmission) -> String {
    let mut graded = graded.clone();
    graded.reveal_hidden();
    let mut picture_urls = BTreeMap::new();
    for name in graded.sheet.pngs.keys() {
        picture_urls.insert(name.as_str(), format!("../../pictures/{name}"));
    }
    let staff_values = context!(
        flags => Serde(&graded.flags),
        earlier => graded.earlier.as_deref().map(format_total),
    );
    page(results, &graded.sheet, &picture_urls, Some(staff_values))
}

fn page(
    results: &Results,
    sheet: &ScoreSheet,
    picture_urls: &BTreeMap<&str, String>,
    staff_values: Option<Value>,
) -> String {
    let step = feedback::NextStep::of(sheet);
    let trial = feedback::TrialFeedback::of(sheet);
    let tried = trial
        .iter()
        .flat_map(|trial| trial.criteria.iter().copied());
    let is_shown_first = |error: &&Finding| {
        step.as_ref()
            .is_some_and(|step| step.finding == Some(*error))
    };
    let errors = feedback::errors_left(sheet)
        .iter()
        .filter(|error| !is_shown_first(error));
    let instructions = step
        .iter()
        .flat_map(|step| step.edits)
        .map(SourceEdit::instruction);
    let values = context!(
            sheet => Serde(sheet),
            student => text::one_line(&sheet.student),
            title => title(results, &sheet.assignment),
            total => format_total(sheet),
            adjustments => feedback::adjustments(sheet),
            step => Serde(&step),
    instructions => Serde(Vec::from_iter(instructions)),
    errors => Serde(Vec::from_iter(errors)),
    note_on_untested => feedback::note_on_untested(sheet),
    hint_label => feedback::HINT_LABEL,
    points_by_criterion => Serde(Vec::from_iter(sheet.criteria.iter().map(PointsLabels::new))),
    trial => Serde(&trial),
    points_in_trial => Serde(Vec::from_iter(tried.map(PointsLabels::new))),
            files => Serde(source_listings(sheet)),
            picture_urls => Serde(picture_urls),
            provenance => sheet_provenance(results, sheet),
            staff => staff_values,
        );
    render_template("student.html", values)
}

/// The points of a criterion and of each of its checks, worded as in the text feedback.
#[derive(Serialize)]
struct PointsLabels {
    criterion: String,
    checks: Vec<String>,
}

impl PointsLabels {
    fn new(criterion: &CriterionResult) -> Self {
        let checks = criterion.checks.iter();
        Self {
            criterion: feedback::criterion_points(criterion),
            checks: checks.map(feedback::check_points).collect(),
        }
    }
}

/// A source file with line numbers, cut up so that findings can be shown below their lines.
#[derive(Serialize)]
struct SourceListing<'a> {
    path: &'a str,
    has_findings: bool,
    segments: Vec<ListingSegment<'a>>,
}

/// Either one line with the messages about it, or a run of lines that have none.
#[derive(Serialize)]
struct ListingSegment<'a> {
    text: String,
    messages: Vec<&'a str>,
}

/// A sentence about one line of a file.
struct Annotation<'a> {
    file: &'a str,
    line: usize,
    message: &'a str,
}

fn source_listings(sheet: &ScoreSheet) -> Vec<SourceListing<'_>> {
    let edits = sheet.repair.iter().flat_map(|repair| &repair.edits);
    let mut findings = Vec::from_iter(edits.map(|edit| Annotation {
        file: &edit.file,
        line: edit.line,
        message: &edit.description,
    }));
    let of_checks = sheet
        .all_checks()
        .filter(|check| !check.does_not_compile)
        .flat_map(|check| &check.findings);
    for finding in feedback::errors_left(sheet).iter().chain(of_checks) {
        if let Some(place) = &finding.place {
            findings.push(Annotation {
                file: &place.file,
                line: place.line,
                message: &finding.message,
            });
        }
    }
    sheet
        .sources
        .iter()
        .map(|(path, source)| source_listing(path, source, &findings))
        .collect()
}

fn source_listing<'a>(
    path: &'a str,
    source: &str,
    findings: &[Annotation<'a>],
) -> SourceListing<'a> {
    let mut segments: Vec<ListingSegment<'a>> = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        let messages = messages_about_line(findings, path, number);
        let line = text::printable(&text::clip(line, MAX_SOURCE_LINE_CHARS));
        let text = format!("{number:>4}  {line}\n");
        match segments.last_mut() {
            Some(last) if last.messages.is_empty() && messages.is_empty() => last.text += &text,
            _ => segments.push(ListingSegment { text, messages }),
        }
    }
    SourceListing {
        path,
        has_findings: segments.iter().any(|segment| !segment.messages.is_empty()),
        segments,
    }
}

fn messages_about_line<'a>(findings: &[Annotation<'a>], path: &str, line: usize) -> Vec<&'a str> {
    let mut messages = Vec::new();
    for found in findings {
        if found.file == path && found.line == line && !messages.contains(&found.message) {
            messages.push(found.message);
        }
    }
    messages
}
