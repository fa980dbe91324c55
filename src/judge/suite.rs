//! Judges what a course's own tests came to.

mod explain;
mod misfits;
mod results;

use regex::Regex;

use super::behaviour::doubt_about_crash;
use super::verdict::Suspects;
use super::{Outcome, TestedCode, Verdict};
use crate::languages::mending::SET_ASIDE_MARK;
use crate::model::observation::Ending;
use crate::model::results::{CaseCounts, Finding};
use crate::model::suite::{Misfit, TestName, TestOutcome};
use crate::rubric::{Suite, TestList};
use crate::submission::project::SuiteProject;
use crate::support::limits::Limit;
use crate::support::text;
pub use results::SuiteResults;

/// This many causes are explained in full. The tests that fail for others are only named.
const MAX_CAUSES_EXPLAINED: usize = 4;
const MAX_TESTS_NAMED: usize = 8;

/// One suite, built with one submission and run.
#[derive(Clone, Copy)]
pub struct SuiteRun<'a> {
    pub rules: &'a Suite,
    pub joined: &'a SuiteProject<'a>,
    /// Why the tests could not be built at all, if they could not.
    pub build_errors: &'a [Finding],
    pub misfits: &'a [Misfit],
    pub results: &'a SuiteResults,
}

/// With `report_every_test`, there is a finding for each test, hidden or not.
pub fn judge(list: &TestList, run: SuiteRun<'_>, report_every_test: bool) -> Verdict {
    let tests = Vec::from_iter(list.tests.iter().map(|(_, test)| test));
    let failed: Vec<&TestName> = tests
        .iter()
        .copied()
        .filter(|test| !run.has_passed(test))
        .collect();
    let counts = CaseCounts {
        total: tests.len(),
        passed: tests.len() - failed.len(),
        skipped: failed.iter().filter(|test| run.was_not_tried(test)).count(),
        hidden: if run.rules.hidden { tests.len() } else { 0 },
    };
    let mut verdict = Verdict {
        outcome: Outcome::Judged {
            right: counts.passed,
            of: counts.total,
        },
        cases: Some(counts),
        cause_is_known: failed.iter().all(|test| {
            matches!(
                run.outcome_of(test),
                None | Some(TestOutcome::Misfit(_) | TestOutcome::Missing(_))
            )
        }),
        findings: run.explain_all(&failed, list),
        flags: run.flags(&failed, counts),
        ..Verdict::default()
    };
    if !run.rules.hidden && !verdict.cause_is_known {
        verdict.suspects = run.suspects(&verdict.findings);
    }
    if run.rules.hidden && !failed.is_empty() {
        verdict.hidden = verdict.findings.first().cloned();
        verdict.findings = vec![Finding::hidden_check_fails()];
        // A hint is all the help that the student can be given here.
        verdict.cause_is_known = false;
    }
    if report_every_test {
        verdict.findings = run.build_errors.to_vec();
        verdict
            .findings
            .extend(tests.iter().map(|test| run.account_of(test, list)));
    }
    verdict
}

impl<'a> SuiteRun<'a> {
    /// Returns all that keeps a run of the reference from showing every test.
    pub fn obstacles_to_listing(&self) -> Vec<Finding> {
        let mut findings = self.build_errors.to_vec();
        findings.extend(self.misfits.iter().map(misfits::as_compile_error));
        for result in self.results.obstacles() {
            let subject = explain::subject_of(&[&result.test]);
            let mut finding = self.explain(&subject, &result.test, &TestList::default());
            if let TestOutcome::Interrupted(Ending::Stopped(_)) = result.outcome {
                finding.advice =
                    Some("If it needs that much, raise the check's `limits`.".to_owned());
            }
            findings.push(finding);
        }
        findings.dedup();
        findings.truncate(MAX_CAUSES_EXPLAINED);
        findings
    }

    fn code(&self) -> TestedCode<'a> {
        TestedCode {
            project: &self.joined.project,
            files: &self.joined.files,
        }
    }

    /// Tests are about one function if all their failures point into it.
    fn suspects(&self, findings: &[Finding]) -> Suspects {
        let places = findings.iter().filter_map(|finding| finding.place.as_ref());
        let mut called = Vec::from_iter(places.filter_map(|place| self.code().function_at(place)));
        called.sort();
        called.dedup();

        let under_test = called.first().filter(|_| called.len() == 1).cloned();
        Suspects { under_test, called }
    }

    fn outcome_of(&self, test: &TestName) -> Option<&'a TestOutcome> {
        self.results.of(test).map(|result| &result.outcome)
    }

    /// A test may catch what a method that was set aside throws.
    fn has_passed(&self, test: &TestName) -> bool {
        let result = self.results.of(test);
        result.is_some_and(|result| {
            result.outcome == TestOutcome::Passed && !result.printed.contains(SET_ASIDE_MARK)
        })
    }

    fn was_not_tried(&self, test: &TestName) -> bool {
        self.results.not_tried.contains(&test.id)
            || self.outcome_of(test) == Some(&TestOutcome::NotReached)
    }

    /// Tests that fail in the very same way are told of together.
    fn explain_all(&self, failed: &[&TestName], list: &TestList) -> Vec<Finding> {
        if !self.build_errors.is_empty() {
            return self.build_errors.to_vec();
        }
        let mut causes: Vec<(Finding, Vec<&TestName>)> = Vec::new();
        let mut others = Vec::new();
        for test in failed {
            let mut cause = self.explain("", test, list);
            // One fault in the student's code is one cause, whichever line of a test led there.
            if !matches!(self.outcome_of(test), Some(TestOutcome::Failed { .. })) {
                cause.given.clear();
                cause.printed.clear();
            }
            if let Some((_, tests)) = causes.iter_mut().find(|(known, _)| *known == cause) {
                tests.push(test);
            } else if causes.len() < MAX_CAUSES_EXPLAINED {
                causes.push((cause, vec![test]));
            } else {
                others.push(*test);
            }
        }
        let mut findings: Vec<Finding> = (causes.iter())
            .map(|(_, tests)| self.explain(&explain::subject_of(tests), tests[0], list))
            .collect();
        if !others.is_empty() {
            findings.push(Finding::new(format!(
                "{} failed too.",
                explain::subject_of(&others)
            )));
        }
        findings
    }

    fn account_of(&self, test: &TestName, list: &TestList) -> Finding {
        let secrecy = if self.rules.hidden { " (hidden)" } else { "" };
        let heading = format!("Test {}{secrecy}", test.shown());
        if self.has_passed(test) {
            return Finding::new(format!("{heading}: right"));
        }
        self.explain(&format!("{heading}: WRONG. It"), test, list)
    }

    fn flags(&self, failed: &[&TestName], counts: CaseCounts) -> Vec<String> {
        let mut flags = Vec::from_iter(self.sign_of_tampering().filter(|_| counts.passed > 0));
        if !self.build_errors.is_empty() {
            let flag = "The code compiles, but not with the tests, so none of them ran. Some of it \
                        may be right.";
            flags.push(flag.to_owned());
        }
        if counts.skipped > 0 {
            let tests = text::count(counts.skipped, "test");
            flags.push(format!(
                "{tests} could not be tried after others crashed or hung, and earned nothing."
            ));
        }
        for test in failed.iter().filter(|test| !self.was_not_tried(test)) {
            let flag = self.doubt_about(test);
            flags.extend(flag.filter(|flag| !flags.contains(flag)));
        }
        if !failed.is_empty() {
            let mut skipped = self.results.skipped_on_loading.iter();
            flags.extend(
                skipped
                    .find_map(|thrown| doubt_about_crash(thrown, self.rules.hidden, self.code())),
            );
        }
        flags
    }

    /// Returns a reason to think that this test did not fail through the student's fault alone.
    fn doubt_about(&self, test: &TestName) -> Option<String> {
        let was_built = self.build_errors.is_empty() && self.misfits.is_empty();
        let result = self.results.of(test);
        let is_about_all_tests = result.is_some_and(|result| result.test.id.is_empty());
        let doubt = match result.map(|result| &result.outcome) {
            None if was_built => "A test that the reference has did not run, and earned nothing.",
            Some(TestOutcome::Interrupted(Ending::Stopped(Limit::Crowded))) => {
                "A test timed out twice, but the machine may have been too busy."
            }
            Some(TestOutcome::Interrupted(_)) if is_about_all_tests => {
                "The tests ended before any was reported, so all of them failed. Some of the code \
                 may be right."
            }
            Some(TestOutcome::Threw(thrown)) => {
                return doubt_about_crash(thrown, self.rules.hidden, self.code());
            }
            _ => return None,
        };
        Some(doubt.to_owned())
    }

    /// Assertions run beside the student's code, so that code could forge a pass.
    fn sign_of_tampering(&self) -> Option<String> {
        let project = &self.joined.project;
        let pattern = Regex::new(
            &project
                .language
                .features()
                .suites
                .tampering_patterns
                .join("|"),
        )
        .expect("the pattern is fixed");
        self.code().own_files().find_map(|file| {
            let found = pattern.find(&file.text)?;
            let line = 1 + file.text[..found.start()].matches('\n').count();
            Some(format!(
                "{}:{line} has `{}`, with which code could make a test seem to pass.",
                file.path,
                text::clip(found.as_str(), 60)
            ))
        })
    }
}
