//! Finds the students who handed in the very same code. Only the staff's reports mention them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::results::{Assignment, GradedSubmission, Lms};

/// Programs with fewer lines that are not blank are often the same by chance.
const MIN_LINES_TO_RULE_OUT_CHANCE: usize = 10;

#[derive(Serialize)]
pub struct IdenticalGroup {
    /// The students' indexes in the class.
    pub students: Vec<usize>,
    pub remark: &'static str,
}

/// The names of the files make no difference.
pub fn groups(assignment: &Assignment, class: &[&GradedSubmission]) -> Vec<IdenticalGroup> {
    let mut by_code: BTreeMap<BTreeSet<&str>, Vec<usize>> = BTreeMap::new();
    // The report on a pull request, which has a base score, is read by the student who made it.
    for (index, graded) in class
        .iter()
        .enumerate()
        .filter(|(_, graded)| graded.base.is_none())
    {
        let texts = graded.sheet.sources.values().map(|text| text.trim());
        by_code
            .entry(texts.filter(|text| !text.is_empty()).collect())
            .or_default()
            .push(index);
    }
    let mut groups = Vec::new();
    for (code, students) in by_code {
        let members = Vec::from_iter(students.iter().map(|index| class[*index]));
        if code.is_empty() || members.len() < 2 || is_one_group(assignment, &members) {
            continue;
        }
        let lines = code
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| !line.trim().is_empty());
        let remark = if lines.count() < MIN_LINES_TO_RULE_OUT_CHANCE {
            "The code is identical, but so short that this may be chance."
        } else {
            "The code is identical. Unless it is starter code, `grader similar` shows more."
        };
        groups.push(IdenticalGroup { students, remark });
    }
    groups.sort_by_key(|group| group.students[0]);
    groups
}

/// Gradescope lists a group's one upload under each member, with the same instant.
fn is_one_group(assignment: &Assignment, members: &[&GradedSubmission]) -> bool {
    let time = members[0].hand_in.time;
    assignment.lms == Some(Lms::Gradescope)
        && time.is_some()
        && members.iter().all(|member| member.hand_in.time == time)
}
