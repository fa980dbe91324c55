//! What the workers of a run share: the sandbox, the toolchains and the cache. A toolchain is set
//! up on first use, so a run that the cache can answer starts none.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use super::cache::{self, Cache};
use super::helper::Helper;
use crate::languages::command::{Installed, Toolchain};
use crate::languages::java::toolchain::{Compilers, Jdk, Runtime};
use crate::rubric::Rubric;
use crate::sandbox::{Level, Sandbox};
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::syntax::SourceFile;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub jobs: usize,
    pub use_cache: bool,
    /// A fresh process for every case.
    pub plain: bool,
}

pub struct Lab {
    pub(super) settings: Settings,
    pub(super) compilers: Compilers,
    pub(super) cache: Option<Cache>,
    /// Of this build of the grader, the level and the path: all that every cache key shares.
    pub(super) identity: Digest,
    jdk: OnceLock<Result<Jdk, Fault>>,
    runtime: OnceLock<Result<Runtime, Fault>>,
    installed: Mutex<BTreeMap<Digest, Result<Arc<Installed>, Fault>>>,
    /// The rubrics' checkers, by the digest of their source, once the rubrics are prepared.
    checkers: Mutex<BTreeMap<Digest, Arc<Helper>>>,
    /// Held shared by all work, and exclusively by a case that is retried alone.
    machine: RwLock<()>,
    // Last, so that its folder outlives every process.
    pub(super) sandbox: Sandbox,
}

impl Lab {
    pub fn new(sandbox: Sandbox, settings: Settings) -> Self {
        let build = settings.use_cache.then(own_build).flatten();
        Self {
            settings,
            compilers: Compilers::new(settings.jobs),
            cache: build.and(cache::root()).and_then(|root| Cache::open(&root)),
            identity: Digest::of(&(build, sandbox.level(), settings.plain)),
            jdk: OnceLock::new(),
            runtime: OnceLock::new(),
            installed: Mutex::default(),
            checkers: Mutex::default(),
            machine: RwLock::new(()),
            sandbox,
        }
    }

    pub fn cache_folder() -> Option<PathBuf> {
        cache::root()
    }

    /// The folder that no program may read, beside the course's own.
    pub fn private_folder() -> Option<PathBuf> {
        cache::root().map(|root| root.join("observations"))
    }

    pub fn level(&self) -> Level {
        self.sandbox.level()
    }

    /// The name and version of the toolchain that `rubric` is graded with.
    pub fn toolchain(&self, rubric: &Rubric) -> Result<String, Fault> {
        match &rubric.toolchain {
            Some(toolchain) => Ok(self.installed(toolchain)?.version.clone()),
            None => self
                .jdk(rubric.release)
                .map(|jdk| format!("JDK {}", jdk.version)),
        }
    }

    pub(super) fn installed(&self, toolchain: &Toolchain) -> Result<Arc<Installed>, Fault> {
        let mut known = self
            .installed
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known
            .entry(Digest::of(toolchain))
            .or_insert_with(|| Installed::find(toolchain).map(Arc::new))
            .clone()
    }

    pub(super) fn keep_checker(&self, source: &SourceFile, built: Helper) {
        let mut known = self.checkers.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(Digest::of(&source.text), built.into());
    }

    pub(super) fn checker(&self, source: &SourceFile) -> Result<Arc<Helper>, Fault> {
        let known = self.checkers.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .get(&Digest::of(&source.text))
            .cloned()
            .ok_or_else(|| Fault("the checker was not built".to_owned()))
    }

    pub(super) fn jdk(&self, release: u32) -> Result<&Jdk, Fault> {
        let jdk = self
            .jdk
            .get_or_init(Jdk::find)
            .as_ref()
            .map_err(Fault::clone)?;
        if jdk.feature < release {
            return Err(Fault(format!(
                "the rubric is for Java {release}, but the JDK in {} is {}. {}",
                jdk.home.display(),
                jdk.version,
                Jdk::how_to_install()
            )));
        }
        Ok(jdk)
    }

    pub(super) fn java(&self) -> Result<(&Sandbox, &Runtime), Fault> {
        let runtime = self.runtime.get_or_init(|| {
            let usable = |root: &PathBuf| {
                std::fs::create_dir_all(root)
                    .and_then(|()| tempfile::tempfile_in(root))
                    .is_ok()
            };
            let store = match self
                .sandbox
                .public_folder()?
                .or_else(|| cache::root().filter(usable))
            {
                Some(store) => store,
                None => self.sandbox.temporary_folder()?,
            };
            Runtime::prepare(
                self.jdk(0)?.clone(),
                &crate::support::files::resolve(&store).or_fault("find the cache folder")?,
            )
        });
        Ok((&self.sandbox, runtime.as_ref().map_err(Fault::clone)?))
    }

    /// Runs `work` beside other work. A fault may be a passing one, so it is tried twice.
    pub(super) fn attempt<T>(
        &self,
        mut work: impl FnMut() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work().or_else(|_| work())
    }

    /// Runs `work` while every other worker waits.
    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

fn own_build() -> Option<Digest> {
    let program = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe().ok()?
    };
    Digest::of_reader(std::fs::File::open::<PathBuf>(program).ok()?).ok()
}
