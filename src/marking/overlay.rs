//! Lays the results of one run over those that the results folder already holds. It does no I/O.

mod missing;
mod rivals;

use std::collections::{BTreeMap, BTreeSet};

use crate::model::results::{
    Assignment, Delivery, EarlierRubric, GradedSubmission, Ledger, Results,
};

/// Where a run read one assignment's submissions from.
#[derive(Default)]
pub struct Origin {
    /// The path from the results folder. It is empty if it is not known.
    pub path: String,
    pub drops: Drops,
}

/// Which students leave the results if the run lacks them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Drops {
    #[default]
    Nobody,
    /// Those whose results came from the same origin leave.
    ItsOwnStudents,
    Everyone,
}

/// What became of one assignment's earlier results, where a run did more than bring them up to date.
#[derive(Default)]
pub struct EarlierResults {
    pub assignment: String,
    /// Those who are not in the run and stay, having been graded by the same rubric and reference.
    pub kept: Vec<String>,
    /// Those who stay, and were graded by an earlier rubric or reference.
    pub stale: Vec<String>,
    /// The folders and downloads that the `stale` came from, as paths from the results folder.
    pub stale_origins: BTreeSet<String>,
    pub dropped: Vec<String>,
    /// The old and the new name of each student whom the LMS has renamed.
    pub renamed: Vec<(String, String)>,
    /// Those whose result stays because they handed it in later than the work in the run.
    pub kept_as_later: Vec<String>,
    /// Those whose work from another origin is replaced, though it is not known which is the later.
    pub replaced: Vec<String>,
}

/// One assignment with its submissions.
struct Class {
    assignment: Assignment,
    submissions: Vec<GradedSubmission>,
}

impl Class {
    /// Moves the assignment called `name` out of `results`.
    fn take(results: &mut Results, name: &str) -> Self {
        let mut assignments = results.assignments.extract_if(.., |each| each.name == name);
        let submissions = results
            .submissions
            .extract_if(.., |graded| graded.sheet.assignment == name);
        Self {
            assignment: assignments.next().unwrap_or_default(),
            submissions: submissions.collect(),
        }
    }
}

/// Gives `fresh` what a roster or a list of times said of the same work in an earlier run.
pub fn recall_hand_ins(fresh: &mut Results, earlier: &Results) {
    let earlier_by_key = earlier.submissions_by_key();
    let earlier_by_id = by_lms_id_and_work(&earlier.submissions);
    for graded in &mut fresh.submissions {
        let sheet = &graded.sheet;
        let current = earlier_by_key
            .get(&graded.key())
            .filter(|old| old.sheet.work == sheet.work)
            .or_else(|| earlier_by_id.get(&lms_id_and_work(graded)?))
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
) -> (Results, Vec<EarlierResults>) {
    rivals::free_superseded(earlier, fresh);
    let mut joined = fresh.clone();
    let mut outcomes = Vec::new();
    let unknown_origin = Origin::default();
    for printed in &mut fresh.assignments {
        let name = &printed.name;
        let origin = origins.get(name).unwrap_or(&unknown_origin);
        let mut class = Class::take(&mut joined, name);
        outcomes.push(join_class(&mut class, Class::take(earlier, name), origin));
        if !printed.missing.is_empty() {
            printed.missing.clone_from(&class.assignment.missing);
        }
        joined.assignments.push(class.assignment);
        joined.submissions.extend(class.submissions);
    }
    (joined, outcomes)
}

/// Adds the assignments that a run did not grade, as they were.
pub fn add_other_assignments(joined: &mut Results, others: Results) {
    joined.assignments.extend(others.assignments);
    joined.submissions.extend(others.submissions);
    joined.assignments.sort_by(|a, b| a.name.cmp(&b.name));
    joined.submissions.sort_by(|a, b| a.key().cmp(&b.key()));
}

/// Takes one student's result out. If the same work is graded again, it has the same time.
pub fn drop_student(results: &mut Results, assignment: &str, student: &str) {
    let mut assignments = results.assignments.iter_mut();
    let Some(found) = assignments.find(|each| each.name == assignment) else {
        return;
    };
    let is_theirs = |graded: &mut GradedSubmission| graded.key() == (assignment, student);
    for dropped in results.submissions.extract_if(.., is_theirs) {
        remember_hand_in(&mut found.ledger, &dropped);
    }
    results.update_version();
}

/// Adds to `class` those of the `old` results that stay.
fn join_class(class: &mut Class, old: Class, origin: &Origin) -> EarlierResults {
    let mut outcome = EarlierResults {
        assignment: class.assignment.name.clone(),
        ..EarlierResults::default()
    };
    let ledger = &mut class.assignment.ledger;
    ledger.origins = old.assignment.ledger.origins.clone();
    ledger.former_hand_ins = old.assignment.ledger.former_hand_ins.clone();

    let absent = rivals::settle(class, old.submissions, origin, &mut outcome);
    let mut kept = keep_or_drop(absent, class, origin, &mut outcome);
    for graded in &mut kept {
        note_rubric(graded, &old.assignment, &class.assignment);
        report_kept(graded, &class.assignment.ledger, &mut outcome);
    }
    record_delivery(class, origin, &kept);
    if !kept.is_empty() {
        class.assignment.lms = class.assignment.lms.or(old.assignment.lms);
        class.submissions.append(&mut kept);
        missing::update(&mut class.assignment, old.assignment, &class.submissions);
    }
    outcome
}

/// Notes that a result's work was graded once, and when it was handed in.
fn remember_hand_in(ledger: &mut Ledger, old: &GradedSubmission) {
    let student = old.sheet.student.clone();
    let by_work = ledger.former_hand_ins.entry(student).or_default();
    by_work.insert(old.sheet.work.clone(), old.hand_in.clone());
}

/// Returns those of the `absent` who stay.
fn keep_or_drop(
    absent: Vec<GradedSubmission>,
    class: &mut Class,
    origin: &Origin,
    outcome: &mut EarlierResults,
) -> Vec<GradedSubmission> {
    let ledger = &mut class.assignment.ledger;
    let present = by_lms_id_and_work(&class.submissions);
    let mut kept = Vec::new();
    for old in absent {
        let student = old.sheet.student.clone();
        let is_dropped = match origin.drops {
            Drops::Nobody => false,
            Drops::ItsOwnStudents => ledger.origin_of(&student) == Some(&origin.path),
            Drops::Everyone => true,
        };
        // An LMS keeps a student's id when their name changes, and one result is enough.
        if let Some(same) = lms_id_and_work(&old).and_then(|key| present.get(&key)) {
            outcome.renamed.push((student, same.sheet.student.clone()));
        } else if is_dropped {
            remember_hand_in(ledger, &old);
            outcome.dropped.push(student);
        } else {
            kept.push(old);
        }
    }
    kept
}

/// The assignment, the LMS id and the fingerprint of the work.
type WorkKey<'a> = (&'a str, &'a str, &'a str);

fn lms_id_and_work(graded: &GradedSubmission) -> Option<WorkKey<'_>> {
    let sheet = &graded.sheet;
    Some((&sheet.assignment, sheet.lms_id.as_deref()?, &sheet.work))
}

fn by_lms_id_and_work(class: &[GradedSubmission]) -> BTreeMap<WorkKey<'_>, &GradedSubmission> {
    class
        .iter()
        .filter_map(|graded| Some((lms_id_and_work(graded)?, graded)))
        .collect()
}

/// Makes a kept result stale, unless the rubric and the reference that graded it are the current
/// ones.
fn note_rubric(kept: &mut GradedSubmission, previous: &Assignment, current: &Assignment) {
    let graded_by = kept.sheet.stale.take().unwrap_or_else(|| {
        Box::new(EarlierRubric {
            rubric_hash: previous.rubric_hash.clone(),
            reference_hash: previous.ledger.reference_hash.clone(),
            toolchain: previous.toolchain.clone(),
            caps: previous.caps.clone(),
            deadline: previous.deadline.clone(),
        })
    });
    let (old_reference, reference) = (&graded_by.reference_hash, &current.ledger.reference_hash);
    let has_reference_changed =
        !old_reference.is_empty() && !reference.is_empty() && old_reference != reference;
    if graded_by.rubric_hash != current.rubric_hash || has_reference_changed {
        kept.sheet.stale = Some(graded_by);
    }
}

fn report_kept(kept: &GradedSubmission, ledger: &Ledger, outcome: &mut EarlierResults) {
    let student = &kept.sheet.student;
    if kept.sheet.stale.is_some() {
        outcome.stale.push(student.clone());
        let origin = ledger.origin_of(student).map(str::to_owned);
        outcome.stale_origins.extend(origin);
    } else if !outcome.kept_as_later.contains(student) {
        outcome.kept.push(student.clone());
    }
}

/// Notes where `class` came from, and adds the unassigned files of the origins of the `kept`.
fn record_delivery(class: &mut Class, origin: &Origin, kept: &[GradedSubmission]) {
    let assignment = &mut class.assignment;
    let kept_students: BTreeSet<String> = students(kept).collect();
    let origins = &mut assignment.ledger.origins;
    origins.retain(|_, delivery| {
        let students = &mut delivery.students;
        students.retain(|student| kept_students.contains(student));
        !students.is_empty()
    });
    let own = origins.entry(origin.path.clone()).or_default();
    own.students.extend(students(&class.submissions));
    own.unassigned = std::mem::take(&mut assignment.unassigned);
    for Delivery { unassigned, .. } in origins.values() {
        assignment.unassigned.extend(unassigned.iter().cloned());
    }
}

fn students(class: &[GradedSubmission]) -> impl Iterator<Item = String> {
    class.iter().map(|graded| graded.sheet.student.clone())
}
