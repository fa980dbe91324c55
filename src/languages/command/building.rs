//! Builds a program, by its language's recipe or by the rubric's own command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::build_tools::{BuildFailure, BuildTools};
use super::described_build;
use super::layout::Layout;
use crate::languages::toolchain::BuildJob;
use crate::model::build::{Artifacts, Build};
use crate::support::blob::Files;
use crate::support::error::{Fault, OrFault};
use crate::support::paths;

/// The artifact that holds a program's [`BuildRecord`].
const RECORD_FILE: &str = ".grader/record";

/// The words with which tools say that a file is not where they looked for it.
const MISSING_FILE_SIGNS: &[&str] = &["No such file", "file not found", "No rule to make"];

/// What a run must know of the build that made its program.
#[derive(Serialize, Deserialize)]
pub struct BuildRecord {
    pub layout: Layout,
    /// The path of the file to start from, in that layout.
    pub main: String,
    /// The paths of the files that were compiled, in that layout.
    pub compiled: Vec<String>,
    /// The path in the submission of each source file, by its path in that layout.
    pub tree_paths: BTreeMap<String, String>,
    /// Whether the program may look for its input, and put its output, beside its main file.
    pub opens_files_beside_itself: bool,
}

impl BuildRecord {
    pub fn read(artifacts: &Artifacts) -> Result<Self, Fault> {
        let bytes = artifacts.get(RECORD_FILE).map_or(&[][..], |bytes| bytes);
        postcard::from_bytes(bytes).or_fault("read the record of a build")
    }

    /// Returns the path in the submission of a file that a tool or a stack trace names.
    pub fn tree_path_of(&self, named: &str) -> Option<&String> {
        let named = named.replace('\\', "/");
        let below_code = named
            .match_indices("code/")
            .map(|(at, code)| &named[at + code.len()..]);
        std::iter::once(named.as_str())
            .chain(below_code)
            .filter(|path| !path.starts_with('/'))
            .find_map(|path| self.tree_paths.get(&paths::normalise(path)))
    }

    fn new(layout: Layout, original: &BuildJob<'_>, arranged: &BuildJob<'_>) -> Self {
        let language = original.language;
        let sources = original.tree.keys().filter(|path| language.is_source(path));
        let in_layout = sources
            .chain(original.sources.keys())
            .filter_map(|path| Some((layout.path_of(path)?, path.clone())));
        let compiled = arranged
            .sources
            .keys()
            .filter(|path| language.is_compiled(path));
        Self {
            main: arranged.entry.clone().unwrap_or_default(),
            compiled: compiled.cloned().collect(),
            tree_paths: in_layout.collect(),
            opens_files_beside_itself: language.features().recipe.is_none_or(|recipe| {
                let is_in_source =
                    |sign: &&str| original.sources.values().any(|text| text.contains(sign));
                recipe.own_folder_signs.iter().any(is_in_source)
            }),
            layout,
        }
    }
}

/// Builds with the submission's folders as they are and, if that fails, without them.
pub fn build(tools: &BuildTools<'_>, job: &BuildJob<'_>) -> Result<Build, Fault> {
    let is_described = tools.installed.commands.build.is_some();
    let layout = if is_described {
        Layout::Below(described_build::project_folder(job).to_owned())
    } else {
        Layout::WHOLE
    };
    let has_folders = job
        .sources
        .keys()
        .any(|path| layout.path_of(path).is_some_and(|path| path.contains('/')));
    let recipe = job.language.features().recipe;
    let may_flatten = is_described || recipe.is_some_and(|recipe| recipe.needs_files_in_place);
    let failure = match build_in(layout, tools, job) {
        Ok(artifacts) => return Ok(Build::Built(artifacts)),
        Err(failure) => failure,
    };
    if failure.errors().is_empty() || !has_folders || !may_flatten {
        return failure.into_build();
    }
    match build_in(Layout::Flat, tools, job) {
        Ok(artifacts) => Ok(Build::Built(artifacts)),
        Err(flat) if misses_a_file(&failure) && !misses_a_file(&flat) => flat.into_build(),
        Err(_) => failure.into_build(),
    }
}

fn misses_a_file(failure: &BuildFailure) -> bool {
    let mut errors = failure.errors().iter();
    errors.any(|error| {
        MISSING_FILE_SIGNS
            .iter()
            .any(|sign| error.message.contains(sign))
    })
}

fn build_in(
    layout: Layout,
    tools: &BuildTools<'_>,
    job: &BuildJob<'_>,
) -> Result<Artifacts, BuildFailure> {
    let arranged = layout.arrange(job);
    let record = BuildRecord::new(layout, job, &arranged);
    let recipe = job.language.features().recipe;
    let commands = &tools.installed.commands;
    let outcome = match (&commands.build, recipe) {
        (None, Some(recipe)) => (recipe.build)(tools, &arranged),
        _ => described_build::build(tools, &arranged, &record),
    };
    let mut files = Files::new();
    if commands.run_needs_sources {
        let mut tree = arranged.tree.clone();
        tree.retain(|path, _| record.tree_paths.contains_key(path));
        files.extend(tree);
    }
    files.extend(outcome.map_err(|failure| with_tree_paths(failure, &record))?);
    if let Some(recipe) = recipe {
        files.extend((recipe.files_for_running)(&arranged));
    }
    let record = postcard::to_stdvec(&record).or_fault("record a build")?;
    files.insert(RECORD_FILE.to_owned(), record.into());
    let artifacts = files
        .into_iter()
        .map(|(path, content)| (path, content.to_vec().into()));
    Ok(artifacts.collect())
}

fn with_tree_paths(mut failure: BuildFailure, record: &BuildRecord) -> BuildFailure {
    if let BuildFailure::Errors(errors) | BuildFailure::Doubtful(errors, _) = &mut failure {
        for error in errors {
            error.file = record
                .tree_path_of(&error.file)
                .cloned()
                .unwrap_or_default();
        }
    }
    failure
}
