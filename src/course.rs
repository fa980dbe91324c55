//! Finds rubrics and classes in a course's folders, and writes packs and first rubrics.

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

/// Returns the nearest `rubrics` folder at or above `path`, or else at or above the current folder.
pub fn nearest_rubrics(path: &Path) -> Option<PathBuf> {
    let here = files::resolve(Path::new(".")).ok();
    let starts = [files::resolve(path).ok(), here.clone()];
    let found = starts
        .iter()
        .flatten()
        .flat_map(|start| start.ancestors())
        .map(|folder| folder.join("rubrics"))
        .find(|folder| folder.is_dir())?;
    // Messages read better with a short path.
    let from_here = here.and_then(|here| found.strip_prefix(here).ok().map(Path::to_owned));
    Some(from_here.unwrap_or(found))
}

/// Returns the names of the assignments in a `rubrics` folder.
pub fn assignments(rubrics: &Path) -> Vec<String> {
    let entries = files::entries(rubrics).unwrap_or_default();
    entries
        .iter()
        .map(|path| files::name(path))
        .filter(|name| !name.starts_with('.'))
        .filter_map(|name| Some(name.strip_suffix(".toml")?.to_owned()))
        .collect()
}

pub fn rubric_path(rubrics: &Path, assignment: &str) -> PathBuf {
    rubrics.join(format!("{assignment}.toml"))
}

/// Returns the path of each rubric in a `rubrics` folder.
pub fn rubrics_in(rubrics: &Path) -> Vec<PathBuf> {
    let names = assignments(rubrics);
    names
        .iter()
        .map(|name| rubric_path(rubrics, name))
        .collect()
}

/// Pairs `path`, or each folder in it, with the nearest rubric of its name. The errors are for the
/// folders that have none.
pub fn pair(path: &Path) -> Result<(Vec<Pairing>, Vec<Error>), Error> {
    let rubrics = nearest_rubrics(path).ok_or_else(|| {
        Error::input(
            format!("there is no rubrics folder at or above {}", path.display()),
            "name the rubric with --rubric FILE",
        )
    })?;
    pair_with(path, &rubrics)
}

/// Does what [`pair`] does, with the rubrics in a given folder.
pub fn pair_with(path: &Path, rubrics: &Path) -> Result<(Vec<Pairing>, Vec<Error>), Error> {
    let known = assignments(rubrics);
    let pairing_for = |folder: &Path| {
        let name = [files::name(folder), real_name(folder)]
            .into_iter()
            .find(|name| known.contains(name))?;
        Some(Pairing {
            rubric: rubric_path(rubrics, &name),
            submissions: folder.to_owned(),
        })
    };
    if let Some(single) = pairing_for(path) {
        return Ok((vec![single], Vec::new()));
    }
    let folders = assignment_folders(path);
    let mut pairings = Vec::new();
    let mut errors = Vec::new();
    for folder in &folders {
        match pairing_for(folder) {
            Some(pairing) => pairings.push(pairing),
            None => errors.push(no_rubric_for(folder, rubrics, &known)),
        }
    }
    if pairings.is_empty() {
        let meant = if let [only] = &folders[..] {
            only
        } else {
            path
        };
        return Err(no_rubric_for(meant, rubrics, &known));
    }
    Ok((pairings, errors))
}

/// Returns the folders in `path` that may each hold an assignment's submissions.
pub fn assignment_folders(path: &Path) -> Vec<PathBuf> {
    let mut folders = files::entries(path).unwrap_or_default();
    folders.retain(|folder| folder.is_dir() && !files::name(folder).starts_with(['.', '_']));
    folders
}

/// Returns the name of the folder that `path` leads to, even if `path` is `.` or a link.
fn real_name(path: &Path) -> String {
    files::name(&files::resolve(path).unwrap_or(path.to_owned()))
}

fn no_rubric_for(folder: &Path, rubrics: &Path, known: &[String]) -> Error {
    let near = text::nearest(&real_name(folder), known.iter().map(String::as_str));
    let help = if let Some(near) = near {
        let rubric = rubric_path(rubrics, near);
        format!(
            "did you mean `{near}`? Rename the folder, or give --rubric {}",
            rubric.display()
        )
    } else if known.contains(&real_name(&folder.join(".."))) {
        format!(
            "for one submission, use `grader check {}`",
            folder.display()
        )
    } else {
        let choices = if known.is_empty() {
            "none".to_owned()
        } else {
            text::code_list(known, "and")
        };
        format!(
            "name the rubric with --rubric FILE; {} has {choices}",
            rubrics.display()
        )
    };
    Error::input(
        format!("there is no rubric named after {}", folder.display()),
        help,
    )
}

/// Returns the rubrics of the course that the current folder is in. There is at least one.
pub fn all_rubrics() -> Result<Vec<PathBuf>, Error> {
    let all = nearest_rubrics(Path::new("."))
        .map(|rubrics| rubrics_in(&rubrics))
        .unwrap_or_default();
    if all.is_empty() {
        return Err(Error::input(
            "there are no rubrics at or above this folder",
            "run this in a course's folder, or give a rubric file's path",
        ));
    }
    Ok(all)
}

/// Returns the rubric that a user means by an assignment's name or a file's path.
pub fn rubric_named(name: &str) -> Result<PathBuf, Error> {
    if Path::new(name).is_file() {
        return Ok(name.into());
    }
    let all = all_rubrics()?;
    let stem = |path: &PathBuf| files::name(&path.with_extension(""));
    match all
        .iter()
        .find(|path| stem(path) == name.trim_end_matches('/'))
    {
        Some(path) => Ok(path.clone()),
        None => Err(Error::input(
            format!("there is no assignment `{name}`"),
            format!(
                "choose from {}",
                text::code_list(all.iter().map(stem), "and")
            ),
        )),
    }
}
