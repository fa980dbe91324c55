//! Finds the students who fail the same cases in the same rare way. This is evidence of its own: it
//! never adds to a score, and never makes a pair suspicious.

use std::collections::BTreeMap;

use super::Program;
use crate::model::results::GradedSubmission;
use crate::model::similarity::{WrongAnswer, is_result_for};
use crate::report::attention;

/// An answer is rare if no more than one student in this many gives it.
const STUDENTS_PER_RARE_ANSWER: usize = 20;
/// However large or small the class is, the most who may give a rare answer is in this range.
const MOST_WHO_GIVE_A_RARE_ANSWER: (usize, usize) = (2, 5);

pub struct WrongAnswers {
    /// Whether any result is for the work as it is now.
    pub has_results: bool,
    pub by_pair: BTreeMap<(usize, usize), Vec<WrongAnswer>>,
}

pub fn find(programs: &[Program], results: &[&GradedSubmission]) -> WrongAnswers {
    let by_student = BTreeMap::from_iter(
        results
            .iter()
            .map(|graded| (&graded.sheet.student, *graded)),
    );
    let mut indexes = Vec::new();
    let mut class = Vec::new();
    for (index, program) in programs
        .iter()
        .enumerate()
        .filter(|(_, each)| !each.is_known)
    {
        let texts = Vec::from_iter(program.files.iter().map(|file| file.text.as_str()));
        if let Some(graded) = by_student.get(&program.name)
            && is_result_for(&graded.sheet, &texts)
        {
            indexes.push(index);
            class.push(*graded);
        }
    }
    let (fewest, most) = MOST_WHO_GIVE_A_RARE_ANSWER;
    let most_who_give = (class.len() / STUDENTS_PER_RARE_ANSWER).clamp(fewest, most);
    let mut by_pair: BTreeMap<(usize, usize), Vec<WrongAnswer>> = BTreeMap::new();
    for mistake in attention::same_wrong_answers(&class) {
        let Some(criterion) = mistake.criterion else {
            continue;
        };
        if mistake.students.len() > most_who_give {
            continue;
        }
        let students = Vec::from_iter(mistake.students.iter().map(|student| indexes[*student]));
        for (place, first) in students.iter().enumerate() {
            for second in &students[place + 1..] {
                if programs[*first].party != programs[*second].party {
                    by_pair
                        .entry((*first, *second))
                        .or_default()
                        .push(WrongAnswer {
                            criterion: criterion.to_owned(),
                            student_count: students.len(),
                            example: mistake.example.clone(),
                        });
                }
            }
        }
    }
    WrongAnswers {
        has_results: !class.is_empty(),
        by_pair,
    }
}
