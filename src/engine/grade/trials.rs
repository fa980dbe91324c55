//! Runs a check's cases.

use crate::engine::instructor_program;
use crate::engine::runner::{HiddenRequests, SubmissionRunner};
use crate::engine::target::CaseTarget;
use crate::judge::behaviour::{self, Reading, Trial};
use crate::judge::{Verdict, transcript};
use crate::languages::toolchain::Secrecy;
use crate::rubric::{Behaviour, Rubric, Style};
use crate::submission::project::Project;
use crate::support::error::Fault;

/// In a check that is scored by its share of cases, each skipped case loses points, so it is given
/// up on later than one that is already lost.
const STOPS_IN_PARTIAL_CHECK: usize = 3;

pub struct Trials<'a> {
    check: &'a Behaviour,
    partial: bool,
    target: CaseTarget,
    rubric: &'a Rubric,
    readings: Vec<Reading>,
}

impl<'a> Trials<'a> {
    pub fn new(
        rubric: &'a Rubric,
        check: &'a Behaviour,
        partial: bool,
        target: CaseTarget,
    ) -> Self {
        let shifts = if let Style::Call(call) = &check.style {
            call.index_shifts.as_slice()
        } else {
            &[0]
        };
        let readings = shifts
            .iter()
            .map(|shift| Reading {
                shift: *shift,
                trials: vec![None; check.cases.len()],
            })
            .collect();
        Self {
            check,
            partial,
            target,
            rubric,
            readings,
        }
    }

    /// Runs the cases not yet run, under each reading in turn until one passes them all.
    pub fn run(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        with_hidden: bool,
    ) -> Result<(), Fault> {
        let Self {
            check,
            target,
            rubric,
            ..
        } = self;
        let most_stops = if self.partial {
            STOPS_IN_PARTIAL_CHECK
        } else {
            1
        };
        let is_stop = |trial: &&Trial| !trial.passed && trial.seen.was_stopped();
        let checker = check
            .checker()
            .map(|checker| runner.context.checker(&checker.source))
            .transpose()?;
        // The checker has a runner of its own, since no process may hold both the student's code and the answers.
        let mut checking = SubmissionRunner::new(runner.context);
        let secrecies: &[Secrecy] = if with_hidden {
            &[Secrecy::Public, Secrecy::Hidden]
        } else {
            &[Secrecy::Public]
        };
        for reading in &mut self.readings {
            for secrecy in secrecies {
                while reading.trials.iter().flatten().filter(is_stop).count() < most_stops {
                    let waiting: Vec<usize> = (0..check.cases.len())
                        .filter(|index| {
                            reading.trials[*index].is_none()
                                && check.cases[*index].hidden == (*secrecy == Secrecy::Hidden)
                        })
                        .collect();
                    if waiting.is_empty() {
                        break;
                    }
                    let requests: Vec<_> = waiting
                        .iter()
                        .map(|index| {
                            target.request(
                                check,
                                &check.cases[*index],
                                reading.shift,
                                &rubric.spellings,
                            )
                        })
                        .collect();
                    let program = &target.code.program;
                    for (index, seen) in waiting
                        .into_iter()
                        .zip(runner.observe_until_stopped(program, &requests, *secrecy)?)
                    {
                        let case = &check.cases[index];
                        let objection = match checker.as_ref().and_then(|checker| {
                            Some((checker, behaviour::for_checker(check, case, &seen)?))
                        }) {
                            Some((checker, texts)) => instructor_program::ask_checker(
                                &mut checking,
                                checker,
                                texts,
                                program.key,
                            )?,
                            None => None,
                        };
                        reading.trials[index] = Some(Trial::new(check, case, seen, objection));
                    }
                }
            }
            if reading.trials.iter().flatten().all(|trial| trial.passed) {
                break;
            }
        }
        self.readings
            .sort_by_key(|reading| std::cmp::Reverse(reading.fit()));
        Ok(())
    }

    /// Under the first way of counting indexes.
    pub fn hidden_requests(&self) -> HiddenRequests {
        let hidden = self.check.cases.iter().filter(|case| case.hidden);
        HiddenRequests {
            program: self.target.code.program.clone(),
            requests: hidden
                .map(|case| {
                    self.target
                        .request(self.check, case, 0, &self.rubric.spellings)
                })
                .collect(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.readings[0]
            .trials
            .iter()
            .flatten()
            .any(|trial| !trial.passed)
    }

    pub fn verdict(&self, project: &Project<'_>) -> Verdict {
        let mut verdict = behaviour::judge(
            self.check,
            &self.readings[0],
            project,
            &self.target.code.files,
        );
        if self
            .rubric
            .focus
            .as_ref()
            .is_some_and(|focus| focus.every_case)
        {
            verdict.findings = transcript::of(
                self.check,
                &self.readings[0],
                project,
                &self.target.code.files,
            );
        }
        match verdict.cases.filter(|tally| self.partial && tally.skipped > 0) {
            Some(tally) => verdict.flagged(format!("{} cases were skipped after {STOPS_IN_PARTIAL_CHECK} were stopped at a limit, and earn nothing.", tally.skipped)),
            None => verdict,
        }
    }
}
