//! Finds the members of the groups that handed in work together.
//!
//! Moodle and Canvas both name such work after the group. The number beside that name is the
//! group's own in Moodle, where it may equal that of any student. In Canvas it is one member's.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Directory, GROUP_HEADINGS, ID_HEADINGS, Match, NAME_HEADINGS, Person};
use crate::model::results::Lms;
use crate::roster::spreadsheet::{Table, letters_and_digits};
use crate::support::error::Error;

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

/// Puts each of `people` in the group that the file at `path` gives them. Returns the names of the
/// members in that file who are not exactly one of `people`.
pub fn assign_groups(path: &Path, people: &mut [Person]) -> Result<Vec<String>, Error> {
    let help = "give it a row for each student, with the columns `student` and `group`";
    let known_headings = [ID_HEADINGS, NAME_HEADINGS, GROUP_HEADINGS].concat();
    let table = Table::read(path, &known_headings, help)?;
    if table.column(GROUP_HEADINGS).is_none() {
        let problem = format!("{} has no column of groups", path.display());
        return Err(Error::input(problem, help));
    }
    let members: Vec<Person> = table
        .rows
        .iter()
        .map(|row| Person::from_row(&table, row))
        .filter(|member| member.group.is_some())
        .collect();
    let matches = Directory::new(people).find_all(&members);
    let mut unmatched = Vec::new();
    for (member, found) in members.into_iter().zip(matches) {
        match found.index() {
            Some(index) if !member.is_named_unlike(&people[index]) => {
                people[index].group = member.group;
            }
            _ => unmatched.push(member.display_name()),
        }
    }
    Ok(unmatched)
}
