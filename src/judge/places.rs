//! Finds the place in the student's code that a finding is about, where it has no exact line.

use tree_sitter::Node;

use super::verdict::FunctionName;
use super::{Outcome, TestedCode, Verdict, quote_line};
use crate::model::results::{DiffSide, Finding, SourceLocation};
use crate::rubric::{Check, CheckKind, Criterion, SourceCheck};
use crate::submission::project::Project;
use crate::syntax::{SourceFile, tree};

/// A shorter literal could be in a line of output by chance.
const MIN_LITERAL_BYTES: usize = 6;

/// Gives each finding that has no place the heading of what its check is about.
pub fn fill_in(verdict: &mut Verdict, criterion: &Criterion, check: &Check, project: &Project<'_>) {
    let are_all_placed = verdict
        .findings
        .iter()
        .all(|finding| finding.place.is_some());
    // A check that was not tried has found nothing in the code.
    if are_all_placed || verdict.outcome == Outcome::Pending {
        return;
    }
    // A summary of further findings is about no one place.
    let is_about_source = matches!(check.kind, CheckKind::Source(_));
    let has_summary = is_about_source
        && !matches!(check.kind, CheckKind::Source(SourceCheck::Declare(_)))
        && verdict.findings[0].place.is_some();
    if has_summary {
        return;
    }
    let function = verdict.suspects.under_test.as_ref();
    let place = function
        .and_then(|function| heading_of(function, project))
        .or_else(|| home_of(criterion, check, project));
    for finding in verdict
        .findings
        .iter_mut()
        .filter(|finding| finding.place.is_none())
    {
        finding.place.clone_from(&place);
    }
}

fn home_of(criterion: &Criterion, check: &Check, project: &Project<'_>) -> Option<SourceLocation> {
    let program = criterion.program.as_deref();
    let class = match &check.kind {
        CheckKind::Compiles { class } => class.as_deref(),
        CheckKind::Source(SourceCheck::Declare(declaration)) => declaration.class.as_deref(),
        CheckKind::Behaviour(behaviour) => behaviour.classes().first().copied(),
        _ => None,
    };
    let files = project.files_in_scope(program);
    let is_in_scope = |file: &SourceFile| files.iter().any(|own| std::ptr::eq(*own, file));
    if let Some(found) = class
        .and_then(|name| project.class(name))
        .filter(|found| is_in_scope(found.file))
    {
        return quote_line(found.file, found.class.line, 0);
    }
    let entry = project
        .entry(program)
        .map(|entry| project.file(entry.file_index));
    let file = entry
        .filter(|file| is_in_scope(file))
        .or(files.first().copied())?;
    let main = file
        .functions()
        .find(|(name, _)| *name == "main")
        .filter(|_| !matches!(check.kind, CheckKind::Source(_)));
    match main {
        Some((_, main)) => quote_heading(file, main),
        None => start_of(file),
    }
}

/// Returns the line of a file's first class or, failing that, its first line with any text.
pub fn start_of(file: &SourceFile) -> Option<SourceLocation> {
    let first_text = file.line_at(file.text.len() - file.text.trim_start().len());
    quote_line(
        file,
        file.outline
            .classes
            .first()
            .map_or(first_text, |class| class.line),
        0,
    )
}

pub fn definition_of<'a>(
    function: &FunctionName,
    project: &'a Project<'_>,
) -> Option<(&'a SourceFile, Node<'a>)> {
    let file = project
        .own_files()
        .iter()
        .find(|file| file.path == function.file)?;
    let (_, node) = file.functions().find(|(name, _)| *name == function.name)?;
    Some((file, node))
}

pub fn heading_of(function: &FunctionName, project: &Project<'_>) -> Option<SourceLocation> {
    let (file, node) = definition_of(function, project)?;
    quote_heading(file, node)
}

fn quote_heading(file: &SourceFile, function: Node<'_>) -> Option<SourceLocation> {
    let name = (file.syntax().grammar()?.function_name)(function)?;
    quote_line(file, tree::line_of(name), 0)
}

impl<'a> TestedCode<'a> {
    pub(super) fn own_files(self) -> impl Iterator<Item = &'a SourceFile> {
        let own = self
            .files
            .indexes()
            .filter(|index| !self.project.is_supplied(*index));
        own.map(|index| self.project.file(index))
    }

    /// Returns the student's function of this name, if there is only one.
    pub(super) fn function_named(self, name: &str) -> Option<FunctionName> {
        let mut found = Vec::new();
        for file in self.own_files() {
            let namesakes = file.functions().filter(|(own, _)| *own == name);
            found.extend(namesakes.map(|_| FunctionName::new(&file.path, name)));
        }
        found.pop().filter(|_| found.is_empty())
    }

    /// Returns the outermost function that holds `place`.
    pub(super) fn function_at(self, place: &SourceLocation) -> Option<FunctionName> {
        let file = self.own_files().find(|file| file.path == place.file)?;
        let around = file.functions().find(|(_, node)| {
            (tree::line_of(*node)..=node.end_position().row + 1).contains(&place.line)
        });
        Some(FunctionName::new(
            &file.path,
            around.map_or("", |(name, _)| name),
        ))
    }

    /// Returns the places where the tested programs start.
    pub(super) fn starting_points(self) -> Vec<FunctionName> {
        let mut programs = self.project.files_of(self.files);
        programs.retain(|file| !file.outline.entry_points.is_empty());
        let starts = programs
            .iter()
            .flat_map(|file| ["", "main"].map(|name| FunctionName::new(&file.path, name)));
        starts.collect()
    }

    /// Returns the line with the literal that makes up most of the first wrong line of output, if only
    /// one line has it. The second value says whether the literal is itself what is wrong.
    pub(super) fn line_that_printed(self, finding: &Finding) -> Option<(SourceLocation, bool)> {
        let first_on = |side: DiffSide| {
            let line = finding.diff.iter().find(|line| line.side == side)?;
            Some(String::from_iter(
                line.parts.iter().map(|part| part.text.replace('·', " ")),
            ))
        };
        let (actual, expected) = (first_on(DiffSide::Actual)?, first_on(DiffSide::Expected));
        let mut literals = Vec::new();
        for file in self.own_files() {
            literals.extend(
                file.syntax()
                    .string_literals(file)
                    .into_iter()
                    .map(|text| (text, file)),
            );
        }
        let printed = (literals.iter().map(|(text, _)| text.trim()))
            .filter(|text| text.len() >= MIN_LITERAL_BYTES && actual.contains(text))
            .max_by_key(|text| text.len())?;
        let [(_, file)] =
            Vec::from_iter(literals.iter().filter(|(text, _)| text.trim() == printed))[..]
        else {
            return None;
        };
        let [(offset, _)] = Vec::from_iter(file.text.match_indices(printed))[..] else {
            return None;
        };
        let can_be_printed = |expected: String| {
            literals
                .iter()
                .any(|(text, _)| text.contains(expected.trim()))
        };
        let is_miswritten =
            printed == actual.trim() && expected.is_some_and(|expected| !can_be_printed(expected));
        Some((quote_line(file, file.line_at(offset), 0)?, is_miswritten))
    }
}
