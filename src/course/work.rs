//! Finds the assignment that one folder of work is for.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::{nearest_rubrics, pack, rubrics_in};
use crate::roster::spreadsheet::letters_and_digits;
use crate::rubric::{Expectations, Rubric};
use crate::submission::intake::{Origin, Submission};
use crate::submission::project::Project;
use crate::support::error::Error;
use crate::support::files;

/// How far up from the work's folder packs are looked for, and folders' names are tried.
const MAX_FOLDERS_UP: usize = 3;

/// Returns the pack or the rubric for one submission.
///
/// The candidates are the packs in its folder or, if there are none, the nearest rubrics and the
/// packs just above it. The one chosen is the one that the folder is named after, or else the only
/// one that the submission's files fit.
pub fn rubric_for_work(path: &Path) -> Result<Rubric, Error> {
    let folder = files::resolve(path).map_err(|cause| Error::unreadable(path, &cause))?;
    let mut candidates = packs_in(&folder);
    match &candidates[..] {
        [only] => return pack::load(only),
        [] => candidates = candidates_outside(path, &folder),
        _ => {}
    }
    for named in folder.ancestors().take(MAX_FOLDERS_UP) {
        if let Some(candidate) = candidates
            .iter()
            .find(|candidate| is_named_after(named, candidate))
        {
            return pack::load(candidate);
        }
    }
    let mut fitting = load_distinct(&candidates)?;
    let is_only_assignment = fitting.len() == 1;
    fitting.retain(|rubric| {
        has_something_named_in(rubric, path)
            || is_only_assignment && rubric.names_looked_for().is_empty()
    });
    if fitting.len() == 1 {
        Ok(fitting.remove(0))
    } else {
        Err(no_single_rubric(&folder, &candidates))
    }
}

/// Returns the newest first, since of two downloads of one pack the newer counts.
fn packs_in(folder: &Path) -> Vec<PathBuf> {
    let mut packs = files::entries(folder).unwrap_or_default();
    packs.retain(|path| {
        path.is_file() && pack::has_pack_ending(path) && !files::name(path).starts_with('.')
    });
    packs.sort_by_key(|path| {
        Reverse(
            path.metadata()
                .and_then(|metadata| metadata.modified())
                .ok(),
        )
    });
    packs
}

fn candidates_outside(path: &Path, folder: &Path) -> Vec<PathBuf> {
    let mut candidates = nearest_rubrics(path)
        .map(|rubrics| rubrics_in(&rubrics))
        .unwrap_or_default();
    let above = folder.ancestors().skip(1).take(MAX_FOLDERS_UP);
    let nearest_packs = above
        .chain([Path::new(".")])
        .map(packs_in)
        .find(|packs| !packs.is_empty());
    candidates.extend(nearest_packs.unwrap_or_default());
    candidates
}

fn is_named_after(folder: &Path, candidate: &Path) -> bool {
    let stem = files::name(&candidate.with_extension(""));
    // A browser calls a second download `lab1 (1).pack`.
    let assignment = stem.split(" (").next().unwrap_or_default();
    letters_and_digits(assignment) == letters_and_digits(&files::name(folder))
}

/// Loads the candidates, and keeps the first for each assignment.
fn load_distinct(candidates: &[PathBuf]) -> Result<Vec<Rubric>, Error> {
    let mut distinct: Vec<Rubric> = Vec::new();
    for candidate in candidates {
        let rubric = pack::load(candidate)?;
        if !distinct.iter().any(|other| other.name == rubric.name) {
            distinct.push(rubric);
        }
    }
    Ok(distinct)
}

/// Returns whether the work at `path` has a class or a program that the rubric looks for.
fn has_something_named_in(rubric: &Rubric, path: &Path) -> bool {
    let Ok(work) = Submission::read(&Origin::Path(path.to_owned()), rubric) else {
        return false;
    };
    let project = Project::new(
        work.files,
        &rubric.language,
        Expectations::of_written(rubric),
    );
    let names = rubric.names_looked_for().into_iter();
    names
        .filter_map(|name| project.file_declaring(name))
        .any(|index| !project.is_supplied(index))
}

fn no_single_rubric(folder: &Path, candidates: &[PathBuf]) -> Error {
    let folder = folder.display();
    if candidates.is_empty() {
        return Error::input(
            format!("there is no pack or rubric for {folder}"),
            "put the assignment's .pack file in that folder, or name it with --rubric",
        );
    }
    let options: String = candidates
        .iter()
        .map(|candidate| format!("\n  --rubric {}", candidate.display()))
        .collect();
    Error::input(
        format!("it is not clear which assignment {folder} is for"),
        format!("add one of these:{options}"),
    )
}
