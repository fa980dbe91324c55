//! A checked rubric. Past [`Rubric::load`] it is known to be sound, and nobody checks it again.
//! It knows nothing of submissions or of how anything is run.

mod cases;
mod checks;
mod file;
mod language;
mod late;
mod load;
mod reading;
mod units;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::compare::answer::Comparison;
use crate::compare::picture::Model;
use crate::languages::Language;
use crate::languages::features::{
    Calls, Declarations, ReadComments, ReadIdentifiers, ReadIndentation, TraceFormula, Windows,
};
use crate::model::observation::Value;
use crate::model::picture::Size;
use crate::model::points::Points;
use crate::model::results::{Cap, Deadline};
use crate::model::script::Script;
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::limits::Limits;
use crate::syntax::SourceFile;
use crate::syntax::constructs::Construct;
use crate::syntax::header::HeaderItem;
use crate::syntax::outline::Member;
pub use cases::parse_generated;
pub use file::Echo;

#[derive(Clone)]
pub struct Rubric {
    /// The assignment's name: the file's, without `.toml`.
    pub name: String,
    pub path: PathBuf,
    /// Of the file and of every file that it names.
    pub digest: Digest,
    pub title: String,
    pub language: Language,
    pub build_limits: Limits,
    /// Each after those that it needs.
    pub criteria: Vec<Criterion>,
    pub caps: Vec<Cap>,
    pub deadline: Option<Deadline>,
    /// Other accepted names for a member.
    pub spellings: Spellings,
    /// The course's own sources, which join every submission.
    pub supplied: Vec<SourceFile>,

    /// Mutants of the reference that rightly keep full marks.
    pub dismissals: Vec<Dismissal>,
    /// There if only some criteria are to be graded.
    pub focus: Option<Focus>,
    /// Where the reference solution is, or would be.
    pub reference: PathBuf,
}

impl Rubric {
    /// Extra credit is not part of the maximum.
    pub fn max(&self) -> Points {
        self.criteria
            .iter()
            .filter(|criterion| !criterion.extra)
            .map(|criterion| criterion.points)
            .sum()
    }

    pub fn expectations(&self) -> Expectations<'_> {
        let mut expectations = Expectations {
            supplied: &self.supplied,
            programs: self.programs(),
            ..Expectations::default()
        };
        for (_, check) in self.checks() {
            let Kind::Behaviour(behaviour) = &check.kind else {
                continue;
            };
            if let Some(first) = behaviour.cases.first() {
                expectations.called_methods.extend(first.script.methods());
            }
            for case in behaviour.cases.iter().filter(|case| !case.hidden) {
                if let (Style::Run(_), Some(Expect::Text(text))) = (&behaviour.style, &case.expect)
                {
                    expectations.public_outputs.push(text);
                }
            }
        }
        expectations
    }

    /// The criteria with these `ids`, and those that they need.
    pub fn focus_on(&self, ids: &[String], every_case: bool) -> Result<Focus, Error> {
        let mut criteria = Vec::new();
        for id in ids {
            let index = self
                .criteria
                .iter()
                .position(|criterion| criterion.id.eq_ignore_ascii_case(id));
            let help = || {
                reading::suggest(
                    id,
                    self.criteria.iter().map(|criterion| criterion.id.as_str()),
                )
            };
            criteria.push(index.ok_or_else(|| {
                Error::input(format!("{} has no criterion `{id}`", self.name), help())
            })?);
        }
        for index in (0..self.criteria.len()).rev() {
            if criteria.contains(&index) {
                criteria.extend(&self.criteria[index].needs);
            }
        }
        Ok(Focus {
            ids: criteria
                .into_iter()
                .map(|index| self.criteria[index].id.clone())
                .collect(),
            every_case,
        })
    }

    /// The programs and classes that it looks for.
    pub fn names(&self) -> BTreeSet<&str> {
        let classes = self.checks().flat_map(|(_, check)| match &check.kind {
            Kind::Declare(Declaration { class, .. }) | Kind::Compiles { class } => {
                Vec::from_iter(class.as_deref())
            }
            Kind::Behaviour(behaviour) => behaviour
                .cases
                .iter()
                .flat_map(|case| case.script.classes())
                .collect(),
            _ => Vec::new(),
        });
        classes.chain(self.programs()).collect()
    }

    pub fn checks(&self) -> impl Iterator<Item = (&Criterion, &Check)> {
        self.criteria
            .iter()
            .flat_map(|criterion| criterion.checks.iter().map(move |check| (criterion, check)))
    }

    /// The separate programs that the criteria name.
    pub fn programs(&self) -> Vec<&str> {
        let mut programs = Vec::new();
        for program in self
            .criteria
            .iter()
            .filter_map(|criterion| criterion.program.as_deref())
        {
            if !programs.contains(&program) {
                programs.push(program);
            }
        }
        programs
    }

    /// Every size that a check resizes `program` to. One run serves them all.
    pub fn sizes_for(&self, program: Option<&str>) -> Vec<Size> {
        let mut sizes = Vec::new();
        for (_, check) in self
            .checks()
            .filter(|(criterion, _)| criterion.program.as_deref() == program)
        {
            if let Kind::Draw(drawing) = &check.kind {
                let new: Vec<Size> = drawing
                    .resize
                    .iter()
                    .copied()
                    .filter(|size| !sizes.contains(size))
                    .collect();
                sizes.extend(new);
            }
        }
        sizes
    }

    /// `name` and its other accepted spellings.
    pub fn names_for<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        std::iter::once(name)
            .chain(
                self.spellings
                    .get(name)
                    .into_iter()
                    .flatten()
                    .map(String::as_str),
            )
            .collect()
    }
}

/// The other accepted names for each member.
pub type Spellings = BTreeMap<String, Vec<String>>;

/// What a rubric looks for in a submission, as far as that helps to tell its files apart.
#[derive(Default)]
pub struct Expectations<'a> {
    /// The course's own sources, which join every submission.
    pub supplied: &'a [SourceFile],
    /// The separate programs that the criteria name.
    pub programs: Vec<&'a str>,
    /// The methods that the checks call.
    pub called_methods: BTreeSet<&'a str>,
    /// What the program should print. Hidden cases are left out, so that a student's own check
    /// chooses the same entry point as the staff's.
    pub public_outputs: Vec<&'a str>,
}

/// A generator or a checker, which may be in another language than the submissions.
#[derive(Clone)]
pub struct InstructorProgram {
    pub source: SourceFile,
    pub language: Language,
}

#[derive(Clone)]
pub struct Focus {
    pub ids: Vec<String>,
    /// Report each case in full, hidden or not. It is for the staff alone.
    pub every_case: bool,
}

#[derive(Clone)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub extra: bool,
    /// Marked by a person. It has no checks.
    pub manual: bool,
    /// Indexes of the criteria that must have full marks first.
    pub needs: Vec<usize>,
    pub hint: Option<String>,
    /// The one program that its checks look at, where an assignment has several.
    pub program: Option<String>,
    pub checks: Vec<Check>,
}

#[derive(Clone)]
pub struct Check {
    pub title: String,
    pub worth: Worth,
    /// Whether it earns its share of passed cases or members, and not all or nothing.
    pub partial: bool,
    /// Indexes of the criterion's checks that must pass first.
    pub needs: Vec<usize>,
    pub hint: Option<String>,
    /// Its line in the rubric file.
    pub line: usize,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Worth {
    Stated(Points),
    /// An equal part of what the criterion's other checks leave.
    EqualPart,
    /// It earns nothing, and failing it takes this much from the criterion.
    Penalty(Points),
}

#[derive(Clone)]
pub enum Kind {
    Behaviour(Behaviour),
    Compiles {
        class: Option<String>,
    },
    Declare(Declaration),
    Forbid {
        constructs: Vec<Construct>,
        flag: Vec<Construct>,
    },
    Require {
        constructs: Vec<Construct>,
        within: Option<String>,
    },
    Formula(Formula),
    Draw(Drawing),
    Filenames,
    Header {
        items: Vec<HeaderItem>,
        read: ReadComments,
    },
    Indentation(ReadIndentation),
    Identifiers(ReadIdentifiers),
    Comments(ReadComments),
}

#[derive(Clone)]
pub struct Drawing {
    pub windows: &'static Windows,
    pub resize: Vec<Size>,
    /// How far an edge may be off, as a share of the window.
    pub tolerance: f64,
    pub limits: Limits,
    /// The reference as it opens and then at each size, once the rubric is prepared for grading.
    pub expected: Vec<Arc<Model>>,
}

/// A check that runs the student's code on cases.
#[derive(Clone)]
pub struct Behaviour {
    pub style: Style,
    pub cases: Vec<Case>,
    /// Emptied into `cases` when the rubric is prepared for grading.
    pub generators: Vec<Generator>,
    /// How many hidden cases a pack leaves out.
    pub withheld: usize,
    pub comparison: Comparison,
    pub keyboard: bool,
    pub limits: Limits,
}

impl Behaviour {
    pub fn input_file(&self) -> Option<&str> {
        match &self.style {
            Style::Run(run) => run.input_file.as_deref(),
            Style::Call(_) => None,
        }
    }

    /// Returns the command-line arguments of `case`.
    pub fn args_for<'a>(&'a self, case: &'a Case) -> &'a [String] {
        match &self.style {
            Style::Run(run) => case.args.as_ref().unwrap_or(&run.args),
            Style::Call(_) => &[],
        }
    }

    /// Returns the script of `case`, with `index_shift` added to the indexes in its call.
    pub fn shifted_script(&self, case: &Case, index_shift: i32) -> Script {
        match &self.style {
            Style::Run(_) => Script::default(),
            Style::Call(call) => (call.syntax.shift_indexes)(&case.script, index_shift),
        }
    }

    /// Shows a value as the language writes it. Only calls have values.
    pub fn show_value(&self, value: &Value) -> String {
        match &self.style {
            Style::Run(_) => String::new(),
            Style::Call(call) => (call.syntax.show_value)(value),
        }
    }

    /// Returns the classes that its cases name.
    pub fn classes(&self) -> Vec<&str> {
        let mut classes = Vec::new();
        for name in self.cases.iter().flat_map(|case| case.script.classes()) {
            if !classes.contains(&name) {
                classes.push(name);
            }
        }
        classes
    }

    pub fn checker(&self) -> Option<&InstructorProgram> {
        if let Style::Run(run) = &self.style {
            run.checker.as_deref()
        } else {
            None
        }
    }
}

#[derive(Clone)]
pub enum Style {
    Run(RunStyle),
    Call(CallStyle),
}

#[derive(Clone)]
pub struct RunStyle {
    pub args: Vec<String>,
    /// Where a case's input goes, if not to stdin.
    pub input_file: Option<String>,
    /// Where the answer is read from, if not from stdout.
    pub output_file: Option<String>,
    pub silent: bool,
    pub echo: Echo,
    pub exit: ExitRule,
    /// The instructor's program that judges the output, in place of a comparison.
    pub checker: Option<Arc<InstructorProgram>>,
}

#[derive(Clone)]
pub struct CallStyle {
    pub syntax: &'static Calls,
    /// What a case that has no `setup` or `call` of its own uses.
    pub setup: String,
    pub call: Option<String>,
    /// Compare what the call prints, not what it returns.
    pub prints: bool,
    /// What to add to the call's indexes in each accepted way of counting. The first is 0.
    pub index_shifts: Vec<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExitRule {
    Status(i32),
    /// Only the output counts, even if a crash or a hang follows it.
    Any,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Case {
    pub name: Option<String>,
    pub input: String,
    pub args: Option<Vec<String>>,
    pub files: BTreeMap<String, String>,
    pub script: Script,
    /// The reference fills this in where the rubric does not.
    pub expect: Option<Expect>,
    pub exit: Option<ExitRule>,
    pub hidden: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expect {
    Text(String),
    Value(Value),
    Throws(String),
}

/// A program beside the rubric that prints cases.
#[derive(Clone)]
pub struct Generator {
    pub program: InstructorProgram,
    /// The seed first.
    pub args: Vec<String>,
    pub hidden: bool,
}

#[derive(Clone)]
pub struct Declaration {
    pub syntax: &'static Declarations,
    /// The class to look in, or any class.
    pub class: Option<String>,
    pub not_in: Option<String>,
    pub parents: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Formula {
    pub trace: TraceFormula,
    pub class: String,
    pub method: String,
    pub operators: Vec<String>,
    /// The values that its parameter may rightly have.
    pub valid: Vec<i64>,
}

#[derive(Clone)]
pub struct Dismissal {
    pub file: Option<String>,
    /// Part of the line that is changed, and the changes meant; any, if there are none.
    pub code: Vec<String>,
    pub changes: Vec<String>,
    /// Its line in the rubric file.
    pub line: usize,
}
