//! What the languages that are built and run by plain commands have in common. Such a language
//! gives a [`Recipe`] for its commands and a [`ModuleGrammar`] for its source, and this does the
//! rest.

mod constructs;
mod installed;
mod messages;
mod running;
mod syntax;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::toolchain::{Installation, Machine, Toolchain, Worker};
use super::{Language, Settings, SettingsProblem};
use crate::model::observation::Thrown;
use crate::support::digest::Digest;
use crate::support::error::Fault;
pub use constructs::ConstructNodes;
use installed::InstalledTools;
pub use messages::frame_in;
pub use syntax::{EntryRule, ModuleGrammar, ModuleSyntax};

/// How a built-in language is built and run. In a command, `{main}` is the file to start from,
/// `{sources}` is all the files to compile, and `{out}` is the folder that a build writes to and in
/// which a run finds the result.
pub struct Recipe {
    /// The names that the language's tool goes by. The first is the one in the commands.
    pub tool_names: &'static [&'static str],
    /// The folders below the user's home where the tool is installed without being on PATH.
    pub home_folders: &'static [&'static str],
    /// The arguments that make the tool print its real folders. What is on PATH may be only a shim
    /// that reads the user's settings, which the sandbox hides.
    pub locate_args: &'static [&'static str],
    /// The files that the tool reads from the top of the folder that it is installed in.
    pub prefix_files: &'static [&'static str],
    pub how_to_install: &'static str,
    /// The build command, with spaces between its words.
    pub build: &'static str,
    /// The run command, with spaces between its words.
    pub run: &'static str,
    pub environment: &'static [(&'static str, &'static str)],
    /// Regular expressions for errors that are not written as `file:line: message`. They have the
    /// groups `file`, `line` and `message`, and may have `column`.
    pub error_patterns: &'static [&'static str],
    /// The phrases with which the tool says that it failed by itself, whatever the source.
    pub failure_signs: &'static [&'static str],
    /// Finds the report of a crash in a program's stderr.
    pub read_crash: fn(&str) -> Option<CrashReport>,
}

pub struct CrashReport {
    /// The byte of stderr at which the report starts.
    pub start: usize,
    pub thrown: Thrown,
}

/// The commands for one rubric: its `[toolchain]`, completed from its language's recipe.
struct CommandLines {
    /// This is empty where there is nothing to build.
    build: Vec<String>,
    run: Vec<String>,
}

impl CommandLines {
    fn new(settings: &Settings, recipe: Option<&Recipe>) -> Self {
        let written = settings.commands.clone().unwrap_or_default();
        let words = |command: &str| command.split(' ').map(str::to_owned).collect();
        let usual_build = recipe.map(|recipe| words(recipe.build));
        let usual_run = recipe.map(|recipe| words(recipe.run));
        Self {
            build: written.build.or(usual_build).unwrap_or_default(),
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
    for (key, command) in [("build", &commands.build), ("run", &commands.run)] {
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

fn is_unknown_placeholder(word: &str) -> bool {
    let rest = word.replace("{main}", "").replace("{out}", "");
    word != "{sources}" && rest.starts_with('{')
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

    fn new_worker<'a>(&'a self, machine: &'a Machine) -> Box<dyn Worker + 'a> {
        Box::new(running::CommandWorker {
            toolchain: self,
            sandbox: &machine.sandbox,
        })
    }
}
