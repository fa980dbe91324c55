//! Python's words, for comparing programs.

use super::mending::LEXICON;
use crate::languages::vocabulary::{CountingLoop, Layout, Vocabulary};
use crate::syntax::tokens::{self, Token, TokenKind};

pub static VOCABULARY: Vocabulary = Vocabulary {
    lexicon: &LEXICON,
    layout: Layout::Indentation,
    control_words: "except finally try with",
    defining_words: "class def",
    keywords: "and as assert break continue del False in is lambda None not or raise return True \
        yield",
    types: "",
    ignored_words: "async await pass \\",
    ignored_statements: "from global import nonlocal",
    synonyms: &[("elif", "else if")],
    entry_points: "main run __init__ __str__ __repr__ __eq__ __lt__ __hash__ __len__ __iter__ __next__ __getitem__ __setitem__ __contains__ __add__",
    own_object: "self",
    directive_start: None,
    read_counting_loop,
};

/// Reads `counter in range(end)` and `counter in range(first, end)`.
fn read_counting_loop<'a>(header: &[Token<'a>]) -> Option<CountingLoop<'a>> {
    let [counter, word, function, opener, arguments @ .., closer] = header else {
        return None;
    };
    if [word, function, opener, closer].map(|token| token.text) != ["in", "range", "(", ")"] {
        return None;
    }
    let zero = counter.replaced_by(TokenKind::Number, "0");
    match tokens::split_outside_brackets(arguments, ",")[..] {
        [end] => Some(CountingLoop::of_range(*counter, &[zero], end)),
        [first, end, ..] => Some(CountingLoop::of_range(*counter, first, end)),
        [] => None,
    }
}
