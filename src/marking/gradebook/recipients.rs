//! Works out who may be sent each submission's feedback. Moodle goes by the number in a
//! file's name alone, and takes a group's number for that of a participant.

use std::collections::BTreeMap;

use super::layout::Gradebook;
use super::owners::{self, Owners};
use crate::model::results::{GradedSubmission, Lms};

pub struct MoodleParticipant {
    pub name: String,
    pub number: String,
}

/// The people to send feedback to, for each student key whose number in the download must not be
/// used. The list is empty if it is not known who they are.
pub type MoodleRecipients = BTreeMap<String, Vec<MoodleParticipant>>;

pub fn find(
    gradebook: &Gradebook,
    class: &[&GradedSubmission],
    all_owners: &[Owners],
    lms: Option<Lms>,
) -> MoodleRecipients {
    let counts = owners::submission_counts(all_owners, gradebook.people.len());
    let has_several_submissions = |person: &usize| counts[*person] > 1;
    let is_moodle = lms == Some(Lms::Moodle);
    let is_group_work = all_owners
        .iter()
        .any(|owners| matches!(owners, Owners::Group(_)));
    let participant = |index: &usize| {
        if has_several_submissions(index) {
            return None;
        }
        let person = &gradebook.people[*index];
        Some(MoodleParticipant {
            name: person.display_name(),
            number: person.lms_id.clone()?,
        })
    };
    let mut recipients = MoodleRecipients::new();
    for (graded, owners) in class.iter().zip(all_owners) {
        let participants = match owners {
            Owners::Group(members) if is_moodle => members.iter().filter_map(participant).collect(),
            _ if owners.people().iter().any(has_several_submissions) => Vec::new(),
            _ if !is_moodle => continue,
            // Work that came by another way than Moodle has no number of its own.
            Owners::ById(person) | Owners::ByName(person)
                if graded.hand_in.return_prefix.is_none() =>
            {
                match participant(person) {
                    Some(participant) => vec![participant],
                    None => continue,
                }
            }
            Owners::NameDiffers(_) => Vec::new(),
            Owners::Ambiguous | Owners::Nobody if is_group_work => Vec::new(),
            _ => continue,
        };
        recipients.insert(graded.sheet.student.clone(), participants);
    }
    recipients
}
