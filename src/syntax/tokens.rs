//! Splits source into tokens, for text that is too broken or too small to have a tree.

use std::str::Chars;

const TEXT_BLOCK_QUOTE: &str = "\"\"\"";

/// How a language marks its comments, and the literals that may span lines.
pub struct Lexicon {
    pub line_comment: &'static str,
    /// Whether it has comments between `/*` and `*/`.
    pub has_block_comments: bool,
    pub long_quotes: &'static [&'static str],
    pub single_quotes: SingleQuotes,
}

/// What a language puts in single quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SingleQuotes {
    Character,
    Text,
    /// A quote that is not closed after one character starts a label.
    CharacterOrLabel,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset at which the token starts.
    pub start: usize,
    /// The line on which the token starts, counted from 1.
    pub line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    /// A string literal or a text block.
    Text,
    /// A literal in single quotes.
    Char,
    Comment,
    /// One character, two or three dots, or a label with its quote.
    Symbol,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Returns another token that stands in this one's place.
    pub fn replaced_by<'b>(&self, kind: TokenKind, text: &'b str) -> Token<'b> {
        Token {
            kind,
            text,
            start: self.start,
            line: self.line,
        }
    }

    /// Returns the value of a string or character literal.
    pub fn unquoted(&self) -> String {
        let quote_length = if self.text.starts_with(TEXT_BLOCK_QUOTE) {
            TEXT_BLOCK_QUOTE.len()
        } else {
            1
        };
        let inside = quote_length..self.text.len().saturating_sub(quote_length);
        let mut chars = self.text.get(inside).unwrap_or_default().chars();
        let mut value = String::new();
        while let Some(c) = chars.next() {
            if c == '\\' {
                value.extend(read_escape(&mut chars));
            } else {
                value.push(c);
            }
        }
        value
    }
}

/// Reads what follows a backslash. Returns `None` for a Unicode escape that is no character.
fn read_escape(chars: &mut Chars<'_>) -> Option<char> {
    match chars.next() {
        None => Some('\\'),
        Some('n') => Some('\n'),
        Some('t') => Some('\t'),
        Some('r') => Some('\r'),
        Some('0') => Some('\0'),
        Some('u') => {
            let digits: String = chars.take(4).collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
        }
        other => other,
    }
}

/// Returns the tokens other than comments.
pub fn code<'a>(text: &'a str, lexicon: &'static Lexicon) -> Vec<Token<'a>> {
    all(text, lexicon)
        .filter(|token| token.kind != TokenKind::Comment)
        .collect()
}

/// Returns every token, comments included.
pub fn all<'a>(text: &'a str, lexicon: &'static Lexicon) -> impl Iterator<Item = Token<'a>> {
    let mut offset = 0;
    let mut line = 1;
    std::iter::from_fn(move || {
        let rest = text[offset..].trim_start();
        let start = text.len() - rest.len();
        line += text[offset..start].matches('\n').count();
        let (kind, length) = first_token(rest, lexicon)?;
        let token = Token {
            kind,
            text: &rest[..length],
            start,
            line,
        };
        line += token.text.matches('\n').count();
        offset = token.end();
        Some(token)
    })
}

/// Splits `tokens` at each `separator` that is in no brackets which open among them.
pub fn split_outside_brackets<'t, 'a>(
    tokens: &'t [Token<'a>],
    separator: &str,
) -> Vec<&'t [Token<'a>]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            text if text == separator && depth == 0 => {
                parts.push(&tokens[start..index]);
                start = index + 1;
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    parts.push(&tokens[start..]);
    parts
}

/// Returns the kind of the token that `text` starts with, and its length in bytes.
fn first_token(text: &str, lexicon: &Lexicon) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let mut long_quotes = lexicon.long_quotes.iter();
    if let Some(quote) = long_quotes.find(|quote| text.starts_with(**quote)) {
        return Some((TokenKind::Text, delimited_length(text, quote, quote)));
    }
    Some(match first {
        _ if text.starts_with(lexicon.line_comment) => {
            (TokenKind::Comment, text.find('\n').unwrap_or(text.len()))
        }
        '/' if lexicon.has_block_comments && text.starts_with("/*") => {
            (TokenKind::Comment, delimited_length(text, "/*", "*/"))
        }
        '"' => (TokenKind::Text, quoted_length(text, '"')),
        '\'' if lexicon.single_quotes == SingleQuotes::CharacterOrLabel && is_label(text) => {
            (TokenKind::Symbol, 1 + word_length(&text[1..]))
        }
        '\'' => (TokenKind::Char, quoted_length(text, '\'')),
        '.' if text.starts_with("...") => (TokenKind::Symbol, 3),
        '.' if text.starts_with("..") => (TokenKind::Symbol, 2),
        _ if starts_with_number(text) => (TokenKind::Number, number_length(text)),
        _ if is_word_char(first) => (TokenKind::Word, word_length(text)),
        _ => (TokenKind::Symbol, first.len_utf8()),
    })
}

fn is_label(text: &str) -> bool {
    let name_length = word_length(&text[1..]);
    name_length > 0 && !text[1 + name_length..].starts_with('\'')
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word_char(c)).unwrap_or(text.len())
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn starts_with_number(text: &str) -> bool {
    let after_point = text.strip_prefix('.').unwrap_or(text);
    after_point.starts_with(|c: char| c.is_ascii_digit())
}

fn number_length(text: &str) -> usize {
    for (offset, c) in text.char_indices() {
        let is_exponent_sign = matches!(c, '+' | '-')
            && text[..offset].ends_with(['e', 'E'])
            && !text.starts_with("0x");
        let is_point = c == '.' && !text[offset..].starts_with("..");
        if !(is_word_char(c) || is_point || is_exponent_sign) {
            return offset;
        }
    }
    text.len()
}

/// Measures a comment or a text block. One that is never closed ends with the text.
fn delimited_length(text: &str, opener: &str, closer: &str) -> usize {
    match text[opener.len()..].find(closer) {
        Some(inside) => opener.len() + inside + closer.len(),
        None => text.len(),
    }
}

/// Measures a string or character literal. One that is never closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (offset, c) in text.char_indices().skip(1) {
        if c == '\n' {
            return offset;
        } else if c == quote && !is_escaped {
            return offset + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text.len()
}
