//! Decides whether an output, a value or a picture is the expected one.

pub mod answer;
pub mod picture;
