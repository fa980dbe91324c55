//! The two ways in which the grader itself can fail. A student's wrong answer is neither.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Something went wrong in the grader or the machine. It leaves work ungraded, never at zero.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(pub String);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Turns any error into a [`Fault`] that says what was being attempted.
pub trait OrFault<T> {
    fn or_fault(self, attempt: &str) -> Result<T, Fault>;
}

impl<T, E: fmt::Display> OrFault<T> for Result<T, E> {
    fn or_fault(self, attempt: &str) -> Result<T, Fault> {
        self.map_err(|cause| Fault(format!("could not {attempt}: {cause}")))
    }
}

/// Why a command stopped.
#[derive(Debug)]
pub enum Error {
    /// Bad usage, rubric or input, with what to do next.
    Input {
        problem: String,
        help: String,
    },
    /// Several such problems, each already written out with its place and its help.
    Listed(String),
    Fault(Fault),
}

impl Error {
    pub fn input(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Input {
            problem: problem.into(),
            help: help.into(),
        }
    }

    pub fn unreadable(path: &Path, cause: &dyn fmt::Display) -> Self {
        Self::input(
            format!("cannot read {}: {cause}", path.display()),
            "check the path, and that you are allowed to read it",
        )
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input { .. } | Self::Listed(_) => 2,
            Self::Fault(_) => 3,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input { problem, help } => write!(f, "{problem}\nhelp: {help}"),
            Self::Listed(text) => f.write_str(text),
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}
