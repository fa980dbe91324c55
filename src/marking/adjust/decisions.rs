//! Works out which flags a person has decided.

use crate::marking::marks::Record;
use crate::model::results::{Flag, GradedSubmission};

/// Moves them out of the open flags. The marks must have been applied.
pub fn set_decided_flags_aside(graded: &mut GradedSubmission, records: &[&Record]) {
    let flags = std::mem::take(&mut graded.flags).into_iter();
    let (decided, open) =
        flags.partition(|flag| records.iter().any(|record| decides(record, flag, graded)));
    graded.decided_flags = decided;
    graded.flags = open;
}

fn decides(record: &Record, flag: &Flag, graded: &GradedSubmission) -> bool {
    match record {
        Record::Decision(decision) => {
            decision.flag == flag.text
                && decision.criterion == flag.criterion
                && graded.is_same_work(&decision.work)
        }
        // A person's score replaces the one that the flag cast doubt on.
        Record::Mark(mark) => {
            let replaces_score = match &mark.criterion {
                Some(id) => {
                    let criterion = graded.sheet.criterion(id);
                    flag.criterion == mark.criterion
                        && criterion.is_some_and(|criterion| criterion.marked.is_some())
                }
                None => graded.sheet.marked.is_some(),
            };
            replaces_score
                && mark.points.is_some()
                && !flag.about_marks
                && mark
                    .work
                    .as_ref()
                    .is_some_and(|work| graded.is_same_work(work))
        }
        Record::Deduction(_) | Record::LineComment(_) | Record::Pair(_) => false,
    }
}
