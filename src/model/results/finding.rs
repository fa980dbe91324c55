//! What is wrong, as a report shows it.

use serde::{Deserialize, Serialize};

use super::is_default;

/// One thing that is wrong. Its texts hold no control characters but line ends and tabs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// The case: its input, files, arguments and set-up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Block>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// Other things that the program printed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<Block>,
    /// The likely cause, in a plain sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl Finding {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: crate::support::text::printable(message.as_ref()),
            ..Self::default()
        }
    }

    pub fn at(self, place: Option<Place>) -> Self {
        Self { place, ..self }
    }

    pub fn advising(self, advice: Option<String>) -> Self {
        Self {
            advice: advice.as_deref().map(crate::support::text::printable),
            ..self
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The path within the submission, with `/` between folders.
    pub file: String,
    pub line: usize,
    /// The text of that line, without its indentation.
    pub source: String,
    /// Where in `source` to point, in characters from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caret: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub label: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// In the expected text, or for the other sides in the actual one.
    pub number: usize,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// Lines left out.
    Gap,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed: bool,
}
