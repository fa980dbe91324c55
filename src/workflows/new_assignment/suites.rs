//! Finds the test suites that lie among the files of a model answer.

use std::collections::BTreeSet;

use crate::languages::Language;
use crate::model::suite::FileRole;
use crate::support::blob::Files;
use crate::support::{paths, text};
use crate::syntax::constructs::words_in;
use crate::syntax::{SourceFile, mentions, path_words};

#[derive(Default)]
pub struct FoundSuites {
    /// The paths of each suite's files, starting with the one that has the tests.
    pub suites: Vec<Vec<String>>,
    pub files: Files,
}

/// Takes the test files out of `sources`, together with all that is there only for their sake.
pub fn take_from(
    sources: &mut Vec<SourceFile>,
    resources: &mut Files,
    language: &Language,
) -> FoundSuites {
    let syntax = language.features().suites;
    let roles = (syntax.roles)(sources, language);
    let is_for_tests = |file: &SourceFile| file.outline.is_unit_test || file.is_named_like_a_test();
    let mut tests = Vec::new();
    let mut helpers = Vec::new();
    for (file, role) in sources
        .iter()
        .zip(roles)
        .filter(|(file, _)| is_for_tests(file))
    {
        if role == FileRole::Tests {
            tests.push(file.clone())
        } else {
            helpers.push(file.clone())
        }
    }
    let mut found = FoundSuites::default();
    if tests.len() + helpers.len() == sources.len() {
        return found;
    }
    for test in &tests {
        let words: BTreeSet<&str> = words_in(&test.text).collect();
        let is_needed = |file: &&SourceFile| {
            let mut names = file
                .outline
                .exported_names()
                .flat_map(|name| words_in(name).next());
            file.path != test.path
                && ((syntax.is_reserved)(&file.path) || names.any(|name| words.contains(name)))
        };
        let used = Vec::from_iter(
            std::iter::once(test).chain(helpers.iter().chain(&tests).filter(is_needed)),
        );
        let named = mentions::file_names(used.iter().map(|file| file.text.as_str()));
        let data = resources.iter().filter(|(path, _)| {
            let is_named = named.contains(&paths::last_part(path).to_lowercase());
            (syntax.is_reserved)(path) || is_named && path_words::is_named_like_a_test(path)
        });
        let mut files = Vec::from_iter(
            used.iter()
                .map(|file| (file.path.clone(), file.text.as_str().into())),
        );
        files.extend(data.map(|(path, content)| (path.clone(), content.clone())));
        found
            .suites
            .push(files.iter().map(|(path, _)| path.clone()).collect());
        found.files.extend(files);
    }
    for (path, content) in resources
        .iter()
        .filter(|(path, _)| paths::ending(path) == "txt")
    {
        let file = language.parse(path.clone(), text::decode(content).0);
        if (syntax.roles)(&[file], language) == [FileRole::Embedded] {
            found.suites.push(vec![path.clone()]);
            found.files.insert(path.clone(), content.clone());
        }
    }
    sources.retain(|file| !found.files.contains_key(&file.path));
    resources.retain(|path, _| !found.files.contains_key(path));
    found
}
