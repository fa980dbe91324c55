//! What a rubric looks for in a submission, as far as that helps to tell the submission's files and
//! methods apart. This is all that a project is told of its rubric.

use std::collections::BTreeSet;

use super::{Answer, Behaviour, Case, CheckKind, Invocation, PreparedRubric, Rubric};
use crate::support::blob::Files;
use crate::syntax::SourceFile;
use crate::syntax::constructs::words_in;

#[derive(Clone, Default)]
pub struct Expectations<'a> {
    /// The course's own sources, which join every submission.
    pub supplied: &'a [SourceFile],
    /// The course's other files, such as a Makefile.
    pub supplied_resources: Option<&'a Files>,
    /// The classes and modules that the checks name.
    pub classes: BTreeSet<&'a str>,
    /// The words in the course's public test files, which may name classes and modules too.
    pub words_in_tests: BTreeSet<&'a str>,
    /// Whether some check starts a whole program.
    pub runs_a_program: bool,
    /// Whether such a check gives the program input or arguments in a public case.
    pub gives_input: bool,
    /// The separate programs that the criteria name.
    pub programs: Vec<&'a str>,
    /// The methods that the first case of each check calls.
    pub called_methods: BTreeSet<&'a str>,
    /// What the program should print. Hidden cases are left out, so that a student's own check
    /// chooses the same entry point as the staff's.
    pub public_outputs: Vec<&'a str>,
    /// The inputs and the arguments of those cases, where they are text.
    pub public_inputs: Vec<&'a str>,
}

impl<'a> Expectations<'a> {
    /// Returns what is known before the reference has given its answers.
    pub fn of_written(rubric: &'a Rubric) -> Self {
        let mut expectations = Self::without_cases(rubric);
        for (_, check) in rubric.checks() {
            if let CheckKind::Behaviour(behaviour) = &check.kind {
                let cases = behaviour
                    .cases
                    .iter()
                    .map(|written| (&written.case, written.answer.as_ref()));
                expectations.add_cases(&behaviour.rules, cases);
            }
        }
        expectations
    }

    pub fn of_prepared(rubric: &'a PreparedRubric) -> Self {
        let mut expectations = Self::without_cases(&rubric.written);
        for behaviour in rubric.behaviours() {
            expectations.classes.extend(behaviour.classes());
            let cases = behaviour
                .cases
                .iter()
                .map(|prepared| (&prepared.case, Some(&prepared.answer)));
            expectations.add_cases(&behaviour.rules, cases);
        }
        expectations
    }

    fn without_cases(rubric: &'a Rubric) -> Self {
        Self {
            supplied: &rubric.supplied,
            supplied_resources: Some(&rubric.supplied_resources),
            classes: rubric.names_looked_for(),
            programs: rubric.programs(),
            words_in_tests: (rubric.suites())
                .filter(|suite| !suite.hidden)
                .flat_map(|suite| &suite.sources)
                .flat_map(|file| words_in(&file.text))
                .collect(),
            ..Self::default()
        }
    }

    fn add_cases(
        &mut self,
        rules: &'a Behaviour,
        mut cases: impl Iterator<Item = (&'a Case, Option<&'a Answer>)>,
    ) {
        match rules.invocation {
            Invocation::Run(_) => {
                self.runs_a_program = true;
                for (case, answer) in cases.filter(|(case, _)| !case.hidden) {
                    self.public_outputs.extend(answer.and_then(Answer::as_text));
                    self.public_inputs.extend(std::str::from_utf8(&case.input));
                    self.public_inputs
                        .extend(rules.args_for(case).iter().map(String::as_str));
                    self.gives_input |= !case.input.is_empty() || !rules.args_for(case).is_empty();
                }
            }
            Invocation::Call(_) => {
                if let Some((first, _)) = cases.next() {
                    self.called_methods.extend(first.script.methods());
                }
            }
        }
    }
}
