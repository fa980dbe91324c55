//! Finding the assignment that one folder of work is for.

use std::path::{Path, PathBuf};

use super::{assignments, nearest_rubrics, rubric_path};
use crate::course::pack;
use crate::roster::spreadsheet::bare;
use crate::rubric::{Expectations, Rubric};
use crate::submission::intake::{Origin, Submission};
use crate::submission::project::Project;
use crate::support::error::Error;
use crate::support::files;

/// The pack or rubric for one submission. The choices are the packs in its folder or, if there are none,
/// the nearest rubrics and the packs just above it. Of those it is the one that the folder is named
/// after, or else the only one that its files fit.
pub fn rubric_for_work(path: &Path) -> Result<Rubric, Error> {
    let folder = files::resolve(path).map_err(|cause| Error::unreadable(path, &cause))?;
    let packs_in = |folder: &Path| {
        let mut packs = files::entries(folder).ok()?;
        packs.retain(|path| {
            path.is_file()
                && files::name(path).ends_with(".pack")
                && !files::name(path).starts_with('.')
        });
        // Of two downloads of one pack, the newer counts.
        packs.sort_by_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|about| about.modified()).ok())
        });
        (!packs.is_empty()).then_some(packs)
    };
    let rubrics = nearest_rubrics(path).map(|rubrics| {
        assignments(&rubrics)
            .iter()
            .map(|name| rubric_path(&rubrics, name))
            .collect::<Vec<_>>()
    });
    let own = packs_in(&folder);
    if let Some([only]) = own.as_deref() {
        return pack::load(only);
    }
    let above = || {
        folder
            .ancestors()
            .skip(1)
            .take(3)
            .chain([Path::new(".")])
            .find_map(packs_in)
    };
    let choices = own.unwrap_or_else(|| rubrics.into_iter().chain(above()).flatten().collect());
    let is_named = |choice: &PathBuf, folder: &Path| {
        let stem = files::name(&choice.with_extension(""));
        bare(stem.split(" (").next().unwrap_or_default()) == bare(&files::name(folder))
    };
    if let Some(choice) = folder
        .ancestors()
        .take(3)
        .find_map(|folder| choices.iter().find(|choice| is_named(choice, folder)))
    {
        return pack::load(choice);
    }
    let mut distinct: Vec<Rubric> = Vec::new();
    for choice in &choices {
        let rubric = pack::load(choice)?;
        if !distinct.iter().any(|other| other.name == rubric.name) {
            distinct.push(rubric);
        }
    }
    // The only choice that there is need not name any class.
    let is_alone = distinct.len() == 1;
    distinct.retain(|rubric| {
        let files = Submission::read(&Origin::Path(path.to_owned()), rubric)
            .map(|work| work.files)
            .unwrap_or_default();
        let project = Project::new(files, &rubric.language, Expectations::of_written(rubric));
        let is_there = |name: &&str| {
            project
                .file_declaring(name)
                .is_some_and(|index| !project.is_supplied(index))
        };
        rubric.names_looked_for().iter().any(is_there)
            || is_alone && rubric.names_looked_for().is_empty()
    });
    if distinct.len() == 1 {
        return Ok(distinct.remove(0));
    }
    let list: String = choices
        .iter()
        .map(|choice| format!("\n  --rubric {}", choice.display()))
        .collect();
    Err(match choices.is_empty() {
        true => Error::input(
            format!("there is no pack or rubric for {}", folder.display()),
            "put the assignment's .pack file in that folder, or name it with --rubric",
        ),
        false => Error::input(
            format!(
                "it is not clear which assignment {} is for",
                folder.display()
            ),
            format!("add one of these:{list}"),
        ),
    })
}
