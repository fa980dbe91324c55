//! What people decided: scores, comments, deductions and decisions on flags and on similar pairs.
//! Grading never changes these.

pub mod edit;
pub mod entry;
mod file;
pub mod lines;
pub mod merge;
mod records;
mod renames;
mod toml_comments;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::results::{Assignment, Deduction};
use crate::support::error::Error;
pub use file::MarksFile;
pub use records::{Decision, Mark, PairDecision, Record, Ruling, SavedDeduction, SavedLineComment};
use records::{RecordKey, Subject};

const FILE_NAME: &str = "marks.toml";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Marks {
    records: BTreeMap<RecordKey, Record>,
}

/// What became of one record. A list of these is all that is needed to undo an edit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    before: Option<Record>,
    after: Option<Record>,
}

impl Change {
    /// Returns the assignment and the student. The student is empty for a deduction.
    pub fn submission_key(&self) -> Option<(&str, &str)> {
        Some(
            self.after
                .as_ref()
                .or(self.before.as_ref())?
                .submission_key(),
        )
    }
}

impl Marks {
    /// Returns the default path of the marks file. It is beside the results folder and not in it,
    /// so that deleting the results loses no one's work.
    pub fn default_path(results_folder: &Path) -> PathBuf {
        if results_folder.file_name().is_some() {
            results_folder.with_file_name(FILE_NAME)
        } else {
            results_folder.join(FILE_NAME)
        }
    }

    /// Reads the file at `path`. If there is no such file, there are no marks.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(MarksFile::open(path)?.into_marks())
    }

    /// Returns whether nothing here can change a result.
    pub fn is_empty(&self) -> bool {
        self.records_for_results().next().is_none()
    }

    /// Returns the records other than those about similar pairs, which reach no result.
    pub fn records_for_results(&self) -> impl Iterator<Item = &Record> {
        self.records().filter(|record| record.as_pair().is_none())
    }

    /// Returns the records by assignment, and then by student.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    /// Returns the records about one submission.
    pub fn about<'a>(
        &'a self,
        (assignment, student): (&'a str, &'a str),
    ) -> impl Iterator<Item = &'a Record> {
        let from_first = self.records.range(RecordKey::first(assignment, student)..);
        from_first
            .map(|(_, record)| record)
            .take_while(move |record| record.submission_key() == (assignment, student))
    }

    /// Returns the mark for a criterion of a submission, or for its total.
    pub fn mark(&self, submission: (&str, &str), criterion: Option<&str>) -> Option<&Mark> {
        let key = RecordKey::new(submission, Subject::Mark(criterion.map(str::to_owned)));
        self.records.get(&key)?.as_mark()
    }

    pub fn pair(&self, submission: (&str, &str), other: &str) -> Option<&PairDecision> {
        let key = RecordKey::new(submission, Subject::Pair(other.to_owned()));
        self.records.get(&key)?.as_pair()
    }

    /// Returns the rubric's deductions with any changes, and then those made while marking.
    pub fn deductions(&self, assignment: &Assignment) -> Vec<Deduction> {
        let mut deductions = assignment.deductions.clone();
        let mut saved = Vec::from_iter(self.saved_deductions(&assignment.name));
        saved.sort_by_key(|deduction| deduction.order);
        for new in saved.into_iter().map(SavedDeduction::to_deduction) {
            let is_same = |old: &&mut Deduction| old.criterion == new.criterion && old.id == new.id;
            match deductions.iter_mut().find(is_same) {
                Some(old) => *old = new,
                None => deductions.push(new),
            }
        }
        deductions
    }

    pub fn saved_deductions<'a>(
        &'a self,
        assignment: &'a str,
    ) -> impl Iterator<Item = &'a SavedDeduction> {
        self.about((assignment, ""))
            .filter_map(Record::as_deduction)
    }

    /// Returns the marks that have a deduction.
    pub fn marks_with<'a>(
        &'a self,
        assignment: &'a str,
        criterion: &'a str,
        id: &'a str,
    ) -> impl Iterator<Item = &'a Mark> {
        self.records()
            .filter_map(Record::as_mark)
            .filter(move |mark| {
                mark.assignment == assignment
                    && mark.criterion.as_deref() == Some(criterion)
                    && mark.deductions.iter().any(|given| given == id)
            })
    }

    /// Adds a record, and returns any that it replaces.
    fn insert(&mut self, record: Record) -> Option<Record> {
        self.records.insert(record.key(), record)
    }

    fn remove(&mut self, record: &Record) -> Option<Record> {
        self.records.remove(&record.key())
    }

    /// Adds marks. Each replaces any with the same key, but keeps the fields that only that one has.
    pub fn record(&mut self, new_marks: impl IntoIterator<Item = Mark>, marker: &str) {
        for new in new_marks {
            let Mark {
                assignment,
                student,
                criterion,
                ..
            } = &new;
            self.revise(
                (assignment, student),
                criterion.as_deref(),
                marker,
                |mark| {
                    // A comment does not confirm that the points still fit, so it leaves `work` alone.
                    if new.points.is_some() {
                        mark.points = new.points;
                        mark.work.clone_from(&new.work);
                    }
                    mark.comment = new.comment.clone().or(mark.comment.take());
                    mark.due = new.due.clone().or(mark.due.take());
                },
            );
        }
    }

    /// Changes a mark, and notes who did so. A mark with nothing left in it is removed.
    fn revise(
        &mut self,
        (assignment, student): (&str, &str),
        criterion: Option<&str>,
        marker: &str,
        change: impl FnOnce(&mut Mark),
    ) {
        let blank = Mark {
            assignment: assignment.to_owned(),
            student: student.to_owned(),
            criterion: criterion.map(str::to_owned),
            ..Mark::default()
        };
        let old = self
            .mark((assignment, student), criterion)
            .unwrap_or(&blank);
        let mut new = old.clone();
        change(&mut new);
        if !new.has_score() {
            new.work = None;
        }
        new.sign(old, marker);
        if new.has_score() || new.comment.is_some() || new.due.is_some() {
            self.insert(Record::Mark(new));
        } else {
            self.remove(&Record::Mark(new));
        }
    }

    fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (key, record) in &self.records {
            let before = earlier.records.get(key);
            if before != Some(record) {
                changes.push(Change {
                    before: before.cloned(),
                    after: Some(record.clone()),
                });
            }
        }
        for (key, record) in &earlier.records {
            if !self.records.contains_key(key) {
                changes.push(Change {
                    before: Some(record.clone()),
                    after: None,
                });
            }
        }
        changes
    }

    /// Takes the `changes` back, unless that would lose something that was recorded after them.
    pub fn undo(&mut self, changes: &[Change], assignments: &[Assignment]) -> Result<(), Error> {
        let refusal = |reason: &str| {
            Error::input(
                format!("that cannot be undone, because {reason}"),
                "change it directly",
            )
        };
        for Change { before, after } in changes {
            let Some(record) = after.as_ref().or(before.as_ref()) else {
                continue;
            };
            if self.remove(record) != *after {
                return Err(refusal("it has been changed again since"));
            }
            if let Some(before) = before {
                self.insert(before.clone());
            }
        }
        let made = changes.iter().filter(|change| change.before.is_none());
        for removed in made.filter_map(|change| change.after.as_ref()?.as_deduction()) {
            let SavedDeduction {
                assignment,
                criterion,
                id,
                ..
            } = removed;
            let is_in_rubric = assignments
                .iter()
                .filter(|each| each.name == *assignment)
                .flat_map(|each| &each.deductions)
                .any(|offered| offered.criterion == *criterion && offered.id == *id);
            if !is_in_rubric && self.marks_with(assignment, criterion, id).next().is_some() {
                return Err(refusal(
                    "other students have been given that deduction since",
                ));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
