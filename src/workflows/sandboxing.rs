//! Chooses the sandbox level for a command, and opens the context that it grades in.

use std::path::PathBuf;

use super::{Event, Listener};
use crate::engine::{self, EngineSettings, GradingContext};
use crate::model::sandbox_level::SandboxLevel;
use crate::rubric::Rubric;
use crate::sandbox::Sandbox;
use crate::support::error::Error;

/// How the user wants programs to be run.
#[derive(Clone, Copy)]
pub struct RunSettings {
    pub sandbox: SandboxChoice,
    pub engine: EngineSettings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SandboxChoice {
    Strongest,
    Namespaces,
    /// Landlock, or a separate user where root has no Landlock.
    Landlock,
    Limits,
}

/// Whose code is about to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// It is other people's, so it runs unconfined only if the user asks for that.
    Untrusted,
    /// It is the user's own, so it may run unconfined where nothing better works.
    OwnCode,
}

impl RunSettings {
    pub(super) fn without_cache(mut self) -> Self {
        self.engine.use_cache = false;
        self
    }

    /// `private` are the paths that no program may read.
    pub(super) fn open_context(
        &self,
        trust: Trust,
        mut private: Vec<PathBuf>,
        listener: &dyn Listener,
    ) -> Result<GradingContext, Error> {
        private.extend(engine::observations_folder());
        // This level needs nothing of the kernel, so its failure means that the machine is broken.
        let unconfined = Sandbox::open(SandboxLevel::Limits, &[])?;
        let mut reasons = String::new();
        for level in self.sandbox.confining_levels() {
            match Sandbox::open(*level, &private) {
                Ok(sandbox) => return Ok(GradingContext::new(sandbox, self.engine)),
                Err(cause) => reasons += &format!("\n  {level}: {cause}"),
            }
        }
        match (self.sandbox, trust) {
            (SandboxChoice::Limits, _) => {}
            (SandboxChoice::Strongest, Trust::OwnCode) => listener.on_event(Event::Notice(
                "files and the network cannot be confined here, so the code runs with your own \
                 rights, under time and output limits",
            )),
            _ => return Err(cannot_confine(&reasons)),
        }
        Ok(GradingContext::new(unconfined, self.engine))
    }
}

impl SandboxChoice {
    /// Returns the levels to try, strongest first.
    fn confining_levels(self) -> &'static [SandboxLevel] {
        match self {
            Self::Strongest => &[
                SandboxLevel::Namespaces,
                SandboxLevel::Landlock,
                SandboxLevel::SeparateUser,
            ],
            Self::Namespaces => &[SandboxLevel::Namespaces],
            Self::Landlock => &[SandboxLevel::Landlock, SandboxLevel::SeparateUser],
            Self::Limits => &[],
        }
    }
}

fn cannot_confine(reasons: &str) -> Error {
    Error::input(
        format!("students' programs cannot be kept from your files and the network here{reasons}"),
        "use Linux, WSL 2 on Windows, or the grader's Dockerfile (see docs/sandbox.md); or, if you \
         trust the code, pass `--sandbox limits`",
    )
}

/// Returns the rubric's file, its folder and its reference, none of which a program may read.
pub(super) fn private_paths(rubric: &Rubric) -> Vec<PathBuf> {
    vec![
        rubric.path.clone(),
        rubric.path.with_extension(""),
        rubric.reference.clone(),
    ]
}
