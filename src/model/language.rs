//! The languages that submissions may be written in.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Java,
    Rust,
    Python,
    C,
    /// Built and run by the commands in `[toolchain]`.
    Other,
}

impl Language {
    pub const BUILT_IN: [Self; 4] = [Self::Java, Self::Rust, Self::Python, Self::C];

    pub fn of_file(name: &str) -> Option<Self> {
        let extension = name.rsplit_once('.')?.1.to_lowercase();
        Self::BUILT_IN
            .into_iter()
            .find(|language| language.extensions().contains(&extension.as_str()))
    }

    /// The first is for files that are compiled; any others are included by those.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Java => &["java"],
            Self::Rust => &["rs"],
            Self::Python => &["py"],
            Self::C => &["c", "h"],
            Self::Other => &[],
        }
    }

    pub fn grammar(self) -> Option<tree_sitter::Language> {
        Some(match self {
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Other => return None,
        })
    }
}

/// As a rubric writes it.
impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
