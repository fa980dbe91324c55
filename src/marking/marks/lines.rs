//! Finds the lines that a comment is about, in work that may have changed since it was written.

use super::SavedLineComment;
use crate::model::results::{LineComment, ScoreSheet};
use crate::support::text;

/// Returns the comment at the place where its code is now. That is the old place if the code is
/// still there, and otherwise the only place that has it. Indentation is ignored.
pub fn place(saved: &SavedLineComment, sheet: &ScoreSheet) -> LineComment {
    let mut comment = LineComment {
        file: text::one_line(&saved.file),
        first_line: saved.first_line,
        last_line: saved.last_line,
        comment: text::printable(&saved.comment),
        code: text::printable(&saved.code),
        outdated: false,
    };
    let wanted = Vec::from_iter(saved.code.split('\n').map(str::trim));
    let is_in_place = sheet.sources.get(&saved.file).is_some_and(|source| {
        let from_first = source.lines().skip(saved.first_line.saturating_sub(1));
        from_first
            .take(wanted.len())
            .map(str::trim)
            .eq(wanted.iter().copied())
    });
    // Work that could not be graded has no sources to look in.
    if is_in_place || sheet.work.is_empty() {
        return comment;
    }
    let mut places = Vec::new();
    for (file, source) in sheet.sources.iter() {
        // The same line in another file is other code, unless the file has been renamed.
        if *file != saved.file && sheet.sources.contains_key(&saved.file) {
            continue;
        }
        let lines = Vec::from_iter(source.lines().map(str::trim));
        let numbered = lines.windows(wanted.len()).zip(1..);
        places.extend(
            numbered
                .filter(|(found, _)| *found == wanted)
                .map(|(_, line)| (file, line)),
        );
    }
    match places[..] {
        [(file, line)] => {
            comment.file.clone_from(file);
            comment.first_line = line;
            comment.last_line = line + wanted.len() - 1;
        }
        _ => comment.outdated = true,
    }
    comment
}
