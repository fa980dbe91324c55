//! Lays the results of one run over those that the results folder already holds. It does no I/O.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::results::{
    Assignment, Delivery, EarlierRubric, GradedSubmission, HandIn, Ledger, Results,
};
use crate::roster::people::{Directory, Match, Person};

/// Where a run read one assignment's submissions from.
#[derive(Default)]
pub struct Origin {
    /// The path from the results folder. It is empty if it is not known.
    pub path: String,
    pub drops: Drops,
}

/// Which students leave the results if the run lacks them.
#[derive(Clone, Copy, Default)]
pub enum Drops {
    #[default]
    Nobody,
    /// Those whose results came from the same origin leave.
    ItsOwnStudents,
    Everyone,
}

/// The students of one assignment who were in the earlier results, and are not in this run.
#[derive(Default)]
pub struct Absentees {
    pub assignment: String,
    /// Those who stay, and were graded by the same rubric.
    pub kept: Vec<String>,
    /// Those who stay, and were graded by an earlier rubric.
    pub stale: Vec<String>,
    pub dropped: Vec<String>,
}

/// Gives `fresh` what a roster or a list of times said of the same work in an earlier run.
pub fn recall_hand_ins(fresh: &mut Results, earlier: &Results) {
    let earlier_by_key = earlier.submissions_by_key();
    for graded in &mut fresh.submissions {
        let sheet = &graded.sheet;
        let current = earlier_by_key
            .get(&graded.key())
            .filter(|old| old.sheet.work == sheet.work)
            .map(|old| &old.hand_in);
        let former = || {
            let ledger = &earlier.assignment(&sheet.assignment)?.ledger;
            ledger.former_hand_ins.get(&sheet.student)?.get(&sheet.work)
        };
        let old = current.or_else(former).cloned().unwrap_or_default();
        let hand_in = &mut graded.hand_in;
        hand_in.time = hand_in.time.or(old.time);
        hand_in.aliases.extend(old.aliases);
        hand_in.aliases.sort();
        hand_in.aliases.dedup();
    }
}

/// Moves the assignments that `fresh` has out of `earlier`, and returns `fresh` with the students
/// of theirs who stay. `origins` is by assignment. Those who stay are also taken off the lists in
/// `fresh` of who handed in nothing.
pub fn join_classes(
    fresh: &mut Results,
    earlier: &mut Results,
    origins: &BTreeMap<String, Origin>,
) -> (Results, Vec<Absentees>) {
    let mut joined = fresh.clone();
    let mut ungrouped = std::mem::take(&mut joined.submissions);
    let mut all_absentees = Vec::new();
    let unknown_origin = Origin::default();
    for (assignment, printed) in joined.assignments.iter_mut().zip(&mut fresh.assignments) {
        let name = assignment.name.clone();
        let old_assignment = earlier
            .assignments
            .extract_if(.., |old| old.name == name)
            .next()
            .unwrap_or_default();
        let mut class = take_class(&mut ungrouped, &name);
        let old_class = take_class(&mut earlier.submissions, &name);
        let origin = origins.get(&name).unwrap_or(&unknown_origin);

        assignment.ledger = old_assignment.ledger.clone();
        let absent = carry_over(&mut class, old_class, &mut assignment.ledger);
        let (mut kept, dropped) = split_absent(absent, &class, &assignment.ledger, origin);
        for old in &dropped {
            remember_hand_in(&mut assignment.ledger, old);
        }
        for old in &mut kept {
            note_rubric(old, &old_assignment, assignment);
        }
        record_delivery(assignment, origin, &class, &kept);
        if !kept.is_empty() {
            printed.missing = still_missing(&assignment.missing, &kept);
            assignment.missing = if assignment.missing.is_empty() {
                still_missing(&old_assignment.missing, &class)
            } else {
                printed.missing.clone()
            };
            assignment.lms = assignment.lms.or(old_assignment.lms);
        }
        all_absentees.push(absentees(name, &kept, &dropped));
        joined.submissions.extend(class.into_iter().chain(kept));
    }
    (joined, all_absentees)
}

/// Adds the assignments that a run did not grade, as they were.
pub fn add_other_assignments(joined: &mut Results, others: Results) {
    joined.assignments.extend(others.assignments);
    joined.submissions.extend(others.submissions);
    joined.assignments.sort_by(|a, b| a.name.cmp(&b.name));
    joined.submissions.sort_by(|a, b| a.key().cmp(&b.key()));
}

fn take_class(submissions: &mut Vec<GradedSubmission>, assignment: &str) -> Vec<GradedSubmission> {
    submissions
        .extract_if(.., |graded| graded.sheet.assignment == assignment)
        .collect()
}

/// Keeps what must outlast the old results of the students in `class`, and returns the old results
/// of everyone else.
fn carry_over(
    class: &mut [GradedSubmission],
    old_class: Vec<GradedSubmission>,
    ledger: &mut Ledger,
) -> Vec<GradedSubmission> {
    let mut old_by_student: BTreeMap<String, GradedSubmission> = old_class
        .into_iter()
        .map(|old| (old.sheet.student.clone(), old))
        .collect();
    for graded in class {
        let Some(old) = old_by_student.remove(&graded.sheet.student) else {
            continue;
        };
        if old.sheet.work != graded.sheet.work {
            remember_hand_in(ledger, &old);
        }
        // A fault of ours must not wipe out the mark that the student already had.
        if graded.has_fault() {
            graded.earlier = old.into_last_scored_sheet();
        }
    }
    old_by_student.into_values().collect()
}

fn remember_hand_in(ledger: &mut Ledger, old: &GradedSubmission) {
    if old.hand_in != HandIn::default() {
        let student = old.sheet.student.clone();
        let by_work = ledger.former_hand_ins.entry(student).or_default();
        by_work.insert(old.sheet.work.clone(), old.hand_in.clone());
    }
}

/// Returns those of the `absent` who stay, and those who leave.
fn split_absent(
    absent: Vec<GradedSubmission>,
    class: &[GradedSubmission],
    ledger: &Ledger,
    origin: &Origin,
) -> (Vec<GradedSubmission>, Vec<GradedSubmission>) {
    let own = ledger.origins.get(&origin.path);
    let present_work: BTreeSet<_> = class.iter().filter_map(lms_id_and_work).collect();
    absent.into_iter().partition(|old| {
        // An LMS keeps a student's id when their name changes, and one result is enough.
        let is_renamed = lms_id_and_work(old).is_some_and(|same| present_work.contains(&same));
        let is_dropped = match origin.drops {
            Drops::Nobody => false,
            Drops::ItsOwnStudents => {
                own.is_some_and(|delivery| delivery.students.contains(&old.sheet.student))
            }
            Drops::Everyone => true,
        };
        !is_renamed && !is_dropped
    })
}

fn lms_id_and_work(graded: &GradedSubmission) -> Option<(&str, &str)> {
    Some((graded.sheet.lms_id.as_deref()?, &graded.sheet.work))
}

/// Makes a kept result stale, unless the rubric that graded it is the current one.
fn note_rubric(kept: &mut GradedSubmission, previous: &Assignment, current: &Assignment) {
    let graded_by = kept.sheet.stale.take().unwrap_or_else(|| {
        Box::new(EarlierRubric {
            rubric_hash: previous.rubric_hash.clone(),
            toolchain: previous.toolchain.clone(),
            caps: previous.caps.clone(),
            deadline: previous.deadline.clone(),
        })
    });
    if graded_by.rubric_hash != current.rubric_hash {
        kept.sheet.stale = Some(graded_by);
    }
}

/// Notes where `class` came from, and adds the unassigned files of the origins of the `kept`.
fn record_delivery(
    assignment: &mut Assignment,
    origin: &Origin,
    class: &[GradedSubmission],
    kept: &[GradedSubmission],
) {
    let kept_students: BTreeSet<String> = students(kept).collect();
    let origins = &mut assignment.ledger.origins;
    origins.retain(|_, delivery| {
        let students = &mut delivery.students;
        students.retain(|student| kept_students.contains(student));
        !students.is_empty()
    });
    let own = origins.entry(origin.path.clone()).or_default();
    own.students.extend(students(class));
    own.unassigned = std::mem::take(&mut assignment.unassigned);
    for Delivery { unassigned, .. } in origins.values() {
        assignment.unassigned.extend(unassigned.iter().cloned());
    }
}

/// Returns the `missing` people who are not among the `present`.
fn still_missing(missing: &[String], present: &[GradedSubmission]) -> Vec<String> {
    let people: Vec<Person> = present.iter().map(Person::from_submission).collect();
    let wanted: Vec<Person> = missing
        .iter()
        .map(|name| Person::student(name, None, None, &[]))
        .collect();
    let matches = Directory::new(&people).find_all(&wanted);
    missing
        .iter()
        .zip(matches)
        .filter(|(_, found)| matches!(found, Match::Nobody | Match::Ambiguous))
        .map(|(name, _)| name.clone())
        .collect()
}

fn absentees(
    assignment: String,
    kept: &[GradedSubmission],
    dropped: &[GradedSubmission],
) -> Absentees {
    let mut absentees = Absentees {
        assignment,
        dropped: students(dropped).collect(),
        ..Absentees::default()
    };
    for GradedSubmission { sheet, .. } in kept {
        match sheet.stale {
            Some(_) => absentees.stale.push(sheet.student.clone()),
            None => absentees.kept.push(sheet.student.clone()),
        }
    }
    absentees
}

fn students(class: &[GradedSubmission]) -> impl Iterator<Item = String> {
    class.iter().map(|graded| graded.sheet.student.clone())
}
