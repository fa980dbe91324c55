//! Joins two people's versions of the marks file record by record, where git joins them line by
//! line and so trips over neighbouring students.

use std::collections::BTreeSet;
use std::path::Path;

use super::Marks;
use super::file::{Contents, LockedFile, WrittenTables};
use crate::support::error::Error;
use crate::support::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

/// The texts of a file that git could not merge. There is no `base` if both sides added the file.
pub struct Versions {
    pub base: Option<String>,
    pub ours: String,
    pub theirs: String,
}

/// Writes the joined file to `path`. A record that the two changed differently is taken from the
/// `preferred` side, and without one is an error.
pub fn write_joined(
    path: &Path,
    versions: &Versions,
    preferred: Option<Side>,
) -> Result<(), Error> {
    let locked = LockedFile::wait_for(path)?;
    // Once the file can be read again, it may have newer marks than either side.
    if Marks::read(path).is_ok() {
        return Err(Error::input(
            format!("{} has no conflict left", path.display()),
            "`git add` it, and commit",
        ));
    }
    let base = match &versions.base {
        Some(source) => Contents::parse(source, path)?.marks,
        None => Marks::default(),
    };
    let mut ours = Contents::parse(&versions.ours, path)?;
    let theirs = Contents::parse(&versions.theirs, path)?;
    let (joined, disputes) = join(&base, &ours.marks, &theirs.marks, preferred);
    if preferred.is_none() && !disputes.is_empty() {
        let list = text::printable(&disputes.join("\n  "));
        return Err(Error::input(
            format!("the two sides changed these differently, so nothing was written:\n  {list}"),
            "add `--prefer ours` or `--prefer theirs`, and then mark any of them again",
        ));
    }
    ours.comments.add(theirs.comments);
    locked
        .write(&joined, &ours.comments, &mut WrittenTables::new())
        .map(drop)
}

/// Also returns a description of each record that both sides changed.
fn join(
    base: &Marks,
    ours: &Marks,
    theirs: &Marks,
    preferred: Option<Side>,
) -> (Marks, Vec<String>) {
    let mut joined = Marks::default();
    let mut disputes = Vec::new();
    for key in BTreeSet::from_iter(ours.records.keys().chain(theirs.records.keys())) {
        let [old, our, their] = [base, ours, theirs].map(|marks| marks.records.get(key));
        let is_disputed = our != old && their != old && our != their;
        if is_disputed {
            disputes.push(key.describe());
        }
        let takes_theirs = our == old || is_disputed && preferred == Some(Side::Theirs);
        if let Some(record) = if takes_theirs { their } else { our } {
            joined.insert(record.clone());
        }
    }
    (joined, disputes)
}
