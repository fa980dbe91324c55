//! Finds the files that a text may be naming. It needs no grammar, so it also reads a Makefile or a
//! language that is not built in. It finds much that is no file's name, which does no harm to a
//! caller that looks for the names of real files.

use std::collections::BTreeSet;

use crate::support::paths;

const MAX_PATH_BYTES: usize = 250;

/// Returns whatever is between quotes in `text`, and each of its words, with `/` between folders.
pub fn paths(text: &str) -> impl Iterator<Item = String> {
    paths_as_written(text).map(|path| path.replace('\\', "/"))
}

/// Returns the same, with the backslashes that a program for Windows may have between folders.
pub fn paths_as_written(text: &str) -> impl Iterator<Item = String> {
    let quoted = text.split(['"', '\'', '\n']);
    let words =
        text.split(|character: char| character.is_whitespace() || "\"'<>(),;".contains(character));
    quoted
        .chain(words)
        .filter(|piece| (1..=MAX_PATH_BYTES).contains(&piece.len()))
        .map(|piece| piece.replace("\\\\", "\\"))
}

/// Returns the last part of each such path in the `texts`, in lower case.
pub fn file_names<'a>(texts: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    let all = texts.into_iter().flat_map(paths);
    all.map(|path| paths::last_part(&path).to_lowercase())
        .collect()
}
