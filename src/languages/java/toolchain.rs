//! Compiles and runs Java.
//!
//! The grader's own Java code, called the host, is in the folder `host`. It runs in every JVM that
//! the grader starts, and speaks the protocol in [`protocol`].

mod classes;
mod classfile;
mod compiler;
mod jdk;
mod jvm;
mod protocol;
mod runtime;
mod worker;

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::languages::Language;
use crate::languages::toolchain::{Installation, Machine, Toolchain, Worker};
use crate::support::error::{Fault, OrFault};
use crate::support::files;
use compiler::CompilerPool;
use jdk::Jdk;
use runtime::Runtime;

#[derive(Default)]
pub struct JavaToolchain {
    jdk: OnceLock<Result<Jdk, Fault>>,
    runtime: OnceLock<Result<Runtime, Fault>>,
    compilers: CompilerPool,
}

impl Toolchain for JavaToolchain {
    fn find(&self, language: &Language) -> Result<Installation, Fault> {
        let jdk = self.jdk()?;
        let release = super::release(&language.settings);
        if jdk.feature < release {
            return Err(Fault(format!(
                "the rubric is for Java {release}, but the JDK in {} is {}. {}",
                jdk.home.display(),
                jdk.version,
                Jdk::how_to_install()
            )));
        }
        Ok(Installation {
            version: format!("JDK {}", jdk.version),
            location: jdk.home.clone(),
            identity: jdk.identity(),
        })
    }

    fn new_worker<'a>(&'a self, machine: &'a Machine) -> Box<dyn Worker + 'a> {
        Box::new(worker::JavaWorker::new(self, machine))
    }
}

impl JavaToolchain {
    fn jdk(&self) -> Result<&Jdk, Fault> {
        self.jdk
            .get_or_init(Jdk::find)
            .as_ref()
            .map_err(Fault::clone)
    }

    /// Returns the compiled host, which is made on first use.
    fn runtime(&self, machine: &Machine) -> Result<&Runtime, Fault> {
        let prepare = || {
            let store = files::resolve(&host_store(machine)?).or_fault("find the cache folder")?;
            Runtime::prepare(self.jdk()?.clone(), &store)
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
