//! A rubric's due time, and what late work costs.

use super::reading::{Problems, Spot};
use crate::model::points::Points;
use crate::model::results::Deadline;
use crate::rubric::file::LateFile;
use crate::support::times;

impl LateFile {
    /// `whole` is the assignment's maximum.
    pub(super) fn check(
        self,
        whole: Points,
        at: Spot<'_>,
        problems: &mut Problems,
    ) -> Option<Deadline> {
        let example = "\"2030-02-01 10:00 America/New_York\"";
        problems.missing(at, "due", "[late]", example);
        let is_refused = self.accept == Some(false);
        if is_refused == at.has("per_day") || is_refused && at.has("max") {
            problems.add(
                at,
                "[late] must say what happens to late work",
                "write either `accept = false`, or `per_day = \"10%\"` with an optional `max`",
            );
        }
        let due = times::parse(&self.due?, None).map_err(|cause| {
            problems.add(at.key("due"), cause, format!("write it as in {example}"))
        });
        Some(Deadline {
            due: due.ok()?,
            per_day: self.per_day.map(|cost| cost.of(whole)),
            most: self.max.map(|cost| cost.of(whole)),
        })
    }
}
