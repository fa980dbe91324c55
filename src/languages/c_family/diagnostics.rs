//! Reads what a C or C++ compiler and its linker say of a failed build.

use serde::Deserialize;

use crate::languages::command::messages;
use crate::languages::toolchain::BuildJob;
use crate::model::build::CompileError;
use crate::sandbox::CODE;
use crate::support::paths;
use crate::syntax::constructs::is_name_character;

/// One message in the JSON that gcc writes.
#[derive(Deserialize)]
struct Diagnostic {
    kind: String,
    message: String,
    #[serde(default)]
    locations: Vec<Location>,
    #[serde(default)]
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Location {
    caret: Position,
}

#[derive(Deserialize)]
struct Position {
    file: String,
    line: usize,
    /// This counts from 1, and is negative if it is not known.
    #[serde(default, rename = "byte-column")]
    byte_column: i64,
}

/// Returns the errors that gcc's JSON places in the submission.
pub fn from_json(output: &str, job: &BuildJob<'_>) -> Vec<CompileError> {
    let lists = output
        .lines()
        .filter_map(|line| serde_json::from_str::<Vec<Diagnostic>>(line).ok());
    let mut errors = Vec::new();
    for diagnostic in lists.flatten() {
        // gcc may file the later errors of a group under the first.
        let related = diagnostic
            .children
            .iter()
            .filter(|child| child.kind.ends_with("error"));
        for error in std::iter::once(&diagnostic).chain(related) {
            if error.kind.ends_with("error") && error.kind != "internal compiler error" {
                errors.extend(located(error, job));
            }
        }
    }
    errors
}

fn located(error: &Diagnostic, job: &BuildJob<'_>) -> Option<CompileError> {
    let position = &error.locations.first()?.caret;
    let file = own_path(&position.file, job)?;
    let text = String::from_utf8_lossy(&job.tree[&file]);
    let line = text
        .lines()
        .nth(position.line.saturating_sub(1))
        .unwrap_or_default();
    let before = usize::try_from(position.byte_column - 1)
        .ok()
        .and_then(|length| line.get(..length));
    Some(CompileError {
        column: before.map_or(0, |before| before.chars().count() + 1),
        line: position.line,
        message: error.message.clone(),
        file,
    })
}

/// Returns the errors that a compiler's plain text places in the submission. An error in a library's
/// template is placed at the line that uses the template.
pub fn from_text(output: &str, job: &BuildJob<'_>) -> Vec<CompileError> {
    let path_of = |named: &str| own_path(&format!("{CODE}/{named}"), job);
    let output = messages::without_code_folder(output);
    let mut errors = messages::located_errors(&output, std::iter::empty(), &path_of);
    let in_library = output
        .lines()
        .find_map(|line| Some(line.split_once(" error: ")?.1));
    for error in &mut errors {
        if error.message.starts_with("required from") {
            error.message = format!(
                "The library cannot be used in this way: {}",
                in_library.unwrap_or_default()
            );
        }
    }
    errors
}

/// Returns the linker's errors, each placed where its name is first used.
pub fn from_linker(output: &str, job: &BuildJob<'_>) -> Vec<CompileError> {
    let mut errors = Vec::new();
    for message in messages::linker_errors(output) {
        let mut error = CompileError::without_place(&message);
        let quoted = message.split_once('`').map_or("", |(_, rest)| rest);
        let full_name = quoted.split(['(', '\'', '[']).next().unwrap_or_default();
        let name = full_name.rsplit("::").next().unwrap_or_default();
        let is_in_line = |line: &str| {
            line.split(|character| !is_name_character(character))
                .any(|word| word == name)
        };
        for (path, text) in job.sources.iter().filter(|_| !name.is_empty()) {
            if let Some(index) = text.lines().position(is_in_line)
                && error.line == 0
            {
                error.file.clone_from(path);
                error.line = index + 1;
            }
        }
        errors.push(error);
    }
    errors
}

fn own_path(named: &str, job: &BuildJob<'_>) -> Option<String> {
    let path = paths::normalise(named.strip_prefix(CODE)?);
    job.tree.contains_key(&path).then_some(path)
}
