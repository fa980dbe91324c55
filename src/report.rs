//! Turns results into text for people and for other programs. It sees results only, never a rubric
//! or a submission, and whatever is for a student is written from a [`Sheet`] alone.

mod attention;
pub mod ci;
pub mod feedback;
pub mod grades;
pub mod html;
pub mod table;

use anstyle::{AnsiColor, Style};

use crate::model::results::{Results, Sheet};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Styled text for a terminal, as plain text for a file.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn json(results: &Results) -> String {
    serde_json::to_string_pretty(results).expect("results always serialise") + "\n"
}

/// `85 / 100 (15 pending)`
pub fn total(sheet: &Sheet) -> String {
    let pending = if sheet.pending.hundredths() > 0 {
        format!(" ({} pending)", sheet.pending)
    } else {
        String::new()
    };
    sheet.score.map_or("not graded".to_owned(), |score| {
        format!("{score} / {}{pending}", sheet.max)
    })
}

/// What the marks were made with.
pub fn provenance(results: &Results, assignment: &str) -> String {
    let about = results
        .assignments
        .iter()
        .find(|about| about.name == assignment);
    let tools = about
        .map(|about| format!("{}, rubric {}, ", about.toolchain, about.rubric_hash))
        .unwrap_or_default();
    let caveat = if results.sandbox == "limits" {
        " (files and network not confined)"
    } else {
        ""
    };
    format!(
        "grader {}, {tools}sandbox {}{caveat}",
        results.grader, results.sandbox
    )
}

pub fn title<'a>(results: &'a Results, assignment: &'a str) -> &'a str {
    results
        .assignments
        .iter()
        .find(|about| about.name == assignment)
        .map_or(assignment, |about| &about.title)
}
