//! The check that runs a course's own test files.

use std::time::Duration;

use regex::Regex;

use crate::languages::Language;
use crate::model::suite::{FileRole, SuiteFile, TestName};
use crate::support::blob::Files;
use crate::support::limits::Limits;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::outline::Member;

/// A test's own time limit raises the rubric's usual one, but not past this.
const MAX_OWN_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct WrittenSuite {
    pub rules: Suite,
    /// The patterns for the tests that count. With none, all count.
    pub only: Vec<String>,
    /// This comes from running the reference, or from a pack.
    pub list: Option<TestList>,
}

/// How a check's tests are run.
#[derive(Clone)]
pub struct Suite {
    pub files: Vec<SuiteFile>,
    /// Each of `files`, parsed. One that is only data has no text.
    pub sources: Vec<SourceFile>,
    pub hidden: bool,
    pub args: Vec<String>,
    pub seed: i64,
    pub data: Files,
    /// The limits on each test.
    pub limits: Limits,
    /// Whether the rubric sets the CPU time, so that the files do not.
    pub has_stated_cpu: bool,
}

/// What the reference shows of a suite.
#[derive(Clone, Default)]
pub struct TestList {
    /// The tests that count, each with its place in the order in which the whole suite runs.
    pub tests: Vec<(usize, TestName)>,
    /// The reference's members that the tests name.
    pub members: Vec<WantedMember>,
}

#[derive(Clone)]
pub struct WantedMember {
    pub class: String,
    pub member: Member,
}

pub struct PreparedSuite {
    pub rules: Suite,
    pub list: TestList,
}

impl Suite {
    pub fn set_files(&mut self, files: &Files, language: &Language) {
        let syntax = language.features().suites;
        let saved = Vec::from_iter(files.iter().filter(|(path, _)| !path.ends_with('/')));
        self.sources = (saved.iter())
            .map(|(path, bytes)| {
                language
                    .parse((*path).clone(), text::decode(bytes).0)
                    .saved_as(bytes)
            })
            .collect();
        let roles = (syntax.roles)(&self.sources, language);
        self.files.clear();
        for ((source, role), (path, bytes)) in self.sources.iter_mut().zip(roles).zip(saved) {
            let content = if role == FileRole::Data || source.saved_bytes.is_some() {
                bytes.clone()
            } else {
                source.text.as_str().into()
            };
            if role == FileRole::Data {
                *source = source.with_text(String::new());
            }
            self.files.push(SuiteFile {
                path: path.clone(),
                role,
                content,
            });
        }
        let timeouts = self
            .sources
            .iter()
            .filter_map(|file| (syntax.longest_timeout)(&file.text));
        if let Some(longest) = timeouts.max()
            && !self.has_stated_cpu
        {
            let enough = longest.min(MAX_OWN_TIMEOUT) + Duration::from_secs(1);
            self.limits.cpu = self.limits.cpu.max(enough);
            self.limits.wall = self.limits.wall.max(enough);
        }
    }

    /// Returns the parsed files whose roles pass `test`, each with its entry in `files`.
    pub fn sources_where(
        &self,
        test: fn(FileRole) -> bool,
    ) -> impl Iterator<Item = (&SuiteFile, &SourceFile)> {
        self.files
            .iter()
            .zip(&self.sources)
            .filter(move |(file, _)| test(file.role))
    }

    /// Returns whether one process can run the tests of both.
    pub fn runs_like(&self, other: &Self) -> bool {
        self.files == other.files
            && self.hidden == other.hidden
            && self.args == other.args
            && self.seed == other.seed
            && self.data == other.data
            && self.limits == other.limits
    }
}

impl WrittenSuite {
    /// Returns the indexes of those of `tests` that count, or else a pattern that matches none.
    pub fn select(&self, tests: &[TestName]) -> Result<Vec<usize>, &str> {
        let mut is_selected = vec![self.only.is_empty(); tests.len()];
        for pattern in &self.only {
            let regex = regex::escape(&pattern.replace("::", "."))
                .replace(r"\*", ".*")
                .replace(r"\?", ".");
            let regex = Regex::new(&format!("^(?s:{regex})$")).map_err(|_| pattern.as_str())?;
            // `push*` must not take in all of a class or a file whose name starts so.
            let by_each_kind_of_name = [own_names, qualified_names].map(|names_of| {
                let matches = |index: &usize| {
                    names_of(&tests[*index])
                        .iter()
                        .any(|name| regex.is_match(name))
                };
                Vec::from_iter((0..tests.len()).filter(matches))
            });
            let matching = by_each_kind_of_name
                .into_iter()
                .find(|found| !found.is_empty());
            for index in matching.ok_or(pattern.as_str())? {
                is_selected[index] = true;
            }
        }
        Ok((0..tests.len())
            .filter(|index| is_selected[*index])
            .collect())
    }
}

fn own_names(test: &TestName) -> Vec<String> {
    let mut names = vec![test.name.clone(), test.title.clone()];
    names.retain(|name| !name.is_empty());
    names
}

/// Returns every run of neighbours among a test's groups and its name, with dots between.
fn qualified_names(test: &TestName) -> Vec<String> {
    let parts: Vec<&str> = test
        .groups
        .iter()
        .chain([&test.name])
        .map(String::as_str)
        .collect();
    let runs = (1..=parts.len()).flat_map(|length| parts.windows(length));
    runs.map(|run| run.join(".")).collect()
}
