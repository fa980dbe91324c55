//! Runs the cases of a `run` or a `call` check.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Instant;

use super::repeats;
use crate::engine::instructor_program;
use crate::engine::runner::{HiddenRequests, SubmissionRunner};
use crate::engine::target::CaseTarget;
use crate::judge::behaviour::{self, CaseResult, IndexBaseAttempt};
use crate::judge::{Verdict, transcript};
use crate::languages::toolchain::Secrecy;
use crate::model::index_shift::IndexShift;
use crate::model::observation::{Observation, Request};
use crate::rubric::{PreparedBehaviour, PreparedCase, Spellings};
use crate::submission::project::Project;
use crate::support::error::Fault;

/// A case that is stopped at a limit is slow, so a check gives up after the first. A `partial`
/// check goes on until this many, because each case that it skips loses points.
const MAX_STOPS_IN_PARTIAL_CHECK: usize = 3;

/// Which cases to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    PublicOnly,
    All,
}

pub struct RunningCheck<'a> {
    cases: CaseSet<'a>,
    /// One attempt for each way of counting indexes. The one that fits best so far is first.
    attempts: Vec<IndexBaseAttempt>,
}

/// A check's cases, with the code to run them on.
struct CaseSet<'a> {
    check: &'a PreparedBehaviour,
    is_partial: bool,
    target: CaseTarget,
    spellings: &'a Spellings,
}

impl<'a> RunningCheck<'a> {
    pub fn new(
        check: &'a PreparedBehaviour,
        is_partial: bool,
        target: CaseTarget,
        spellings: &'a Spellings,
    ) -> Self {
        let shifts = check.index_shifts().into_iter();
        Self {
            attempts: shifts
                .map(|shift| IndexBaseAttempt::new(shift, check.cases.len()))
                .collect(),
            cases: CaseSet {
                check,
                is_partial,
                target,
                spellings,
            },
        }
    }

    /// Makes the check give up at its first stopped case, for a caller that only asks whether it
    /// fails.
    pub fn all_or_nothing(mut self) -> Self {
        self.cases.is_partial = false;
        self
    }

    /// Runs the cases that have not been run, in each attempt in turn until one passes them all.
    pub fn run(&mut self, runner: &mut SubmissionRunner<'_>, phase: Phase) -> Result<(), Fault> {
        // A checker gets a runner of its own, since no process may hold both answers and student
        // code.
        let mut checker_runner = SubmissionRunner::new(runner.context);
        for attempt in &mut self.attempts {
            self.cases
                .run(attempt, Secrecy::Public, runner, &mut checker_runner)?;
            if phase == Phase::All {
                self.cases
                    .run(attempt, Secrecy::Hidden, runner, &mut checker_runner)?;
            }
            if !attempt.has_failure() {
                break;
            }
        }
        self.attempts.sort_by_key(|attempt| Reverse(attempt.fit()));
        Ok(())
    }

    /// Runs some cases again, if the program looks as if it could do something else. This changes no
    /// result, and only notes those that vary.
    pub fn look_for_luck(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        project: &Project<'_>,
    ) -> Result<(), Fault> {
        let cases = &self.cases;
        let rules = &cases.check.rules;
        let runs = repeats::runs_worth_making(cases.target.code.tested_in(project));
        let attempt = &mut self.attempts[0];
        if runs == 0 || rules.checks_memory() {
            return Ok(());
        }
        // The cases that failed are the ones in doubt, if there are any.
        let has_failure = attempt.has_failure();
        let is_in_doubt =
            |result: &CaseResult| result.passed != has_failure && !result.observation.was_stopped();
        let indexes = 0..attempt.results.len();
        let chosen: Vec<usize> = indexes
            .filter(|index| attempt.results[*index].as_ref().is_some_and(is_in_doubt))
            .collect();
        let mut checker_runner = SubmissionRunner::new(runner.context);
        let start = Instant::now();
        for (&index, round) in repeats::rounds(&chosen, runs) {
            let prepared = &cases.check.cases[index];
            let request = Request {
                round,
                ..cases.request(prepared, attempt.index_shift)
            };
            let secrecy = Secrecy::of(prepared.case.hidden);
            let observation = runner
                .observe_until_stopped(
                    &cases.target.code.program,
                    std::slice::from_ref(&request),
                    secrecy,
                )?
                .remove(0);
            let again =
                cases.result_of(prepared, &request, observation, runner, &mut checker_runner)?;
            if let Some(first) = &mut attempt.results[index]
                && !first.agrees_with(&again, rules, &prepared.case)
            {
                first.varies = true;
                return Ok(());
            }
        }
        if repeats::is_time_up(start) {
            runner.note_lack_of_time();
        }
        Ok(())
    }

    /// Returns the requests for the hidden cases, with their indexes as the rubric wrote them.
    pub fn hidden_requests(&self) -> HiddenRequests {
        let hidden = self
            .cases
            .check
            .cases
            .iter()
            .filter(|prepared| prepared.case.hidden);
        HiddenRequests {
            program: self.cases.target.code.program.clone(),
            requests: hidden
                .map(|prepared| self.cases.request(prepared, IndexShift::default()))
                .collect(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.attempts[0].has_failure()
    }

    pub fn verdict(&self, project: &Project<'_>, report_every_case: bool) -> Verdict {
        let check = self.cases.check;
        let best = &self.attempts[0];
        let code = self.cases.target.code.tested_in(project);
        let mut verdict = behaviour::judge(check, best, code);
        if report_every_case {
            verdict.findings = transcript::of(check, best, code);
        }
        if best.has_failure() && repeats::seeds_from_the_clock(code) {
            verdict.flags.push(
                "It seems to seed random numbers from the clock, so luck may decide this mark."
                    .to_owned(),
            );
        }
        let skipped = verdict.cases.map_or(0, |counts| counts.skipped);
        if self.cases.is_partial && skipped > 0 {
            verdict.flags.push(format!(
                "{skipped} cases were skipped after {MAX_STOPS_IN_PARTIAL_CHECK} were stopped at a \
                 limit, and earn nothing."
            ));
        }
        verdict
    }
}

impl CaseSet<'_> {
    /// Runs the cases of one secrecy that `attempt` has no result for, until too many are stopped.
    fn run(
        &self,
        attempt: &mut IndexBaseAttempt,
        secrecy: Secrecy,
        runner: &mut SubmissionRunner<'_>,
        checker_runner: &mut SubmissionRunner<'_>,
    ) -> Result<(), Fault> {
        let cases = &self.check.cases;
        let is_waiting = |index: &usize| {
            attempt.results[*index].is_none() && Secrecy::of(cases[*index].case.hidden) == secrecy
        };
        let waiting: Vec<usize> = (0..cases.len()).filter(is_waiting).collect();
        let requests: Vec<Request> = waiting
            .iter()
            .map(|index| self.request(&cases[*index], attempt.index_shift))
            .collect();
        let mut done = 0;
        while done < waiting.len() && !self.has_given_up(attempt) {
            let program = &self.target.code.program;
            for observation in runner.observe_until_stopped(program, &requests[done..], secrecy)? {
                let index = waiting[done];
                let result = self.result_of(
                    &cases[index],
                    &requests[done],
                    observation,
                    runner,
                    checker_runner,
                )?;
                attempt.results[index] = Some(result);
                done += 1;
            }
        }
        Ok(())
    }

    /// Judges a case. One that fails with the student's own data is tried without, since a file that
    /// is left over from the student's own runs must cost nothing.
    fn result_of(
        &self,
        prepared: &PreparedCase,
        request: &Request,
        observation: Arc<Observation>,
        runner: &mut SubmissionRunner<'_>,
        checker_runner: &mut SubmissionRunner<'_>,
    ) -> Result<CaseResult, Fault> {
        let result = self.judge(prepared, observation, checker_runner)?;
        if result.passed || result.observation.was_stopped() || request.own_data.is_empty() {
            return Ok(result);
        }
        let secrecy = Secrecy::of(prepared.case.hidden);
        let bare = [request.without_own_data()];
        let observation = runner
            .observe_until_stopped(&self.target.code.program, &bare, secrecy)?
            .remove(0);
        let second = self.judge(prepared, observation, checker_runner)?;
        Ok(if second.passed { second } else { result })
    }

    fn has_given_up(&self, attempt: &IndexBaseAttempt) -> bool {
        let max_stops = if self.is_partial {
            MAX_STOPS_IN_PARTIAL_CHECK
        } else {
            1
        };
        attempt.count(|result| !result.passed && result.observation.was_stopped()) >= max_stops
    }

    fn request(&self, prepared: &PreparedCase, index_shift: IndexShift) -> Request {
        self.target.request(
            &self.check.rules,
            &prepared.case,
            index_shift,
            self.spellings,
        )
    }

    fn judge(
        &self,
        prepared: &PreparedCase,
        observation: Arc<Observation>,
        checker_runner: &mut SubmissionRunner<'_>,
    ) -> Result<CaseResult, Fault> {
        let rules = &self.check.rules;
        let mut result = CaseResult::new(rules, prepared, observation);
        if let Some(checker) = &self.check.checker
            && let Some(input) = result.checker_input(rules, prepared)
        {
            let cache_scope = self.target.code.program.key;
            if let Some(objection) =
                instructor_program::ask_checker(checker_runner, checker, input, cache_scope)?
            {
                result.reject(objection);
            }
        }
        Ok(result)
    }
}
