//! Reads a course's JUnit files.

pub mod assertions;
mod set_aside;

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::languages::features::Suites;
use crate::model::suite::FileRole;
use crate::support::paths;
use crate::syntax::SourceFile;

pub static SUITES: Suites = Suites {
    roles: |files, _| files.iter().map(|file| role_of(file, files)).collect(),
    help: "name the source of a test class for JUnit 4 or 5",
    is_reserved,
    keeps_tests_apart: false,
    longest_timeout,
    set_aside: Some(set_aside::set_aside),
    tampering_patterns: &[
        // It reaches past `private`, or past System.out to the real stream.
        r"setAccessible|FileDescriptor|sun\.misc",
        // It names the host's classes or threads.
        r#""grader[.-]|\bgrader\.[A-Z]"#,
        // It puts its own code in place of JUnit's or the host's.
        r"package\s+(org\.junit|grader)\b|class\s+Assert(ions)?\b",
        // Its objects equal everything.
        r"\bequals\(\s*Object\s+\w+\s*\)\s*\{\s*return\s+true\s*;",
    ],
};

/// A student's class of one of these names would hide JUnit's from a test that imports with `*`.
const FRAMEWORK_CLASSES: &[&str] = &[
    "After",
    "AfterAll",
    "AfterEach",
    "Assert",
    "Assertions",
    "Assume",
    "Assumptions",
    "Before",
    "BeforeAll",
    "BeforeEach",
    "Matchers",
    "Test",
];

fn is_reserved(path: &str) -> bool {
    let name = paths::last_part(path);
    name == "junit-platform.properties"
        || path.contains("META-INF/")
        || name
            .strip_suffix(".java")
            .is_some_and(|class| FRAMEWORK_CLASSES.contains(&class))
}

/// A class may have all its tests from one that it extends, so it counts if any file uses JUnit.
fn role_of(file: &SourceFile, all: &[SourceFile]) -> FileRole {
    let uses_junit = |file: &SourceFile| {
        file.text.contains("org.junit.") || file.text.contains("junit.framework.")
    };
    let has_parent = file
        .outline
        .classes
        .iter()
        .any(|class| !class.parents.is_empty());
    if paths::ending(&file.path) != "java" {
        FileRole::Data
    } else if uses_junit(file) || has_parent && all.iter().any(uses_junit) {
        FileRole::Tests
    } else {
        FileRole::Support
    }
}

fn longest_timeout(text: &str) -> Option<Duration> {
    static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| {
        let in_milliseconds =
            r"(?:timeout\s*=|ofMillis\(|Timeout\.millis\(|new Timeout\()\s*(?<millis>[\d_]+)";
        let in_seconds = r"(?:@Timeout\((?:\s*value\s*=)?|ofSeconds\(|Timeout\.seconds\()\s*(?<seconds>[\d_]+)(?<rest>[^)]*)";
        Regex::new(&format!("{in_milliseconds}|{in_seconds}")).expect("the pattern is fixed")
    });
    let timeouts = TIMEOUT.captures_iter(text).filter_map(|found| {
        let number = found
            .name("millis")
            .or(found.name("seconds"))?
            .as_str()
            .replace('_', "")
            .parse()
            .ok()?;
        let is_in_seconds = found
            .name("rest")
            .is_some_and(|rest| !rest.as_str().contains("MILLI"));
        Some(if is_in_seconds {
            Duration::from_secs(number)
        } else {
            Duration::from_millis(number)
        })
    });
    timeouts.max()
}
