//! Turns a compiler's errors into findings that a beginner can act on.

use super::quote_line;
use crate::languages::advice::{CompileErrorInProject, Symptom};
use crate::model::build::CompileError;
use crate::model::results::Finding;
use crate::submission::project::{FileSet, Project};
use crate::support::text;

/// Later errors are mostly caused by the first few.
const MAX_ERRORS: usize = 4;
const MAX_MESSAGE_CHARS: usize = 600;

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

/// Where there is advice, following it once mends the error wherever it occurs.
fn says_the_same(earlier: &Finding, later: &Finding) -> bool {
    earlier.message == later.message && (earlier.advice.is_some() || earlier.place == later.place)
}

fn finding_for(error: &CompileError, files: &FileSet, project: &Project<'_>) -> Finding {
    let advice = project.language.advice();
    let index = project.file_built_as(files, &error.file);
    let message = advice.tidy_compile_error(with_single_spaces(&error.message));
    let located = CompileErrorInProject {
        message: &message,
        file: index.map(|index| project.file(index)),
        line: error.line,
        is_in_supplied_file: index.is_some_and(|index| project.is_supplied(index)),
        own_files: project.own_files(),
    };
    let mut finding = Finding::new(text::clip(&message, MAX_MESSAGE_CHARS));
    match located.file {
        // The student can neither see nor mend the course's file, so no line of it is shown.
        Some(file) if located.is_in_supplied_file => {
            finding.message = format!(
                "Your code does not fit {}, which the course supplies: {}",
                file.name(),
                finding.message
            );
        }
        Some(file) => finding.place = quote_line(file, error.line, error.column),
        None => {}
    }
    finding.advising(advice.advise(&Symptom::CompileError(located)))
}

fn with_single_spaces(message: &str) -> String {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = message.lines().map(squeeze).collect();
    lines.join("\n")
}
