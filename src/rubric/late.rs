//! A rubric's due time, and what late work costs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reading::{Problems, Spot};
use super::units::Amount;
use crate::model::points::Points;
use crate::model::results::Deadline;
use crate::support::times;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LateFile {
    /// The due time with its zone, such as "2030-02-01 10:00 America/New_York".
    due: Option<String>,
    /// With false, late work earns nothing.
    accept: Option<bool>,
    /// What each day that is begun costs: points, or a share of the maximum such as "10%".
    per_day: Option<Amount>,
    /// The most that lateness costs.
    max: Option<Amount>,
}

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
