//! Runs programs one after another in the same namespaces, which spares setting those up each time.
//!
//! Each program still gets a new folder and its own limits, and all that it started is killed before
//! the next begins. At the other levels, a series starts each program as the sandbox does.

use serde::{Deserialize, Serialize};

use super::{FillFolder, Launch, Process, Sandbox};
use crate::model::sandbox_level::SandboxLevel;
use crate::support::error::Fault;

/// More than this might not fit in a template's socket, and the supervisor must never wait on that.
const MAX_ARGUMENT_BYTES: usize = 16 * 1024;

pub struct Series<'a> {
    sandbox: &'a Sandbox,
    shares_namespaces: bool,
    #[cfg(target_os = "linux")]
    waiting: super::linux::Waiting,
}

/// Asks for a program to be forked from a template: an interpreter that has started, and that runs
/// none of the program's code itself. These are the parts of the launch that differ between forks.
///
/// A template finds the number of a socket in `GRADER_TEMPLATE`. For each program it is sent three
/// descriptors with eight bytes that give a length, and then that many bytes. Those are the
/// arguments, each after an `a`, and the variables, each after an `e`, with a NUL after each. When
/// its fork has ended, it answers with the four bytes of the status from `waitpid`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fork {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl<'a> Series<'a> {
    /// Unless `may_share`, its programs have nothing in common at any level.
    pub fn new(sandbox: &'a Sandbox, may_share: bool) -> Self {
        Self {
            sandbox,
            shares_namespaces: may_share && sandbox.level == SandboxLevel::Namespaces,
            #[cfg(target_os = "linux")]
            waiting: super::linux::Waiting::default(),
        }
    }

    pub fn start(&self, launch: &Launch, fill_folder: FillFolder<'_>) -> Result<Process, Fault> {
        self.start_shared(launch, None, fill_folder)
    }

    /// Does what [`Self::start`] would do with the arguments and variables of `fork` added. If the
    /// program harms its template, waiting for it gives a fault.
    pub fn start_forked(
        &self,
        template: &Launch,
        fork: Fork,
        fill_folder: FillFolder<'_>,
    ) -> Result<Process, Fault> {
        let can_be_sent = |text: &String| !text.contains('\0');
        let size: usize = fork.args.iter().map(|argument| argument.len() + 2).sum();
        if self.shares_namespaces
            && template.keyboard.is_none()
            && fork.args.iter().all(can_be_sent)
            && size <= MAX_ARGUMENT_BYTES
        {
            return self.start_shared(template, Some(fork), fill_folder);
        }
        self.start(&fork.added_to(template), fill_folder)
    }

    fn start_shared(
        &self,
        launch: &Launch,
        fork: Option<Fork>,
        fill_folder: FillFolder<'_>,
    ) -> Result<Process, Fault> {
        #[cfg(target_os = "linux")]
        if self.shares_namespaces {
            let launch = self.sandbox.with_level(launch);
            let started = self
                .waiting
                .start(&self.sandbox.scratch, &launch, fork, fill_folder)?;
            return Process::new(started, launch.memory_bytes);
        }
        drop(fork);
        self.sandbox.start(launch, fill_folder)
    }
}

impl Fork {
    pub fn added_to(self, template: &Launch) -> Launch {
        let mut launch = template.clone();
        launch.args.extend(self.args);
        launch.env.extend(self.env);
        launch
    }
}
