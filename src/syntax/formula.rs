//! What is known of how a method calculates its result from its parameter.

use std::collections::BTreeSet;

/// What reaches a method's result.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// The operators applied to the parameter on the way.
    pub operators: BTreeSet<String>,
    /// The `if`, `switch` and `?:` tests of the parameter that pick a value.
    pub branches: BTreeSet<Site>,
    /// The places where the parameter picks from constants.
    pub tables: BTreeSet<Site>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// An index into the files given.
    pub file: usize,
    pub line: usize,
    pub column: usize,
}
