//! Loads the deductions that a criterion offers to those who mark it.

use super::{Loader, TomlLocation};
use crate::model::results::Deduction;
use crate::rubric::Criterion;
use crate::rubric::file::DeductionFile;

impl Loader<'_> {
    pub(super) fn add_deductions(
        &mut self,
        criterion: &mut Criterion,
        files: Vec<DeductionFile>,
        list: TomlLocation<'_>,
    ) {
        for (file, at) in list.locate_each(files) {
            let examples = [
                ("id", "\"no-units\""),
                ("points", "2"),
                ("comment", "\"Give the units.\""),
            ];
            for (key, example) in examples {
                self.problems
                    .require_key(at, key, "this deduction", example);
            }
            let (Some(id), Some(points), Some(comment)) = (file.id, file.points, file.comment)
            else {
                continue;
            };
            if criterion.deductions.iter().any(|other| other.id == id) {
                self.problems.add(
                    at.key("id"),
                    format!("this criterion already has a deduction `{id}`"),
                    "give each deduction its own id",
                );
            }
            if points > criterion.points {
                self.problems.add(
                    at.key("points"),
                    format!("`{id}` takes more than its criterion is worth"),
                    format!("take from 0 to {}", criterion.points),
                );
            }
            criterion.deductions.push(Deduction {
                criterion: criterion.id.clone(),
                id,
                points,
                comment,
            });
        }
    }
}
