//! Mends a literal or a comment that is not closed.

use super::code::quoted;
use super::{Code, Cost, Edit, Slip};
use crate::syntax::tokens::{self, Token, TokenKind};

const MAX_LINE_BYTES: usize = 400;
/// An edit costs this much more for each word that it leaves outside the quotes, if no other line
/// has that word.
const COST_OF_STRANGE_WORD: Cost = 3;

pub fn propose(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::from_iter(end_of_comment(code));
    let Some(unclosed) = slip
        .nearby_tokens()
        .map(|index| code.tokens[index])
        .find(is_unclosed)
    else {
        return edits;
    };
    let span = code.file.line_span(unclosed.line).unwrap_or_default();
    let line = &code.file.text[span.clone()];
    if line.len() > MAX_LINE_BYTES {
        return edits;
    }
    for (range, text, cost, description) in changes_to(line, &unclosed.text[..1]) {
        let mended = format!("{}{text}{}", &line[..range.start], &line[range.end..]);
        let tokens = tokens::code(&mended, code.lexicon);
        let is_too_long = |token: &Token<'_>| {
            token.kind == TokenKind::Char && token.unquoted().chars().count() > 1
        };
        if tokens.iter().any(is_unclosed)
            || code.lexicon.single_quotes != tokens::SingleQuotes::Text
                && tokens.iter().any(is_too_long)
        {
            continue;
        }
        let is_strange = |token: &&Token<'_>| {
            token.kind == TokenKind::Word
                && code
                    .indexes_of(token.text)
                    .iter()
                    .all(|index| code.line_of(*index) == unclosed.line)
        };
        let cost = cost + COST_OF_STRANGE_WORD * tokens.iter().filter(is_strange).count();
        let edit = code.change(span.start + range.start..span.start + range.end, text, cost);
        edits.push(edit.described(description));
    }
    // The same strange words may be in every reading of the line.
    let least = edits.iter().map(|edit| edit.cost).min().unwrap_or(0);
    edits.iter_mut().for_each(|edit| edit.cost -= least);
    edits
}

fn is_unclosed(token: &Token<'_>) -> bool {
    matches!(token.kind, TokenKind::Text | TokenKind::Char)
        && (token.text.len() == 1 || !token.text.ends_with(&token.text[..1]))
}

/// Returns each place in `line` where a `quote` could have been meant, or not meant.
fn changes_to<'q>(
    line: &str,
    quote: &'q str,
) -> Vec<(std::ops::Range<usize>, &'q str, Cost, String)> {
    let mut changes = Vec::new();
    let offsets = line.char_indices().map(|(offset, _)| offset);
    for offset in offsets.chain([line.len()]) {
        let (before, after) = line.split_at(offset);
        if let Some(cost) = cost_of_closing(before, after) {
            let place = if after.is_empty() {
                "at the end".to_owned()
            } else {
                format!("before {}", quoted(after))
            };
            changes.push((
                offset..offset,
                quote,
                cost,
                format!("Add a closing `{quote}` {place}."),
            ));
        }
        if let Some(cost) = cost_of_opening(before, after) {
            let description = format!("Add an opening `{quote}` before {}.", quoted(after));
            changes.push((offset..offset, quote, cost, description));
        }
        let is_apostrophe = before.ends_with(char::is_alphabetic)
            && after.starts_with('\'')
            && after[1..].starts_with(char::is_alphabetic);
        if is_apostrophe {
            changes.push((
                offset..offset,
                "\\",
                0,
                format!(
                    "Put a backslash before the apostrophe of {}.",
                    quoted(after)
                ),
            ));
        } else if after.starts_with(quote) {
            let cost = if before.ends_with(quote) { 4 } else { 9 };
            changes.push((
                offset..offset + 1,
                "",
                cost,
                format!("Remove the first `{quote}` of {}.", quoted(after)),
            ));
        } else if after.starts_with(['"', '\'']) {
            let description = format!("Start and end the text with the same quote, `{quote}`.");
            changes.push((offset..offset + 1, quote, 1, description));
        }
    }
    changes
}

fn cost_of_closing(before: &str, after: &str) -> Option<Cost> {
    let operator = after.strip_prefix(' ').unwrap_or(after);
    if let Some(rest) = operator
        .strip_prefix(['+', '%'])
        .or(operator.strip_prefix("<<"))
    {
        // An operator usually has a space on both sides, or on neither.
        let is_even = after.starts_with(' ') == rest.starts_with(' ');
        return Some(if is_even { 1 } else { 3 });
    }
    match after.chars().next() {
        Some(',') => Some(2),
        Some(')' | ']' | '}' | ';' | ':' | '.') => Some(4),
        None if !before.ends_with(' ') => Some(5),
        _ => None,
    }
}

/// A quote is never opened at the start of a statement, which it would turn into text.
fn cost_of_opening(before: &str, after: &str) -> Option<Cost> {
    let operator = before.strip_suffix(' ').unwrap_or(before);
    let is_one_character =
        after.chars().nth(1) == Some('\'') && before.ends_with(|c: char| !c.is_alphanumeric());
    if before.ends_with(['(', '[']) || is_one_character && !before.trim().is_empty() {
        Some(2 - usize::from(is_one_character))
    } else if operator.ends_with([',', '+', '=', '<', '{'])
        || before.ends_with("return ")
        || before.ends_with("case ")
    {
        Some(if after.starts_with(' ') && operator == before {
            4
        } else {
            3
        })
    } else {
        None
    }
}

/// Ends a comment that runs to the end of the file. It takes in only the lines that start with `*`.
fn end_of_comment(code: &Code<'_>) -> Option<Edit> {
    let last = tokens::all(&code.file.text, code.lexicon).last()?;
    if !last.text.starts_with("/*") || last.text.ends_with("*/") {
        return None;
    }
    let starred = last
        .text
        .lines()
        .skip(1)
        .take_while(|line| line.trim_start().starts_with('*'));
    let end = code.file.line_span(last.line + starred.count())?.end;
    Some(
        code.change(end..end, " */", 2)
            .described("Add `*/` at the end, to close the comment."),
    )
}
