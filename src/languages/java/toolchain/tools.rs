//! What a run keeps for each JDK that it uses: the compiled host and the warm compilers.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::compiler::CompilerPool;
use super::jdk::Jdk;
use super::runtime::Runtime;
use crate::languages::toolchain::Machine;
use crate::support::error::{Fault, OrFault};
use crate::support::files;

pub struct JdkTools {
    pub jdk: Jdk,
    pub compilers: CompilerPool,
    runtime: OnceLock<Result<Runtime, Fault>>,
}

impl JdkTools {
    pub fn new(jdk: Jdk) -> Self {
        Self {
            jdk,
            compilers: CompilerPool::default(),
            runtime: OnceLock::new(),
        }
    }

    /// Returns the compiled host, which is made on first use.
    pub fn runtime(&self, machine: &Machine) -> Result<&Runtime, Fault> {
        let prepare = || {
            let store = files::resolve(&host_store(machine)?).or_fault("find the cache folder")?;
            Runtime::prepare(self.jdk.clone(), &store)
        };
        self.runtime
            .get_or_init(prepare)
            .as_ref()
            .map_err(Fault::clone)
    }
}

/// Chooses the folder that keeps the compiled host. Sandboxed programs must be able to read it.
fn host_store(machine: &Machine) -> Result<PathBuf, Fault> {
    if let Some(folder) = machine.sandbox.public_folder()? {
        return Ok(folder);
    }
    if let Some(folder) = &machine.cache_folder
        && std::fs::create_dir_all(folder).is_ok()
        && tempfile::tempfile_in(folder).is_ok()
    {
        return Ok(folder.clone());
    }
    machine.sandbox.temporary_folder()
}
