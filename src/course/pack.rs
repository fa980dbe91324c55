//! The pack, which is the one file that students check their work against. It is a zip of the
//! rubric without its cases, the files that the rubric names, and the public cases with their
//! answers.

mod format;
mod read;
mod write;

use std::path::Path;

use crate::rubric::Rubric;
use crate::support::error::Error;
use crate::support::text;
pub use write::write;

/// Reads a rubric or a pack, whichever `path` is.
pub fn load(path: &Path) -> Result<Rubric, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
    if bytes.starts_with(b"PK") || has_pack_ending(path) {
        read::read(path, &bytes)
    } else {
        Rubric::parse(path, &text::decode(&bytes).0, None)
    }
}

pub fn has_pack_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "pack")
}
