//! Reads the errors that a failed build wrote as text.

use regex::{Captures, Regex};

use super::Recipe;
use super::build_tools::{BuildFailure, FinishedStep};
use super::building::BuildRecord;
use crate::model::build::CompileError;
use crate::model::observation::Frame;
use crate::sandbox::CODE;
use crate::support::text;

/// Most compilers write `file:line:column: error: message`, or part of that.
const USUAL_ERROR_PATTERN: &str = concat!(
    r"(?m)^(?<file>[^:\n]+):(?<line>\d+):(?:(?<column>\d+):)? *",
    r"(?:(?:fatal )?error(?:\[\w+\])?: )?(?<message>.+)$",
);

/// The starts of messages that have a place but are no errors.
const REMARKS: &[&str] = &["note:", "warning", "help:"];

/// A linker's errors have no place, yet the source is to blame for these.
const LINKER_ERRORS: &[&str] = &[
    "undefined reference",
    "multiple definition",
    "undefined symbol",
    "duplicate symbol",
];

/// Signs that the machine is at fault, whatever else a tool's message says.
const MACHINE_FAILURE_SIGNS: &[&str] = &[
    "No space left",
    "Operation not permitted",
    "Cannot allocate",
    "cannot execute",
    "error while loading",
    "internal compiler error",
    "Resource temporarily unavailable",
    // This is how `make` says that a tool is not installed.
    "] Error 127",
];

/// Signs that something is missing. That is the machine's fault, unless the student asked for it.
const MISSING_THING_SIGNS: &[&str] = &[
    "Permission denied",
    "cannot find",
    "not found",
    "No such file",
];

/// A rubric's own build command that ended with an error.
pub struct FailedCommand<'a> {
    pub step: &'a FinishedStep,
    /// Whether the student may have written what the command does, as in a Makefile.
    pub follows_students_rules: bool,
    /// The recipes whose tools it may have used.
    pub recipes: &'a [&'a Recipe],
}

impl FailedCommand<'_> {
    /// `path_of` returns the path of a source file that the command names, or `None` for any other.
    pub fn explain(
        &self,
        path_of: &dyn Fn(&str) -> Option<String>,
        record: &BuildRecord,
    ) -> BuildFailure {
        let output = without_code_folder(&self.step.output);
        let patterns = self.recipes.iter().flat_map(|recipe| recipe.error_patterns);
        let errors = located_errors(&output, patterns.copied(), path_of);
        if !errors.is_empty() {
            return BuildFailure::Errors(errors);
        }
        if let Some(error) = linker_errors(&output).next() {
            return BuildFailure::Errors(vec![CompileError::without_place(error)]);
        }
        let own_signs = self.recipes.iter().flat_map(|recipe| recipe.failure_signs);
        let is_students_doing = self.follows_students_rules
            || record.tree_paths.keys().any(|path| output.contains(path));
        let is_fault = blames_the_machine(&output)
            || own_signs.into_iter().any(|sign| output.contains(sign))
            || !is_students_doing && MISSING_THING_SIGNS.iter().any(|sign| output.contains(sign));
        if is_fault {
            return BuildFailure::of_the_tool(&output);
        }
        let errors = vec![CompileError::without_place(text::excerpt(output.trim(), 8))];
        if self.follows_students_rules {
            let doubt = "`make` failed, though not at any line of the source.".to_owned();
            BuildFailure::Doubtful(errors, doubt)
        } else {
            BuildFailure::Errors(errors)
        }
    }
}

pub fn without_code_folder(output: &str) -> String {
    output.replace(&format!("{CODE}/"), "")
}

/// Returns whether the output of a failed tool, which points at no source line, shows that the
/// machine is at fault.
pub fn blames_the_machine(output: &str) -> bool {
    output.trim().is_empty()
        || MACHINE_FAILURE_SIGNS
            .iter()
            .any(|sign| output.contains(sign))
}

/// Chooses between the failure of the files that a program needs and that of all files. If the
/// former only fails to link, what it lacks is probably in a file that does not compile.
pub fn more_telling(of_needed: BuildFailure, of_all: BuildFailure) -> BuildFailure {
    if only_fails_to_link(&of_needed) && !only_fails_to_link(&of_all) {
        of_all
    } else {
        of_needed
    }
}

pub fn only_fails_to_link(failure: &BuildFailure) -> bool {
    let is_link_error = |error: &CompileError| linker_errors(&error.message).next().is_some();
    !failure.errors().is_empty() && failure.errors().iter().all(is_link_error)
}

/// Returns the errors that `output` places in source files. `own_patterns` are for those that are
/// not written in the usual way.
pub fn located_errors<'a>(
    output: &str,
    own_patterns: impl Iterator<Item = &'a str>,
    path_of: &dyn Fn(&str) -> Option<String>,
) -> Vec<CompileError> {
    let mut errors = Vec::new();
    for pattern in [USUAL_ERROR_PATTERN].into_iter().chain(own_patterns) {
        let pattern = Regex::new(pattern).expect("the pattern is fixed");
        for found in pattern.captures_iter(output) {
            let message = &found["message"];
            let is_remark = REMARKS.iter().any(|start| message.starts_with(start));
            if let Some(file) = path_of(&found["file"])
                && !is_remark
            {
                errors.push(CompileError {
                    file,
                    line: number_in(&found, "line"),
                    column: number_in(&found, "column"),
                    message: message.to_owned(),
                });
            }
        }
    }
    errors
}

/// Returns the stack frame in a match that has the groups `file` and `line`.
pub fn frame_in(found: &Captures<'_>) -> Frame {
    Frame {
        file: found["file"].to_owned(),
        line: number_in(found, "line"),
        method: String::new(),
    }
}

fn number_in(found: &Captures<'_>, group: &str) -> usize {
    let digits = found.name(group).map_or("", |digits| digits.as_str());
    digits.parse().unwrap_or(0)
}

/// Returns each of the linker's complaints about the source, without the object files that it names.
pub fn linker_errors(output: &str) -> impl Iterator<Item = String> {
    output.lines().filter_map(|line| {
        // Apple's linker lists each missing name on a line of its own.
        if let Some(quoted) = line.trim().strip_suffix(", referenced from:") {
            let name = quoted.trim_matches('"');
            let name = name.strip_prefix('_').unwrap_or(name);
            return Some(format!("undefined reference to `{name}'"));
        }
        let start = LINKER_ERRORS.iter().find_map(|sign| line.find(sign))?;
        line[start..].split("; ").next().map(str::to_owned)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linker_is_understood() {
        let cases = [
            (
                "a.c:(.text+0x1): undefined reference to `twice'",
                "undefined reference to `twice'",
            ),
            (
                "ld: b.o: multiple definition of `f'; a.o: first defined here",
                "multiple definition of `f'",
            ),
            (
                "ld.lld: error: undefined symbol: twice",
                "undefined symbol: twice",
            ),
            (
                "Undefined symbols for architecture arm64:\n  \"_twice\", referenced from:\n\
                 _main in a.o\nld: symbol(s) not found for architecture arm64",
                "undefined reference to `twice'",
            ),
        ];
        for (output, error) in cases {
            assert_eq!(Vec::from_iter(linker_errors(output)), [error]);
        }
    }
}
