//! How well programs are confined. The sandbox sets a level up, and the results record it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The levels are in order, strongest first. `docs/sandbox.md` says what each promises.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SandboxLevel {
    Namespaces,
    Landlock,
    /// This is for root on a kernel without Landlock, so only file permissions guard the files.
    SeparateUser,
    #[default]
    Limits,
}

impl fmt::Display for SandboxLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::SeparateUser => "separate-user",
            Self::Limits => "limits",
        })
    }
}
