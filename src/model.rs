//! The plain data that the other folders pass to each other.

pub mod build;
pub mod index_shift;
pub mod observation;
pub mod picture;
pub mod points;
pub mod results;
pub mod sandbox_level;
pub mod script;
pub mod signals;
pub mod similarity;
pub mod suite;
pub mod value;
