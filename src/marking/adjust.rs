//! Applies a person's marks and lateness to results. It does no I/O, and it can be repeated at any
//! time, since it always starts from the automatic scores.

mod lateness;

use std::collections::BTreeMap;

use crate::judge::score;
use crate::marking::marks::{Mark, Marks};
use crate::model::points::Points;
use crate::model::results::{
    Assignment, CriterionResult, Flag, GradedSubmission, ManualMark, Results, ScoreSheet, Status,
};
use crate::roster::spreadsheet::letters_and_digits;
use crate::support::text;
use lateness::Lateness;

const STALE: &str = "This result is stale: the rubric or the reference has changed since it was \
    graded. Run `grader run` on its folder or download again.";

/// Adjusts every submission. Returns a warning for each student who has marks for one of these
/// assignments but no submission.
pub fn apply(results: &mut Results, marks: &Marks) -> Vec<String> {
    let mut marks = marks.clone();
    marks.follow_renames(results);
    let mut marks_by_submission: BTreeMap<(String, String), Vec<&Mark>> = BTreeMap::new();
    for mark in &marks.all {
        let key = (mark.assignment.clone(), mark.student.clone());
        marks_by_submission.entry(key).or_default().push(mark);
    }
    let assignments = &results.assignments;
    let find_assignment = |name: &str| assignments.iter().find(|found| found.name == name);

    for graded in &mut results.submissions {
        let sheet = &graded.sheet;
        let key = (sheet.assignment.clone(), sheet.student.clone());
        let own_marks = marks_by_submission.remove(&key).unwrap_or_default();
        if let Some(assignment) = find_assignment(&sheet.assignment) {
            adjust_submission(graded, assignment, &own_marks);
        }
    }
    // A student who is not in this shard may well be in another.
    if results.shard.is_some() {
        return Vec::new();
    }
    marks_by_submission
        .into_keys()
        .filter_map(|(assignment, student)| warn_of_unused(&assignment, &student, assignments))
        .collect()
}

/// A marks file may serve several results folders, so marks for other assignments are no mistake.
fn warn_of_unused(written: &str, student: &str, assignments: &[Assignment]) -> Option<String> {
    let names = || assignments.iter().map(|assignment| &assignment.name);
    let warning = if names().any(|name| name == written) {
        format!("{student} has marks for {written}, but no submission under that name")
    } else {
        let meant = names().find(|name| letters_and_digits(name) == letters_and_digits(written))?;
        format!(
            "{student} has marks for `{written}`, which are not applied; write `{meant}` in the \
             marks file"
        )
    };
    Some(text::one_line(&warning))
}

/// Applies marks for criteria, then caps, then lateness, and last a mark for the total.
fn adjust_submission(graded: &mut GradedSubmission, assignment: &Assignment, marks: &[&Mark]) {
    remove_adjustments(graded);
    let sheet = &mut graded.sheet;
    let flags = &mut graded.flags;
    let earlier_rubric = sheet.stale.clone();
    let (caps, deadline) = match &earlier_rubric {
        Some(rubric) => {
            flags.push(marking_flag(None, STALE));
            (&rubric.caps, &rubric.deadline)
        }
        None => (&assignment.caps, &assignment.deadline),
    };

    for mark in marks {
        if is_for_earlier_work(mark, sheet) {
            let text = "The work has changed since a person marked it.";
            flags.push(marking_flag(mark.criterion.as_deref(), text));
        }
        if let Some(id) = &mark.criterion {
            apply_criterion_mark(sheet, id, mark, flags);
        }
    }
    score::update_total(sheet, caps);

    let total_mark = marks.iter().find(|mark| mark.criterion.is_none());
    if let Some(deadline) = deadline {
        let extension = total_mark.and_then(|mark| mark.due.as_deref());
        let lateness = Lateness::of(&graded.hand_in, deadline, extension);
        lateness.charge(sheet, deadline);
        if let Some(doubt) = &lateness.doubt {
            flags.push(marking_flag(None, doubt));
        }
    }
    if let Some(mark) = total_mark {
        apply_total_mark(sheet, mark, flags);
    }
}

/// Undoes an earlier adjustment, apart from the total, which is worked out afresh afterwards.
fn remove_adjustments(graded: &mut GradedSubmission) {
    let sheet = &mut graded.sheet;
    for criterion in &mut sheet.criteria {
        if let Some(marked) = criterion.marked.take() {
            criterion.score = marked.automatic;
            criterion.status = marked.automatic_status;
        }
        criterion.comment = None;
    }
    sheet.late = None;
    sheet.marked = None;
    sheet.comment = None;
    graded.flags.retain(|flag| !flag.about_marks);
}

fn is_for_earlier_work(mark: &Mark, sheet: &ScoreSheet) -> bool {
    mark.points.is_some()
        && !sheet.work.is_empty()
        && mark.work.as_ref().is_some_and(|work| *work != sheet.work)
}

fn apply_criterion_mark(sheet: &mut ScoreSheet, id: &str, mark: &Mark, flags: &mut Vec<Flag>) {
    let Some(criterion) = sheet.criteria.iter_mut().find(|found| found.id == id) else {
        let text =
            format!("A person's mark for `{id}` is not applied: the rubric has no such criterion.");
        flags.push(marking_flag(None, &text));
        return;
    };
    criterion.comment = mark.comment.as_deref().map(text::printable);
    let Some(points) = mark.points else { return };
    let max = criterion.max;
    if points > max {
        let text = format!("A person's mark of {points} is not applied: the most is {max}.");
        flags.push(marking_flag(Some(id), &text));
        return;
    }
    override_score(criterion, points);
}

fn override_score(criterion: &mut CriterionResult, points: Points) {
    criterion.marked = Some(ManualMark {
        automatic: criterion.score,
        automatic_status: criterion.status,
    });
    criterion.score = Some(points);
    criterion.status = if points == criterion.max {
        Status::Passed
    } else if points == Points::ZERO {
        Status::Failed
    } else {
        Status::Partial
    };
}

fn apply_total_mark(sheet: &mut ScoreSheet, mark: &Mark, flags: &mut Vec<Flag>) {
    sheet.comment = mark.comment.as_deref().map(text::printable);
    let Some(points) = mark.points else { return };
    let max = sheet.max_with_extra_credit();
    if points > max {
        let text = format!("A person's total of {points} is not applied: the most is {max}.");
        flags.push(marking_flag(None, &text));
        return;
    }
    sheet.marked = Some(ManualMark {
        automatic: sheet.score,
        automatic_status: Status::default(),
    });
    sheet.score = Some(points);
    sheet.pending = Points::ZERO;
}

/// Returns a flag that the next adjustment will remove again.
fn marking_flag(criterion: Option<&str>, text: &str) -> Flag {
    Flag {
        criterion: criterion.map(str::to_owned),
        text: text::one_line(text),
        about_marks: true,
    }
}

#[cfg(test)]
mod tests;
