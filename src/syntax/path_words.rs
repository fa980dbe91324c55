//! What the words in a source file's path say about the file.

use heck::ToSnakeCase;

use crate::support::paths;

const SET_ASIDE_WORDS: &[&str] = &[
    "backup", "backups", "bak", "copy", "old", "original", "starter", "template",
];

const TEST_WORDS: &[&str] = &[
    "benches", "conftest", "examples", "test", "tester", "testing", "tests", "unittest",
];

/// Returns whether the path shows that the student set the file, or a folder of it, aside.
pub fn is_set_aside(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|character: char| !character.is_alphabetic());
    words.any(|word| SET_ASIDE_WORDS.contains(&word))
}

/// Returns whether the file is in a folder such as `tests`, or has a name such as `StackTest`.
pub fn is_named_like_a_test(path: &str) -> bool {
    let name = paths::last_part(path).to_snake_case();
    let folders = paths::folder_part(path).to_lowercase();
    let name_words = name.split(|character: char| !character.is_alphabetic());
    name_words
        .chain(folders.split('/'))
        .any(|word| TEST_WORDS.contains(&word))
}

/// Returns how many folders one must go up, and then down, to get from one path to the other.
pub fn distance(from: &str, to: &str) -> (usize, usize) {
    let shared = paths::common_folder([from, to]).len();
    let folders_below = |path: &str| path[shared..].matches('/').count();
    (folders_below(from), folders_below(to))
}
