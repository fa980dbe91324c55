//! Reads the errors that a failed build wrote.

use regex::{Captures, Regex};

use super::Recipe;
use crate::model::build::{CompileError, Sources};
use crate::model::observation::Frame;
use crate::sandbox::CODE;
use crate::support::error::Fault;
use crate::support::text;

/// Most compilers write `file:line:column: error: message`, or part of that.
const USUAL_ERROR_PATTERN: &str = concat!(
    r"(?m)^(?<file>[^:\n]+):(?<line>\d+):(?:(?<column>\d+):)? *",
    r"(?:(?:fatal )?error(?:\[\w+\])?: )?(?<message>.+)$",
);

/// The starts of messages that have a place but are no errors.
const REMARKS: &[&str] = &["note:", "warning", "help:"];

/// A linker's errors have no place, yet the source is to blame for these.
const LINKER_ERRORS: &[&str] = &["undefined reference", "multiple definition"];

/// Signs that the toolchain or the machine is at fault, in a message that points at no source line.
const FAILURE_SIGNS: &[&str] = &[
    "No space left",
    "Permission denied",
    "Operation not permitted",
    "Cannot allocate",
    "cannot execute",
    "cannot find",
    "error while loading",
    "internal compiler error",
    "not found",
    "No such file",
    "Resource temporarily unavailable",
];

/// Returns the errors in the `output` of a failed build. It is a fault if the source cannot be to
/// blame.
pub fn compile_errors(
    output: &str,
    sources: &Sources,
    recipes: &[&Recipe],
) -> Result<Vec<CompileError>, Fault> {
    let output = output.replace(&format!("{CODE}/"), "");
    let errors = located_errors(&output, sources, recipes);
    if !errors.is_empty() {
        return Ok(errors);
    }
    let message = match output.lines().find_map(linker_error) {
        Some(message) => message.to_owned(),
        None if is_tool_failure(&output, recipes) => {
            let start = text::excerpt(output.trim(), 3);
            return Err(Fault(format!(
                "the build failed for a reason outside the source: {start}"
            )));
        }
        None => text::excerpt(output.trim(), 8),
    };
    Ok(vec![CompileError {
        file: String::new(),
        line: 0,
        column: 0,
        message,
    }])
}

fn located_errors(output: &str, sources: &Sources, recipes: &[&Recipe]) -> Vec<CompileError> {
    let own_patterns = recipes.iter().flat_map(|recipe| recipe.error_patterns);
    let mut errors = Vec::new();
    for pattern in [&USUAL_ERROR_PATTERN].into_iter().chain(own_patterns) {
        let pattern = Regex::new(pattern).expect("the pattern is fixed");
        errors.extend(pattern.captures_iter(output).map(|found| error_in(&found)));
    }
    errors.retain(|error| {
        let is_remark = REMARKS.iter().any(|start| error.message.starts_with(start));
        sources.contains_key(&error.file) && !is_remark
    });
    errors
}

fn error_in(found: &Captures<'_>) -> CompileError {
    CompileError {
        file: found["file"].trim_start_matches("./").to_owned(),
        line: number_in(found, "line"),
        column: number_in(found, "column"),
        message: found["message"].to_owned(),
    }
}

/// Returns the stack frame in a match that has the groups `file` and `line`.
pub fn frame_in(found: &Captures<'_>) -> Frame {
    let file_name = found["file"].rsplit(['/', '\\']).next();
    Frame {
        file: file_name.unwrap_or_default().to_owned(),
        line: number_in(found, "line"),
        method: String::new(),
    }
}

fn number_in(found: &Captures<'_>, group: &str) -> usize {
    let digits = found.name(group).map_or("", |digits| digits.as_str());
    digits.parse().unwrap_or(0)
}

fn linker_error(line: &str) -> Option<&str> {
    let start = LINKER_ERRORS.iter().find_map(|sign| line.find(sign))?;
    Some(&line[start..])
}

fn is_tool_failure(output: &str, recipes: &[&Recipe]) -> bool {
    let own_signs = recipes.iter().flat_map(|recipe| recipe.failure_signs);
    let mut signs = FAILURE_SIGNS.iter().chain(own_signs);
    output.trim().is_empty() || signs.any(|sign| output.contains(sign))
}
