//! Moves marks to a student's new name, when the LMS has renamed the student.

use std::collections::{BTreeMap, BTreeSet};

use super::Marks;
use crate::model::results::{Results, ScoreSheet};

impl Marks {
    /// A student from an LMS is called `NAME-ID`. Marks under a name that the results lack go to
    /// the student with that id, unless any of them was given for other work.
    pub fn follow_renames(&mut self, results: &Results) {
        let present = results.submissions_by_key();
        let by_lms_id: BTreeMap<(&str, &str), &ScoreSheet> = present
            .values()
            .map(|graded| &graded.sheet)
            .filter_map(|sheet| Some(((&*sheet.assignment, sheet.lms_id.as_deref()?), sheet)))
            .collect();
        let mut moves = Vec::new();
        let mut with_other_work = BTreeSet::new();
        for (index, mark) in self.all.iter().enumerate() {
            let (assignment, student, _) = mark.key();
            let mut ids = student.match_indices('-').map(|(at, _)| &student[at + 1..]);
            if !present.contains_key(&(assignment, student))
                && let Some(sheet) = ids.find_map(|id| by_lms_id.get(&(assignment, id)))
            {
                moves.push((index, sheet.student.clone()));
                if mark.work.as_ref().is_some_and(|work| *work != sheet.work) {
                    with_other_work.insert((assignment.to_owned(), student.to_owned()));
                }
            }
        }
        let mut keys: BTreeSet<_> = self.all.iter().map(|mark| mark.owned_key()).collect();
        for (index, new_name) in moves {
            let mark = &mut self.all[index];
            let (assignment, old_name, criterion) = mark.owned_key();
            if !with_other_work.contains(&(assignment.clone(), old_name))
                && keys.insert((assignment, new_name.clone(), criterion))
            {
                mark.student = new_name;
            }
        }
    }
}
