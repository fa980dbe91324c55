//! Applies people's marks and lateness to fresh results, and saves them over the earlier ones.

mod origins;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Event, Listener};
use crate::marking::adjust;
use crate::marking::marks::Marks;
use crate::marking::overlay::{self, Drops, EarlierResults, Origin};
use crate::marking::store::Store;
use crate::marking::store::documents::DocumentSource;
use crate::model::results::{Results, ScoreSheet};
use crate::report;
use crate::support::error::{Error, Fault};

/// Where a run's results go, and what they are joined with.
pub struct SaveRequest<'a> {
    pub folder: &'a Path,
    /// The marks file, if it is not the one beside the folder.
    pub marks_file: Option<&'a Path>,
    /// The marks as they were when the run began. They are shown if the results cannot be saved.
    pub marks_at_start: &'a Marks,
    /// The folder or download that each assignment's submissions came from, where that is known.
    pub origins: BTreeMap<String, PathBuf>,
    pub coverage: Coverage,
    pub documents: DocumentSource<'a>,
}

/// How much of the folder or download was graded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    WholeClass,
    /// Only the submissions that differ from some commit were graded.
    ChangedOnly,
}

pub enum SaveOutcome {
    Saved {
        /// This is `None` if none of these submissions had been graded into the folder before.
        changes: Option<Vec<ScoreChange>>,
        earlier: Vec<EarlierResults>,
    },
    /// No submission had changed, so there was nothing to save.
    NothingGraded,
    /// The folder holds a whole class's results, which those of a few students must not replace.
    WholeClassKept,
}

/// A submission whose marks differ from those of the last run.
pub struct ScoreChange {
    pub assignment: String,
    pub student: String,
    /// The total as reports show it, such as `85 / 100`.
    pub old_total: String,
    pub new_total: String,
    /// The ids of the criteria whose scores differ.
    pub criteria: Vec<String>,
}

/// Reads the `chosen` marks file, or else the one beside the results folder.
pub fn read_marks(
    chosen: Option<&Path>,
    results_folder: &Path,
    listener: &dyn Listener,
) -> Result<Marks, Error> {
    let (marks, path) = read_marks_quietly(chosen, results_folder)?;
    if !marks.is_empty() {
        listener.on_event(Event::UsingMarks(&path));
    }
    Ok(marks)
}

fn read_marks_quietly(
    chosen: Option<&Path>,
    results_folder: &Path,
) -> Result<(Marks, PathBuf), Error> {
    let path = match chosen {
        Some(path) => {
            // A file that the user names must be there, since a typing slip would drop everyone's
            // marks.
            path.metadata()
                .map_err(|cause| Error::unreadable(path, &cause))?;
            path.to_owned()
        }
        None => Marks::default_path(results_folder),
    };
    Ok((Marks::read(&path)?, path))
}

/// Marks are applied to `results` even if the save fails, so that the caller can still show them.
/// No submission is added to `results`.
pub fn apply_marks_and_save(
    results: &mut Results,
    request: &SaveRequest<'_>,
    listener: &dyn Listener,
) -> Result<SaveOutcome, Error> {
    if let Some(cause) = results.shared_fault() {
        let folder = request.folder.display();
        return Err(Fault(format!(
            "nobody was graded, so {folder} is unchanged: {cause}"
        ))
        .into());
    }
    let is_changed_only = request.coverage == Coverage::ChangedOnly;
    if is_changed_only && results.submissions.is_empty() {
        return Ok(SaveOutcome::NothingGraded);
    }
    let (store, mut earlier, marks) = open(request).inspect_err(|_| {
        adjust::apply(results, request.marks_at_start);
    })?;
    overlay::recall_hand_ins(results, &earlier);
    adjust::apply(results, &marks);
    if is_changed_only && earlier.submissions.iter().any(|old| old.base.is_none()) {
        return Ok(SaveOutcome::WholeClassKept);
    }
    let mut changes = score_changes(results, &earlier);

    let origins = describe_origins(results, request);
    let (mut joined, outcomes) = overlay::join_classes(results, &mut earlier, &origins);
    if let Some(changes) = &mut changes {
        changes.retain(|change| !is_outranked(change, &outcomes));
    }
    for unused in adjust::apply(&mut joined, &marks) {
        listener.on_event(Event::Notice(&unused));
    }
    overlay::add_other_assignments(&mut joined, earlier);
    joined.update_version();
    store.save_with_documents(&joined, request.documents)?;
    super::export::remove_outdated_feedback(request.folder, listener);
    Ok(SaveOutcome::Saved {
        changes,
        earlier: outcomes,
    })
}

/// Returns whether the result that would have changed has stayed, as the student's later work.
fn is_outranked(change: &ScoreChange, outcomes: &[EarlierResults]) -> bool {
    outcomes.iter().any(|outcome| {
        outcome.assignment == change.assignment && outcome.kept_as_later.contains(&change.student)
    })
}

/// Locks the folder, and returns its results and the latest marks. `grader mark` takes the same
/// lock, so each mark is either read here or applied after this save.
fn open(request: &SaveRequest<'_>) -> Result<(Store, Results, Marks), Error> {
    let store = Store::open(request.folder)?;
    let earlier = store.read_existing()?.unwrap_or_default();
    let marks = match request.coverage {
        Coverage::WholeClass => read_latest_marks(request)?,
        // A pull request could edit a marks file, so none counts.
        Coverage::ChangedOnly => Marks::default(),
    };
    Ok((store, earlier, marks))
}

/// The file was sound when the run began, so someone may be in the middle of editing it.
fn read_latest_marks(request: &SaveRequest<'_>) -> Result<Marks, Error> {
    match read_marks_quietly(request.marks_file, request.folder) {
        Ok((marks, _)) => Ok(marks),
        Err(Error::Input { problem, help }) => Err(Error::input(
            format!("the results were not saved: {problem}"),
            format!("{help}, and run the command again"),
        )),
        Err(other) => Err(other),
    }
}

fn describe_origins(results: &Results, request: &SaveRequest<'_>) -> BTreeMap<String, Origin> {
    let mut described = BTreeMap::new();
    for assignment in &results.assignments {
        let mut origin = match request.origins.get(&assignment.name) {
            Some(path) => origins::describe(path, request.folder),
            None => Origin::default(),
        };
        // The folder of a shard or of a pull request describes one run, and holds no class.
        if results.shard.is_some() || request.coverage == Coverage::ChangedOnly {
            origin.drops = Drops::Everyone;
        }
        described.insert(assignment.name.clone(), origin);
    }
    described
}

fn score_changes(results: &Results, earlier: &Results) -> Option<Vec<ScoreChange>> {
    let earlier = earlier.submissions_by_key();
    let mut changes = None;
    for new in &results.submissions {
        if let Some(old) = earlier.get(&new.key()) {
            changes
                .get_or_insert_with(Vec::new)
                .extend(score_change(&old.sheet, &new.sheet));
        }
    }
    changes
}

fn score_change(old: &ScoreSheet, new: &ScoreSheet) -> Option<ScoreChange> {
    let mut criteria = Vec::new();
    for criterion in &new.criteria {
        let mut before = old.criteria.iter().filter(|was| was.id == criterion.id);
        if !before.any(|was| was.score == criterion.score) {
            criteria.push(criterion.id.clone());
        }
    }
    if new.score == old.score && criteria.is_empty() {
        return None;
    }
    Some(ScoreChange {
        assignment: new.assignment.clone(),
        student: new.student.clone(),
        old_total: report::format_total(old),
        new_total: report::format_total(new),
        criteria,
    })
}
