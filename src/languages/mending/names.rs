//! Mends words: misspelt, wrongly cased, run together, or taken from another language.

use super::punctuation::unclosed;
use super::{Code, Cost, Edit, Slip};
use crate::syntax::constructs::words_in;
use crate::syntax::tokens::TokenKind;

/// The words of a language. In each list, white space is between them.
pub struct Dictionary {
    pub keywords: &'static str,
    /// The names from its library that beginners use.
    pub library: &'static str,
    /// Each row has another language's words, with spaces between its tokens, and this one's.
    pub borrowed: &'static [(&'static str, &'static str)],
}

/// A word that occurs no more often than this may be a slip of the hand.
const MAX_USES_OF_SLIP: usize = 2;
const MAX_WORD_BYTES: usize = 60;

impl Dictionary {
    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords
            .split_whitespace()
            .any(|keyword| keyword == word)
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.keywords
            .split_whitespace()
            .chain(self.library.split_whitespace())
    }

    fn has(&self, word: &str) -> bool {
        self.words().any(|known| known == word)
    }

    /// Proposes edits to the words near a syntax error.
    pub fn near_error(&self, slip: &Slip<'_>) -> Vec<Edit> {
        let code = slip.code;
        let mut edits = Vec::new();
        for index in slip.nearby_tokens() {
            let word = code.text(index);
            let mut here = self.translations(slip, index);
            if code.is_word(index) && !self.has(word) {
                let rarity = if slip.count_of(word) <= MAX_USES_OF_SLIP {
                    2
                } else {
                    8
                };
                for keyword in self.keywords.split_whitespace() {
                    let cost = cost_of_respelling(word, keyword);
                    here.extend(
                        cost.map(|cost| code.replace(index..index + 1, keyword, cost + rarity)),
                    );
                }
                here.extend(self.splits(slip, index));
            }
            here.extend(splits_of_number(slip.code, index));
            here.iter_mut()
                .for_each(|edit| edit.cost += slip.distance_to(index));
            edits.extend(here);
        }
        edits
    }

    /// Proposes this language's way to write what starts at `index`, there and wherever it recurs.
    fn translations(&self, slip: &Slip<'_>, index: usize) -> Vec<Edit> {
        let code = slip.code;
        let mut edits = Vec::new();
        for (theirs, ours) in self
            .borrowed
            .iter()
            .filter(|row| code.has_phrase(index, row.0))
        {
            let length = theirs.split(' ').count();
            let mut starts = Vec::from_iter(code.all().filter(|at| code.has_phrase(*at, theirs)));
            starts.retain(|at| code.source_of(*at..at + length).lines().count() == 1);
            edits.extend(code.replace_each(&starts, length, ours, 1));
            edits.push(code.replace(index..index + length, ours, 2));
        }
        edits
    }

    /// Proposes to part a word that occurs once, if it ends with a known one.
    fn splits(&self, slip: &Slip<'_>, index: usize) -> Vec<Edit> {
        let word = slip.code.text(index);
        if slip.count_of(word) > 1 || word.len() > MAX_WORD_BYTES {
            return Vec::new();
        }
        let is_known = |part: &str| slip.count_of(part) > 0 || self.has(part);
        let mut edits = Vec::new();
        for (offset, _) in word.char_indices().skip(1) {
            let (start, end) = word.split_at(offset);
            if !is_known(end) && end.parse::<u64>().is_err() {
                continue;
            }
            let mut separators = Vec::new();
            if is_known(start) {
                separators.extend([
                    (" ", if self.is_keyword(start) { 3 } else { 7 }),
                    (".", 6),
                    (" = ", 8),
                    (", ", 12),
                ]);
            }
            for (opener, closer) in [("(", ")"), ("[", "]")] {
                if unclosed(slip, opener, closer) < 0 {
                    separators.push((opener, if is_known(start) { 0 } else { 2 }));
                }
            }
            for (separator, cost) in separators {
                edits.push(slip.code.replace(
                    index..index + 1,
                    &format!("{start}{separator}{end}"),
                    cost,
                ));
            }
        }
        edits
    }

    /// Proposes edits for a name that the compiler does not know, which is the token at `index`.
    /// Either this use of it is misspelt, or its declaration is.
    pub fn for_unknown_name(&self, slip: &Slip<'_>, index: usize) -> Vec<Edit> {
        let code = slip.code;
        let name = code.text(index);
        let mut edits = self.translations(slip, index);
        edits.extend(self.splits(slip, index));
        let mut uses = code.indexes_of(name);
        uses.retain(|at| *at == index || slip.lines_alike.contains(&code.line_of(*at)));
        let own_words = slip.word_counts.keys().copied();
        // Some compilers name a word that may be meant.
        let suggested = slip
            .message
            .split_once("did you mean")
            .map_or("", |(_, rest)| rest);
        for other in own_words
            .chain(self.words())
            .chain(words_in(suggested))
            .filter(|other| *other != name)
        {
            let Some(cost) = cost_of_respelling(name, other) else {
                continue;
            };
            let is_own = !self.has(other);
            let (count, other_count) = (slip.count_of(name), slip.count_of(other));
            // Two short names that are both in steady use are two variables, as `sum` and `num` are.
            let are_both_meant = is_own && name.len() <= 4 && count.min(other_count) > 1;
            if are_both_meant && !name.eq_ignore_ascii_case(other) {
                continue;
            }
            // The right spelling is the one that is used more, if only in comments and prompts.
            let mentions_of = |word: &str| {
                words_in(&code.file.text)
                    .filter(|found| *found == word)
                    .count()
            };
            let is_real_word = self.has(name) || slip.own.iter().any(|own| own.file.is_named(name));
            let is_other_rarer = is_own
                && (other_count < count
                    || other_count == count
                        && (is_real_word || mentions_of(other) < mentions_of(name)));
            edits.extend(code.replace_each(
                &uses,
                1,
                other,
                cost + if is_other_rarer { 4 } else { 1 },
            ));
            if is_own && (other_count == 1 || slip.is_in_course_file()) {
                edits.extend(renamings(slip, other, name, cost + 2));
            }
        }
        edits
    }
}

/// Proposes to part a number from a name that follows it at once, as in `2x`.
fn splits_of_number(code: &Code<'_>, index: usize) -> Vec<Edit> {
    let text = code.text(index);
    let Some(offset) = text
        .find(char::is_alphabetic)
        .filter(|_| code.is(index, TokenKind::Number))
    else {
        return Vec::new();
    };
    let (number, name) = text.split_at(offset);
    let edit_for = |(separator, cost)| {
        code.replace(
            index..index + 1,
            &format!("{number}{separator}{name}"),
            cost,
        )
    };
    [(" * ", 6), ("; ", 7), (", ", 9)].map(edit_for).into()
}

/// Proposes, for each of the student's files that has the word `old`, to write `new` throughout.
pub fn renamings(slip: &Slip<'_>, old: &str, new: &str, cost: Cost) -> Vec<Edit> {
    let files = slip.own.iter();
    files
        .filter_map(|code| code.replace_each(&code.indexes_of(old), 1, new, cost))
        .collect()
}

/// Returns `None` if the two words are too unlike for one to be a slip for the other.
pub fn cost_of_respelling(written: &str, meant: &str) -> Option<Cost> {
    if written.len().abs_diff(meant.len()) > 2 || written.len() > MAX_WORD_BYTES {
        return None;
    }
    // `x1` and `x2` are different things.
    let without_digits = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
    if written.len() == meant.len() && without_digits(written) == without_digits(meant) {
        return None;
    }
    let distance = strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase());
    let is_swap = written.chars().rev().eq(meant.chars());
    match (distance, written.len().max(meant.len())) {
        (0, _) => Some(0),
        (1, 2) if is_swap => Some(4),
        (1, 3..) => Some(2 + strsim::osa_distance(written, meant).min(2)),
        (2, 6..) => Some(9),
        _ => None,
    }
}
