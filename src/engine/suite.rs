//! Builds a course's test files together with a submission, and runs them.

use std::collections::BTreeSet;

use super::builder::Builder;
use super::compile::{BuildPlan, Compiler};
use super::own_data;
use super::runner::SubmissionRunner;
use super::target::{BuiltCode, Target};
use crate::judge::suite::SuiteResults;
use crate::judge::{self, compiling};
use crate::languages::toolchain::{BuildJob, Secrecy, SuiteJob};
use crate::model::build::{Build, CompileError};
use crate::model::observation::{Action, Request};
use crate::model::results::Finding;
use crate::model::suite::{FileRole, Misfit, TestName};
use crate::rubric::Suite;
use crate::submission::project::{PackageLines, SuiteProject};
use crate::support::error::Fault;

/// Setting one part of a test file aside can bring errors to light in others.
const MAX_ROUNDS_OF_SETTING_ASIDE: usize = 12;
/// A test that is stopped at a limit is slow, so a suite gives up after this many.
pub const MAX_STOPS: usize = 25;

pub struct BuiltSuite<'a> {
    pub rules: &'a Suite,
    pub joined: SuiteProject<'a>,
    /// The error is there if the student's code compiles by itself, but not with the tests.
    pub code: Result<BuiltCode, Vec<Finding>>,
    pub misfits: Vec<Misfit>,
}

/// One try at building, with or without the files' package lines.
struct Attempt<'a> {
    job: BuildJob<'a>,
    package_lines: PackageLines,
    build: Build,
    misfits: Vec<Misfit>,
}

pub fn build<'a>(
    runner: &mut SubmissionRunner<'_>,
    builder: &mut Builder<'a>,
    rules: &'a Suite,
    program: Option<&str>,
) -> Result<Target<BuiltSuite<'a>>, Fault> {
    if builder.project.files_in_scope(program).is_empty() {
        return Ok(Target::absent(judge::nothing_handed_in(program)));
    }
    let joined = builder.project.with_suite(rules);
    let (project, files) = (&joined.project, &joined.files);
    let names = project.build_names(files);
    let source_names = joined.joined.iter().filter_map(|(index, file)| {
        let (name, _) = names.iter().find(|(_, built)| *built == index)?;
        Some((file.path.clone(), name.clone()))
    });
    let suite_job = SuiteJob {
        files: rules.files.clone(),
        source_names: source_names.collect(),
        runner: runner
            .context
            .find_test_runner(project.language, &rules.files)?,
    };
    let first_test_file = joined
        .joined
        .iter()
        .find(|(_, file)| file.role == FileRole::Tests);
    let plan = BuildPlan {
        start: first_test_file.map(|(index, _)| *index),
        ..BuildPlan::of(files.clone())
    };
    let compiler = Compiler {
        project,
        limits: builder.limits,
    };
    let mut attempt = |package_lines| {
        let job = BuildJob {
            suite: Some(&suite_job),
            ..compiler.job(&plan, package_lines)
        };
        build_setting_aside(runner, job, package_lines)
    };
    let mut best = attempt(PackageLines::Kept)?;
    if best.shortfall() != (false, 0) && project.has_mixed_packages(files) {
        let other = attempt(PackageLines::Removed)?;
        if other.shortfall() < best.shortfall() {
            best = other;
        }
    }

    let own_files = || files.indexes().filter(|index| !project.is_supplied(*index));
    let code = match best.build {
        Build::Built(artifacts) => Ok(BuiltCode {
            program: runner.program(&best.job, artifacts)?,
            files: files.clone(),
            package_lines: best.package_lines,
            own_data: own_files()
                .next()
                .map(|start| project.own_data(files, start))
                .unwrap_or_default(),
        }),
        // The student's errors are taken from a build without the tests, which can show nothing of
        // hidden ones.
        _ if !builder.compiles_alone(
            runner,
            own_files().map(|index| project.file(index).path.as_str()),
        )? =>
        {
            return Ok(Target::DoesNotCompile);
        }
        Build::Failed(errors) | Build::Doubtful { errors, .. } => {
            Err(compiling::findings(&errors, files, project))
        }
        Build::Stopped(_) => Err(vec![Finding::new(
            "The compiler did not finish with the tests.",
        )]),
    };
    let misfits = best.misfits;
    Ok(Target::Ready(BuiltSuite {
        rules,
        joined,
        code,
        misfits,
    }))
}

impl Attempt<'_> {
    /// Returns a key that is least for the attempt that leaves most of the tests to run.
    fn shortfall(&self) -> (bool, usize) {
        (!matches!(self.build, Build::Built(_)), self.misfits.len())
    }
}

/// Builds `job`. Where the language can, the parts of the test files that do not compile with the
/// student's code are set aside, so that only the tests that need them fail.
fn build_setting_aside<'a>(
    runner: &mut SubmissionRunner<'_>,
    mut job: BuildJob<'a>,
    package_lines: PackageLines,
) -> Result<Attempt<'a>, Fault> {
    let mut misfits = Vec::new();
    let mut build = runner.build(&job)?;
    for _ in 0..MAX_ROUNDS_OF_SETTING_ASIDE {
        let (Build::Failed(errors), Some(set_aside), Some(suite)) =
            (&build, job.language.features().suites.set_aside, job.suite)
        else {
            break;
        };
        if !errors.iter().all(|error| suite.has_source(&error.file)) {
            break;
        }
        for (name, text) in &mut job.sources {
            let own: Vec<&CompileError> =
                errors.iter().filter(|error| error.file == *name).collect();
            if !own.is_empty() {
                *text = set_aside(
                    &job.language.parse(name.clone(), text.clone()),
                    &own,
                    &mut misfits,
                );
            }
        }
        build = runner.build(&job)?;
    }
    Ok(Attempt {
        job,
        package_lines,
        build,
        misfits,
    })
}

impl BuiltSuite<'_> {
    /// Runs the `wanted` tests, or else all. After a test that ends the process, a new one takes up
    /// the rest.
    pub fn run(
        &self,
        runner: &mut SubmissionRunner<'_>,
        wanted: Option<&[TestName]>,
        max_stops: usize,
    ) -> Result<SuiteResults, Fault> {
        let mut results = SuiteResults::default();
        let Ok(code) = &self.code else {
            return Ok(results);
        };
        let mut waiting = wanted.map(<[TestName]>::to_vec);
        let mut stops = 0;
        loop {
            let request = self.request(code, waiting.clone());
            let observation = runner
                .observe_until_stopped(&code.program, &[request], Secrecy::of(self.rules.hidden))?
                .remove(0);
            stops += usize::from(observation.was_stopped());
            results.add(&observation, waiting.as_deref());
            let Some(waiting) = &mut waiting else {
                return Ok(results);
            };
            let count_before = waiting.len();
            waiting.retain(|test| results.of(test).is_none());
            if waiting.is_empty() || waiting.len() == count_before {
                return Ok(results);
            }
            if stops >= max_stops {
                results.not_tried = BTreeSet::from_iter(waiting.iter().map(|test| test.id.clone()));
                return Ok(results);
            }
        }
    }

    fn request(&self, code: &BuiltCode, wanted: Option<Vec<TestName>>) -> Request {
        let rules = self.rules;
        let action = Action::Tests {
            wanted,
            args: rules.args.clone(),
        };
        let mut request = Request {
            seed: rules.seed,
            files: rules.data.clone(),
            ..Request::new(action, rules.limits)
        };
        let data = rules
            .files
            .iter()
            .filter(|file| file.role == FileRole::Data);
        request
            .files
            .extend(data.map(|file| (file.path.clone(), file.content.clone())));
        own_data::add_to(&mut request, &code.own_data, None);
        request
    }

    /// Returns all that the judge needs to explain `results`.
    pub fn evidence<'r>(&'r self, results: &'r SuiteResults) -> judge::suite::SuiteRun<'r> {
        judge::suite::SuiteRun {
            rules: self.rules,
            joined: &self.joined,
            build_errors: self.code.as_ref().err().map_or(&[], Vec::as_slice),
            misfits: &self.misfits,
            results,
        }
    }
}
