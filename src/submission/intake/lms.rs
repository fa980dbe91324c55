//! Recognises an LMS download by its names, and says whose each item is.

mod blackboard;
mod brightspace;
mod canvas;
pub mod dates;
mod gradescope;
mod moodle;

use jiff::civil::DateTime;
use regex::Regex;

use super::download::Item;
use super::gather::Upload;
use crate::model::results::{HandIn, Lms};
use crate::support::error::Error;

/// A download whose LMS has been recognised.
pub struct LmsDownload {
    pub lms: Lms,
    /// Whose each item is, in the order of the items.
    pub ownership: Vec<Ownership>,
}

pub enum Ownership {
    /// The item is the LMS's own, such as an index.
    Lms,
    /// The list is empty for an item that is nobody's, and has several students for group work.
    Students(Vec<Attribution>),
}

/// One student that an item belongs to, and what the LMS says of the item.
#[derive(Default)]
pub struct Attribution {
    pub name: String,
    /// The student's id in the LMS. It is empty if the download does not give one.
    pub id: String,
    pub uploads: Vec<Upload>,
    /// When the item was handed in, by the course's clock. Items with one time are one attempt.
    pub local_time: Option<DateTime>,
    /// This is greater for what was uploaded later, and 0 if the LMS does not number uploads.
    pub upload_number: u64,
    pub hand_in: HandIn,
}

/// Returns `None` if the items are not named as any LMS names them.
pub fn recognise(items: &[Item]) -> Result<Option<LmsDownload>, Error> {
    if let Some(index) = items.iter().find(|item| item.name == gradescope::INDEX) {
        return gradescope::read(index, items).map(Some);
    }
    // Canvas comes last, because its names are the least distinctive.
    let download = by_names(Lms::Moodle, items, moodle::attribute)
        .or_else(|| {
            let accounts = blackboard::accounts(items);
            by_names(Lms::Blackboard, items, |item| {
                blackboard::attribute(item, &accounts)
            })
        })
        .or_else(|| by_names(Lms::Brightspace, items, brightspace::attribute))
        .or_else(|| {
            by_names(Lms::Canvas, items, canvas::attribute)
                .filter(|download| canvas::is_plausible(items, download))
        });
    if let Some(LmsDownload {
        lms: Lms::Brightspace,
        ..
    }) = download
    {
        brightspace::require_ordered_attempts(items)?;
    }
    Ok(download)
}

/// Attributes each item by its name. Returns `None` unless most submissions are named in that way,
/// so that one oddly named folder does not leave the rest of a class ungraded.
fn by_names(
    lms: Lms,
    items: &[Item],
    attribute: impl Fn(&Item) -> Option<Attribution>,
) -> Option<LmsDownload> {
    let ownership: Vec<Ownership> = items
        .iter()
        .map(|item| match item.name.as_str() {
            "index.html" => Ownership::Lms,
            _ => Ownership::Students(Vec::from_iter(attribute(item))),
        })
        .collect();
    let mut fitting_count = 0;
    let mut other_submission_count = 0;
    for (item, owners) in items.iter().zip(&ownership) {
        if owners.first().is_some() {
            fitting_count += 1;
        } else if item.may_be_submission() {
            other_submission_count += 1;
        }
    }
    (fitting_count > other_submission_count).then_some(LmsDownload { lms, ownership })
}

impl Ownership {
    fn first(&self) -> Option<&Attribution> {
        match self {
            Self::Lms => None,
            Self::Students(students) => students.first(),
        }
    }
}

/// Compiles a pattern that must match a whole name.
fn name_pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?s)^{pattern}$")).expect("the pattern is fixed")
}
