//! The compiled host, and the command line of each kind of JVM that runs it.

mod agent;
mod build;
mod folders;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::Jdk;
use crate::sandbox::{Launch, TMP};
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::files;
use crate::support::limits::MEGABYTE;
use agent::StandInAgent;

const JAR: &str = "host.jar";
/// This file is written last, with a stamp of every other, so that a half-made or damaged folder is
/// made again.
const COMPLETION_FILE: &str = "complete";

pub const CLASS_PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// The memory that a JVM needs beside its heap, for classes, compiled code and stacks.
const JVM_OVERHEAD: u64 = 256 * MEGABYTE;

const FLAGS: &[&str] = &[
    // Short-lived JVMs gain nothing from a parallel collector or the optimising compiler.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xss8m",
    // The JVM's own remarks go to stdout unless told otherwise, where they would pass for output.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+DisableAttachMechanism",
    // These make a program behave the same on every machine.
    "-XX:ActiveProcessorCount=2",
    "-Dfile.encoding=UTF-8",
    "-Dstdin.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Duser.name=student",
    "-Djava.awt.headless=true",
];

/// Returns whether the path's long form has a letter that Java on Windows may be unable to read.
pub fn may_be_garbled(path: &Path) -> bool {
    cfg!(windows) && files::resolve(path).is_ok_and(|long| !long.as_os_str().is_ascii())
}

/// What a JVM is started for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Compiler,
    SharedCases,
    SingleCase,
    Drawing,
}

impl Role {
    /// Returns the name of the archive of the classes that such a JVM loads. With that archive it
    /// starts several times faster.
    fn archive(self) -> &'static str {
        match self {
            Self::Compiler => "compiler.jsa",
            Self::SharedCases | Self::SingleCase => "host.jsa",
            Self::Drawing => "drawing.jsa",
        }
    }
}

pub struct Runtime {
    jdk: Jdk,
    /// The folder that holds the host's jar and the archives.
    folder: PathBuf,
    /// What a JVM may read in the sandbox.
    readable: Vec<PathBuf>,
    /// While this is open, no other grader removes the folder.
    claim: Option<File>,
    stand_in_agent: Option<StandInAgent>,
}

impl Runtime {
    /// Finds the host for this JDK under `store`, or builds it there.
    pub fn prepare(jdk: Jdk, store: &Path) -> Result<Self, Fault> {
        let attempt = format!("prepare the Java host in {}", store.display());
        let store = std::path::absolute(store).or_fault(&attempt)?;
        let lock = folders::lock_store(&store).or_fault(&attempt)?;
        let prepared = Self::find_or_build(&jdk, &store);
        folders::prune(&store);
        // Closing the file would not be enough if another thread had just forked.
        let _ = lock.unlock();
        Ok(Self {
            stand_in_agent: StandInAgent::if_needed_for(&store),
            ..prepared.or_fault(&attempt)?
        })
    }

    fn find_or_build(jdk: &Jdk, store: &Path) -> io::Result<Self> {
        let mut copy_number = 0;
        let mut runtime = loop {
            let runtime = Self::in_store(jdk, store, copy_number);
            if runtime.is_complete() {
                break runtime;
            }
            if !folders::is_claimed(&runtime.folder) {
                build::build(&runtime)?;
                break runtime;
            }
            // Another grader may still be using the sound parts of this damaged copy.
            copy_number += 1;
        };
        runtime.claim = Some(folders::claim(&runtime.folder)?);
        Ok(runtime)
    }

    /// Describes one copy of the host for `jdk`, which may not have been built.
    fn in_store(jdk: &Jdk, store: &Path, copy_number: u32) -> Self {
        let hash = Digest::of(&(jdk.identity(), build::host_sources(), FLAGS, copy_number));
        let folder = store.join(format!("{}{}", folders::PREFIX, hash.short()));
        let mut readable = jdk.readable();
        readable.push(folder.clone());
        Self {
            jdk: jdk.clone(),
            folder,
            readable,
            claim: None,
            stand_in_agent: None,
        }
    }

    /// Returns the option that has the host run before the main class does.
    pub fn agent_option(&self) -> String {
        match &self.stand_in_agent {
            Some(agent) => format!("-javaagent:{}", agent.jar.display()),
            None => format!("-javaagent:{}", self.jar()),
        }
    }

    fn jar(&self) -> String {
        self.folder.join(JAR).to_string_lossy().into_owned()
    }

    /// Describes a JVM. `class_path` follows the host's own jar, and `start` holds the main class
    /// and its arguments.
    pub fn launch(
        &self,
        role: Role,
        heap_bytes: u64,
        class_path: &[String],
        start: &[String],
    ) -> Launch {
        let mut args: Vec<String> = FLAGS.iter().map(|flag| (*flag).to_owned()).collect();
        args.extend([
            format!("-Xmx{}k", heap_bytes / 1024),
            format!("-Djava.io.tmpdir={TMP}"),
            format!("-Duser.home={TMP}"),
        ]);
        if role != Role::Compiler {
            // Most of what would be compiled in so short a life is never called again.
            args.push("-XX:CompileThresholdScaling=8".to_owned());
        }
        if cfg!(windows) {
            args.push("-Dline.separator=\n".to_owned());
        }
        let archive = self.folder.join(role.archive());
        if archive.is_file() {
            args.push(format!("-XX:SharedArchiveFile={}", archive.display()));
        }
        let separator = CLASS_PATH_SEPARATOR.to_string();
        args.push("-cp".to_owned());
        args.push([&[self.jar()], class_path].concat().join(&separator));
        args.extend_from_slice(start);
        Launch {
            program: self.jdk.tool("java"),
            args,
            // By default glibc reserves an arena for every thread.
            env: vec![("MALLOC_ARENA_MAX".to_owned(), "2".to_owned())],
            readable: self.readable.clone(),
            memory_bytes: heap_bytes + JVM_OVERHEAD,
            // The host types the input itself.
            keyboard: None,
        }
    }

    /// Returns what the completion file should hold, given the files that are there now.
    fn file_stamps(&self) -> String {
        let archives = [Role::Compiler, Role::SharedCases, Role::Drawing].map(Role::archive);
        let names = std::iter::once(JAR).chain(archives);
        let stamps: Vec<String> = names
            .map(|name| folders::stamp(&self.folder.join(name)))
            .collect();
        stamps.join("\n")
    }

    fn is_complete(&self) -> bool {
        let recorded = fs::read_to_string(self.folder.join(COMPLETION_FILE));
        recorded.is_ok_and(|stamps| stamps == self.file_stamps())
    }
}
