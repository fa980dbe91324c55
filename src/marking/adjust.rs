//! Applies a person's marks and lateness to results. Pure, and it can be done again at any time, since
//! it starts from the automatic marks. The order is: criteria, caps, lateness, an overridden total.

use std::collections::BTreeMap;

use crate::judge::score;
use crate::marking::marks::{Mark, Marks};
use crate::model::points::Points;
use crate::model::results::{Assignment, Deadline, Flag, Graded, Late, Marked, Results, Status};
use crate::support::{text, times};

/// Returns a line for each mark that fits no submission here, in an assignment that is here.
pub fn apply(results: &mut Results, marks: &Marks) -> Vec<String> {
    let mut by_student: BTreeMap<(String, String), Vec<&Mark>> = BTreeMap::new();
    for mark in &marks.all {
        by_student
            .entry((mark.assignment.clone(), mark.student.clone()))
            .or_default()
            .push(mark);
    }
    for graded in &mut results.submissions {
        let own = by_student.remove(&(
            graded.sheet.assignment.clone(),
            graded.sheet.student.clone(),
        ));
        if let Some(assignment) = results
            .assignments
            .iter()
            .find(|about| about.name == graded.sheet.assignment)
        {
            adjust(graded, assignment, &own.unwrap_or_default());
        }
    }
    let is_here = |name: &String| {
        results.shard.is_none() && results.assignments.iter().any(|about| about.name == *name)
    };
    let unused = by_student
        .into_keys()
        .filter(|(assignment, _)| is_here(assignment));
    unused
        .map(|(assignment, student)| {
            format!("{student} has marks for {assignment}, but no submission under that name")
        })
        .collect()
}

fn adjust(graded: &mut Graded, assignment: &Assignment, marks: &[&Mark]) {
    let mut flags: Vec<(Option<String>, String)> = Vec::new();
    let sheet = &mut graded.sheet;
    for criterion in &mut sheet.criteria {
        if let Some(marked) = criterion.marked.take() {
            (criterion.score, criterion.status) = (marked.automatic, marked.automatic_status);
        }
        criterion.comment = None;
    }
    for mark in marks {
        if mark.points.is_some()
            && mark.work.as_ref().is_some_and(|work| *work != sheet.work)
            && !sheet.work.is_empty()
        {
            flags.push((
                mark.criterion.clone(),
                "The work has changed since a person marked it.".to_owned(),
            ));
        }
        let Some(id) = &mark.criterion else { continue };
        let Some(criterion) = sheet
            .criteria
            .iter_mut()
            .find(|criterion| criterion.id == *id)
        else {
            flags.push((
                None,
                format!(
                    "A person's mark for `{id}` is not applied: the rubric has no such criterion."
                ),
            ));
            continue;
        };
        criterion.comment = mark.comment.as_deref().map(text::printable);
        match mark.points {
            Some(points) if points > criterion.max => {
                flags.push((
                    Some(id.clone()),
                    format!(
                        "A person's mark of {points} is not applied: the most is {}.",
                        criterion.max
                    ),
                ));
            }
            Some(points) => {
                criterion.marked = Some(Marked {
                    automatic: criterion.score,
                    automatic_status: criterion.status,
                });
                criterion.score = Some(points);
                criterion.status = match points {
                    _ if points == criterion.max => Status::Passed,
                    Points::ZERO => Status::Failed,
                    _ => Status::Partial,
                };
            }
            None => {}
        }
    }
    score::total(sheet, &assignment.caps);

    let whole = marks.iter().find(|mark| mark.criterion.is_none());
    let extension = whole.and_then(|mark| mark.due.as_deref());
    let lateness = assignment
        .deadline
        .as_ref()
        .map(|deadline| (deadline, days_late(graded, deadline, extension)));
    let sheet = &mut graded.sheet;
    (sheet.late, sheet.marked) = (None, None);
    if let Some((deadline, (days, doubt))) = lateness {
        flags.extend(doubt.map(|doubt| (None, doubt)));
        sheet.late = sheet
            .score
            .filter(|_| days > 0)
            .map(|score| late(deadline, days, graded.hand_in.time.is_some(), score));
        sheet.score = sheet
            .score
            .map(|score| score - sheet.late.as_ref().map_or(Points::ZERO, |late| late.cost));
        if days > 0 && deadline.per_day.is_none() {
            sheet.pending = Points::ZERO;
        }
    }
    sheet.comment = whole
        .and_then(|mark| mark.comment.as_deref())
        .map(text::printable);
    match whole.and_then(|mark| mark.points) {
        Some(points) if points > sheet.most() => flags.push((
            None,
            format!(
                "A person's total of {points} is not applied: the most is {}.",
                sheet.most()
            ),
        )),
        Some(points) => {
            sheet.marked = Some(Marked {
                automatic: sheet.score,
                automatic_status: Status::default(),
            });
            (sheet.score, sheet.pending) = (Some(points), Points::ZERO);
        }
        None => {}
    }
    graded.flags.retain(|flag| !flag.about_marks);
    graded
        .flags
        .extend(flags.into_iter().map(|(criterion, text)| Flag {
            criterion,
            text: text::one_line(&text),
            about_marks: true,
        }));
}

/// The days that it is certainly late by, and anything uncertain about that.
fn days_late(
    graded: &Graded,
    deadline: &Deadline,
    extension: Option<&str>,
) -> (i64, Option<String>) {
    let due = match extension.map(|due| times::parse(due, Some(deadline.due.time_zone()))) {
        Some(Err(cause)) => {
            return (
                0,
                Some(format!(
                    "The extension cannot be read, so lateness costs nothing: {cause}."
                )),
            );
        }
        Some(Ok(due)) => due,
        None => deadline.due.clone(),
    };
    let hand_in = &graded.hand_in;
    let (days, doubt) = match (hand_in.time, hand_in.flagged_late) {
        (Some(time), _) => {
            // The due minute lasts to its end, and a day ends at the same hour even when the clocks change.
            let (time, due) = (time.to_zoned_datetime(due.time_zone().clone()).datetime(), due.datetime());
            let minutes = time.duration_since(due).as_secs().div_euclid(60).max(0);
            ((minutes + 1439) / 1440, None)
        }
        (None, Some(false)) => (0, None),
        (None, Some(true)) if extension.is_some() => (0, Some("The LMS calls it late, but gives no time to hold against the extension, so it costs nothing.")),
        (None, Some(true)) => (1, deadline.per_day.map(|_| "The LMS calls it late but gives no time, so one day is charged. Give the times with --times.")),
        (None, None) => (0, Some("The time of handing in is not known, so lateness costs nothing. Give the times with --times.")),
    };
    let replaced = (days > 0 && hand_in.earlier_attempts > 0)
        .then_some("The attempt that was graded is late, and there is an earlier one.");
    (days, doubt.or(replaced).map(str::to_owned))
}

fn late(deadline: &Deadline, days: i64, is_timed: bool, score: Points) -> Late {
    let Some(per_day) = deadline.per_day else {
        return Late {
            reason: "late work is not accepted".to_owned(),
            cost: score,
        };
    };
    let cost = Points::from_hundredths(per_day.hundredths().saturating_mul(days))
        .min(deadline.most.unwrap_or(score))
        .min(score);
    Late {
        reason: format!(
            "{}{} late",
            if is_timed { "" } else { "at least " },
            text::count(days as usize, "day")
        ),
        cost,
    }
}

#[cfg(test)]
mod tests;
