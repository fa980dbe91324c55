//! Matches the students in the results with the people in a roster, a gradebook or a command.

mod directory;
mod groups;
mod names;

use unicode_normalization::UnicodeNormalization;

use crate::model::results::GradedSubmission;
use crate::roster::spreadsheet::{Row, Table, letters_and_digits};
use crate::support::text;
pub use directory::{Directory, Match};
pub use groups::{GroupMatch, assign_groups, find_groups, without_groups};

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
    "canvasuserid",
    "loginid",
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

/// The [`letters_and_digits`] headings under which a spreadsheet may name a student's group. The
/// later ones are Moodle's in other languages.
pub const GROUP_HEADINGS: &[&str] = &[
    "groupname",
    "group",
    "teamname",
    "team",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
];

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
    /// The group that a spreadsheet puts the person in.
    pub group: Option<String>,
    /// Whether a folder's name stands in for the name. That may be anything, such as a login.
    is_named_by_folder: bool,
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
            group: None,
            is_named_by_folder: name.is_none(),
        }
    }

    fn from_id_or_name(text: &str) -> Self {
        Self {
            ids: vec![normalise_id(text)],
            names: vec![text.to_owned()],
            ..Self::default()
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
            group: table.cell(row, GROUP_HEADINGS).map(str::to_owned),
            is_named_by_folder: false,
        }
    }

    /// Returns whether the names show that `listed` is someone else, even though an id is the same.
    pub fn is_named_unlike(&self, listed: &Self) -> bool {
        if self.is_named_by_folder || self.names.is_empty() || self.is_named_by_id_of(listed) {
            return false;
        }
        if listed.names.is_empty() {
            // A blind worksheet has no names. If it has groups, then the work's number is a group's.
            return listed.group.is_some() && listed.lms_id.is_some();
        }
        let agrees = |name: &String| listed.names.iter().any(|other| names::agree(name, other));
        !self.names.iter().any(agrees) && !listed.is_named_by_id_of(self)
    }

    /// Returns whether the name is really one of `other`'s ids, such as a username. With blind
    /// marking, Moodle's name and number together are the id, as in `Participant 12`.
    fn is_named_by_id_of(&self, other: &Self) -> bool {
        let number = self.lms_id.as_deref().unwrap_or_default();
        self.names.iter().any(|name| {
            let numbered_name = letters_and_digits(&format!("{name}{number}"));
            let is_numbered_name = |id: &String| letters_and_digits(id) == numbered_name;
            other.ids.contains(&normalise_id(name)) || other.ids.iter().any(is_numbered_name)
        })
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
    without_zero_fraction(identifier)
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|digits| !digits.is_empty())
}

/// Returns an id in the form in which ids are compared.
pub fn normalise_id(written: &str) -> String {
    // Brightspace puts # before ids, and grades.csv puts ' before what looks like a formula.
    let id: String = written
        .trim()
        .trim_start_matches(['#', '\''])
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect();
    without_zero_fraction(&id).to_owned()
}

/// A spreadsheet that takes the id 1001 for a number may save it as `1001.0` or `1001,00`.
fn without_zero_fraction(id: &str) -> &str {
    let Some((whole, fraction)) = id.split_once(['.', ',']) else {
        return id;
    };
    let is_whole_number = !whole.is_empty() && whole.chars().all(|c| c.is_ascii_digit());
    // Three zeros are more likely to be thousands, as in `12,000`.
    if is_whole_number && matches!(fraction, "0" | "00") {
        whole
    } else {
        id
    }
}

#[cfg(test)]
mod tests;
