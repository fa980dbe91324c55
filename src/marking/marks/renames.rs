//! Moves marks to a student's new name, when the LMS has renamed the student.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::{Marks, Record};
use crate::model::results::{GradedSubmission, Results};

impl Marks {
    /// A student from an LMS is called `NAME-ID`. Records under a name that the results lack go to
    /// the student with that id, unless any of the marks was given for code that was never theirs.
    pub fn following_renames(&self, results: &Results) -> Cow<'_, Self> {
        let present = results.submissions_by_key();
        let by_lms_id: BTreeMap<(&str, &str), &GradedSubmission> = present
            .values()
            .filter_map(|graded| Some(((graded.key().0, graded.sheet.lms_id.as_deref()?), *graded)))
            .collect();
        let mut renamed = Cow::Borrowed(self);
        let keys = self.records().map(Record::submission_key);
        for (assignment, student) in
            BTreeSet::from_iter(keys.filter(|key| !present.contains_key(key)))
        {
            let mut ids = student.match_indices('-').map(|(at, _)| &student[at + 1..]);
            let Some(graded) = ids.find_map(|id| by_lms_id.get(&(assignment, id))) else {
                continue;
            };
            let records = || self.about((assignment, student));
            let mut works = records().filter_map(|record| record.as_mark()?.work.as_ref());
            if !works.all(|work| has_handed_in(graded, work, results)) {
                continue;
            }
            for old in records() {
                let new = old.clone().for_student(&graded.sheet.student);
                if !renamed.records.contains_key(&new.key()) {
                    renamed.to_mut().remove(old);
                    renamed.to_mut().insert(new);
                }
            }
        }
        renamed
    }

    pub fn follow_renames(&mut self, results: &Results) {
        if let Cow::Owned(renamed) = self.following_renames(results) {
            *self = renamed;
        }
    }
}

/// Returns whether the code with this fingerprint is the student's, or was in an earlier run.
fn has_handed_in(graded: &GradedSubmission, fingerprint: &str, results: &Results) -> bool {
    let code = fingerprint.split('+').next().unwrap_or_default();
    let ledger = results
        .assignment(&graded.sheet.assignment)
        .map(|found| &found.ledger);
    let former = ledger.and_then(|ledger| ledger.former_hand_ins.get(&graded.sheet.student));
    graded.sheet.work == code || former.is_some_and(|by_work| by_work.contains_key(code))
}
