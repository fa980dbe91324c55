//! What a person tells a student, beyond a score and a comment on a criterion.

use serde::{Deserialize, Serialize};

use crate::model::points::Points;

/// A comment with a cost, which is written once and given to many students.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deduction {
    /// The id of the criterion that it takes points from.
    pub criterion: String,
    pub id: String,
    pub points: Points,
    pub comment: String,
}

/// A comment on some lines of a source file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    pub file: String,
    pub first_line: usize,
    pub last_line: usize,
    pub comment: String,
    /// The lines as they were when the comment was written.
    pub code: String,
    /// Whether the work no longer has those lines. The place is then where they used to be.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub outdated: bool,
}

impl LineComment {
    /// Returns its place, as in `Main.java, lines 4 to 6`.
    pub fn place(&self) -> String {
        let (file, first, last) = (&self.file, self.first_line, self.last_line);
        if first == last {
            format!("{file}, line {first}")
        } else {
            format!("{file}, lines {first} to {last}")
        }
    }
}
