//! The languages that submissions may be written in.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Java,
}

impl Language {
    pub fn grammar(self) -> Option<tree_sitter::Language> {
        match self {
            Self::Java => Some(tree_sitter_java::LANGUAGE.into()),
        }
    }
}
