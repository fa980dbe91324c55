//! Follows a process that runs tests one after another, so that each has its own limits, and so that
//! a crash or a hang is laid to the test that caused it.

use crate::model::observation::{Ending, Observation};
use crate::model::suite::{TestId, TestName, TestOutcome, TestResult};
use crate::support::limits::{Limit, Limits};
use crate::support::text;

const MAX_PRINTED_BYTES: usize = 2048;
const MAX_RESULTS: usize = 100_000;

#[derive(Debug, PartialEq)]
pub enum TestEvent {
    Begin { test: TestName, is_group: bool },
    End { id: TestId, outcome: TestOutcome },
}

pub struct TestLog {
    test_limits: Limits,
    /// The limits while the runner starts, loads a file or sets a group up.
    runner_limits: Limits,
    /// What has begun and not ended, outermost first.
    open: Vec<(TestName, bool)>,
    results: Vec<TestResult>,
    printed: Vec<u8>,
    printed_bytes: u64,
}

impl TestLog {
    pub fn new(test_limits: Limits, runner_limits: Limits) -> Self {
        Self {
            test_limits,
            runner_limits,
            open: Vec::new(),
            results: Vec::new(),
            printed: Vec::new(),
            printed_bytes: 0,
        }
    }

    /// Records an event, and returns the limits for what comes next, or else how the run ends.
    pub fn add(&mut self, event: TestEvent) -> Result<Limits, Ending> {
        if self.results.len() + self.open.len() > MAX_RESULTS {
            return Err(Ending::Stopped(Limit::Output));
        }
        match event {
            TestEvent::Begin { test, is_group } => {
                self.take_printed();
                self.open.push((test, is_group));
                Ok(if is_group {
                    self.runner_limits
                } else {
                    self.test_limits
                })
            }
            TestEvent::End { id, outcome } => {
                let has_timed_out = outcome == TestOutcome::TimedOut;
                if let Some(position) = self.open.iter().rposition(|(test, _)| test.id == id) {
                    self.close(position, outcome);
                }
                if !has_timed_out {
                    return Ok(self.runner_limits);
                }
                // A framework's time limit goes by the clock, so a busy machine may be to blame.
                // The test may also still be running, at the cost of those after it.
                self.open.clear();
                Err(Ending::Stopped(Limit::Crowded))
            }
        }
    }

    /// Returns false once the present test has printed more than it may.
    pub fn add_output(&mut self, bytes: &[u8]) -> bool {
        let room = MAX_PRINTED_BYTES.saturating_sub(self.printed.len());
        self.printed.extend(bytes.iter().take(room));
        self.printed_bytes += bytes.len() as u64;
        self.printed_bytes <= self.test_limits.output_bytes
    }

    /// Returns whether the runner got as far as anything that could run the student's code.
    pub fn has_begun(&self) -> bool {
        !self.open.is_empty() || !self.results.is_empty()
    }

    pub fn take_printed(&mut self) -> String {
        self.printed_bytes = 0;
        text::from_output(&std::mem::take(&mut self.printed))
    }

    pub fn finish(mut self, ending: Ending) -> Observation {
        if let Some(innermost) = self.open.len().checked_sub(1) {
            let outcome = match &ending {
                Ending::Threw(thrown) => TestOutcome::Threw(thrown.clone()),
                other => TestOutcome::Interrupted(other.clone()),
            };
            self.close(innermost, outcome);
        }
        Observation {
            tests: self.results,
            ..Observation::new(ending)
        }
    }

    fn close(&mut self, position: usize, outcome: TestOutcome) {
        let (test, is_group) = self.open.remove(position);
        let printed = self.take_printed();
        if !is_group || outcome != TestOutcome::Passed {
            self.results.push(TestResult {
                test,
                is_group,
                outcome,
                printed,
            });
        }
    }
}
