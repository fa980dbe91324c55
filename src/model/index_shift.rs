//! One way of counting the indexes in a call.

/// The default leaves a call as the rubric wrote it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct IndexShift {
    /// What is added to each index.
    pub by: i32,
    /// A bit for each argument that is an index. The lowest bit is for the first argument.
    pub arguments: u64,
    /// Whether it is only a guess that the other whole numbers are no indexes.
    pub is_guess: bool,
}

impl IndexShift {
    pub const ALL_ARGUMENTS: u64 = u64::MAX;

    /// Returns whether the argument at `position`, counted from 0, is shifted.
    pub fn applies_to(self, position: usize) -> bool {
        self.by != 0 && self.arguments >> position.min(63) & 1 == 1
    }
}
