//! The two ways in which the grader itself can fail: bad input, and a fault. A student's wrong
//! answer is neither.

use std::fmt;
use std::path::{Path, PathBuf};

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
    /// The usage or the input is bad. `help` says what to do next.
    Input {
        problem: String,
        help: String,
    },
    /// A file that the user wrote has mistakes, which are in the order of the file.
    Mistakes {
        /// A line to show above them.
        heading: Option<String>,
        path: PathBuf,
        mistakes: Vec<LocatedMistake>,
    },
    /// Several inputs are bad, and are reported together.
    Several(Vec<Error>),
    Fault(Fault),
}

#[derive(Debug)]
pub struct LocatedMistake {
    pub line: usize,
    pub problem: String,
    pub help: String,
}

impl Error {
    pub fn input(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Input {
            problem: problem.into(),
            help: help.into(),
        }
    }

    /// Reports all the `mistakes` of a file, under a heading that counts them.
    pub fn counted_mistakes(path: &Path, mistakes: Vec<LocatedMistake>) -> Self {
        let count = super::text::count(mistakes.len(), "mistake");
        Self::Mistakes {
            heading: Some(format!("{} has {count}", path.display())),
            path: path.to_owned(),
            mistakes,
        }
    }

    pub fn unreadable(path: &Path, cause: &dyn fmt::Display) -> Self {
        Self::input(
            format!("cannot read {}: {cause}", path.display()),
            "check the path, and that you are allowed to read it",
        )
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
            Self::Mistakes {
                heading,
                path,
                mistakes,
            } => {
                let mut paragraphs = Vec::from_iter(heading.clone());
                for LocatedMistake {
                    line,
                    problem,
                    help,
                } in mistakes
                {
                    paragraphs.push(format!(
                        "{}:{line}: {problem}\nhelp: {help}",
                        path.display()
                    ));
                }
                f.write_str(&paragraphs.join("\n\n"))
            }
            Self::Several(errors) => {
                let each: Vec<String> = errors.iter().map(Self::to_string).collect();
                f.write_str(&each.join("\n\n"))
            }
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}
