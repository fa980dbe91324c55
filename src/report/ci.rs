//! Reports for CI systems and course platforms. Each is written from the students' sheets alone, so
//! none can show a hidden case.

pub mod github;
pub mod junit;
pub mod markdown;
pub mod platforms;

use std::path::Path;

use super::{feedback, plain};
use crate::model::results::{CriterionResult, Graded, Place, Sheet, Status};

/// Where a submission's folder is, if it is a folder on disk.
pub type Folders<'a> = &'a dyn Fn(&Sheet) -> Option<&'a Path>;

/// All that is said of one criterion below its heading, as plain text.
fn details(sheet: &Sheet, criterion: &CriterionResult) -> String {
    let own = feedback::criterion(criterion, &mut Vec::new(), None);
    let errors = sheet
        .compile_errors
        .iter()
        .filter(|_| is_unbuilt(criterion))
        .map(|error| feedback::finding(error, 2));
    let text = plain(
        &errors
            .chain(own.split_once('\n').map(|(_, rest)| rest.to_owned()))
            .collect::<String>(),
    );
    let indent = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()
        .unwrap_or(0);
    text.trim_end()
        .lines()
        .map(|line| line.get(indent..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n")
}

fn is_unbuilt(criterion: &CriterionResult) -> bool {
    criterion.checks.iter().any(|check| check.does_not_compile)
}

/// The line to point at for a criterion that lost points.
fn place<'a>(sheet: &'a Sheet, criterion: &'a CriterionResult) -> Option<&'a Place> {
    let errors = sheet
        .compile_errors
        .iter()
        .filter(|_| is_unbuilt(criterion));
    criterion
        .faults()
        .chain(errors)
        .find_map(|finding| finding.place.as_ref())
}

/// The path of a submission's file from the current folder, with `/` between folders.
fn path_of(place: &Place, folder: &Path) -> String {
    let here = std::env::var_os("GITHUB_WORKSPACE")
        .map_or_else(std::env::current_dir, |root| Ok(root.into()))
        .unwrap_or_default();
    let file = std::path::absolute(folder.join(&place.file)).unwrap_or_default();
    file.strip_prefix(here)
        .unwrap_or(&file)
        .to_string_lossy()
        .replace('\\', "/")
}

/// Extra credit that was not earned is no failure.
fn has_failed(criterion: &CriterionResult) -> bool {
    criterion.has_lost() && !criterion.extra
}

fn is_undecided(criterion: &CriterionResult) -> bool {
    matches!(criterion.status, Status::Pending | Status::Ungraded)
}

/// `was 70`, for a run that compares with a base.
pub fn base(graded: &Graded) -> Option<String> {
    graded.base.as_ref().map(|base| {
        base.score
            .map_or("new".to_owned(), |score| format!("was {score}"))
    })
}
