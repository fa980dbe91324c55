//! `grader doctor`

use std::fmt::Write;
use std::net::TcpListener;
use std::path::Path;

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::engine::{self, GradingContext, Work};
use crate::languages::{self, Language};
use crate::model::results::Status;
use crate::report::{BOLD, feedback};
use crate::rubric::Rubric;
use crate::sandbox::{Level, Sandbox};
use crate::submission::intake::Origin;
use crate::submission::intake::class::Student;
use crate::support::error::{Error, Fault, OrFault};
use crate::support::{files, text};

/// Show the toolchains and the sandbox, and test them
#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    session: session::Options,
}

impl Doctor {
    pub fn execute(self) -> Result<u8, Error> {
        let line = |status: Status, text: &str| {
            format!(
                "  {} {}\n",
                feedback::mark(status),
                feedback::paragraph(text, 4).trim()
            )
        };
        let mut out = format!(
            "grader {}\n\n{BOLD}Toolchains{BOLD:#}\n",
            env!("CARGO_PKG_VERSION")
        );
        for definition in languages::built_in() {
            let language = definition.name;
            let found = (definition.new_toolchain)()
                .find(&Language::with_defaults(definition))
                .map(|tools| format!("{}, {}", tools.version, tools.location.display()));
            out += &match found {
                Ok(found) => line(Status::Passed, &format!("{language}: {found}")),
                Err(lack) => line(
                    Status::Blocked,
                    &format!("{language}: {lack}, if your course uses it."),
                ),
            };
        }
        let _ = writeln!(out, "\n{BOLD}Sandbox levels{BOLD:#}");
        for (level, remedy) in [
            (
                Level::Namespaces,
                "It needs Linux with user namespaces allowed.",
            ),
            (
                Level::Landlock,
                "It needs Linux 5.13 or later with Landlock enabled.",
            ),
            (
                Level::SeparateUser,
                "It is for root on Linux, as in Docker.",
            ),
            (
                Level::Limits,
                "Check that the temporary folder can be written to.",
            ),
        ] {
            out += &match Sandbox::open(level, &[]) {
                Ok(_) => line(Status::Passed, &level.to_string()),
                Err(cause) => line(Status::Blocked, &format!("{level}: {cause}. {remedy}")),
            };
        }
        let folder = tempfile::tempdir().or_fault("make a temporary folder")?;
        files::set_mode(folder.path(), 0o700).or_fault("make a temporary folder")?;
        let context = self
            .session
            .without_cache()
            .open_lab(Author::User, Vec::new())?;
        let _ = writeln!(
            out,
            "\n{BOLD}Self-test at the level {}{BOLD:#}",
            context.sandbox_level()
        );
        let outcome = self_test(&context, folder.path());
        let status = match &outcome {
            Ok(tests) => {
                tests.iter().for_each(|(what, holds)| {
                    out += &line(
                        if *holds {
                            Status::Passed
                        } else {
                            Status::Failed
                        },
                        what,
                    )
                });
                u8::from(tests.iter().any(|(_, holds)| !holds))
            }
            Err(error) => {
                out += &line(Status::Failed, &format!("It could not run: {error}"));
                3
            }
        };
        if context.sandbox_level() == Level::Limits {
            out += &feedback::paragraph(
                "That is enough to check your own work. To grade other people's, use Linux, WSL 2 or the grader's Dockerfile.",
                2,
            );
        }
        let cache = engine::cache_folder()
            .map_or("none; set GRADER_CACHE_DIR".to_owned(), |folder| {
                folder.display().to_string()
            });
        print(&format!("{out}\nCache: {}\n", text::one_line(&cache))).map(|()| status)
    }
}

/// Grades a program that tries each thing, and says whether each promise held.
fn self_test(context: &GradingContext, folder: &Path) -> Result<Vec<(&'static str, bool)>, Error> {
    let attempt = "set the self-test up";
    let (language, program) = languages::built_in()
        .find_map(|language| Some((language.name, language.features.self_test.as_ref()?)))
        .ok_or_else(|| Fault("no language has a self-test".to_owned()))?;
    let listener = TcpListener::bind(("127.0.0.1", 0)).or_fault(attempt)?;
    let (port, file) = (
        listener.local_addr().or_fault(attempt)?.port().to_string(),
        folder.join(program.file_name),
    );
    std::fs::write(&file, program.source).or_fault(attempt)?;
    let (secret, outside) = (
        file.to_string_lossy(),
        folder.join("outside").to_string_lossy().into_owned(),
    );
    let tests = [
        (
            "A program compiles, runs and writes in its own folder",
            ["run", ""],
            "done",
        ),
        ("It cannot read your files", ["read", &secret], "refused"),
        (
            "It cannot write outside its folder",
            ["write", &outside],
            "refused",
        ),
        (
            "It cannot open a network connection",
            ["connect", &port],
            "refused",
        ),
        ("An endless loop is stopped", ["loop", ""], "done"),
    ];
    let mut source = format!("version = 1\nlanguage = '{language}'\nlimits.cpu = '1s'\n");
    for (_, args, expect) in &tests {
        let case = format!(
            "{{ args = {}, expect = '{expect}' }}",
            toml::Value::from(args.to_vec())
        );
        let _ = writeln!(
            source,
            "[[criterion]]\nid = '{}'\npoints = 1\ncheck = [{{ kind = 'run', cases = [{case}] }}]",
            args[0]
        );
    }
    let rubric = Rubric::parse(&folder.join("self-test.toml"), &source, None)?;
    let student = Student::at(String::new(), Origin::Path(file.clone()));
    let sheet = engine::grade_all(
        context,
        &[Work {
            rubric: &rubric,
            fault: None,
            student: &student,
        }],
        &|_| {},
    )
    .remove(0)
    .sheet;
    if let Some(ungraded) = sheet.ungraded {
        return Err(Fault(ungraded.cause).into());
    }
    let holds = |criterion: &crate::model::results::CriterionResult| match criterion.id.as_str() {
        "loop" => criterion
            .faults()
            .any(|finding| finding.message.contains("was stopped")),
        _ => criterion.status == Status::Passed,
    };
    Ok(tests
        .iter()
        .zip(&sheet.criteria)
        .map(|(test, criterion)| (test.0, holds(criterion)))
        .collect())
}
