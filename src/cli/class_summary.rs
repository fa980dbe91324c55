//! What `run` and `merge` print when they are done.

use std::path::Path;

use super::ExitStatus;
use super::output::OutputArgs;
use super::terminal::print_status;
use crate::report::ci::FolderLookup;
use crate::report::table;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::run::FinishedRun;
use crate::workflows::{SaveOutcome, ScoreChange};

/// The marks are shown even if they could not be saved.
pub fn print(
    run: FinishedRun,
    output: &OutputArgs,
    folders: FolderLookup<'_>,
    results_folder: &Path,
) -> Result<ExitStatus, Error> {
    let results = &run.results;
    output.print(results, folders, || table::render(results))?;
    print_status(&describe_save(&run.saved?, results_folder));
    let against_minimum = ExitStatus::fell_short_if(output.is_below_min_score(results));
    Ok(ExitStatus::of_results(results).max(against_minimum))
}

fn describe_save(outcome: &SaveOutcome, folder: &Path) -> String {
    match outcome {
        SaveOutcome::NothingGraded => "No submission has changed.".to_owned(),
        SaveOutcome::WholeClassKept => format!(
            "\n{} holds a whole class's results, so these were not saved. Choose a folder with \
             --out.",
            folder.display()
        ),
        SaveOutcome::Saved { changes } => format!(
            "{}\nSaved the marks and feedback in {}. Open {} to see the class.",
            changes.as_deref().map(describe_changes).unwrap_or_default(),
            folder.display(),
            folder.join("report.html").display()
        ),
    }
}

fn describe_changes(changes: &[ScoreChange]) -> String {
    if changes.is_empty() {
        return "\nNo marks have changed since the last run.".to_owned();
    }
    let mut description = "\nMarks that have changed since the last run:".to_owned();
    for change in changes {
        description += &format!(
            "\n  {}/{}: from {} to {}",
            change.assignment,
            text::one_line(&change.student),
            change.old_total,
            change.new_total
        );
        if !change.criteria.is_empty() {
            description += &format!(", in {}", text::list(&change.criteria, "and"));
        }
    }
    description
}
