//! Writes one finding: its message, the line of source, the case and the difference in output.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::paragraph;
use crate::model::results::{DiffLine, DiffSide, Finding, LabelledText, SourceLocation};
use crate::report::{BAD, DIM, GOOD};

/// The width of `expected`, which is the longest label of a line in a diff.
const LABEL_WIDTH: usize = 8;

/// The symbols that a diff shows in place of invisible characters, with their meanings.
const WHITESPACE_SYMBOLS: [(char, &str); 3] =
    [('·', "a space"), ('→', "a tab"), ('↵', "a line's end")];

pub fn finding(finding: &Finding, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let mut out = paragraph(&finding.message, indent);
    if let Some(place) = &finding.place {
        out += &source_line(place, &margin);
    }
    for block in &finding.given {
        out += &labelled_block(block, &margin);
    }
    out += &diff(&finding.diff, &margin);
    for block in &finding.printed {
        out += &labelled_block(block, &margin);
    }
    if let Some(advice) = &finding.advice {
        out += &paragraph(advice, indent);
    }
    out
}

fn source_line(place: &SourceLocation, margin: &str) -> String {
    let location = format!("{}:{}: ", place.file, place.line);
    let mut out = format!("{margin}  {DIM}{location}{DIM:#}{}\n", place.source);
    if let Some(caret) = place.caret {
        let before_caret: String = place.source.chars().take(caret).collect();
        let spaces = " ".repeat(location.width() + before_caret.width().max(caret));
        out += &format!("{margin}  {spaces}{BAD}^{BAD:#}\n");
    }
    out
}

fn labelled_block(block: &LabelledText, margin: &str) -> String {
    let label = format!("{margin}{DIM}{}:{DIM:#}", block.label);
    if !block.text.contains('\n') {
        return format!("{label} {}\n", block.text);
    }
    let mut out = label + "\n";
    for line in block.text.lines() {
        out += &format!("{margin}  {DIM}|{DIM:#} {line}\n");
    }
    out
}

fn diff(lines: &[DiffLine], margin: &str) -> String {
    let highest_number = lines.iter().map(|line| line.number).max().unwrap_or(0);
    let number_width = highest_number.to_string().len();
    let mut out = String::new();
    for line in lines {
        out += &diff_line(line, margin, number_width);
    }
    let legend = whitespace_legend(lines);
    if !legend.is_empty() {
        out += &format!("{margin}{DIM}({legend}){DIM:#}\n");
    }
    out
}

fn diff_line(line: &DiffLine, margin: &str, number_width: usize) -> String {
    let (label, style) = match line.side {
        DiffSide::Gap => return format!("{margin}{:LABEL_WIDTH$} {:>number_width$}\n", "", "…"),
        DiffSide::Both => ("", DIM),
        DiffSide::Expected => ("expected", GOOD),
        DiffSide::Actual => ("yours", BAD),
    };
    let gutter = format!("{label:>LABEL_WIDTH$} {:>number_width$} |", line.number);
    let text = with_changes_emphasised(line, style);
    let mut out = format!("{margin}{style}{gutter}{style:#} {text}\n");
    // Carets point at the changed words too, since files and pipes have no colour.
    if is_partly_changed(line) {
        let spaces = " ".repeat(gutter.len());
        let carets = carets_under_changes(line);
        out += &format!("{margin}{spaces} {style}{carets}{style:#}\n");
    }
    out
}

fn is_partly_changed(line: &DiffLine) -> bool {
    line.parts.iter().any(|part| part.changed) && line.parts.iter().any(|part| !part.changed)
}

fn with_changes_emphasised(line: &DiffLine, style: Style) -> String {
    let emphasis = style.bold().underline();
    let mut out = String::new();
    for part in &line.parts {
        if part.changed {
            out += &format!("{emphasis}{}{emphasis:#}", part.text);
        } else {
            out += &part.text;
        }
    }
    out
}

fn carets_under_changes(line: &DiffLine) -> String {
    let mut out = String::new();
    for part in &line.parts {
        let filler = if part.changed { "^" } else { " " };
        out += &filler.repeat(part.text.width());
    }
    out.trim_end().to_owned()
}

/// Explains those of [`WHITESPACE_SYMBOLS`] that the diff uses.
pub fn whitespace_legend(lines: &[DiffLine]) -> String {
    let mut explanations = Vec::new();
    for (symbol, meaning) in WHITESPACE_SYMBOLS {
        let mut parts = lines.iter().flat_map(|line| &line.parts);
        if parts.any(|part| part.text.contains(symbol)) {
            explanations.push(format!("{symbol} is {meaning}"));
        }
    }
    explanations.join(", ")
}
