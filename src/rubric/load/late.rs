//! Loads a rubric's due time, and what late work costs.

use super::{Loader, TomlLocation};
use crate::model::points::Points;
use crate::model::results::Deadline;
use crate::rubric::file::LateFile;
use crate::support::times;

const EXAMPLE_DUE_TIME: &str = "\"2030-02-01 10:00 America/New_York\"";

impl Loader<'_> {
    /// Loads `[late]`. A cost that is written as a percentage is a share of `rubric_max`.
    pub(super) fn deadline(
        &mut self,
        file: LateFile,
        rubric_max: Points,
        at: TomlLocation<'_>,
    ) -> Option<Deadline> {
        self.problems
            .require_key(at, "due", "[late]", EXAMPLE_DUE_TIME);
        let has_one_policy = if file.accept == Some(false) {
            !at.has("per_day") && !at.has("max")
        } else {
            at.has("per_day")
        };
        if !has_one_policy {
            self.problems.add(
                at,
                "[late] must say what happens to late work",
                "write either `accept = false`, or `per_day = \"10%\"` with an optional `max`",
            );
        }
        match times::parse(&file.due?, None) {
            Ok(due) => Some(Deadline {
                due,
                per_day: file.per_day.map(|cost| cost.of(rubric_max)),
                max_cost: file.max.map(|cost| cost.of(rubric_max)),
            }),
            Err(cause) => {
                let help = format!("write it as in {EXAMPLE_DUE_TIME}");
                self.problems.add(at.key("due"), cause, help);
                None
            }
        }
    }
}
