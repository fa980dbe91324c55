//! Runs the `build` command of a rubric's `[toolchain]`.
//!
//! The files are in the command's working folder, where `make` expects them, and also in the code
//! folder, where the placeholders point.

use super::build_tools::{BuildFailure, BuildStep, BuildTools};
use super::building::BuildRecord;
use super::messages;
use super::placeholders::Placeholders;
use crate::languages::toolchain::BuildJob;
use crate::languages::{self, Commands};
use crate::model::build::CompileError;
use crate::support::blob::Files;
use crate::support::paths;

const MAKEFILE_NAMES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];

/// Returns the folder that holds all that the build needs.
pub fn project_folder<'a>(job: &'a BuildJob<'_>) -> &'a str {
    let sources = job.sources.keys().chain(&job.spare).map(String::as_str);
    let source_folder = paths::common_folder(sources);
    let is_project_file_above = |path: &&String| {
        languages::is_project_file(path) && source_folder.starts_with(paths::folder_part(path))
    };
    let nearest = job
        .tree
        .keys()
        .filter(is_project_file_above)
        .map(|path| paths::folder_part(path));
    nearest
        .max_by_key(|folder| folder.len())
        .unwrap_or(source_folder)
}

/// Builds with every file that would usually be linked and, if that fails, with only those that the
/// program needs. Returns the files that the build made.
pub fn build(
    tools: &BuildTools<'_>,
    job: &BuildJob<'_>,
    record: &BuildRecord,
) -> Result<Files, BuildFailure> {
    let command = tools
        .installed
        .commands
        .build
        .as_deref()
        .unwrap_or_default();
    if command.is_empty() {
        return Ok(Files::new());
    }
    let all = [&record.compiled[..], &job.spare].concat();
    let failure = match run(tools, job, record, command, &all) {
        Ok(written) => return Ok(written),
        Err(failure) => failure,
    };
    let names_sources = command.iter().any(|word| word == "{sources}");
    if job.spare.is_empty() || !names_sources || failure.errors().is_empty() {
        return Err(failure);
    }
    run(tools, job, record, command, &record.compiled)
        .map_err(|needed_only| messages::more_telling(needed_only, failure))
}

fn run(
    tools: &BuildTools<'_>,
    job: &BuildJob<'_>,
    record: &BuildRecord,
    command: &[String],
    compiled: &[String],
) -> Result<Files, BuildFailure> {
    let placeholders = Placeholders {
        main: &record.main,
        compiled,
        out_folder: ".",
    };
    let mut command = placeholders.expand(command);
    let is_make = job
        .language
        .settings
        .commands
        .as_ref()
        .is_some_and(Commands::uses_make);
    let folder = if is_make { folder_of_makefile(job) } else { "" };
    if !folder.is_empty() {
        command.extend(["--no-print-directory", "-C", folder].map(str::to_owned));
    }
    let wanted = tools.installed.commands.run[0].strip_prefix("{out}/");
    // A file that is handed in under the program's name would look to `make` like work it had done.
    let mut working_files = job.tree.clone();
    if let Some(program) = wanted {
        working_files.remove(&format!("{folder}{program}"));
    }
    let step = tools.run(BuildStep {
        command,
        code: job.tree.clone(),
        working_files,
        ..BuildStep::default()
    })?;
    if step.status != 0 {
        let path_of = |named: &str| {
            let in_folder = format!("{folder}{named}");
            [in_folder, named.to_owned()]
                .into_iter()
                .find(|path| record.tree_path_of(path).is_some())
        };
        let failed = messages::FailedCommand {
            step: &step,
            follows_students_rules: is_make,
            recipes: &tools.installed.known_recipes,
        };
        return Err(failed.explain(&path_of, record));
    }
    let mut made = Files::new();
    for (path, content) in step.written {
        if paths::ending(&path) != "o" {
            made.insert(
                path.strip_prefix(folder).unwrap_or(&path).to_owned(),
                content,
            );
        }
    }
    match wanted {
        Some(program)
            if is_make && !made.contains_key(program) && !job.sources.contains_key(program) =>
        {
            Err(BuildFailure::Doubtful(
                vec![CompileError::without_place(format!(
                    "`make` must make a program called {program}."
                ))],
                format!("The Makefile works, but makes no program called {program}."),
            ))
        }
        _ => Ok(made),
    }
}

fn folder_of_makefile<'a>(job: &'a BuildJob<'_>) -> &'a str {
    let makefiles = job
        .tree
        .keys()
        .filter(|path| MAKEFILE_NAMES.contains(&paths::last_part(path)));
    let folders = makefiles.map(|path| paths::folder_part(path));
    folders
        .min_by_key(|folder| folder.matches('/').count())
        .unwrap_or_default()
}
