//! The command line: arguments in, reports and an exit status out.

mod appeal;
mod changes;
mod check;
mod doctor;
mod export;
mod init;
mod mark;
mod merge;
mod new;
mod output;
mod pack;
mod run;
mod saving;
mod session;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::{BAD, NOTICE};
use crate::sandbox;
use crate::support::error::Error;
use crate::support::text;

/// Grades introductory programming assignments against TOML rubrics, in a sandbox.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    max_term_width = 100,
    after_help = "Examples:
  grader init course                          a sample course to try
  grader run submissions/                     grade a class
  grader check                                check your own work
  grader help COMMAND                         a command's options and examples"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Mark(mark::MarkCommand),
    Export(export::Export),
    Appeal(appeal::Appeal),
    Merge(merge::Merge),
    New(new::New),
    Verify(verify::Verify),
    Pack(pack::Pack),
    /// Print the rubric format as a JSON Schema, for completion in editors
    Schema,
    Init(init::Init),
    Doctor(doctor::Doctor),
    /// Print a script that completes the grader's commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command in the process's arguments. The exit status is 0 when all was graded, whatever
/// the marks; 1 when a check fell short; 2 for bad usage, rubric or input; 3 when something was left
/// ungraded through a fault of the grader or the machine.
pub fn main() -> ExitCode {
    if let Some(status) = std::env::args_os()
        .nth(1)
        .and_then(|mode| sandbox::hidden_mode(mode.to_str()?))
    {
        return status;
    }
    let command = Arguments::parse().command;
    let outcome = std::panic::catch_unwind(|| match command {
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Mark(command) => command.execute(),
        Command::Export(command) => command.execute(),
        Command::Appeal(command) => command.execute(),
        Command::Merge(command) => command.execute(),
        Command::New(command) => command.execute(),
        Command::Verify(command) => command.execute(),
        Command::Pack(command) => command.execute(),
        Command::Init(command) => command.execute(),
        Command::Doctor(command) => command.execute(),
        Command::Schema => init::schema(),
        Command::Completions { shell } => init::completions(shell),
    });
    ExitCode::from(match outcome {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => complain(&error),
        Err(_) => 3,
    })
}

/// Reports an error, and returns its exit status.
fn complain(error: &Error) -> u8 {
    say(&format!(
        "{BAD}error:{BAD:#} {}",
        text::printable(&error.to_string())
    ));
    if matches!(error, Error::Fault(_)) {
        3
    } else {
        2
    }
}

fn notice(message: &str) {
    say(&format!(
        "{NOTICE}note:{NOTICE:#} {}",
        text::printable(message)
    ));
}

/// A line on stderr. Nothing can be done if nobody is listening.
fn say(line: &str) {
    let _ = writeln!(
        anstream::stderr(),
        "{}",
        crate::report::ci::github::defused(line)
    );
}

/// Writes the report to stdout, in colour only on a terminal. A reader may stop early, as `head` does.
fn print(report: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(report.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(crate::support::error::Fault(format!("could not write the report: {cause}")).into())
        }
        _ => Ok(()),
    }
}
