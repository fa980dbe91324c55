//! What the results keep so that a person's marks and lateness can be applied without grading
//! again.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Status;
use crate::model::points::Points;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// Who handed a submission in and when, as far as the download says.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    /// Other things that a gradebook may know the student by, such as an email address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Timestamp>,
    /// Whether the LMS calls it late, where it says that but no time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flagged_late: Option<bool>,
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub earlier_attempts: usize,
    /// How a feedback file's name must start for the LMS to take it back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub return_prefix: Option<String>,
}

/// A limit on the total, which applies under a condition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cap {
    pub max: Points,
    #[serde(rename = "if_nothing_from")]
    pub condition: CapCondition,
    pub reason: String,
}

/// Results format 1 stores this as a list of ids, in which an empty list means `DoesNotCompile`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub enum CapCondition {
    /// Some check needs code that does not compile.
    DoesNotCompile,
    /// The criteria with these ids all earn nothing.
    NothingFrom(Vec<String>),
}

impl From<Vec<String>> for CapCondition {
    fn from(ids: Vec<String>) -> Self {
        if ids.is_empty() {
            Self::DoesNotCompile
        } else {
            Self::NothingFrom(ids)
        }
    }
}

impl From<CapCondition> for Vec<String> {
    fn from(condition: CapCondition) -> Self {
        match condition {
            CapCondition::DoesNotCompile => Vec::new(),
            CapCondition::NothingFrom(ids) => ids,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deadline {
    pub due: jiff::ZonedDateTime,
    /// What each day that is begun costs. It is `None` if late work is not accepted.
    pub per_day: Option<Points>,
    /// The most that lateness costs.
    #[serde(rename = "most")]
    pub max_cost: Option<Points>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    /// How late it was, such as `2 days late`.
    pub reason: String,
    /// What it took from the total.
    pub cost: Points,
}

/// A mark that a person gave, beside what the grader had come to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ManualMark {
    pub automatic: Option<Points>,
    pub automatic_status: Status,
}

/// A part of a class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// The part's number, counted from 1.
    pub index: u32,
    pub count: u32,
    /// A fingerprint of who is in the whole class.
    pub class: String,
}
