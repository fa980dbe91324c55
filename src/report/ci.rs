//! Writes reports for CI systems and course platforms. Each is written from the students' sheets
//! alone, so none can show a hidden case.

pub mod github;
pub mod junit;
pub mod markdown;
pub mod platforms;

use std::path::Path;

use super::{feedback, format_total, without_styles};
use crate::model::results::{CriterionResult, Finding, ScoreSheet};

/// A function that returns a submission's folder, if the submission is a folder on disk.
pub type FolderLookup<'a> = &'a dyn Fn(&ScoreSheet) -> Option<&'a Path>;

/// Returns a line with the score, and a line for each thing that adjusted it.
fn score_summary(sheet: &ScoreSheet) -> Vec<String> {
    let mut lines = vec![format!("Score: {}", format_total(sheet))];
    lines.extend(feedback::adjustments(sheet));
    lines
}

/// Returns the feedback that goes below one criterion's heading, without styles or a margin.
fn criterion_feedback(sheet: &ScoreSheet, criterion: &CriterionResult) -> String {
    let mut styled = String::new();
    let mut errors = blocking_compile_errors(sheet, criterion);
    if !errors.is_empty()
        && let Some(step) = feedback::NextStep::of(sheet).filter(|step| !step.edits.is_empty())
    {
        styled += &feedback::step_details(&step);
        errors = feedback::errors_left(sheet);
    }
    for error in errors {
        styled += &feedback::finding(error, 2);
    }
    styled += &feedback::criterion_details(criterion, &mut Vec::new(), None);
    without_margin(&without_styles(&styled))
}

/// Removes the indentation that all the lines share.
fn without_margin(text: &str) -> String {
    let margin = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()
        .unwrap_or(0);
    text.trim_end()
        .lines()
        .map(|line| line.get(margin..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Returns the sheet's compiler errors if they kept one of this criterion's checks from running.
fn blocking_compile_errors<'a>(
    sheet: &'a ScoreSheet,
    criterion: &CriterionResult,
) -> &'a [Finding] {
    if criterion.checks.iter().any(|check| check.does_not_compile) {
        &sheet.compile_errors
    } else {
        &[]
    }
}

/// A line of a submission, as a CI system finds it in the repository.
struct RepositoryLine {
    path: String,
    number: usize,
}

/// Returns the line to point at for a criterion that lost points.
fn line_to_annotate(
    sheet: &ScoreSheet,
    criterion: &CriterionResult,
    folders: FolderLookup<'_>,
) -> Option<RepositoryLine> {
    let place = criterion
        .failed_findings()
        .chain(blocking_compile_errors(sheet, criterion))
        .find_map(|finding| finding.place.as_ref())?;
    Some(RepositoryLine {
        path: repository_path(&folders(sheet)?.join(&place.file)),
        number: place.line,
    })
}

/// Returns the path from GitHub's workspace, or else from the current folder, with `/` between
/// folders.
fn repository_path(file: &Path) -> String {
    let root = match std::env::var_os("GITHUB_WORKSPACE") {
        Some(workspace) => workspace.into(),
        None => std::env::current_dir().unwrap_or_default(),
    };
    let file = std::path::absolute(file).unwrap_or_default();
    let relative = file.strip_prefix(root).unwrap_or(&file);
    relative.to_string_lossy().replace('\\', "/")
}

/// Returns whether a required criterion lost points. Unearned extra credit is not a failure.
fn has_failed(criterion: &CriterionResult) -> bool {
    criterion.has_lost() && !criterion.extra
}
