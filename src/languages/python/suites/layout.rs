//! Plans the working folder in which tests run. It looks as the course's own would: the test files
//! at their paths, and the student's project around them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{PYTEST_SETTINGS, needs_pytest};
use crate::languages::toolchain::{BuildJob, SuiteJob};
use crate::model::suite::{FileRole, TESTS_FOLDER};
use crate::support::blob::Files;
use crate::support::paths;
use crate::syntax::constructs::words_in;

/// Returns the test files, and the plan that `host/grader_tests.py` follows.
pub fn files_for_running(job: &BuildJob<'_>, suite: &SuiteJob) -> Files {
    let mut files = Files::new();
    // This has the path below the code folder of each file to copy, by its path in the working folder.
    let mut copies = BTreeMap::new();
    let root = project_root(job, suite);
    for path in job
        .tree
        .keys()
        .filter(|path| job.language.is_source(path) && !suite.has_source(path))
    {
        if let Some(relative) = path
            .strip_prefix(root)
            .filter(|relative| !makes_tests_a_package(relative, suite))
        {
            copies.insert(relative.to_owned(), path.clone());
        }
    }
    for file in suite
        .files
        .iter()
        .filter(|file| file.role != FileRole::Data)
    {
        let place = format!("{TESTS_FOLDER}{}", file.path);
        files.insert(place.clone(), file.content.clone());
        if file.role.joins_project() {
            copies.insert(file.path.clone(), place);
        }
    }
    let paths_with = |role| {
        Vec::from_iter(
            suite
                .files
                .iter()
                .filter(|file| file.role == role)
                .map(|file| &file.path),
        )
    };
    let mut sources = suite.files.iter().filter(|file| file.role.joins_project());
    let uses_pytest = sources.any(|file| {
        let parsed = job
            .language
            .parse(file.path.clone(), file.text().into_owned());
        needs_pytest(&parsed)
    });
    let data_paths = paths_with(FileRole::Data);
    let data_named = |name: &&str| {
        data_paths
            .iter()
            .find(|path| paths::last_part(path) == *name)
    };
    let plan = json!({
        "copies": copies,
        "imported": Vec::from_iter(job.sources.keys().filter(|path| !suite.has_source(path))),
        "tests": paths_with(FileRole::Tests),
        "examples": paths_with(FileRole::Embedded),
        "uses_pytest": uses_pytest,
        "settings": PYTEST_SETTINGS.iter().find_map(data_named),
    });
    files.insert(".grader/plan.json".to_owned(), plan.to_string().into());
    files
}

/// Returns the folder of the code under test, or the one above the packages that the tests name.
fn project_root<'a>(job: &'a BuildJob<'_>, suite: &SuiteJob) -> &'a str {
    let texts = Vec::from_iter(
        suite
            .files
            .iter()
            .filter(|file| file.role != FileRole::Data)
            .map(|file| file.text()),
    );
    let words: BTreeSet<&str> = texts.iter().flat_map(|text| words_in(text)).collect();
    let tested = Vec::from_iter(
        job.sources
            .keys()
            .filter(|path| !job.supplied.contains(path)),
    );
    let mut root = paths::common_folder(tested.iter().map(|path| path.as_str()));
    while let Some(folder) = root.strip_suffix('/') {
        // A folder that is named after its own module is only a wrapper, unless it is a package.
        let name = paths::last_part(folder);
        let is_wrapper = job.tree.contains_key(&format!("{root}{name}.py"))
            && !job.tree.contains_key(&format!("{root}__init__.py"));
        if !words.contains(name) || is_wrapper {
            break;
        }
        root = paths::folder_part(folder);
    }
    root
}

/// A student's `__init__.py` beside a test file would change how that is imported.
fn makes_tests_a_package(path: &str, suite: &SuiteJob) -> bool {
    let mut tests = suite
        .files
        .iter()
        .filter(|file| file.role == FileRole::Tests);
    path == "__init__.py"
        || paths::last_part(path) == "__init__.py"
            && tests.any(|file| paths::folder_part(&file.path) == paths::folder_part(path))
}
