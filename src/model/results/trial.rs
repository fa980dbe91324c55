//! What code that does not compile would earn after some edits.

use serde::{Deserialize, Serialize};

use super::{Cause, CriterionResult, Finding};
use crate::model::points::Points;

/// The grading of an edited copy of a submission. All its line numbers are those of the original.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub edits: Vec<SourceEdit>,
    /// What the edited code would earn, before any cost and before lateness.
    pub score: Points,
    #[serde(default)]
    pub criteria: Vec<CriterionResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// The errors that are left, if there are several programs and not all could be mended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compile_errors: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceEdit {
    pub file: String,
    pub line: usize,
    pub description: String,
    /// That line as the edit leaves it, without its indentation.
    #[serde(default)]
    pub source: String,
}

/// Says that a sheet's criteria are those of a trial, because the rubric gives credit for that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Credit {
    #[serde(rename = "for")]
    pub kind: TrialKind,
    /// This is taken from the sum of the criteria, before any cap.
    pub cost: Points,
    /// What the code earns as it was handed in.
    pub as_handed_in: Points,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrialKind {
    /// Small slips were mended.
    Repair,
    /// The methods that have errors were set aside.
    Salvage,
}

impl SourceEdit {
    /// Returns the description after the line's number, as in "Line 22: add `;` at the end."
    pub fn instruction(&self) -> String {
        let mut characters = self.description.chars();
        let first = characters.next().unwrap_or_default().to_ascii_lowercase();
        format!("Line {}: {first}{}", self.line, characters.as_str())
    }
}
