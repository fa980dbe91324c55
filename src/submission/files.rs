//! The files of one submission that count.

use std::collections::BTreeMap;

use crate::support::blob::Files;
use crate::syntax::SourceFile;

#[derive(Clone, Default)]
pub struct SubmittedFiles {
    /// The student's own source files, in the order of their paths.
    pub sources: Vec<SourceFile>,
    /// The student's data files, and the files that describe their project.
    pub resources: Files,
    /// The folder in which the student had a copy of a supplied file, by the supplied file's path.
    pub folders_of_supplied: BTreeMap<String, String>,
}

impl From<Vec<SourceFile>> for SubmittedFiles {
    fn from(sources: Vec<SourceFile>) -> Self {
        Self {
            sources,
            ..Self::default()
        }
    }
}
