//! A rubric's due time, and what late work costs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reading::{Problems, Spot};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LateFile {}

#[derive(Clone)]
pub struct Policy {}

impl LateFile {
    pub(super) fn check(self, _at: Spot<'_>, _problems: &mut Problems) -> Option<Policy> {
        None
    }
}
