//! Decides what a page calls each student. Addresses hold an id and never a name.

use crate::model::results::{GradedSubmission, Results};
use crate::report;
use crate::report::html::class::StudentLink;
use crate::support::digest::Digest;
use crate::support::text;

pub fn id_of(graded: &GradedSubmission) -> String {
    Digest::of(&graded.key()).short()
}

pub fn find<'a>(results: &'a Results, id: &str) -> Option<&'a GradedSubmission> {
    results
        .submissions
        .iter()
        .find(|graded| id_of(graded) == id)
}

/// One assignment's students. Both lists are in the order in which they are marked.
pub struct Class<'a> {
    pub submissions: Vec<&'a GradedSubmission>,
    pub links: Vec<StudentLink>,
}

impl<'a> Class<'a> {
    pub fn new(results: &'a Results, assignment: &str, hides_names: bool) -> Self {
        let mut submissions = report::class_of(results, assignment);
        if hides_names {
            // Alphabetical order would give the names away.
            submissions.sort_by_cached_key(|graded| id_of(graded));
        }
        let links = submissions
            .iter()
            .zip(1..)
            .map(|(graded, number): (_, usize)| StudentLink {
                name: if hides_names {
                    format!("Student {number}")
                } else {
                    text::one_line(&graded.sheet.student)
                },
                link: format!("student?id={}", id_of(graded)),
            });
        Self {
            links: links.collect(),
            submissions,
        }
    }
}
