//! Writes one student's feedback as text for a terminal.

mod criteria;
mod findings;
mod next_step;
mod trials;

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::{BAD, BOLD, DIM, GOOD, NOTICE, format_total};
use crate::model::results::{
    CheckResult, CriterionResult, Finding, LabelledText, LineComment, ScoreSheet, SourceEdit,
    Status,
};
use crate::support::text;
pub(super) use criteria::{
    HINT_LABEL, check_points, criterion_details, criterion_heading, criterion_points,
};
use criteria::{check_line, criterion_line};
pub use findings::finding;
pub(super) use findings::whitespace_legend;
pub(super) use next_step::NextStep;
pub(super) use trials::{TrialFeedback, compile_summary, errors_left};

const MAX_LINE_WIDTH: usize = 100;
pub(super) const MAX_QUOTED_LINES: usize = 8;

/// Returns the whole feedback, led by the one thing to fix next. `picture_folder` is where the
/// reader will find the sheet's PNG files, if they are saved.
pub fn render(
    sheet: &ScoreSheet,
    title: &str,
    provenance: &str,
    picture_folder: Option<&Path>,
) -> String {
    let step = NextStep::of(sheet);
    let mut out = header(sheet, title);
    if let Some(step) = &step {
        out += &next_step("Fix next:", step);
    } else if sheet.score.is_some() && !sheet.criteria.iter().any(CriterionResult::has_lost) {
        out += &format!("\n{GOOD}Everything that can be checked here passes.{GOOD:#}\n");
    }
    out += &body_after(sheet, step.as_ref(), picture_folder);
    format!("{out}\n{DIM}{provenance}{DIM:#}\n")
}

fn next_step(label: &str, step: &NextStep<'_>) -> String {
    format!(
        "\n{BAD}{BOLD}{label}{BOLD:#} {BOLD}{}{BOLD:#}\n{}",
        step.heading,
        step_details(step)
    )
}

pub(super) fn step_details(step: &NextStep<'_>) -> String {
    let mut out = String::new();
    out.extend(step.lead.iter().map(|lead| paragraph(lead, 2)));
    out += &edits(step.edits);
    if let Some(found) = step.finding {
        let mut found = found.clone();
        if let Some(cause) = step.cause {
            found.place.take_if(|place| *place == cause.place);
            found.printed.push(LabelledText {
                label: "Your code".to_owned(),
                text: cause.listing.clone(),
            });
        }
        out += &finding(&found, 2);
    }
    out.extend(step.outlook.iter().map(|outlook| paragraph(outlook, 2)));
    out
}

/// Writes each edit, and below it the line as it would be.
fn edits(edits: &[SourceEdit]) -> String {
    let write = |edit: &SourceEdit| {
        let instruction = paragraph(&format!("{} It then reads:", edit.instruction()), 2);
        format!(
            "{instruction}    {DIM}{}:{}:{DIM:#} {}\n",
            edit.file, edit.line, edit.source
        )
    };
    edits.iter().map(write).collect()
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
    out += &every_check(&sheet.criteria);
    if let Some(trial) = sheet.uncredited_trial() {
        out += &format!("\n{BOLD}After these edits{BOLD:#}\n{}", edits(&trial.edits));
        out += &every_check(&trial.criteria);
    }
    out + "\n"
}

fn every_check(criteria: &[CriterionResult]) -> String {
    let mut out = String::new();
    for criterion in criteria {
        out += &format!("\n{}", criterion_line(criterion));
        for check in &criterion.checks {
            out += &format!("\n{}", check_line(check));
            for found in &check.findings {
                out += &format!("\n{}", finding(found, 6));
            }
        }
    }
    out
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
    let step = NextStep::of(sheet).filter(|step| !step.edits.is_empty());
    let lead = step.as_ref().map(|step| next_step("Fix next:", step));
    lead.unwrap_or_default() + &body_after(sheet, step.as_ref(), picture_folder)
}

/// `step` is what has been shown already.
fn body_after<'a>(
    sheet: &'a ScoreSheet,
    step: Option<&NextStep<'a>>,
    picture_folder: Option<&Path>,
) -> String {
    let mut already_shown = Vec::from_iter(step.and_then(|step| step.finding));
    if let Some(ungraded) = sheet.why_ungraded() {
        let summary = if ungraded.refused {
            "The submission could not be read"
        } else {
            "This is not a zero. Grading failed through no fault of yours"
        };
        return paragraph(&format!("{summary}: {}.", ungraded.cause), 0);
    }
    let mut out = String::new();
    out += &compile_errors(sheet, &already_shown, step.is_some());
    let sentences = adjustments(sheet)
        .into_iter()
        .chain(
            sheet
                .comment
                .iter()
                .map(|comment| format!("Comment: {comment}")),
        )
        .chain(note_on_untested(sheet));
    let sentences: String = sentences.map(|sentence| paragraph(&sentence, 0)).collect();
    if !sentences.is_empty() {
        out += &format!("\n{sentences}");
    }
    out.push('\n');
    out += &criteria(&sheet.criteria, &mut already_shown, picture_folder);
    if let Some(trial) = TrialFeedback::of(sheet) {
        out = format!(
            "{}\n\n{BOLD}{}{BOLD:#}\n",
            out.trim_end_matches('\n'),
            trial.heading
        );
        out += &paragraph(&trial.summary, 0);
        if let Some(step) = &trial.first {
            out += &next_step("Then fix:", step);
            already_shown.extend(step.finding);
        }
        out.push('\n');
        out += &criteria(trial.criteria, &mut already_shown, picture_folder);
    }
    if !sheet.line_comments.is_empty() {
        out = format!(
            "{}\n\n{BOLD}Comments on your code{BOLD:#}\n",
            out.trim_end_matches('\n')
        );
        out.extend(sheet.line_comments.iter().map(line_comment));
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

fn line_comment(comment: &LineComment) -> String {
    let version = if comment.outdated {
        ", of an earlier version"
    } else {
        ""
    };
    let mut out = format!("  {}{version}:\n", comment.place());
    for line in text::excerpt(&comment.code, MAX_QUOTED_LINES).lines() {
        out += &format!("    {DIM}|{DIM:#} {line}\n");
    }
    out + &paragraph(&comment.comment, 4)
}

fn criteria<'a>(
    criteria: impl IntoIterator<Item = &'a CriterionResult>,
    already_shown: &mut Vec<&'a Finding>,
    picture_folder: Option<&Path>,
) -> String {
    let mut out = String::new();
    for criterion in criteria {
        out += &criterion_line(criterion);
        if !criterion.checks.iter().all(CheckResult::is_untested)
            || criterion.checks.is_empty()
            || criterion.comment.is_some()
            || !criterion.deductions.is_empty()
        {
            out += &criterion_details(criterion, already_shown, picture_folder);
        }
    }
    out
}

/// Says once why some checks have no feedback.
pub(super) fn note_on_untested(sheet: &ScoreSheet) -> Option<String> {
    let mut checks = sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks);
    let note = "Not tested, because the code does not compile: all that has a dash below.";
    checks
        .any(CheckResult::is_untested)
        .then(|| note.to_owned())
}

/// Returns a sentence for each reason why the total is not the sum of the criteria.
pub(super) fn adjustments(sheet: &ScoreSheet) -> Vec<String> {
    let mut sentences = Vec::from_iter(trials::describe_credit(sheet));
    if let Some(cap) = &sheet.cap {
        let total = if sheet.marked.is_some() {
            "automatic total"
        } else {
            "total"
        };
        sentences.push(format!(
            "{} {}, but the {total} is capped at {}: {}.",
            if sheet.credit.is_some() {
                "That leaves"
            } else {
                "The criteria add up to"
            },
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
    sentences
}

fn compile_errors(
    sheet: &ScoreSheet,
    already_shown: &[&Finding],
    follows_next_step: bool,
) -> String {
    let errors: String = errors_left(sheet)
        .iter()
        .filter(|error| !already_shown.contains(error))
        .map(|error| format!("\n{}", finding(error, 2)))
        .collect();
    if errors.is_empty() {
        return String::new();
    }
    let summary = if follows_next_step {
        "The compiler reports more."
    } else {
        "The code does not compile."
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
