//! Replaces the characters that come with text from a word processor, a web page or another keyboard.

use super::{Edit, Slip};
use crate::syntax::tokens::{self, TokenKind};

/// Each row has some characters, what they stand for, and what a description calls them.
const LOOK_ALIKES: &[(&str, &str, &str)] = &[
    ("“”„″", "\"", "curly quotes"),
    ("‘’′´", "'", "curly quotes"),
    ("–—−", "-", "long dashes"),
    (
        "\u{a0}\u{2002}\u{2003}\u{2009}\u{202f}\u{3000}",
        " ",
        "special spaces",
    ),
    ("\u{200b}\u{200e}\u{feff}", "", "invisible characters"),
    ("；\u{37e}", ";", "marks that only look like `;`"),
    ("，", ",", "wide commas"),
    ("：", ":", "wide colons"),
    ("（", "(", "wide brackets"),
    ("）", ")", "wide brackets"),
    ("≤", "<=", "mathematical signs"),
    ("≥", ">=", "mathematical signs"),
    ("≠", "!=", "mathematical signs"),
    ("×", "*", "mathematical signs"),
];

/// Proposes one edit for all such characters outside literals and comments, if the error's line has one.
pub fn propose(slip: &Slip<'_>) -> Option<Edit> {
    let code = slip.code;
    let text = &code.file.text;
    let mut kept = tokens::all(text, code.lexicon)
        .filter(|token| {
            matches!(
                token.kind,
                TokenKind::Text | TokenKind::Char | TokenKind::Comment
            )
        })
        .peekable();
    let mut changes = Vec::new();
    let mut name = None;
    for (offset, character) in text
        .char_indices()
        .filter(|(_, character)| !character.is_ascii())
    {
        while kept.next_if(|token| token.end() <= offset).is_some() {}
        let is_kept = kept.peek().is_some_and(|token| {
            let is_closed = token.text.len() > 1 && token.text.ends_with(['"', '\'']);
            token.start < offset && (is_closed || token.kind == TokenKind::Comment)
        });
        if let Some((_, plain, kind)) = LOOK_ALIKES.iter().find(|row| row.0.contains(character))
            && !is_kept
        {
            changes.push((offset..offset + character.len_utf8(), (*plain).to_owned()));
            name = name.or((code.file.line_at(offset) == slip.line).then_some(kind));
        }
    }
    Some(Edit {
        file: code.index,
        line: slip.line,
        changes,
        description: format!(
            "Retype the {} as plain characters, here and wherever else the code has such.",
            name?
        ),
        cost: 0,
        is_one_of_several: false,
    })
}
