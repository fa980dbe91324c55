//! Loads a rubric's language with its settings, and the files that the course supplies.

use std::path::Path;

use super::Loader;
use crate::languages::{self, Commands, Language, Settings};
use crate::rubric::file::{RubricFile, ToolchainFile};
use crate::support::{files, text};
use crate::syntax::SourceFile;

impl Loader<'_> {
    /// Sets the loader's language, and returns the supplied source files.
    pub(super) fn language_and_supplied(&mut self, file: &RubricFile) -> Vec<SourceFile> {
        let mut settings = Settings {
            release: file.release,
            commands: file.toolchain.as_ref().map(commands),
            ..Settings::default()
        };
        let mut texts = Vec::new();
        for (index, path) in file.supplied.iter().enumerate() {
            let Some(bytes) = self.bytes(path, self.root.key("supplied").item(index)) else {
                continue;
            };
            let name = files::name(Path::new(path));
            if languages::is_library(&name) {
                settings.libraries.insert(name, bytes.into());
            } else {
                texts.push((name, text::decode(&bytes).0));
            }
        }
        let definition = file
            .language
            .map_or(self.language.definition, |name| name.0);
        for mistake in (definition.check_settings)(&settings) {
            let at = mistake.keys.iter().fold(self.root, |at, key| at.key(key));
            self.problems.add(at, mistake.problem, mistake.help);
        }
        self.language = Language::new(definition, settings);
        texts
            .into_iter()
            .map(|(name, text)| self.language.parse(name, text))
            .collect()
    }
}

fn commands(written: &ToolchainFile) -> Commands {
    let endings = written.extensions.0.iter();
    Commands {
        extensions: endings
            .map(|ending| ending.trim_start_matches('.').to_owned())
            .collect(),
        build: written.build.clone(),
        run: written.run.clone(),
        readable: written.readable.0.clone(),
    }
}
