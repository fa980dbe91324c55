//! Decides whether two ways of writing a name can be one person's.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Returns whether every word of one name is in the other. The order, accents and spaces do not
/// count, because each LMS changes those in its file names. A shared family name is not enough.
pub fn agree(first: &str, second: &str) -> bool {
    // Some systems drop an accented letter whole, and not just its accent.
    let ascii_only = |name: &str| name.nfc().filter(char::is_ascii).collect::<String>();
    is_part_of(first, second)
        || is_part_of(second, first)
        || is_part_of(&ascii_only(first), second)
        || is_part_of(&ascii_only(second), first)
}

fn is_part_of(part: &str, whole: &str) -> bool {
    let whole = plain_words(whole).concat();
    let words = plain_words(part);
    !words.is_empty() && words.iter().all(|word| whole.contains(word.as_str()))
}

/// Returns the words of a name, in lower case and without accents.
fn plain_words(name: &str) -> Vec<String> {
    let plain: String = name
        .nfkd()
        .filter(|c| !is_combining_mark(*c))
        .flat_map(char::to_lowercase)
        .collect();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
