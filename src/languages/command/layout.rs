//! The ways in which a submission's files can be laid out for a build.

use serde::{Deserialize, Serialize};

use crate::languages::toolchain::BuildJob;
use crate::support::blob::Files;
use crate::support::paths;

#[derive(Clone, Serialize, Deserialize)]
pub enum Layout {
    /// The files below this folder keep their paths from it, and the rest are left out.
    Below(String),
    /// All the files are side by side. This forgives folders that the build knows nothing of.
    Flat,
}

impl Layout {
    pub const WHOLE: Self = Self::Below(String::new());

    /// Returns where a file of the submission is in this layout, if it is in it.
    pub fn path_of(&self, tree_path: &str) -> Option<String> {
        let path = match self {
            Self::Below(root) => tree_path.strip_prefix(root)?,
            Self::Flat => paths::last_part(tree_path),
        };
        (!path.is_empty()).then(|| path.to_owned())
    }

    /// Returns `job` with every path as it is in this layout.
    pub fn arrange<'a>(&self, job: &BuildJob<'a>) -> BuildJob<'a> {
        // Of two files that come to have one path, the one that the program needs stays.
        let mut files: Vec<_> = job.tree.iter().collect();
        files.sort_by_key(|(path, _)| job.sources.contains_key(*path));
        let tree: Files = files
            .into_iter()
            .filter_map(|(path, content)| Some((self.path_of(path)?, content.clone())))
            .collect();
        let sources = job.sources.iter();
        let mut arranged = BuildJob {
            tree,
            sources: sources
                .filter_map(|(path, text)| Some((self.path_of(path)?, text.clone())))
                .collect(),
            spare: job
                .spare
                .iter()
                .filter_map(|path| self.path_of(path))
                .collect(),
            supplied: job
                .supplied
                .iter()
                .filter_map(|path| self.path_of(path))
                .collect(),
            entry: job.entry.as_deref().and_then(|path| self.path_of(path)),
            ..*job
        };
        arranged
            .spare
            .retain(|path| !arranged.sources.contains_key(path));
        arranged
    }
}
