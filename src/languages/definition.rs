//! What a language's folder provides, and a language as one rubric sets it up.

use std::sync::Arc;

use serde::Serialize;

use super::advice::Advice;
use super::features::Features;
use super::toolchain::Toolchain;
use crate::model::build::Artifacts;
use crate::support::digest::Digest;
use crate::support::paths;
use crate::syntax::{Grammar, SourceFile, Syntax};

/// All that the rest of the grader knows of a language.
pub struct Definition {
    /// The name that a rubric writes after `language =`.
    pub name: &'static str,
    /// The name that messages use.
    pub title: &'static str,
    /// The endings of source files. The first is the usual one.
    pub extensions: &'static [&'static str],
    /// Those of them whose files are only included by others, and not compiled by themselves.
    pub included_extensions: &'static [&'static str],
    /// The names of files that only tell tools about the project. They are neither source nor data.
    pub project_files: &'static [&'static str],
    /// The endings of the compiled libraries that a course may supply.
    pub library_extensions: &'static [&'static str],
    pub build_style: BuildStyle,
    /// Returns what is wrong with a rubric's settings for this language.
    pub check_settings: fn(&Settings) -> Vec<SettingsProblem>,
    /// Makes the pure half of the language, which reads source.
    pub new_syntax: fn(&Endings, &Settings) -> Arc<dyn Syntax>,
    /// Makes the half with effects, which builds and runs. All the rubrics of a run share one.
    pub new_toolchain: fn() -> Box<dyn Toolchain>,
    pub advice: &'static dyn Advice,
    pub features: Features,
}

impl Definition {
    /// Returns false for the language that a rubric has to describe itself.
    pub fn is_built_in(&self) -> bool {
        !self.extensions.is_empty()
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// How a language's compiler is given files.
#[derive(Clone, Copy)]
pub enum BuildStyle {
    /// A build starts from one entry point, and is given all the submission's files in their folders.
    FromEntryPoint,
    /// Any set of files can be compiled, with or without an entry point.
    AnyFiles {
        /// Picks what these files made out of a larger build, so that one build can serve every
        /// check. It returns `None` if that cannot be told.
        select_artifacts: fn(&[&SourceFile], &Artifacts) -> Option<Artifacts>,
    },
}

/// What a rubric says about its language. A language ignores the settings that it has no use for.
#[derive(Clone, Default, Serialize)]
pub struct Settings {
    /// The version of the language to compile for.
    pub release: Option<u32>,
    /// More arguments for the compiler.
    pub flags: Vec<String>,
    /// The rubric's `[toolchain]`.
    pub commands: Option<Commands>,
    /// The course's compiled libraries, by file name.
    pub libraries: Artifacts,
    /// Whether the code is a generator or a checker, which need not keep to an old `release`.
    pub is_instructor_program: bool,
}

/// A rubric's `[toolchain]`. What it leaves out is as the language usually has it.
#[derive(Clone, Default, Serialize)]
pub struct Commands {
    pub extensions: Vec<String>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    /// The folders that the tools read, beside those that they are installed in.
    pub readable: Vec<String>,
}

impl Commands {
    pub fn uses_make(&self) -> bool {
        let tool = self.build.iter().flatten().next();
        tool.is_some_and(|tool| paths::last_part(tool) == "make")
    }
}

/// The endings of a language's source files, in lower case and without the dot.
#[derive(Clone)]
pub struct Endings {
    pub compiled: Vec<String>,
    pub included: Vec<String>,
}

impl Endings {
    /// Of the endings in a `[toolchain]`, only the first is compiled.
    fn new(definition: &Definition, settings: &Settings) -> Self {
        let written = settings
            .commands
            .iter()
            .flat_map(|commands| &commands.extensions);
        let mut compiled: Vec<String> = written.map(|ending| ending.to_lowercase()).collect();
        if !compiled.is_empty() {
            let included = compiled.split_off(1);
            return Self { compiled, included };
        }
        let usual = definition
            .extensions
            .iter()
            .map(|ending| (*ending).to_owned());
        let (included, compiled) =
            usual.partition(|ending| definition.included_extensions.contains(&ending.as_str()));
        Self { compiled, included }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.compiled.iter().chain(&self.included)
    }
}

/// A mistake in a rubric's settings for its language.
pub struct SettingsProblem {
    /// The keys that lead from the top of the rubric to the mistake.
    pub keys: Vec<&'static str>,
    pub problem: String,
    pub help: String,
}

/// A language as one rubric sets it up.
#[derive(Clone)]
pub struct Language {
    pub definition: &'static Definition,
    pub settings: Arc<Settings>,
    /// The hash of the language's name and settings. It is part of every cache key.
    pub digest: Digest,
    endings: Endings,
    syntax: Arc<dyn Syntax>,
}

impl Language {
    pub fn new(definition: &'static Definition, settings: Settings) -> Self {
        let endings = Endings::new(definition, &settings);
        Self {
            definition,
            digest: Digest::of(&(definition.name, &settings)),
            syntax: (definition.new_syntax)(&endings, &settings),
            endings,
            settings: Arc::new(settings),
        }
    }

    pub fn with_defaults(definition: &'static Definition) -> Self {
        Self::new(definition, Settings::default())
    }

    /// Returns the language of one of the instructor's own programs, which is written in
    /// `definition`. The course's `[toolchain]` holds for it only if that is the course's language.
    pub fn for_instructor_program(&self, definition: &'static Definition) -> Self {
        let mut settings = Settings::clone(&self.settings);
        settings.is_instructor_program = true;
        settings.flags.clear();
        // A Makefile knows nothing of such a program.
        let is_made_by_make = settings.commands.as_ref().is_some_and(Commands::uses_make);
        if definition != self.definition || is_made_by_make {
            settings.commands = None;
        }
        Self::new(definition, settings)
    }

    pub fn parse(&self, path: String, text: String) -> SourceFile {
        SourceFile::parse(path, text, self.syntax.clone())
    }

    pub fn grammar(&self) -> Option<&'static Grammar> {
        self.syntax.grammar()
    }

    /// Returns whether its files are parsed, so that constructs and imports can be found in them.
    pub fn has_grammar(&self) -> bool {
        self.syntax.grammar().is_some()
    }

    /// Returns whether the name of the file at `path` ends as that of a source file does.
    pub fn is_source(&self, path: &str) -> bool {
        has_ending(path, self.endings.all())
    }

    /// Returns whether it ends as that of a file which is compiled by itself does.
    pub fn is_compiled(&self, path: &str) -> bool {
        has_ending(path, self.endings.compiled.iter())
    }

    /// Returns the usual ending of the files that are compiled.
    pub fn main_extension(&self) -> &str {
        self.endings.compiled.first().map_or("", String::as_str)
    }

    /// Returns false if the rubric's own commands settle what is run, whichever entry point the
    /// grader chooses.
    pub fn runs_the_chosen_entry(&self) -> bool {
        let Some(commands) = &self.settings.commands else {
            return true;
        };
        let mut words = commands.build.iter().chain(&commands.run).flatten();
        !commands.uses_make() && (self.has_grammar() || words.any(|word| word.contains("{main}")))
    }

    pub fn title(&self) -> &'static str {
        self.definition.title
    }

    pub fn features(&self) -> &'static Features {
        &self.definition.features
    }

    pub fn advice(&self) -> &'static dyn Advice {
        self.definition.advice
    }
}

fn has_ending<'a>(path: &str, mut endings: impl Iterator<Item = &'a String>) -> bool {
    let path = path.to_lowercase();
    endings.any(|ending| {
        path.strip_suffix(ending)
            .is_some_and(|rest| rest.ends_with('.'))
    })
}
