//! Saves and reads what `grader similar` found. Each assignment has a folder in `similar/`, which
//! `grader run` leaves alone.

use std::fs;
use std::path::{Path, PathBuf};

use super::contents::portable_file_name;
use crate::model::similarity::{Comparison, VERSION};
use crate::report::html::similar::{self, INDEX_PAGE};
use crate::support::error::{Error, OrFault};
use crate::support::{files, parallel, text};

const FOLDER: &str = "similar";
const DATA_FILE: &str = "comparison.json";

pub fn validate_folder(out: &Path) -> Result<(), Error> {
    for folder in [out.to_owned(), out.join(FOLDER)] {
        if folder.exists() && !folder.is_dir() {
            let problem = format!(
                "{} is a file, so the pages cannot go there",
                folder.display()
            );
            return Err(Error::input(problem, "choose another folder with --out"));
        }
    }
    Ok(())
}

/// Replaces the assignment's earlier comparison, and returns the path of the first page.
pub fn save(out: &Path, comparison: &Comparison) -> Result<PathBuf, Error> {
    let folder = folder_of(out, &comparison.assignment);
    let index = folder.join(INDEX_PAGE);
    if index.exists() && !folder.join(DATA_FILE).exists() {
        let problem = format!(
            "the page would replace {}, which the grader did not write",
            index.display()
        );
        return Err(Error::input(problem, "choose another folder with --out"));
    }
    let attempt = format!("save the comparison in {}", folder.display());
    fs::create_dir_all(&folder).or_fault(&attempt)?;
    let data = serde_json::to_vec(comparison).expect("a comparison always serialises");
    files::replace(&folder.join(DATA_FILE), &data).or_fault(&attempt)?;
    for path in files::entries(&folder).or_fault(&attempt)? {
        if similar::is_pair_page_name(&files::name(&path)) {
            fs::remove_file(path).or_fault(&attempt)?;
        }
    }
    let indexes = Vec::from_iter(0..comparison.shown.len());
    let written = parallel::map(parallel::cores(), &indexes, |index| {
        let page = similar::pair_page(comparison, *index);
        fs::write(folder.join(similar::pair_page_name(*index)), page)
    });
    written
        .into_iter()
        .collect::<Result<(), _>>()
        .or_fault(&attempt)?;
    fs::write(&index, similar::index_page(comparison)).or_fault(&attempt)?;
    Ok(index)
}

/// Returns the assignment's comparison, if one has been saved.
pub fn read(out: &Path, assignment: &str) -> Result<Option<Comparison>, Error> {
    let path = folder_of(out, assignment).join(DATA_FILE);
    if !path.exists() {
        return Ok(None);
    }
    let comparison = serde_json::from_str::<Comparison>(&text::read(&path)?).ok();
    match comparison.filter(|comparison| comparison.version == VERSION) {
        Some(comparison) => Ok(Some(comparison)),
        None => Err(Error::input(
            format!(
                "{} is not a comparison that this grader reads",
                path.display()
            ),
            "run `grader similar` again",
        )),
    }
}

fn folder_of(out: &Path, assignment: &str) -> PathBuf {
    out.join(FOLDER).join(portable_file_name(assignment))
}
