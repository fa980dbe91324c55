//! Loading a rubric's `[toolchain]`.

use super::file::ToolchainFile;
use super::load::Loader;
use super::reading::Spot;
use crate::languages::command::Toolchain;
use crate::model::language::Language;

impl Loader<'_> {
    pub(super) fn toolchain(
        &mut self,
        file: Option<ToolchainFile>,
        at: Spot<'_>,
    ) -> Option<Toolchain> {
        if self.language == Language::Java {
            if file.is_some() {
                self.problems.add(
                    at,
                    "Java is not built by commands",
                    "remove [toolchain], or write `language = \"other\"`",
                );
            }
            return None;
        }
        let bare = Toolchain {
            language: self.language,
            extensions: Vec::new(),
            build: Vec::new(),
            run: Vec::new(),
            readable: Vec::new(),
        };
        let (usual, file) = (
            Toolchain::built_in(self.language).unwrap_or(bare),
            file.unwrap_or_default(),
        );
        let extensions: Vec<String> = file
            .extensions
            .0
            .iter()
            .map(|ending| ending.trim_start_matches('.').to_owned())
            .collect();
        let toolchain = Toolchain {
            extensions: if extensions.is_empty() {
                usual.extensions
            } else {
                extensions
            },
            build: file.build.unwrap_or(usual.build),
            run: file.run.unwrap_or(usual.run),
            readable: file.readable.0,
            ..usual
        };
        for (key, given, example) in [
            ("extensions", &toolchain.extensions, "\"js\""),
            ("run", &toolchain.run, "[\"node\", \"{main}\"]"),
        ] {
            if given.is_empty() {
                self.problems.add(
                    at,
                    format!("this language needs `{key}` under [toolchain]"),
                    format!("add a line such as `{key} = {example}` there"),
                );
            }
        }
        for (key, command) in [("build", &toolchain.build), ("run", &toolchain.run)] {
            let unknown = |word: &&String| {
                *word != "{sources}"
                    && word
                        .replace("{main}", "")
                        .replace("{out}", "")
                        .starts_with('{')
            };
            for word in command.iter().filter(unknown) {
                self.problems.add(
                    at.key(key),
                    format!("`{word}` stands for nothing"),
                    "choose from {main}, {sources} and {out}",
                );
            }
        }
        Some(toolchain)
    }
}
