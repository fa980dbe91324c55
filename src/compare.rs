//! Decides whether an output, a value or a picture is the expected one.

pub mod answer;
pub mod number;
mod pattern;
pub mod picture;
pub mod value;
