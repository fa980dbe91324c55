//! `grader doctor`

use std::fmt::Write;

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::engine;
use crate::languages::{self, Language};
use crate::model::results::Status;
use crate::report::{BOLD, feedback};

use crate::sandbox::{Level, Sandbox};

use crate::support::error::Error;
use crate::support::text;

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
        let context = self
            .session
            .without_cache()
            .open_lab(Author::User, Vec::new())?;
        let _ = writeln!(
            out,
            "\n{BOLD}Self-test at the level {}{BOLD:#}",
            context.sandbox_level()
        );
        let outcome = engine::self_test::run(&context).map(|tests| {
            tests
                .into_iter()
                .map(|test| (test.promise, test.holds))
                .collect::<Vec<_>>()
        });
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
