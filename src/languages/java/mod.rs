//! Java.

mod advice;
mod calls;
mod mending;
mod packages;
mod suites;
mod syntax;
mod toolchain;
mod vocabulary;
mod windows;

use std::sync::Arc;

use super::features::{Features, SelfTestProgram, Variation};
use super::{BuildStyle, Definition, Settings, SettingsProblem};
use crate::support::text;
use syntax::{comments, declarations, formula, identifiers, indentation};

/// The release that is compiled for where a rubric names none.
const DEFAULT_RELEASE: u32 = 17;
const OLDEST_RELEASE: u32 = 8;
const ALLOWED_FLAG_STARTS: &[&str] = &[
    "-Werror",
    "-Xlint",
    "-Xdoclint",
    "-deprecation",
    "-parameters",
];

pub static DEFINITION: Definition = Definition {
    name: "java",
    title: "Java",
    extensions: &["java"],
    included_extensions: &[],
    project_files: &[
        "module-info.java",
        "package-info.java",
        "pom.xml",
        "build.gradle",
        "settings.gradle",
        "gradlew",
        "gradlew.bat",
        "MANIFEST.MF",
    ],
    library_extensions: &["jar"],
    build_style: BuildStyle::AnyFiles {
        select_artifacts: packages::class_files_of,
    },
    check_settings,
    new_syntax: |_, settings| {
        Arc::new(syntax::JavaSyntax {
            release: release(settings),
        })
    },
    new_toolchain: || Box::<toolchain::JavaToolchain>::default(),
    advice: &advice::JavaAdvice,
    features: Features {
        vocabulary: &vocabulary::VOCABULARY,
        calls: Some(&calls::CALLS),
        declarations: Some(&declarations::DECLARATIONS),
        windows: Some(&windows::WINDOWS),
        suites: &suites::SUITES,
        trace_formula: Some(formula::trace),
        read_comments: Some(comments::read),
        read_indentation: Some(indentation::read),
        read_identifiers: Some(identifiers::declared_in),
        mending: Some(&mending::MENDING),
        types_input_by_default: true,
        newer_releases: &[21, 25],
        variation: Variation {
            is_always_possible: false,
            signs: &[
                "nanoTime",
                "currentTimeMillis",
                ".now(",
                "new Date(",
                "Calendar",
                "Thread",
                "Executor",
                "parallel",
                "extends Random",
                "Random::new",
                "RandomGenerator",
                "StdRandom",
                "getInstanceStrong",
                "toUnmodifiable",
                "hashCode()",
            ],
            ..Variation::UNKNOWN
        },
        packages: Some(&packages::PACKAGES),
        self_test: Some(SelfTestProgram {
            file_name: "SelfTest.java",
            source: include_str!("SelfTest.java"),
        }),
        recipe: None,
    },
};

/// Returns the Java release to compile for, whichever JDK is installed.
fn release(settings: &Settings) -> u32 {
    let written = settings.release.unwrap_or(DEFAULT_RELEASE);
    if settings.is_instructor_program {
        written.max(DEFAULT_RELEASE)
    } else {
        written
    }
}

fn check_settings(settings: &Settings) -> Vec<SettingsProblem> {
    let mut problems = Vec::new();
    if release(settings) < OLDEST_RELEASE {
        problems.push(SettingsProblem {
            keys: vec!["release"],
            problem: "`release` is too old".to_owned(),
            help: format!("write {OLDEST_RELEASE} or later, such as {DEFAULT_RELEASE}"),
        });
    }
    // Other flags could change the compiler that all submissions share, or how classes must be run.
    let is_allowed = |flag: &&String| {
        ALLOWED_FLAG_STARTS
            .iter()
            .any(|start| flag.starts_with(start))
    };
    if let Some(flag) = settings.flags.iter().find(|flag| !is_allowed(flag)) {
        problems.push(SettingsProblem {
            keys: vec!["flags"],
            problem: format!("Java's compiler cannot be given `{flag}` here"),
            help: format!(
                "choose from {}; use `release` for the version, and `supplied` for jars",
                text::code_list(ALLOWED_FLAG_STARTS, "and")
            ),
        });
    }
    if settings.commands.is_some() {
        problems.push(SettingsProblem {
            keys: vec!["toolchain"],
            problem: "Java is not built by commands".to_owned(),
            help: "remove [toolchain], or write `language = \"other\"`".to_owned(),
        });
    }
    problems
}

/// Returns `Entry` for `java.util.Map$Entry`.
fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

#[cfg(test)]
fn test_file(text: &str) -> crate::syntax::SourceFile {
    super::test_file("A.java", text)
}
