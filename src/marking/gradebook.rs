//! Fills in the gradebook that an instructor downloaded. Only one assignment's cells change.

mod layout;

use std::path::Path;

use crate::model::points::Points;
use crate::model::results::{Assignment, Graded, Lms, Sheet};
use crate::report::{self, grades};
use crate::roster::people::{Directory, Match, Person};
use crate::roster::spreadsheet::Row;
use crate::support::error::Error;
use crate::support::text;
use layout::Layout;

pub struct Filled {
    pub content: Vec<u8>,
    pub column: String,
    pub count: usize,
    /// Each heading, with the students under it.
    pub remarks: Vec<(&'static str, Vec<String>)>,
}

pub struct Wishes<'a> {
    pub column: Option<&'a str>,
    /// Convert the marks to the column's own maximum.
    pub scale: bool,
}

pub fn fill(
    path: &Path,
    assignment: &Assignment,
    class: &[&Graded],
    wishes: &Wishes<'_>,
) -> Result<Filled, Error> {
    let layout = Layout::read(path, assignment, wishes.column)?;
    let table = &layout.table;
    let column = text::one_line(table.headings[layout.grade].trim());
    let max = class
        .first()
        .map_or(Points::ZERO, |graded| graded.sheet.max);
    let its_max = layout.max.filter(|other| *other != max);
    if let Some(other) = its_max.filter(|_| !wishes.scale) {
        return Err(Error::input(
            format!("`{column}` is out of {other}, but the marks are out of {max}"),
            "pass --scale to convert them, or --column to choose another",
        ));
    }

    let rows: Vec<(usize, &Row)> = table
        .rows
        .iter()
        .enumerate()
        .filter(|(_, row)| layout.is_student(row))
        .collect();
    // Ids that come from another system than this gradebook say nothing about who is not whom.
    let has_own_ids = assignment.lms == Some(layout.lms);
    let people: Vec<Person> = rows
        .iter()
        .map(|(_, row)| layout.person(row, has_own_ids))
        .collect();
    // An LMS's own numbers mean nothing in any other column, where the same number is someone else.
    let is_foreign = matches!(assignment.lms, Some(Lms::Brightspace))
        || !has_own_ids && matches!(assignment.lms, Some(Lms::Canvas | Lms::Moodle));
    let student = |graded: &&Graded| {
        let sheet = &graded.sheet;
        Person::student(
            &sheet.student,
            sheet.name.as_deref(),
            sheet.lms_id.as_deref().filter(|_| !is_foreign),
            &graded.hand_in.aliases,
        )
    };
    let students: Vec<Person> = class.iter().map(student).collect();
    let mut filled = Filled {
        content: Vec::new(),
        column,
        count: 0,
        remarks: Vec::new(),
    };
    let mut changes = Vec::new();
    let matches = Directory::new(&people).find_all(&students);
    for (graded, found) in class.iter().zip(&matches) {
        let sheet = &graded.sheet;
        let mut remark = |heading| filled.remark(heading, text::one_line(&sheet.student));
        let Some((index, row)) = found.index().map(|index| rows[index]) else {
            remark(if *found == Match::Ambiguous {
                "Not filled in, because the name is not unique"
            } else {
                "Not in the gradebook"
            });
            continue;
        };
        let Some(score) = sheet.final_score() else {
            remark(if sheet.score.is_none() {
                "Not filled in, because not graded"
            } else {
                "Not filled in, because marks are pending"
            });
            continue;
        };
        if row.cell(layout.grade).eq_ignore_ascii_case("ex") {
            remark("Excused in the gradebook, and left so");
            continue;
        }
        if matches!(found, Match::ByName(_)) {
            remark("Matched by name only");
        }
        let mut score = its_max.map_or(score, |other| scaled(score, max, other));
        if layout.lms == Lms::Moodle && score > its_max.unwrap_or(max) {
            remark("Lowered to the maximum, above which Moodle takes no grade");
            score = its_max.unwrap_or(max);
        }
        changes.push((index, layout.grade, table.number(score)));
        // A comment that someone has already written there is theirs.
        let free = layout.comment.filter(|column| {
            row.cell(*column).is_empty() || row.cell(*column).starts_with(COMMENT_START)
        });
        changes.extend(free.map(|column| (index, column, comment(sheet))));
        filled.count += 1;
    }
    for (_, person) in people
        .iter()
        .enumerate()
        .filter(|(index, _)| !matches.iter().any(|found| found.index() == Some(*index)))
    {
        filled.remark("In the gradebook, with no submission", person.shown());
    }
    filled.content = table.with_cells(&changes);
    Ok(filled)
}

impl Filled {
    fn remark(&mut self, heading: &'static str, student: String) {
        match self.remarks.iter_mut().find(|(other, _)| *other == heading) {
            Some((_, students)) => students.push(student),
            None => self.remarks.push((heading, vec![student])),
        }
    }
}

/// Extra credit may take it above the new maximum too.
fn scaled(score: Points, from: Points, to: Points) -> Points {
    let share = |part: Points| to.share(part.hundredths().into(), from.hundredths().into());
    share(score)
        + if score > from {
            share(score - from)
        } else {
            Points::ZERO
        }
}

const COMMENT_START: &str = "Score: ";

fn comment(sheet: &Sheet) -> String {
    let lost = Some(report::table::lost_points_summary(sheet))
        .filter(|lost| !lost.is_empty())
        .map(|lost| format!("Lost: {lost}."));
    let own = sheet
        .criteria
        .iter()
        .filter_map(|criterion| Some(format!("{}: {}", criterion.id, criterion.comment.as_ref()?)));
    let parts: Vec<String> = [format!("{COMMENT_START}{}.", report::total(sheet))]
        .into_iter()
        .chain(lost)
        .chain(own)
        .chain(sheet.comment.clone())
        .collect();
    // The LMSs that have this column show it as HTML.
    grades::text_cell(&quick_xml::escape::partial_escape(
        parts.join(" ").replace('\n', " "),
    ))
}

#[cfg(test)]
mod tests;
