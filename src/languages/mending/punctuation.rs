//! Proposes to add, remove or replace one mark near a syntax error.

use super::code::BRACKETS;
use super::{Code, Cost, Edit, Slip};
use crate::syntax::tokens::TokenKind;

/// Each row has what is written, with spaces between its tokens, and what may be meant.
const MIX_UPS: &[(&str, &str, Cost)] = &[
    ("= <", "<=", 2),
    ("= >", ">=", 2),
    ("< =", "<=", 2),
    ("> =", ">=", 2),
    ("! =", "!=", 2),
    ("= =", "==", 2),
    ("= = =", "==", 2),
    ("! = =", "!=", 2),
    ("< >", "!=", 4),
    ("= !", "!=", 6),
    (":", ";", 4),
    (";", ":", 8),
    (",", ";", 8),
    (";", ",", 9),
    (".", ",", 9),
    (",", ".", 11),
    (".", ";", 9),
    ("= =", "=", 12),
    ("+ ;", "++;", 8),
    ("- ;", "--;", 8),
];

const TAKE_A_COLON: &[&str] = &[
    "case",
    "default",
    "for",
    "?",
    "public",
    "private",
    "protected",
];

/// A closing bracket may be missing from the end of any of this many lines after the error.
const MAX_LINES_OF_LIST: usize = 30;

/// `terminator` is the mark that is most often missing from the end of a line.
pub fn near_error(slip: &Slip<'_>, terminator: &str) -> Vec<Edit> {
    let code = slip.code;
    let surpluses = BRACKETS.map(|(opener, closer)| unclosed(slip, opener, closer));
    let mut edits = Vec::new();
    for index in slip.nearby_tokens() {
        let mut here = insertions_after(code, index, terminator);
        here.extend(removal(code, index));
        if code.has_phrase(index, "( )") {
            here.push(code.remove(index..index + 2, 12));
        }
        for (written, meant, cost) in MIX_UPS {
            if code.has_phrase(index, written) {
                here.push(code.replace(index..index + written.split(' ').count(), meant, *cost));
            }
        }
        here.extend(bracket_edits(code, index, surpluses));
        // Anywhere else, a colon would make a label of a statement.
        let mut line = code.line_around(index);
        if terminator != ":" && !line.any(|at| TAKE_A_COLON.contains(&code.text(at))) {
            here.retain(|edit| edit.changes[0].1 != ":");
        }
        for edit in &mut here {
            edit.cost += slip.distance_to(index);
        }
        edits.extend(here);
    }
    edits.extend(ends_of_lists(slip));
    edits
}

fn ends_a_value(code: &Code<'_>, index: usize) -> bool {
    code.is_operand(index) || matches!(code.text(index), ")" | "]")
}

/// No statement starts with a number.
fn is_stray_number(code: &Code<'_>, index: usize) -> bool {
    let starts_statement = code.text_before(index) == ";"
        || code.text_before(index) == "{" && code.starts_line(index) && code.is_word(index + 1);
    code.is(index, TokenKind::Number)
        && starts_statement
        && (code.ends_line(index) || code.is_word(index + 1))
}

/// C allows a comma there, which throws away the part before it.
fn is_directly_in_condition(code: &Code<'_>, index: usize) -> bool {
    let line = code.line_around(index);
    let keyword = (line.start..index).rfind(|at| ["if", "while"].contains(&code.text(*at)));
    keyword.is_some_and(|keyword| code.surplus_of("(", ")", keyword..index + 1) == 1)
}

fn insertions_after(code: &Code<'_>, index: usize, terminator: &str) -> Vec<Edit> {
    let mut insertions: Vec<(&str, Cost)> = Vec::new();
    let next = index + 1;
    if is_stray_number(code, index) {
        return Vec::new();
    }
    // A name by itself is a statement in C, but one that does nothing.
    let is_lone_name =
        code.is_word(index) && code.follows_statement(index) && !code.ends_line(index);
    if ends_a_value(code, index) && !is_lone_name || matches!(code.text(index), "+" | "-" | "}") {
        insertions.push((terminator, if code.ends_line(index) { 0 } else { 10 }));
    }
    let starts_a_value =
        code.is_operand(next) || code.is(index, TokenKind::Text) && code.text(next) == "(";
    if ends_a_value(code, index) && starts_a_value {
        let is_beside_text = code.is(index, TokenKind::Text) || code.is(next, TokenKind::Text);
        let starts_statement = is_lone_name && code.starts_line(index);
        if !is_directly_in_condition(code, index) && !starts_statement {
            insertions.push((",", 11));
        }
        insertions.push((" +", if is_beside_text { 9 } else { 24 }));
        if code.is_word(next) {
            let goes_on = code.text(next + 1) == "." && !code.ends_line(index);
            insertions.push((".", if goes_on { 4 } else { 14 }));
        }
    }
    if matches!(code.text(index), "}" | "]" | ")") && matches!(code.text(next), "{" | "[" | "(") {
        insertions.push((",", 12));
    }
    if code.is_word(index) && (code.is_operand(next) || matches!(code.text(next), "{" | "[")) {
        insertions.push((" =", 13));
    }
    if code.is(index, TokenKind::Number) && code.text(next) == "(" {
        insertions.push((" * ", 6));
    }
    if (code.is_word(index) || code.text(index) == ">") && !code.is_operand(next) {
        insertions.push(("()", 14));
    }
    if code.is_operand(index) {
        insertions.push((":", 15));
    }
    let edit_for = |(text, cost)| code.insert_after(index, text, cost);
    insertions.into_iter().map(edit_for).collect()
}

/// Brackets are left to [`bracket_edits`]. A word is removed only if it is doubled.
fn removal(code: &Code<'_>, index: usize) -> Option<Edit> {
    let text = code.text(index);
    let is_doubled = text == code.text_before(index);
    let cost = match code.tokens[index].kind {
        _ if "()[]{}".contains(text) => return None,
        // Without an operator, the code would compute something else.
        TokenKind::Symbol if "+-*/%<>=!&|^".contains(text) && code.text(index + 1) != ")" => {
            return None;
        }
        TokenKind::Symbol | TokenKind::Word if is_doubled => 5,
        TokenKind::Symbol if ";,.".contains(text) => 10,
        TokenKind::Symbol => 16,
        TokenKind::Number if is_stray_number(code, index) => 6,
        _ => return None,
    };
    Some(code.remove(index..index + 1, cost))
}

/// Returns how many brackets of a kind are left open, in the file or else on the error's line.
pub fn unclosed(slip: &Slip<'_>, opener: &str, closer: &str) -> isize {
    match slip.code.surplus_of(opener, closer, slip.code.all()) {
        0 => slip.code.surplus_of(opener, closer, slip.tokens_on_line()),
        surplus => surplus,
    }
}

/// `surpluses` has what [`unclosed`] gives for each of the [`BRACKETS`].
fn bracket_edits(code: &Code<'_>, index: usize, surpluses: [isize; 3]) -> Vec<Edit> {
    let text = code.text(index);
    let mut edits = Vec::new();
    for ((opener, closer), surplus) in BRACKETS.into_iter().zip(surpluses) {
        let (lacking, spare) = match surplus {
            0 => continue,
            1.. => (closer, opener),
            _ => (opener, closer),
        };
        // The braces of blocks have proposals of their own, which go by indentation.
        let base = if opener == "{" { 6 } else { 0 };
        if text == spare {
            let cost = if text == code.text_before(index) {
                4
            } else {
                9
            };
            edits.push(code.remove(index..index + 1, base + cost));
        }
        let kinds = BRACKETS.map(|pair| if surplus > 0 { pair.1 } else { pair.0 });
        if text != lacking && kinds.contains(&text) {
            edits.push(code.replace(index..index + 1, lacking, 7));
        }
        if surplus > 0
            && (ends_a_value(code, index) || ["(", "[", "{", "}", "+", "-", ":"].contains(&text))
        {
            edits.push(code.insert_after(index, closer, base + 3));
        }
        if surplus < 0 {
            let follows_word = index > 0 && code.is_word(index - 1) && text != opener;
            edits.push(code.insert_before(index, opener, base + if follows_word { 3 } else { 7 }));
        }
    }
    edits
}

/// Proposes this language's sign for a comment that starts with another's. The text after the sign
/// must be plain words, so that no code is lost.
pub fn comment_sign(slip: &Slip<'_>) -> Option<Edit> {
    let code = slip.code;
    let line = slip.tokens_on_line();
    line.clone().find_map(|index| {
        let sign = ["/ /", "\\ \\", "#", "/"]
            .into_iter()
            .find(|sign| code.has_phrase(index, sign))?;
        let text = index + sign.split(' ').count()..line.end;
        let is_prose = !text.is_empty()
            && text
                .clone()
                .all(|at| code.is_operand(at) || ".,!?-".contains(code.text(at)));
        let follows_code = !code.starts_line(index) && !";{}:".contains(code.text_before(index));
        (is_prose && !follows_code)
            .then(|| code.replace(index..text.start, code.lexicon.line_comment, 3))
    })
}

/// A compiler may report a list that is never closed at its start.
fn ends_of_lists(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    for (opener, closer) in BRACKETS {
        if code.text(slip.at) != opener || unclosed(slip, opener, closer) <= 0 {
            continue;
        }
        let line_ends = (slip.at..code.tokens.len()).filter(|index| code.ends_line(*index));
        for (rank, index) in line_ends.take(MAX_LINES_OF_LIST).enumerate() {
            edits.push(code.insert_after(index, closer, if rank == 0 { 2 } else { 6 }));
        }
    }
    edits
}
