//! Handles results after grading: it applies a person's marks and lateness, saves the results,
//! joins shards and fills in gradebooks.

pub mod adjust;
pub mod gradebook;
pub mod marks;
pub mod overlay;
pub mod shards;
pub mod store;
