//! Runs each `#[test]` in a process of its own, with Rust's own test runner.

use super::panics;
use crate::languages::command::{FinishedProcess, ProcessPlan, RunnableProgram};
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::model::suite::{TestName, TestOutcome, TestResult};
use crate::support::error::{Fault, OrFault};
use crate::support::{paths, text};

/// The folder among a build's artifacts that has a program for each test file.
pub const PROGRAM_FOLDER: &str = ".grader/programs/";

/// This test is added to every program, and runs after the one under test, since they go by name.
/// What it prints shows that the student's code did not just end the process with status 0.
pub const END_OF_TESTS: &str = r#"#[test] fn zzzzzz_end_of_tests() {
    use ::std::io::Write;
    let _ = ::std::io::stdout().write_all(::std::env::var("GRADER_TOKEN").unwrap().as_bytes());
}"#;
const END_OF_TESTS_NAME: &str = "zzzzzz_end_of_tests";

pub fn run(program: &RunnableProgram<'_>, request: &Request) -> Result<Observation, Fault> {
    let tests = match &request.action {
        Action::Tests {
            wanted: Some(tests),
            ..
        } => tests.clone(),
        _ => list_tests(program, request)?,
    };
    let mut observation = Observation::new(Ending::Exited(0));
    for test in tests {
        let token = getrandom::u64().or_fault("get random numbers")?.to_string();
        let [file, name] = &test.id[..] else {
            continue;
        };
        let mut plan = plan_for(
            file,
            &[
                "--exact",
                name,
                END_OF_TESTS_NAME,
                "--test-threads=1",
                "--nocapture",
            ],
        );
        if let Action::Tests { args, .. } = &request.action {
            plan.args.extend_from_slice(args);
        }
        plan.environment
            .push(("GRADER_TOKEN".to_owned(), token.clone()));
        let finished = program.run_plan(&plan, request)?;
        let stdout = text::from_output(&finished.observation.stdout);
        observation.tests.push(TestResult {
            outcome: outcome_of(&finished, &stdout, &token, program),
            printed: text::excerpt(printed_by_test(&stdout), 20),
            is_group: false,
            test,
        });
        if finished.observation.was_stopped() {
            observation.ending = finished.observation.ending;
            break;
        }
    }
    Ok(observation)
}

fn plan_for(file: &str, args: &[&str]) -> ProcessPlan {
    ProcessPlan {
        executable: Some(format!("{PROGRAM_FOLDER}{file}.exe")),
        args: args.iter().map(|arg| (*arg).to_owned()).collect(),
        ..ProcessPlan::default()
    }
}

fn list_tests(program: &RunnableProgram<'_>, request: &Request) -> Result<Vec<TestName>, Fault> {
    let mut tests = Vec::new();
    let paths = program.program.artifacts.keys();
    for file in paths.filter_map(|path| path.strip_prefix(PROGRAM_FOLDER)?.strip_suffix(".exe")) {
        let finished = program.run_plan(&plan_for(file, &["--list", "--format=terse"]), request)?;
        if finished.observation.ending != Ending::Exited(0) {
            return Err(Fault(format!(
                "the tests could not be listed: {}",
                text::excerpt(&finished.stderr, 3)
            )));
        }
        let listing = text::from_output(&finished.observation.stdout);
        for path in listing
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .filter(|path| *path != END_OF_TESTS_NAME)
        {
            let stem = paths::last_part(file).trim_end_matches(".rs");
            let modules = path.trim_start_matches("course_tests::").split("::");
            let mut groups: Vec<String> = std::iter::once(stem)
                .chain(modules)
                .map(str::to_owned)
                .collect();
            tests.push(TestName {
                id: vec![file.to_owned(), path.to_owned()],
                name: groups.pop().unwrap_or_default(),
                title: String::new(),
                groups,
            });
        }
    }
    Ok(tests)
}

fn outcome_of(
    finished: &FinishedProcess,
    stdout: &str,
    token: &str,
    program: &RunnableProgram<'_>,
) -> TestOutcome {
    let ending = &finished.observation.ending;
    let summary = stdout.split_once(token).map(|(_, summary)| summary);
    match (ending, summary) {
        (Ending::Exited(0), Some(summary)) if summary.contains(" 2 passed;") => TestOutcome::Passed,
        (Ending::Exited(0), Some(_)) => TestOutcome::Skipped,
        (Ending::Exited(_), Some(summary)) => panics::failure(&finished.stderr, summary, program),
        _ if finished.stderr.contains("has overflowed its stack") => {
            TestOutcome::Threw(panics::stack_overflow())
        }
        _ => TestOutcome::Interrupted(ending.clone()),
    }
}

/// The runner prints the test's name before it, and its result after it.
fn printed_by_test(stdout: &str) -> &str {
    let printed = stdout.split_once(" ... ").map_or("", |(_, rest)| rest);
    let before_next = printed
        .split(&format!("\ntest {END_OF_TESTS_NAME}"))
        .next()
        .unwrap_or_default();
    before_next
        .strip_suffix("FAILED")
        .or(before_next.strip_suffix("ok"))
        .unwrap_or(before_next)
}
