//! What goes into a build, and what comes out of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::support::limits::Limit;

/// The texts of source files, by the names under which they are compiled.
pub type Sources = BTreeMap<String, String>;

/// The files that a build made, by relative path.
pub type Artifacts = BTreeMap<String, serde_bytes::ByteBuf>;

/// The outcome of compiling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Build {
    Built(Artifacts),
    Failed(Vec<CompileError>),
    /// The errors may not be the student's fault, as when the code needs a library that is not here.
    Doubtful {
        errors: Vec<CompileError>,
        doubt: String,
    },
    /// The compiler ran into a limit on this source.
    Stopped(Limit),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileError {
    /// The name under which the file was compiled. It is empty if the error is in no one file.
    pub file: String,
    /// The line, counted from 1, or 0 if the compiler gave none.
    pub line: usize,
    /// The column in characters, counted from 1, or 0 if the compiler gave none.
    pub column: usize,
    pub message: String,
}

impl CompileError {
    pub fn without_place(message: impl Into<String>) -> Self {
        Self {
            file: String::new(),
            line: 0,
            column: 0,
            message: message.into(),
        }
    }
}
