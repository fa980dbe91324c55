//! Java's words, for comparing programs.

use super::syntax::tokens::LEXICON;
use crate::languages::vocabulary::{Layout, Vocabulary};

pub static VOCABULARY: Vocabulary = Vocabulary {
    lexicon: &LEXICON,
    layout: Layout::OptionalBraces,
    control_words: "case catch default do finally switch try",
    defining_words: "class enum interface",
    keywords: "assert break continue extends false implements instanceof new null return super throw \
        throws true",
    types: "boolean byte char double float int long short var void Boolean Byte Character Double \
        Float Integer Long Object Short String",
    ignored_words: "@ abstract final Override private protected public static synchronized",
    ignored_statements: "import package",
    entry_points: "main run call start toString equals hashCode compareTo compare iterator hasNext \
        next close paint paintComponent actionPerformed",
    ..Vocabulary::GENERAL
};
