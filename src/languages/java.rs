//! Java.

pub mod formula;
pub mod identifiers;
pub mod indentation;
pub mod salvage;
pub mod tokens;
pub mod toolchain;
