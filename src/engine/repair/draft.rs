//! A copy of a submission with some edits made, which knows where each of its lines came from.

use crate::judge::quote_line;
use crate::languages::mending::Edit;
use crate::model::build::CompileError;
use crate::model::results::{Finding, GradedSubmission, SourceEdit, SourceLocation};
use crate::submission::SubmittedFiles;
use crate::support::text;
use crate::syntax::SourceFile;

#[derive(Clone)]
pub struct Draft {
    pub files: SubmittedFiles,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    file: usize,
    shown: SourceEdit,
    /// The whole of the edited line, before and after.
    old_line: String,
    new_line: String,
    /// The number that a line which this step added has just after it.
    added_line: Option<usize>,
    /// The path and the original line of the error that it was made for.
    error_place: Option<(String, usize)>,
}

impl Step {
    fn undoes(&self, earlier: &Self) -> bool {
        (self.file, self.shown.line) == (earlier.file, earlier.shown.line)
            && (self.added_line, earlier.added_line) == (None, None)
            && (&self.old_line, &self.new_line) == (&earlier.new_line, &earlier.old_line)
    }
}

impl Draft {
    pub fn of(files: &SubmittedFiles) -> Self {
        Self {
            files: files.clone(),
            steps: Vec::new(),
        }
    }

    pub fn edit_count(&self) -> usize {
        self.steps.len()
    }

    /// Returns the draft after `edit`, which was made for `error` and turns its file into `edited`.
    pub fn with(
        &self,
        edit: &Edit,
        edited: SourceFile,
        error: Option<&(usize, CompileError)>,
    ) -> Self {
        let line_count = |file: &SourceFile| file.line_at(file.text.len());
        let has_added_line = line_count(&edited) > line_count(&self.files.sources[edit.file]);
        let error_place = error.and_then(|(file, error)| {
            let path = text::one_line(&self.files.sources.get(*file)?.path);
            Some((path, self.original_line(*file, error.line)))
        });
        let mut draft = self.clone();
        draft.steps.push(Step {
            file: edit.file,
            shown: SourceEdit {
                file: text::one_line(&edited.path),
                line: self.original_line(edit.file, edit.line),
                description: text::one_line(&edit.description),
                source: quote_line(&edited, edit.line, 0)
                    .map(|place| place.source)
                    .unwrap_or_default(),
            },
            old_line: self.files.sources[edit.file]
                .line(edit.line)
                .unwrap_or_default()
                .to_owned(),
            new_line: edited.line(edit.line).unwrap_or_default().to_owned(),
            added_line: has_added_line.then_some(edit.line),
            error_place,
        });
        draft.files.sources[edit.file] = edited;
        draft
    }

    /// An added line has the number of the line that it was put above.
    pub fn original_line(&self, file: usize, line: usize) -> usize {
        let steps = self.steps.iter().rev().filter(|step| step.file == file);
        let added_lines = steps.filter_map(|step| step.added_line);
        added_lines.fold(line, |line, added| line - usize::from(line > added))
    }

    /// Returns its files with an empty line wherever a `later` draft has added one, so that the
    /// lines of the two have the same numbers.
    pub fn with_lines_of(&self, later: &Self) -> SubmittedFiles {
        let mut files = self.files.clone();
        for step in &later.steps[self.steps.len()..] {
            let file = &mut files.sources[step.file];
            if let Some(line) = step.added_line.and_then(|line| file.line_span(line)) {
                let (before, after) = file.text.split_at(line.start);
                *file = file.with_text(format!("{before}\n{after}"));
            }
        }
        files
    }

    /// Returns the edits in the order of their lines, without any two that undo each other.
    pub fn edits(&self) -> Vec<SourceEdit> {
        let mut kept: Vec<&Step> = Vec::new();
        for step in &self.steps {
            match kept.iter().position(|earlier| step.undoes(earlier)) {
                Some(index) => drop(kept.remove(index)),
                None => kept.push(step),
            }
        }
        let mut edits = Vec::from_iter(kept.iter().map(|step| step.shown.clone()));
        edits.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
        edits
    }

    /// Makes each edit the advice on the compiler's error that it removed.
    pub fn advise(&self, errors: &mut [Finding]) {
        for step in self.steps.iter().rev() {
            let is_its_error = |error: &&mut Finding| {
                let place = error
                    .place
                    .as_ref()
                    .map(|place| (place.file.clone(), place.line));
                error.course_file.is_none() && place.is_some() && place == step.error_place
            };
            if let Some(error) = errors.iter_mut().find(is_its_error) {
                error.advice = Some(step.shown.instruction());
            }
        }
    }

    /// Makes the results of this draft speak of the lines that the student has.
    pub fn restore_line_numbers(&self, graded: &mut GradedSubmission) {
        let index_of = |place: &SourceLocation| {
            let mut files = self.files.sources.iter();
            files.position(|file| text::one_line(&file.path) == place.file)
        };
        let sheet = &mut graded.sheet;
        let checks = sheet
            .criteria
            .iter_mut()
            .flat_map(|criterion| &mut criterion.checks);
        let findings = (checks.flat_map(|check| &mut check.findings))
            .chain(&mut sheet.compile_errors)
            .chain(graded.hidden.iter_mut().map(|hidden| &mut hidden.finding));
        for place in findings.filter_map(|finding| finding.place.as_mut()) {
            if let Some(file) = index_of(place) {
                place.line = self.original_line(file, place.line);
            }
        }
        for cause in &mut sheet.causes {
            if let Some(file) = index_of(&cause.place) {
                cause.place.line = self.original_line(file, cause.place.line);
                cause.last_line = self.original_line(file, cause.last_line);
            }
        }
    }
}
