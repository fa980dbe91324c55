//! Loads the caps on a submission's total.

use super::criteria::ids_of;
use super::{Loader, TomlLocation};
use crate::model::results::{Cap, CapCondition};
use crate::rubric::Criterion;
use crate::rubric::file::CapFile;
use crate::support::text;

impl Loader<'_> {
    pub(super) fn caps(
        &mut self,
        files: Vec<CapFile>,
        list: TomlLocation<'_>,
        criteria: &[Criterion],
    ) -> Vec<Cap> {
        list.locate_each(files)
            .filter_map(|(file, at)| self.cap(file, at, criteria))
            .collect()
    }

    fn cap(&mut self, file: CapFile, at: TomlLocation<'_>, criteria: &[Criterion]) -> Option<Cap> {
        self.problems.require_key(at, "max", "this cap", "50");
        let named_ids = file.if_nothing_from.0;
        // A cap holds the ids themselves, so this only reports those that are unknown.
        self.resolve_ids(
            &named_ids,
            at.key("if_nothing_from"),
            "this cap names",
            &ids_of(criteria),
        );
        let names_criteria = !named_ids.is_empty();
        if file.if_not_compiling == names_criteria {
            self.problems.add(
                at,
                "this cap needs exactly one condition",
                "give it either `if_not_compiling = true` or `if_nothing_from = [criteria]`",
            );
            return None;
        }
        let (condition, default_reason) = if names_criteria {
            let reason = format!("{} earned nothing", text::list(&named_ids, "and"));
            (CapCondition::NothingFrom(named_ids), reason)
        } else {
            (
                CapCondition::DoesNotCompile,
                "the code does not compile".to_owned(),
            )
        };
        Some(Cap {
            max: file.max?,
            condition,
            reason: file.reason.unwrap_or(default_reason),
        })
    }
}
