//! Loads a rubric's language with its settings, and the files that the course supplies.

use super::data::path_below_rubric_folder;
use super::{Loader, TomlLocation};
use crate::languages::{self, Commands, Language, Settings};
use crate::rubric::file::{RubricFile, ToolchainFile};
use crate::support::blob::Files;
use crate::support::{paths, text};
use crate::syntax::SourceFile;

#[derive(Default)]
pub struct SuppliedFiles {
    pub sources: Vec<SourceFile>,
    /// The files that are neither source nor libraries.
    pub resources: Files,
}

impl Loader<'_> {
    pub(super) fn configured_language(&mut self, file: &RubricFile) -> Language {
        let definition = file
            .language
            .map_or(self.language.definition, |name| name.0);
        let mut settings = Settings {
            release: file.release,
            flags: file.flags.clone(),
            commands: file.toolchain.as_ref().map(commands),
            ..Settings::default()
        };
        for (name, at) in self.root.key("supplied").locate_each(&file.supplied) {
            if definition
                .library_extensions
                .contains(&paths::ending(name).as_str())
                && let Some(content) = self.read_named_bytes(name, at)
            {
                let name = paths::last_part(&path_below_rubric_folder(name)).to_owned();
                settings.libraries.insert(name, content.to_vec().into());
            }
        }
        for mistake in (definition.check_settings)(&settings) {
            let at = mistake.keys.iter().fold(self.root, |at, key| at.key(key));
            self.problems.add(at, mistake.problem, mistake.help);
        }
        Language::new(definition, settings)
    }

    /// Loads the supplied files other than libraries, which are part of the language's settings.
    pub(super) fn supplied_files(&mut self, names: &[String]) -> SuppliedFiles {
        let mut supplied = SuppliedFiles::default();
        let language = self.language.clone();
        for (name, at) in self.root.key("supplied").locate_each(names) {
            let mut path = path_below_rubric_folder(name);
            // Commands that know nothing of the language know nothing of its folders either.
            if !language.has_grammar() {
                path = paths::last_part(&path).to_owned();
            }
            if language
                .definition
                .library_extensions
                .contains(&paths::ending(name).as_str())
            {
                continue;
            }
            if language.is_source(&path) {
                let saved = self.read_named_file(name, at);
                supplied.sources.extend(saved.map(|bytes| {
                    language
                        .parse(path, text::decode(&bytes).0)
                        .saved_as(&bytes)
                }));
            } else if let Some(content) = self.read_named_bytes(name, at) {
                self.report_if_unreachable(&path, at);
                supplied.resources.insert(path, content);
            }
        }
        supplied
    }

    /// Reports a supplied file that is meant for some tool, if the rubric runs no such tool.
    fn report_if_unreachable(&mut self, path: &str, at: TomlLocation<'_>) {
        let language = &self.language;
        let has_own_commands = language
            .settings
            .commands
            .as_ref()
            .is_some_and(|commands| commands.build.is_some() || commands.run.is_some());
        let is_for_a_tool = languages::is_library(path)
            || languages::of_file(path).is_some()
            || languages::is_project_file(path);
        let is_read_by_recipe = language
            .features()
            .recipe
            .is_some_and(|recipe| recipe.project_files_read.contains(&paths::last_part(path)));
        if is_for_a_tool && !has_own_commands && !is_read_by_recipe {
            let problem = format!("nothing in a {} build would use `{path}`", language.title());
            let help = "remove it, list it under `data` if programs read it, or give a `build` \
                        command that uses it under [toolchain]";
            self.problems.add(at, problem, help);
        }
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
