//! How Rust is built and run, and how a panic is read. The build does what Cargo would for a project
//! with no dependencies, but calls rustc itself, which is faster and runs no build script.

use std::sync::LazyLock;

use regex::Regex;

use super::manifest::Manifest;
use super::{diagnostics, modules, suites};
use crate::languages::command::{
    BuildFailure, BuildStep, BuildTools, CrashReport, Recipe, in_code_folder, messages,
};
use crate::languages::features::Variation;
use crate::languages::toolchain::BuildJob;
use crate::model::build::CompileError;
use crate::model::observation::Thrown;
use crate::support::blob::Files;
use crate::support::limits::STACK_BYTES;
use crate::support::{paths, text};

const USUAL_EDITION: &str = "2021";
const NEWEST_EDITION: &str = "2024";
pub(super) const LIBRARY_FILE: &str = "liblibrary.rlib";

pub static RECIPE: Recipe = Recipe {
    tool_names: &["rustc"],
    home_folders: &[".cargo/bin"],
    locate_args: &["--print", "sysroot"],
    how_to_install: "Install Rust from https://rustup.rs",
    build,
    needs_files_in_place: true,
    project_files_read: &["Cargo.toml"],
    takes_flags: true,
    // On Windows, the build must know whose linker the toolchain uses.
    probe_args: if cfg!(windows) { &["-vV"] } else { &[] },
    run: "{out}/program.exe",
    // In a developer's command prompt, these lead to Microsoft's linker and its libraries.
    windows_variables: &[
        "LIB",
        "VCINSTALLDIR",
        "VCToolsVersion",
        "VSCMD_ARG_TGT_ARCH",
        "VSINSTALLDIR",
        "WindowsSDKVersion",
        "WindowsSdkDir",
    ],
    error_patterns: &[
        r"(?m)^error(?:\[\w+\])?: (?<message>.+)\n *--> (?<file>.+):(?<line>\d+):(?<column>\d+)",
    ],
    variation: Variation {
        is_always_possible: false,
        signs: &[
            "HashMap",
            "HashSet",
            "RandomState",
            "SystemTime",
            "Instant",
            "thread",
            "unsafe",
        ],
        ..Variation::UNKNOWN
    },
    read_crash,
    run_tests: suites::running::run,
    ..Recipe::PLAIN
};

/// Builds with the project's edition. Sources often come without their Cargo.toml, so another
/// edition is tried where that could help.
fn build(tools: &BuildTools<'_>, job: &BuildJob<'_>) -> Result<Files, BuildFailure> {
    let is_own = |path: &&String| job.suite.is_none_or(|suite| !suite.has_source(path));
    let any_source = job.entry.iter().chain(job.sources.keys()).find(is_own);
    let manifest = any_source.and_then(|path| Manifest::above(path, &job.tree));
    let package = Package {
        tools,
        job,
        manifest: manifest.as_ref(),
    };
    let edition = package.manifest.map_or(USUAL_EDITION, Manifest::edition);
    let failure = match package.build(edition) {
        Ok(files) => return Ok(files),
        Err(failure) if failure.errors().is_empty() => return Err(failure),
        Err(failure) => failure,
    };
    let asks_for_newest = failure
        .errors()
        .iter()
        .any(|error| error.message.contains(NEWEST_EDITION));
    let other_edition = if asks_for_newest {
        NEWEST_EDITION
    } else {
        USUAL_EDITION
    };
    if other_edition != edition
        && let Ok(files) = package.build(other_edition)
    {
        return Ok(files);
    }
    Err(package.with_doubt(failure))
}

pub(super) struct Package<'a> {
    pub tools: &'a BuildTools<'a>,
    pub job: &'a BuildJob<'a>,
    pub manifest: Option<&'a Manifest>,
}

impl Package<'_> {
    fn build(&self, edition: &str) -> Result<Files, BuildFailure> {
        if let Some(suite) = self.job.suite {
            return suites::building::build(self, suite, edition);
        }
        let library = self.library_path();
        let Some(entry) = &self.job.entry else {
            return self.check_without_main(library, edition);
        };
        let mut args = vec![
            "--crate-name=program".to_owned(),
            "-oprogram.exe".to_owned(),
        ];
        let names = self.library_names(entry);
        let Some(library) = library.filter(|library| library != entry && !names.is_empty()) else {
            return self.compile(entry, edition, &args, Files::new());
        };
        let library_args = ["--crate-type=lib", "--crate-name=library"].map(str::to_owned);
        match self.compile(&library, edition, &library_args, Files::new()) {
            Ok(compiled_library) => {
                args.extend(
                    names
                        .iter()
                        .map(|name| format!("--extern={name}={LIBRARY_FILE}")),
                );
                self.compile(entry, edition, &args, compiled_library)
            }
            // The program may not need the library after all.
            Err(failure) => self
                .compile(entry, edition, &args, Files::new())
                .or(Err(failure)),
        }
    }

    /// Compiles the library or, where there is none, each file that is no module of another.
    fn check_without_main(
        &self,
        library: Option<String>,
        edition: &str,
    ) -> Result<Files, BuildFailure> {
        let sources = &self.job.sources;
        let files: Vec<_> = (sources.iter())
            .map(|(path, text)| self.job.language.parse(path.clone(), text.clone()))
            .collect();
        let used: Vec<usize> = modules::dependencies(&files)
            .into_iter()
            .flatten()
            .collect();
        let unused = sources
            .keys()
            .enumerate()
            .filter(|(index, _)| !used.contains(index));
        let roots = library.map_or_else(
            || unused.map(|(_, path)| path.clone()).collect(),
            |path| vec![path],
        );
        let args = [
            "--crate-type=lib",
            "--crate-name=library",
            "--emit=metadata",
        ]
        .map(str::to_owned);
        for root in roots {
            self.compile(&root, edition, &args, Files::new())?;
        }
        Ok(Files::new())
    }

    pub fn library_path(&self) -> Option<String> {
        let by_manifest = self.manifest.map(Manifest::library_path);
        let by_name = self
            .job
            .sources
            .keys()
            .find(|path| paths::last_part(path) == "lib.rs");
        by_manifest
            .filter(|path| self.job.tree.contains_key(path))
            .or(by_name.cloned())
    }

    /// Returns the names by which the program may use its library. There are none if it does not.
    fn library_names(&self, entry: &str) -> Vec<String> {
        let sources = &self.job.sources;
        if let Some(name) = self.manifest.and_then(Manifest::library_name) {
            let is_used = sources.values().any(|text| text.contains(&name));
            return if is_used { vec![name] } else { Vec::new() };
        }
        let main = self
            .job
            .language
            .parse(entry.to_owned(), sources[entry].clone());
        modules::crates_named(&main)
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    pub fn compile(
        &self,
        root: &str,
        edition: &str,
        args: &[String],
        working_files: Files,
    ) -> Result<Files, BuildFailure> {
        let flags = &self.job.language.settings.flags;
        // The build is unoptimised, as `cargo run` is, so overflow panics as it did for the student.
        let usual = [
            "rustc",
            "--error-format=json",
            "-Cstrip=symbols",
            "-Ccodegen-units=1",
        ];
        let mut command = Vec::from(usual.map(str::to_owned));
        if flags.is_empty() {
            command.push("-Awarnings".to_owned());
        }
        if self.tools.probe_output().contains("windows-msvc") {
            command.push(format!("-Clink-arg=/STACK:{STACK_BYTES}"));
        } else if self.tools.probe_output().contains("windows-gnu") {
            command.push(format!("-Clink-arg=-Wl,--stack,{STACK_BYTES}"));
        }
        if !flags.iter().any(|flag| flag.starts_with("--edition")) {
            command.push(format!("--edition={edition}"));
        }
        for feature in self
            .manifest
            .iter()
            .flat_map(|manifest| manifest.default_features())
        {
            command.push(format!("--cfg=feature={feature:?}"));
        }
        command.extend([args, flags, &[in_code_folder(root)]].concat());
        let mut environment = self.manifest.map(Manifest::environment).unwrap_or_default();
        if let Some(manifest) = self.manifest {
            environment.push((
                "CARGO_MANIFEST_DIR".to_owned(),
                in_code_folder(&manifest.folder),
            ));
        }
        let step = self.tools.run(BuildStep {
            command,
            environment,
            code: self.job.tree.clone(),
            working_files,
        })?;
        if step.status == 0 {
            return Ok(step.written);
        }
        let report = diagnostics::read(&step.output);
        if report.text.contains("can't find crate for `std`") {
            Err(BuildFailure::of_the_tool(&report.text))
        } else if !report.errors.is_empty() {
            Err(BuildFailure::Errors(report.errors))
        } else if let Some(error) = messages::linker_errors(&report.text).next() {
            Err(BuildFailure::Errors(vec![CompileError::without_place(
                error,
            )]))
        } else {
            Err(BuildFailure::of_the_tool(&report.text))
        }
    }

    /// A project that needs more than rustc may well build on the student's machine.
    fn with_doubt(&self, failure: BuildFailure) -> BuildFailure {
        let Some(manifest) = self.manifest else {
            return failure;
        };
        let dependencies = manifest.dependencies();
        let doubt = if !dependencies.is_empty() {
            let names = text::code_list(dependencies, "and");
            format!(
                "Its Cargo.toml depends on {names}, but only the standard library is available."
            )
        } else if self
            .job
            .tree
            .contains_key(&format!("{}build.rs", manifest.folder))
        {
            "It has a build script, which is not run.".to_owned()
        } else {
            return failure;
        };
        BuildFailure::Doubtful(failure.errors().to_vec(), doubt)
    }
}

fn read_crash(stderr: &str) -> Option<CrashReport> {
    static CRASH: LazyLock<Regex> = LazyLock::new(|| {
        let panic = r"panicked at (?<file>.+):(?<line>\d+):\d+:\n(?<message>.*)";
        Regex::new(&format!(
            r"\n?thread 'main'.* (?:{panic}|has overflowed its stack)"
        ))
        .expect("the pattern is fixed")
    });
    let found = CRASH.captures(stderr)?;
    let (name, message, frames) = match found.name("message") {
        Some(message) => (
            "a panic",
            message.as_str(),
            vec![messages::frame_in(&found)],
        ),
        None => ("a stack overflow", "", Vec::new()),
    };
    let thrown = Thrown {
        name: name.to_owned(),
        type_names: Vec::new(),
        message: message.to_owned(),
        frames,
        is_explicit: false,
    };
    Some(CrashReport {
        start: found.get_match().start(),
        thrown,
    })
}
