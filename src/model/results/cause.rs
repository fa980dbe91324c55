//! A function whose failure may explain that of other checks.

use serde::{Deserialize, Serialize};

use super::SourceLocation;
use crate::model::points::Points;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub function: String,
    /// Its first line.
    pub place: SourceLocation,
    pub last_line: usize,
    /// The first lines of its source.
    pub listing: String,
    /// The id of the first criterion in which it fails a check of its own.
    pub criterion: String,
    /// The index of that check among the criterion's.
    pub check: usize,
    /// The points that were lost on its own checks, and on those that use it.
    pub at_stake: Points,
}
