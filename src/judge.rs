//! Turns source and observations into verdicts. It is pure: it runs nothing and reads no file. Only
//! [`score`] knows about points.

mod advice;
mod ancestry;
pub mod behaviour;
mod case_run;
pub mod causes;
pub mod compiling;
mod constructs;
mod declare;
mod diff;
pub mod drawing;
pub mod endings;
pub mod file_spelling;
mod findings;
mod formula;
pub mod places;
mod presentation;
pub mod score;
pub mod suite;
#[cfg(test)]
mod tests;
pub mod transcript;
mod verdict;

use crate::rubric::{Rubric, SourceCheck};
use crate::submission::project::{FileSet, Project};
pub use case_run::CaseRun;
pub use findings::{no_entry_point, no_such_class, nothing_handed_in, quote_line};
pub use verdict::{Outcome, Verdict};

/// The code that a check ran.
#[derive(Clone, Copy)]
pub struct TestedCode<'a> {
    pub project: &'a Project<'a>,
    /// The files of the project that were compiled for the check.
    pub files: &'a FileSet,
}

/// Judges a check that only reads the source. `program` is its criterion's program, if that has
/// one.
pub fn source_check(
    check: &SourceCheck,
    program: Option<&str>,
    rubric: &Rubric,
    project: &Project<'_>,
) -> Verdict {
    let files = match (check, program) {
        // A rubric may ask for something in the student's own unit tests.
        (SourceCheck::Declare(_) | SourceCheck::Require { .. }, None) => {
            project.own_files().iter().collect()
        }
        _ => project.files_in_scope(program),
    };
    // With nothing handed in, no rule is broken, but nothing is earned either.
    if files.is_empty() {
        return Verdict::absent(nothing_handed_in(program));
    }
    match check {
        SourceCheck::Declare(declaration) => declare::judge(declaration, &files, rubric, project),
        SourceCheck::Forbid { constructs, flag } => constructs::forbid(constructs, flag, &files),
        SourceCheck::Require { constructs, within } => {
            constructs::require(constructs, within.as_deref(), &files, rubric)
        }
        SourceCheck::Formula(formula) => formula::judge(formula, &files, rubric, project),
        SourceCheck::Filenames => presentation::file_names(program, project),
        SourceCheck::Header { items, read } => presentation::header(items, *read, &files, rubric),
        SourceCheck::Indentation(read) => presentation::indentation(*read, &files),
        SourceCheck::Identifiers(read) => presentation::identifiers(*read, &files, project),
        SourceCheck::Comments(read) => presentation::comments(*read, &files, rubric),
    }
}
