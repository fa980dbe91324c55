//! Applies a person's marks and lateness to results. It does no I/O, and it can be repeated at any
//! time, since it always starts from the automatic scores.

mod decisions;
mod lateness;

use std::collections::BTreeMap;

use crate::judge::score;
use crate::marking::marks::{Mark, Marks, Record, lines};
use crate::model::points::Points;
use crate::model::results::{
    Assignment, CriterionResult, Deduction, Flag, GradedSubmission, ManualMark, Results,
    ScoreSheet, Status,
};
use crate::roster::spreadsheet::letters_and_digits;
use crate::support::text;
use lateness::Lateness;

const STALE: &str = "This result is stale: the rubric or the reference has changed since it was \
    graded. Run `grader run` on its folder or download again.";

/// Returns whether a person can decide the flag with this text. Only a regrade mends a stale result.
pub fn can_be_decided(flag: &str) -> bool {
    flag != STALE
}

/// Adjusts every submission. Returns a warning for each student who has marks for one of these
/// assignments but no submission.
pub fn apply(results: &mut Results, marks: &Marks) -> Vec<String> {
    let marks = marks.following_renames(results);
    let mut records_by_submission: BTreeMap<(String, String), Vec<&Record>> = BTreeMap::new();
    for record in marks
        .records_for_results()
        .filter(|record| record.as_deduction().is_none())
    {
        let (assignment, student) = record.submission_key();
        let key = (assignment.to_owned(), student.to_owned());
        records_by_submission.entry(key).or_default().push(record);
    }
    let assignments = &results.assignments;
    for assignment in assignments {
        let deductions = marks.deductions(assignment);
        for graded in &mut results.submissions {
            if graded.sheet.assignment == assignment.name {
                let key = (assignment.name.clone(), graded.sheet.student.clone());
                let records = records_by_submission.remove(&key).unwrap_or_default();
                adjust_submission(graded, assignment, &records, &deductions);
            }
        }
    }
    // A student who is not in this shard may well be in another.
    if results.shard.is_some() {
        return Vec::new();
    }
    records_by_submission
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
fn adjust_submission(
    graded: &mut GradedSubmission,
    assignment: &Assignment,
    records: &[&Record],
    deductions: &[Deduction],
) {
    remove_adjustments(graded);
    let marks = Vec::from_iter(records.iter().filter_map(|record| record.as_mark()));
    for mark in &marks {
        if is_for_earlier_work(mark, graded) {
            let text = "The work has changed since a person marked it.";
            graded
                .flags
                .push(marking_flag(mark.criterion.as_deref(), text));
        }
    }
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

    for mark in &marks {
        if let Some(id) = &mark.criterion {
            apply_criterion_mark(sheet, id, mark, deductions, flags);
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
    add_line_comments(sheet, records, flags);
    decisions::set_decided_flags_aside(graded, records);
}

fn add_line_comments(sheet: &mut ScoreSheet, records: &[&Record], flags: &mut Vec<Flag>) {
    for saved in records.iter().filter_map(|record| record.as_line_comment()) {
        let comment = lines::place(saved, sheet);
        if comment.outdated {
            let text = format!(
                "The code has changed under the comment on {}.",
                comment.place()
            );
            flags.push(marking_flag(None, &text));
        }
        sheet.line_comments.push(comment);
    }
    sheet
        .line_comments
        .sort_by_key(|comment| (comment.file.clone(), comment.first_line));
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
        criterion.deductions.clear();
    }
    sheet.late = None;
    sheet.marked = None;
    sheet.comment = None;
    sheet.line_comments.clear();
    graded.flags.append(&mut graded.decided_flags);
    graded.flags.retain(|flag| !flag.about_marks);
}

fn is_for_earlier_work(mark: &Mark, graded: &GradedSubmission) -> bool {
    mark.has_score()
        && !graded.sheet.work.is_empty()
        && mark
            .work
            .as_ref()
            .is_some_and(|work| !graded.is_same_work(work))
}

fn apply_criterion_mark(
    sheet: &mut ScoreSheet,
    id: &str,
    mark: &Mark,
    deductions: &[Deduction],
    flags: &mut Vec<Flag>,
) {
    let Some(criterion) = sheet.criteria.iter_mut().find(|found| found.id == id) else {
        let text =
            format!("A person's mark for `{id}` is not applied: the rubric has no such criterion.");
        flags.push(marking_flag(None, &text));
        return;
    };
    criterion.comment = mark.comment.as_deref().map(text::printable);
    let max = criterion.max;
    if let Some(points) = mark.points.filter(|points| *points > max) {
        let text = format!("A person's mark of {points} is not applied: the most is {max}.");
        flags.push(marking_flag(Some(id), &text));
        return;
    }
    let mut unknown = mark.deductions.clone();
    for deduction in deductions {
        if deduction.criterion == id && mark.deductions.contains(&deduction.id) {
            unknown.retain(|given| *given != deduction.id);
            criterion.deductions.push(Deduction {
                comment: text::printable(&deduction.comment),
                ..deduction.clone()
            });
        }
    }
    for given in unknown {
        let text = format!("The deduction `{given}` is not applied: it no longer exists.");
        flags.push(marking_flag(Some(id), &text));
    }
    if let Some(points) = score_before_deductions(criterion, mark) {
        override_score(criterion, points - criterion.deducted());
    }
}

/// Returns `None` if the mark leaves the score as it is.
fn score_before_deductions(criterion: &CriterionResult, mark: &Mark) -> Option<Points> {
    if mark.points.is_some() {
        mark.points
    } else if criterion.status == Status::Pending {
        (!criterion.deductions.is_empty()).then_some(criterion.max)
    } else {
        criterion
            .score
            .filter(|_| criterion.deducted() > Points::ZERO)
    }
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
