//! What a language's folder provides, and a language as one rubric sets it up.

use std::sync::Arc;

use serde::Serialize;

use super::advice::Advice;
use super::features::Features;
use super::toolchain::Toolchain;
use crate::model::build::Artifacts;
use crate::support::digest::Digest;
use crate::syntax::{SourceFile, Syntax};

/// All that the rest of the grader knows of a language.
pub struct Definition {
    /// The name that a rubric writes after `language =`.
    pub name: &'static str,
    /// The name that messages use.
    pub title: &'static str,
    /// The endings of source files. Files with the first are compiled, and include the others.
    pub extensions: &'static [&'static str],
    /// The names of files that have such an ending, but only tell tools about the project.
    pub project_files: &'static [&'static str],
    /// The endings of the compiled libraries that a course may supply.
    pub library_extensions: &'static [&'static str],
    pub build_style: BuildStyle,
    /// Returns what is wrong with a rubric's settings for this language.
    pub check_settings: fn(&Settings) -> Vec<SettingsProblem>,
    /// Makes the pure half of the language, which reads source.
    pub new_syntax: fn(&Settings) -> Arc<dyn Syntax>,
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
    /// A build starts from one entry point. What it includes or links cannot be told from the
    /// source, so it is also given every file that has no entry point of its own.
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

impl Settings {
    /// Returns the endings of source files: those of the `[toolchain]`, or else the `usual` ones.
    pub fn extensions_or(&self, usual: &[&str]) -> Vec<String> {
        match &self.commands {
            Some(commands) if !commands.extensions.is_empty() => commands.extensions.clone(),
            _ => usual.iter().map(|&ending| ending.to_owned()).collect(),
        }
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
    extensions: Vec<String>,
    syntax: Arc<dyn Syntax>,
}

impl Language {
    pub fn new(definition: &'static Definition, settings: Settings) -> Self {
        Self {
            definition,
            digest: Digest::of(&(definition.name, &settings)),
            extensions: settings.extensions_or(definition.extensions),
            syntax: (definition.new_syntax)(&settings),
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
        if definition != self.definition {
            settings.commands = None;
        }
        Self::new(definition, settings)
    }

    pub fn parse(&self, path: String, text: String) -> SourceFile {
        SourceFile::parse(path, text, self.syntax.clone())
    }

    /// Returns whether its files are parsed, so that constructs and imports can be found in them.
    pub fn has_grammar(&self) -> bool {
        self.syntax.grammar().is_some()
    }

    /// Returns the endings of its source files.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// Returns the ending of the files that are compiled.
    pub fn main_extension(&self) -> &str {
        self.extensions.first().map_or("", String::as_str)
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
