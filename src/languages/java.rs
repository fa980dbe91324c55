//! Java.

pub mod formula;
pub mod identifiers;
pub mod indentation;
pub mod salvage;
pub mod tokens;
pub mod toolchain;

#[cfg(test)]
pub fn test_file(text: &str) -> crate::syntax::SourceFile {
    use crate::model::language::Language;
    crate::syntax::SourceFile::parse("A.java".to_owned(), text.to_owned(), Language::Java)
}
