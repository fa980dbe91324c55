//! Loads a `tests` check, and makes sure that nothing gives a hidden one away.

use std::collections::BTreeSet;

use super::language::SuppliedFiles;
use super::{Loader, TomlLocation};
use crate::model::suite::FileRole;
use crate::rubric::file::TestsKeys;
use crate::rubric::{CheckKind, Criterion, Suite, WrittenSuite};
use crate::support::blob::Files;
use crate::support::{paths, text};
use crate::syntax::SourceFile;
use crate::syntax::constructs::words_in;

impl Loader<'_> {
    pub(super) fn tests_check(&mut self, keys: TestsKeys, at: TomlLocation<'_>) -> WrittenSuite {
        let mut rules = Suite {
            files: Vec::new(),
            sources: Vec::new(),
            hidden: keys.hidden,
            args: keys.args,
            seed: keys.seed.unwrap_or(self.default_seed),
            data: self.data_of_check(&keys.data.0, at),
            limits: self.limits(&keys.limits, at.key("limits")),
            has_stated_cpu: keys.limits.cpu.is_some() || self.root.key("limits").has("cpu"),
        };
        // A pack keeps the files apart from the rubric.
        if self.packed_files.is_none() {
            let example = format!("\"StackTest.{}\"", self.language.main_extension());
            self.problems
                .require_key(at, "files", "this check", &example);
            let problems_before = self.problems.count();
            let mut files = self.data(&keys.files.0, at.key("files"));
            files.retain(|path, _| !path.contains("__pycache__/"));
            rules.set_files(&files, &self.language);
            if at.has("files") && self.problems.count() == problems_before {
                self.validate_suite_files(&rules, at.key("files"));
            }
        }
        if at.key("only").is_empty_list() {
            self.problems.add(
                at.key("only"),
                "this list is empty",
                "name some tests, or remove `only`",
            );
        }
        WrittenSuite {
            rules,
            only: keys.only.0,
            list: None,
        }
    }

    fn validate_suite_files(&mut self, suite: &Suite, at: TomlLocation<'_>) {
        if !suite.files.iter().any(|file| file.role.has_tests()) {
            let help = self.language.features().suites.help;
            self.problems
                .add(at, "none of these files has a test in it", help);
        }
        let libraries = self.language.definition.library_extensions;
        for file in &suite.files {
            if libraries.contains(&paths::ending(&file.path).as_str()) {
                self.problems.add(
                    at,
                    format!("`{}` is a library", file.path),
                    "list it under `supplied`, at the top of the rubric",
                );
            }
        }
    }

    /// Whatever a public check has, a student's program can print and a pack holds.
    pub(super) fn report_exposed_tests(
        &mut self,
        criteria: &[Criterion],
        supplied: &SuppliedFiles,
    ) {
        let checks = || criteria.iter().flat_map(|criterion| &criterion.checks);
        let mut public_data: Vec<&Files> = vec![&self.default_data];
        let mut public_tests = BTreeSet::new();
        let mut hidden_suites = Vec::new();
        for check in checks() {
            match &check.kind {
                CheckKind::Tests(suite) if suite.rules.hidden => {
                    hidden_suites.push((check.line, &suite.rules))
                }
                CheckKind::Tests(suite) => {
                    public_data.push(&suite.rules.data);
                    public_tests.extend(suite.rules.sources.iter().map(|file| file.text.as_str()));
                }
                CheckKind::Behaviour(behaviour) => {
                    public_data.push(&behaviour.rules.data);
                    public_data.extend(behaviour.cases.iter().map(|written| &written.case.files));
                }
                CheckKind::Draw(drawing) => public_data.push(&drawing.rules.data),
                CheckKind::Compiles { .. } | CheckKind::Source(_) => {}
            }
        }
        for (line, suite) in hidden_suites {
            let files = Vec::from_iter(
                suite
                    .sources_where(FileRole::has_tests)
                    .map(|(_, file)| file),
            );
            let line_start = self
                .source
                .split_inclusive('\n')
                .take(line - 1)
                .map(str::len)
                .sum();
            let at = TomlLocation::without_value(line_start);
            // A class that holds what the tests share may well be in both.
            let is_used_by_another = |shared: &SourceFile| {
                let mut others = files
                    .iter()
                    .filter(|other| !public_tests.contains(other.text.as_str()));
                others.any(|other| {
                    let mut names = shared.outline.exported_names();
                    names.any(|name| words_in(&other.text).any(|word| word == name))
                })
            };
            let exposed = files.iter().find(|file| {
                public_tests.contains(file.text.as_str()) && !is_used_by_another(file)
            });
            if let Some(file) = exposed {
                self.problems.add(
                    at,
                    format!(
                        "`{}` cannot be hidden, since a public check has it too",
                        file.path
                    ),
                    "put the hidden tests in a file of their own",
                );
            }
            for file in files {
                let mut data = public_data.iter().flat_map(|data| data.iter());
                let is_data = data.any(|(path, content)| {
                    paths::last_part(path) == file.name() && text::decode(content).0 == file.text
                });
                if is_data || supplied.sources.iter().any(|other| other.text == file.text) {
                    self.problems.add(
                        at,
                        format!(
                            "`{}` cannot be hidden, since every student is given it",
                            file.path
                        ),
                        "take it out of `supplied` and `data`",
                    );
                }
            }
        }
    }
}
