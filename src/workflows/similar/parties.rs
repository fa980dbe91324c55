//! Works out which students worked together, so that they are not compared.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::results::Lms;
use crate::roster::people;
use crate::roster::spreadsheet::letters_and_digits;
use crate::submission::intake::class::{ClassSubmissions, Student};
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::{Event, Listener};

const MAX_NAMES_IN_NOTICE: usize = 5;

/// Returns a number for each student. It is the index of the first member of their group.
pub fn number(
    class: &ClassSubmissions,
    groups_file: Option<&Path>,
    listener: &dyn Listener,
) -> Result<Vec<usize>, Error> {
    let mut people = Vec::from_iter(class.students.iter().map(Student::person));
    if let Some(path) = groups_file {
        let unmatched = people::assign_groups(path, &mut people)?;
        if !unmatched.is_empty() {
            listener.on_event(Event::Notice(&format!(
                "In {}, {} could not be matched to a submission, starting with {}.",
                path.display(),
                text::count(unmatched.len(), "member"),
                text::list(unmatched.iter().take(MAX_NAMES_IN_NOTICE), "and")
            )));
        }
    }
    let mut first_by_group = BTreeMap::new();
    let mut first_by_time = BTreeMap::new();
    let mut parties = Vec::new();
    for (index, (student, person)) in class.students.iter().zip(people).enumerate() {
        // Gradescope lists a group's one upload under each member, with the same instant.
        let shared_time = student
            .hand_in
            .time
            .filter(|_| class.lms == Some(Lms::Gradescope));
        let party = shared_time.map_or(index, |time| *first_by_time.entry(time).or_insert(index));
        parties.push(person.group.map_or(party, |group| {
            *first_by_group.entry(words_of(&group)).or_insert(party)
        }));
    }
    Ok(parties)
}

/// `Team 1` is `team 1.`, but `Team 1-1` is not `Team 11`.
fn words_of(group: &str) -> Vec<String> {
    let words = group.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    words
        .filter(|word| !word.is_empty())
        .map(letters_and_digits)
        .collect()
}
