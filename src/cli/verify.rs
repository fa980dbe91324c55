//! The arguments and the output of `grader verify`.

use clap::Args;

use super::ExitStatus;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_error, print_report};
use crate::course;
use crate::model::results::Status;
use crate::report::{BOLD, feedback};
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::verify::{VerifiedRubric, Verifier};

/// Test a rubric against its reference
#[derive(Args)]
#[command(after_help = "Examples:
  grader verify                               every rubric in the nearest rubrics/
  grader verify lab1 --mutants                also find faults that its cases would miss")]
pub struct VerifyCommand {
    /// An assignment's name, or its rubric file [default: all]
    assignment: Option<String>,
    /// Plant one small fault at a time in the reference, and list those that keep full marks
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    running: RunningArgs,
}

impl VerifyCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let paths = match &self.assignment {
            Some(name) => vec![course::rubric_named(name)?],
            None => course::all_rubrics()?,
        };
        let verifier = Verifier::open(self.running.settings(), self.mutants, terminal)?;
        let mut gravest = ExitStatus::Success;
        for path in paths {
            let status = match verifier.verify(&path, terminal) {
                Ok(verified) => print_tests(&verified)?,
                Err(error) => print_error(&error),
            };
            gravest = gravest.max(status);
        }
        Ok(gravest)
    }
}

fn print_tests(rubric: &VerifiedRubric) -> Result<ExitStatus, Error> {
    let mut shown = format!("{BOLD}{}{BOLD:#}\n", text::one_line(&rubric.name));
    for test in &rubric.tests {
        let status = if test.objections.is_empty() {
            Status::Passed
        } else {
            Status::Failed
        };
        shown += &format!("  {} {}\n", feedback::status_symbol(status), test.claim);
        for objection in &test.objections {
            shown += &feedback::finding(objection, 6);
        }
    }
    print_report(&shown)?;
    let has_failure = rubric.tests.iter().any(|test| !test.objections.is_empty());
    Ok(ExitStatus::fell_short_if(has_failure))
}
