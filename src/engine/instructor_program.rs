//! Builds and runs the instructor's own programs, which are generators and checkers. They run in
//! the sandbox too.

use super::builder::Builder;
use super::runner::SubmissionRunner;
use super::target::{EntryTarget, Target};
use crate::judge::TestedCode;
use crate::judge::behaviour::CheckerInput;
use crate::judge::endings::{self, Sentence};
use crate::languages::toolchain::Program;
use crate::model::observation::{Action, Ending, Request};
use crate::model::results::Finding;
use crate::rubric::{BuiltProgram, Expectations, InstructorProgram};
use crate::submission::project::Project;
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::Limits;
use crate::support::text;

const MAX_OBJECTION_CHARS: usize = 400;

/// Why an instructor's program gave no result.
pub enum ProgramFailure {
    /// The program itself is wrong, as the findings show.
    Mistake(Vec<Finding>),
    Fault(Fault),
}

impl From<Fault> for ProgramFailure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Builds `written`. The `limits` hold for building it and for each run.
pub fn build(
    runner: &mut SubmissionRunner<'_>,
    written: &InstructorProgram,
    limits: Limits,
) -> Result<BuiltProgram, ProgramFailure> {
    let project = project_of(written);
    let mut builder = Builder::new(&project, limits);
    match builder.for_running(runner, None)? {
        Target::Ready(EntryTarget { code, entry }) => Ok(BuiltProgram {
            written: written.clone(),
            program: code.program,
            entry,
            limits,
        }),
        Target::Absent(finding) => Err(ProgramFailure::Mistake(vec![*finding])),
        Target::DoesNotCompile => Err(ProgramFailure::Mistake(builder.compile_errors)),
    }
}

/// Runs a generator, and returns what it printed.
pub fn generate(
    runner: &mut SubmissionRunner<'_>,
    generator: &BuiltProgram,
    args: Vec<String>,
) -> Result<String, ProgramFailure> {
    run(runner, generator, &generator.program, args, Files::new())
}

/// Runs a checker, and returns its objection to the output if it has one. A checker that fails is a
/// fault, and not the student's mistake.
///
/// The cache keeps the verdicts of each `cache_scope` in an entry of their own, since submissions
/// that are graded at the same time would otherwise overwrite each other's.
pub fn ask_checker(
    runner: &mut SubmissionRunner<'_>,
    checker: &BuiltProgram,
    texts: CheckerInput,
    cache_scope: Digest,
) -> Result<Option<String>, Fault> {
    let files = [
        ("input.txt", texts.input),
        ("output.txt", texts.output),
        ("expected.txt", texts.expected),
    ]
    .map(|(name, text)| (name.to_owned(), text));
    let args = files.iter().map(|(name, _)| name.clone()).collect();
    let scoped = Program {
        key: Digest::of(&(checker.program.key, cache_scope)),
        ..checker.program.clone()
    };
    let failed = |how: &str| {
        Fault(format!(
            "the rubric's checker {} {how}",
            checker.written.source.path
        ))
    };
    let printed = match run(runner, checker, &scoped, args, files.into()) {
        Ok(printed) => printed,
        Err(ProgramFailure::Fault(fault)) => return Err(fault),
        // Only the line is given. The student sees this, and the crash may quote a hidden case.
        Err(ProgramFailure::Mistake(findings)) => {
            let place = findings.iter().find_map(|finding| finding.place.as_ref());
            let line = place.map_or(String::new(), |place| {
                format!(" at its line {}", place.line)
            });
            return Err(failed(&format!("crashed or was stopped{line}")));
        }
    };
    let verdict = printed.trim();
    if verdict == "right" {
        Ok(None)
    } else if let Some(reason) = verdict.strip_prefix("wrong") {
        let reason = reason.trim_start_matches([':', ' ', '\n']);
        Ok(Some(text::clip(reason, MAX_OBJECTION_CHARS)))
    } else {
        Err(failed("printed neither `right` nor `wrong: REASON`"))
    }
}

fn run(
    runner: &mut SubmissionRunner<'_>,
    built: &BuiltProgram,
    program: &Program,
    args: Vec<String>,
    files: Files,
) -> Result<String, ProgramFailure> {
    let action = Action::Run {
        entry: built.entry.clone(),
        args,
    };
    let request = Request {
        files,
        ..Request::new(action, built.limits)
    };
    let observation = runner.observe(program, request)?;
    if observation.ending == Ending::Exited(0) {
        return Ok(text::from_output(&observation.stdout));
    }
    let project = project_of(&built.written);
    let code = TestedCode {
        project: &project,
        files: &project.all_files(),
    };
    let finding = endings::explain(
        &Sentence::about("It"),
        &observation.ending,
        &built.limits,
        code,
    );
    Err(ProgramFailure::Mistake(vec![finding]))
}

fn project_of(written: &InstructorProgram) -> Project<'_> {
    Project::new(
        vec![written.source.clone()].into(),
        &written.language,
        Expectations::default(),
    )
}
