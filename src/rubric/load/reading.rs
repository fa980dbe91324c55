//! Reads TOML into the types of the file format, without stopping at the first mistake.

mod key_groups;
mod messages;

use std::collections::BTreeSet;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Problems, TomlLocation};
pub use key_groups::KeyGroups;

/// Parses a document. Only the first syntax error of a line is kept, since it causes the others.
pub fn parse_document(source: &str) -> Result<Spanned<DeValue<'_>>, Problems> {
    let (table, errors) = DeTable::parse_recoverable(source);
    if errors.is_empty() {
        return Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())));
    }
    let mut problems = Problems::default();
    let mut reported_lines = BTreeSet::new();
    for error in &errors {
        let at = location_of(error);
        let line = at.line_in(source);
        if reported_lines.insert(line) {
            let line_text = source.lines().nth(line - 1).unwrap_or_default();
            let explanation = messages::explain_syntax_error(error.message(), line_text);
            problems.add(at, explanation.problem, explanation.help);
        }
    }
    Err(problems)
}

/// Deserialises `table`. Serde stops at its first error, so this reports the key that the error is
/// in, removes that key and tries again, until what is left is right.
pub fn read_table<T: DeserializeOwned + Default>(
    mut table: DeTable<'_>,
    problems: &mut Problems,
) -> T {
    loop {
        let deserializer = Spanned::new(0..0, table.clone()).into_deserializer();
        let error = match T::deserialize(deserializer) {
            Ok(value) => return value,
            Err(error) => error,
        };
        let at = location_of(&error);
        let removed_key = remove_key_at(&mut table, at.offset);
        let key = removed_key.as_deref().unwrap_or_default();
        let explanation = messages::explain_serde_error(error.message(), key);
        problems.add(at, explanation.problem, explanation.help);
        if removed_key.is_none() {
            // Another try would only meet the same error.
            return T::default();
        }
    }
}

fn location_of(error: &toml::de::Error) -> TomlLocation<'static> {
    TomlLocation::without_value(error.span().map_or(0, |span| span.start))
}

/// Removes the innermost entry that `offset` lies in, and returns its key.
fn remove_key_at(table: &mut DeTable<'_>, offset: usize) -> Option<String> {
    for (_, value) in table.iter_mut() {
        if let Some(inner_key) = remove_key_within(value, offset) {
            return Some(inner_key);
        }
    }
    let (key, _) = table
        .iter()
        .find(|(key, value)| key.span().contains(&offset) || covers(value, offset))?;
    let key = key.clone();
    table.remove(&key);
    Some(key.into_inner().into_owned())
}

fn remove_key_within(value: &mut Spanned<DeValue<'_>>, offset: usize) -> Option<String> {
    match value.get_mut() {
        DeValue::Table(table) => remove_key_at(table, offset),
        DeValue::Array(items) => items
            .iter_mut()
            .find_map(|item| remove_key_within(item, offset)),
        _ => None,
    }
}

/// Returns whether `offset` lies in `value` or, if that is a list, in one of its items.
fn covers(value: &Spanned<DeValue<'_>>, offset: usize) -> bool {
    if value.span().contains(&offset) {
        return true;
    }
    let list = value.get_ref().as_array();
    list.is_some_and(|items| items.iter().any(|item| covers(item, offset)))
}
