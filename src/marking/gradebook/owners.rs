//! Works out which of a gradebook's people each submission belongs to.

use crate::model::results::Lms;
use crate::roster::people::{self, Directory, GroupMatch, Match, Person};

/// Whose work a submission is. A number is an index into the gradebook's people.
pub enum Owners {
    ById(usize),
    ByName(usize),
    Group(Vec<usize>),
    /// This person has the submission's id, but another name.
    NameDiffers(usize),
    Ambiguous,
    Nobody,
}

impl Owners {
    /// Returns the people whose work it is known to be.
    pub fn people(&self) -> &[usize] {
        match self {
            Self::ById(person) | Self::ByName(person) => std::slice::from_ref(person),
            Self::Group(members) => members,
            Self::NameDiffers(_) | Self::Ambiguous | Self::Nobody => &[],
        }
    }
}

/// Returns the owners of each submitter's work. `lms` is where the work came from.
pub fn find(submitters: &[Person], people: &[Person], lms: Option<Lms>) -> Vec<Owners> {
    let groups = people::find_groups(submitters, people, lms);
    let individuals = people::without_groups(submitters, &groups);
    let matches = find_individuals(&individuals, people);
    let mut all_owners = Vec::new();
    for ((submitter, group), found) in submitters.iter().zip(groups).zip(matches) {
        all_owners.push(match (group, found) {
            (GroupMatch::Members(members), _) => Owners::Group(members),
            (GroupMatch::Ambiguous, _) | (_, Match::Ambiguous) => Owners::Ambiguous,
            (_, Match::ById(person)) if submitter.is_named_unlike(&people[person]) => {
                Owners::NameDiffers(person)
            }
            (_, Match::ById(person)) => Owners::ById(person),
            (_, Match::ByName(person)) => Owners::ByName(person),
            (_, Match::Nobody) => Owners::Nobody,
        });
    }
    all_owners
}

/// Finds each submitter among the `people`. A person may be found twice: by the same id, or by the
/// name on a folder beside the work that came from the LMS. Neither may then be taken for the one
/// that counts.
fn find_individuals(submitters: &[Person], people: &[Person]) -> Vec<Match> {
    let directory = Directory::new(people);
    let mut matches = directory.find_all(submitters);
    for (submitter, found) in submitters.iter().zip(&mut matches) {
        match *found {
            Match::Ambiguous => {
                if let alone @ Match::ById(_) = directory.find(submitter) {
                    *found = alone;
                }
            }
            Match::Nobody if submitter.lms_id.is_none() => *found = directory.find(submitter),
            _ => {}
        }
    }
    matches
}

/// Returns how many submissions belong to each of `people_count` people.
pub fn submission_counts(all_owners: &[Owners], people_count: usize) -> Vec<usize> {
    let mut counts = vec![0; people_count];
    for person in all_owners.iter().flat_map(Owners::people) {
        counts[*person] += 1;
    }
    counts
}
