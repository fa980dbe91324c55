//! Makes, changes, removes and gives deductions.

use heck::ToKebabCase;

use super::{Editor, read_comment, read_points};
use crate::marking::marks::{Record, SavedDeduction, entry};
use crate::model::points::Points;
use crate::model::results::{CriterionResult, Deduction};
use crate::support::error::Error;
use crate::support::text;

const WORDS_IN_NEW_ID: usize = 4;
const MAX_NEW_ID_CHARS: usize = 40;

impl<'a> Editor<'a> {
    pub(super) fn deduct(
        &mut self,
        criterion: &str,
        id: &str,
        is_given: bool,
    ) -> Result<(), Error> {
        let criterion = self.criterion(criterion)?;
        if is_given {
            self.require_deduction(criterion, id)?;
        }
        let work = self.graded.work_with_documents();
        self.revise(&Some(criterion.id.clone()), |mark| {
            if mark.deductions.iter().any(|given| given == id) == is_given {
                return;
            }
            mark.deductions.retain(|given| given != id);
            mark.deductions.extend(is_given.then(|| id.to_owned()));
            mark.work = Some(work);
        })
    }

    pub(super) fn give_full_marks(&mut self, criterion: &str) -> Result<(), Error> {
        let criterion = self.criterion(criterion)?;
        let mut free = self.offered(&criterion.id);
        free.retain(|deduction| deduction.points == Points::ZERO);
        let work = self.graded.work_with_documents();
        self.revise(&Some(criterion.id.clone()), |mark| {
            mark.deductions
                .retain(|given| free.iter().any(|deduction| deduction.id == *given));
            mark.points = Some(criterion.max);
            mark.work = Some(work);
        })
    }

    pub(super) fn set_deduction(
        &mut self,
        criterion: &str,
        id: Option<&str>,
        points: &str,
        comment: &str,
    ) -> Result<(), Error> {
        let criterion = self.criterion(criterion)?;
        // People write what a deduction takes with a minus sign as often as without.
        let points = read_points(points.trim().trim_start_matches(['-', '−']))?;
        if points > criterion.max {
            return Err(Error::input(
                format!("{points} is more than `{}` is worth", criterion.id),
                format!("take from 0 to {}", criterion.max),
            ));
        }
        let Some(comment) = read_comment(comment)? else {
            return Err(Error::input(
                "a deduction needs a comment",
                "tell the student what is wrong",
            ));
        };
        let chosen_id = id.map_or_else(|| self.new_id(criterion, &comment), str::to_owned);
        let last_order = self
            .marks
            .saved_deductions(&self.assignment.name)
            .map(|other| other.order)
            .max();
        let order = match self.saved_deduction(&criterion.id, &chosen_id) {
            Some(old) => old.order,
            None => last_order.unwrap_or(0).saturating_add(1),
        };
        self.marks.insert(Record::Deduction(SavedDeduction {
            assignment: self.assignment.name.clone(),
            criterion: criterion.id.clone(),
            id: chosen_id.clone(),
            points,
            comment,
            order,
            by: Some(self.marker.to_owned()),
        }));
        match id {
            Some(_) => Ok(()),
            None => self.deduct(&criterion.id, &chosen_id, true),
        }
    }

    /// One that the rubric has goes back to how the rubric has it. Any other is taken from everyone.
    pub(super) fn remove_deduction(&mut self, criterion: &str, id: &str) -> Result<(), Error> {
        let criterion = self.criterion(criterion)?;
        self.require_deduction(criterion, id)?;
        let Some(saved) = self.saved_deduction(&criterion.id, id) else {
            return Err(Error::input(
                format!("the deduction `{id}` is in the rubric"),
                "remove it there, and run `grader run` again",
            ));
        };
        self.marks.remove(&Record::Deduction(saved));
        if self.require_deduction(criterion, id).is_ok() {
            return Ok(());
        }
        let name = &self.assignment.name;
        for mark in Vec::from_iter(self.marks.marks_with(name, &criterion.id, id).cloned()) {
            let marker = mark.by.as_deref().unwrap_or(self.marker);
            self.marks
                .revise((name, &mark.student), Some(&criterion.id), marker, |mark| {
                    mark.deductions.retain(|given| given != id);
                });
        }
        Ok(())
    }

    /// Returns the deduction as `2: Give the units.`, and who last changed it.
    pub(super) fn describe_deduction(
        &self,
        criterion: &str,
        id: &str,
    ) -> Option<(String, Option<String>)> {
        let found = self
            .offered(criterion)
            .into_iter()
            .find(|each| each.id == id)?;
        let by = self
            .saved_deduction(criterion, id)
            .and_then(|saved| saved.by);
        Some((format!("{}: {}", found.points, found.comment), by))
    }

    fn criterion(&self, id: &str) -> Result<&'a CriterionResult, Error> {
        entry::find_criterion(&self.graded.sheet, id)?
            .ok_or_else(|| Error::input("the total has no deductions", "name a criterion"))
    }

    fn offered(&self, criterion: &str) -> Vec<Deduction> {
        let mut deductions = self.marks.deductions(self.assignment);
        deductions.retain(|deduction| deduction.criterion == criterion);
        deductions
    }

    fn saved_deduction(&self, criterion: &str, id: &str) -> Option<SavedDeduction> {
        let mut saved = self.marks.saved_deductions(&self.assignment.name);
        saved
            .find(|each| each.criterion == criterion && each.id == id)
            .cloned()
    }

    fn require_deduction(&self, criterion: &CriterionResult, id: &str) -> Result<(), Error> {
        let ids = Vec::from_iter(self.offered(&criterion.id).into_iter().map(|each| each.id));
        if ids.iter().any(|known| known == id) {
            return Ok(());
        }
        let help = if ids.is_empty() {
            "make it first".to_owned()
        } else {
            format!("choose from {}", text::code_list(ids, "and"))
        };
        Err(Error::input(
            format!("`{}` has no deduction `{id}`", criterion.id),
            help,
        ))
    }

    /// Makes an id of the first words of a comment. It is one that no mark still has.
    fn new_id(&self, criterion: &CriterionResult, comment: &str) -> String {
        let words = Vec::from_iter(comment.split_whitespace().take(WORDS_IN_NEW_ID));
        let mut stem: String = words
            .join(" ")
            .to_kebab_case()
            .chars()
            .take(MAX_NEW_ID_CHARS)
            .collect();
        if stem.is_empty() {
            stem = "deduction".to_owned();
        }
        let is_taken = |id: &str| {
            let mut holders = self
                .marks
                .marks_with(&self.assignment.name, &criterion.id, id);
            self.require_deduction(criterion, id).is_ok() || holders.next().is_some()
        };
        let (mut id, mut number) = (stem.clone(), 1);
        while is_taken(&id) {
            number += 1;
            id = format!("{stem}-{number}");
        }
        id
    }
}
