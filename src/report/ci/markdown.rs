//! Writes Markdown for a pull request's comment or a job's summary. Whatever a student wrote goes
//! inside code spans and fences, where it cannot become markup, a link or a mention.

use super::criterion_feedback;
use crate::model::results::{GradedSubmission, Results, ScoreSheet, Status};
use crate::report::{feedback, provenance, title, total_with_base_score, without_styles};
use crate::support::text;

/// A GitHub comment holds 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MARKUP_CHARACTERS: &str = "\\`*_[]<>|#&~$!";

/// Builds the report from chunks that are each valid Markdown, so that it can be cut after any.
pub fn render(results: &Results) -> String {
    let mut chunks = overview_chunks(&results.submissions);
    for graded in &results.submissions {
        chunks.extend(submission_chunks(results, graded));
    }
    let mut out = String::new();
    for chunk in chunks {
        if out.len() + chunk.len() > MAX_BYTES {
            out += "\nThe rest is left out for length. It is in the job's log.\n\n";
            break;
        }
        out += &chunk;
    }
    for assignment in &results.assignments {
        out += &format!("{}\n\n", escape(&provenance(results, &assignment.name)));
    }
    out.trim_end().to_owned() + "\n"
}

/// Returns a table of the scores, if there are several.
fn overview_chunks(submissions: &[GradedSubmission]) -> Vec<String> {
    match submissions.len() {
        0 => return vec!["No submission was graded.\n".to_owned()],
        1 => return Vec::new(),
        _ => {}
    }
    let mut chunks = vec!["| Assignment | Student | Score |\n| --- | --- | ---: |\n".to_owned()];
    for graded in submissions {
        chunks.push(format!(
            "| {} | {} | {} |\n",
            escape(&graded.sheet.assignment),
            code_span(&graded.sheet.student).replace('|', "¦"),
            total_with_base_score(graded)
        ));
    }
    chunks.push("\n".to_owned());
    chunks
}

fn submission_chunks(results: &Results, graded: &GradedSubmission) -> Vec<String> {
    let sheet = &graded.sheet;
    let mut summary = format!(
        "## {}, {}: {}\n\n",
        escape(title(results, &sheet.assignment)),
        code_span(&sheet.student),
        total_with_base_score(graded)
    );
    if let Some(ungraded) = sheet.why_ungraded() {
        return vec![summary + "This is not a zero.\n\n" + &code_block(&ungraded.cause)];
    }
    for sentence in feedback::adjustments(sheet) {
        summary += &format!("{}\n\n", escape(&sentence));
    }
    summary += &criteria_table(sheet);

    let mut chunks = vec![summary];
    for criterion in &sheet.criteria {
        if criterion.status != Status::Passed && !criterion.checks.is_empty() {
            let heading = escape(&feedback::criterion_heading(criterion));
            let details = code_block(&criterion_feedback(sheet, criterion));
            chunks.push(format!("**{heading}**\n\n{details}"));
        }
    }
    if !sheet.notes.is_empty() {
        let notes = code_block(&sheet.notes.join("\n"));
        chunks.push(format!("**Notes**\n\n{notes}"));
    }
    chunks
}

fn criteria_table(sheet: &ScoreSheet) -> String {
    let mut out = "| | Criterion | Points |\n| --- | --- | ---: |\n".to_owned();
    for criterion in &sheet.criteria {
        out += &format!(
            "| {} | {} | {} |\n",
            without_styles(&feedback::status_symbol(criterion.status)),
            escape(&feedback::criterion_heading(criterion)),
            feedback::criterion_points(criterion)
        );
    }
    out + "\n"
}

fn escape(text: &str) -> String {
    let mut out = String::new();
    for character in text::one_line(text).chars() {
        if MARKUP_CHARACTERS.contains(character) {
            out.push('\\');
        }
        out.push(character);
    }
    out
}

fn code_span(text: &str) -> String {
    let backticks = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    let text = text::one_line(text);
    format!("{backticks}{padding}{text}{padding}{backticks}")
}

fn code_block(text: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(text) + 1).max(3));
    format!("{fence}text\n{text}\n{fence}\n\n")
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}
