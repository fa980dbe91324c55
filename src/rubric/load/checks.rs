//! Loads what all checks and penalties have in common, whatever their kind.

use super::criteria::ids_of;
use super::inheritance::EarlierChecks;
use super::reading::KeyGroups;
use super::titles::default_title;
use super::{Loader, TomlLocation};
use crate::rubric::file::{CommonKeys, PenaltyKeys, ScoringKeys};
use crate::rubric::{Check, CheckKind, Criterion, SourceCheck, Worth};

impl<'a> Loader<'a> {
    /// Loads the first `count` checks of `list`. A check whose kind or points are wrong is reported
    /// and left out.
    pub(super) fn checks(&mut self, list: TomlLocation<'a>, count: usize) -> Vec<Check> {
        let mut checks = Vec::new();
        let mut earlier = EarlierChecks::default();
        for index in 0..count {
            let table = self.with_keys_of_template(list.item(index), &earlier);
            let completed = self.with_defaults(table.clone(), list.item(index));
            let at = TomlLocation::of(&completed);
            let mut groups = KeyGroups::new(at.to_table());
            let scoring: ScoringKeys = groups.take(&mut self.problems);
            checks.extend(self.scored_check(&scoring, groups, at, &earlier.ids()));
            earlier.push(scoring.id.unwrap_or_default(), table);
        }
        checks
    }

    fn scored_check(
        &mut self,
        scoring: &ScoringKeys,
        groups: KeyGroups<'_>,
        at: TomlLocation<'_>,
        earlier_ids: &[&str],
    ) -> Option<Check> {
        if let Some(id) = scoring.id.as_deref()
            && !id.is_empty()
            && earlier_ids.contains(&id)
        {
            self.problems.add(
                at.key("id"),
                format!("this criterion already has a check `{id}`"),
                "give each check its own id",
            );
        }
        let needs = self.resolve_ids(
            &scoring.needs.0,
            at.key("needs"),
            "this check needs",
            earlier_ids,
        );
        let check = self.unscored_check(groups, at)?;
        if at.has("points") && scoring.points.is_none() {
            return None;
        }
        if scoring.partial && !can_earn_partial_credit(&check.kind) {
            self.problems.add(
                at.key("partial"),
                "this kind of check has no parts to share its points over",
                "remove `partial`",
            );
        }
        Some(Check {
            worth: scoring.points.map_or(Worth::EqualPart, Worth::Stated),
            partial: scoring.partial,
            needs,
            ..check
        })
    }

    /// Loads a penalty, and adds it as a last check to each criterion that it names.
    pub(super) fn add_penalty(&mut self, written: TomlLocation<'a>, criteria: &mut [Criterion]) {
        let completed = self.with_defaults(written.to_table(), written);
        let at = TomlLocation::of(&completed);
        let mut groups = KeyGroups::new(at.to_table());
        let keys: PenaltyKeys = groups.take(&mut self.problems);
        self.problems
            .require_key(at, "on", "this penalty", "[\"q1\", \"q2\"]");
        self.problems
            .require_key(at, "costs", "this penalty", "\"100%\"");
        let named_indexes = self.resolve_ids(
            &keys.on.0,
            at.key("on"),
            "this penalty is on",
            &ids_of(criteria),
        );
        let (Some(check), Some(costs)) = (self.unscored_check(groups, at), keys.costs) else {
            return;
        };
        for (index, criterion) in criteria.iter_mut().enumerate() {
            if !named_indexes.contains(&index) {
                continue;
            }
            if criterion.manual {
                self.problems.add(
                    at.key("on"),
                    format!("`{}` is marked by a person", criterion.id),
                    "name only criteria that have checks",
                );
            }
            criterion.checks.push(Check {
                worth: Worth::Penalty(costs.of(criterion.points)),
                ..check.clone()
            });
        }
    }

    /// Loads a check from the keys that are left in `groups`. The caller sets how it is scored.
    fn unscored_check(&mut self, mut groups: KeyGroups<'_>, at: TomlLocation<'_>) -> Option<Check> {
        let common: CommonKeys = groups.take(&mut self.problems);
        if !at.has("like") {
            self.problems
                .require_key(at, "kind", "this check", "\"run\"");
        }
        let kind_name = common.kind?;
        let keys = self.kind_keys(kind_name, groups);
        let Some(kind) = self.check_kind(keys, at) else {
            let language = self.language.definition.name;
            self.problems.add(
                at.key("kind"),
                format!("`{kind_name}` checks cannot be used with `language = \"{language}\"`"),
                "remove this check. A `run` check can test what a program does, and a `manual` \
                 criterion lets a person judge the rest",
            );
            return None;
        };
        Some(Check {
            title: common
                .title
                .unwrap_or_else(|| default_title(&kind, self.language.title())),
            worth: Worth::EqualPart,
            partial: false,
            needs: Vec::new(),
            hint: common.hint,
            line: at.line_in(self.source),
            kind,
        })
    }
}

fn can_earn_partial_credit(kind: &CheckKind) -> bool {
    matches!(
        kind,
        CheckKind::Behaviour(_) | CheckKind::Tests(_) | CheckKind::Source(SourceCheck::Declare(_))
    )
}
