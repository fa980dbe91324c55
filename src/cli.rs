//! The command line: arguments in, reports and an exit status out.

mod changes;
mod check;
mod doctor;
mod output;
mod run;
mod session;
mod setup;
mod staff;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Error;
use crate::report::{BAD, NOTICE};
use crate::{sandbox, text};

/// Grades introductory programming assignments against TOML rubrics, in a sandbox.
#[derive(Parser)]
#[command(name = "grader", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    #[command(flatten)]
    Staff(staff::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Doctor(doctor::Command),
}

/// Runs the command in the process's arguments. The exit status is 0 when all was graded, whatever
/// the marks; 1 when a check fell short; 2 for bad usage, rubric or input; 3 when something was left
/// ungraded through a fault of the grader or the machine.
pub fn main() -> ExitCode {
    if let Some(status) = std::env::args_os().nth(1).and_then(|mode| sandbox::hidden_mode(mode.to_str()?)) {
        return status;
    }
    let command = Arguments::parse().command;
    let outcome = std::panic::catch_unwind(|| match command {
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Staff(command) => command.execute(),
        Command::Setup(command) => command.execute(),
        Command::Doctor(command) => command.execute(),
    });
    ExitCode::from(match outcome {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => complain(&error),
        Err(_) => 3,
    })
}

/// Reports an error, and returns its exit status.
fn complain(error: &Error) -> u8 {
    say(&format!("{BAD}error:{BAD:#} {}", text::printable(&error.to_string())));
    error.exit_status()
}

fn notice(message: &str) {
    say(&format!("{NOTICE}note:{NOTICE:#} {}", text::printable(message)));
}

/// A line on stderr. Nothing can be done if nobody is listening.
fn say(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Writes the report to stdout, in colour only on a terminal. A reader may stop early, as `head` does.
fn print(report: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(crate::error::Fault(format!("could not write the report: {cause}")).into())
        }
        _ => Ok(()),
    }
}
