//! The mistakes that have been found in a rubric file.

use std::collections::BTreeSet;

use super::TomlLocation;
use crate::support::error::LocatedMistake;
use crate::support::text;

pub const REGEX_HELP: &str = "put it in single quotes, and a backslash before any of \
                              ?*+.()[]|{} that is meant literally";

/// This is a set, since a mistake in a key that several checks inherit is found once for each.
#[derive(Default)]
pub struct Problems(BTreeSet<Problem>);

/// The offset is the first field, so that problems sort in the order of the file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    offset: usize,
    description: String,
    help: String,
}

impl Problems {
    pub fn add(
        &mut self,
        at: TomlLocation<'_>,
        description: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.0.insert(Problem {
            offset: at.offset,
            description: description.into(),
            help: help.into(),
        });
    }

    /// Adds a problem if `table` lacks `key`. The problem calls the table `subject`.
    pub fn require_key(
        &mut self,
        table: TomlLocation<'_>,
        key: &str,
        subject: &str,
        example: &str,
    ) {
        if !table.has(key) {
            self.add(
                table,
                format!("{subject} has no `{key}`"),
                format!("add a line such as `{key} = {example}`"),
            );
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the problems in the order of the file, each with its line in `source`.
    pub fn into_mistakes(self, source: &str) -> Vec<LocatedMistake> {
        let mistakes = self.0.into_iter().map(|problem| LocatedMistake {
            line: TomlLocation::without_value(problem.offset).line_in(source),
            problem: problem.description,
            help: problem.help,
        });
        mistakes.collect()
    }
}

/// Returns the help for a `word` that is not among the `choices`.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices = Vec::from_iter(choices);
    if let Some(nearest) = text::nearest(word, choices.iter().copied()) {
        format!("did you mean `{nearest}`?")
    } else if choices.is_empty() {
        "there are none to choose from before this line".to_owned()
    } else {
        format!("choose from {}", text::code_list(choices, "and"))
    }
}
