//! Java.

mod advice;
mod calls;
mod packages;
mod syntax;
mod toolchain;
mod windows;

use std::sync::Arc;

use super::features::{Features, SelfTestProgram};
use super::{BuildStyle, Definition, Settings, SettingsProblem};
use syntax::{comments, declarations, formula, identifiers, indentation};

/// The release that is compiled for where a rubric names none.
const DEFAULT_RELEASE: u32 = 17;
const OLDEST_RELEASE: u32 = 8;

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
        calls: Some(&calls::CALLS),
        declarations: Some(&declarations::DECLARATIONS),
        windows: Some(&windows::WINDOWS),
        trace_formula: Some(formula::trace),
        read_comments: Some(comments::read),
        read_indentation: Some(indentation::read),
        read_identifiers: Some(identifiers::declared_in),
        types_input_by_default: true,
        newer_releases: &[21, 25],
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
