//! Matches the students in the results with the people in a roster, a gradebook or a command.

mod directory;

use unicode_normalization::UnicodeNormalization;

use crate::model::results::GradedSubmission;
use crate::roster::spreadsheet::{Row, Table, letters_and_digits};
use crate::support::text;
pub use directory::{Directory, Match};

/// The [`letters_and_digits`] headings under which a spreadsheet may give an id.
pub const ID_HEADINGS: &[&str] = &[
    "id",
    "identifier",
    "username",
    "orgdefinedid",
    "sisuserid",
    "sisloginid",
    "studentid",
    "sid",
    "lmsid",
    "login",
    "idnumber",
    "email",
    "emailaddress",
];

/// The [`letters_and_digits`] headings under which a spreadsheet may give a full name or a family
/// name.
pub const NAME_HEADINGS: &[&str] = &[
    "student",
    "fullname",
    "name",
    "studentname",
    "lastname",
    "surname",
];
const FULL_NAME_HEADINGS: &[&str] = &["student", "fullname", "name", "studentname"];
const FAMILY_NAME_HEADINGS: &[&str] = &["lastname", "surname"];
const GIVEN_NAME_HEADINGS: &[&str] = &["firstname", "givenname"];

/// Everything by which someone can be recognised.
#[derive(Debug, Clone, Default)]
pub struct Person {
    /// The person's ids in any system, normalised for comparing.
    pub ids: Vec<String>,
    /// The person's names as they were written. The first is the one to show.
    pub names: Vec<String>,
    /// The id in the LMS that the submissions came from. If two of these differ, they belong to two
    /// people, whatever their names are.
    pub lms_id: Option<String>,
}

impl Person {
    pub fn from_submission(graded: &GradedSubmission) -> Self {
        let sheet = &graded.sheet;
        Self::student(
            &sheet.student,
            sheet.name.as_deref(),
            sheet.lms_id.as_deref(),
            &graded.hand_in.aliases,
        )
    }

    /// Returns a student of the class. `key` is what the results call the student.
    pub fn student(
        key: &str,
        name: Option<&str>,
        lms_id: Option<&str>,
        aliases: &[String],
    ) -> Self {
        let mut ids = vec![key];
        ids.extend(lms_id);
        ids.extend(aliases.iter().map(String::as_str));
        Self {
            ids: ids.into_iter().map(normalise_id).collect(),
            names: vec![name.unwrap_or(key).to_owned()],
            lms_id: lms_id.map(normalise_id),
        }
    }

    fn from_id_or_name(text: &str) -> Self {
        Self {
            ids: vec![normalise_id(text)],
            names: vec![text.to_owned()],
            lms_id: None,
        }
    }

    /// Returns the person whom a row of a spreadsheet describes.
    pub fn from_row(table: &Table, row: &Row) -> Self {
        let full_name = table.cell(row, FULL_NAME_HEADINGS);
        let mut names = Vec::from_iter(full_name.map(str::to_owned));
        if let Some(family_name) = table.cell(row, FAMILY_NAME_HEADINGS)
            && let Some(given_name) = table.cell(row, GIVEN_NAME_HEADINGS)
        {
            names.push(format!("{family_name}, {given_name}"));
        }
        let participant_number = table
            .cell(row, &["identifier"])
            .and_then(moodle_participant_number);
        let ids = ID_HEADINGS
            .iter()
            .filter_map(|heading| table.cell(row, &[heading]))
            .chain(participant_number)
            // A column such as `student` may hold an id just as well as a name.
            .chain(full_name);
        Self {
            ids: ids.map(normalise_id).collect(),
            names,
            lms_id: participant_number.map(normalise_id),
        }
    }

    /// Returns the name, or failing that the id, that a message should use.
    pub fn display_name(&self) -> String {
        let name_or_id = self.names.first().or(self.ids.first());
        text::one_line(name_or_id.map_or("", String::as_str))
    }

    /// Returns each name in its [`letters_and_digits`] form, both with the family name first and
    /// with it last.
    fn name_forms(&self) -> Vec<String> {
        let mut forms = Vec::new();
        for name in &self.names {
            forms.push(letters_and_digits(name));
            if let Some((start, end)) = name.split_once(',').or(name.rsplit_once(' ')) {
                forms.push(letters_and_digits(&format!("{end}{start}")));
            }
        }
        forms.retain(|form| !form.is_empty());
        forms
    }

    fn has_other_lms_id_than(&self, other: &Self) -> bool {
        self.lms_id.is_some() && other.lms_id.is_some() && self.lms_id != other.lms_id
    }
}

/// Returns the number at the end of a Moodle identifier such as `Participant 123`, whose first word
/// depends on the language.
pub fn moodle_participant_number(identifier: &str) -> Option<&str> {
    identifier
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|digits| !digits.is_empty())
}

fn normalise_id(written: &str) -> String {
    // Brightspace puts # before ids, and grades.csv puts ' before what looks like a formula.
    written
        .trim()
        .trim_start_matches(['#', '\''])
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests;
