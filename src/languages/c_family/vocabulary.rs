//! The words of C and C++, for comparing programs. The two share one list, since a header may be in
//! either.

use super::mending::LEXICON;
use crate::languages::vocabulary::{Layout, Vocabulary};

pub static VOCABULARY: Vocabulary = Vocabulary {
    lexicon: &LEXICON,
    layout: Layout::OptionalBraces,
    control_words: "case catch default do switch try",
    defining_words: "class enum namespace struct union",
    keywords: "break cerr cin continue cout define delete endl EOF false goto new NULL operator \
        return sizeof stderr stdin stdout template throw true typedef",
    types: "auto bool char double float int int32_t int64_t long short signed size_t string \
        uint32_t uint64_t unsigned void",
    ignored_words: "const constexpr explicit extern inline override private protected public \
        register static std virtual volatile",
    ignored_statements: "endif ifdef ifndef include pragma using",
    synonyms: &[("nullptr", "NULL")],
    directive_start: Some("#"),
    ..Vocabulary::GENERAL
};
