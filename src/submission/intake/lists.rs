//! Applies the instructor's lists to a class: the roster, and the times of handing in.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::class::{ClassSubmissions, Student};
use super::lms::dates;
use crate::roster::people::{
    self, Directory, GroupMatch, ID_HEADINGS, Match, NAME_HEADINGS, Person,
};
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
    /// which a gradebook may know them. The work of a group counts for all of its members.
    pub fn apply_roster(&mut self, path: &Path) -> Result<(), Error> {
        let roster = read_roster(path)?;
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        let (individuals, group_work) = self.separate_groups(&students, &roster);
        let matches = Directory::new(&individuals).find_all(&roster);
        for ((person, found), group) in roster.iter().zip(matches).zip(group_work) {
            let name = person.display_name();
            match found {
                _ if group.is_some() => {}
                Match::ById(index) if students[index].is_named_unlike(person) => {
                    let other = students[index].display_name();
                    self.missing.push(format!(
                        "{name} (perhaps: the same id is on the work of {other})"
                    ));
                }
                Match::ById(index) | Match::ByName(index) => {
                    let aliases = &mut self.students[index].hand_in.aliases;
                    aliases.extend(person.ids.iter().cloned());
                }
                Match::Nobody => {
                    if let Some(group) = &person.group {
                        self.groups_of_missing.insert(name.clone(), group.clone());
                    }
                    self.missing.push(name);
                }
                Match::Ambiguous => {
                    self.missing
                        .push(format!("{name} (perhaps: the name is not unique)"));
                }
            }
        }
        Ok(())
    }

    /// Returns `students` with nobody in the place of each group. It also returns, for each of the
    /// `listed` people, the index in `students` of their group's work.
    fn separate_groups(
        &self,
        students: &[Person],
        listed: &[Person],
    ) -> (Vec<Person>, Vec<Option<usize>>) {
        let groups = people::find_groups(students, listed, self.lms);
        let mut group_work = vec![None; listed.len()];
        for (index, group) in groups.iter().enumerate() {
            if let GroupMatch::Members(members) = group {
                for member in members {
                    group_work[*member] = Some(index);
                }
            }
        }
        (people::without_groups(students, &groups), group_work)
    }

    /// Gives each student the latest time that the file has for them. Returns the names in the file
    /// that fit no student.
    pub fn apply_times(&mut self, path: &Path, zone: &TimeZone) -> Result<Vec<String>, Error> {
        let (table, time_column) = read_times_table(path)?;
        let students: Vec<Person> = self.students.iter().map(Student::person).collect();
        let rows = table.rows.iter();
        let listed: Vec<Person> = rows.map(|row| Person::from_row(&table, row)).collect();
        let (individuals, group_work) = self.separate_groups(&students, &listed);
        let directory = Directory::new(&individuals);
        let mut latest_times = vec![None; students.len()];
        let mut unmatched = Vec::new();
        let mut mistakes = Vec::new();
        for ((row, person), group) in table.rows.iter().zip(&listed).zip(group_work) {
            let written = row.cell(time_column);
            if matches!(written, "" | "-") {
                continue;
            }
            let time = match parse_time(written, zone) {
                Ok(time) => time,
                Err(cause) => {
                    mistakes.push(LocatedMistake {
                        line: row.line,
                        problem: cause,
                        help: "write it as in 2030-02-01 09:58".to_owned(),
                    });
                    continue;
                }
            };
            let own_work = match directory.find(person) {
                Match::ById(index) if students[index].is_named_unlike(person) => None,
                found => found.index(),
            };
            match own_work.or(group) {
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

/// Reads a time as a person writes it, or else as an LMS writes it in another language.
fn parse_time(written: &str, zone: &TimeZone) -> Result<Timestamp, String> {
    let translated = || dates::parse(written)?.to_zoned_datetime(zone.clone()).ok();
    let time = times::parse(written, Some(zone)).or_else(|cause| translated().ok_or(cause))?;
    Ok(time.timestamp())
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
    let help = "give it the columns `student` and `time`, or give Moodle's grading worksheet with \
        its columns as they were downloaded";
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
