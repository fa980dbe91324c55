//! Splits Java into tokens.

use crate::syntax::tokens::{self, Lexicon, SingleQuotes};
pub use crate::syntax::tokens::{Token, TokenKind};

pub static LEXICON: Lexicon = Lexicon {
    line_comment: "//",
    has_block_comments: true,
    single_quotes: SingleQuotes::Character,
    long_quotes: &["\"\"\""],
};

/// Returns the tokens other than comments.
pub fn code(text: &str) -> Vec<Token<'_>> {
    tokens::code(text, &LEXICON)
}

/// Returns every token, comments included.
pub fn all(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens::all(text, &LEXICON)
}
