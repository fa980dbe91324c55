//! Everything that happens to results after grading: a person's marks, lateness, saving them,
//! joining shards and filling in a gradebook.

pub mod adjust;
pub mod gradebook;
pub mod marks;
pub mod shards;
pub mod store;
