//! Compiles one set of a project's files.

use super::runner::SubmissionRunner;
use super::target::BuiltCode;
use crate::judge::compiling;
use crate::languages::BuildStyle;
use crate::languages::toolchain::BuildJob;
use crate::model::build::{Artifacts, Build, CompileError};
use crate::model::results::Finding;
use crate::submission::project::{FileSet, PackageLines, Project};
use crate::support::blob::Files;
use crate::support::error::Fault;
use crate::support::limits::Limits;

const MAX_ERRORS_KEPT: usize = 200;

/// What to build.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BuildPlan {
    pub files: FileSet,
    /// The index of the file that the program starts in, if there is one.
    pub start: Option<usize>,
    pub checks_memory: bool,
}

impl BuildPlan {
    pub fn of(files: FileSet) -> Self {
        Self {
            files,
            start: None,
            checks_memory: false,
        }
    }

    pub fn starting_at(files: FileSet, start: usize) -> Self {
        Self {
            start: Some(start),
            ..Self::of(files)
        }
    }
}

#[derive(Clone)]
pub struct FailedBuild {
    pub findings: Vec<Finding>,
    /// The errors that are in one of the project's files, each with the index of that file.
    pub errors: Vec<(usize, CompileError)>,
    /// Whether the compiler ran into a limit.
    pub was_stopped: bool,
    /// Why a person should look, if the student may not be to blame.
    pub doubt: Option<String>,
}

pub struct Compiler<'a> {
    pub project: &'a Project<'a>,
    pub limits: Limits,
}

impl<'a> Compiler<'a> {
    pub fn build(
        &self,
        runner: &mut SubmissionRunner<'_>,
        plan: &BuildPlan,
    ) -> Result<Result<BuiltCode, FailedBuild>, Fault> {
        let (project, files) = (self.project, &plan.files);
        let mut package_lines = PackageLines::Kept;
        let mut job = self.job(plan, package_lines);
        let mut build = match self.take_from_whole_build(runner, files)? {
            Some(artifacts) => Build::Built(artifacts),
            None => runner.build(&job)?,
        };
        if matches!(build, Build::Failed(_)) && project.has_mixed_packages(files) {
            package_lines = PackageLines::Removed;
            job = self.job(plan, package_lines);
            build = runner.build(&job)?;
        }
        let was_stopped = matches!(build, Build::Stopped(_));
        let mut errors = Vec::new();
        if let Build::Failed(all) | Build::Doubtful { errors: all, .. } = &build {
            let located = |error: &CompileError| {
                Some((project.file_built_as(files, &error.file)?, error.clone()))
            };
            errors.extend(all.iter().take(MAX_ERRORS_KEPT).filter_map(located));
        }
        let (findings, doubt) = match build {
            Build::Built(artifacts) => {
                let start = plan.start.or(files.indexes().next());
                return Ok(Ok(BuiltCode {
                    program: runner.program(&job, artifacts)?,
                    files: files.clone(),
                    package_lines,
                    own_data: start
                        .map(|start| project.own_data(files, start))
                        .unwrap_or_default(),
                }));
            }
            Build::Failed(errors) => {
                let advice = project.language.advice();
                let doubt = errors
                    .iter()
                    .find_map(|error| advice.doubt_about_error(&error.message));
                (compiling::findings(&errors, files, project), doubt)
            }
            Build::Doubtful { errors, doubt } => {
                (compiling::findings(&errors, files, project), Some(doubt))
            }
            Build::Stopped(_) => {
                let finding = Finding::new(
                    "The compiler did not finish. Simplify any very long or deeply nested expression.",
                );
                (
                    vec![finding],
                    Some("The compiler did not finish within its limit.".to_owned()),
                )
            }
        };
        Ok(Err(FailedBuild {
            findings,
            errors,
            was_stopped,
            doubt,
        }))
    }

    /// Most submissions compile as a whole, and where the language allows it, that one build serves
    /// every check.
    fn take_from_whole_build(
        &self,
        runner: &mut SubmissionRunner<'_>,
        files: &FileSet,
    ) -> Result<Option<Artifacts>, Fault> {
        let project = self.project;
        let BuildStyle::AnyFiles { select_artifacts } = project.language.definition.build_style
        else {
            return Ok(None);
        };
        let whole = BuildPlan::of(project.everything_for(None));
        if files.indexes().any(|index| !whole.files.contains(index)) {
            return Ok(None);
        }
        Ok(match runner.build(&self.job(&whole, PackageLines::Kept))? {
            Build::Built(all) if *files == whole.files => Some(all),
            Build::Built(all) => select_artifacts(&project.files_of(files), &all),
            _ => None,
        })
    }

    pub fn job(&self, plan: &BuildPlan, package_lines: PackageLines) -> BuildJob<'a> {
        let project = self.project;
        let mut job = BuildJob {
            language: project.language,
            sources: project.sources(&plan.files, package_lines),
            tree: Files::new(),
            spare: Vec::new(),
            supplied: Vec::new(),
            entry: None,
            checks_memory: plan.checks_memory,
            suite: None,
            limits: self.limits,
        };
        if project.builds_from_entry_point() {
            let path_of = |index: usize| project.tree_path(index).to_owned();
            job.tree = project.tree();
            let mut spare = project.spare_files(&plan.files);
            spare.retain(|index| !project.file(*index).is_set_aside());
            job.spare = spare.into_iter().map(path_of).collect();
            job.supplied = project.supplied_tree_paths();
            job.entry = plan.start.map(path_of);
        }
        job
    }
}
