//! What the languages that are built and run by plain commands have in common. Such a language
//! gives a [`Recipe`] for its commands and a [`ModuleGrammar`] for its source, and this does the
//! rest.

mod build_tools;
mod building;
mod constructs;
mod described_build;
mod installed;
mod layout;
pub mod messages;
mod placeholders;
mod process;
mod recipe;
mod reporting;
mod running;
mod syntax;
pub mod test_programs;
mod test_reports;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::toolchain::{Installation, Machine, Toolchain, Worker};
use super::{Language, Settings, SettingsProblem};
use crate::model::suite::SuiteFile;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::files;
pub use build_tools::{BuildFailure, BuildStep, BuildTools, FinishedStep};
pub use constructs::ConstructNodes;
use installed::InstalledTools;
pub use placeholders::in_code_folder;
use placeholders::is_unknown_placeholder;
pub use recipe::{CrashReport, MemoryChecker, Recipe};
pub use reporting::{Report, ReportingProcess};
pub use running::{FinishedProcess, ProcessPlan, RunnableProgram};
pub use syntax::{EntryRule, ModuleGrammar, ModuleSyntax, ScriptWork};

/// The commands for one rubric: its `[toolchain]`, completed from its language's recipe.
struct CommandLines {
    /// This is `None` where the recipe builds, and empty where there is nothing to build.
    build: Option<Vec<String>>,
    run: Vec<String>,
    /// Whether a run may read the source files, and not only what the build made.
    run_needs_sources: bool,
}

impl CommandLines {
    fn new(settings: &Settings, recipe: Option<&Recipe>) -> Self {
        let written = settings.commands.clone().unwrap_or_default();
        let usual_run = recipe.map(|recipe| recipe.run.split(' ').map(str::to_owned).collect());
        Self {
            run_needs_sources: written.run.is_some()
                || recipe.is_none_or(|recipe| recipe.run.contains("{main}")),
            build: written.build.or(recipe.is_none().then(Vec::new)),
            run: written.run.or(usual_run).unwrap_or_default(),
        }
    }
}

/// Checks a rubric's `[toolchain]`. `recipe` is `None` for a language that has no usual commands.
pub fn check_settings(settings: &Settings, recipe: Option<&Recipe>) -> Vec<SettingsProblem> {
    let commands = CommandLines::new(settings, recipe);
    let mut problems = Vec::new();
    if commands.run.is_empty() {
        problems.push(missing_key("run", r#"["node", "{main}"]"#));
    }
    let takes_flags = commands.build.is_none() && recipe.is_some_and(|recipe| recipe.takes_flags);
    if !settings.flags.is_empty() && !takes_flags {
        problems.push(SettingsProblem {
            keys: vec!["flags"],
            problem: "there is no compiler for `flags` to be given to".to_owned(),
            help: "remove `flags`, and put any arguments in the commands under [toolchain]"
                .to_owned(),
        });
    }
    for (key, command) in [
        ("build", commands.build.unwrap_or_default()),
        ("run", commands.run),
    ] {
        for word in command.iter().filter(|word| is_unknown_placeholder(word)) {
            problems.push(SettingsProblem {
                keys: vec!["toolchain", key],
                problem: format!("`{word}` stands for nothing"),
                help: "choose from {main}, {sources} and {out}".to_owned(),
            });
        }
    }
    problems
}

pub fn missing_key(key: &str, example: &str) -> SettingsProblem {
    SettingsProblem {
        keys: vec!["toolchain"],
        problem: format!("this language needs `{key}` under [toolchain]"),
        help: format!("add a line such as `{key} = {example}` there"),
    }
}

pub struct CommandToolchain {
    /// The recipes whose tools the commands may be, so whose messages are understood.
    known_recipes: Vec<&'static Recipe>,
    /// What has been looked for, by the digest of the rubric's language.
    installed: Mutex<BTreeMap<Digest, Result<Arc<InstalledTools>, Fault>>>,
}

impl CommandToolchain {
    pub fn boxed(known_recipes: Vec<&'static Recipe>) -> Box<dyn Toolchain> {
        Box::new(Self {
            known_recipes,
            installed: Mutex::default(),
        })
    }

    fn tools_for(&self, language: &Language) -> Result<Arc<InstalledTools>, Fault> {
        let find = || InstalledTools::find(language, &self.known_recipes).map(Arc::new);
        self.installed
            .lock()
            .entry(language.digest)
            .or_insert_with(find)
            .clone()
    }
}

impl Toolchain for CommandToolchain {
    fn find(&self, language: &Language) -> Result<Installation, Fault> {
        Ok(self.tools_for(language)?.installation())
    }

    fn find_test_runner(&self, language: &Language, _: &[SuiteFile]) -> Result<String, Fault> {
        let tools = self.tools_for(language)?;
        let library = tools
            .test_library()
            .map(|library| (&library.file, files::size_and_time(&library.file)));
        Ok(format!("{library:?}"))
    }

    fn new_worker<'a>(&'a self, machine: &'a Machine) -> Box<dyn Worker + 'a> {
        Box::new(worker::CommandWorker::new(self, machine))
    }
}
