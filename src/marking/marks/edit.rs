//! The edits that a person can make to the marks. The browser and the command line share them.

mod deductions;
mod line_comments;

use serde::Deserialize;

use super::{Decision, Mark, Marks, PairDecision, Record, Ruling, entry};
use crate::marking::adjust;
use crate::model::points::Points;
use crate::model::results::{Assignment, Flag, GradedSubmission};
use crate::roster::spreadsheet;
use crate::support::error::Error;
use crate::support::text;
pub use line_comments::LineRange;

const MAX_COMMENT_CHARS: usize = 20_000;

/// Each text is as it was typed, and an empty one takes away what was there. Without a criterion,
/// an action is about the whole submission.
#[derive(Clone, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Score {
        criterion: Option<String>,
        value: String,
    },
    Comment {
        criterion: Option<String>,
        value: String,
    },
    /// Adds a paragraph, so that a comment to a group wipes out nobody's own.
    AddToComment {
        criterion: Option<String>,
        value: String,
    },
    Extension {
        value: String,
    },
    /// Removes a whole mark: its score, deductions, comment and extension.
    Clear {
        criterion: Option<String>,
    },
    Deduct {
        criterion: String,
        id: String,
        is_given: bool,
    },
    /// Makes or changes a deduction for the whole class. Without an `id` it is a new one, and this
    /// student is given it.
    SetDeduction {
        criterion: String,
        id: Option<String>,
        points: String,
        value: String,
    },
    RemoveDeduction {
        criterion: String,
        id: String,
    },
    CommentOnLines {
        lines: LineRange,
        value: String,
    },
    /// Sets the most points, and takes back the deductions that cost any.
    FullMarks {
        criterion: String,
    },
    /// Decides the criterion's flag with this text. Without a criterion, it decides each such flag.
    Decide {
        criterion: Option<String>,
        flag: String,
        note: String,
    },
    Reopen {
        criterion: Option<String>,
        flag: String,
    },
    /// Decides the pair that this student makes with `other`. Without a verdict, it reopens the pair.
    DecidePair {
        other: String,
        /// The fingerprint of both programs.
        pair_work: String,
        verdict: Option<Ruling>,
        note: String,
    },
}

/// What an action would replace.
#[derive(Default)]
pub struct CurrentValue {
    pub text: String,
    pub by: Option<String>,
}

/// One person's edits to the marks of one submission.
pub struct Editor<'a> {
    pub marks: &'a mut Marks,
    pub assignment: &'a Assignment,
    pub graded: &'a GradedSubmission,
    pub marker: &'a str,
}

impl Editor<'_> {
    pub fn apply(&mut self, action: &Action) -> Result<(), Error> {
        match action {
            Action::Score { criterion, value } => self.score(criterion, value),
            Action::Comment { criterion, value } => {
                let comment = read_comment(value)?;
                self.revise(criterion, |mark| mark.comment = comment)
            }
            Action::AddToComment { criterion, value } => {
                let added = read_comment(value)?;
                self.revise(criterion, |mark| add_paragraph(&mut mark.comment, added))
            }
            Action::Extension { value } => {
                let due = non_empty(value);
                if let Some(due) = &due {
                    entry::validate_extension(due, self.assignment)?;
                }
                self.revise(&None, |mark| mark.due = due)
            }
            Action::Clear { criterion } => self.revise(criterion, |mark| {
                (mark.points, mark.comment, mark.due) = (None, None, None);
                mark.deductions.clear();
            }),
            Action::Deduct {
                criterion,
                id,
                is_given,
            } => self.deduct(criterion, id, *is_given),
            Action::SetDeduction {
                criterion,
                id,
                points,
                value,
            } => self.set_deduction(criterion, id.as_deref(), points, value),
            Action::RemoveDeduction { criterion, id } => self.remove_deduction(criterion, id),
            Action::CommentOnLines { lines, value } => self.comment_on_lines(lines, value),
            Action::FullMarks { criterion } => self.give_full_marks(criterion),
            Action::Decide {
                criterion,
                flag,
                note,
            } => self.decide(criterion, flag, note),
            Action::Reopen { criterion, flag } => {
                self.reopen(criterion, flag);
                Ok(())
            }
            Action::DecidePair {
                other,
                pair_work,
                verdict,
                note,
            } => self.decide_pair(other, pair_work, *verdict, note),
        }
    }

    /// Returns what `action` would replace. It is empty for one that replaces no text.
    pub fn current_value(&self, action: &Action) -> CurrentValue {
        let mark =
            |criterion: &Option<String>| self.marks.mark(self.graded.key(), criterion.as_deref());
        let found = match action {
            Action::Score { criterion, .. } => {
                mark(criterion).and_then(|mark| Some((mark.points?.to_string(), mark.by.clone())))
            }
            Action::Comment { criterion, .. } => mark(criterion)
                .and_then(|mark| Some((mark.comment.clone()?, mark.comment_author().cloned()))),
            Action::FullMarks { criterion } => {
                mark(&Some(criterion.clone())).map(|mark| (mark.describe_score(), mark.by.clone()))
            }
            Action::Extension { .. } => {
                mark(&None).and_then(|mark| Some((mark.due.clone()?, mark.by.clone())))
            }
            Action::SetDeduction {
                criterion,
                id: Some(id),
                ..
            }
            | Action::RemoveDeduction { criterion, id } => self.describe_deduction(criterion, id),
            Action::CommentOnLines { lines, .. } => self
                .comment_at(lines)
                .map(|saved| (saved.comment, saved.by)),
            Action::DecidePair { other, .. } => self
                .marks
                .pair(self.graded.key(), other)
                .map(|pair| (pair.describe(), pair.by.clone())),
            _ => None,
        };
        found.map_or_else(CurrentValue::default, |(text, by)| CurrentValue {
            text,
            by,
        })
    }

    fn score(&mut self, criterion: &Option<String>, typed: &str) -> Result<(), Error> {
        let wanted = Mark {
            criterion: criterion.clone(),
            points: non_empty(typed)
                .map(|typed| read_points(&typed))
                .transpose()?,
            ..Mark::default()
        };
        let valid = entry::validate(wanted, self.graded, self.assignment)?;
        self.revise(criterion, |mark| {
            mark.points = valid.points;
            mark.work = valid.work.or(mark.work.take());
        })
    }

    fn revise(
        &mut self,
        criterion: &Option<String>,
        change: impl FnOnce(&mut Mark),
    ) -> Result<(), Error> {
        let criterion = match criterion {
            Some(id) => entry::find_criterion(&self.graded.sheet, id)?,
            None => None,
        };
        let id = criterion.map(|criterion| criterion.id.as_str());
        self.marks
            .revise(self.graded.key(), id, self.marker, change);
        Ok(())
    }

    fn decide(&mut self, criterion: &Option<String>, text: &str, note: &str) -> Result<(), Error> {
        if !adjust::can_be_decided(text) {
            return Err(Error::input(
                "a stale result cannot be accepted as it is",
                "run `grader run` on its folder or download again",
            ));
        }
        let is_meant = |flag: &&Flag| {
            flag.text == text && (criterion.is_none() || flag.criterion == *criterion)
        };
        for flag in self.graded.flags.iter().filter(is_meant) {
            self.marks.insert(Record::Decision(Decision {
                assignment: self.assignment.name.clone(),
                student: self.graded.sheet.student.clone(),
                criterion: flag.criterion.clone(),
                flag: flag.text.clone(),
                note: read_comment(note)?,
                work: self.graded.work_with_documents(),
                by: Some(self.marker.to_owned()),
            }));
        }
        Ok(())
    }

    fn decide_pair(
        &mut self,
        other: &str,
        work: &str,
        verdict: Option<Ruling>,
        note: &str,
    ) -> Result<(), Error> {
        if let Some(verdict) = verdict {
            self.marks.insert(Record::Pair(PairDecision {
                assignment: self.assignment.name.clone(),
                student: self.graded.sheet.student.clone(),
                other: other.to_owned(),
                verdict,
                note: read_comment(note)?,
                work: work.to_owned(),
                by: Some(self.marker.to_owned()),
            }));
        } else if let Some(saved) = self.marks.pair(self.graded.key(), other).cloned() {
            self.marks.remove(&Record::Pair(saved));
        }
        Ok(())
    }

    fn reopen(&mut self, criterion: &Option<String>, text: &str) {
        let is_meant = |each: &Decision| each.flag == text && each.criterion == *criterion;
        let is_about_flag = |record: &&Record| record.as_decision().is_some_and(is_meant);
        let decisions = self.marks.about(self.graded.key()).filter(is_about_flag);
        for decision in Vec::from_iter(decisions.cloned()) {
            self.marks.remove(&decision);
        }
    }
}

fn add_paragraph(comment: &mut Option<String>, added: Option<String>) {
    match (comment.as_mut(), added) {
        (Some(old), Some(added)) if !format!("\n{old}\n").contains(&format!("\n{added}\n")) => {
            *old += &format!("\n{added}");
        }
        (None, added) => *comment = added,
        _ => {}
    }
}

fn non_empty(typed: &str) -> Option<String> {
    Some(text::unix_line_ends(typed.trim())).filter(|text| !text.is_empty())
}

fn read_comment(typed: &str) -> Result<Option<String>, Error> {
    if typed.chars().count() > MAX_COMMENT_CHARS {
        let problem = format!("a comment may have {MAX_COMMENT_CHARS} characters");
        return Err(Error::input(problem, "shorten it"));
    }
    Ok(non_empty(typed))
}

fn read_points(typed: &str) -> Result<Points, Error> {
    spreadsheet::parse_points(typed)
        .map_err(|cause| Error::input(cause, "write a number such as 7 or 7.5"))
}
