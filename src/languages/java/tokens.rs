//! Java's tokens, for text that is too broken or too small to have a tree.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Char,
    Comment,
    /// One character, or `...`.
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
    /// From 1.
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The value of a string or character literal.
    pub fn unquoted(&self) -> String {
        let quote = if self.text.starts_with("\"\"\"") {
            3
        } else {
            1
        };
        let mut chars = self
            .text
            .get(quote..self.text.len().saturating_sub(quote))
            .unwrap_or_default()
            .chars();
        let mut value = String::new();
        while let Some(c) = chars.next() {
            value.extend(match (c == '\\').then(|| chars.next()).flatten() {
                None => Some(c),
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('r') => Some('\r'),
                Some('0') => Some('\0'),
                Some('u') => u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16)
                    .ok()
                    .and_then(char::from_u32),
                other => other,
            });
        }
        value
    }
}

/// The tokens other than comments.
pub fn code(text: &str) -> Vec<Token<'_>> {
    all(text)
        .filter(|token| token.kind != Kind::Comment)
        .collect()
}

pub fn all(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut at, mut line) = (0, 1);
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        line += text[at..start].matches('\n').count();
        let (kind, length) = first_token(rest)?;
        let token = Token {
            kind,
            text: &rest[..length],
            start,
            line,
        };
        line += token.text.matches('\n').count();
        at = token.end();
        Some(token)
    })
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let through = |from: usize, closer: &str| {
        text[from..]
            .find(closer)
            .map_or(text.len(), |at| from + at + closer.len())
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    Some(match first {
        '/' if text.starts_with("//") => (Kind::Comment, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => (Kind::Comment, through(2, "*/")),
        '"' if text.starts_with("\"\"\"") => (Kind::Text, through(3, "\"\"\"")),
        '"' => (Kind::Text, quoted_length(text, '"')),
        '\'' => (Kind::Char, quoted_length(text, '\'')),
        '.' if text.starts_with("...") => (Kind::Symbol, 3),
        _ if text
            .strip_prefix('.')
            .unwrap_or(text)
            .starts_with(|c: char| c.is_ascii_digit()) =>
        {
            let signed_exponent = |at: usize, c: char| {
                matches!(c, '+' | '-')
                    && text[..at].ends_with(['e', 'E'])
                    && !text.starts_with("0x")
            };
            let end = text
                .char_indices()
                .find(|(at, c)| !(is_word(*c) || *c == '.' || signed_exponent(*at, *c)));
            (Kind::Number, end.map_or(text.len(), |(at, _)| at))
        }
        _ if is_word(first) => (Kind::Word, text.find(|c| !is_word(c)).unwrap_or(text.len())),
        _ => (Kind::Symbol, first.len_utf8()),
    })
}

/// A literal that is never closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = true;
    for (at, c) in text.char_indices() {
        if c == '\n' {
            return at;
        } else if c == quote && !escaped {
            return at + 1;
        }
        escaped = c == '\\' && !escaped;
    }
    text.len()
}
