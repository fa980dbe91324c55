//! A rubric, in two stages.
//!
//! A [`Rubric`] is what the instructor wrote, checked and known to be sound. Some of its cases may
//! still have to be generated, and some answers taken from the reference. The engine does that, and
//! makes a [`PreparedRubric`], in which every case is there with its answer. Only a prepared rubric
//! can be graded with.

mod behaviour;
mod drawing;
mod expectations;
mod file;
mod load;
mod prepared;
mod source_check;
mod suite;
mod units;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::languages::Language;
use crate::model::picture::Size;
use crate::model::points::Points;
use crate::model::results::{Cap, CapCondition, Deadline, Deduction};
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::limits::Limits;
use crate::syntax::SourceFile;
pub use behaviour::{
    Answer, Behaviour, CallRules, Case, ExitRule, Generator, InstructorProgram, Invocation,
    RunRules, WantedException, WrittenBehaviour, WrittenCase,
};
pub use drawing::{Drawing, WrittenDrawing};
pub use expectations::Expectations;
pub use file::Echo;
pub use load::{named_file_path, parse_generated};
pub use prepared::{
    BuiltProgram, PreparedBehaviour, PreparedCase, PreparedCheck, PreparedDrawing, PreparedKind,
    PreparedRubric,
};
pub use source_check::{Declaration, Formula, SourceCheck};
pub use suite::{PreparedSuite, Suite, TestList, WantedMember, WrittenSuite};

#[derive(Clone)]
pub struct Rubric {
    /// The assignment's name, which is the file's name without `.toml`.
    pub name: String,
    pub path: PathBuf,
    /// The hash of the rubric file and of every file that it names.
    pub digest: Digest,
    pub title: String,
    pub language: Language,
    pub build_limits: Limits,
    /// Each criterion comes after those that it needs.
    pub criteria: Vec<Criterion>,
    pub caps: Vec<Cap>,
    pub deadline: Option<Deadline>,
    /// What it costs to be marked on mended code. Without a cost, such code earns nothing.
    pub repair_cost: Option<Points>,
    /// The same, for the sound methods of a file that cannot be mended.
    pub salvage_cost: Option<Points>,
    pub spellings: Spellings,
    /// The course's own sources, which join every submission.
    pub supplied: Vec<SourceFile>,
    /// The supplied files that are neither source nor libraries.
    pub supplied_resources: Files,
    /// The mutants of the reference that rightly keep full marks.
    pub dismissals: Vec<Dismissal>,
    /// The folder where the reference solution is, or would be.
    pub reference: PathBuf,
}

/// The other accepted names for each member.
pub type Spellings = BTreeMap<String, Vec<String>>;

impl Rubric {
    pub fn max(&self) -> Points {
        max_of(&self.criteria)
    }

    /// Returns every check in the rubric's order, each with its criterion.
    pub fn checks(&self) -> impl Iterator<Item = (&Criterion, &Check)> {
        self.criteria
            .iter()
            .flat_map(|criterion| criterion.checks.iter().map(move |check| (criterion, check)))
    }

    /// Returns the ids of the criteria that a user named, and of all those that they need.
    pub fn criteria_needed_for(&self, names: &[String]) -> Result<BTreeSet<String>, Error> {
        let ids = self.criteria.iter().map(|criterion| criterion.id.as_str());
        let mut pending = Vec::new();
        for name in names {
            let Some(index) = ids.clone().position(|id| id.eq_ignore_ascii_case(name)) else {
                let problem = format!("{} has no criterion `{name}`", self.name);
                return Err(Error::input(problem, load::suggest(name, ids)));
            };
            pending.push(index);
        }
        let mut needed = BTreeSet::new();
        while let Some(index) = pending.pop() {
            let criterion = &self.criteria[index];
            if needed.insert(criterion.id.clone()) {
                pending.extend(&criterion.needs);
            }
        }
        Ok(needed)
    }

    /// Returns the names of all the programs and classes that the rubric looks for.
    pub fn names_looked_for(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from_iter(self.programs());
        for (_, check) in self.checks() {
            match &check.kind {
                CheckKind::Compiles { class }
                | CheckKind::Source(SourceCheck::Declare(Declaration { class, .. })) => {
                    names.extend(class.as_deref());
                }
                CheckKind::Behaviour(behaviour) => names.extend(behaviour.classes()),
                CheckKind::Draw(_) | CheckKind::Tests(_) | CheckKind::Source(_) => {}
            }
        }
        names
    }

    /// Returns a copy in which not compiling costs only the `compiles` checks: nothing needs
    /// those, and no cap follows.
    pub fn without_need_to_compile(&self) -> Self {
        let is_about_compiling = |check: &Check| matches!(check.kind, CheckKind::Compiles { .. });
        let mut copy = self.clone();
        copy.caps
            .retain(|cap| cap.condition != CapCondition::DoesNotCompile);
        for (criterion, original) in copy.criteria.iter_mut().zip(&self.criteria) {
            criterion
                .needs
                .retain(|index| !self.criteria[*index].checks.iter().any(is_about_compiling));
            for check in &mut criterion.checks {
                check
                    .needs
                    .retain(|index| !is_about_compiling(&original.checks[*index]));
            }
        }
        copy
    }

    /// Returns the deductions of all the criteria.
    pub fn deductions(&self) -> Vec<Deduction> {
        let criteria = self.criteria.iter();
        criteria.flat_map(|each| each.deductions.clone()).collect()
    }

    /// Returns the rules of the `tests` checks.
    pub fn suites(&self) -> impl Iterator<Item = &Suite> {
        self.checks().filter_map(|(_, check)| match &check.kind {
            CheckKind::Tests(suite) => Some(&suite.rules),
            _ => None,
        })
    }

    /// Returns the separate programs that the criteria name.
    pub fn programs(&self) -> Vec<&str> {
        let criteria = self.criteria.iter();
        distinct(criteria.filter_map(|criterion| criterion.program.as_deref()))
    }

    /// Returns every size that some check resizes `program` to, so that one run can serve them all.
    pub fn sizes_for(&self, program: Option<&str>) -> Vec<Size> {
        let mut sizes = Vec::new();
        for (criterion, check) in self.checks() {
            if let CheckKind::Draw(drawing) = &check.kind
                && criterion.program.as_deref() == program
            {
                sizes.extend(&drawing.rules.resize);
            }
        }
        distinct(sizes)
    }

    /// Returns a line of the rubric file as `path:line`, for a message.
    pub fn location_of(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }

    /// Returns `name` and its other accepted spellings.
    pub fn names_for<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let others = self.spellings.get(name).into_iter().flatten();
        std::iter::once(name)
            .chain(others.map(String::as_str))
            .collect()
    }
}

/// Returns what `criteria` are worth together. Extra credit is no part of a maximum.
pub fn max_of<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> Points {
    let required = criteria.into_iter().filter(|criterion| !criterion.extra);
    required.map(|criterion| criterion.points).sum()
}

/// Keeps the first of each item, in order.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

#[derive(Clone)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// Whether it is extra credit.
    pub extra: bool,
    /// Whether a person marks it. It then has no checks.
    pub manual: bool,
    /// The indexes of the criteria that must have full marks first.
    pub needs: Vec<usize>,
    pub hint: Option<String>,
    /// The one program that its checks look at, where an assignment has several.
    pub program: Option<String>,
    pub checks: Vec<Check>,
    /// What a person who marks it can choose from.
    pub deductions: Vec<Deduction>,
}

#[derive(Clone)]
pub struct Check {
    pub title: String,
    pub worth: Worth,
    /// Whether it earns its share of passed cases or members. Otherwise it is all or nothing.
    pub partial: bool,
    /// The indexes of the criterion's checks that must pass first.
    pub needs: Vec<usize>,
    pub hint: Option<String>,
    /// Its line in the rubric file.
    pub line: usize,
    pub kind: CheckKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Worth {
    Stated(Points),
    /// The check is worth an equal part of what the criterion's other checks leave.
    EqualPart,
    /// The check earns nothing, and failing it takes this much from the criterion.
    Penalty(Points),
}

#[derive(Clone)]
pub enum CheckKind {
    /// A `run` or a `call` check.
    Behaviour(WrittenBehaviour),
    Draw(WrittenDrawing),
    Tests(WrittenSuite),
    Compiles {
        class: Option<String>,
    },
    Source(SourceCheck),
}

/// Some mutants of the reference that no case is meant to catch.
#[derive(Clone)]
pub struct Dismissal {
    /// The file that they are in. Without one, they may be in any.
    pub file: Option<String>,
    /// The changed line must hold one of these texts.
    pub code: Vec<String>,
    /// The change must be one of these, unless there are none.
    pub changes: Vec<String>,
    /// The dismissal's line in the rubric file.
    pub line: usize,
}
