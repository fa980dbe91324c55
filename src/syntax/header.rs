//! Finds what a rubric asks a file's header to say, such as the author's name.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A name with no label is two to five words, of which the first and the last have a capital. In a
/// script without capitals, it is any words that start with two letters.
const UNLABELLED_NAME: &str = concat!(
    r"\p{Lu}[\p{L}'’.-]*(?: [\p{L}'’.-]+){0,3} (?:\p{Ll}+['’-])?\p{Lu}[\p{L}'’.-]+",
    r"|\p{Lo}{2,}(?: \p{Lo}+)*"
);
/// After a label, any word will do as a name.
const LABELLED_NAME: &str = r"\p{L}[\p{L}'’.-]+";

/// A value with no label is looked for among this many words at the start of a phrase.
const MAX_SEARCHED_WORDS: usize = 8;
/// Another item that stands beside that value may have this many words.
const MAX_NEIGHBOUR_WORDS: usize = 5;

/// These words come from a heading or a template, and are nobody's name or id.
const TEMPLATE_WORDS: &[&str] = &[
    "assignment",
    "class",
    "computer",
    "course",
    "date",
    "description",
    "due",
    "exercise",
    "file",
    "here",
    "homework",
    "id",
    "java",
    "lab",
    "name",
    "none",
    "problem",
    "program",
    "programming",
    "project",
    "purpose",
    "question",
    "science",
    "section",
    "semester",
    "title",
    "todo",
    "university",
    "your",
];

/// A season starts the name of a term, but may end a person's name.
const SEASONS: &[&str] = &["autumn", "fall", "spring"];
/// After one of these words, a label such as `name` is not about a person.
const NAMED_THINGS: &str =
    "assignment|class|course|exercise|file|lab|method|package|program|project";
/// Followed by one of these words, a label is only part of a sentence.
const LINKING_WORDS: &[&str] = &[
    "a", "and", "as", "for", "from", "in", "into", "of", "or", "that", "the", "then", "to", "with",
];

/// Computers are sold with accounts of these names, which an editor then gives as the author.
const ACCOUNT_NAMES: &[&str] = &[
    "acer",
    "admin",
    "administrador",
    "administrateur",
    "administrator",
    "apple",
    "asus",
    "dell",
    "desktop",
    "guest",
    "home",
    "hp",
    "huawei",
    "laptop",
    "lenovo",
    "mac",
    "macbook",
    "me",
    "msi",
    "owner",
    "pc",
    "root",
    "samsung",
    "student",
    "toshiba",
    "unknown",
    "user",
    "username",
    "usuario",
    "windows",
];
/// A value with no label is looked for in this many lines at each end of a comment.
const MAX_SEARCHED_LINES: usize = 100;
/// It is looked for in this many characters of each line.
const MAX_SEARCHED_CHARS: usize = 500;

/// Something that a header must say, with or without a label.
#[derive(Clone)]
pub struct HeaderItem {
    /// What feedback calls it, such as "your section".
    pub what: String,
    /// The pattern for a label followed by a value. An item without labels has none.
    labelled: Option<Regex>,
    /// The pattern for a text that is a value and nothing else.
    bare: Regex,
    is_name: bool,
}

impl HeaderItem {
    /// With no `pattern`, the item is a person's name.
    pub fn new(
        what: String,
        labels: &[String],
        pattern: Option<&str>,
    ) -> Result<Self, regex::Error> {
        let labelled = if labels.is_empty() {
            None
        } else {
            Some(labelled_value(labels, pattern.unwrap_or(LABELLED_NAME))?)
        };
        Ok(Self {
            what,
            labelled,
            is_name: pattern.is_none(),
            bare: Regex::new(&format!("^(?:{})$", pattern.unwrap_or(UNLABELLED_NAME)))?,
        })
    }

    /// Returns whether `comment` has one of the item's labels, followed by a value.
    pub fn is_labelled_in(&self, comment: &str) -> bool {
        let Some(labelled) = &self.labelled else {
            return false;
        };
        labelled
            .captures_iter(comment)
            .any(|found| self.is_value(&found, comment))
    }

    /// Returns whether what was `found` after a label in `comment` is this item's value.
    fn is_value(&self, found: &Captures<'_>, comment: &str) -> bool {
        let value = &found["value"];
        // In `Name of student: …`, the label goes on up to the colon.
        let after = &comment[found.get_match().end()..];
        let mut rest_of_line = after
            .chars()
            .take(MAX_SEARCHED_CHARS)
            .take_while(|next| *next != '\n');
        let is_prose = LINKING_WORDS.contains(&value) && !rest_of_line.any(|next| next == ':');
        let is_no_person = found.name("thing").is_some() || is_prose;
        !(has_template_word(value) || self.is_name && is_no_person)
    }

    /// Returns the labelled name in `comment`, if it has only such as look like a computer's account.
    pub fn account_name_in<'a>(&self, comment: &'a str) -> Option<&'a str> {
        let labelled = self.labelled.as_ref().filter(|_| self.is_name)?;
        let mut account = None;
        for found in labelled.captures_iter(comment) {
            let value = found.name("value")?;
            if !self.is_value(&found, comment) {
                continue;
            }
            // An editor fills in `@author` with the login, which is one word.
            let is_tag = comment[..found.get(0)?.start()].ends_with('@');
            let after_word = &comment[value.end()..];
            let is_one_word = !after_word
                .trim_start_matches([' ', '\t', ','])
                .starts_with(char::is_alphabetic);
            let has_case = value
                .as_str()
                .contains(|c: char| c.is_lowercase() || c.is_uppercase());
            let first_part = value.as_str().split(['-', '.']).next()?.to_lowercase();
            if !(ACCOUNT_NAMES.contains(&first_part.as_str()) || is_tag && is_one_word && has_case)
            {
                return None;
            }
            account = Some(value.as_str());
        }
        account
    }

    /// Returns the texts in `comment` that could be this item with no label. Each is a whole
    /// phrase, or shares its phrase only with others of `items`.
    pub fn bare_values_in(&self, comment: &str, items: &[Self]) -> Vec<String> {
        static PHRASE_BREAK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[\n\t,;:|/*()\[\]<>=~#•·–—]|\s-+\s|--|\s\s|\.(?:\s|$)")
                .expect("the pattern is fixed")
        });
        let others: Vec<&Self> = items.iter().filter(|item| item.what != self.what).collect();
        let mut text = without_stops_after_initials(&searched_part(comment));
        for labelled in others.iter().filter_map(|item| item.labelled.as_ref()) {
            text = labelled.replace_all(&text, "\n").into_owned();
        }
        if self.is_name {
            text = joined_to_other_labels(&text);
        }
        PHRASE_BREAK
            .split(&text)
            .flat_map(|phrase| self.bare_values_in_phrase(phrase, &others))
            .collect()
    }

    fn bare_values_in_phrase(&self, phrase: &str, others: &[&Self]) -> Vec<String> {
        let words: Vec<&str> = phrase.split_whitespace().collect();
        let searched = words.len().min(MAX_SEARCHED_WORDS);
        let mut values = Vec::new();
        for start in 0..searched {
            for end in start + 1..=searched {
                let value = words[start..end].join(" ");
                if self.bare.is_match(&value)
                    && !has_template_word(&value)
                    && are_only_items(&words[..start], others)
                    && are_only_items(&words[end..], others)
                {
                    values.push(value);
                }
            }
        }
        values
    }
}

/// Returns the start and the end of a comment, which bounds the search for values with no label.
fn searched_part(comment: &str) -> String {
    let mut lines: Vec<&str> = comment.lines().collect();
    if lines.len() > 2 * MAX_SEARCHED_LINES {
        lines.drain(MAX_SEARCHED_LINES..lines.len() - MAX_SEARCHED_LINES);
    }
    let mut part = String::new();
    for line in lines {
        part.extend(line.chars().take(MAX_SEARCHED_CHARS));
        part.push('\n');
    }
    part
}

/// Returns the pattern for any of `labels` followed by a value, which is captured as `value`.
fn labelled_value(labels: &[String], value_pattern: &str) -> Result<Regex, regex::Error> {
    let mut label_patterns: Vec<String> = labels
        .iter()
        .map(|label| regex::escape(label).replace(' ', "[ _-]?"))
        .collect();
    // The longest label is tried first, or the rest of it could be taken for the value.
    label_patterns.sort_by_key(|label| Reverse(label.len()));
    let any_label = label_patterns.join("|");
    Regex::new(&format!(
        r"(?i)\b(?<thing>(?:{NAMED_THINGS}) )??(?:{any_label})\b(?: is\b)?[^\w\n]*(?<value>{value_pattern})(?:[^\w'’]|$)"
    ))
}

/// Removes the colon after a label such as `Date`, so that its value is no phrase of its own.
fn joined_to_other_labels(comment: &str) -> String {
    static OTHER_LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let labels = format!("date|description|due|purpose|title|(?:{NAMED_THINGS})(?: name)?");
        Regex::new(&format!(r"(?i)\b({labels})[ \t]*:[ \t]*")).expect("the pattern is fixed")
    });
    OTHER_LABEL.replace_all(comment, "$1 ").into_owned()
}

/// The full stop after an initial is removed because it ends no phrase.
fn without_stops_after_initials(comment: &str) -> String {
    static INITIAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\p{Ll} \p{Lu}|[^\w ] *\p{Lu})\. (\p{Lu})").expect("the pattern is fixed")
    });
    INITIAL.replace_all(comment, "$1 $2").into_owned()
}

/// Returns whether `words` are nothing but values of some of `items`, each at most once.
fn are_only_items(words: &[&str], items: &[&HeaderItem]) -> bool {
    if words.is_empty() {
        return true;
    }
    for (index, item) in items.iter().enumerate() {
        let other_items = [&items[..index], &items[index + 1..]].concat();
        for length in 1..=words.len().min(MAX_NEIGHBOUR_WORDS) {
            let (value, rest) = words.split_at(length);
            if item.bare.is_match(&value.join(" ")) && are_only_items(rest, &other_items) {
                return true;
            }
        }
    }
    false
}

fn has_template_word(value: &str) -> bool {
    let value = value.to_lowercase();
    let mut words = value.split([' ', '.']).peekable();
    words.peek().is_some_and(|first| SEASONS.contains(first))
        || words.any(|word| TEMPLATE_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the header gives a name, a login and a section, in that order.
    fn found(header: &str) -> [bool; 3] {
        let item = |what: &str, labels: &str, pattern| {
            HeaderItem::new(
                what.to_owned(),
                &labels.split(',').map(str::to_owned).collect::<Vec<_>>(),
                pattern,
            )
            .unwrap()
        };
        let items = [
            item("name", "name,author", None),
            item("id", "id,user id", Some("[a-z][a-z0-9]+")),
            item("section", "section", Some("[TU]")),
        ];
        items.each_ref().map(|item| {
            item.is_labelled_in(header) || !item.bare_values_in(header, &items).is_empty()
        })
    }

    #[test]
    fn items_are_found_labelled_or_not() {
        for header in [
            "// Name: sample\n// UserID: SAMPLE1\n// section t",
            "/* José de la Muestra | jmuestra | Section U */",
            "// Sample Q. O'Student\n// sstudent\n// U",
            "// Sample Student sstudent T",
            "// Sample Fall sfall T",
            "// Name of student: sample\n// ID: sample1\n// Course section: T",
            "// Sample Student (sstudent) - Homework 3 - Section T.",
            "/** @author Sample Student, ID: sstudent Section: U */",
        ] {
            assert_eq!(found(header), [true; 3], "{header}");
        }
    }

    #[test]
    fn prose_and_empty_labels_are_not_items() {
        for header in [
            "// Name:\n// ID:\n// Section:",
            "// Name: Your Name Here  ID:  Section: A",
            "// Reads two numbers and says if they are close",
            "// Computer Science, Homework Three",
            "// Reads the name of a file",
            "// Program name: Calculator\n// Class name: Big Calculator",
            "// Name:\n// Date: March Third\n// Fall Term",
        ] {
            assert_eq!(found(header), [false; 3], "{header}");
        }
    }
}
