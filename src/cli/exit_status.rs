//! The exit statuses, which scripts rely on.

use std::process::ExitCode;

use crate::model::results::Results;
use crate::support::error::Error;

/// When several apply, the gravest is returned, which is the last of them here.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    /// Everything was graded, whatever the marks.
    Success = 0,
    /// The work, a rubric or the sandbox did not meet what the command holds it to.
    FellShort = 1,
    /// The usage, a rubric or some input was bad.
    BadInput = 2,
    /// Something was left ungraded through a fault of the grader or the machine.
    Fault = 3,
}

impl ExitStatus {
    pub fn fell_short_if(is_short: bool) -> Self {
        if is_short {
            Self::FellShort
        } else {
            Self::Success
        }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Fault(_) => Self::Fault,
            _ => Self::BadInput,
        }
    }

    /// Returns the status that any ungraded submissions call for.
    pub fn of_results(results: &Results) -> Self {
        results
            .submissions
            .iter()
            .filter_map(|graded| graded.sheet.why_ungraded())
            .map(|ungraded| {
                if ungraded.refused {
                    Self::BadInput
                } else {
                    Self::Fault
                }
            })
            .fold(Self::Success, Self::max)
    }
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(status as u8)
    }
}
