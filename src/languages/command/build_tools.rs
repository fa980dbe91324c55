//! Runs one step of a build in the sandbox.

use super::installed::InstalledTools;
use super::process::{self, STDERR_BYTES_OF_BUILD};
use crate::languages::working_folder::unless_name_is_unusable;
use crate::model::build::{Build, CompileError};
use crate::model::observation::{CollectedFile, Ending};
use crate::sandbox::{Folder, Series};
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::{DISK_BYTES, Limit, Limits};
use crate::support::text;

/// What a language's build is given to do its work with.
pub struct BuildTools<'a> {
    pub(super) series: &'a Series<'a>,
    pub(super) installed: &'a InstalledTools,
    pub(super) limits: Limits,
}

/// One run of a compiler or another tool.
#[derive(Default)]
pub struct BuildStep {
    /// The tool's name and its arguments.
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// The files for the tool to find under [`crate::sandbox::CODE`].
    pub code: Files,
    /// The files for its working folder.
    pub working_files: Files,
}

pub struct FinishedStep {
    pub status: i32,
    /// What it printed, on stdout and then on stderr.
    pub output: String,
    /// The files that it wrote in its working folder, if it succeeded.
    pub written: Files,
}

/// Why a build made no program.
pub enum BuildFailure {
    Errors(Vec<CompileError>),
    /// The errors may not be the student's fault, for a reason that a person should read.
    Doubtful(Vec<CompileError>, String),
    Stopped(Limit),
    Fault(Fault),
}

impl From<Fault> for BuildFailure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl BuildFailure {
    /// Returns the fault of a tool that failed whatever the source, as its `output` shows.
    pub fn of_the_tool(output: &str) -> Self {
        let start = text::excerpt(output.trim(), 3);
        Self::Fault(Fault(format!(
            "the build failed for a reason outside the source: {start}"
        )))
    }

    pub fn errors(&self) -> &[CompileError] {
        match self {
            Self::Errors(errors) | Self::Doubtful(errors, _) => errors,
            Self::Stopped(_) | Self::Fault(_) => &[],
        }
    }

    pub(super) fn into_build(self) -> Result<Build, Fault> {
        match self {
            Self::Errors(errors) => Ok(Build::Failed(errors)),
            Self::Doubtful(errors, doubt) => Ok(Build::Doubtful { errors, doubt }),
            Self::Stopped(limit) => Ok(Build::Stopped(limit)),
            Self::Fault(fault) => Err(fault),
        }
    }
}

impl BuildTools<'_> {
    /// Returns what `step` writes, which is nothing if it fails. It is run once for the whole class,
    /// so it must hold nothing of a student's.
    pub fn run_once(&self, step: BuildStep) -> Result<Files, BuildFailure> {
        let key = Digest::of(&(
            &step.command,
            &step.environment,
            &step.code,
            &step.working_files,
        ));
        let mut known = self.installed.common_files.lock();
        if let Some(files) = known.get(&key) {
            return Ok(files.clone());
        }
        let files = self.run(step)?.written;
        known.insert(key, files.clone());
        Ok(files)
    }

    /// Returns what the language's tool printed when it was asked with the recipe's `probe_args`.
    pub fn probe_output(&self) -> &str {
        &self.installed.probe_output
    }

    pub fn run(&self, step: BuildStep) -> Result<FinishedStep, BuildFailure> {
        let mut launch = self.installed.launch(step.command, &self.limits);
        launch.env.extend(step.environment);
        let mut running = self.series.start(&launch, &|folder| {
            for (path, content) in &step.code {
                process::place_code(folder, path, content)?;
            }
            for (path, content) in &step.working_files {
                unless_name_is_unusable(folder.place(path, content))?;
            }
            Ok(())
        })?;
        running.close_input();
        let (observation, stderr) =
            process::run_to_end(&mut running, self.limits, STDERR_BYTES_OF_BUILD)?;
        let output = text::from_output(&[observation.stdout, stderr].concat());
        let output = text::undo_windows_line_ends(output);
        match observation.ending {
            Ending::Exited(0) => Ok(FinishedStep {
                status: 0,
                output,
                written: files_written(running.folder(), &step.working_files),
            }),
            Ending::Exited(status) => {
                running.folder().ensure_disk_had_room()?;
                Ok(FinishedStep {
                    status,
                    output,
                    written: Files::new(),
                })
            }
            Ending::Stopped(limit) if !matches!(limit, Limit::Wall | Limit::Crowded) => {
                Err(BuildFailure::Stopped(limit))
            }
            other => {
                let start = text::excerpt(&output, 3);
                Err(Fault(format!("the compiler failed ({other:?}): {start}")).into())
            }
        }
    }
}

fn files_written(folder: &Folder, placed: &Files) -> Files {
    let mut written = Files::new();
    for path in folder.all_paths() {
        if let CollectedFile::File(content) = folder.collect(&path, DISK_BYTES)
            && placed.get(&path).is_none_or(|before| **before != *content)
        {
            written.insert(path, content.into());
        }
    }
    written
}
