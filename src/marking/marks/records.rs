//! The tables of the marks file. These types are its format, so renaming a field breaks users'
//! files.
//!
//! Version 1 has only `[[mark]]`, without `deductions`, `by` and `comment_by`.

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::model::results::Deduction;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Deduction(SavedDeduction),
    Mark(Mark),
    LineComment(SavedLineComment),
    Decision(Decision),
    Pair(PairDecision),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub assignment: String,
    pub student: String,
    /// The criterion's id. Without one, the mark is for the whole submission.
    pub criterion: Option<String>,
    /// The score, before any deductions.
    pub points: Option<Points>,
    /// The ids of the deductions that were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<String>,
    pub comment: Option<String>,
    /// The student's own due time, if there is an extension.
    pub due: Option<String>,
    /// The fingerprint of the work as it was when it was marked.
    pub work: Option<String>,
    pub by: Option<String>,
    /// Who wrote the comment, if that is not who gave the score or the extension.
    pub comment_by: Option<String>,
}

/// A deduction that was made while marking, or that takes the place of the rubric's with its id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedDeduction {
    pub assignment: String,
    pub criterion: String,
    pub id: String,
    pub points: Points,
    pub comment: String,
    /// A new deduction comes last, so that the number keys of the others stay as they are.
    #[serde(default)]
    pub order: u32,
    pub by: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedLineComment {
    pub assignment: String,
    pub student: String,
    pub file: String,
    pub first_line: usize,
    pub last_line: usize,
    /// The text of those lines, by which they are found again in work that has changed.
    pub code: String,
    pub comment: String,
    pub by: Option<String>,
}

/// Says that a person has looked at a flag.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub assignment: String,
    pub student: String,
    pub criterion: Option<String>,
    /// The flag's text.
    pub flag: String,
    /// Words for the other staff.
    pub note: Option<String>,
    /// The decision holds only for the work with this fingerprint.
    pub work: String,
    pub by: Option<String>,
}

/// What a person made of a pair from `grader similar`. It has no effect on any result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairDecision {
    pub assignment: String,
    pub student: String,
    /// The other student, or the known work.
    pub other: String,
    pub verdict: Ruling,
    pub note: Option<String>,
    /// The verdict holds only for the two programs with this fingerprint.
    pub work: String,
    pub by: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Dismissed,
    /// The pair is to be followed up.
    Noted,
}

/// What a record is about. A file has at most one record for each key, in the order of the keys.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordKey {
    assignment: String,
    student: String,
    subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// The mark for the criterion with this id, or for the total.
    Mark(Option<String>),
    Deduction {
        criterion: String,
        id: String,
    },
    Lines {
        file: String,
        first: usize,
        last: usize,
        code: String,
    },
    Flag {
        criterion: Option<String>,
        text: String,
    },
    /// The pair that the student makes with this other.
    Pair(String),
}

impl RecordKey {
    pub fn new((assignment, student): (&str, &str), subject: Subject) -> Self {
        Self {
            assignment: assignment.to_owned(),
            student: student.to_owned(),
            subject,
        }
    }

    /// Returns the lowest key that a record about this submission can have.
    pub fn first(assignment: &str, student: &str) -> Self {
        Self::new((assignment, student), Subject::Mark(None))
    }

    /// Names the record for a message, as in `q1 of ada`.
    pub fn describe(&self) -> String {
        let student = &self.student;
        match &self.subject {
            Subject::Mark(criterion) => {
                format!(
                    "{} of {student}",
                    criterion.as_deref().unwrap_or("the total")
                )
            }
            Subject::Deduction { criterion, id } => format!("the deduction {criterion}:{id}"),
            Subject::Lines { file, first, .. } => format!("{file}:{first} of {student}"),
            Subject::Flag { .. } => format!("a flag of {student}"),
            Subject::Pair(other) => format!("the pair of {student} and {other}"),
        }
    }
}

impl Record {
    pub fn key(&self) -> RecordKey {
        let subject = match self {
            Self::Mark(mark) => Subject::Mark(mark.criterion.clone()),
            Self::Deduction(deduction) => Subject::Deduction {
                criterion: deduction.criterion.clone(),
                id: deduction.id.clone(),
            },
            Self::LineComment(comment) => Subject::Lines {
                file: comment.file.clone(),
                first: comment.first_line,
                last: comment.last_line,
                code: comment.code.clone(),
            },
            Self::Decision(decision) => Subject::Flag {
                criterion: decision.criterion.clone(),
                text: decision.flag.clone(),
            },
            Self::Pair(pair) => Subject::Pair(pair.other.clone()),
        };
        RecordKey::new(self.submission_key(), subject)
    }

    /// Returns the assignment and the student. The student is empty for a deduction.
    pub fn submission_key(&self) -> (&str, &str) {
        match self {
            Self::Deduction(deduction) => (&deduction.assignment, ""),
            Self::Mark(mark) => (&mark.assignment, &mark.student),
            Self::LineComment(comment) => (&comment.assignment, &comment.student),
            Self::Decision(decision) => (&decision.assignment, &decision.student),
            Self::Pair(pair) => (&pair.assignment, &pair.student),
        }
    }

    pub(super) fn for_student(mut self, student: &str) -> Self {
        match &mut self {
            Self::Deduction(_) => {}
            Self::Mark(mark) => student.clone_into(&mut mark.student),
            Self::LineComment(comment) => student.clone_into(&mut comment.student),
            Self::Decision(decision) => student.clone_into(&mut decision.student),
            Self::Pair(pair) => student.clone_into(&mut pair.student),
        }
        self
    }

    pub(super) fn fits_version_1(&self) -> bool {
        self.as_mark().is_some_and(|mark| {
            mark.deductions.is_empty() && mark.by.is_none() && mark.comment_by.is_none()
        })
    }

    pub fn as_mark(&self) -> Option<&Mark> {
        match self {
            Self::Mark(mark) => Some(mark),
            _ => None,
        }
    }

    pub fn as_deduction(&self) -> Option<&SavedDeduction> {
        match self {
            Self::Deduction(deduction) => Some(deduction),
            _ => None,
        }
    }

    pub fn as_line_comment(&self) -> Option<&SavedLineComment> {
        match self {
            Self::LineComment(comment) => Some(comment),
            _ => None,
        }
    }

    pub fn as_pair(&self) -> Option<&PairDecision> {
        match self {
            Self::Pair(pair) => Some(pair),
            _ => None,
        }
    }

    pub fn as_decision(&self) -> Option<&Decision> {
        match self {
            Self::Decision(decision) => Some(decision),
            _ => None,
        }
    }
}

impl Mark {
    pub fn has_score(&self) -> bool {
        self.points.is_some() || !self.deductions.is_empty()
    }

    /// Returns the points and the deductions, as in `4, less vague`. It is empty if it has neither.
    pub fn describe_score(&self) -> String {
        let points = self.points.map(|points| points.to_string());
        let deductions = self.deductions.iter().map(|id| format!("less {id}"));
        Vec::from_iter(points.into_iter().chain(deductions)).join(", ")
    }

    pub fn comment_author(&self) -> Option<&String> {
        self.comment_by.as_ref().or(self.by.as_ref())
    }

    /// Puts the `marker`'s name to whatever differs from the `old` mark.
    pub(super) fn sign(&mut self, old: &Self, marker: &str) {
        let comment_author = if self.comment == old.comment {
            old.comment_author().cloned()
        } else {
            Some(marker.to_owned())
        };
        // An extension does nothing to a total that a person has set.
        let score = |mark: &Self| {
            let due = mark.due.clone().filter(|_| mark.points.is_none());
            (mark.describe_score(), due, mark.work.clone())
        };
        if !self.has_score() && self.due.is_none() {
            self.by.clone_from(&comment_author);
        } else if score(self) != score(old) {
            self.by = Some(marker.to_owned());
        }
        self.comment_by = comment_author
            .filter(|author| self.comment.is_some() && Some(author) != self.by.as_ref());
    }
}

impl PairDecision {
    /// Returns the verdict and the note, as in `dismissed: a lab pair`.
    pub fn describe(&self) -> String {
        let verdict = match self.verdict {
            Ruling::Dismissed => "dismissed",
            Ruling::Noted => "noted",
        };
        match &self.note {
            Some(note) => format!("{verdict}: {note}"),
            None => verdict.to_owned(),
        }
    }
}

impl SavedDeduction {
    pub fn to_deduction(&self) -> Deduction {
        Deduction {
            criterion: self.criterion.clone(),
            id: self.id.clone(),
            points: self.points,
            comment: self.comment.clone(),
        }
    }
}
