//! Finding rubrics and classes in a course's folders.

pub mod git;
pub mod pack;
pub mod scaffold;
mod work;

use std::path::{Path, PathBuf};

use crate::support::error::Error;
use crate::support::{files, text};
pub use work::rubric_for_work;

/// A class's submissions, and the rubric to grade them by.
pub struct Pairing {
    pub rubric: PathBuf,
    pub submissions: PathBuf,
}

/// The nearest `rubrics` folder at or above `path`, or else above the current folder.
pub fn nearest_rubrics(path: &Path) -> Option<PathBuf> {
    let here = files::resolve(Path::new(".")).ok();
    let starts = files::resolve(path).into_iter().chain(here.clone());
    let found = starts
        .flat_map(|start| {
            start
                .ancestors()
                .map(|folder| folder.join("rubrics"))
                .collect::<Vec<_>>()
        })
        .find(|folder| folder.is_dir())?;
    // Messages read better with a short path.
    Some(
        here.and_then(|here| Some(found.strip_prefix(here).ok()?.to_owned()))
            .unwrap_or(found),
    )
}

/// The names of the assignments in a `rubrics` folder.
pub fn assignments(rubrics: &Path) -> Vec<String> {
    let names = files::entries(rubrics)
        .unwrap_or_default()
        .into_iter()
        .map(|path| files::name(&path));
    names
        .filter(|name| !name.starts_with('.'))
        .filter_map(|name| Some(name.strip_suffix(".toml")?.to_owned()))
        .collect()
}

pub fn rubric_path(rubrics: &Path, assignment: &str) -> PathBuf {
    rubrics.join(format!("{assignment}.toml"))
}

/// Pairs `path`, or each folder in it, with the rubric of its name. The errors are for the folders
/// that have none.
pub fn pair(path: &Path) -> Result<(Vec<Pairing>, Vec<Error>), Error> {
    let rubrics = nearest_rubrics(path).ok_or_else(|| {
        Error::input(
            format!("there is no rubrics folder at or above {}", path.display()),
            "name the rubric with --rubric FILE",
        )
    })?;
    pair_with(path, &rubrics)
}

pub fn pair_with(path: &Path, rubrics: &Path) -> Result<(Vec<Pairing>, Vec<Error>), Error> {
    let known = assignments(rubrics);
    let name_of = |folder: &Path| files::name(&files::resolve(folder).unwrap_or(folder.to_owned()));
    let pairing = |folder: &Path| {
        let name = [files::name(folder), name_of(folder)]
            .into_iter()
            .find(|name| known.contains(name))?;
        Some(Pairing {
            rubric: rubric_path(rubrics, &name),
            submissions: folder.to_owned(),
        })
    };
    let unknown = |folder: &Path| {
        let help = match text::nearest(&name_of(folder), known.iter().map(String::as_str)) {
            Some(near) => format!(
                "did you mean `{near}`? Rename the folder, or give --rubric {}",
                rubric_path(rubrics, near).display()
            ),
            None if known.contains(&name_of(&folder.join(".."))) => {
                format!(
                    "for one submission, use `grader check {}`",
                    folder.display()
                )
            }
            None => format!(
                "name the rubric with --rubric FILE; {} has {}",
                rubrics.display(),
                if known.is_empty() {
                    "none".to_owned()
                } else {
                    text::code_list(&known, "and")
                }
            ),
        };
        Error::input(
            format!("there is no rubric named after {}", folder.display()),
            help,
        )
    };
    if let Some(single) = pairing(path) {
        return Ok((vec![single], Vec::new()));
    }
    let mut folders = files::entries(path).unwrap_or_default();
    folders.retain(|folder| folder.is_dir() && !files::name(folder).starts_with(['.', '_']));
    let pairings: Vec<Pairing> = folders
        .iter()
        .filter_map(|folder| pairing(folder))
        .collect();
    if pairings.is_empty() {
        return Err(unknown(if let [only] = &folders[..] {
            only
        } else {
            path
        }));
    }
    Ok((
        pairings,
        folders
            .iter()
            .filter(|folder| pairing(folder).is_none())
            .map(|folder| unknown(folder))
            .collect(),
    ))
}

pub fn all_rubrics() -> Result<Vec<PathBuf>, Error> {
    let none = || {
        Error::input(
            "there are no rubrics at or above this folder",
            "run this in a course's folder, or give a rubric file's path",
        )
    };
    let rubrics = nearest_rubrics(Path::new(".")).ok_or_else(none)?;
    Some(
        assignments(&rubrics)
            .iter()
            .map(|name| rubric_path(&rubrics, name))
            .collect::<Vec<_>>(),
    )
    .filter(|all| !all.is_empty())
    .ok_or_else(none)
}

/// The rubric that a user means by an assignment's name or a file's path.
pub fn rubric_named(name: &str) -> Result<PathBuf, Error> {
    if Path::new(name).is_file() {
        return Ok(name.into());
    }
    let all = all_rubrics()?;
    let stem = |path: &PathBuf| files::name(&path.with_extension(""));
    all.iter()
        .find(|path| stem(path) == name.trim_end_matches('/'))
        .cloned()
        .ok_or_else(|| {
            Error::input(
                format!("there is no assignment `{name}`"),
                format!(
                    "choose from {}",
                    text::code_list(all.iter().map(stem), "and")
                ),
            )
        })
}
