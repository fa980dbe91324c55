//! Decides whether two ways of writing a name can be one person's.

use std::collections::BTreeSet;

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

/// Only whole words count, so `Li An` is no part of `Julian Smith`. Beside a whole word, one may be
/// cut short, as an initial is.
fn is_part_of(part: &str, whole: &str) -> bool {
    let (part, whole) = (plain_words(part), plain_words(whole));
    if part.is_empty() {
        return false;
    }
    let is_shortened = |word: &String| whole.iter().any(|full| full.starts_with(word.as_str()));
    let mut others = part.iter().filter(|word| !is_made_of(word, &whole));
    let has_all_words = match (others.next(), others.next()) {
        (None, _) => true,
        (Some(other), None) => part.len() > 1 && is_shortened(other),
        (Some(_), Some(_)) => false,
    };
    has_all_words
        || is_made_of(&part.concat(), &whole)
        || matches!(&whole[..], [run_together] if starts_with_name(run_together, &part))
}

/// Returns whether `letters` are some of the `words`, run together.
fn is_made_of(letters: &str, words: &[String]) -> bool {
    let mut word_ends = BTreeSet::from([0]);
    while let Some(end) = word_ends.pop_first() {
        if end == letters.len() {
            return true;
        }
        let next_words = words
            .iter()
            .filter(|word| letters[end..].starts_with(word.as_str()));
        word_ends.extend(next_words.map(|word| end + word.len()));
    }
    false
}

/// Canvas runs a name together with the family name first, so a middle name comes last.
fn starts_with_name(run_together: &str, words: &[String]) -> bool {
    words.len() > 1
        && (0..words.len()).any(|family_start| {
            let (given, family) = words.split_at(family_start);
            run_together.starts_with(&[family, given].concat().concat())
        })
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
