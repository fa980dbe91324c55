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
    /// The operators in values that were stored, tested or handed to the library. Those may reach
    /// the result in ways that are not followed.
    pub possible_operators: BTreeSet<String>,
    /// Whether the work ran out of its budget, so that nothing here can be relied on.
    pub is_cut_short: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// An index into the files given.
    pub file: usize,
    pub line: usize,
    pub column: usize,
}
