//! Matching the students in the results with the people in a roster, a gradebook or a command.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::model::results::Graded;
use crate::roster::spreadsheet::{Row, Table, bare};
use crate::support::error::Error;
use crate::support::text;

/// The headings, as [`bare`] has them, under which a sheet may give an id and a name.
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
pub const NAME_HEADINGS: &[&str] = &[
    "student",
    "fullname",
    "name",
    "studentname",
    "lastname",
    "surname",
];

#[derive(Debug, Default)]
pub struct Person {
    pub ids: Vec<String>,
    /// As written, best first.
    pub names: Vec<String>,
    /// Its id in the LMS that the submissions came from. Two that differ are two people, whatever their names.
    pub lms_id: Option<String>,
}

impl Person {
    pub fn of(graded: &Graded) -> Self {
        let sheet = &graded.sheet;
        Self::student(
            &sheet.student,
            sheet.name.as_deref(),
            sheet.lms_id.as_deref(),
            &graded.hand_in.aliases,
        )
    }

    pub fn student(
        key: &str,
        name: Option<&str>,
        lms_id: Option<&str>,
        aliases: &[String],
    ) -> Self {
        let ids = std::iter::once(key)
            .chain(lms_id)
            .chain(aliases.iter().map(String::as_str));
        Self {
            ids: ids.map(id).collect(),
            names: vec![name.unwrap_or(key).to_owned()],
            lms_id: lms_id.map(id),
        }
    }

    /// Someone named by an id or a name, it is not known which.
    pub fn called(text: &str) -> Self {
        Self {
            ids: vec![id(text)],
            names: vec![text.to_owned()],
            lms_id: None,
        }
    }

    pub fn in_row(table: &Table, row: &Row) -> Self {
        let cell = |names: &[&str]| row.get(table.column(names));
        let parts = cell(&["lastname", "surname"])
            .zip(cell(&["firstname", "givenname"]))
            .map(|(last, first)| format!("{last}, {first}"));
        let whole = cell(&NAME_HEADINGS[..4]);
        // Moodle puts a word for "participant" before its number.
        let participant = cell(&["identifier"])
            .and_then(|written| written.rsplit(|c: char| !c.is_ascii_digit()).next())
            .filter(|digits| !digits.is_empty());
        let ids = ID_HEADINGS
            .iter()
            .filter_map(|heading| cell(&[heading]))
            .chain(participant)
            .chain(whole);
        Self {
            ids: ids.map(id).collect(),
            names: whole.map(str::to_owned).into_iter().chain(parts).collect(),
            lms_id: participant.map(id),
        }
    }

    pub fn shown(&self) -> String {
        text::one_line(
            self.names
                .first()
                .or(self.ids.first())
                .map_or("", String::as_str),
        )
    }

    /// Each name with the family name first, and with it last.
    fn spellings(&self) -> Vec<String> {
        let turned = |name: &str| {
            name.split_once(',')
                .or(name.rsplit_once(' '))
                .map(|(first, second)| bare(&format!("{second}{first}")))
        };
        self.names
            .iter()
            .flat_map(|name| [Some(bare(name)), turned(name)])
            .flatten()
            .filter(|name| !name.is_empty())
            .collect()
    }
}

fn id(written: &str) -> String {
    // Brightspace puts # before ids, and our own CSV puts ' before what looks like a formula.
    written
        .trim()
        .trim_start_matches(['#', '\''])
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    ById(usize),
    ByName(usize),
    Ambiguous,
    Nobody,
}

impl Match {
    pub fn index(self) -> Option<usize> {
        if let Self::ById(index) | Self::ByName(index) = self {
            Some(index)
        } else {
            None
        }
    }
}

/// People, ready to be looked up.
pub struct Directory<'a> {
    people: &'a [Person],
    by_id: BTreeMap<&'a str, Vec<usize>>,
    by_name: BTreeMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(people: &'a [Person]) -> Self {
        let mut directory = Self {
            people,
            by_id: BTreeMap::new(),
            by_name: BTreeMap::new(),
        };
        for (index, person) in people.iter().enumerate() {
            person
                .ids
                .iter()
                .for_each(|id| directory.by_id.entry(id).or_default().push(index));
            person
                .spellings()
                .into_iter()
                .for_each(|name| directory.by_name.entry(name).or_default().push(index));
        }
        directory
    }

    /// By an id if one fits, and otherwise by a name that only one has.
    pub fn find(&self, wanted: &Person) -> Match {
        let could_be = |found: Vec<&Vec<usize>>| {
            let mut found: Vec<usize> = found.into_iter().flatten().copied().collect();
            found.retain(|index| {
                self.people[*index]
                    .lms_id
                    .as_ref()
                    .zip(wanted.lms_id.as_ref())
                    .is_none_or(|(a, b)| a == b)
            });
            found.sort_unstable();
            found.dedup();
            found
        };
        let by_id = could_be(
            wanted
                .ids
                .iter()
                .filter_map(|id| self.by_id.get(id.as_str()))
                .collect(),
        );
        let by_name = could_be(
            wanted
                .spellings()
                .iter()
                .filter_map(|name| self.by_name.get(name))
                .collect(),
        );
        match (&by_id[..], &by_name[..]) {
            ([one], _) => Match::ById(*one),
            ([], [one]) => Match::ByName(*one),
            ([], []) => Match::Nobody,
            _ => Match::Ambiguous,
        }
    }

    /// The match of each of `wanted`. Two that claim one person are ambiguous, unless just one has the id.
    pub fn find_all(&self, wanted: &[Person]) -> Vec<Match> {
        let found: Vec<Match> = wanted.iter().map(|person| self.find(person)).collect();
        let count = |one: Match| found.iter().filter(|other| **other == one).count();
        let settled = |one: &Match| match *one {
            Match::ByName(index) if count(Match::ById(index)) > 0 => Match::Nobody,
            Match::ById(_) | Match::ByName(_) if count(*one) > 1 => Match::Ambiguous,
            other => other,
        };
        found.iter().map(settled).collect()
    }

    /// The one whom a user means by `text`.
    pub fn named(&self, text: &str) -> Result<usize, Error> {
        let found = self.find(&Person::called(text));
        found.index().ok_or_else(|| {
            let keys = self
                .people
                .iter()
                .filter_map(|person| person.ids.first())
                .map(String::as_str);
            let (problem, near) = if found == Match::Ambiguous {
                ("more than one student is", None)
            } else {
                ("no student is", text::nearest(text, keys))
            };
            let help = near.map_or(
                "use the name in the `student` column of grades.csv".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            Error::input(format!("{problem} called `{text}`"), help)
        })
    }
}

#[cfg(test)]
mod tests;
