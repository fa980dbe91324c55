//! Finds the members of the groups that handed in work together.
//!
//! Moodle and Canvas both name such work after the group. The number beside that name is the
//! group's own in Moodle, where it may equal that of any student. In Canvas it is one member's.

use std::collections::BTreeMap;

use super::{Directory, Match, Person};
use crate::model::results::Lms;
use crate::roster::spreadsheet::letters_and_digits;

/// Whose work a submission is, if it is a group's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GroupMatch {
    /// The numbers are indexes into the list of people.
    Members(Vec<usize>),
    /// More than one group has the submission's name.
    Ambiguous,
    NotAGroup,
}

/// The members of some groups, by each group's name as it is written.
type MembersByGroup<'a> = BTreeMap<&'a str, Vec<usize>>;

/// Looks up each of `submitters` among the groups of `people`. `lms` is where the work came from.
pub fn find_groups(submitters: &[Person], people: &[Person], lms: Option<Lms>) -> Vec<GroupMatch> {
    let mut by_plain_name: BTreeMap<String, MembersByGroup<'_>> = BTreeMap::new();
    for (index, person) in people.iter().enumerate() {
        if let Some(group) = &person.group {
            let namesakes = by_plain_name.entry(plain_name(group)).or_default();
            namesakes.entry(group).or_default().push(index);
        }
    }
    let directory = Directory::new(people);
    let find = |submitter: &Person| {
        let name = submitter.names.first()?;
        let mut groups = by_plain_name.get(&plain_name(name))?.clone();
        match (lms, directory.find(submitter)) {
            (Some(Lms::Moodle), _) if groups.len() > 1 => {
                let is_spelt_alike = |group: &str| group.replace('_', " ") == *name;
                if groups.keys().any(|group| is_spelt_alike(group)) {
                    groups.retain(|group, _| is_spelt_alike(group));
                }
            }
            (Some(Lms::Moodle), _) | (_, Match::Nobody) => {}
            (Some(Lms::Canvas), Match::ById(member)) => {
                groups.retain(|_, members| members.contains(&member));
            }
            // The name is a person's, and a group has it only by chance.
            _ => return None,
        }
        let (_, members) = groups.pop_first()?;
        if groups.is_empty() {
            Some(GroupMatch::Members(members))
        } else {
            Some(GroupMatch::Ambiguous)
        }
    };
    submitters
        .iter()
        .map(|submitter| find(submitter).unwrap_or(GroupMatch::NotAGroup))
        .collect()
}

/// Returns `submitters` with nobody in the place of each group, so that a group's number cannot be
/// taken for a person's.
pub fn without_groups(submitters: &[Person], groups: &[GroupMatch]) -> Vec<Person> {
    submitters
        .iter()
        .zip(groups)
        .map(|(submitter, group)| match group {
            GroupMatch::NotAGroup => submitter.clone(),
            GroupMatch::Members(_) | GroupMatch::Ambiguous => Person::default(),
        })
        .collect()
}

/// Moodle turns `&` into `&amp;`, and then drops the `&` from the file name.
fn plain_name(group: &str) -> String {
    letters_and_digits(&group.replace("amp;", ""))
}
