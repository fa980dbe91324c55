//! Reads source code as a tree, in terms that suit any language. Each language implements
//! [`Syntax`] in its own folder.
//!
//! Nothing here runs code, and nothing here says that code does not compile. A grammar rejects some
//! legal programs, so only the compiler may say that.

pub mod calls;
pub mod constructs;
pub mod formula;
mod grammar;
pub mod header;
pub mod highlight;
pub mod mentions;
pub mod mutants;
pub mod outline;
pub mod path_words;
pub mod presentation;
mod source_file;
pub mod tokens;
pub mod tree;

use std::collections::BTreeSet;

use constructs::Construct;
pub use grammar::Grammar;
use outline::Outline;
pub use source_file::SourceFile;

/// How one language's source is read. Every method is pure.
pub trait Syntax: Send + Sync {
    /// Returns the grammar, or `None` if the language's files are not parsed.
    fn grammar(&self) -> Option<&'static Grammar>;

    /// Returns what `file` declares, and where a program can start in it. This is called while the
    /// file is being parsed, so `file.outline` is still empty.
    fn outline(&self, file: &SourceFile) -> Outline;

    /// Returns, for each of `files`, the indexes of those that it needs. Where several would do
    /// equally well, the first is taken.
    fn dependencies(&self, files: &[SourceFile]) -> Vec<BTreeSet<usize>>;

    /// Returns whether a file names an encoding of its own, which the language's tools honour.
    fn declares_encoding(&self, _saved_bytes: &[u8]) -> bool {
        false
    }

    /// Returns the text of the string literals in `file`.
    fn string_literals(&self, file: &SourceFile) -> Vec<String>;

    /// Returns the lines on which `file` surely uses `construct`.
    fn lines_using(&self, construct: &Construct, file: &SourceFile) -> BTreeSet<usize>;
}
