//! Records what a person decided, and brings the saved results up to date.

mod history;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Event, Listener, SavedResults};
use crate::course::git;
use crate::marking::marks::edit::{Action, Editor};
use crate::marking::marks::merge::{self, Side, Versions};
use crate::marking::marks::{Change, Mark, Marks, MarksFile, Record, entry};
use crate::marking::{adjust, store};
use crate::model::results::{Assignment, Flag, GradedSubmission, Results, ScoreSheet};
use crate::support::error::{Error, Fault};
use crate::support::text;
use history::History;

/// A `student` is a name, an id, or a key of the results.
pub enum MarkChange {
    /// The mark's own `assignment`, `student` and `work` are filled in.
    Record {
        student: String,
        mark: Mark,
    },
    Edit {
        student: String,
        actions: Vec<Action>,
    },
    /// Changes a deduction, which belongs to no one student.
    EditClass(Action),
    Decide(FlagChoice),
    /// Records every mark in a CSV file, or none if any row is wrong.
    RecordFromFile(PathBuf),
    /// Takes back the last of these changes.
    Undo,
}

/// Some of a student's flags, and what becomes of them.
pub struct FlagChoice {
    pub student: String,
    /// Only the flags of this criterion are meant.
    pub criterion: Option<String>,
    /// Only the flags that have these words are meant.
    pub words: Option<String>,
    pub note: Option<String>,
    pub reopens: bool,
}

/// Returns the new sheet of each student whom the change is about, or whose total it changes.
pub fn change_marks(
    saved: &SavedResults,
    change: &MarkChange,
    marker: &str,
    listener: &dyn Listener,
) -> Result<Vec<ScoreSheet>, Error> {
    let (store, as_saved) = saved.open()?;
    let marks_path = saved.marks_path();
    let mut file = MarksFile::open(&marks_path)?;
    let mut results = as_saved.clone();
    adjust::apply(&mut results, file.marks());
    let mut history = History::read(&saved.folder);
    let request = Request {
        saved,
        results: &results,
        marker,
        listener,
    };
    let mut addressed = BTreeSet::new();
    let changes = file.update(|marks| {
        marks.follow_renames(&results);
        if let Some(warning) = warn_of_absent_marks(&as_saved, marks, &marks_path) {
            listener.on_event(Event::Notice(&warning));
        }
        addressed = request.apply(change, marks, &mut history)?;
        Ok::<(), Error>(())
    })?;
    let keys = changes.iter().filter_map(Change::submission_key);
    addressed.extend(keys.map(owned_key));
    if !matches!(change, MarkChange::Undo) {
        history.push(changes);
    }
    let totals_before = Vec::from_iter(results.submissions.iter().map(|graded| graded.sheet.score));
    let (results, unused) = saved
        .save_marks(&store, as_saved, file.marks(), listener)
        .map_err(|fault| {
            // Otherwise --undo would take back the change before this one.
            History::forget(&saved.folder);
            let path = marks_path.display();
            Fault(format!(
                "the change is recorded in {path}, but the grader {fault}"
            ))
        })?;
    history.write(&saved.folder)?;
    let mut sheets = Vec::new();
    for (graded, total_before) in results.submissions.into_iter().zip(totals_before) {
        if addressed.contains(&owned_key(graded.key())) || graded.sheet.score != total_before {
            sheets.push(graded.sheet);
        }
    }
    for warning in unused.into_iter().chain(warn_of_stale(&sheets)) {
        listener.on_event(Event::Notice(&warning));
    }
    Ok(sheets)
}

/// Settles a conflict that git has left in the marks file.
pub fn merge_marks(
    saved: &SavedResults,
    preferred: Option<Side>,
    listener: &dyn Listener,
) -> Result<(), Error> {
    let path = saved.marks_path();
    let side = |stage: u8| {
        git::unmerged_text(&path, stage).map_err(|cause| {
            Error::input(
                format!("git has no conflict in {}: {cause}", path.display()),
                "use --merge after `git pull` or `git merge` has stopped at that file",
            )
        })
    };
    let versions = Versions {
        ours: side(2)?,
        theirs: side(3)?,
        base: side(1).ok(),
    };
    merge::write_joined(&path, &versions, preferred)?;
    if store::results_file(&saved.folder).exists() {
        let (store, results) = saved.open()?;
        saved.save_marks(&store, results, &Marks::read(&path)?, listener)?;
    }
    Ok(())
}

/// The assignment and the student.
type SubmissionKey = (String, String);

fn owned_key((assignment, student): (&str, &str)) -> SubmissionKey {
    (assignment.to_owned(), student.to_owned())
}

struct Request<'a> {
    saved: &'a SavedResults,
    results: &'a Results,
    marker: &'a str,
    listener: &'a dyn Listener,
}

impl Request<'_> {
    /// Returns the submissions that the change names.
    fn apply(
        &self,
        change: &MarkChange,
        marks: &mut Marks,
        history: &mut History,
    ) -> Result<BTreeSet<SubmissionKey>, Error> {
        match change {
            MarkChange::Record { student, mark } => {
                let (assignment, graded) = self.find(student)?;
                Ok(self.record(
                    vec![entry::validate(mark.clone(), graded, assignment)?],
                    marks,
                ))
            }
            MarkChange::RecordFromFile(path) => Ok(self.record(self.read_csv(path)?, marks)),
            MarkChange::Edit { student, actions } => self.edit(self.find(student)?, actions, marks),
            MarkChange::Decide(choice) => {
                let found = self.find(&choice.student)?;
                self.edit(found, &choice.actions(found.1)?, marks)
            }
            MarkChange::EditClass(action) => {
                self.edit(self.any_student()?, std::slice::from_ref(action), marks)?;
                Ok(BTreeSet::new())
            }
            MarkChange::Undo => {
                marks.undo(&history.pop()?, &self.results.assignments)?;
                Ok(BTreeSet::new())
            }
        }
    }

    fn find(&self, student: &str) -> Result<(&Assignment, &GradedSubmission), Error> {
        let assignment = self.saved.named_assignment(self.results, None)?;
        entry::find_student(student, self.results, assignment)
    }

    /// Returns a submission whose criteria stand for the rubric's.
    fn any_student(&self) -> Result<(&Assignment, &GradedSubmission), Error> {
        let assignment =
            &self.results.assignments[self.saved.choose_assignment(self.results, None)?];
        let is_current = |graded: &&GradedSubmission| {
            graded.sheet.assignment == assignment.name && graded.sheet.stale.is_none()
        };
        let graded = self
            .results
            .submissions
            .iter()
            .find(is_current)
            .ok_or_else(|| {
                Error::input(
                    format!("{} has no current result", assignment.name),
                    "run `grader run` first",
                )
            })?;
        Ok((assignment, graded))
    }

    fn record(&self, new_marks: Vec<Mark>, marks: &mut Marks) -> BTreeSet<SubmissionKey> {
        let mut keys = BTreeSet::new();
        for new in &new_marks {
            let key = (new.assignment.as_str(), new.student.as_str());
            if let Some(old) = marks.mark(key, new.criterion.as_deref())
                && new.points.is_some()
                && !old.deductions.is_empty()
            {
                let (student, ids) = (&new.student, text::code_list(&old.deductions, "and"));
                self.notice(&format!(
                    "{student} keeps {ids}, to be taken from this score"
                ));
            }
            keys.insert(owned_key(key));
        }
        marks.record(new_marks, self.marker);
        keys
    }

    fn edit(
        &self,
        (assignment, graded): (&Assignment, &GradedSubmission),
        actions: &[Action],
        marks: &mut Marks,
    ) -> Result<BTreeSet<SubmissionKey>, Error> {
        let before = marks.clone();
        let mut editor = Editor {
            marks,
            assignment,
            graded,
            marker: self.marker,
        };
        for action in actions {
            editor.apply(action)?;
        }
        if *marks == before {
            self.notice(match actions {
                [Action::Clear { .. }] => "there was no such mark to clear",
                _ => "that changes nothing",
            });
        }
        Ok(BTreeSet::from([owned_key(graded.key())]))
    }

    fn read_csv(&self, path: &Path) -> Result<Vec<Mark>, Error> {
        let read = entry::from_csv(path, self.results, &|named| {
            self.saved.named_assignment(self.results, named)
        })?;
        if !read.unread_headings.is_empty() {
            let headings = text::one_line(&text::code_list(&read.unread_headings, "and"));
            self.notice(&format!(
                "the numbers under {headings} were not read as marks, because no criterion has that id"
            ));
        }
        Ok(read.marks)
    }

    fn notice(&self, text: &str) {
        self.listener.on_event(Event::Notice(text));
    }
}

impl FlagChoice {
    fn actions(&self, graded: &GradedSubmission) -> Result<Vec<Action>, Error> {
        let criterion = match &self.criterion {
            Some(id) => entry::find_criterion(&graded.sheet, id)?,
            None => None,
        };
        let words = self.words.as_deref().unwrap_or_default().to_lowercase();
        let is_meant = |flag: &&Flag| {
            criterion.is_none_or(|criterion| flag.criterion.as_ref() == Some(&criterion.id))
                && flag.text.to_lowercase().contains(&words)
        };
        let flags = if self.reopens {
            &graded.decided_flags
        } else {
            &graded.flags
        };
        let mut actions = Vec::new();
        for Flag {
            text, criterion, ..
        } in flags.iter().filter(is_meant)
        {
            let criterion = criterion.clone();
            let (flag, note) = (text.clone(), self.note.clone().unwrap_or_default());
            actions.push(if self.reopens {
                Action::Reopen { criterion, flag }
            } else {
                Action::Decide {
                    criterion,
                    flag,
                    note,
                }
            });
        }
        if actions.is_empty() {
            let state = if self.reopens { "decided" } else { "open" };
            return Err(Error::input(
                format!(
                    "{} has no such {state} flag",
                    text::one_line(&graded.sheet.student)
                ),
                "the student's page in the results folder's `staff` lists the flags",
            ));
        }
        Ok(actions)
    }
}

fn warn_of_stale(sheets: &[ScoreSheet]) -> Option<String> {
    let stale = sheets.iter().filter(|sheet| sheet.stale.is_some());
    let students: Vec<&String> = stale.map(|sheet| &sheet.student).collect();
    if students.is_empty() {
        return None;
    }
    Some(format!(
        "the result of {} is stale, and is not exported until its folder or download is graded again",
        text::one_line(&text::list(students, "and"))
    ))
}

/// Names the students whose results hold a person's marks, but of whom the marks file has none.
fn warn_of_absent_marks(results: &Results, marks: &Marks, path: &Path) -> Option<String> {
    let in_file = BTreeSet::from_iter(marks.records_for_results().map(Record::submission_key));
    let students: Vec<&String> = results
        .submissions
        .iter()
        .filter(|graded| graded.sheet.has_persons_marks() && !in_file.contains(&graded.key()))
        .map(|graded| &graded.sheet.student)
        .collect();
    if students.is_empty() {
        return None;
    }
    Some(format!(
        "{} lacks the marks that people gave to {}, so those leave the results. If they are in \
         another file, give this mark again and name that file with --marks",
        path.display(),
        text::one_line(&text::list(students, "and"))
    ))
}
