//! Fills in the gradebook that an instructor downloaded. Only one assignment's cells change.

mod grade_column;
mod layout;

use std::collections::BTreeSet;
use std::path::Path;

use quick_xml::escape::partial_escape;

use crate::model::points::Points;
use crate::model::results::{Assignment, GradedSubmission, Lms, ScoreSheet};
use crate::report::{self, grades};
use crate::roster::people::{Directory, Match, Person};
use crate::roster::spreadsheet::{CellChanges, Row};
use crate::support::error::Error;
use crate::support::text;
use layout::Gradebook;

/// The start of every comment that the grader writes, by which it knows its own comments again.
const COMMENT_PREFIX: &str = "Score: ";

/// The options of an export.
pub struct ExportOptions<'a> {
    /// The heading of the column to fill in. By default it is the one named like the assignment.
    pub column: Option<&'a str>,
    /// Whether to convert the scores if the column has another maximum.
    pub scale: bool,
}

pub struct FilledGradebook {
    pub content: Vec<u8>,
    /// The heading of the column that was filled in.
    pub column: String,
    /// The number of scores that were filled in.
    pub count: usize,
    /// Each remark for the instructor, with the students whom it is about.
    pub remarks: Vec<(&'static str, Vec<String>)>,
}

/// Returns a copy of the gradebook at `path` with the class's scores in it.
pub fn fill(
    path: &Path,
    assignment: &Assignment,
    class: &[&GradedSubmission],
    options: &ExportOptions<'_>,
) -> Result<FilledGradebook, Error> {
    let gradebook = Gradebook::read(path, assignment, options.column)?;
    let mut filler = GradebookFiller::new(&gradebook, class);
    if !options.scale {
        filler.require_equal_maximums()?;
    }
    let students: Vec<Person> = class
        .iter()
        .map(|graded| gradebook.person_of_submission(graded))
        .collect();
    let matches = Directory::new(&gradebook.people).find_all(&students);
    for (graded, found) in class.iter().zip(&matches) {
        filler.fill_student(&graded.sheet, *found);
    }
    filler.remark_on_people_without_submission(&matches);
    Ok(filler.finish())
}

/// Collects the changes to a gradebook, and the remarks on them.
struct GradebookFiller<'a> {
    gradebook: &'a Gradebook,
    rubric_max: Points,
    column_max: Points,
    decimal_separator: &'static str,
    changes: CellChanges,
    filled_count: usize,
    remarks: Vec<(&'static str, Vec<String>)>,
}

impl<'a> GradebookFiller<'a> {
    fn new(gradebook: &'a Gradebook, class: &[&GradedSubmission]) -> Self {
        let rubric_max = class
            .iter()
            .find(|graded| graded.sheet.stale.is_none())
            .map_or(Points::ZERO, |graded| graded.sheet.max);
        Self {
            gradebook,
            rubric_max,
            column_max: gradebook.stated_max.unwrap_or(rubric_max),
            decimal_separator: gradebook.table.decimal_separator(),
            changes: CellChanges::default(),
            filled_count: 0,
            remarks: Vec::new(),
        }
    }

    fn require_equal_maximums(&self) -> Result<(), Error> {
        if self.column_max == self.rubric_max {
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

    fn fill_student(&mut self, sheet: &ScoreSheet, found: Match) {
        let student = &text::one_line(&sheet.student);
        let gradebook = self.gradebook;
        let row = match found {
            Match::ById(person) | Match::ByName(person) => gradebook.row_of_person(person),
            Match::Ambiguous => {
                return self.remark("Not filled in, because the name is not unique", student);
            }
            Match::Nobody => return self.remark("Not in the gradebook", student),
        };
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
        if row.cell(gradebook.grade_column).eq_ignore_ascii_case("ex") {
            return self.remark("Excused in the gradebook, and left so", student);
        }
        if matches!(found, Match::ByName(_)) {
            self.remark("Matched by name only", student);
        }
        self.write_score(row, score, student);
        self.write_comment(row, sheet);
    }

    fn write_score(&mut self, row: &Row, score: Points, student: &str) {
        let mut grade = scale(score, self.rubric_max, self.column_max);
        if self.gradebook.lms == Lms::Moodle && grade > self.column_max {
            grade = self.column_max;
            let remark = "Lowered to the maximum, above which Moodle takes no grade";
            self.remark(remark, student);
        }
        let written = grade.to_string().replace('.', self.decimal_separator);
        self.changes.set(row, self.gradebook.grade_column, written);
        self.filled_count += 1;
    }

    fn write_comment(&mut self, row: &Row, sheet: &ScoreSheet) {
        let Some(column) = self.gradebook.comment_column else {
            return;
        };
        // A comment that a person has written there must stay.
        let old_comment = row.cell(column);
        if old_comment.is_empty() || old_comment.starts_with(COMMENT_PREFIX) {
            self.changes.set(row, column, comment(sheet));
        }
    }

    fn remark_on_people_without_submission(&mut self, matches: &[Match]) {
        let matched: BTreeSet<usize> = matches.iter().filter_map(|found| found.index()).collect();
        for (index, person) in self.gradebook.people.iter().enumerate() {
            if !matched.contains(&index) {
                self.remark(
                    "In the gradebook, with no submission",
                    &person.display_name(),
                );
            }
        }
    }

    fn remark(&mut self, remark: &'static str, student: &str) {
        match self.remarks.iter_mut().find(|(known, _)| *known == remark) {
            Some((_, students)) => students.push(student.to_owned()),
            None => self.remarks.push((remark, vec![student.to_owned()])),
        }
    }

    fn finish(self) -> FilledGradebook {
        FilledGradebook {
            content: self.gradebook.table.encode_with(&self.changes),
            column: self.gradebook.grade_heading(),
            count: self.filled_count,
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
        if let Some(comment) = &criterion.comment {
            sentences.push(format!("{}: {comment}", criterion.id));
        }
    }
    sentences.extend(sheet.comment.clone());
    // The LMSs that have this column show it as HTML.
    grades::text_cell(&partial_escape(sentences.join(" ").replace('\n', " ")))
}

#[cfg(test)]
mod tests;
