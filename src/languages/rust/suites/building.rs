//! Builds a test program for each of a course's test files, as `cargo test` would.

use std::collections::BTreeSet;

use super::running::{END_OF_TESTS, PROGRAM_FOLDER};
use super::with_items;
use crate::languages::command::BuildFailure;
use crate::languages::rust::commands::{LIBRARY_FILE, Package};
use crate::languages::rust::manifest::Manifest;
use crate::languages::rust::modules;
use crate::languages::toolchain::{BuildJob, SuiteJob};
use crate::model::build::CompileError;
use crate::model::suite::{FileRole, SuiteFile, TESTS_FOLDER};
use crate::support::blob::Files;
use crate::support::paths;
use crate::syntax::SourceFile;

pub fn build(
    package: &Package<'_>,
    suite: &SuiteJob,
    edition: &str,
) -> Result<Files, BuildFailure> {
    let job = package.job;
    let own: Vec<SourceFile> = (job.sources.iter())
        .filter(|(path, _)| !suite.has_source(path))
        .map(|(path, text)| job.language.parse(path.clone(), text.clone()))
        .collect();
    let Some(root) = package.library_path().or_else(|| likeliest_root(&own)) else {
        return Err(BuildFailure::Errors(vec![CompileError::without_place(
            "There is no code to test.",
        )]));
    };
    let mut tree = job.tree.clone();
    // The student's own tests are no part of this, and need not even compile.
    for file in own.iter().filter(|file| file.is_well_formed()) {
        tree.insert(
            file.path.clone(),
            with_items(file, |is_for_tests| !is_for_tests).into(),
        );
    }
    for file in &suite.files {
        tree.insert(place_of(file), file.content.clone());
    }

    let builder = TestBuilder {
        package,
        edition,
        own: &own,
        root: &root,
    };
    let mut library = None;
    let mut programs = Files::new();
    for file in suite.files.iter().filter(|file| file.role.has_tests()) {
        let source = job
            .language
            .parse(file.path.clone(), file.text().into_owned());
        let crates = modules::crates_named(&source);
        let program = if crates.is_empty() {
            builder.within_the_crate(file, &source, tree.clone())?
        } else {
            if library.is_none() {
                let args = ["--crate-type=lib", "--crate-name=library"].map(str::to_owned);
                library = Some(builder.compile(&root, tree.clone(), &args, Files::new())?);
            }
            builder.against_the_library(
                file,
                crates,
                tree.clone(),
                library.clone().unwrap_or_default(),
            )?
        };
        programs.extend(program.get("tests.exe").map(|content| {
            (
                format!("{PROGRAM_FOLDER}{}.exe", file.path),
                content.clone(),
            )
        }));
    }
    // A failed assertion is explained from its source.
    programs.extend(
        suite
            .files
            .iter()
            .map(|file| (place_of(file), file.content.clone())),
    );
    Ok(programs)
}

fn place_of(file: &SuiteFile) -> String {
    format!("{TESTS_FOLDER}{}", file.path)
}

/// Returns the path of a file that is no module of another.
fn likeliest_root(own: &[SourceFile]) -> Option<String> {
    let used: BTreeSet<usize> = modules::dependencies(own).into_iter().flatten().collect();
    let files = own.iter().enumerate();
    let (_, root) = files.min_by_key(|(index, file)| {
        (
            used.contains(index),
            file.is_set_aside(),
            file.is_named_like_a_test(),
        )
    })?;
    Some(root.path.clone())
}

struct TestBuilder<'a> {
    package: &'a Package<'a>,
    edition: &'a str,
    own: &'a [SourceFile],
    /// The path of the file that the student's crate starts in.
    root: &'a str,
}

impl TestBuilder<'_> {
    /// Builds a file that uses the student's code as a library, by whatever name it gives that.
    fn against_the_library(
        &self,
        file: &SuiteFile,
        crates: BTreeSet<&str>,
        mut tree: Files,
        library: Files,
    ) -> Result<Files, BuildFailure> {
        let own_name = self.package.manifest.and_then(Manifest::library_name);
        let names: BTreeSet<&str> = crates.into_iter().chain(own_name.as_deref()).collect();
        let mut args = test_args();
        args.extend(
            names
                .iter()
                .map(|name| format!("--extern={name}={LIBRARY_FILE}")),
        );
        append(&mut tree, &place_of(file), END_OF_TESTS);
        self.compile(&place_of(file), tree, &args, library)
    }

    /// Builds tests that see the student's private items too. They go at the end of the student's
    /// file of the same name, or else of the crate's first file.
    fn within_the_crate(
        &self,
        file: &SuiteFile,
        source: &SourceFile,
        mut tree: Files,
    ) -> Result<Files, BuildFailure> {
        let namesake = self
            .own
            .iter()
            .find(|own| own.outline.module == source.outline.module);
        let host = namesake.map_or(self.root, |own| &own.path);
        let has_main = namesake.is_some_and(|own| !own.outline.entry_points.is_empty());
        let root = if has_main { host } else { self.root };
        let way_there = format!(
            "{}{}",
            "../".repeat(paths::folder_part(host).matches('/').count()),
            place_of(file)
        );
        let addition = if file.role == FileRole::Embedded {
            tree.insert(
                place_of(file),
                with_items(source, |is_for_tests| is_for_tests).into(),
            );
            format!("include!({way_there:?});")
        } else {
            append(
                &mut tree,
                &place_of(file),
                "#[allow(unused_imports)] use super::*;",
            );
            format!("#[path = {way_there:?}] mod course_tests;")
        };
        append(&mut tree, host, &addition);
        append(&mut tree, root, END_OF_TESTS);
        self.compile(root, tree, &test_args(), Files::new())
    }

    fn compile(
        &self,
        root: &str,
        tree: Files,
        args: &[String],
        working_files: Files,
    ) -> Result<Files, BuildFailure> {
        let job = self.package.job;
        let job = BuildJob {
            tree,
            sources: job.sources.clone(),
            spare: Vec::new(),
            supplied: Vec::new(),
            entry: None,
            ..*job
        };
        let outcome = Package {
            job: &job,
            ..*self.package
        }
        .compile(root, self.edition, args, working_files);
        outcome.map_err(name_test_files)
    }
}

fn test_args() -> Vec<String> {
    [
        "--test",
        "--crate-name=tests",
        "-otests.exe",
        "--cap-lints=allow",
    ]
    .map(str::to_owned)
    .into()
}

fn append(tree: &mut Files, path: &str, text: &str) {
    let before = tree
        .get(path)
        .map(|content| String::from_utf8_lossy(content).into_owned());
    tree.insert(
        path.to_owned(),
        format!("{}\n{text}\n", before.unwrap_or_default()).into(),
    );
}

/// The test files are not at their places in the project, so their errors say where they are.
fn name_test_files(mut failure: BuildFailure) -> BuildFailure {
    if let BuildFailure::Errors(errors) = &mut failure {
        for error in errors
            .iter_mut()
            .filter(|error| error.file.contains(TESTS_FOLDER))
        {
            let name = paths::last_part(&error.file);
            *error = CompileError::without_place(format!(
                "Your code does not fit line {} of the tests in {name}: {}",
                error.line, error.message
            ));
        }
    }
    failure
}
