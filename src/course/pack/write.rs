//! Makes a pack from a prepared rubric, leaving out all that students must not see.

use std::collections::BTreeMap;

use super::format::{self, PackIndex, PackedAnswer, PackedCase, PackedCheck};
use crate::rubric::{
    self, Behaviour, Invocation, PreparedCase, PreparedCheck, PreparedKind, PreparedRubric,
};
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
    let index = PackIndex {
        version: format::VERSION,
        name: written.name.clone(),
        checks: rubric.checks().map(pack_check).collect(),
    };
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

fn pack_check(check: PreparedCheck<'_>) -> PackedCheck {
    let mut packed = PackedCheck {
        title: check.written.title.clone(),
        ..PackedCheck::default()
    };
    match check.kind {
        PreparedKind::Draw(drawing) => {
            let pictures = drawing.pictures.iter();
            packed.pictures = pictures.map(|picture| picture.png.name.clone()).collect();
        }
        PreparedKind::Behaviour(behaviour) => {
            let public = behaviour
                .cases
                .iter()
                .filter(|prepared| !prepared.case.hidden);
            packed.cases = public
                .map(|prepared| pack_case(&behaviour.rules, prepared))
                .collect();
            packed.withheld = behaviour.hidden_count();
        }
        PreparedKind::Compiles { .. } | PreparedKind::Source(_) => {}
    }
    packed
}

fn pack_case(rules: &Behaviour, prepared: &PreparedCase) -> PackedCase {
    let case = &prepared.case;
    PackedCase {
        name: case.name.clone(),
        input: case.input.clone(),
        args: match rules.invocation {
            Invocation::Run(_) => Some(rules.args_for(case).to_vec()),
            Invocation::Call(_) => None,
        },
        files: case.files.clone(),
        statements: case
            .script
            .statements
            .iter()
            .map(|statement| statement.text.clone())
            .collect(),
        expect: PackedAnswer::of(&prepared.answer),
        exit: case.exit.map(Into::into),
    }
}
