//! Applies people's marks and lateness to fresh results, and saves them over the earlier ones.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Event, Listener};
use crate::marking::adjust;
use crate::marking::marks::Marks;
use crate::marking::store::Store;
use crate::model::results::{GradedSubmission, Results, ScoreSheet};
use crate::report;
use crate::support::error::{Error, Fault};

/// How much of the class was graded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    WholeClass,
    /// Only the submissions that differ from some commit were graded.
    ChangedOnly,
}

pub enum SaveOutcome {
    /// `changes` is `None` if none of these submissions had been graded into the folder before.
    Saved { changes: Option<Vec<ScoreChange>> },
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

/// The submissions of the last run, by assignment and student.
type EarlierSubmissions<'a> = BTreeMap<(&'a str, &'a str), &'a GradedSubmission>;

/// Reads the `chosen` marks file, or else the one beside the results folder.
pub fn read_marks(
    chosen: Option<&Path>,
    results_folder: &Path,
    listener: &dyn Listener,
) -> Result<Marks, Error> {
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
    let marks = Marks::read(&path)?;
    if !marks.all.is_empty() {
        listener.on_event(Event::UsingMarks(&path));
    }
    Ok(marks)
}

/// The marks are applied even if the folder cannot be opened, so that the caller can still show
/// them.
pub fn apply_marks_and_save(
    results: &mut Results,
    marks: &Marks,
    folder: &Path,
    coverage: Coverage,
    listener: &dyn Listener,
) -> Result<SaveOutcome, Error> {
    if let Some(cause) = results.shared_fault() {
        let folder = folder.display();
        return Err(Fault(format!(
            "nobody was graded, so {folder} is unchanged: {cause}"
        ))
        .into());
    }
    if coverage == Coverage::ChangedOnly && results.submissions.is_empty() {
        return Ok(SaveOutcome::NothingGraded);
    }
    let opened = open_with_earlier_results(folder);
    let earlier_submissions: EarlierSubmissions<'_> = match &opened {
        Ok((_, earlier)) => earlier
            .submissions
            .iter()
            .map(|old| (old.key(), old))
            .collect(),
        Err(_) => BTreeMap::new(),
    };
    keep_hand_in_details(results, &earlier_submissions);
    for unused in adjust::apply(results, marks) {
        listener.on_event(Event::Notice(&unused));
    }
    let changes = score_changes(results, &earlier_submissions);

    let (store, earlier) = opened?;
    let holds_whole_class = earlier.submissions.iter().any(|old| old.base.is_none());
    if coverage == Coverage::ChangedOnly && holds_whole_class {
        return Ok(SaveOutcome::WholeClassKept);
    }
    store.save(&results.over(earlier))?;
    super::export::remove_outdated_feedback(folder, listener);
    Ok(SaveOutcome::Saved { changes })
}

fn open_with_earlier_results(folder: &Path) -> Result<(Store, Results), Error> {
    let store = Store::open(folder)?;
    let earlier = store.read_existing()?.unwrap_or_default();
    Ok((store, earlier))
}

/// What a roster or a list of times said in an earlier run still holds for the same work.
fn keep_hand_in_details(results: &mut Results, earlier: &EarlierSubmissions<'_>) {
    for graded in &mut results.submissions {
        let old = earlier
            .get(&graded.key())
            .filter(|old| old.sheet.work == graded.sheet.work);
        let old = old.map(|old| old.hand_in.clone()).unwrap_or_default();
        let hand_in = &mut graded.hand_in;
        hand_in.time = hand_in.time.or(old.time);
        hand_in.aliases.extend(old.aliases);
        hand_in.aliases.sort();
        hand_in.aliases.dedup();
    }
}

fn score_changes(results: &Results, earlier: &EarlierSubmissions<'_>) -> Option<Vec<ScoreChange>> {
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
