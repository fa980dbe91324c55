//! Chooses between a student's earlier result and the one that a run has just made.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Class, Drops, EarlierResults, Origin, remember_hand_in};
use crate::model::results::{Flag, GradedSubmission, Ledger, Results};

const OTHER_WORK: &str = "Another folder or download has different work under this name, and it \
    is not known which was handed in later. This is the one that was graded last. If the other \
    should count, grade it again; if they are two people's, rename one folder.";

/// Which of two results for one student counts.
enum Choice {
    Fresh,
    /// The fresh one, though the old one may be the later, or another person's.
    FreshInDoubt,
    Old,
}

/// Frees the bulk of each old result that can neither stay nor stand in for a failed one. A large
/// class would otherwise be in memory three times over while it is joined.
pub fn free_superseded(earlier: &mut Results, fresh: &Results) {
    let fresh = fresh.submissions_by_key();
    for old in &mut earlier.submissions {
        let is_superseded = fresh
            .get(&old.key())
            .is_some_and(|new| new.sheet.work == old.sheet.work && !new.has_fault());
        if is_superseded {
            old.sheet.criteria = Vec::new();
            old.sheet.sources = Arc::default();
            old.sheet.pngs.clear();
        }
    }
}

/// Keeps what must outlast the old results of the students in `class`. Returns the old results
/// that the run does not replace, and takes from `class` any that gives way to one of them.
pub fn settle(
    class: &mut Class,
    old_class: Vec<GradedSubmission>,
    origin: &Origin,
    outcome: &mut EarlierResults,
) -> Vec<GradedSubmission> {
    let ledger = &mut class.assignment.ledger;
    let mut old_by_student: BTreeMap<String, GradedSubmission> = old_class
        .into_iter()
        .map(|old| (old.sheet.student.clone(), old))
        .collect();
    for mut fresh in std::mem::take(&mut class.submissions) {
        let student = fresh.sheet.student.clone();
        let Some(old) = old_by_student.remove(&student) else {
            class.submissions.push(fresh);
            continue;
        };
        match choose(&fresh, &old, origin, ledger) {
            Choice::Old => {
                remember_hand_in(ledger, &fresh);
                outcome.kept_as_later.push(student.clone());
                old_by_student.insert(student, old);
                continue;
            }
            Choice::FreshInDoubt => {
                outcome.replaced.push(student);
                fresh.flags.push(Flag::new(OTHER_WORK));
            }
            Choice::Fresh => {}
        }
        replace(old, &mut fresh, ledger);
        class.submissions.push(fresh);
    }
    old_by_student.into_values().collect()
}

fn choose(
    fresh: &GradedSubmission,
    old: &GradedSubmission,
    origin: &Origin,
    ledger: &Ledger,
) -> Choice {
    let (student, work) = (&fresh.sheet.student, &fresh.sheet.work);
    let is_from_elsewhere = origin.drops != Drops::Everyone
        && ledger
            .origin_of(student)
            .is_some_and(|path| path != origin.path);
    let is_other_work = !old.sheet.work.is_empty() && old.sheet.work != *work;
    if !is_from_elsewhere || !is_other_work {
        return Choice::Fresh;
    }
    let was_replaced_before = ledger
        .former_hand_ins
        .get(student)
        .is_some_and(|by_work| by_work.contains_key(work));
    match (old.hand_in.time, fresh.hand_in.time) {
        (Some(old_time), Some(time)) if old_time > time => Choice::Old,
        // Two folders of one name may be two people's, whatever the times.
        _ if fresh.sheet.lms_id.is_none() => Choice::FreshInDoubt,
        (Some(_), Some(_)) => Choice::Fresh,
        _ if was_replaced_before => Choice::FreshInDoubt,
        // New work in another download from the LMS is a new attempt.
        _ => Choice::Fresh,
    }
}

fn replace(old: GradedSubmission, fresh: &mut GradedSubmission, ledger: &mut Ledger) {
    if old.sheet.work == fresh.sheet.work {
        let all_flags = old.flags.iter().chain(&old.decided_flags);
        let doubts = all_flags.filter(|flag| flag.text == OTHER_WORK);
        fresh.flags.extend(doubts.cloned());
    } else {
        remember_hand_in(ledger, &old);
    }
    // A fault of ours must not wipe out the mark that the student already had.
    if fresh.has_fault() {
        fresh.earlier = old.into_last_scored_sheet();
    }
}
