//! Loads a rubric's language with its settings, and the files that the course supplies.

use std::path::Path;

use super::Loader;
use crate::languages::{self, Commands, Language, Settings};
use crate::model::build::Artifacts;
use crate::rubric::file::{RubricFile, ToolchainFile};
use crate::support::{files, text};
use crate::syntax::SourceFile;

#[derive(Default)]
pub struct SuppliedFiles {
    pub libraries: Artifacts,
    pub sources: Vec<SuppliedSource>,
}

/// A source file that cannot be parsed yet, since the language's settings include the libraries.
pub struct SuppliedSource {
    name: String,
    text: String,
}

impl Loader<'_> {
    pub(super) fn supplied_files(&mut self, paths: &[String]) -> SuppliedFiles {
        let mut supplied = SuppliedFiles::default();
        for (path, at) in self.root.key("supplied").locate_each(paths) {
            let Some(bytes) = self.read_named_file(path, at) else {
                continue;
            };
            let name = files::name(Path::new(path));
            if languages::is_library(&name) {
                supplied.libraries.insert(name, bytes.into());
            } else {
                let text = text::decode(&bytes).0;
                supplied.sources.push(SuppliedSource { name, text });
            }
        }
        supplied
    }

    pub(super) fn configured_language(
        &mut self,
        file: &RubricFile,
        libraries: Artifacts,
    ) -> Language {
        let settings = Settings {
            release: file.release,
            commands: file.toolchain.as_ref().map(commands),
            libraries,
            ..Settings::default()
        };
        let definition = file
            .language
            .map_or(self.language.definition, |name| name.0);
        for mistake in (definition.check_settings)(&settings) {
            let at = mistake.keys.iter().fold(self.root, |at, key| at.key(key));
            self.problems.add(at, mistake.problem, mistake.help);
        }
        Language::new(definition, settings)
    }

    pub(super) fn parse_supplied(&self, sources: Vec<SuppliedSource>) -> Vec<SourceFile> {
        sources
            .into_iter()
            .map(|source| self.language.parse(source.name, source.text))
            .collect()
    }
}

fn commands(file: &ToolchainFile) -> Commands {
    let extensions = file.extensions.0.iter();
    Commands {
        extensions: extensions
            .map(|extension| extension.trim_start_matches('.').to_owned())
            .collect(),
        build: file.build.clone(),
        run: file.run.clone(),
        readable: file.readable.0.clone(),
    }
}
