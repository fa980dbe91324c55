//! What is wrong, as a report shows it.

use serde::{Deserialize, Deserializer, Serialize};

use super::is_default;

/// One thing that is wrong. Its texts hold no control characters but line ends and tabs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub message: String,
    /// Results format 1 has no field for this. [`read_with_kinds`] recovers it after reading.
    #[serde(skip)]
    pub kind: FindingKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<SourceLocation>,
    /// The case: its input, files, arguments and set-up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<LabelledText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// Other things that the program printed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<LabelledText>,
    /// The likely cause, in a plain sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// For a compiler's error, the name of the course's own file that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course_file: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FindingKind {
    /// The finding says what the mistake is.
    #[default]
    Mistake,
    /// The finding stands in for one that the student may not see.
    OnlyHiddenCaseFails,
}

/// In results format 1, this sentence is all that shows a finding to be of the kind
/// [`FindingKind::OnlyHiddenCaseFails`]. It is part of that format, and cannot be reworded in it.
const FORMAT_1_ONLY_HIDDEN_CASE_FAILS: &str =
    "A hidden case fails, though every case that you can see passes.";

const HIDDEN_CHECK_FAILS: &str = "A hidden case fails.";

impl Finding {
    /// Returns all that a student is told when no public case fails.
    pub fn only_hidden_case_fails() -> Self {
        let advice = "Look for inputs that the visible cases leave out.";
        Self {
            kind: FindingKind::OnlyHiddenCaseFails,
            ..Self::new(FORMAT_1_ONLY_HIDDEN_CASE_FAILS).advising(Some(advice.to_owned()))
        }
    }

    /// Returns all that a student is told of a check that has no public case.
    pub fn hidden_check_fails() -> Self {
        Self {
            message: HIDDEN_CHECK_FAILS.to_owned(),
            ..Self::only_hidden_case_fails()
        }
    }

    pub fn stands_in_for_hidden_case(&self) -> bool {
        self.kind == FindingKind::OnlyHiddenCaseFails
    }

    pub fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: crate::support::text::printable(message.as_ref()),
            ..Self::default()
        }
    }

    pub fn at(self, place: Option<SourceLocation>) -> Self {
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
pub struct SourceLocation {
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
pub struct LabelledText {
    pub label: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: DiffSide,
    /// The line's number in the expected text if that is its side, and otherwise in the actual
    /// text.
    pub number: usize,
    pub parts: Vec<DiffPart>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiffSide {
    Both,
    Expected,
    Actual,
    /// This stands for lines that are left out.
    Gap,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffPart {
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed: bool,
}

/// Reads a check's stored findings, and works out their kinds.
pub(super) fn read_with_kinds<'de, D: Deserializer<'de>>(
    stored: D,
) -> Result<Vec<Finding>, D::Error> {
    let mut findings = Vec::<Finding>::deserialize(stored)?;
    for finding in &mut findings {
        if [FORMAT_1_ONLY_HIDDEN_CASE_FAILS, HIDDEN_CHECK_FAILS].contains(&finding.message.as_str())
        {
            finding.kind = FindingKind::OnlyHiddenCaseFails;
        }
    }
    Ok(findings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::CheckResult;

    #[test]
    fn the_kind_of_a_finding_is_recovered_from_format_1() {
        let stored = r#"{ "title": "t", "status": "failed", "score": 0, "max": 1, "findings": [
            { "message": "A hidden case fails, though every case that you can see passes." },
            { "message": "The output is empty." }
        ] }"#;
        let check: CheckResult = serde_json::from_str(stored).unwrap();
        let kinds: Vec<FindingKind> = check.findings.iter().map(|finding| finding.kind).collect();
        assert_eq!(
            kinds,
            [FindingKind::OnlyHiddenCaseFails, FindingKind::Mistake]
        );
    }
}
