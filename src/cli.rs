//! The command line. It reads arguments, calls a workflow, and prints what comes back.

mod appeal;
mod check;
mod class_summary;
mod doctor;
mod drop;
mod exit_status;
mod export;
mod init;
mod mark;
mod merge;
mod new;
mod output;
mod pack;
mod review;
mod run;
mod shared_args;
mod similar;
mod terminal;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::rubric::Rubric;
use crate::sandbox;
use crate::support::error::Error;
use exit_status::ExitStatus;
use terminal::{Terminal, print_error, print_report};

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
    Run(run::RunCommand),
    Check(check::CheckCommand),
    Review(review::ReviewCommand),
    Similar(similar::SimilarCommand),
    Mark(mark::MarkCommand),
    Drop(drop::DropCommand),
    Export(export::ExportCommand),
    Appeal(appeal::AppealCommand),
    Merge(merge::MergeCommand),
    New(new::NewCommand),
    Verify(verify::VerifyCommand),
    Pack(pack::PackCommand),
    /// Print the rubric format as a JSON Schema, for completion in editors
    Schema,
    Init(init::InitCommand),
    Doctor(doctor::DoctorCommand),
    /// Print a script that completes the grader's commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command in the process's arguments. The exit status is 0 when all was graded, whatever
/// the marks; 1 when a check fell short; 2 for bad usage, rubric or input; 3 when something was
/// left ungraded through a fault of the grader or the machine.
pub fn main() -> ExitCode {
    let first_argument = std::env::args_os().nth(1).unwrap_or_default();
    if let Some(status) = sandbox::hidden_mode(&first_argument.to_string_lossy()) {
        return status;
    }
    let command = Arguments::parse().command;
    let status = match std::panic::catch_unwind(|| command.execute()) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => print_error(&error),
        // The panic has printed its own message.
        Err(_) => ExitStatus::Fault,
    };
    status.into()
}

impl Command {
    fn execute(self) -> Result<ExitStatus, Error> {
        let terminal = &Terminal::default();
        match self {
            Self::Run(command) => command.execute(terminal),
            Self::Check(command) => command.execute(terminal),
            Self::Review(command) => command.execute(terminal),
            Self::Similar(command) => command.execute(terminal),
            Self::Mark(command) => command.execute(terminal),
            Self::Drop(command) => command.execute(terminal),
            Self::Export(command) => command.execute(terminal),
            Self::Appeal(command) => command.execute(terminal),
            Self::Merge(command) => command.execute(terminal),
            Self::New(command) => command.execute(terminal),
            Self::Verify(command) => command.execute(terminal),
            Self::Pack(command) => command.execute(terminal),
            Self::Init(command) => command.execute(terminal),
            Self::Doctor(command) => command.execute(terminal),
            Self::Schema => {
                print_report(&format!("{:#}\n", Rubric::schema().as_value()))?;
                Ok(ExitStatus::Success)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "grader", &mut script);
                print_report(&String::from_utf8_lossy(&script))?;
                Ok(ExitStatus::Success)
            }
        }
    }
}
