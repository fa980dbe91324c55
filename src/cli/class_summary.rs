//! What `run` and `merge` print when they are done.

use std::path::Path;

use super::ExitStatus;
use super::output::OutputArgs;
use super::terminal::print_status;
use crate::marking::overlay::EarlierResults;
use crate::report::ci::FolderLookup;
use crate::report::table;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::run::FinishedRun;
use crate::workflows::{SaveOutcome, ScoreChange};

/// Of the students who stay without being graded, at most this many are named.
const MAX_NAMED_STUDENTS: usize = 10;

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
        SaveOutcome::Saved { changes, earlier } => format!(
            "{}{}\nSaved the marks and feedback in {}. Open {} to see the class, or mark it with `grader review`.",
            changes.as_deref().map(describe_changes).unwrap_or_default(),
            earlier
                .iter()
                .map(|each| describe_earlier(each, folder))
                .collect::<String>(),
            folder.display(),
            folder.join("report.html").display()
        ),
    }
}

fn describe_earlier(earlier: &EarlierResults, folder: &Path) -> String {
    let assignment = text::one_line(&earlier.assignment);
    let mut description = String::new();
    if !earlier.kept.is_empty() {
        let students = names_or_count(&earlier.kept);
        description += &format!("\nKept in {assignment} from earlier runs: {students}.");
    }
    if !earlier.kept_as_later.is_empty() {
        description += &format!(
            "\nKept in {assignment}, because it was handed in later than the work graded now: the \
             result of {}. To count this work instead, use `grader drop STUDENT` and run again.",
            names(&earlier.kept_as_later)
        );
    }
    if !earlier.stale.is_empty() {
        description += &format!(
            "\nKept in {assignment}, but stale because the rubric or the reference has changed: \
             {}. Grade {} again before you export.",
            names_or_count(&earlier.stale),
            stale_origins(earlier, folder)
        );
    }
    if !earlier.replaced.is_empty() {
        description += &format!(
            "\nFlagged in {assignment}, because this work replaces other work under the same name \
             from another folder or download: {}.",
            names(&earlier.replaced)
        );
    }
    for (old, new) in &earlier.renamed {
        let change = text::one_line(&format!("{old} is now {new}"));
        description += &format!("\nRenamed in {assignment}: {change}.");
    }
    if !earlier.dropped.is_empty() {
        description += &format!(
            "\nDropped from {assignment}, because they are not among these submissions: {}.",
            names(&earlier.dropped)
        );
    }
    description
}

fn stale_origins(earlier: &EarlierResults, results_folder: &Path) -> String {
    let describe = |origin: &String| {
        let path = match (origin.strip_prefix("../"), results_folder.parent()) {
            (Some(beside), Some(parent)) => parent.join(beside),
            _ => results_folder.join(origin),
        };
        path.display().to_string()
    };
    let paths: Vec<String> = earlier.stale_origins.iter().map(describe).collect();
    if paths.is_empty() {
        return "their folder or download".to_owned();
    }
    names(&paths)
}

fn names_or_count(students: &[String]) -> String {
    if students.len() > MAX_NAMED_STUDENTS {
        text::count(students.len(), "student")
    } else {
        names(students)
    }
}

fn names(students: &[String]) -> String {
    text::one_line(&text::list(students, "and"))
}

fn describe_changes(changes: &[ScoreChange]) -> String {
    if changes.is_empty() {
        return "\nNo marks have changed for the students of the last run.".to_owned();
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
