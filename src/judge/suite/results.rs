//! The results of a suite, gathered from all the processes that it took.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::observation::{Observation, Thrown};
use crate::model::suite::{TestId, TestName, TestOutcome, TestResult};

#[derive(Default)]
pub struct SuiteResults {
    /// The results of tests and of groups, in the order in which they came.
    all: Vec<TestResult>,
    /// The index in `all` of the result that counts for each id.
    by_id: BTreeMap<TestId, usize>,
    /// The tests that were given up on, after too many others were stopped at a limit.
    pub not_tried: BTreeSet<TestId>,
    pub skipped_on_loading: Vec<Thrown>,
}

impl SuiteResults {
    /// Adds the results of one process, which was asked for the `wanted` tests. A runner may run
    /// others too, but those have had their turn.
    pub fn add(&mut self, observation: &Observation, wanted: Option<&[TestName]>) {
        let wanted_ids: Option<BTreeSet<&TestId>> =
            wanted.map(|tests| tests.iter().map(|test| &test.id).collect());
        for result in &observation.tests {
            let id = &result.test.id;
            if !result.is_group && wanted_ids.as_ref().is_some_and(|ids| !ids.contains(id)) {
                continue;
            }
            // Where a test is reported twice, it passes only if it does so both times.
            let earlier = self.by_id.get(id).map(|index| &self.all[*index].outcome);
            if earlier.is_none_or(|earlier| *earlier == TestOutcome::Passed) {
                self.by_id.insert(id.clone(), self.all.len());
                self.all.push(result.clone());
            }
        }
        self.skipped_on_loading
            .clone_from(&observation.skipped_on_loading);
    }

    /// Returns the test's own result, or else that of the nearest group around it that failed.
    pub fn of(&self, test: &TestName) -> Option<&TestResult> {
        let mut ids = (0..=test.id.len()).rev().map(|length| &test.id[..length]);
        ids.find_map(|id| self.by_id.get(id))
            .map(|index| &self.all[*index])
    }

    pub fn tests_that_ran(&self) -> Vec<TestName> {
        let mut seen = BTreeSet::new();
        (self.all.iter())
            .filter(|result| {
                !result.is_group
                    && result.outcome != TestOutcome::Skipped
                    && seen.insert(&result.test.id)
            })
            .map(|result| result.test.clone())
            .collect()
    }

    /// Returns the results that may have kept tests from running.
    pub(super) fn obstacles(&self) -> impl Iterator<Item = &TestResult> {
        self.all.iter().filter(|result| match result.outcome {
            TestOutcome::Interrupted(_) | TestOutcome::TimedOut => true,
            TestOutcome::Skipped => false,
            _ => result.is_group,
        })
    }
}
