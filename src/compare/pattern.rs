//! A pattern that selects lines. What a comparison ignores, its patterns ignore too.

use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};

#[derive(Debug, Clone)]
pub struct Pattern {
    written: String,
    /// The pattern for each combination of ignoring case and spaces. Each is made on first use.
    forms: Arc<[OnceLock<Result<Regex, String>>; 4]>,
}

impl Pattern {
    pub fn new(written: &str) -> Self {
        Self {
            written: written.to_owned(),
            forms: Arc::default(),
        }
    }

    /// The error says what is wrong with the pattern, without repeating it.
    pub fn regex(&self, ignore_case: bool, ignore_spaces: bool) -> &Result<Regex, String> {
        let form = usize::from(ignore_case) + 2 * usize::from(ignore_spaces);
        self.forms[form].get_or_init(|| {
            let written = if ignore_spaces {
                self.written.replace("\\ ", "").replace(' ', "")
            } else {
                self.written.clone()
            };
            let built = RegexBuilder::new(&written)
                .case_insensitive(ignore_case)
                .build();
            built.map_err(|error| {
                let message = error.to_string();
                message
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .replace("error: ", "")
            })
        })
    }
}
