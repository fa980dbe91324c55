//! Runs a test program that writes its own report.

use std::collections::BTreeSet;

use super::messages::without_code_folder;
use super::{FinishedProcess, ProcessPlan, RunnableProgram, test_reports};
use crate::model::observation::{Action, CollectedFile, Ending, Observation, Request};
use crate::model::suite::{TestName, TestOutcome, TestResult};
use crate::support::error::Fault;
use crate::support::limits::DISK_BYTES;
use crate::support::{paths, text};

/// These make cmocka and Check write TAP.
const ENVIRONMENT: [(&str, &str); 2] = [
    ("CMOCKA_MESSAGE_OUTPUT", "TAP"),
    ("CK_TAP_LOG_FILE_NAME", "-"),
];

/// A framework whose tests can be run one at a time.
pub struct Framework {
    /// The arguments that make it write JUnit XML to a file.
    pub report_args: &'static [&'static str],
    /// Returns the argument that makes it run only this test.
    pub select: fn(&TestName) -> String,
    /// Whether it reports the parts of a test as tests, named with a `/` after the test's own name.
    pub reports_parts: bool,
}

pub fn run(
    program: &RunnableProgram<'_>,
    request: &Request,
    framework: Option<&Framework>,
    names_with_slash: &[&str],
) -> Result<Observation, Fault> {
    let Action::Tests { wanted, args } = &request.action else {
        return Err(Fault("the request has no tests".to_owned()));
    };
    let run_with = |selection: Option<String>| {
        let report_args = framework
            .iter()
            .flat_map(|framework| framework.report_args)
            .map(|arg| (*arg).to_owned());
        let plan = ProcessPlan {
            args: args
                .iter()
                .cloned()
                .chain(report_args)
                .chain(selection)
                .collect(),
            environment: ENVIRONMENT
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .into(),
            ..ProcessPlan::default()
        };
        let finished = program.run_plan(&plan, request)?;
        let mut results = read_report(&finished, request);
        for result in &mut results {
            if let TestOutcome::Failed { thrown, .. } = &mut result.outcome {
                *thrown = program.with_tree_paths(std::mem::take(thrown));
            }
            if framework.is_some_and(|framework| framework.reports_parts) {
                result.test.name =
                    name_of_whole_test(&result.test.name, names_with_slash).to_owned();
                result.test.id = vec![result.test.name.clone()];
                result.test.groups.clear();
            }
        }
        Ok::<_, Fault>((results, finished))
    };

    let mut observation = Observation::new(Ending::Exited(0));
    let (Some(wanted), Some(framework)) = (wanted, framework) else {
        let (results, finished) = run_with(None)?;
        observation.tests = with_the_unreported(results, wanted.as_deref(), program, &finished);
        observation.ending = finished.observation.ending;
        return Ok(observation);
    };
    for test in wanted {
        let (mut results, finished) = run_with(Some((framework.select)(test)))?;
        results.retain(|result| result.test.id == test.id);
        observation.tests.extend(with_the_unreported(
            results,
            Some(std::slice::from_ref(test)),
            program,
            &finished,
        ));
        if finished.observation.was_stopped() {
            observation.ending = finished.observation.ending;
            break;
        }
    }
    Ok(observation)
}

/// `reported` may be the name of a part of a test, which follows the test's own name after a `/`.
fn name_of_whole_test<'a>(reported: &'a str, names_with_slash: &[&'a str]) -> &'a str {
    let is_whole_of = |name: &&str| {
        reported
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let longest = names_with_slash
        .iter()
        .copied()
        .filter(is_whole_of)
        .max_by_key(|name| name.len());
    longest.or(reported.split('/').next()).unwrap_or(reported)
}

/// A report that the program wrote in its working folder is preferred to its output.
fn read_report(finished: &FinishedProcess, request: &Request) -> Vec<TestResult> {
    let folder = finished.process.folder();
    let was_placed = |path: &String| {
        request.files.contains_key(path) || request.own_data.in_working_folder.contains_key(path)
    };
    let mut results = Vec::new();
    for path in folder
        .all_paths()
        .into_iter()
        .filter(|path| !was_placed(path))
    {
        if let ending @ ("xml" | "tap") = paths::ending(&path).as_str()
            && let CollectedFile::File(content) = folder.collect(&path, DISK_BYTES)
        {
            let report = text::from_output(&content);
            results.extend(if ending == "tap" {
                test_reports::read_tap(&report)
            } else {
                test_reports::read_xml(&report).unwrap_or_default()
            });
        }
    }
    if results.is_empty() {
        let printed = text::from_output(&finished.observation.stdout);
        return test_reports::read_xml(&printed)
            .unwrap_or_else(|| test_reports::read_tap(&printed));
    }
    results
}

/// Lays the end of a program to the first test that it did not report.
fn with_the_unreported(
    mut results: Vec<TestResult>,
    wanted: Option<&[TestName]>,
    program: &RunnableProgram<'_>,
    finished: &FinishedProcess,
) -> Vec<TestResult> {
    let ending = program.ending_of(finished);
    let reported: BTreeSet<_> = results
        .iter()
        .map(|result| result.test.id.clone())
        .collect();
    let unreported: Vec<TestName> = match wanted {
        Some(tests) => tests
            .iter()
            .filter(|test| !reported.contains(&test.id))
            .cloned()
            .collect(),
        // A list of tests is whole only if the program ran to its end.
        None if results.is_empty() && ending != Ending::Exited(0)
            || !matches!(ending, Ending::Exited(_)) =>
        {
            vec![TestName::default()]
        }
        None => Vec::new(),
    };
    // Without any report, it cannot be told which of several tests was running.
    let blames_first = !reported.is_empty() || unreported.len() == 1;
    let printed = text::excerpt(&without_code_folder(&finished.stderr), 8);
    if !blames_first && !unreported.is_empty() {
        let outcome = TestOutcome::Interrupted(ending);
        return vec![TestResult {
            test: TestName::default(),
            is_group: true,
            outcome,
            printed,
        }];
    }
    for (index, test) in unreported.into_iter().enumerate() {
        let (outcome, printed) = match index {
            0 => (TestOutcome::Interrupted(ending.clone()), printed.clone()),
            _ => (TestOutcome::NotReached, String::new()),
        };
        results.push(TestResult {
            is_group: wanted.is_none(),
            test,
            outcome,
            printed,
        });
    }
    results
}
