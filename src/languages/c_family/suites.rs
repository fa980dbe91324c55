//! What is particular to C and C++ in building and running a course's test program.

use super::includes;
use crate::languages::Language;
use crate::languages::command::RunnableProgram;
use crate::languages::command::test_programs::{self, Framework};
use crate::languages::features::Suites;
use crate::languages::toolchain::{BuildJob, SuiteJob};
use crate::model::observation::{Observation, Request};
use crate::model::suite::{FileRole, TestName};
use crate::support::blob::Files;
use crate::support::error::Fault;
use crate::syntax::SourceFile;

pub static SUITES: Suites = Suites {
    roles,
    ..Suites::PLAIN
};

/// The artifact that holds the header by which the program's framework is known. Its later lines are
/// the quoted texts in the test files that have a `/`, since some may be the names of tests.
const FRAMEWORK_FILE: &str = ".grader/framework";

struct KnownFramework {
    /// A part of the name of its headers.
    header: &'static str,
    /// The libraries to link, unless the rubric's `flags` name some.
    libraries: &'static [&'static str],
    runner: Option<Framework>,
}

static FRAMEWORKS: [KnownFramework; 6] = [
    KnownFramework {
        header: "gtest/",
        libraries: &["-lgtest_main", "-lgtest"],
        runner: Some(Framework {
            report_args: &["--gtest_output=xml:report.xml"],
            select: |test| format!("--gtest_filter={}", test.id.join(".")),
            reports_parts: false,
        }),
    },
    KnownFramework {
        header: "catch2/catch_",
        libraries: &["-lCatch2Main", "-lCatch2"],
        runner: Some(CATCH),
    },
    KnownFramework {
        header: "catch",
        libraries: &[],
        runner: Some(CATCH),
    },
    KnownFramework {
        header: "doctest.h",
        libraries: &[],
        runner: Some(Framework {
            report_args: &["--reporters=junit", "--out=report.xml"],
            select: |test| format!("--test-case={}", name_and_parts(test, &[',', '\\'])),
            reports_parts: true,
        }),
    },
    KnownFramework {
        header: "cmocka.h",
        libraries: &["-lcmocka"],
        runner: None,
    },
    KnownFramework {
        header: "criterion/",
        libraries: &["-lcriterion"],
        runner: None,
    },
];

const CATCH: Framework = Framework {
    report_args: &["--reporter", "junit", "--out", "report.xml"],
    select: |test| name_and_parts(test, &[',', '\\', '[', ']', '"', '~']),
    reports_parts: true,
};

/// A `/` in a name may be the test's own, so the filter takes in all that follows one.
fn name_and_parts(test: &TestName, special: &[char]) -> String {
    let mut escaped = String::new();
    for character in test.name.chars() {
        escaped.extend(special.contains(&character).then_some('\\'));
        escaped.push(character);
    }
    format!("{escaped},{escaped}/*")
}

fn roles(files: &[SourceFile], language: &Language) -> Vec<FileRole> {
    let role = |file: &SourceFile| {
        let has_tests = file.outline.is_unit_test || !file.outline.entry_points.is_empty();
        match language.is_source(&file.path) {
            true if has_tests && language.is_compiled(&file.path) => FileRole::Tests,
            true => FileRole::Support,
            false => FileRole::Data,
        }
    };
    files.iter().map(role).collect()
}

fn framework_of(suite: &SuiteJob) -> Option<&'static KnownFramework> {
    let texts = suite
        .files
        .iter()
        .filter(|file| file.role.joins_project())
        .map(|file| file.text());
    let texts = Vec::from_iter(texts);
    let headers = Vec::from_iter(
        texts
            .iter()
            .flat_map(|text| includes::find(text))
            .map(|include| include.name),
    );
    let is_its_header = |header: &str, known: &str| {
        header.starts_with(known) || header.contains(&format!("/{known}"))
    };
    // A course's own `catch.h` is no test framework.
    FRAMEWORKS.iter().find(|known| {
        headers.iter().any(|header| {
            is_its_header(header, known.header)
                && (known.header != "catch" || header.ends_with(".hpp"))
        })
    })
}

/// Returns the arguments that link the framework of the job's tests.
pub fn libraries(job: &BuildJob<'_>) -> &'static [&'static str] {
    let names_libraries = job
        .language
        .settings
        .flags
        .iter()
        .any(|flag| flag.starts_with("-l") && flag != "-lm");
    let framework = job
        .suite
        .and_then(framework_of)
        .filter(|_| !names_libraries);
    framework.map_or(&[], |known| known.libraries)
}

pub fn files_for_running(job: &BuildJob<'_>) -> Files {
    let framework = job.suite.and_then(framework_of);
    let Some((known, suite)) = framework.zip(job.suite) else {
        return Files::new();
    };
    let mut lines = vec![known.header.to_owned()];
    for file in suite.files.iter().filter(|file| file.role.has_tests()) {
        let file = job
            .language
            .parse(file.path.clone(), file.text().into_owned());
        lines.extend(
            file.syntax()
                .string_literals(&file)
                .into_iter()
                .filter(|text| text.contains('/')),
        );
    }
    Files::from([(FRAMEWORK_FILE.to_owned(), lines.join("\n").into())])
}

/// Returns the paths of the student's files that have a `main` of their own.
pub fn own_programs<'a>(job: &'a BuildJob<'_>) -> Vec<&'a String> {
    let has_main = |path: &String, text: &[u8]| {
        let file = job
            .language
            .parse(path.clone(), String::from_utf8_lossy(text).into_owned());
        !file.outline.entry_points.is_empty() && !file.outline.is_unit_test && !file.is_set_aside()
    };
    let own = job
        .tree
        .iter()
        .filter(|(path, _)| job.suite.is_some_and(|suite| !suite.has_source(path)));
    own.filter(|(path, text)| job.language.is_compiled(path) && has_main(path, text))
        .map(|(path, _)| path)
        .collect()
}

/// Returns a file's text with its `main` renamed, so that the tests can have their own.
pub fn without_main(text: &str, number: usize) -> String {
    format!("#undef main\n#define main student_main_{number}\n#line 1\n{text}\n#undef main\n")
}

pub fn run(program: &RunnableProgram<'_>, request: &Request) -> Result<Observation, Fault> {
    let saved = program.program.artifacts.get(FRAMEWORK_FILE);
    let saved = String::from_utf8_lossy(saved.map_or(&[][..], |bytes| bytes));
    let mut lines = saved.lines();
    let header = lines.next();
    let known = FRAMEWORKS.iter().find(|known| header == Some(known.header));
    test_programs::run(
        program,
        request,
        known.and_then(|known| known.runner.as_ref()),
        &Vec::from_iter(lines),
    )
}
