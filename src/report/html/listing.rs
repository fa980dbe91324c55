//! Shows a source file with line numbers, and with findings and comments below their lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;

use quick_xml::escape::escape;
use serde::Serialize;

use crate::languages::{self, Language};
use crate::model::results::{LineComment, ScoreSheet};
use crate::report::feedback;
use crate::support::digest::Digest;
use crate::support::text;
use crate::syntax::highlight::{self, ColouredSpan};

const MAX_LINE_CHARS: usize = 1000;

/// Colour needs a query for each language, which would take longer to compile than a regrade does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colouring {
    Plain,
    Syntax,
}

#[derive(Serialize)]
pub struct Listing<'a> {
    pub path: &'a str,
    pub has_notes: bool,
    segments: Vec<Segment<'a>>,
}

/// A run of lines, and what is said of the last of them.
#[derive(Default, Serialize)]
struct Segment<'a> {
    /// The lines as HTML, with the student's text escaped.
    html: String,
    messages: Vec<&'a str>,
    comments: Vec<&'a LineComment>,
}

/// Returns the id of a line's element. It is the same on every page.
pub fn line_anchor(file: &str, line: usize) -> String {
    format!("{}{line}", anchor_prefix(file))
}

fn anchor_prefix(file: &str) -> String {
    format!("line-{}-", &Digest::of(&file).short()[..6])
}

pub fn listings(sheet: &ScoreSheet, colouring: Colouring) -> Vec<Listing<'_>> {
    let sources = sheet.sources.iter();
    sources
        .map(|(path, source)| listing(sheet, path, source, colouring))
        .collect()
}

fn listing<'a>(
    sheet: &'a ScoreSheet,
    path: &'a str,
    source: &str,
    colouring: Colouring,
) -> Listing<'a> {
    let mut messages = messages_by_line(sheet, path);
    let is_here = |comment: &&LineComment| comment.file == path && !comment.outdated;
    let comments = Vec::from_iter(sheet.line_comments.iter().filter(is_here));
    let commented = BTreeSet::from_iter(
        comments
            .iter()
            .flat_map(|each| each.first_line..=each.last_line),
    );
    let has_notes = !messages.is_empty() || !comments.is_empty();
    let prefix = anchor_prefix(path);
    let mut segments = Vec::new();
    let mut segment = Segment::default();
    for (code, number) in lines_as_html(path, source, colouring).into_iter().zip(1..) {
        segment.messages = messages.remove(&number).unwrap_or_default();
        segment
            .comments
            .extend(comments.iter().filter(|each| each.last_line == number));
        let class = if commented.contains(&number) {
            "line commented"
        } else if segment.messages.is_empty() {
            "line"
        } else {
            "line found"
        };
        let _ = write!(
            segment.html,
            r#"<div class="{class}" id="{prefix}{number}"><small>{number}</small><code>{code}</code></div>"#
        );
        if !segment.messages.is_empty() || !segment.comments.is_empty() {
            segments.push(std::mem::take(&mut segment));
        }
    }
    segments.push(segment);
    Listing {
        path,
        has_notes,
        segments,
    }
}

fn messages_by_line<'a>(sheet: &'a ScoreSheet, path: &str) -> BTreeMap<usize, Vec<&'a str>> {
    let edits = sheet.repair.iter().flat_map(|repair| &repair.edits);
    let of_edits = edits.map(|edit| (&edit.file, edit.line, &edit.description));
    let of_checks = sheet
        .all_checks()
        .filter(|check| !check.does_not_compile)
        .flat_map(|check| &check.findings);
    let of_findings = feedback::errors_left(sheet)
        .iter()
        .chain(of_checks)
        .filter_map(|finding| {
            let place = finding.place.as_ref()?;
            Some((&place.file, place.line, &finding.message))
        });
    let mut by_line: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for (_, line, message) in of_edits
        .chain(of_findings)
        .filter(|(file, ..)| *file == path)
    {
        let messages = by_line.entry(line).or_default();
        if !messages.contains(&message.as_str()) {
            messages.push(message);
        }
    }
    by_line
}

/// Returns each line of a file, escaped.
pub fn lines_as_html(path: &str, source: &str, colouring: Colouring) -> Vec<String> {
    let language = languages::of_file(path).filter(|_| colouring == Colouring::Syntax);
    let grammar = language.and_then(|language| Language::with_defaults(language).grammar());
    let spans = grammar.map_or_else(Vec::new, |grammar| highlight::spans(grammar, source));
    let mut lines = Vec::new();
    let mut start = 0;
    for line in source.split_terminator('\n') {
        let cut = line
            .char_indices()
            .nth(MAX_LINE_CHARS)
            .map(|(offset, _)| offset);
        let html = with_colours(source, start..start + cut.unwrap_or(line.len()), &spans);
        lines.push(if cut.is_some() { html + "…" } else { html });
        start += line.len() + 1;
    }
    lines
}

fn with_colours(source: &str, bytes: Range<usize>, spans: &[ColouredSpan]) -> String {
    let escaped = |range: Range<usize>| escape(text::printable(&source[range])).into_owned();
    let first = spans.partition_point(|span| span.bytes.end <= bytes.start);
    let mut html = String::new();
    let mut position = bytes.start;
    for span in spans[first..]
        .iter()
        .take_while(|span| span.bytes.start < bytes.end)
    {
        let (start, end) = (
            span.bytes.start.max(position),
            span.bytes.end.min(bytes.end),
        );
        let (before, inside) = (escaped(position..start), escaped(start..end));
        let _ = write!(
            html,
            r#"{before}<span class="syntax-{}">{inside}</span>"#,
            span.kind
        );
        position = end;
    }
    html + &escaped(position..bytes.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_language_is_coloured_and_escaped() {
        for language in languages::built_in() {
            let path = format!("a.{}", language.extensions[0]);
            let source = "class A { int f() {\nreturn \"<b>é\";\n} }\n";
            let source = match language.extensions[0] {
                "java" | "cpp" => source.to_owned(),
                "py" => "def f():\n  return \"<b>é\"\n".to_owned(),
                "rs" => "fn f() {\nreturn \"<b>é\";\n}\n".to_owned(),
                _ => "int f() {\nreturn \"<b>é\";\n}\n".to_owned(),
            };
            let line = &lines_as_html(&path, &source, Colouring::Syntax)[1];
            assert!(
                line.contains(r#"<span class="syntax-keyword">return</span>"#),
                "{line}"
            );
            assert!(
                line.contains(r#"syntax-string">&quot;&lt;b&gt;é"#),
                "{line}"
            );
        }
    }

    #[test]
    fn a_comment_that_spans_lines_is_closed_on_each() {
        assert_eq!(
            lines_as_html("a.c", "/* one\ntwo */ \n", Colouring::Syntax),
            [
                r#"<span class="syntax-comment">/* one</span>"#,
                r#"<span class="syntax-comment">two */</span> "#
            ]
        );
    }
}
