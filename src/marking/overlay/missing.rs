//! Works out who has still handed in nothing, once the results of several runs are joined.

use std::collections::BTreeSet;

use crate::model::results::{Assignment, GradedSubmission};
use crate::roster::people::{self, Directory, GroupMatch, Match, Person};

/// Takes those who have work in `class` off the assignment's list. If this run had no such list,
/// the `earlier` one is used.
pub fn update(assignment: &mut Assignment, earlier: Assignment, class: &[GradedSubmission]) {
    if assignment.missing.is_empty() {
        assignment.missing = earlier.missing;
        assignment.ledger.groups_of_missing = earlier.ledger.groups_of_missing;
    }
    let as_person = |name: &String| {
        let mut person = Person::student(name, None, None, &[]);
        person.group = assignment.ledger.groups_of_missing.get(name).cloned();
        person
    };
    let wanted: Vec<Person> = assignment.missing.iter().map(as_person).collect();
    let submitters: Vec<Person> = class.iter().map(Person::from_submission).collect();

    let mut present = BTreeSet::new();
    for group in people::find_groups(&submitters, &wanted, assignment.lms) {
        if let GroupMatch::Members(members) = group {
            present.extend(members);
        }
    }
    let matches = Directory::new(&submitters).find_all(&wanted);
    let names = std::mem::take(&mut assignment.missing);
    for (index, (name, found)) in names.into_iter().zip(matches).enumerate() {
        if matches!(found, Match::Nobody | Match::Ambiguous) && !present.contains(&index) {
            assignment.missing.push(name);
        }
    }
}
