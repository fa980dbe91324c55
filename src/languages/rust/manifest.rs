//! Reads what a build needs from a project's Cargo.toml.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::support::blob::Files;
use crate::support::{paths, text};
use crate::syntax::constructs::is_name_character;

pub struct Manifest {
    /// The folder that the file is in.
    pub folder: String,
    table: Table,
    /// The edition that the package's workspace gives, if it is in one.
    workspace_edition: Option<String>,
}

impl Manifest {
    /// Returns the manifest of the package that the file at `path` belongs to.
    pub fn above(path: &str, tree: &Files) -> Option<Self> {
        let mut tables = paths::folders_above(path).filter_map(|folder| {
            let (text, _) = text::decode(tree.get(&format!("{folder}Cargo.toml"))?);
            Some((folder, text.parse::<Table>().ok()?))
        });
        let (folder, table) = tables.next()?;
        let edition_in =
            |table: &Table| Some(text_at(table, &["workspace", "package", "edition"])?.to_owned());
        Some(Self {
            folder: folder.to_owned(),
            workspace_edition: edition_in(&table)
                .or_else(|| tables.find_map(|(_, table)| edition_in(&table))),
            table,
        })
    }

    pub fn edition(&self) -> &str {
        let written = text_at(&self.table, &["package", "edition"]);
        // This is what Cargo takes where none is written.
        written
            .or(self.workspace_edition.as_deref())
            .unwrap_or("2015")
    }

    pub fn library_name(&self) -> Option<String> {
        let written =
            text_at(&self.table, &["lib", "name"]).or(text_at(&self.table, &["package", "name"]));
        let name = written?.replace('-', "_");
        (!name.is_empty() && name.chars().all(is_name_character)).then_some(name)
    }

    pub fn library_path(&self) -> String {
        let written = text_at(&self.table, &["lib", "path"]).unwrap_or("src/lib.rs");
        paths::normalise(&format!("{}{written}", self.folder))
    }

    pub fn dependencies(&self) -> Vec<&String> {
        let table = self.table.get("dependencies").and_then(Value::as_table);
        table.into_iter().flat_map(Table::keys).collect()
    }

    /// Returns the features that are on by default, with those that they turn on.
    pub fn default_features(&self) -> BTreeSet<&str> {
        let mut enabled = BTreeSet::new();
        let mut pending = vec!["default"];
        while let Some(name) = pending.pop() {
            let listed = self
                .table
                .get("features")
                .and_then(|features| features.get(name)?.as_array());
            if let Some(listed) = listed
                && enabled.insert(name)
            {
                pending.extend(listed.iter().filter_map(Value::as_str));
            }
        }
        enabled
    }

    /// Returns the variables that Cargo sets for `env!` to read.
    pub fn environment(&self) -> Vec<(String, String)> {
        let keys = ["name", "version", "description", "authors"];
        let variable = |key: &str| {
            let value = text_at(&self.table, &["package", key]).unwrap_or_default();
            (
                format!("CARGO_PKG_{}", key.to_uppercase()),
                value.to_owned(),
            )
        };
        keys.map(variable).into()
    }
}

fn text_at<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a str> {
    let first = table.get(keys[0])?;
    keys[1..]
        .iter()
        .try_fold(first, |value, key| value.get(key))?
        .as_str()
}
