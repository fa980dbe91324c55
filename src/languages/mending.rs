//! Proposes small edits that may make code compile. Nothing here knows whether an edit works: the
//! engine tries each on the compiler. No proposal removes a statement.
//!
//! This folder has the proposals that suit several languages. Each language chooses among them, and
//! adds its own.

pub mod braces;
mod candidates;
pub mod characters;
mod code;
pub mod names;
pub mod punctuation;
pub mod quotes;
pub mod statements;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::build::CompileError;
use crate::syntax::SourceFile;
use crate::syntax::tokens::{Lexicon, TokenKind};
pub use candidates::Candidates;
pub use code::Code;

/// How a language's compile errors are mended.
pub struct Mending {
    pub lexicon: &'static Lexicon,
    /// How many edits may be tried on the compiler, for one program.
    pub attempts: usize,
    /// Returns the stage of compiling that reports this message, counted from 0. The errors of one
    /// stage hide those of the later ones.
    pub stage_of: fn(&str) -> usize,
    pub propose: fn(&Slip<'_>) -> Vec<Edit>,
    /// Returns an edit that replaces the body of the function around a line with one that throws.
    /// It first prints [`SET_ASIDE_MARK`] and the function's name on stderr, in case that is caught.
    pub set_aside: Option<fn(&Code<'_>, &CompileError) -> Option<Edit>>,
}

pub const SET_ASIDE_MARK: &str = "[set aside for its errors] ";

/// How unlikely an edit is to be what the student meant. The commonest slips cost 0 to 5, other
/// usual ones up to 15, and mere possibilities more.
pub type Cost = usize;

/// One change to one file, as a student would think of it.
#[derive(Debug, Clone)]
pub struct Edit {
    /// The index of the file in the project.
    pub file: usize,
    pub line: usize,
    /// The bytes to replace, in order, each with its new text.
    pub changes: Vec<(Range<usize>, String)>,
    /// A sentence that tells the student what to do on that line.
    pub description: String,
    pub cost: Cost,
    /// Whether the same error is expected to stay, until more edits of this kind are made.
    pub is_one_of_several: bool,
}

impl Edit {
    pub fn applied_to(&self, text: &str) -> String {
        let mut edited = String::new();
        let mut copied = 0;
        for (span, replacement) in &self.changes {
            edited.extend([&text[copied..span.start], replacement]);
            copied = span.end;
        }
        edited + &text[copied..]
    }

    pub fn described(self, description: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            ..self
        }
    }

    /// Adds the changes of `other`, which must not overlap this edit's.
    pub fn and(mut self, other: Self) -> Self {
        self.changes.extend(other.changes);
        self.changes.sort_by_key(|(span, _)| span.start);
        self
    }
}

/// The compiler's first error, with the code that it is about.
pub struct Slip<'a> {
    pub message: &'a str,
    /// The file that the error is in, which may be the course's.
    pub code: &'a Code<'a>,
    pub line: usize,
    /// The index of the token that the compiler points at.
    pub at: usize,
    /// The lines of that file that have the very same error.
    pub lines_alike: Vec<usize>,
    /// The student's files, which alone may be edited.
    pub own: &'a [Code<'a>],
    /// How often each word occurs in the code of all the files.
    pub word_counts: BTreeMap<&'a str, usize>,
}

impl Slip<'_> {
    pub fn is_in_course_file(&self) -> bool {
        self.code.index >= self.own.len()
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.message.contains(phrase))
    }

    pub fn count_of(&self, word: &str) -> usize {
        self.word_counts.get(word).copied().unwrap_or(0)
    }

    pub fn tokens_on_line(&self) -> Range<usize> {
        self.code.tokens_on(self.line)
    }

    /// Returns the tokens among which a slip that the parser stumbles on here is likely to be: those
    /// from the line of code before to the line after, but no more than a few dozen.
    pub fn nearby_tokens(&self) -> Range<usize> {
        const REACH: usize = 40;
        let own_line = self.tokens_on_line();
        let line_of = |index: usize| self.code.tokens.get(index).map(|token| token.line);
        let before = line_of(own_line.start.saturating_sub(1));
        let start = before.map_or(0, |line| self.code.tokens_on(line).start);
        let end = line_of(own_line.end).map_or(own_line.end, |line| self.code.tokens_on(line).end);
        start.max(self.at.saturating_sub(REACH))..end.min(self.at + REACH)
    }

    /// Returns what it adds to an edit's cost that it is at this token, and not at the error.
    pub fn distance_to(&self, index: usize) -> Cost {
        let is_on_later_line = self.code.line_of(index) > self.line && index > self.at + 1;
        self.at.abs_diff(index).div_ceil(3).min(6) + if is_on_later_line { 6 } else { 0 }
    }
}

impl Mending {
    /// Returns the edits to try for the first of `errors`, each of which comes with the index of its
    /// file. The first `own_count` of `files` are the student's.
    pub fn candidates(
        &self,
        files: &[&SourceFile],
        own_count: usize,
        errors: &[(usize, CompileError)],
    ) -> Candidates {
        let Some(&(index, ref error)) = errors.first() else {
            return Candidates::default();
        };
        let all: Vec<Code<'_>> = (files.iter().enumerate())
            .map(|(index, file)| Code::new(index, file, self.lexicon))
            .collect();
        let mut word_counts = BTreeMap::new();
        for token in all.iter().flat_map(|code| &code.tokens) {
            if token.kind == TokenKind::Word {
                *word_counts.entry(token.text).or_default() += 1;
            }
        }
        let alike = (errors.iter())
            .filter(|(file, other)| *file == index && other.message == error.message);
        let slip = Slip {
            message: &error.message,
            code: &all[index],
            line: error.line,
            at: all[index].token_at(error),
            lines_alike: alike.map(|(_, other)| other.line).collect(),
            own: &all[..own_count],
            word_counts,
        };
        let mut edits = (self.propose)(&slip);
        edits.retain(|edit| edit.file < own_count);
        Candidates::new(edits)
    }
}
