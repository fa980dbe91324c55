//! A file as a row of tokens, and the simple edits that can be made to it.
//!
//! A token is known by its index. An index past either end is allowed wherever a token is only
//! looked at, and stands for a token with no text.

use std::ops::Range;

use super::{Cost, Edit};
use crate::model::build::CompileError;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::tokens::{self, Lexicon, Token, TokenKind};

pub const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
const MAX_QUOTED_CHARS: usize = 40;
const TAB_WIDTH: usize = 4;

pub struct Code<'a> {
    /// The index of the file in the project.
    pub index: usize,
    pub file: &'a SourceFile,
    pub lexicon: &'static Lexicon,
    /// The tokens other than comments.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Code<'a> {
    pub fn new(index: usize, file: &'a SourceFile, lexicon: &'static Lexicon) -> Self {
        let tokens = tokens::code(&file.text, lexicon);
        Self {
            index,
            file,
            lexicon,
            tokens,
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn text_before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |before| self.text(before))
    }

    pub fn is(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens
            .get(index)
            .is_some_and(|token| token.kind == kind)
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.is(index, TokenKind::Word)
    }

    /// Returns whether the token is a word or a literal.
    pub fn is_operand(&self, index: usize) -> bool {
        index < self.tokens.len() && !self.is(index, TokenKind::Symbol)
    }

    /// Returns whether the tokens from `index` on are those of `phrase`, which has spaces between them.
    pub fn has_phrase(&self, index: usize, phrase: &str) -> bool {
        phrase
            .split(' ')
            .zip(index..)
            .all(|(text, at)| self.text(at) == text)
    }

    pub fn indexes_of(&self, text: &str) -> Vec<usize> {
        self.all()
            .filter(|index| self.text(*index) == text)
            .collect()
    }

    pub fn line_of(&self, index: usize) -> usize {
        let token = self.tokens.get(index).or(self.tokens.last());
        token.map_or(1, |token| token.line)
    }

    pub fn tokens_on(&self, line: usize) -> Range<usize> {
        let first_from = |line: usize| self.tokens.partition_point(|token| token.line < line);
        first_from(line)..first_from(line + 1)
    }

    /// Returns the tokens that are on the same line as this one.
    pub fn line_around(&self, index: usize) -> Range<usize> {
        self.tokens_on(self.line_of(index))
    }

    /// Returns whether a `;` or a brace comes just before the token.
    pub fn follows_statement(&self, index: usize) -> bool {
        [";", "{", "}"].contains(&self.text_before(index))
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.line_of(index - 1) < self.line_of(index)
    }

    pub fn ends_line(&self, index: usize) -> bool {
        index + 1 >= self.tokens.len() || self.starts_line(index + 1)
    }

    /// Returns the index of the token that an error points at or, failing that, of the one after.
    pub fn token_at(&self, error: &CompileError) -> usize {
        let line = self.file.line_span(error.line).unwrap_or_default();
        let mut characters = self.file.text[line.clone()].char_indices();
        let column = characters.nth(error.column.saturating_sub(1));
        let offset = column.map_or(line.end, |(within, _)| line.start + within);
        let index = self.tokens.partition_point(|token| token.end() <= offset);
        index.min(self.tokens.len().saturating_sub(1))
    }

    /// Returns the white space that starts a line.
    pub fn margin_of(&self, line: usize) -> &'a str {
        let text = self.file.line(line).unwrap_or_default();
        &text[..text.len() - text.trim_start().len()]
    }

    /// Returns the width of the margin of a token's line.
    pub fn indentation_at(&self, index: usize) -> usize {
        let blanks = self.margin_of(self.line_of(index)).chars();
        blanks
            .map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 })
            .sum()
    }

    /// Returns the index of the bracket that matches the one at `index`.
    pub fn partner_of(&self, index: usize) -> Option<usize> {
        let own = self.text(index);
        let (opener, closer) = BRACKETS
            .into_iter()
            .find(|pair| own == pair.0 || own == pair.1)?;
        let mut depth = 0;
        let is_balanced = |at: &usize| {
            depth += self.surplus_of(opener, closer, *at..at + 1);
            depth == 0
        };
        if own == opener {
            (index..self.tokens.len()).find(is_balanced)
        } else {
            (0..=index).rev().find(is_balanced)
        }
    }

    /// Returns how many more openers than closers there are among these tokens.
    pub fn surplus_of(&self, opener: &str, closer: &str, among: Range<usize>) -> isize {
        let weight = |index| {
            isize::from(self.text(index) == opener) - isize::from(self.text(index) == closer)
        };
        among.map(weight).sum()
    }

    /// Returns the source from the first of these tokens to the last. There must be at least one.
    pub fn source_of(&self, tokens: Range<usize>) -> &'a str {
        &self.file.text[self.span_of(tokens)]
    }

    fn span_of(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    /// Returns an edit that still needs its description.
    pub fn change(&self, span: Range<usize>, text: &str, cost: Cost) -> Edit {
        Edit {
            file: self.index,
            line: self.file.line_at(span.start),
            changes: vec![(span, text.to_owned())],
            description: String::new(),
            is_one_of_several: false,
            cost,
        }
    }

    pub fn insert_after(&self, index: usize, text: &str, cost: Cost) -> Edit {
        let end = self.tokens[index].end();
        let place = if self.ends_line(index) {
            "at the end".to_owned()
        } else {
            format!("after {}", self.quoted_up_to(index))
        };
        self.change(end..end, text, cost)
            .described(format!("Add {} {place}.", quoted(text)))
    }

    pub fn insert_before(&self, index: usize, text: &str, cost: Cost) -> Edit {
        let start = self.tokens[index].start;
        let description = format!("Add {} before {}.", quoted(text), quoted(self.text(index)));
        self.change(start..start, text, cost).described(description)
    }

    /// Adds a whole line above the line of this number, which may be the one after the last.
    pub fn insert_line(&self, line: usize, text: &str, cost: Cost) -> Edit {
        let end = self.file.text.len();
        let edit = match self.file.line_span(line) {
            Some(span) => self.change(span.start..span.start, &format!("{text}\n"), cost),
            None => self.change(end..end, &format!("\n{text}\n"), cost),
        };
        Edit { line, ..edit }.described(format!("Add the line {} here.", quoted(text)))
    }

    pub fn remove(&self, tokens: Range<usize>, cost: Cost) -> Edit {
        let place = if self.starts_line(tokens.start) {
            String::new()
        } else if self.ends_line(tokens.end - 1) {
            " at the end".to_owned()
        } else {
            format!(" after {}", self.quoted_up_to(tokens.start - 1))
        };
        let description = format!(
            "Remove the {}{place}.",
            quoted(self.source_of(tokens.clone()))
        );
        let mut span = self.span_of(tokens.clone());
        if self.is_word(tokens.start) && self.file.text[span.end..].starts_with(' ') {
            span.end += 1;
        }
        // What stood on the two sides must not run together into one word, or into a comment.
        let joins = |character: char| character.is_alphanumeric() || "_/*".contains(character);
        let would_join = self.file.text[..span.start].ends_with(joins)
            && self.file.text[span.end..].starts_with(joins);
        self.change(span, if would_join { " " } else { "" }, cost)
            .described(description)
    }

    pub fn replace(&self, tokens: Range<usize>, text: &str, cost: Cost) -> Edit {
        let old = quoted(self.source_of(tokens.clone()));
        let description = format!("Write {} in place of {old}.", quoted(text));
        self.change(self.span_of(tokens), text, cost)
            .described(description)
    }

    /// Replaces `length` tokens from each of the `starts`, which are places with the same text.
    pub fn replace_each(
        &self,
        starts: &[usize],
        length: usize,
        text: &str,
        cost: Cost,
    ) -> Option<Edit> {
        let mut apart = starts.to_vec();
        apart.dedup_by(|later, earlier| *later < *earlier + length);
        let each = apart
            .iter()
            .map(|start| self.replace(*start..start + length, text, cost));
        let mut edit = each.reduce(Edit::and)?;
        if apart.len() > 1 {
            edit.description.pop();
            edit.description += &format!(
                ", here and in {}.",
                text::count(apart.len() - 1, "more place")
            );
        }
        Some(edit)
    }

    /// Quotes a token with enough of what comes before it to be found on its line.
    fn quoted_up_to(&self, index: usize) -> String {
        let line = self.line_around(index);
        let is_clear = |start: &usize| {
            let line_text = self.source_of(line.clone());
            self.is_operand(*start)
                && line_text.matches(self.source_of(*start..index + 1)).count() == 1
        };
        let earliest = line.start.max(index.saturating_sub(5));
        let start = (earliest..=index).rev().find(is_clear).unwrap_or(earliest);
        quoted(self.source_of(start..index + 1))
    }
}

/// Puts a piece of code in backticks, for a description.
pub fn quoted(code: &str) -> String {
    format!(
        "`{}`",
        text::one_line(&text::clip(code.trim(), MAX_QUOTED_CHARS))
    )
}
