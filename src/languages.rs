//! Everything that depends on a programming language.
//!
//! Each language has a folder, which exports one [`Definition`] that is listed in [`ALL`]. No code
//! outside that folder knows the language, except that intake skips every language's build output,
//! whatever the rubric's language is. `docs/architecture.md` says how to add one.

pub mod advice;
mod command;
mod definition;
pub mod features;
mod frames;
pub mod mending;
mod test_log;
pub mod toolchain;
pub mod vocabulary;
mod working_folder;

mod c;
mod c_family;
mod cpp;
mod java;
mod other;
mod python;
mod rust;

use crate::support::{paths, text};
pub use definition::{
    BuildStyle, Commands, Definition, Endings, Language, Settings, SettingsProblem,
};

/// Every language that a rubric can name, in the order in which messages list them.
pub static ALL: &[&Definition] = &[
    &java::DEFINITION,
    &rust::DEFINITION,
    &python::DEFINITION,
    &c::DEFINITION,
    &cpp::DEFINITION,
    &other::DEFINITION,
];

/// Returns the languages that need no `[toolchain]` in the rubric.
pub fn built_in() -> impl DoubleEndedIterator<Item = &'static Definition> {
    ALL.iter()
        .copied()
        .filter(|language| language.is_built_in())
}

/// Returns the language that a rubric calls `name`.
pub fn named(name: &str) -> Option<&'static Definition> {
    ALL.iter().copied().find(|language| language.name == name)
}

/// Returns the built-in language that a file is written in, by the ending of its name.
pub fn of_file(name: &str) -> Option<&'static Definition> {
    let extension = name.rsplit_once('.')?.1.to_lowercase();
    built_in().find(|language| language.extensions.contains(&extension.as_str()))
}

/// Returns the titles of the built-in languages that pass `test`, as a list for a message.
pub fn titles_where(test: impl Fn(&Definition) -> bool) -> String {
    let passing = built_in().filter(|language| test(language));
    text::list(passing.map(|language| language.title), "or")
}

/// Returns the titles of all built-in languages, as a list for a message.
pub fn built_in_titles() -> String {
    titles_where(|_| true)
}

/// Returns whether the file at `path` only tells some language's tools about a project.
pub fn is_project_file(path: &str) -> bool {
    let mut names = ALL.iter().flat_map(|language| language.project_files);
    names.any(|name| name.eq_ignore_ascii_case(paths::last_part(path)))
}

/// Returns whether the file at `path` is a compiled library of some language.
pub fn is_library(path: &str) -> bool {
    let ending = paths::ending(path);
    ALL.iter()
        .any(|language| language.library_extensions.contains(&ending.as_str()))
}

/// Parses `text` in the built-in language that `path` ends in.
#[cfg(test)]
pub fn test_file(path: &str, text: &str) -> crate::syntax::SourceFile {
    let language = Language::with_defaults(of_file(path).unwrap());
    language.parse(path.to_owned(), text.to_owned())
}

#[cfg(test)]
mod tests;
