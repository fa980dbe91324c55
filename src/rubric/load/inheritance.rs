//! Completes a check's table before it is read, with the keys that it inherits through `like` and
//! from `[defaults]`. An inherited key keeps its location, so a mistake is reported where it is.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::reading::KeyGroups;
use super::{Loader, TomlLocation};
use crate::rubric::file::{CommonKeys, KindName, ScoringKeys};

/// These keys belong to one check alone, so `like` does not copy them.
const NOT_INHERITED: &[&str] = &["id", "title", "points", "needs", "hint", "like"];

/// A criterion's checks so far, which a later check can name in `like` and `needs`.
#[derive(Default)]
pub struct EarlierChecks<'a>(Vec<EarlierCheck<'a>>);

struct EarlierCheck<'a> {
    /// This is empty if the check has no id.
    id: String,
    table: DeTable<'a>,
}

impl<'a> EarlierChecks<'a> {
    pub fn push(&mut self, id: String, table: DeTable<'a>) {
        self.0.push(EarlierCheck { id, table });
    }

    pub fn ids(&self) -> Vec<&str> {
        self.0.iter().map(|check| check.id.as_str()).collect()
    }
}

impl<'a> Loader<'a> {
    /// Returns the table of the check at `at`, with the keys of the check that it is `like`.
    pub(super) fn with_keys_of_template(
        &mut self,
        at: TomlLocation<'a>,
        earlier: &EarlierChecks<'a>,
    ) -> DeTable<'a> {
        let mut table = at.to_table();
        let like_at = at.key("like");
        let Some(id) = like_at.value.and_then(DeValue::as_str) else {
            return table;
        };
        let ids = [id.to_owned()];
        let indexes = self.resolve_ids(&ids, like_at, "this check is like", &earlier.ids());
        if let Some(&index) = indexes.first() {
            inherit(&mut table, &earlier.0[index].table, NOT_INHERITED);
        }
        table
    }

    /// Returns `table`, which is the check at `at`, with the defaults for its kind and with its
    /// short forms expanded.
    pub(super) fn with_defaults(
        &self,
        mut table: DeTable<'a>,
        at: TomlLocation<'a>,
    ) -> Spanned<DeValue<'a>> {
        let kind = table.get("kind").and_then(|kind| kind.get_ref().as_str());
        if let Some(kind) = kind.map(str::to_owned) {
            inherit(&mut table, &self.defaults_for(&kind), &[]);
            expand_short_forms(&mut table, &kind);
        }
        Spanned::new(at.offset..at.offset, DeValue::Table(table))
    }

    /// Reads the defaults for a kind, so that their mistakes are found even if no check uses them.
    pub(super) fn validate_defaults(&mut self, kind: KindName) {
        let kind_word = kind.to_string();
        let mut table = self.defaults_for(&kind_word);
        expand_short_forms(&mut table, &kind_word);
        let mut groups = KeyGroups::new(table);
        groups.take::<CommonKeys>(&mut self.problems);
        groups.take::<ScoringKeys>(&mut self.problems);
        self.kind_keys(kind, groups);
    }

    fn defaults_for(&self, kind: &str) -> DeTable<'a> {
        self.root.key("defaults").key(kind).to_table()
    }
}

/// Copies into `table` each key of `parent` that it lacks, apart from the `excluded` ones.
fn inherit<'a>(table: &mut DeTable<'a>, parent: &DeTable<'a>, excluded: &[&str]) {
    for (key, value) in parent.iter() {
        if !excluded.contains(&key.get_ref().as_ref()) {
            table.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
}

/// Turns a case that is only text into a table, and a single generator into a list of one.
fn expand_short_forms(check: &mut DeTable<'_>, kind: &str) {
    let key_for_text = if kind == "call" { "call" } else { "input" };
    if let Some(DeValue::Array(cases)) = check.get_mut("cases").map(Spanned::get_mut) {
        for case in cases.iter_mut().filter(|case| case.get_ref().is_str()) {
            let key = Spanned::new(case.span(), key_for_text.into());
            *case.get_mut() = DeValue::Table(DeTable::from_iter([(key, case.clone())]));
        }
    }
    if let Some(generate) = check.get_mut("generate")
        && generate.get_ref().is_table()
    {
        *generate.get_mut() = DeValue::Array([generate.clone()].into_iter().collect());
    }
}
