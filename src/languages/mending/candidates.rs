//! Puts proposed edits in the order in which to try them. Parsing is far cheaper than compiling, so
//! an edit that the grammar does not like moves down the list.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cost, Edit};
use crate::support::digest::Digest;
use crate::syntax::SourceFile;

/// This is added to an edit after which the grammar finds fewer errors, but still some.
const COST_OF_SOME_ERRORS: Cost = 10;
/// This is added to one after which it finds no fewer.
const COST_OF_NO_FEWER_ERRORS: Cost = 25;
/// No more edits than this are parsed for one error.
const MAX_CANDIDATES: usize = 250;
/// Recovering from an error takes the parser as long as so many sound bytes do.
const WORK_OF_FLAW: usize = 500;
const WORK_OF_FLAWED_BYTE: usize = 2;

#[derive(Default)]
pub struct Candidates {
    /// The edits, by their cost and then by the order in which they were proposed.
    waiting: BTreeMap<(Cost, usize), Candidate>,
    /// The hashes of the texts that edits have made, since several edits may make the same.
    texts_made: BTreeSet<Digest>,
    /// The flaws of each file before any of the edits, by its index.
    flaws_before: BTreeMap<usize, (usize, usize)>,
}

struct Candidate {
    edit: Edit,
    /// This is there once the edit has been parsed.
    edited: Option<SourceFile>,
}

impl Candidates {
    pub(super) fn new(mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|edit| edit.cost);
        edits.truncate(MAX_CANDIDATES);
        let entries = edits
            .into_iter()
            .enumerate()
            .map(|(order, edit)| ((edit.cost, order), Candidate { edit, edited: None }));
        Self {
            waiting: entries.collect(),
            ..Self::default()
        }
    }

    /// Takes the likeliest edit that is left, with the file as it makes it. `files` are the
    /// student's, as they were when the edits were proposed. Parsing is paid for from `allowance`,
    /// in bytes, and nothing more is parsed once that is spent.
    pub fn take_next(
        &mut self,
        files: &[SourceFile],
        allowance: &mut usize,
    ) -> Option<(Edit, SourceFile)> {
        loop {
            let ((cost, order), Candidate { edit, edited }) = self.waiting.pop_first()?;
            if let Some(edited) = edited {
                return Some((edit, edited));
            }
            if *allowance == 0 {
                continue;
            }
            let file = &files[edit.file];
            let text = edit.applied_to(&file.text);
            if text == file.text || !self.texts_made.insert(Digest::of(&(edit.file, &text))) {
                continue;
            }
            let edited = file.with_text(text);
            let flaws = flaws_in(&edited);
            let work = edited.text.len()
                + WORK_OF_FLAWED_BYTE * flaws.1.min(edited.text.len())
                + WORK_OF_FLAW * flaws.0;
            *allowance = allowance.saturating_sub(work);
            let flaws_before = *self
                .flaws_before
                .entry(edit.file)
                .or_insert_with(|| flaws_in(file));
            let added_cost = if edited.is_well_formed() {
                0
            } else if flaws < flaws_before {
                COST_OF_SOME_ERRORS
            } else {
                COST_OF_NO_FEWER_ERRORS
            };
            let edited = Some(edited);
            self.waiting
                .insert((cost + added_cost, order), Candidate { edit, edited });
        }
    }
}

/// Counts the places where the parser had to recover, and then the bytes that it gave up on.
fn flaws_in(file: &SourceFile) -> (usize, usize) {
    let flaws = file
        .nodes()
        .filter(|node| node.is_error() || node.is_missing());
    flaws.fold((0, 0), |(count, bytes), node| {
        (count + 1, bytes + node.byte_range().len())
    })
}
