//! The checks that run a student's code on cases, which are `run` and `call`.

use std::fmt;

use super::{Echo, distinct};
use crate::compare::answer::Comparison;
use crate::languages::Language;
use crate::languages::features::Calls;
use crate::model::index_shift::IndexShift;
use crate::model::script::Script;
use crate::model::value::Value;
use crate::support::blob::{Blob, Files};
use crate::support::limits::Limits;
use crate::syntax::SourceFile;

/// Such a check as the instructor wrote it.
#[derive(Clone)]
pub struct WrittenBehaviour {
    pub rules: Behaviour,
    pub cases: Vec<WrittenCase>,
    /// The programs that print more cases.
    pub generators: Vec<Generator>,
    /// How many hidden cases were left out, if the rubric came from a pack.
    pub withheld: usize,
}

impl WrittenBehaviour {
    /// Returns the classes that its cases name, in order of first use.
    pub fn classes(&self) -> Vec<&str> {
        classes_named_in(self.cases.iter().map(|written| &written.case))
    }
}

pub(super) fn classes_named_in<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<&'a str> {
    let scripts: Vec<&Script> = cases.map(|case| &case.script).collect();
    let used = scripts.iter().flat_map(|script| script.classes());
    distinct(used.chain(scripts.iter().flat_map(|script| script.declared_types())))
}

#[derive(Clone)]
pub struct WrittenCase {
    pub case: Case,
    /// Without an answer here, the reference's is wanted.
    pub answer: Option<Answer>,
}

/// How a check's cases are run and compared.
#[derive(Clone)]
pub struct Behaviour {
    pub invocation: Invocation,
    pub comparison: Comparison,
    /// Whether stdin gives a line at a time, as a keyboard does.
    pub keyboard: bool,
    /// The seed for cases that have none of their own.
    pub seed: i64,
    /// The files that every case has in its working folder.
    pub data: Files,
    pub limits: Limits,
}

impl Behaviour {
    /// Returns the file that a case's input goes in, if it does not go to stdin.
    pub fn input_file(&self) -> Option<&str> {
        self.as_run()?.input_file.as_deref()
    }

    /// Returns the file that the answer is read from, if it is not printed or returned.
    pub fn output_file(&self) -> Option<&str> {
        self.as_run()?.output_file.as_deref()
    }

    pub fn checks_memory(&self) -> bool {
        self.as_run().is_some_and(|run| run.memcheck)
    }

    pub fn checker(&self) -> Option<&InstructorProgram> {
        self.as_run()?.checker.as_deref()
    }

    /// Returns the command-line arguments for `case`.
    pub fn args_for<'a>(&'a self, case: &'a Case) -> &'a [String] {
        match &self.invocation {
            Invocation::Run(run) => case.args.as_ref().unwrap_or(&run.args),
            Invocation::Call(_) => &[],
        }
    }

    /// Returns the script of `case`, with `index_shift` added to the indexes in its call.
    pub fn shifted_script(&self, case: &Case, index_shift: IndexShift) -> Script {
        match &self.invocation {
            Invocation::Run(_) => Script::default(),
            Invocation::Call(call) => (call.syntax.shift_indexes)(&case.script, index_shift),
        }
    }

    /// Shows a value as the language writes it. A whole program has no value to show.
    pub fn show_value(&self, value: &Value) -> String {
        match &self.invocation {
            Invocation::Run(_) => String::new(),
            Invocation::Call(call) => (call.syntax.show_value)(value),
        }
    }

    /// Returns the language's word for throwing an exception.
    pub fn throw_word(&self) -> &'static str {
        match &self.invocation {
            Invocation::Run(_) => "throw",
            Invocation::Call(call) => call.syntax.throw_word,
        }
    }

    fn as_run(&self) -> Option<&RunRules> {
        match &self.invocation {
            Invocation::Run(run) => Some(run),
            Invocation::Call(_) => None,
        }
    }
}

/// Whether a case runs the whole program or calls one method.
#[derive(Clone)]
pub enum Invocation {
    Run(RunRules),
    Call(CallRules),
}

#[derive(Clone)]
pub struct RunRules {
    /// The arguments for cases that have none of their own.
    pub args: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Whether the program must print nothing.
    pub silent: bool,
    pub echo: Echo,
    /// Whether a leak or a bad access fails a case.
    pub memcheck: bool,
    /// The rule for cases that have none of their own.
    pub exit: ExitRule,
    /// The instructor's program that judges the output, in place of a comparison.
    pub checker: Option<Box<InstructorProgram>>,
}

#[derive(Clone)]
pub struct CallRules {
    pub syntax: &'static Calls,
    /// The set-up for cases that have none of their own.
    pub setup: String,
    /// The call for cases that have none of their own.
    pub call: Option<String>,
    /// Whether to compare what the call prints, and not what it returns.
    pub prints: bool,
    /// The accepted ways of counting indexes. The first is the one that the cases are written for.
    pub index_shifts: Vec<IndexShift>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExitRule {
    Status(i32),
    /// Only the output counts, even if a crash or a hang follows it.
    Any,
}

/// What the student's code is given in one case.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Case {
    pub name: Option<String>,
    pub input: Blob,
    pub args: Option<Vec<String>>,
    /// More files for the working folder, from the keys `files` and `data`.
    pub files: Files,
    /// The statements of a `call` case. A `run` case has none.
    pub script: Script,
    pub exit: Option<ExitRule>,
    pub seed: Option<i64>,
    pub hidden: bool,
}

impl Case {
    pub fn has_same_input_as(&self, other: &Self) -> bool {
        self.input == other.input
            && self.args == other.args
            && self.files == other.files
            && self.script == other.script
            && self.seed == other.seed
    }
}

/// What a case must come to.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Text(String),
    /// Output that is not text, and must be the same byte for byte.
    Bytes(Blob),
    Value(Value),
    Throws(WantedException),
    /// There is no reference and no written answer, so the check's checker alone decides.
    LeftToChecker,
}

/// The exception that a call must throw.
#[derive(Debug, Clone, PartialEq)]
pub struct WantedException {
    /// Its type, or a type that it extends.
    pub name: String,
    /// Without this, any message will do.
    pub message: Option<String>,
}

impl WantedException {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            message: None,
        }
    }
}

impl fmt::Display for WantedException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.message {
            Some(message) => write!(f, "{} ({message})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

impl Answer {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the output that is wanted, whether or not it is text. Other answers have none.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            _ => &[],
        }
    }
}

/// A program beside the rubric that prints cases.
#[derive(Clone)]
pub struct Generator {
    pub program: InstructorProgram,
    /// The arguments, of which the first is the seed.
    pub args: Vec<String>,
    pub hidden: bool,
}

/// A generator or a checker, which may be in another language than the submissions.
#[derive(Clone)]
pub struct InstructorProgram {
    pub source: SourceFile,
    pub language: Language,
}
