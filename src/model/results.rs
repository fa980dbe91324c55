//! Marks and feedback as data, format version 1. These types are the JSON report: a field may be
//! added, but none renamed or removed.

mod finding;
mod staff;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::model::sandbox_level::SandboxLevel;
pub use finding::{Block, DiffLine, Finding, Part, Place, Side};
pub use staff::{Cap, CapCondition, Deadline, HandIn, Late, Lms, Marked, Shard};

pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    /// The version of the grader.
    pub grader: String,
    pub sandbox: SandboxLevel,
    /// With `--shard`: which part of the class this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub assignments: Vec<Assignment>,
    pub submissions: Vec<Graded>,
}

impl Results {
    /// The first cause, if faults of the grader or the machine left nobody graded.
    pub fn shared_fault(&self) -> Option<&str> {
        let causes: Option<Vec<&Ungraded>> = self
            .submissions
            .iter()
            .map(|graded| graded.sheet.ungraded.as_ref())
            .collect();
        causes?
            .into_iter()
            .find(|ungraded| !ungraded.refused)
            .map(|ungraded| ungraded.cause.as_str())
    }

    /// These results laid over `earlier` ones. Other assignments stay, and a fault of ours does not
    /// wipe out the mark that a student already had.
    pub fn over(&self, earlier: Self) -> Self {
        let mut all = self.clone();
        let is_new = |name: &str| {
            self.assignments
                .iter()
                .any(|assignment| assignment.name == name)
        };
        all.assignments.extend(
            earlier
                .assignments
                .into_iter()
                .filter(|assignment| !is_new(&assignment.name)),
        );
        let is_fault = |graded: &Graded| {
            graded
                .sheet
                .ungraded
                .as_ref()
                .is_some_and(|ungraded| !ungraded.refused)
        };
        let faults: Vec<usize> = (0..all.submissions.len())
            .filter(|index| is_fault(&all.submissions[*index]))
            .collect();
        for old in earlier.submissions {
            if !is_new(&old.sheet.assignment) {
                all.submissions.push(old);
            } else if let Some(index) = faults
                .iter()
                .find(|index| all.submissions[**index].key() == old.key())
            {
                let new = &mut all.submissions[*index];
                new.earlier = if old.sheet.score.is_some() {
                    Some(old.sheet.into())
                } else {
                    old.earlier
                };
            }
        }
        all.assignments.sort_by(|a, b| a.name.cmp(&b.name));
        all.submissions.sort_by(|a, b| a.key().cmp(&b.key()));
        all
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    pub rubric_hash: String,
    /// The compiler or interpreter, with its version.
    pub toolchain: String,
    /// Files among the submissions that belong to no student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unassigned: Vec<String>,
    /// Those on the roster who handed in nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Where the download came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caps: Vec<Cap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Deadline>,
}

/// One submission, with what only the staff may see beside the student's sheet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    #[serde(flatten)]
    pub sheet: Sheet,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_in: HandIn,
    /// Close calls, for a person to look at.
    #[serde(default)]
    pub flags: Vec<Flag>,
    /// The smallest failing hidden case of each check that has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<HiddenFinding>,
    /// For a submission that a fault left ungraded: the last sheet that had a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Box<Sheet>>,
    /// With `--changed-since`: the same submission at that commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Base>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Base {
    /// `None` if it was not there, or could not be graded.
    pub score: Option<Points>,
}

impl Graded {
    pub fn key(&self) -> (&str, &str) {
        (&self.sheet.assignment, &self.sheet.student)
    }

    /// Moves the hidden findings onto the sheet. Only the staff may ask for this.
    pub fn reveal_hidden(&mut self) {
        for HiddenFinding {
            criterion,
            check,
            mut finding,
        } in std::mem::take(&mut self.hidden)
        {
            let criterion = self
                .sheet
                .criteria
                .iter_mut()
                .find(|result| result.id == criterion);
            if let Some(check) = criterion.and_then(|criterion| criterion.checks.get_mut(check)) {
                check
                    .findings
                    .retain(|shown| !shown.stands_in_for_hidden_case());
                finding.message.insert_str(0, "In a hidden case: ");
                check.findings.push(finding);
            }
        }
    }
}

/// All that a student may see. No hidden input, answer or output is ever put into one, so anything
/// written from a sheet alone is safe to send.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub assignment: String,
    pub student: String,
    /// The two parts of `student`, for an LMS download.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lms_id: Option<String>,
    /// After caps, lateness and a person's marks. `None` if ungraded.
    pub score: Option<Points>,
    pub max: Points,
    /// The points that wait for a person.
    #[serde(default)]
    pub pending: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ungraded: Option<Ungraded>,
    pub criteria: Vec<CriterionResult>,
    /// The cap that lowered the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cap: Option<AppliedCap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    /// There if a person set the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<Marked>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// Some check needs code that does not compile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub does_not_compile: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compile_errors: Vec<Finding>,
    /// What intake forgave or chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A fingerprint of the source that was graded.
    #[serde(default)]
    pub work: String,
    /// The PNG files that its checks' pictures name.
    #[serde(skip)]
    pub pngs: BTreeMap<String, Arc<[u8]>>,
    /// The text of each source file that was graded.
    #[serde(skip)]
    pub sources: Arc<BTreeMap<String, String>>,
}

impl Sheet {
    /// The score, unless some of it is still to come.
    pub fn final_score(&self) -> Option<Points> {
        self.score.filter(|_| self.pending == Points::ZERO)
    }

    /// The maximum with extra credit.
    pub fn most(&self) -> Points {
        self.criteria.iter().map(|criterion| criterion.max).sum()
    }

    pub fn has_persons_marks(&self) -> bool {
        self.marked.is_some()
            || self
                .criteria
                .iter()
                .any(|criterion| criterion.marked.is_some())
    }

    /// Why there is no score.
    pub fn why_ungraded(&self) -> Option<&Ungraded> {
        self.ungraded.as_ref().filter(|_| self.score.is_none())
    }
}

impl CriterionResult {
    pub fn has_lost(&self) -> bool {
        matches!(
            self.status,
            Status::Partial | Status::Failed | Status::Blocked
        )
    }

    /// What its checks that lost points found.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.checks
            .iter()
            .filter(|check| matches!(check.status, Status::Partial | Status::Failed))
            .flat_map(|check| &check.findings)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ungraded {
    pub cause: String,
    /// The submission could not be read. Otherwise the fault was the grader's or the machine's.
    pub refused: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedCap {
    pub max: Points,
    /// The total without it.
    pub before: Points,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Partial,
    Failed,
    /// Not earned, because something that it needs failed.
    Blocked,
    /// A person must mark it.
    Pending,
    #[default]
    Ungraded,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CriterionResult {
    pub id: String,
    pub title: String,
    /// Before caps. `None` if pending or ungraded.
    pub score: Option<Points>,
    pub max: Points,
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// There if a person set the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<Marked>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default)]
    pub checks: Vec<CheckResult>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub title: String,
    pub status: Status,
    /// Rounded for show: the criterion's score is worked out from the exact shares.
    pub score: Points,
    pub max: Points,
    /// It needs code that does not compile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub does_not_compile: bool,
    /// What failing it took from the criterion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Tally>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "finding::read_with_kinds")]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// What a drawing check saw, right or wrong.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<PicturePair>,
}

/// A drawing beside the reference's. Each is a PNG file named after its content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PicturePair {
    /// Such as `as it opens (500×400)`.
    pub label: String,
    pub expected: String,
    pub actual: String,
    pub right: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub total: usize,
    pub passed: usize,
    /// Not run, because an earlier case was stopped at a limit.
    pub skipped: usize,
    /// How many of the total are hidden.
    pub hidden: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    pub text: String,
    /// It is about a person's mark or about lateness, and goes when those change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about_marks: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HiddenFinding {
    pub criterion: String,
    /// An index into the criterion's checks.
    pub check: usize,
    pub finding: Finding,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
