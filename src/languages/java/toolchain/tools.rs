//! What a run keeps for each JDK that it uses: the compiled host and the warm compilers.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::compiler::CompilerPool;
use super::jdk::Jdk;
use super::runtime::{CLASS_PATH_SEPARATOR, Runtime, may_be_garbled};
use crate::languages::toolchain::Machine;
use crate::sandbox;
use crate::support::error::{Fault, OrFault};
use crate::support::files;

/// Each of these would end a path in the options of a JVM.
const SEPARATORS: [char; 2] = ['=', CLASS_PATH_SEPARATOR];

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
            let store =
                as_java_takes_it(&host_store(machine)?).or_fault("find the cache folder")?;
            let prepared = Runtime::prepare(self.jdk.clone(), &store);
            prepared.map_err(|fault| with_advice_on_paths(fault, &self.jdk, &store))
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
        && as_java_takes_it(folder).is_ok_and(|path| !path.to_string_lossy().contains(SEPARATORS))
    {
        return Ok(folder.clone());
    }
    machine.sandbox.temporary_folder()
}

fn as_java_takes_it(folder: &Path) -> io::Result<PathBuf> {
    Ok(sandbox::plain_path(&files::resolve(folder)?))
}

/// On Windows, a letter that the machine's code page lacks may be why Java failed.
fn with_advice_on_paths(Fault(cause): Fault, jdk: &Jdk, store: &Path) -> Fault {
    let remedy = if may_be_garbled(&jdk.home) {
        r"install the JDK in a folder such as C:\jdk"
    } else if may_be_garbled(store) {
        r"set GRADER_CACHE_DIR to a folder such as C:\grader-cache"
    } else {
        return Fault(cause);
    };
    Fault(format!(
        "{cause}. The cause may be a letter in a folder's name that Java on Windows cannot read. If \
         so, {remedy}"
    ))
}
