//! Turns a compiler's errors into findings that a beginner can act on.

use super::{places, quote_line};
use crate::languages::advice::{CompileErrorInProject, Symptom};
use crate::model::build::CompileError;
use crate::model::results::{Finding, SourceLocation};
use crate::submission::project::{FileSet, Project};
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::constructs::words_in;

/// Later errors are mostly caused by the first few.
const MAX_ERRORS: usize = 4;
const MAX_MESSAGE_CHARS: usize = 600;
const RICH_TEXT_START: &str = "{\\rtf";

/// `files` are those that were compiled.
pub fn findings(errors: &[CompileError], files: &FileSet, project: &Project<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for error in errors {
        let finding = finding_for(error, files, project);
        if !findings
            .iter()
            .any(|earlier| says_the_same(earlier, &finding))
        {
            findings.push(finding);
        }
        if findings.len() == MAX_ERRORS {
            break;
        }
    }
    findings
}

/// An error with advice is the same mistake wherever it recurs.
fn says_the_same(earlier: &Finding, later: &Finding) -> bool {
    earlier.message == later.message && (earlier.advice.is_some() || earlier.place == later.place)
}

fn finding_for(error: &CompileError, files: &FileSet, project: &Project<'_>) -> Finding {
    let advice = project.language.advice();
    let index = project.file_built_as(files, &error.file);
    let whole_message = with_single_spaces(&error.message);
    let message = advice.tidy_compile_error(whole_message.clone());
    let file = index.map(|index| project.file(index));
    let is_in_supplied_file = index.is_some_and(|index| project.is_supplied(index));
    let located = CompileErrorInProject {
        message: &whole_message,
        course_file: file.filter(|_| is_in_supplied_file).map(SourceFile::name),
    };
    let mut finding = Finding::new(text::clip(&message, MAX_MESSAGE_CHARS));
    match file {
        // The student can neither see nor mend the course's file, so no line of it is shown.
        Some(file) if is_in_supplied_file => {
            finding.course_file = Some(text::one_line(file.name()));
            finding.place = class_named_in(&whole_message, project);
            finding.message = format!(
                "Your code does not fit {}, which the course supplies: {}",
                file.name(),
                finding.message
            );
        }
        Some(file) if file.text.starts_with(RICH_TEXT_START) => {
            let advice = "This file was saved as rich text. Save it as plain text, or use a programmer's editor.";
            return finding
                .at(quote_line(file, 1, 0))
                .advising(Some(advice.to_owned()));
        }
        Some(file) => finding.place = quote_line(file, error.line, error.column),
        None => {}
    }
    finding.advising(advice.advise(&Symptom::CompileError(located)))
}

/// Points to the student's class that a message names or, failing that, to their first file.
fn class_named_in(message: &str, project: &Project<'_>) -> Option<SourceLocation> {
    let mut own = project
        .classes()
        .filter(|found| !project.is_supplied(found.file_index));
    match own.find(|found| words_in(message).any(|word| word == found.class.name)) {
        Some(found) => quote_line(found.file, found.class.line, 0),
        None => places::start_of(project.own_files().first()?),
    }
}

fn with_single_spaces(message: &str) -> String {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = message.lines().map(squeeze).collect();
    lines.join("\n")
}
