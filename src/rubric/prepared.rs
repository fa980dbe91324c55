//! A rubric that is ready to grade with. Every case is there with its answer, every drawing has its
//! pictures, and every checker is built.

use std::sync::Arc;

use super::behaviour::classes_named_in;
use super::{
    Answer, Behaviour, Case, Check, Criterion, Drawing, InstructorProgram, Invocation,
    PreparedSuite, Rubric, SourceCheck,
};
use crate::compare::picture::ReferencePicture;
use crate::languages::toolchain::Program;
use crate::model::index_shift::IndexShift;
use crate::model::script::Script;
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::Limits;
use crate::support::paths;

pub struct PreparedRubric {
    /// The rubric that this was prepared from, which has the points, the titles and the language.
    pub written: Rubric,
    /// One kind for each of the written checks, in their order.
    kinds: Vec<PreparedKind>,
    /// The names of the data files that the reference has and the course does not give out.
    pub reference_data: Vec<String>,
    /// A reason to doubt the reference's answers, which is flagged on every submission.
    pub doubt_about_answers: Option<String>,
    /// Why the reference could not be tried on the checks with `memcheck`, if it could not.
    pub fault_in_reference: Option<Fault>,
    /// The hash of all that it was prepared from, if that is known.
    pub fingerprint: Option<Digest>,
}

impl PreparedRubric {
    /// `kinds` must be those of `written.checks()`, in that order.
    pub fn new(written: Rubric, mut kinds: Vec<PreparedKind>) -> Self {
        assert_eq!(written.checks().count(), kinds.len());
        for kind in &mut kinds {
            if let PreparedKind::Behaviour(behaviour) = kind {
                behaviour
                    .cases
                    .iter_mut()
                    .for_each(PreparedCase::end_lines_as_output_does);
            }
        }
        Self {
            written,
            kinds,
            reference_data: Vec::new(),
            doubt_about_answers: None,
            fault_in_reference: None,
            fingerprint: None,
        }
    }

    /// Returns whether some check gives programs a file of this name, or asks them for one.
    pub fn gives_file(&self, name: &str) -> bool {
        let has_it = |files: &Files| files.keys().any(|path| paths::last_part(path) == name);
        let is_in_suite = |suite: &PreparedSuite| {
            has_it(&suite.rules.data)
                || suite
                    .rules
                    .files
                    .iter()
                    .any(|file| paths::last_part(&file.path) == name)
        };
        self.suites().any(is_in_suite)
            || self
                .behaviours()
                .any(|PreparedBehaviour { rules, cases, .. }| {
                    [rules.input_file(), rules.output_file()].contains(&Some(name))
                        || has_it(&rules.data)
                        || cases.iter().any(|prepared| has_it(&prepared.case.files))
                })
    }

    pub fn checks(&self) -> impl Iterator<Item = PreparedCheck<'_>> {
        let paired = self.written.checks().zip(&self.kinds);
        paired.map(|((criterion, written), kind)| PreparedCheck {
            criterion,
            written,
            kind,
        })
    }

    pub fn suites(&self) -> impl Iterator<Item = &PreparedSuite> {
        self.kinds.iter().filter_map(|kind| match kind {
            PreparedKind::Tests(suite) => Some(suite),
            _ => None,
        })
    }

    /// Returns the `run` and `call` checks.
    pub fn behaviours(&self) -> impl Iterator<Item = &PreparedBehaviour> {
        self.kinds.iter().filter_map(|kind| match kind {
            PreparedKind::Behaviour(behaviour) => Some(behaviour),
            _ => None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct PreparedCheck<'a> {
    pub criterion: &'a Criterion,
    pub written: &'a Check,
    pub kind: &'a PreparedKind,
}

pub enum PreparedKind {
    Behaviour(PreparedBehaviour),
    Draw(PreparedDrawing),
    Tests(PreparedSuite),
    Compiles { class: Option<String> },
    Source(SourceCheck),
}

pub struct PreparedBehaviour {
    pub rules: Behaviour,
    pub cases: Vec<PreparedCase>,
    pub checker: Option<Box<BuiltProgram>>,
}

impl PreparedBehaviour {
    /// Returns the classes that its cases name, in order of first use.
    pub fn classes(&self) -> Vec<&str> {
        classes_named_in(self.cases.iter().map(|prepared| &prepared.case))
    }

    /// Returns the ways of counting indexes to try, in order. If the rubric does not say which of
    /// several whole numbers are indexes, each choice among them is tried last, as a guess.
    pub fn index_shifts(&self) -> Vec<IndexShift> {
        const MAX_GUESSED_ARGUMENTS: u32 = 3;
        let Invocation::Call(call) = &self.rules.invocation else {
            return vec![IndexShift::default()];
        };
        let scripts = self.cases.iter().map(|prepared| &prepared.case.script);
        let numbers = scripts
            .map(Script::whole_number_arguments)
            .fold(0, |all, some| all | some);
        let mut shifts = call.index_shifts.clone();
        for shift in &call.index_shifts {
            if shift.arguments == IndexShift::ALL_ARGUMENTS
                && numbers.count_ones() <= MAX_GUESSED_ARGUMENTS
            {
                // This goes through each smaller set of the bits in `numbers`.
                let smaller = std::iter::successors(Some(numbers), |bits| {
                    Some(bits.checked_sub(1)? & numbers)
                });
                let guesses = smaller.filter(|bits| ![0, numbers].contains(bits));
                shifts.extend(guesses.map(|arguments| IndexShift {
                    arguments,
                    is_guess: true,
                    ..*shift
                }));
            }
        }
        shifts
    }

    pub fn hidden_count(&self) -> usize {
        self.cases
            .iter()
            .filter(|prepared| prepared.case.hidden)
            .count()
    }
}

#[derive(Debug)]
pub struct PreparedCase {
    pub case: Case,
    pub answer: Answer,
}

impl PreparedCase {
    /// On Windows no output keeps a `\r\n`, so an answer that has one could never be given.
    fn end_lines_as_output_does(&mut self) {
        if let Answer::Text(answer) = &mut self.answer {
            *answer = crate::support::text::undo_windows_line_ends(std::mem::take(answer));
        }
    }
}

pub struct PreparedDrawing {
    pub rules: Drawing,
    /// The reference's window as it opens, and then at each of the check's sizes.
    pub pictures: Vec<Arc<ReferencePicture>>,
}

/// An instructor's program that has compiled.
pub struct BuiltProgram {
    pub written: InstructorProgram,
    pub program: Program,
    /// The full name of its entry point.
    pub entry: String,
    /// The limits on each run of it.
    pub limits: Limits,
}
