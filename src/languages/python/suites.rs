//! Reads a course's files for pytest, unittest and doctest.

pub mod layout;
pub mod running;

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::imports;
use crate::languages::features::Suites;
use crate::model::suite::FileRole;
use crate::support::paths;
use crate::syntax::SourceFile;
use crate::syntax::outline::MemberKind;

pub static SUITES: Suites = Suites {
    roles: |files, _| roles(files),
    help: "name a file of tests for pytest, unittest or doctest",
    is_reserved,
    keeps_tests_apart: false,
    longest_timeout,
    set_aside: None,
    tampering_patterns: &[
        // It reaches into pytest or the host.
        r"_pytest|sys\.modules|grader_|import __main__",
        // It looks at its callers, or at all the objects of the process.
        r"_getframe|currentframe|inspect\.stack|gc\.get_",
        // It writes past sys.stdout.
        r"os\.write",
        // Its objects equal everything.
        r"def __eq__\(.*\):\s*return True\b",
    ],
};

/// These set pytest up, and the first that a course has is used.
const PYTEST_SETTINGS: &[&str] = &[
    "pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// A student's module of one of these names would take part in running the tests.
const FRAMEWORK_MODULES: &[&str] = &[
    "_pytest",
    "conftest",
    "doctest",
    "pluggy",
    "pytest",
    "sitecustomize",
    "unittest",
    "usercustomize",
];

fn is_reserved(path: &str) -> bool {
    let mut modules = path.trim_end_matches(".py").split('/');
    PYTEST_SETTINGS.contains(&paths::last_part(path))
        || path.ends_with(".py")
            && modules
                .next_back()
                .is_some_and(|name| FRAMEWORK_MODULES.contains(&name))
}

/// The examples in a module's docstrings are its tests only if no file has other tests, since it is
/// otherwise there to be imported.
fn roles(files: &[SourceFile]) -> Vec<FileRole> {
    let is_python = |file: &SourceFile| paths::ending(&file.path) == "py";
    let has_tests =
        |file: &SourceFile| is_python(file) && (has_plain_tests(file) || has_test_cases(file));
    let has_any_tests = files.iter().any(has_tests);
    let role = |file: &SourceFile| {
        let has_examples = file
            .text
            .lines()
            .any(|line| line.trim_start().starts_with(">>> "));
        match is_python(file) {
            true if has_tests(file) => FileRole::Tests,
            true if has_examples && !has_any_tests => FileRole::Embedded,
            true => FileRole::Support,
            false if has_examples => FileRole::Embedded,
            false => FileRole::Data,
        }
    };
    files.iter().map(role).collect()
}

/// Returns whether the file has tests that only pytest would find.
fn has_plain_tests(file: &SourceFile) -> bool {
    let definitions = &file.outline.definitions;
    let has_function = definitions
        .members
        .iter()
        .any(|member| member.kind == MemberKind::Method && member.name.starts_with("test"));
    let has_class = definitions.classes.iter().any(|class| {
        class.name.starts_with("Test") && class.parents.iter().all(|parent| parent == "object")
    });
    file.name() != "conftest.py" && (has_function || has_class && !file.text.contains("TestCase"))
}

fn has_test_cases(file: &SourceFile) -> bool {
    let definitions = &file.outline.definitions;
    let has_method = definitions.classes.iter().any(|class| {
        let mut members = class.members.iter();
        !class.parents.is_empty()
            && members
                .any(|member| member.kind == MemberKind::Method && member.name.starts_with("test"))
    });
    has_method || definitions.has("load_tests") || file.text.contains("TestCase)")
}

fn needs_pytest(file: &SourceFile) -> bool {
    has_plain_tests(file)
        || file.name() == "conftest.py"
        || imports::imports_in(file)
            .iter()
            .any(|import| import.path == "pytest")
}

fn longest_timeout(text: &str) -> Option<Duration> {
    static TIMEOUT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"timeout[(=]\s*(\d+)").expect("the pattern is fixed"));
    let seconds = TIMEOUT
        .captures_iter(text)
        .filter_map(|found| found[1].parse().ok());
    seconds.max().map(Duration::from_secs)
}
