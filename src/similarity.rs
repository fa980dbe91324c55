//! Finds programs that are more alike than their class is. `docs/similarity.md` has the method.
//!
//! A program goes from `plain_form` to `fragments`, which `rarity` weighs. `candidates` picks the
//! pairs, `score` scores them, and `suspicion` judges them. `comparison` gathers what people see.

mod candidates;
mod class;
mod clusters;
mod comparison;
mod fragments;
mod matching_parts;
mod plain_form;
mod rarity;
mod score;
mod suspicion;
mod wrong_answers;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use class::Coverage;
pub use comparison::compare;
pub use plain_form::CodeFile;
pub use rarity::{GivenCode, MIN_CLASS_TO_INFER_STARTER};

/// One student's work, or one known solution.
pub struct Program {
    pub name: String,
    pub files: Vec<CodeFile>,
    /// Programs with the same number are not compared, as those of one group's members are not.
    pub party: usize,
    /// Whether it is from outside the class. Two such programs are not compared.
    pub is_known: bool,
}

/// These hashes are never saved, so it does not matter that they may change between releases.
fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
