//! The instructor's lists that go with a class: the roster, and the times of handing in.

use std::path::Path;

use jiff::tz::TimeZone;

use super::class::{Class, Student};
use crate::roster::people::{Directory, ID_HEADINGS, Match, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{Table, bare};
use crate::support::error::Error;
use crate::support::times;

const TIME_HEADINGS: &[&str] = &[
    "time",
    "submitted",
    "submittedat",
    "submissiontime",
    "handedin",
    "lastmodifiedsubmission",
    "datesubmitted",
    "date",
];

impl Class {
    /// Notes who on the roster handed in nothing, and gives each of the others the roster's ids, by
    /// which a gradebook may know them.
    pub fn apply_roster(&mut self, path: &Path) -> Result<(), Error> {
        let table = Table::read(
            path,
            &[ID_HEADINGS, NAME_HEADINGS].concat(),
            "give it a column headed `student`, `name`, `id`, `username` or `email`",
        )?;
        let mut roster: Vec<Person> = table
            .rows
            .iter()
            .map(|row| Person::in_row(&table, row))
            .collect();
        roster.retain(|person| {
            !person.ids.is_empty() && bare(&person.shown()) != "pointspossible"
                || person.ids.is_empty() && !person.names.is_empty()
        });
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        for (person, found) in roster
            .iter()
            .zip(Directory::new(&students).find_all(&roster))
        {
            match found {
                Match::ById(index) | Match::ByName(index) => self.students[index]
                    .hand_in
                    .aliases
                    .extend(person.ids.iter().cloned()),
                Match::Nobody => self.missing.push(person.shown()),
                Match::Ambiguous => self.missing.push(format!(
                    "{} (perhaps: the name is not unique)",
                    person.shown()
                )),
            }
        }
        Ok(())
    }

    /// Returns the names in the file that fit no student.
    pub fn apply_times(&mut self, path: &Path, zone: &TimeZone) -> Result<Vec<String>, Error> {
        let wanted = "give it the columns `student` and `time`";
        let table = Table::read(
            path,
            &[ID_HEADINGS, NAME_HEADINGS, TIME_HEADINGS].concat(),
            wanted,
        )?;
        let column = table.column(TIME_HEADINGS).ok_or_else(|| {
            Error::input(format!("{} has no column of times", path.display()), wanted)
        })?;
        if table
            .column(&[ID_HEADINGS, NAME_HEADINGS].concat())
            .is_none()
        {
            return Err(Error::input(
                format!("{} has no column of students", path.display()),
                wanted,
            ));
        }
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        let directory = Directory::new(&students);
        let (mut latest, mut unmatched, mut mistakes) =
            (vec![None; students.len()], Vec::new(), Vec::new());
        for row in table
            .rows
            .iter()
            .filter(|row| !["", "-"].contains(&row.cell(column)))
        {
            let person = Person::in_row(&table, row);
            match (
                times::parse(row.cell(column), Some(zone)),
                directory.find(&person).index(),
            ) {
                (Err(cause), _) => {
                    mistakes.push(table.problem(row, &cause, "write it as in 2030-02-01 09:58"))
                }
                (Ok(time), Some(index)) => {
                    latest[index] = latest[index].max(Some(time.timestamp()))
                }
                (Ok(_), None) => unmatched.push(person.shown()),
            }
        }
        for (student, time) in self.students.iter_mut().zip(latest) {
            student.hand_in.time = time.or(student.hand_in.time);
        }
        if mistakes.is_empty() {
            Ok(unmatched)
        } else {
            Err(Error::Listed(mistakes.join("\n\n")))
        }
    }
}
