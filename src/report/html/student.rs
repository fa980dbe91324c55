//! Works out the values that `student.html` shows.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::render_template;
use crate::model::results::{CriterionResult, Finding, GradedSubmission, Results, ScoreSheet};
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
    let points: Vec<PointsLabels> = sheet.criteria.iter().map(PointsLabels::new).collect();
    let values = context!(
        sheet => Serde(sheet),
        student => text::one_line(&sheet.student),
        title => title(results, &sheet.assignment),
        total => format_total(sheet),
        adjustments => feedback::adjustments(sheet),
        points_by_criterion => Serde(points),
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

fn source_listings(sheet: &ScoreSheet) -> Vec<SourceListing<'_>> {
    let mut findings: Vec<&Finding> = sheet.compile_errors.iter().collect();
    for criterion in &sheet.criteria {
        findings.extend(criterion.checks.iter().flat_map(|check| &check.findings));
    }
    findings.retain(|finding| finding.place.is_some());
    sheet
        .sources
        .iter()
        .map(|(path, source)| source_listing(path, source, &findings))
        .collect()
}

fn source_listing<'a>(path: &'a str, source: &str, findings: &[&'a Finding]) -> SourceListing<'a> {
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

fn messages_about_line<'a>(findings: &[&'a Finding], path: &str, line: usize) -> Vec<&'a str> {
    let mut messages = Vec::new();
    for finding in findings {
        if let Some(place) = &finding.place
            && place.file == path
            && place.line == line
        {
            messages.push(finding.message.as_str());
        }
    }
    messages.dedup();
    messages
}
