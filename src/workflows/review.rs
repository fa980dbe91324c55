//! Keeps the results and the marks open for as long as a person is marking.
//!
//! A save writes only the marks file. The results folder is brought up to date afterwards, by
//! [`Review::update_results_folder`]. Other commands may change either at any time, so each is read
//! again whenever it has changed.

mod download;

use std::fs;
use std::path::PathBuf;

use parking_lot::{Mutex, MutexGuard};

use super::{Event, Listener, SavedResults};
use crate::marking::marks::edit::{Action, CurrentValue, Editor};
use crate::marking::marks::{Change, Marks, MarksFile};
use crate::marking::{adjust, store};
use crate::model::results::{GradedSubmission, Results};
use crate::model::similarity::Comparison;
use crate::support::error::Error;
use crate::support::files;
pub use download::{Download, DownloadRequest, UploadedFile};

pub struct Review {
    saved: SavedResults,
    pub marker: String,
    state: Mutex<State>,
    /// The size and time of the results file, when it last held the grading that `state` has.
    results_stamp: Mutex<String>,
}

pub struct State {
    /// The marks have been applied to these.
    pub results: Results,
    marks_file: MarksFile,
    /// This grows whenever the results or the marks change.
    pub revision: u64,
    /// A warning for each name that has marks but no submission.
    pub unused_marks: Vec<String>,
}

impl State {
    pub fn marks(&self) -> &Marks {
        self.marks_file.marks()
    }

    fn apply_marks(&mut self) {
        self.unused_marks = adjust::apply(&mut self.results, self.marks_file.marks());
        self.revision += 1;
    }
}

/// An action, with what the person had before them when they chose it.
pub struct PageEdit {
    /// The assignment and the student.
    pub submission: (String, String),
    /// The fingerprint of the work that they saw.
    pub work: String,
    /// The value that they saw, if the action replaces one.
    pub seen: Option<String>,
    pub action: Action,
}

impl PageEdit {
    /// Returns the value that it leaves.
    fn apply(&self, index: usize, mut editor: Editor<'_>) -> Result<String, SaveFailure> {
        let before = editor.current_value(&self.action);
        editor.apply(&self.action)?;
        let after = editor.current_value(&self.action).text;
        // Two people who agree are not in conflict, and nor is a save that is sent twice.
        if self.seen.as_ref().is_some_and(|seen| *seen != before.text) && after != before.text {
            return Err(SaveFailure::Conflict(index, before));
        }
        Ok(after)
    }
}

pub struct SavedEdits {
    pub changes: Vec<Change>,
    /// The value that each edit has left.
    pub values: Vec<String>,
}

pub enum SaveFailure {
    /// Someone else has changed the value since the edit with this index saw it.
    Conflict(usize, CurrentValue),
    /// Other work has been graded since it was seen.
    WorkChanged,
    Error(Error),
}

impl From<Error> for SaveFailure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Review {
    pub fn open(
        saved: SavedResults,
        marker: String,
        listener: &dyn Listener,
    ) -> Result<Self, Error> {
        let (_locked_store, mut results) = saved.open()?;
        let marks_path = saved.marks_path();
        let has_marks = |graded: &GradedSubmission| graded.sheet.has_persons_marks();
        if !marks_path.exists() && results.submissions.iter().any(has_marks) {
            return Err(Error::input(
                format!(
                    "the results hold marks that people gave, but there is no {}",
                    marks_path.display()
                ),
                "name that file with --marks, or run `grader run` again to start without them",
            ));
        }
        let marks_file = MarksFile::open(&marks_path)?;
        let unused_marks = adjust::apply(&mut results, marks_file.marks());
        for warning in &unused_marks {
            listener.on_event(Event::Notice(warning));
        }
        Ok(Self {
            results_stamp: Mutex::new(stamp_of(&saved)),
            state: Mutex::new(State {
                results,
                marks_file,
                revision: 0,
                unused_marks,
            }),
            saved,
            marker,
        })
    }

    pub fn marks_path(&self) -> PathBuf {
        self.saved.marks_path()
    }

    /// Returns the latest results and marks. Saves wait for as long as the guard is kept.
    pub fn current(&self) -> Result<MutexGuard<'_, State>, Error> {
        let mut state = self.state.lock();
        if *self.results_stamp.lock() != stamp_of(&self.saved) {
            let (_locked_store, results) = self.saved.open()?;
            *self.results_stamp.lock() = stamp_of(&self.saved);
            state.results = results;
            state.apply_marks();
        }
        if state.marks_file.refresh()? {
            state.apply_marks();
        }
        Ok(state)
    }

    /// Records all the edits, or none.
    pub fn save(&self, edits: &[PageEdit]) -> Result<SavedEdits, SaveFailure> {
        let mut values = Vec::new();
        let changes = self.change_marks(|marks, results| {
            let submissions = results.submissions_by_key();
            for (index, edit) in edits.iter().enumerate() {
                let (assignment, student) = &edit.submission;
                let graded = submissions.get(&(assignment.as_str(), student.as_str()));
                match (results.assignment(assignment), graded) {
                    (Some(assignment), Some(graded)) if graded.is_same_work(&edit.work) => {
                        let editor = Editor {
                            marks,
                            assignment,
                            graded,
                            marker: &self.marker,
                        };
                        values.push(edit.apply(index, editor)?);
                    }
                    _ => return Err(SaveFailure::WorkChanged),
                }
            }
            Ok(())
        })?;
        Ok(SavedEdits { changes, values })
    }

    pub fn undo(&self, changes: &[Change]) -> Result<(), SaveFailure> {
        self.change_marks(|marks, results| Ok(marks.undo(changes, &results.assignments)?))
            .map(drop)
    }

    fn change_marks(
        &self,
        change: impl FnOnce(&mut Marks, &Results) -> Result<(), SaveFailure>,
    ) -> Result<Vec<Change>, SaveFailure> {
        let state = &mut *self.current()?;
        let outcome = state.marks_file.update(|marks| {
            marks.follow_renames(&state.results);
            change(marks, &state.results)
        });
        // Even an update that fails may have read someone else's marks.
        state.apply_marks();
        outcome
    }

    /// Rewrites the pages, grades and JSON that the latest marks change. Saves do not wait for it.
    pub fn update_results_folder(&self, listener: &dyn Listener) -> Result<(), Error> {
        let (store, results) = self.saved.open()?;
        let marks = Marks::read(&self.marks_path())?;
        let stamp_before = stamp_of(&self.saved);
        self.saved.save_marks(&store, results, &marks, listener)?;
        let mut stamp = self.results_stamp.lock();
        if *stamp == stamp_before {
            *stamp = stamp_of(&self.saved);
        }
        Ok(())
    }

    /// Returns what `grader similar` last saved beside the results.
    pub fn comparison(&self, assignment: &str) -> Result<Option<Comparison>, Error> {
        store::comparisons::read(&self.saved.folder, assignment)
    }

    /// Returns the content of a document, if the results folder has it.
    pub fn document(&self, stored_name: &str) -> Option<Vec<u8>> {
        fs::read(self.document_path(stored_name)?).ok()
    }

    pub fn document_path(&self, stored_name: &str) -> Option<PathBuf> {
        store::documents::path(&self.saved.folder, stored_name).filter(|path| path.is_file())
    }
}

fn stamp_of(saved: &SavedResults) -> String {
    files::size_and_time(&store::results_file(&saved.folder))
}
