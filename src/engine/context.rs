//! What all the submissions of a run share: the sandbox, the toolchains and the cache.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::cache::{self, Cache};

use crate::languages::toolchain::{Installation, Machine, Toolchain, Worker};
use crate::languages::{self, Language};
use crate::model::sandbox_level::SandboxLevel;
use crate::model::suite::SuiteFile;
use crate::sandbox::Sandbox;
use crate::support::digest::Digest;
use crate::support::error::Fault;

#[derive(Debug, Clone, Copy)]
pub struct EngineSettings {
    /// How many submissions to grade at once.
    pub jobs: usize,
    pub use_cache: bool,
    /// Whether every case must get a fresh process.
    pub process_per_case: bool,
}

pub struct GradingContext {
    pub(super) cache: Option<Cache>,
    /// The hash of the grader's binary, the sandbox level and `process_per_case`. It is part of
    /// every cache key.
    pub(super) environment_hash: Digest,
    /// The toolchain of each language, by the language's name.
    toolchains: BTreeMap<&'static str, Box<dyn Toolchain>>,
    /// What has been looked for on this machine, by the digest of a rubric's language.
    installations: Mutex<BTreeMap<Digest, Result<Installation, Fault>>>,
    /// The pictures of results that came from the cache, by name. Many results show the same ones.
    pub(super) recalled_pngs: Mutex<BTreeMap<String, Arc<[u8]>>>,
    /// All work holds this lock shared. A case that is retried alone holds it exclusively.
    cores: RwLock<()>,
    // This is dropped last, so that the sandbox's folder outlives every process.
    pub(super) machine: Machine,
}

impl GradingContext {
    pub fn new(sandbox: Sandbox, settings: EngineSettings) -> Self {
        let binary_hash = if settings.use_cache {
            hash_of_own_binary()
        } else {
            None
        };
        // Without that hash, one build of the grader could not be told from another in the cache.
        let cache = binary_hash.and_then(|_| Cache::open());
        Self {
            cache,
            environment_hash: Digest::of(&(
                binary_hash,
                sandbox.level(),
                settings.process_per_case,
            )),
            toolchains: languages::ALL
                .iter()
                .map(|language| (language.name, (language.new_toolchain)()))
                .collect(),
            installations: Mutex::default(),
            recalled_pngs: Mutex::default(),
            cores: RwLock::new(()),
            machine: Machine {
                sandbox,
                jobs: settings.jobs,
                process_per_case: settings.process_per_case,
                cache_folder: cache::root(),
            },
        }
    }

    pub fn sandbox_level(&self) -> SandboxLevel {
        self.machine.sandbox.level()
    }

    pub fn jobs(&self) -> usize {
        self.machine.jobs
    }

    /// Finds the tools that `language` is graded with.
    pub fn installation(&self, language: &Language) -> Result<Installation, Fault> {
        let find = || self.toolchain(language).find(language);
        self.installations
            .lock()
            .entry(language.digest)
            .or_insert_with(find)
            .clone()
    }

    pub(super) fn find_test_runner(
        &self,
        language: &Language,
        files: &[SuiteFile],
    ) -> Result<String, Fault> {
        self.toolchain(language).find_test_runner(language, files)
    }

    pub(super) fn new_worker(&self, language: &Language) -> Box<dyn Worker + '_> {
        self.toolchain(language).new_worker(&self.machine)
    }

    fn toolchain(&self, language: &Language) -> &dyn Toolchain {
        &*self.toolchains[language.definition.name]
    }

    /// Does `work` at the same time as other threads do theirs.
    pub(super) fn beside_other_work<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.cores.read();
        work()
    }

    /// Does `work` while every other thread waits.
    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.cores.write();
        work()
    }
}

fn hash_of_own_binary() -> Option<Digest> {
    // On Linux, this path names the running binary even after an upgrade has replaced its file.
    let binary = if cfg!(target_os = "linux") {
        File::open("/proc/self/exe")
    } else {
        std::env::current_exe().and_then(File::open)
    };
    binary.and_then(Digest::of_reader).ok()
}
