//! Marks and feedback as data, format version 1. These types are the JSON report: a field may be
//! added, but none renamed or removed.

mod cause;
mod document;
mod finding;
mod ledger;
mod remarks;
mod staff;
mod trial;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::model::sandbox_level::SandboxLevel;
use crate::support::digest::Digest;
pub use cause::Cause;
pub use document::{Document, DocumentKind};
pub use finding::{DiffLine, DiffPart, DiffSide, Finding, LabelledText, SourceLocation};
pub use ledger::{Delivery, Ledger};
pub use remarks::{Deduction, LineComment};
pub use staff::{Cap, CapCondition, Deadline, HandIn, LatePenalty, Lms, ManualMark, Shard};
pub use trial::{Credit, SourceEdit, Trial, TrialKind};

pub const VERSION: u32 = 1;
/// The version of a saved file that holds a stale result, which an earlier release would take for
/// a current one.
pub const VERSION_WITH_STALE: u32 = 2;
/// The version of a saved file that holds a trial or a cause, which an earlier release would drop.
const VERSION_WITH_TRIALS: u32 = 3;
/// The same, for a deduction, a comment on lines or a decided flag.
pub const LATEST_VERSION: u32 = 4;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    /// The version of the grader.
    pub grader: String,
    pub sandbox: SandboxLevel,
    /// The part of the class that these results are for, if `--shard` was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub assignments: Vec<Assignment>,
    pub submissions: Vec<GradedSubmission>,
}

impl Results {
    /// Returns the first cause, if faults of the grader or the machine left nobody graded.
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

    pub fn assignment(&self, name: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|found| found.name == name)
    }

    /// Returns the submissions by assignment and student.
    pub fn submissions_by_key(&self) -> BTreeMap<(&str, &str), &GradedSubmission> {
        let submissions = self.submissions.iter();
        submissions.map(|graded| (graded.key(), graded)).collect()
    }

    /// Sets the version to the earliest that can hold these results.
    pub fn update_version(&mut self) {
        let sheets = self
            .submissions
            .iter()
            .flat_map(|graded| std::iter::once(&graded.sheet).chain(graded.earlier.as_deref()));
        self.version = sheets
            .map(ScoreSheet::oldest_version)
            .fold(VERSION, u32::max);
        let has_deductions = |assignment: &Assignment| !assignment.deductions.is_empty();
        let has_decisions = |graded: &GradedSubmission| !graded.decided_flags.is_empty();
        if self.assignments.iter().any(has_deductions) || self.submissions.iter().any(has_decisions)
        {
            self.version = LATEST_VERSION;
        }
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
    /// The students on the roster who handed in nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Where the download came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caps: Vec<Cap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Deadline>,
    /// The deductions that the rubric offers to those who mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<Deduction>,
    #[serde(skip)]
    pub ledger: Ledger,
}

/// The rubric that a stale result was graded by. Its caps and due time still hold for that result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EarlierRubric {
    pub rubric_hash: String,
    /// The fingerprint of the reference. It is empty if it is not known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reference_hash: String,
    pub toolchain: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caps: Vec<Cap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Deadline>,
}

/// One submission, with what only the staff may see beside the student's sheet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedSubmission {
    #[serde(flatten)]
    pub sheet: ScoreSheet,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_in: HandIn,
    /// The close calls that a person should look at.
    #[serde(default)]
    pub flags: Vec<Flag>,
    /// The flags that a person has looked at and decided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decided_flags: Vec<Flag>,
    /// The written work. It is `None` if the work was not read for it.
    #[serde(skip)]
    pub documents: Option<Vec<Document>>,
    /// The smallest failing hidden case of each check that has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<HiddenFinding>,
    /// The last sheet that had a score, if a fault has left this submission ungraded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Box<ScoreSheet>>,
    /// The score of the same submission at the commit that `--changed-since` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<BaseScore>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BaseScore {
    /// This is `None` if the submission was not there, or could not be graded.
    pub score: Option<Points>,
}

impl GradedSubmission {
    pub fn key(&self) -> (&str, &str) {
        (&self.sheet.assignment, &self.sheet.student)
    }

    /// Returns the fingerprint that a person's mark keeps. It is the sheet's `work`, and then a `+`
    /// and a fingerprint of the documents, if those are known.
    pub fn work_with_documents(&self) -> String {
        let Some(documents) = &self.documents else {
            return self.sheet.work.clone();
        };
        let content = |document: &Document| (document.stored_name.clone(), document.bytes);
        let mut contents = Vec::from_iter(documents.iter().map(content));
        contents.sort();
        format!(
            "{}+{}",
            self.sheet.work,
            &Digest::of(&contents).short()[..8]
        )
    }

    /// Returns whether this is the work that had the `fingerprint`, as far as both are known.
    pub fn is_same_work(&self, fingerprint: &str) -> bool {
        let own = self.work_with_documents();
        let mut parts = own.split('+').zip(fingerprint.split('+'));
        parts.all(|(own, other)| own == other)
    }

    /// Returns whether the grader or the machine kept it from being graded.
    pub fn has_fault(&self) -> bool {
        self.sheet
            .ungraded
            .as_ref()
            .is_some_and(|ungraded| !ungraded.refused)
    }

    pub fn into_last_scored_sheet(self) -> Option<Box<ScoreSheet>> {
        if self.sheet.score.is_some() {
            Some(self.sheet.into())
        } else {
            self.earlier
        }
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

/// All that a student may see. It holds no hidden input, answer or output unless the staff ask for
/// that, with `--reveal-hidden` or `appeal`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreSheet {
    pub assignment: String,
    pub student: String,
    /// For an LMS download, this and `lms_id` are the two parts of `student`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lms_id: Option<String>,
    /// The total after caps, lateness and a person's marks. It is `None` if the work is ungraded.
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
    pub late: Option<LatePenalty>,
    /// This is present if a person set the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<ManualMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
    /// Whether some check needs code that does not compile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub does_not_compile: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compile_errors: Vec<Finding>,
    /// The few small edits that make it compile, if some were found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Box<Trial>>,
    /// How its sound methods do, if small edits did not serve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub salvage: Option<Box<Trial>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The failing functions that other failing checks use, with the most at stake first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// What intake forgave or chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A fingerprint of the source that was graded.
    #[serde(default)]
    pub work: String,
    /// This is present if a run that lacked this submission had another rubric or reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stale: Option<Box<EarlierRubric>>,
    /// The PNG files that its checks' pictures name.
    #[serde(skip)]
    pub pngs: BTreeMap<String, Arc<[u8]>>,
    /// The text of each source file that was graded.
    #[serde(skip)]
    pub sources: Arc<BTreeMap<String, String>>,
}

impl ScoreSheet {
    /// Returns the score, unless some of it is still to come or it is stale.
    pub fn final_score(&self) -> Option<Points> {
        if self.pending == Points::ZERO && self.stale.is_none() {
            self.score
        } else {
            None
        }
    }

    fn oldest_version(&self) -> u32 {
        let has_misfit = self
            .compile_errors
            .iter()
            .any(|error| error.course_file.is_some());
        let has_deductions = |criterion: &CriterionResult| !criterion.deductions.is_empty();
        if !self.line_comments.is_empty() || self.criteria.iter().any(has_deductions) {
            LATEST_VERSION
        } else if has_misfit || self.trials().next().is_some() || !self.causes.is_empty() {
            VERSION_WITH_TRIALS
        } else if self.stale.is_some() {
            VERSION_WITH_STALE
        } else {
            VERSION
        }
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.repair.iter().chain(&self.salvage).map(Box::as_ref)
    }

    /// Returns the trial that got furthest, unless the sheet's own criteria already are its.
    pub fn uncredited_trial(&self) -> Option<&Trial> {
        match self.credit.as_ref().map(|credit| credit.kind) {
            None => self.trials().last(),
            Some(TrialKind::Repair) => self.salvage.as_deref(),
            Some(TrialKind::Salvage) => None,
        }
    }

    /// Returns its own checks, and then those of its trials.
    pub fn all_checks(&self) -> impl Iterator<Item = &CheckResult> {
        let tried = self.trials().flat_map(|trial| &trial.criteria);
        self.criteria
            .iter()
            .chain(tried)
            .flat_map(|criterion| &criterion.checks)
    }

    /// Returns the course's file that the code does not fit, if it has no errors of its own.
    pub fn unfitted_course_file(&self) -> Option<&str> {
        let files: Option<Vec<&str>> = self
            .compile_errors
            .iter()
            .map(|error| error.course_file.as_deref())
            .collect();
        files?.first().copied()
    }

    pub fn criterion(&self, id: &str) -> Option<&CriterionResult> {
        self.criteria.iter().find(|criterion| criterion.id == id)
    }

    pub fn max_with_extra_credit(&self) -> Points {
        self.criteria.iter().map(|criterion| criterion.max).sum()
    }

    pub fn has_persons_marks(&self) -> bool {
        self.marked.is_some()
            || self
                .criteria
                .iter()
                .any(|criterion| criterion.marked.is_some())
    }

    /// Returns whether a person has given a score or a deduction, which no trial includes.
    pub fn is_marked_by_a_person(&self) -> bool {
        let is_marked =
            |each: &CriterionResult| each.marked.is_some() || !each.deductions.is_empty();
        self.marked.is_some() || self.criteria.iter().any(is_marked)
    }

    /// Returns the reason that there is no score.
    pub fn why_ungraded(&self) -> Option<&Ungraded> {
        if self.score.is_none() {
            self.ungraded.as_ref()
        } else {
            None
        }
    }
}

impl CriterionResult {
    /// Returns whether points were lost. A criterion may lose some while others are still pending.
    pub fn has_lost(&self) -> bool {
        let is_loss = |status| matches!(status, Status::Partial | Status::Failed | Status::Blocked);
        match self.status {
            Status::Pending => self.checks.iter().any(|check| is_loss(check.status)),
            settled => is_loss(settled),
        }
    }

    /// Returns the points that a person's deductions take.
    pub fn deducted(&self) -> Points {
        self.deductions.iter().map(|given| given.points).sum()
    }

    /// Returns whether a person's score has taken the place of another that the checks gave.
    pub fn is_overridden(&self) -> bool {
        let automatic = self.marked.as_ref().and_then(|marked| marked.automatic);
        automatic.is_some_and(|automatic| self.score != Some(automatic - self.deducted()))
    }

    /// Returns the findings of the checks that lost points.
    pub fn failed_findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks
            .iter()
            .filter(|check| check.has_failed())
            .flat_map(|check| &check.findings)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ungraded {
    pub cause: String,
    /// Whether the submission could not be read. If not, the grader or the machine was at fault.
    pub refused: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedCap {
    pub max: Points,
    /// The total before the cap was applied.
    pub before: Points,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Partial,
    Failed,
    /// It earned nothing, because something that it needs failed.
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
    /// The score before caps. It is `None` if the criterion is pending or ungraded.
    pub score: Option<Points>,
    pub max: Points,
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// This is present if a person set the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<ManualMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The deductions that a person gave. They have been taken from the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<Deduction>,
    #[serde(default)]
    pub checks: Vec<CheckResult>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub title: String,
    pub status: Status,
    /// This is rounded for display. The criterion's score is worked out from the exact shares.
    pub score: Points,
    pub max: Points,
    /// Whether it needs code that does not compile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub does_not_compile: bool,
    /// What failing it took from the criterion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<CaseCounts>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "finding::read_with_kinds")]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The function of one of the sheet's causes, if this check fails and runs that function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uses: Option<String>,
    /// What a drawing check saw, right or wrong.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<PicturePair>,
}

impl CheckResult {
    /// Returns whether it was judged, and fell short in whole or in part.
    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Partial | Status::Failed)
    }

    /// Returns whether it could not be run, because the code does not compile.
    pub fn is_untested(&self) -> bool {
        self.does_not_compile && self.status == Status::Blocked
    }
}

/// A drawing beside the reference's. Each is a PNG file named after its content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PicturePair {
    /// A caption, such as `as it opens (500×400)`.
    pub label: String,
    pub expected: String,
    pub actual: String,
    pub right: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseCounts {
    pub total: usize,
    pub passed: usize,
    /// How many were not run, because an earlier case was stopped at a limit.
    pub skipped: usize,
    /// How many of the total are hidden.
    pub hidden: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    pub text: String,
    /// Whether it is about a person's mark or about lateness, and so goes when those change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about_marks: bool,
}

impl Flag {
    /// Returns a flag about the work as a whole.
    pub fn new(text: &str) -> Self {
        Self {
            criterion: None,
            text: crate::support::text::one_line(text),
            about_marks: false,
        }
    }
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
