//! The half of a language that has effects: it finds the tools, builds, and runs. It reports what
//! happened, and knows nothing of answers or marks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::Language;
use crate::model::build::{Artifacts, Build, Sources};
use crate::model::observation::{Observation, Request};
use crate::model::suite::SuiteFile;
use crate::sandbox::Sandbox;
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::Limits;

/// A language's tools, which all the submissions of a run share. A toolchain starts nothing until
/// it is needed, so a run that the cache can answer starts no compiler.
pub trait Toolchain: Send + Sync {
    /// Finds the tools that `language` needs on this machine. The fault says how to install them.
    fn find(&self, language: &Language) -> Result<Installation, Fault>;

    /// Finds the framework that these test files need, and returns a text that differs between any
    /// two installations of it. The fault says how to install it.
    fn find_test_runner(&self, language: &Language, files: &[SuiteFile]) -> Result<String, Fault>;

    /// Returns a worker for one submission.
    fn new_worker<'a>(&'a self, machine: &'a Machine) -> Box<dyn Worker + 'a>;
}

/// Builds and runs the code of one submission. It may keep a process alive between requests, since
/// it is dropped before any other submission's code could reach that process.
pub trait Worker {
    /// Lets the worker start whatever will run cases under `limits`, while the compiler works.
    fn warm_up(&mut self, _limits: &Limits) {}

    fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault>;

    /// Runs the requests of `batch` in order, each from a fresh state, and adds what each did to
    /// `observations`. It returns early after one that is stopped at a limit, since the caller may
    /// not want the rest. After a fault, `observations` has those that were finished before it.
    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault>;
}

/// Where and how programs are run.
pub struct Machine {
    pub sandbox: Sandbox,
    /// How many submissions are graded at once.
    pub jobs: usize,
    /// Whether every request must get a fresh process, even where one could be shared.
    pub process_per_case: bool,
    /// Where a toolchain may keep files from one run to the next.
    pub cache_folder: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Installation {
    /// The tools' name and version, for reports.
    pub version: String,
    pub location: PathBuf,
    /// A text that differs between any two installations, and after an upgrade in place. It is part
    /// of every cache key.
    pub identity: String,
}

/// All that decides the outcome of a build.
pub struct BuildJob<'a> {
    pub language: &'a Language,
    /// The files that must compile.
    pub sources: Sources,
    /// In a language that builds from an entry point, every file of the submission and of the
    /// course's, by its path. The other fields are for such a language too.
    pub tree: Files,
    /// The paths of the files that would usually be linked, though nothing seems to need them.
    pub spare: Vec<String>,
    /// The paths of the course's own source files.
    pub supplied: Vec<String>,
    /// The path of the file to start from. Without one, the sources only have to compile.
    pub entry: Option<String>,
    /// Whether the program will be checked for leaks and bad accesses.
    pub checks_memory: bool,
    /// The course's tests, if the program is built to run them.
    pub suite: Option<&'a SuiteJob>,
    pub limits: Limits,
}

#[derive(serde::Serialize)]
pub struct SuiteJob {
    pub files: Vec<SuiteFile>,
    /// The names among the job's sources of the files that have joined the project, by their paths
    /// in `files`.
    pub source_names: BTreeMap<String, String>,
    /// What [`Toolchain::find_test_runner`] returned.
    pub runner: String,
}

impl SuiteJob {
    /// Returns whether the job's source of this name is one of the suite's.
    pub fn has_source(&self, name: &str) -> bool {
        self.source_names.values().any(|own| own == name)
    }
}

/// Code that compiled.
#[derive(Clone)]
pub struct Program {
    /// The hash of all that it was built from. Its observations are cached under this key.
    pub key: Digest,
    pub language: Language,
    pub artifacts: Arc<Artifacts>,
}

/// Requests for one program.
pub struct Batch<'a> {
    pub program: &'a Program,
    pub requests: &'a [&'a Request],
    pub secrecy: Secrecy,
}

/// Whether students may see a case. No process that has run a hidden case may run a public one,
/// since it could carry the hidden input into public feedback.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Secrecy {
    Public,
    Hidden,
}

impl Secrecy {
    pub fn of(is_hidden: bool) -> Self {
        if is_hidden {
            Self::Hidden
        } else {
            Self::Public
        }
    }
}

impl Batch<'_> {
    /// Does the work of [`Worker::run`] for a worker that runs one request at a time.
    pub fn run_one_by_one(
        &self,
        observations: &mut Vec<Observation>,
        mut run: impl FnMut(&Request) -> Result<Observation, Fault>,
    ) -> Result<(), Fault> {
        for request in self.requests {
            let observation = run(request)?;
            let was_stopped = observation.was_stopped();
            observations.push(observation);
            if was_stopped {
                break;
            }
        }
        Ok(())
    }
}
