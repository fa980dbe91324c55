//! Runs a check's cases.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::engine::bench::{Bench, Built};
use crate::judge::behaviour::{self, Reading, Trial};
use crate::judge::{Verdict, transcript};
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::rubric::{Behaviour, Case, Drawing, Echo, Rubric, Style};
use crate::submission::project::{Project, Unit};
use crate::support::error::Fault;

/// In a check that is scored by its share of cases, each skipped case loses points, so it is given
/// up on later than one that is already lost.
const STOPS_IN_PARTIAL_CHECK: usize = 3;

/// The built code that a check runs.
pub struct Subject<'a> {
    pub rubric: &'a Rubric,
    pub built: Rc<Built>,
    pub unit: Unit,
    pub entry: String,
    /// The full name of each class that the check's scripts name.
    pub classes: BTreeMap<String, String>,
}

impl Subject<'_> {
    pub fn draw(
        &self,
        bench: &mut Bench<'_>,
        check: &Drawing,
        program: Option<&str>,
    ) -> Result<Arc<Observation>, Fault> {
        let mut classes: Vec<(&String, &String)> = self.classes.iter().collect();
        classes.sort_by_key(|(name, _)| {
            (
                program.is_none_or(|program| !name.eq_ignore_ascii_case(program)),
                name.contains('$'),
            )
        });
        let action = Action::Draw {
            entry: Some(self.entry.clone()).filter(|entry| !entry.is_empty()),
            candidates: classes.into_iter().map(|(_, full)| full.clone()).collect(),
            sizes: self.rubric.sizes_for(program),
        };
        bench.observe(&self.built, &Request::new(action, check.limits), false)
    }

    /// All that the sandbox is told of a case. The answer is not part of it.
    pub fn request(&self, check: &Behaviour, case: &Case, shift: i32) -> Request {
        let action = match &check.style {
            Style::Run(run) => Action::Run {
                entry: self.entry.clone(),
                args: case.args.as_ref().unwrap_or(&run.args).clone(),
            },
            Style::Call(_) => {
                let (classes, methods) = (case.script.classes(), case.script.methods());
                Action::Call {
                    script: case.script.shifted(shift),
                    classes: self
                        .classes
                        .iter()
                        .filter(|(name, _)| classes.contains(&name.as_str()))
                        .map(|(name, full)| (name.clone(), full.clone()))
                        .collect(),
                    spellings: self
                        .rubric
                        .spellings
                        .iter()
                        .filter(|(name, _)| methods.contains(name.as_str()))
                        .map(|(name, others)| (name.clone(), others.clone()))
                        .collect(),
                }
            }
        };
        let mut request = Request {
            stdin: case.input.clone(),
            keyboard: check.keyboard,
            files: case.files.clone(),
            ..Request::new(action, check.limits)
        };
        if let Style::Run(run) = &check.style {
            request.record_typing = run.echo != Echo::None;
            request.collect.clone_from(&run.output_file);
            if let Some(name) = &run.input_file {
                request
                    .files
                    .insert(name.clone(), std::mem::take(&mut request.stdin));
            }
        }
        request
    }
}

pub struct Trials<'a> {
    check: &'a Behaviour,
    partial: bool,
    subject: Subject<'a>,
    readings: Vec<Reading>,
}

impl<'a> Trials<'a> {
    pub fn new(check: &'a Behaviour, partial: bool, subject: Subject<'a>) -> Self {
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
            subject,
            readings,
        }
    }

    /// Runs the cases not yet run, under each reading in turn until one passes them all.
    pub fn run(&mut self, bench: &mut Bench<'_>, with_hidden: bool) -> Result<(), Fault> {
        let Self { check, subject, .. } = self;
        let most_stops = if self.partial {
            STOPS_IN_PARTIAL_CHECK
        } else {
            1
        };
        let is_stop =
            |trial: &Trial| !trial.passed && matches!(trial.seen.ending, Ending::Stopped(_));
        let checker = check.checker().map(|source| bench.lab.checker(source));
        // A bench of its own, since no JVM may hold both the student's code and the answers.
        let (checker, mut checking) = (checker.transpose()?, Bench::new(bench.lab));
        for reading in &mut self.readings {
            let mut stops = reading
                .trials
                .iter()
                .flatten()
                .filter(|trial| is_stop(trial))
                .count();
            for hidden in [false, true]
                .into_iter()
                .filter(|hidden| with_hidden || !hidden)
            {
                for (case, slot) in check
                    .cases
                    .iter()
                    .zip(&mut reading.trials)
                    .filter(|(case, _)| case.hidden == hidden)
                {
                    if slot.is_none() && stops < most_stops {
                        let seen = bench.observe(
                            &subject.built,
                            &subject.request(check, case, reading.shift),
                            hidden,
                        )?;
                        let texts = checker
                            .as_ref()
                            .and_then(|_| behaviour::for_checker(check, case, &seen));
                        let objection = match (&checker, texts) {
                            (Some(checker), Some(texts)) => checker.objection(
                                &mut checking,
                                texts.each_ref().map(String::as_str),
                                subject.built.key,
                            )?,
                            _ => None,
                        };
                        stops += usize::from(is_stop(
                            slot.insert(Trial::new(check, case, seen, objection)),
                        ));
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
    pub fn hidden_requests(&self) -> Vec<(Built, Request)> {
        let hidden = self.check.cases.iter().filter(|case| case.hidden);
        hidden
            .map(|case| {
                (
                    Built::clone(&self.subject.built),
                    self.subject.request(self.check, case, 0),
                )
            })
            .collect()
    }

    pub fn has_failed(&self) -> bool {
        self.readings[0]
            .trials
            .iter()
            .flatten()
            .any(|trial| !trial.passed)
    }

    pub fn verdict(&self, project: &Project<'_>) -> Verdict {
        let mut verdict =
            behaviour::judge(self.check, &self.readings[0], project, &self.subject.unit);
        if project
            .rubric
            .focus
            .as_ref()
            .is_some_and(|focus| focus.every_case)
        {
            verdict.findings =
                transcript::of(self.check, &self.readings[0], project, &self.subject.unit);
        }
        match verdict.cases.filter(|tally| self.partial && tally.skipped > 0) {
            Some(tally) => verdict.flagged(format!("{} cases were skipped after {STOPS_IN_PARTIAL_CHECK} were stopped at a limit, and earn nothing.", tally.skipped)),
            None => verdict,
        }
    }
}
