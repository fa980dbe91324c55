//! Loads the credit that a rubric gives for work that does not compile.

use super::Loader;
use crate::languages::{self, Definition};
use crate::model::points::Points;
use crate::rubric::file::RepairFile;

impl Loader<'_> {
    /// Returns the costs of a repair and of a salvage. A percentage is a share of `rubric_max`.
    pub(super) fn repair_costs(
        &mut self,
        file: &RepairFile,
        rubric_max: Points,
    ) -> [Option<Points>; 2] {
        self.require_of_language("costs", |language| language.features.mending.is_some());
        self.require_of_language("salvage_costs", |language| {
            let mending = language.features.mending;
            mending.is_some_and(|mending| mending.set_aside.is_some())
        });
        [file.costs, file.salvage_costs].map(|cost| cost.map(|cost| cost.of(rubric_max)))
    }

    fn require_of_language(&mut self, key: &str, is_possible: fn(&Definition) -> bool) {
        let at = self.root.key("repair");
        if at.has(key) && !is_possible(self.language.definition) {
            self.problems.add(
                at.key(key),
                format!(
                    "`{key}` is only for {}",
                    languages::titles_where(is_possible)
                ),
                "remove it; `grader mark` can give such credit by hand",
            );
        }
    }
}
