//! Decides whether two ways of writing a name can be one person's.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Returns whether every word of one name is in the other. The order, accents and spaces do not
/// count, because each LMS changes those in its file names. A shared family name is not enough.
pub fn agree(on_work: &str, listed: &str) -> bool {
    let lacks_accented_letters =
        without_accented_letters(listed).is_some_and(|stripped| is_part_of(&stripped, on_work));
    is_part_of(listed, on_work)
        || lacks_accented_letters
        || (is_part_of(on_work, listed) && !is_one_short_word(on_work, listed))
}

/// A group that is called `A` or `Red` must not pass for everyone whose name has those letters.
fn is_one_short_word(on_work: &str, listed: &str) -> bool {
    let letter_count = |name: &str| plain_words(name).concat().chars().count();
    plain_words(on_work).len() == 1 && 2 * letter_count(on_work) <= letter_count(listed)
}

/// Some systems drop an accented letter whole, and not just its accent. Returns `None` if that
/// would drop a whole word.
fn without_accented_letters(name: &str) -> Option<String> {
    let stripped: String = name.nfc().filter(char::is_ascii).collect();
    (plain_words(&stripped).len() == plain_words(name).len()).then_some(stripped)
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
