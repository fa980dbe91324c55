//! Finds out which toolchains and sandbox levels this machine has, and tests the sandbox.

use std::path::PathBuf;

use super::sandboxing::Trust;
use super::{Listener, RunSettings};
use crate::engine;
use crate::engine::self_test::{self, SelfTest};
use crate::languages::toolchain::Installation;
use crate::languages::{self, Language};
use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Fault};

pub struct Diagnosis {
    /// Each built-in language's name, with its tools or the reason that there are none.
    pub toolchains: Vec<(&'static str, Result<Installation, Fault>)>,
    /// Each sandbox level, strongest first, with the reason that it does not work if it does not.
    pub levels: Vec<(SandboxLevel, Result<(), Fault>)>,
    /// The level that the self-test ran at.
    pub tested_level: SandboxLevel,
    pub self_test: Result<SelfTest, Fault>,
    pub cache_folder: Option<PathBuf>,
}

pub fn examine(settings: RunSettings, listener: &dyn Listener) -> Result<Diagnosis, Error> {
    let mut levels = vec![
        SandboxLevel::Namespaces,
        SandboxLevel::Landlock,
        SandboxLevel::SeparateUser,
        SandboxLevel::Limits,
    ];
    levels.retain(|level| Sandbox::CAN_CONFINE || *level == SandboxLevel::Limits);
    let try_level = |level| (level, Sandbox::open(level, &[]).map(drop));
    let levels = levels.into_iter().map(try_level).collect();
    let context = settings
        .without_cache()
        .open_context(Trust::OwnCode, Vec::new(), listener)?;
    let toolchains = languages::built_in().map(|definition| {
        let language = Language::with_defaults(definition);
        (definition.name, context.installation(&language))
    });
    Ok(Diagnosis {
        toolchains: toolchains.collect(),
        levels,
        tested_level: context.sandbox_level(),
        self_test: self_test::run(&context),
        cache_folder: engine::cache_folder(),
    })
}
