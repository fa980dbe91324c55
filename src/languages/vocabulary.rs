//! What `grader similar` must know of a language to bring its programs to one plain form. It works
//! on tokens, so that code which does not compile is read as any other is.

use crate::syntax::tokens::{Lexicon, SingleQuotes, Token, TokenKind};

/// Each list of words has spaces between them.
pub struct Vocabulary {
    pub lexicon: &'static Lexicon,
    pub layout: Layout,
    /// The words that start a branch or a loop, other than `if`, `else`, `for` and `while`.
    pub control_words: &'static str,
    /// The words that come before the name of a new function or type.
    pub defining_words: &'static str,
    /// The other words that mean the same in every program.
    pub keywords: &'static str,
    /// The built-in types. They all count as one, since one is so easily swapped for another.
    pub types: &'static str,
    /// The words that can be added or left out at will.
    pub ignored_words: &'static str,
    /// A statement is left out if its first word is one of these.
    pub ignored_statements: &'static str,
    /// Each word on the left is read as the words on the right.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// The functions that the language or its library calls, though nothing in the program names them.
    pub entry_points: &'static str,
    /// The word for a method's own object.
    pub own_object: &'static str,
    /// The symbol that starts a statement which ends with its line, whatever the layout.
    pub directive_start: Option<&'static str>,
    /// Takes apart what follows `for`. It returns `None` for a loop that does not count.
    pub read_counting_loop: for<'a> fn(&[Token<'a>]) -> Option<CountingLoop<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Blocks are in braces, and a condition ends where its block starts.
    Braces,
    /// A condition is in round brackets, and a block of one statement needs no braces.
    OptionalBraces,
    /// A statement ends with its line, and blocks are indented.
    Indentation,
}

/// The parts of a `for` loop, as they would be written for a `while` loop.
pub struct CountingLoop<'a> {
    pub start: Vec<Token<'a>>,
    pub condition: Vec<Token<'a>>,
    pub step: Vec<Token<'a>>,
}

impl<'a> CountingLoop<'a> {
    /// Reads `start; condition; step`.
    pub fn of_three_parts(header: &[Token<'a>]) -> Option<Self> {
        let parts = Vec::from_iter(header.split(|token| token.text == ";"));
        let [start, condition, step] = parts[..] else {
            return None;
        };
        Some(Self {
            start: start.to_vec(),
            condition: condition.to_vec(),
            step: step.to_vec(),
        })
    }

    /// Makes the loop that takes `counter` from `first` to just before `end`.
    pub fn of_range(counter: Token<'a>, first: &[Token<'a>], end: &[Token<'a>]) -> Self {
        let symbol = |text| counter.replaced_by(TokenKind::Symbol, text);
        Self {
            start: [&[counter, symbol("=")], first].concat(),
            condition: [&[counter, symbol("<")], end].concat(),
            step: Vec::new(),
        }
    }
}

impl Vocabulary {
    /// This is for a language of which nothing is known, so it has what most languages share.
    pub const GENERAL: Self = Self {
        lexicon: &Lexicon {
            line_comment: "//",
            has_block_comments: true,
            long_quotes: &[],
            single_quotes: SingleQuotes::Text,
        },
        layout: Layout::Indentation,
        control_words: "case catch do switch try",
        defining_words: "class def func function",
        keywords: "break continue false new null return true",
        types: "",
        ignored_words: "const let var",
        ignored_statements: "import",
        synonyms: &[],
        entry_points: "main",
        own_object: "this",
        directive_start: None,
        read_counting_loop: |header| CountingLoop::of_three_parts(header),
    };
}
