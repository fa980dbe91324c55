//! Looks people up by id and by name.

use std::collections::{BTreeMap, BTreeSet};

use super::Person;
use crate::support::error::Error;
use crate::support::text;

/// A list of people that is indexed for looking them up.
pub struct Directory {
    people: Vec<Person>,
    by_id: PeopleByKey,
    by_name: PeopleByKey,
}

/// The indexes of the people who have each id or name.
type PeopleByKey = BTreeMap<String, Vec<usize>>;

/// The outcome of a look-up. A number is an index into the directory's people.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    ById(usize),
    ByName(usize),
    Ambiguous,
    Nobody,
}

impl Match {
    pub fn index(self) -> Option<usize> {
        match self {
            Self::ById(index) | Self::ByName(index) => Some(index),
            Self::Ambiguous | Self::Nobody => None,
        }
    }
}

impl Directory {
    pub fn new(people: &[Person]) -> Self {
        let mut by_id = PeopleByKey::new();
        let mut by_name = PeopleByKey::new();
        for (index, person) in people.iter().enumerate() {
            for id in &person.ids {
                by_id.entry(id.clone()).or_default().push(index);
            }
            for name in person.name_forms() {
                by_name.entry(name).or_default().push(index);
            }
        }
        Self {
            people: people.to_vec(),
            by_id,
            by_name,
        }
    }

    /// Finds the one person who shares an id with `wanted`, or if nobody does, a name.
    pub fn find(&self, wanted: &Person) -> Match {
        match self.candidates(&self.by_id, &wanted.ids, wanted)[..] {
            [] => {}
            [only] => return Match::ById(only),
            _ => return Match::Ambiguous,
        }
        match self.candidates(&self.by_name, &wanted.name_forms(), wanted)[..] {
            [] => Match::Nobody,
            [only] => Match::ByName(only),
            _ => Match::Ambiguous,
        }
    }

    /// Returns those who have any of `keys`, unless their LMS id shows that they are not `wanted`.
    fn candidates(&self, by_key: &PeopleByKey, keys: &[String], wanted: &Person) -> Vec<usize> {
        let distinct: BTreeSet<usize> = keys
            .iter()
            .filter_map(|key| by_key.get(key))
            .flatten()
            .copied()
            .filter(|index| !self.people[*index].has_other_lms_id_than(wanted))
            .collect();
        distinct.into_iter().collect()
    }

    /// Finds each of `wanted`, so that no person is matched twice. A match by name gives way to a
    /// match by id, and two matches of the same sort are both ambiguous.
    pub fn find_all(&self, wanted: &[Person]) -> Vec<Match> {
        let matches: Vec<Match> = wanted.iter().map(|person| self.find(person)).collect();
        let mut id_matches = vec![0_usize; self.people.len()];
        let mut name_matches = vec![0_usize; self.people.len()];
        for found in &matches {
            match *found {
                Match::ById(index) => id_matches[index] += 1,
                Match::ByName(index) => name_matches[index] += 1,
                Match::Ambiguous | Match::Nobody => {}
            }
        }
        matches
            .into_iter()
            .map(|found| match found {
                Match::ById(index) if id_matches[index] > 1 => Match::Ambiguous,
                Match::ByName(index) if id_matches[index] > 0 => Match::Nobody,
                Match::ByName(index) if name_matches[index] > 1 => Match::Ambiguous,
                uncontested => uncontested,
            })
            .collect()
    }

    /// Returns the index of the person whom a user means by an id or a name.
    pub fn find_by_id_or_name(&self, id_or_name: &str) -> Result<usize, Error> {
        // A student's first id is what the results call them, even if it is another's login too.
        let wanted = Person::from_id_or_name(id_or_name);
        let mut with_that_key = self.candidates(&self.by_id, &wanted.ids, &wanted);
        with_that_key.retain(|index| self.people[*index].ids.first() == wanted.ids.first());
        if let [only] = with_that_key[..] {
            return Ok(only);
        }
        let general_help = "use the name in the `student` column of grades.csv";
        match self.find(&wanted) {
            Match::ById(index) | Match::ByName(index) => Ok(index),
            Match::Ambiguous => Err(Error::input(
                format!("more than one student is called `{id_or_name}`"),
                general_help,
            )),
            Match::Nobody => {
                let first_ids = self.people.iter().filter_map(|person| person.ids.first());
                let help = match text::nearest(id_or_name, first_ids.map(String::as_str)) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => general_help.to_owned(),
                };
                let problem = format!("no student is called `{id_or_name}`");
                Err(Error::input(problem, help))
            }
        }
    }
}
