//! Python.

mod advice;
mod calls;
mod commands;
mod comments;
mod declarations;
mod definitions;
mod grammar;
mod host;
mod identifiers;
mod imports;
mod mending;
mod scripts;
mod suites;
mod vocabulary;

use super::command::{self, CommandToolchain, ModuleSyntax};
use super::features::{Features, SelfTestProgram};
use super::{BuildStyle, Definition, Language};
use crate::syntax::SourceFile;
use commands::RECIPE;

pub static DEFINITION: Definition = Definition {
    name: "python",
    title: "Python",
    extensions: &["py"],
    included_extensions: &[],
    project_files: &[],
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |endings, _| ModuleSyntax::shared(Some(&grammar::PYTHON), endings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &advice::PythonAdvice,
    features: Features {
        vocabulary: &vocabulary::VOCABULARY,
        calls: Some(&scripts::CALLS),
        suites: &suites::SUITES,
        declarations: Some(&declarations::DECLARATIONS),
        mending: Some(&mending::MENDING),
        read_comments: Some(comments::read),
        read_identifiers: Some(identifiers::declared_in),
        self_test: Some(SelfTestProgram {
            file_name: "self_test.py",
            source: include_str!("support/self_test.py"),
        }),
        ..Features::of_recipe(&RECIPE)
    },
};

/// Parses Python that is in no file, such as a line of a rubric.
fn parse_piece(text: &str) -> SourceFile {
    Language::with_defaults(&DEFINITION).parse("piece.py".to_owned(), format!("{text}\n"))
}
