//! Applies the instructor's lists to a class: the roster, and the times of handing in.

use std::path::Path;

use jiff::tz::TimeZone;

use super::class::{ClassSubmissions, Student};
use crate::roster::people::{Directory, ID_HEADINGS, Match, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{Table, letters_and_digits};
use crate::support::error::{Error, LocatedMistake};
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

impl ClassSubmissions {
    /// Notes who on the roster handed in nothing, and gives each of the others the roster's ids, by
    /// which a gradebook may know them.
    pub fn apply_roster(&mut self, path: &Path) -> Result<(), Error> {
        let roster = read_roster(path)?;
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        let matches = Directory::new(&students).find_all(&roster);
        for (person, found) in roster.iter().zip(matches) {
            match found {
                Match::ById(index) | Match::ByName(index) => {
                    let aliases = &mut self.students[index].hand_in.aliases;
                    aliases.extend(person.ids.iter().cloned());
                }
                Match::Nobody => self.missing.push(person.display_name()),
                Match::Ambiguous => {
                    let name = person.display_name();
                    self.missing
                        .push(format!("{name} (perhaps: the name is not unique)"));
                }
            }
        }
        Ok(())
    }

    /// Gives each student the latest time that the file has for them. Returns the names in the file
    /// that fit no student.
    pub fn apply_times(&mut self, path: &Path, zone: &TimeZone) -> Result<Vec<String>, Error> {
        let (table, time_column) = read_times_table(path)?;
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        let directory = Directory::new(&students);
        let mut latest_times = vec![None; students.len()];
        let mut unmatched = Vec::new();
        let mut mistakes = Vec::new();
        for row in &table.rows {
            let written = row.cell(time_column);
            if matches!(written, "" | "-") {
                continue;
            }
            let time = match times::parse(written, Some(zone)) {
                Ok(time) => time.timestamp(),
                Err(cause) => {
                    mistakes.push(LocatedMistake {
                        line: row.line,
                        problem: cause,
                        help: "write it as in 2030-02-01 09:58".to_owned(),
                    });
                    continue;
                }
            };
            let person = Person::from_row(&table, row);
            match directory.find(&person).index() {
                Some(index) => latest_times[index] = latest_times[index].max(Some(time)),
                None => unmatched.push(person.display_name()),
            }
        }
        for (student, time) in self.students.iter_mut().zip(latest_times) {
            student.hand_in.time = time.or(student.hand_in.time);
        }
        if mistakes.is_empty() {
            Ok(unmatched)
        } else {
            Err(Error::Mistakes {
                heading: None,
                path: path.to_owned(),
                mistakes,
            })
        }
    }
}

fn read_roster(path: &Path) -> Result<Vec<Person>, Error> {
    let table = Table::read(
        path,
        &[ID_HEADINGS, NAME_HEADINGS].concat(),
        "give it a column headed `student`, `name`, `id`, `username` or `email`",
    )?;
    let people = table.rows.iter().map(|row| Person::from_row(&table, row));
    Ok(people.filter(is_real_person).collect())
}

/// Rules out an empty row, and the "Points Possible" row of a gradebook that serves as a roster.
fn is_real_person(person: &Person) -> bool {
    if person.ids.is_empty() {
        !person.names.is_empty()
    } else {
        letters_and_digits(&person.display_name()) != "pointspossible"
    }
}

/// Returns the table, and the index of its column of times.
fn read_times_table(path: &Path) -> Result<(Table, usize), Error> {
    let help = "give it the columns `student` and `time`";
    let student_headings = [ID_HEADINGS, NAME_HEADINGS].concat();
    let table = Table::read(path, &[&student_headings, TIME_HEADINGS].concat(), help)?;
    let no_column_of =
        |what: &str| Error::input(format!("{} has no column of {what}", path.display()), help);
    let Some(time_column) = table.column(TIME_HEADINGS) else {
        return Err(no_column_of("times"));
    };
    if table.column(&student_headings).is_none() {
        return Err(no_column_of("students"));
    }
    Ok((table, time_column))
}
