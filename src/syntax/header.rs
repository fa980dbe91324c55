//! Finds what a rubric asks a file's header to say, such as the author's name.

use std::sync::LazyLock;

use regex::Regex;

/// Two to five words, of which the first and the last have a capital.
const FULL_NAME: &str = r"\p{Lu}[\p{L}'’.-]*(?: [\p{L}'’.-]+){0,3} (?:\p{Ll}+['’-])?\p{Lu}[\p{L}'’.-]+|\p{Lo}{2,}(?: \p{Lo}+)*";
/// After a label, any word will do.
const ANY_NAME: &str = r"\p{L}[\p{L}'’.-]+";

/// Words of a heading or a template, which are nobody's name or id.
const NOT_PERSONAL: &[&str] = &[
    "assignment",
    "class",
    "computer",
    "course",
    "date",
    "due",
    "exercise",
    "fall",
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
    "question",
    "science",
    "section",
    "semester",
    "spring",
    "todo",
    "university",
    "your",
];

/// Something that a header must say, with or without a label.
#[derive(Clone)]
pub struct HeaderItem {
    pub what: String,
    labelled: Option<Regex>,
    bare: Regex,
}

impl HeaderItem {
    /// With no `pattern`, the item is a person's name.
    pub fn new(
        what: String,
        labels: &[String],
        pattern: Option<&str>,
    ) -> Result<Self, regex::Error> {
        let mut labels: Vec<String> = labels
            .iter()
            .map(|label| regex::escape(label).replace(' ', "[ _-]?"))
            .collect();
        labels.sort_by_key(|label| std::cmp::Reverse(label.len()));
        let labelled = format!(
            r"(?i)\b(?:{})\b(?: is\b)?[^\w\n]*(?<value>{})(?:[^\w'’]|$)",
            labels.join("|"),
            pattern.unwrap_or(ANY_NAME)
        );
        Ok(Self {
            what,
            labelled: (!labels.is_empty())
                .then(|| Regex::new(&labelled))
                .transpose()?,
            bare: Regex::new(&format!("^(?:{})$", pattern.unwrap_or(FULL_NAME)))?,
        })
    }

    pub fn is_labelled_in(&self, comment: &str) -> bool {
        let mut found = self
            .labelled
            .iter()
            .flat_map(|labelled| labelled.captures_iter(comment));
        found.any(|found| is_personal(&found["value"]))
    }

    /// What could be this item in `comment` with no label: a phrase that stands by itself, or among
    /// only other `items`.
    pub fn bare_values_in(&self, comment: &str, items: &[Self]) -> Vec<String> {
        static BREAK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[\n\t,;:|/*()\[\]<>=~#•·–—]|\s-+\s|--|\s\s|\.(?:\s|$)")
                .expect("the pattern is fixed")
        });
        // The full stop of an initial ends no phrase.
        static INITIAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(\p{Ll} \p{Lu}|[^\w ] *\p{Lu})\. (\p{Lu})").expect("the pattern is fixed")
        });
        let mut text = INITIAL.replace_all(comment, "$1 $2").into_owned();
        for labelled in items
            .iter()
            .filter(|item| item.what != self.what)
            .filter_map(|item| item.labelled.as_ref())
        {
            text = labelled.replace_all(&text, "\n").into_owned();
        }
        let mut values = Vec::new();
        for phrase in BREAK.split(&text) {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            for (start, end) in (0..words.len().min(8))
                .flat_map(|start| (start + 1..=words.len().min(8)).map(move |end| (start, end)))
            {
                let others: Vec<&Self> =
                    items.iter().filter(|item| item.what != self.what).collect();
                let value = words[start..end].join(" ");
                if self.bare.is_match(&value)
                    && is_personal(&value)
                    && are_items(&words[..start], &others)
                    && are_items(&words[end..], &others)
                {
                    values.push(value);
                }
            }
        }
        values
    }
}

/// Whether `words` are nothing but some of `items`, each at most once.
fn are_items(words: &[&str], items: &[&HeaderItem]) -> bool {
    words.is_empty()
        || (0..items.len()).any(|first| {
            let rest = [&items[..first], &items[first + 1..]].concat();
            (1..=words.len().min(5)).any(|end| {
                items[first].bare.is_match(&words[..end].join(" "))
                    && are_items(&words[end..], &rest)
            })
        })
}

fn is_personal(value: &str) -> bool {
    !value
        .to_lowercase()
        .split([' ', '.'])
        .any(|word| NOT_PERSONAL.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of a name, a login and a section the header has.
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
        ] {
            assert_eq!(found(header), [false; 3], "{header}");
        }
    }
}
