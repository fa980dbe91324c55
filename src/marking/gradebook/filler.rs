//! Writes each submission's score and comment into the rows of its owners.

use quick_xml::escape::partial_escape;

use super::layout::Gradebook;
use super::owners::{self, Owners};
use super::{FilledCell, FilledGradebook, MoodleRecipients};
use crate::model::points::Points;
use crate::model::results::{GradedSubmission, Lms, ScoreSheet};
use crate::report::{self, grades};
use crate::roster::spreadsheet::{CellChanges, Row};
use crate::support::error::Error;
use crate::support::text;

/// The start of every comment that the grader writes, by which it knows its own comments again.
const COMMENT_PREFIX: &str = "Score: ";

const NAME_DIFFERS: &str = "Not filled in, because the id is that of someone with another name";
/// An error names no more than this many students under each remark.
const MAX_STUDENTS_IN_ERROR: usize = 5;

/// Collects the changes to a gradebook, and the remarks on them.
pub struct GradebookFiller<'a> {
    gradebook: &'a Gradebook,
    rubric_max: Points,
    column_max: Points,
    decimal_separator: &'static str,
    changes: CellChanges,
    pub cells: Vec<FilledCell>,
    /// How many submissions belong to each of the gradebook's people.
    submission_counts: Vec<usize>,
    remarks: Vec<(&'static str, Vec<String>)>,
}

impl<'a> GradebookFiller<'a> {
    pub fn new(
        gradebook: &'a Gradebook,
        class: &[&GradedSubmission],
        all_owners: &[Owners],
    ) -> Self {
        let rubric_max = class
            .iter()
            .find(|graded| graded.sheet.stale.is_none())
            .map_or(Points::ZERO, |graded| graded.sheet.max);
        let submission_counts = owners::submission_counts(all_owners, gradebook.people.len());
        Self {
            gradebook,
            submission_counts,
            rubric_max,
            column_max: gradebook.stated_max.unwrap_or(rubric_max),
            decimal_separator: gradebook.table.decimal_separator(),
            changes: CellChanges::default(),
            cells: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub fn require_usable_maximum(&self, scale: bool) -> Result<(), Error> {
        let gradebook = self.gradebook;
        let no_maximum = |help: &str| {
            let (path, heading) = (gradebook.table.path.display(), gradebook.grade_heading());
            Error::input(format!("{path} gives no maximum for `{heading}`"), help)
        };
        if gradebook.lacks_needed_max() {
            return Err(no_maximum(
                "have Moodle grade the assignment in points, and give its grading worksheet with \
                 all the columns",
            ));
        }
        if scale && gradebook.stated_max.is_none_or(|max| max == Points::ZERO) {
            return Err(no_maximum(&format!(
                "--scale needs one, so give a file that has it; or make the column out of {} in \
                 the LMS, and leave --scale out",
                self.rubric_max
            )));
        }
        if scale || self.column_max == self.rubric_max {
            return Ok(());
        }
        Err(Error::input(
            format!(
                "`{}` is out of {}, but the marks are out of {}",
                self.gradebook.grade_heading(),
                self.column_max,
                self.rubric_max
            ),
            "pass --scale to convert them, or --column to choose another",
        ))
    }

    pub fn fill_submission(&mut self, sheet: &ScoreSheet, owners: &Owners) {
        let student = &text::one_line(&sheet.student);
        let people = &self.gradebook.people;
        match owners {
            Owners::ById(_) | Owners::ByName(_) | Owners::Group(_) => {}
            Owners::NameDiffers(person) => {
                let listed = people[*person].display_name();
                return self.remark(NAME_DIFFERS, &format!("{student} (listed as {listed})"));
            }
            Owners::Ambiguous => {
                return self.remark("Not filled in, because the name is not unique", student);
            }
            Owners::Nobody => return self.remark("Not in the gradebook", student),
        }
        if sheet.score.is_none() {
            return self.remark("Not filled in, because not graded", student);
        }
        if sheet.stale.is_some() {
            return self.remark(
                "Not filled in, because graded by an earlier rubric",
                student,
            );
        }
        let Some(score) = sheet.final_score() else {
            return self.remark("Not filled in, because marks are pending", student);
        };
        for person in owners.people() {
            let label = match owners {
                Owners::Group(_) => &format!("{} ({student})", people[*person].display_name()),
                _ => student,
            };
            if let Some(reason) = self.reason_to_leave(*person) {
                self.remark(reason, label);
                continue;
            }
            if matches!(owners, Owners::ByName(_)) {
                self.remark("Matched by name only", label);
            }
            let row = self.gradebook.row_of_person(*person);
            let cell = FilledCell {
                student: label.clone(),
                old: row.cell(self.gradebook.grade_column).to_owned(),
                new: self.write_score(row, score, label),
                comment: self.write_comment(row, sheet),
            };
            self.cells.push(cell);
        }
    }

    /// Returns the remark that says why this person's cell must stay as it is, if it must.
    fn reason_to_leave(&self, person: usize) -> Option<&'static str> {
        let row = self.gradebook.row_of_person(person);
        let cell = row.cell(self.gradebook.grade_column);
        if self.submission_counts[person] > 1 {
            Some(
                "Not filled in, because more than one submission is theirs (`grader drop` removes one)",
            )
        } else if cell.eq_ignore_ascii_case("ex") {
            Some("Excused in the gradebook, and left so")
        } else if cell.eq_ignore_ascii_case("n/a") {
            Some("Not assigned this work (N/A) in the gradebook, and left so")
        } else {
            None
        }
    }

    fn write_score(&mut self, row: &Row, score: Points, student: &str) -> String {
        let mut grade = scale(score, self.rubric_max, self.column_max);
        if self.gradebook.lms == Lms::Moodle && grade > self.column_max {
            grade = self.column_max;
            let remark = "Lowered to the maximum, above which Moodle takes no grade";
            self.remark(remark, student);
        }
        let written = grade.to_string().replace('.', self.decimal_separator);
        self.changes
            .set(row, self.gradebook.grade_column, written.clone());
        written
    }

    fn write_comment(&mut self, row: &Row, sheet: &ScoreSheet) -> Option<String> {
        let column = self.gradebook.comment_column?;
        // A comment that a person has written there must stay.
        let old_comment = row.cell(column);
        if !old_comment.is_empty() && !old_comment.starts_with(COMMENT_PREFIX) {
            return None;
        }
        let written = comment(sheet);
        self.changes.set(row, column, written.clone());
        Some(written)
    }

    pub fn remark_on_people_without_submission(&mut self) {
        for (index, person) in self.gradebook.people.iter().enumerate() {
            if self.submission_counts[index] == 0 {
                self.remark(
                    "In the gradebook, with no submission",
                    &person.display_name(),
                );
            }
        }
    }

    pub fn remark(&mut self, remark: &'static str, student: &str) {
        match self.remarks.iter_mut().find(|(known, _)| *known == remark) {
            Some((_, students)) => students.push(student.to_owned()),
            None => self.remarks.push((remark, vec![student.to_owned()])),
        }
    }

    pub fn nothing_filled(&self, help: &str) -> Error {
        let path = self.gradebook.table.path.display();
        let mut problem = format!("no mark could be filled in, so no copy of {path} was written");
        for (remark, students) in &self.remarks {
            let (named, others) = students.split_at(students.len().min(MAX_STUDENTS_IN_ERROR));
            problem += &format!("\n  {remark}: {}", named.join("; "));
            if !others.is_empty() {
                problem += &format!("; and {} more", others.len());
            }
        }
        Error::input(problem, help)
    }

    pub fn finish(self, recipients: MoodleRecipients) -> FilledGradebook {
        let is_max_unchecked = self.gradebook.stated_max.is_none();
        FilledGradebook {
            unchecked_max: is_max_unchecked.then_some(self.rubric_max),
            recipients,
            content: self.gradebook.table.encode_with(&self.changes),
            column: self.gradebook.grade_heading(),
            cells: self.cells,
            remarks: self.remarks,
        }
    }
}

/// Converts a score from one maximum to another. Extra credit may take it above the new one too.
fn scale(score: Points, old_max: Points, new_max: Points) -> Points {
    if old_max == new_max {
        return score;
    }
    let convert =
        |points: Points| new_max.share(points.hundredths().into(), old_max.hundredths().into());
    // A share is never more than the whole, so the extra credit is converted by itself.
    if score > old_max {
        new_max + convert(score - old_max)
    } else {
        convert(score)
    }
}

/// Returns a summary of the feedback that fits in one cell.
fn comment(sheet: &ScoreSheet) -> String {
    let mut sentences = vec![format!("{COMMENT_PREFIX}{}.", report::format_total(sheet))];
    let lost_points = report::table::lost_points_summary(sheet);
    if !lost_points.is_empty() {
        sentences.push(format!("Lost: {lost_points}."));
    }
    for criterion in &sheet.criteria {
        let of_deductions = criterion.deductions.iter().map(|given| &given.comment);
        for comment in of_deductions.chain(&criterion.comment) {
            sentences.push(format!("{}: {comment}", criterion.id));
        }
    }
    sentences.extend(sheet.comment.clone());
    // The LMSs that have this column show it as HTML.
    grades::text_cell(&partial_escape(sentences.join(" ").replace('\n', " ")))
}
