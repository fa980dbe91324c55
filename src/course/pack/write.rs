//! Makes a pack from a prepared rubric, leaving out all that students must not see.

use std::collections::BTreeMap;

use super::format::{
    self, PackIndex, PackedAnswer, PackedCase, PackedCheck, PackedData, PackedSuite, PackedTest,
};
use crate::model::suite::TestName;
use crate::rubric::{
    self, Behaviour, Drawing, Invocation, PreparedCase, PreparedCheck, PreparedKind,
    PreparedRubric, PreparedSuite,
};
use crate::support::blob::{Blob, Files};
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

/// The keys of a check that could hold a hidden input. The public cases carry their own.
const CASE_KEYS: &[&str] = &[
    "cases",
    "case_folder",
    "case_file",
    "generate",
    "hidden",
    "setup",
    "call",
    "args",
    "data",
    "input",
    "input_from",
    "files",
    "only",
];

/// Returns the bytes of the pack.
pub fn write(rubric: &PreparedRubric) -> Result<Vec<u8>, Error> {
    let attempt = "make the pack";
    let written = &rubric.written;
    let mut document: toml::Table = text::read(&written.path)?.parse().or_fault(attempt)?;
    remove_secrets(&mut document);

    let mut entries: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for name in files_named(&mut document) {
        let path = rubric::named_file_path(&written.path.with_extension(""), &name);
        let content = std::fs::read(&path).map_err(|cause| Error::unreadable(&path, &cause))?;
        entries.insert(format::file_entry(&name), content);
    }
    for check in rubric.checks() {
        if let PreparedKind::Draw(drawing) = check.kind {
            for picture in &drawing.pictures {
                entries.insert(
                    format::picture_entry(&picture.png.name),
                    picture.png.bytes.to_vec(),
                );
            }
        }
    }
    let mut packer = CheckPacker::default();
    if document.contains_key("repair") {
        packer.need_version(format::LATEST_VERSION);
    }
    let checks = rubric.checks().map(|check| packer.check(check)).collect();
    let index = PackIndex {
        version: packer.version(),
        name: written.name.clone(),
        checks,
    };
    entries.extend(packer.entries);
    entries.insert(
        format::INDEX_ENTRY.to_owned(),
        serde_json::to_vec(&index).or_fault(attempt)?,
    );
    entries.insert(
        format::RUBRIC_ENTRY.to_owned(),
        document.to_string().into_bytes(),
    );
    Ok(files::zip_of(entries)?)
}

fn remove_secrets(document: &mut toml::Table) {
    // Dismissals quote the reference.
    document.remove("dismiss");
    // A deduction's comment may give an answer away.
    for criterion in document
        .get_mut("criterion")
        .into_iter()
        .flat_map(tables_in)
    {
        criterion.remove("deduction");
    }
    // Each check that has a public case carries its own data.
    document.remove("data");
    for check in check_tables(document) {
        check.retain(|key, _| !CASE_KEYS.contains(&key));
    }
}

/// Returns the names of the supplied files and of the checkers.
fn files_named(document: &mut toml::Table) -> Vec<String> {
    let supplied = document.get("supplied").and_then(toml::Value::as_array);
    let mut named = supplied.cloned().unwrap_or_default();
    for check in check_tables(document) {
        named.extend(check.get("checker").cloned());
    }
    named
        .iter()
        .filter_map(toml::Value::as_str)
        .map(str::to_owned)
        .collect()
}

/// Returns every table that can hold a check's keys.
fn check_tables(document: &mut toml::Table) -> Vec<&mut toml::Table> {
    let mut checks = Vec::new();
    for (key, value) in document.iter_mut() {
        match key.as_str() {
            "defaults" | "penalty" => checks.extend(tables_in(value)),
            "criterion" => {
                let lists = tables_in(value)
                    .into_iter()
                    .filter_map(|criterion| criterion.get_mut("check"));
                checks.extend(lists.flat_map(tables_in));
            }
            _ => {}
        }
    }
    checks
}

fn tables_in(value: &mut toml::Value) -> Vec<&mut toml::Table> {
    match value {
        toml::Value::Array(items) => items
            .iter_mut()
            .filter_map(toml::Value::as_table_mut)
            .collect(),
        toml::Value::Table(table) => table
            .iter_mut()
            .filter_map(|(_, value)| value.as_table_mut())
            .collect(),
        _ => Vec::new(),
    }
}

/// Packs checks, and collects the data that they refer to.
#[derive(Default)]
struct CheckPacker {
    /// The contents of the data, by their names in the zip.
    entries: BTreeMap<String, Vec<u8>>,
    /// The oldest version that can hold what has been packed, or 0 if any can.
    needed_version: u32,
}

impl CheckPacker {
    /// Returns the oldest version that can hold what has been packed.
    fn version(&self) -> u32 {
        self.needed_version.max(format::FIRST_VERSION)
    }

    fn need_version(&mut self, version: u32) {
        self.needed_version = self.needed_version.max(version);
    }

    fn check(&mut self, check: PreparedCheck<'_>) -> PackedCheck {
        let mut packed = PackedCheck {
            title: check.written.title.clone(),
            ..PackedCheck::default()
        };
        match check.kind {
            PreparedKind::Draw(drawing) => {
                let pictures = drawing.pictures.iter();
                packed.pictures = pictures.map(|picture| picture.png.name.clone()).collect();
                packed.cases.extend(self.case_for_drawing(&drawing.rules));
                packed.data = self.data(&drawing.rules.data);
            }
            PreparedKind::Behaviour(behaviour) => {
                for prepared in behaviour
                    .cases
                    .iter()
                    .filter(|prepared| !prepared.case.hidden)
                {
                    packed.cases.push(self.case(&behaviour.rules, prepared));
                }
                packed.withheld = behaviour.hidden_count();
                if !packed.cases.is_empty() {
                    packed.data = self.data(&behaviour.rules.data);
                }
            }
            PreparedKind::Tests(suite) => {
                self.need_version(format::LATEST_VERSION);
                if suite.rules.hidden {
                    packed.withheld = suite.list.tests.len();
                } else {
                    packed.suite = Some(self.suite(suite));
                    packed.data = self.data(&suite.rules.data);
                }
            }
            PreparedKind::Compiles { .. } | PreparedKind::Source(_) => {}
        }
        packed
    }

    fn case(&mut self, rules: &Behaviour, prepared: &PreparedCase) -> PackedCase {
        let case = &prepared.case;
        let statements = case.script.statements.iter();
        let mut packed = PackedCase {
            name: case.name.clone(),
            args: match rules.invocation {
                Invocation::Run(_) => Some(rules.args_for(case).to_vec()),
                Invocation::Call(_) => None,
            },
            statements: statements.map(|statement| statement.text.clone()).collect(),
            expect: PackedAnswer::of(&prepared.answer, |bytes| self.store(bytes)),
            exit: case.exit.map(Into::into),
            seed: case.seed,
            ..self.case_with_input(&case.input)
        };
        if case.seed.is_some() {
            self.need_version(format::VERSION_WITH_DATA);
        }
        if case.script.is_kept_as_text() {
            self.need_version(format::LATEST_VERSION);
        }
        if let Some(answer) = &packed.expect {
            self.need_version(answer.oldest_version());
        }
        for (path, content) in &case.files {
            match std::str::from_utf8(content) {
                Ok(text) if !path.contains(['/', ':']) => {
                    packed.files.insert(path.clone(), text.to_owned())
                }
                _ => packed.data.insert(path.clone(), self.store(content)),
            };
        }
        packed
    }

    fn suite(&mut self, suite: &PreparedSuite) -> PackedSuite {
        let test = |(
            position,
            TestName {
                id,
                name,
                title,
                groups,
            },
        )| PackedTest {
            position,
            id,
            name,
            title,
            groups,
        };
        let (files, members) = (suite.rules.files.iter(), suite.list.members.iter());
        PackedSuite {
            files: files
                .map(|file| (file.path.clone(), self.store(&file.content)))
                .collect(),
            args: suite.rules.args.clone(),
            tests: suite.list.tests.iter().cloned().map(test).collect(),
            members: members
                .map(|wanted| (wanted.class.clone(), wanted.member.signature.clone()))
                .collect(),
        }
    }

    fn case_for_drawing(&mut self, rules: &Drawing) -> Option<PackedCase> {
        if rules.args.is_empty() && rules.input.is_empty() {
            return None;
        }
        self.need_version(format::VERSION_WITH_DATA);
        Some(PackedCase {
            args: Some(rules.args.clone()),
            ..self.case_with_input(&rules.input)
        })
    }

    fn case_with_input(&mut self, input: &Blob) -> PackedCase {
        let mut packed = PackedCase::default();
        match std::str::from_utf8(input) {
            Ok(text) => text.clone_into(&mut packed.input),
            Err(_) => packed.binary_input = Some(self.store(input)),
        }
        packed
    }

    fn data(&mut self, data: &Files) -> PackedData {
        data.iter()
            .map(|(path, content)| (path.clone(), self.store(content)))
            .collect()
    }

    /// Adds `content` to the pack, and returns its hash.
    fn store(&mut self, content: &Blob) -> String {
        self.need_version(format::VERSION_WITH_DATA);
        let hash = content.digest().to_string();
        let entry = self.entries.entry(format::data_entry(&hash));
        entry.or_insert_with(|| content.to_vec());
        hash
    }
}
