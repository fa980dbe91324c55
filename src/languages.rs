//! Everything that depends on a programming language.

pub mod command;
pub mod java;
