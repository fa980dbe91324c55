//! Compiles and runs Java.
//!
//! The grader's own Java code, called the host, is in the folder `host`. It runs in every JVM that
//! the grader starts, and speaks the protocol in [`protocol`].

mod classes;
mod classfile;
mod compiler;
mod identity_hashes;
mod jar;
mod jdk;
mod junit;
mod jvm;
mod libraries;
mod observe;
mod protocol;
mod resettable;
mod rewrites;
mod runtime;
mod tools;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::languages::Language;
use crate::languages::toolchain::{Installation, Machine, Toolchain, Worker};
use crate::model::suite::SuiteFile;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use jdk::Jdk;
use libraries::{Libraries, LibraryCache};
use runtime::Runtime;
use tools::JdkTools;

#[derive(Default)]
pub struct JavaToolchain {
    /// The tools for each release that has been asked for. Releases with one JDK share its tools.
    tools: Mutex<BTreeMap<u32, Arc<JdkTools>>>,
    libraries: Mutex<LibraryCache>,
    junit: junit::JunitCache,
}

impl Toolchain for JavaToolchain {
    fn find(&self, language: &Language) -> Result<Installation, Fault> {
        let jdk = &self.tools_for(language)?.jdk;
        Ok(Installation {
            version: format!("JDK {}", jdk.version),
            location: jdk.home.clone(),
            identity: jdk.identity(),
        })
    }

    fn find_test_runner(&self, language: &Language, files: &[SuiteFile]) -> Result<String, Fault> {
        let jars = self
            .junit
            .jars_for(&junit::Needs::of(files), &self.libraries_of(language)?)?;
        Ok(Digest::of(&jars).to_string())
    }

    fn new_worker<'a>(&'a self, machine: &'a Machine) -> Box<dyn Worker + 'a> {
        Box::new(worker::JavaWorker::new(self, machine))
    }
}

impl JavaToolchain {
    fn libraries_of(&self, language: &Language) -> Result<Libraries, Fault> {
        self.libraries.lock().libraries_of(language)
    }

    /// Returns the tools of the JDK that fits the release of `language`.
    fn tools_for(&self, language: &Language) -> Result<Arc<JdkTools>, Fault> {
        let release = super::release(&language.settings);
        let mut by_release = self.tools.lock();
        if let Some(tools) = by_release.get(&release) {
            return Ok(tools.clone());
        }
        let jdk = Jdk::find(release)?;
        let tools = match by_release.values().find(|tools| tools.jdk.home == jdk.home) {
            Some(tools) => tools.clone(),
            None => Arc::new(JdkTools::new(jdk)),
        };
        by_release.insert(release, tools.clone());
        Ok(tools)
    }
}
