//! What one check came to, before any points are worked out.

use crate::model::picture::Png;
use crate::model::results::{CaseCounts, Finding, PicturePair};

/// The default is the verdict of a check that a fault left ungraded.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    pub outcome: Outcome,
    pub cases: Option<CaseCounts>,
    /// What the student is told.
    pub findings: Vec<Finding>,
    /// Whether the findings name a cause that has nothing to do with the problem's logic. The
    /// rubric's hint would then mislead.
    pub cause_is_known: bool,
    /// What the failure that the student is shown says of their functions.
    pub suspects: Suspects,
    /// The smallest hidden case that fails, which only the staff may see.
    pub hidden: Option<Finding>,
    /// What the instructor should look at.
    pub flags: Vec<String>,
    pub pictures: Vec<PicturePair>,
    /// The files that `pictures` name.
    pub pngs: Vec<Png>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    /// So many of the check's cases or members were right.
    Judged { right: usize, of: usize },
    /// What the check is about was not handed in.
    Absent,
    /// The grader cannot judge it, so a person must.
    Pending,
    /// The code that the check needs does not compile.
    DoesNotCompile,
    /// The grader or the machine failed.
    #[default]
    Ungraded,
}

/// The functions that a check's failure may lie in.
#[derive(Debug, Clone, Default)]
pub struct Suspects {
    /// The one function that the check is about, if it is about one.
    pub under_test: Option<FunctionName>,
    /// The functions that were called, as far as that bears on what went wrong.
    pub called: Vec<FunctionName>,
}

/// A function of the student's. Those of one name in one file count as one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FunctionName {
    /// The path of its file.
    pub file: String,
    /// This is empty for the statements outside all functions.
    pub name: String,
}

impl Verdict {
    pub fn with_outcome(outcome: Outcome) -> Self {
        Self {
            outcome,
            ..Self::default()
        }
    }

    pub fn passed() -> Self {
        Self::failing_for(Vec::new())
    }

    pub fn failed(finding: Finding) -> Self {
        Self::failing_for(vec![finding])
    }

    /// Returns a verdict that passes only if there are no `findings`.
    pub fn failing_for(findings: Vec<Finding>) -> Self {
        let right = usize::from(findings.is_empty());
        Self {
            findings,
            ..Self::with_outcome(Outcome::Judged { right, of: 1 })
        }
    }

    pub fn absent(finding: Finding) -> Self {
        Self {
            findings: vec![finding],
            ..Self::with_outcome(Outcome::Absent)
        }
    }

    pub fn pending(finding: Finding) -> Self {
        Self {
            findings: vec![finding],
            ..Self::with_outcome(Outcome::Pending)
        }
    }

    pub fn flagged(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    pub fn is_passed(&self) -> bool {
        matches!(self.outcome, Outcome::Judged { right, of } if right == of)
    }
}

impl FunctionName {
    pub fn new(file: &str, name: &str) -> Self {
        Self {
            file: file.to_owned(),
            name: name.to_owned(),
        }
    }
}
