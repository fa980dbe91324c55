//! Rust's words, for comparing programs.

use crate::languages::vocabulary::{CountingLoop, Layout, Vocabulary};
use crate::syntax::tokens::{self, Lexicon, SingleQuotes, Token};

pub static VOCABULARY: Vocabulary = Vocabulary {
    lexicon: &Lexicon {
        line_comment: "//",
        has_block_comments: true,
        long_quotes: &[],
        single_quotes: SingleQuotes::CharacterOrLabel,
    },
    layout: Layout::Braces,
    control_words: "impl match",
    defining_words: "enum fn struct trait",
    keywords: "as break continue false in None return Self true",
    types: "bool char f32 f64 i8 i16 i32 i64 i128 isize str String u8 u16 u32 u64 u128 usize",
    ignored_words: "const let mut pub static",
    ignored_statements: "allow cfg derive mod use",
    synonyms: &[("loop", "while true")],
    entry_points: "main fmt drop eq cmp partial_cmp next from default add",
    own_object: "self",
    directive_start: Some("#"),
    read_counting_loop,
};

/// Reads `counter in first..end`.
fn read_counting_loop<'a>(header: &[Token<'a>]) -> Option<CountingLoop<'a>> {
    let [counter, word, range @ ..] = header else {
        return None;
    };
    match tokens::split_outside_brackets(range, "..")[..] {
        [first, end] if word.text == "in" => Some(CountingLoop::of_range(*counter, first, end)),
        _ => None,
    }
}
