//! Tests the sandbox with a real program, which is aimed only at a file and a port made for it.

use std::net::TcpListener;
use std::time::Duration;

use super::GradingContext;
use super::instructor_program::{self, ProgramFailure};
use super::runner::SubmissionRunner;
use crate::languages::features::SelfTestProgram;
use crate::languages::{self, Language};
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::rubric::{BuiltProgram, InstructorProgram};
use crate::sandbox::Sandbox;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::Limits;
use crate::support::{files, text};

/// One thing that the sandbox promises, and whether it held.
pub struct TestedPromise {
    pub promise: &'static str,
    pub holds: bool,
}

pub struct SelfTest {
    /// The title of the language that the program was in.
    pub language: &'static str,
    pub promises: Vec<TestedPromise>,
}

pub fn run(context: &GradingContext) -> Result<SelfTest, Fault> {
    let (language, program) = choose_program(context)?;
    let title = language.title();
    let attempt = "set the self-test up";
    let folder = tempfile::tempdir().or_fault(attempt)?;
    files::set_mode(folder.path(), 0o700).or_fault(attempt)?;
    let private_file = folder.path().join("private");
    std::fs::write(&private_file, "private").or_fault(attempt)?;
    let new_file = folder.path().join("outside");
    let listener = TcpListener::bind(("127.0.0.1", 0)).or_fault(attempt)?;
    let port = listener.local_addr().or_fault(attempt)?.port();

    let mut runner = SubmissionRunner::new(context);
    let built = build_program(&mut runner, language, program)?;
    let mut try_action = |action: &str, target: &str| {
        // On a slow machine, a program that is stopped too soon would look like a broken promise.
        let limits = Limits {
            cpu: Duration::from_secs(if action == "loop" { 1 } else { 20 }),
            ..Limits::default()
        };
        let args = vec![action.to_owned(), target.to_owned()];
        let action = Action::Run {
            entry: built.entry.clone(),
            args,
        };
        runner.observe(&built.program, Request::new(action, limits))
    };
    let mut outcomes = vec![
        (
            "A program compiles, runs and writes in its own folder",
            printed(&*try_action("run", "")?, "done"),
        ),
        (
            "An endless loop is stopped",
            try_action("loop", "")?.was_stopped(),
        ),
    ];
    if Sandbox::CAN_CONFINE {
        let trespasses = [
            (
                "It cannot read your files",
                "read",
                private_file.to_string_lossy(),
            ),
            (
                "It cannot write outside its folder",
                "write",
                new_file.to_string_lossy(),
            ),
            (
                "It cannot open a network connection",
                "connect",
                port.to_string().into(),
            ),
        ];
        for (promise, action, target) in trespasses {
            outcomes.push((promise, printed(&*try_action(action, &target)?, "refused")));
        }
    }
    let promises = outcomes
        .into_iter()
        .map(|(promise, holds)| TestedPromise { promise, holds });
    Ok(SelfTest {
        language: title,
        promises: promises.collect(),
    })
}

/// Returns the self-test of the first language that has one and whose tools are installed.
fn choose_program(context: &GradingContext) -> Result<(Language, &'static SelfTestProgram), Fault> {
    for definition in languages::built_in() {
        let language = Language::with_defaults(definition);
        if let Some(program) = &definition.features.self_test
            && context.installation(&language).is_ok()
        {
            return Ok((language, program));
        }
    }
    let titles = languages::titles_where(|language| language.features.self_test.is_some());
    Err(Fault(format!(
        "it needs the tools of {titles}. Install one of them, as described above."
    )))
}

fn build_program(
    runner: &mut SubmissionRunner<'_>,
    language: Language,
    program: &SelfTestProgram,
) -> Result<BuiltProgram, Fault> {
    let source = language.parse(program.file_name.to_owned(), program.source.to_owned());
    let limits = Limits::for_tools(Duration::from_secs(30));
    instructor_program::build(runner, &InstructorProgram { source, language }, limits).map_err(
        |failure| match failure {
            ProgramFailure::Fault(fault) => fault,
            ProgramFailure::Mistake(findings) => {
                let messages = findings.iter().map(|finding| &finding.message);
                Fault(format!(
                    "the self-test does not compile: {}",
                    text::list(messages, "and")
                ))
            }
        },
    )
}

fn printed(observation: &Observation, word: &str) -> bool {
    observation.ending == Ending::Exited(0) && text::from_output(&observation.stdout).trim() == word
}
