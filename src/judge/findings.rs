//! The findings that several kinds of check share, and the source line that a finding points to.

use crate::model::results::{Finding, SourceLocation};
use crate::submission::project::Project;
use crate::support::text;
use crate::syntax::SourceFile;

const MAX_LINE_CHARS: usize = 160;
/// A very long line is shown from this many characters before the column.
const CHARS_BEFORE_COLUMN: usize = 100;

pub fn nothing_handed_in(program: Option<&str>) -> Finding {
    match program {
        Some(program) => Finding::new(format!("`{program}` was not handed in.")),
        None => Finding::new("No source file was handed in."),
    }
}

/// Says that there is no class `name`, and points to a class or a module of almost that name.
pub fn no_such_class(name: &str, project: &Project<'_>) -> Finding {
    let mut declared: Vec<(&str, &SourceFile, usize)> = Vec::new();
    for file in project.own_files() {
        declared.extend(
            file.outline
                .module
                .as_deref()
                .map(|module| (module, file, 1)),
        );
        for class in file.outline.all_classes() {
            declared.push((&class.name, file, class.line));
        }
    }
    let finding = Finding::new(format!("There is no class `{name}`."));
    let nearest = text::nearest(name, declared.iter().map(|(name, ..)| *name));
    let Some((near, file, line)) = declared.iter().find(|(name, ..)| Some(*name) == nearest) else {
        return finding;
    };
    let advice =
        format!("Yours is called `{near}`. Rename it: spelling and capital letters must match.");
    finding
        .at(quote_line(file, *line, 0))
        .advising(Some(advice))
}

/// Says that `program`, or the submission as a whole, has nothing to run. It also returns a reason
/// for a person to look, if there is one.
pub fn no_entry_point(program: Option<&str>, project: &Project<'_>) -> (Finding, Option<String>) {
    let files = project.files_in_scope(program);
    let language = project.language;
    let description = language
        .advice()
        .describe_no_entry_point(&files, &language.settings);
    let finding = Finding::new(description.message);
    match description.near_miss {
        Some(near) => {
            let place = quote_line(near.file, near.line, 0);
            (finding.at(place).advising(Some(near.advice)), near.doubt)
        }
        None => (finding, None),
    }
}

/// Quotes a line of `file`. `column` counts from 1, and is 0 if it is not known.
pub fn quote_line(file: &SourceFile, line: usize, column: usize) -> Option<SourceLocation> {
    let whole = file.line(line)?.replace('\t', " ");
    let indentation = whole
        .chars()
        .take_while(|character| *character == ' ')
        .count();
    let start = indentation.max(column.saturating_sub(CHARS_BEFORE_COLUMN));
    let shown: String = whole.chars().skip(start).collect();
    let caret = column.checked_sub(start + 1).map(|length| {
        let before: String = shown.chars().take(length).collect();
        text::printable(&before).chars().count()
    });
    Some(SourceLocation {
        file: text::one_line(&file.path),
        line,
        source: text::printable(&text::clip(shown.trim_end(), MAX_LINE_CHARS)),
        caret,
    })
}
