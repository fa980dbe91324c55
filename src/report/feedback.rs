//! Writes one student's feedback as text for a terminal.

mod criteria;
mod findings;

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::{BAD, BOLD, DIM, GOOD, NOTICE, format_total};
use crate::model::results::{Finding, ScoreSheet, Status};
use crate::support::text;
use criteria::{check_line, criterion_line};
pub(super) use criteria::{check_points, criterion_details, criterion_heading, criterion_points};
pub use findings::finding;

const MAX_LINE_WIDTH: usize = 100;

/// Returns the whole feedback. `picture_folder` is where the reader will find the sheet's PNG
/// files, if they are saved.
pub fn render(
    sheet: &ScoreSheet,
    title: &str,
    provenance: &str,
    picture_folder: Option<&Path>,
) -> String {
    let header = header(sheet, title);
    let body = body(sheet, picture_folder);
    format!("{header}{body}\n{DIM}{provenance}{DIM:#}\n")
}

/// Returns the same feedback as [`render`], led by the one thing to fix next.
pub fn with_next_step(
    sheet: &ScoreSheet,
    title: &str,
    provenance: &str,
    picture_folder: Option<&Path>,
) -> String {
    let next_step = NextStep::choose(sheet);
    let mut out = header(sheet, title);
    if sheet.score.is_some() {
        out += &match &next_step {
            Some(step) => step.render(),
            None => format!("\n{GOOD}Everything that can be checked here passes.{GOOD:#}\n"),
        };
    }
    let already_shown = next_step.iter().map(|step| step.finding).collect();
    out += &body_without_repeats(sheet, picture_folder, already_shown);
    format!("{out}\n{DIM}{provenance}{DIM:#}\n")
}

/// The finding that a student should deal with first.
struct NextStep<'a> {
    heading: String,
    finding: &'a Finding,
}

impl<'a> NextStep<'a> {
    /// Prefers a compiler error, then a required criterion, then extra credit.
    fn choose(sheet: &'a ScoreSheet) -> Option<Self> {
        if let Some(finding) = sheet.compile_errors.first() {
            let heading = "the code does not compile".to_owned();
            return Some(Self { heading, finding });
        }
        let (criterion, finding) = sheet
            .criteria
            .iter()
            .filter(|criterion| criterion.has_lost())
            .filter_map(|criterion| Some((criterion, criterion.failed_findings().next()?)))
            .min_by_key(|(criterion, _)| criterion.extra)?;
        let heading = criterion_heading(criterion);
        Some(Self { heading, finding })
    }

    fn render(&self) -> String {
        format!(
            "\n{BAD}{BOLD}Fix next:{BOLD:#} {BOLD}{}{BOLD:#}\n{}",
            self.heading,
            finding(self.finding, 2)
        )
    }
}

/// Lists every check with all its findings, whether it passed or not.
pub fn in_full(sheet: &ScoreSheet) -> String {
    let mut out = format!("{BOLD}{}{BOLD:#}\n", text::one_line(&sheet.student));
    if let Some(ungraded) = &sheet.ungraded {
        out += &paragraph(&format!("Not graded: {}", ungraded.cause), 0);
    }
    for error in &sheet.compile_errors {
        out += &finding(error, 2);
    }
    for criterion in &sheet.criteria {
        out += &format!("\n{}", criterion_line(criterion));
        for check in &criterion.checks {
            out += &format!("\n{}", check_line(check));
            for found in &check.findings {
                out += &format!("\n{}", finding(found, 6));
            }
        }
    }
    out + "\n"
}

fn header(sheet: &ScoreSheet, title: &str) -> String {
    format!(
        "{BOLD}{}: {}{BOLD:#}\n{BOLD}Score: {}{BOLD:#}\n",
        text::one_line(title),
        text::one_line(&sheet.student),
        format_total(sheet)
    )
}

/// Returns all of the feedback that follows the score.
pub fn body(sheet: &ScoreSheet, picture_folder: Option<&Path>) -> String {
    body_without_repeats(sheet, picture_folder, Vec::new())
}

fn body_without_repeats<'a>(
    sheet: &'a ScoreSheet,
    picture_folder: Option<&Path>,
    mut already_shown: Vec<&'a Finding>,
) -> String {
    if let Some(ungraded) = sheet.why_ungraded() {
        let summary = if ungraded.refused {
            "The submission could not be read"
        } else {
            "This is not a zero. Grading failed through no fault of yours"
        };
        return paragraph(&format!("{summary}: {}.", ungraded.cause), 0);
    }
    let mut out = String::new();
    for sentence in adjustments(sheet) {
        out += &paragraph(&sentence, 0);
    }
    out += &compile_errors(sheet, &already_shown);
    out.push('\n');
    for criterion in &sheet.criteria {
        out += &criterion_line(criterion);
        out += &criterion_details(criterion, &mut already_shown, picture_folder);
    }
    if !sheet.notes.is_empty() {
        if !out.ends_with("\n\n") {
            out.push('\n');
        }
        out += "Notes\n";
        for note in &sheet.notes {
            out += &paragraph(note, 2);
        }
    }
    out.trim_end().to_owned() + "\n"
}

/// Returns a sentence for each reason why the total is not the sum of the criteria, and then a
/// person's comment on the whole submission.
pub(super) fn adjustments(sheet: &ScoreSheet) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(cap) = &sheet.cap {
        sentences.push(format!(
            "The criteria add up to {}, but the total is capped at {}: {}.",
            cap.before,
            cap.max,
            cap.reason.trim_end_matches('.')
        ));
    }
    if let Some(late) = &sheet.late {
        sentences.push(format!("Lateness costs {}: {}.", late.cost, late.reason));
    }
    if let Some(marked) = &sheet.marked {
        sentences.push(match marked.automatic {
            Some(score) => format!("A person set the total. It would have been {score}."),
            None => "A person set the total.".to_owned(),
        });
    }
    if let Some(comment) = &sheet.comment {
        sentences.push(format!("Comment: {comment}"));
    }
    sentences
}

fn compile_errors(sheet: &ScoreSheet, already_shown: &[&Finding]) -> String {
    let errors: String = sheet
        .compile_errors
        .iter()
        .filter(|error| !already_shown.contains(error))
        .map(|error| format!("\n{}", finding(error, 2)))
        .collect();
    if errors.is_empty() {
        return String::new();
    }
    let summary = if already_shown.is_empty() {
        "The code does not compile."
    } else {
        "The compiler reports more."
    };
    let advice = "Fix the first error first: it often causes the others.";
    format!("\n{BAD}{BOLD}{summary}{BOLD:#} {advice}\n{errors}")
}

/// Returns a coloured tick, cross, dash or question mark.
pub fn status_symbol(status: Status) -> String {
    let (style, symbol) = match status {
        Status::Passed => (GOOD, '✓'),
        Status::Partial | Status::Failed => (BAD, '✗'),
        Status::Blocked => (NOTICE, '-'),
        Status::Pending | Status::Ungraded => (NOTICE, '?'),
    };
    format!("{style}{symbol}{style:#}")
}

/// Indents `text` and wraps it at spaces.
pub fn paragraph(text: &str, indent: usize) -> String {
    let mut out = String::new();
    for unwrapped in text::printable(text).lines() {
        let mut line = " ".repeat(indent);
        for word in unwrapped.split(' ') {
            if line.len() > indent && line.width() + word.width() > MAX_LINE_WIDTH {
                out.extend([line.trim_end(), "\n"]);
                line = " ".repeat(indent);
            }
            line.extend([word, " "]);
        }
        out.extend([line.trim_end(), "\n"]);
    }
    out
}
