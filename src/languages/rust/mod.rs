//! Rust.

mod calls;
mod commands;
mod diagnostics;
mod grammar;
mod manifest;
mod modules;
mod suites;
mod vocabulary;

use super::advice::NoAdvice;
use super::command::{self, CommandToolchain, ModuleSyntax};
use super::features::{Features, SelfTestProgram};
use super::{BuildStyle, Definition};
use commands::RECIPE;

pub static DEFINITION: Definition = Definition {
    name: "rust",
    title: "Rust",
    extensions: &["rs"],
    included_extensions: &[],
    project_files: &["build.rs", "Cargo.toml"],
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |endings, _| ModuleSyntax::shared(Some(&grammar::RUST), endings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &NoAdvice,
    features: Features {
        vocabulary: &vocabulary::VOCABULARY,
        suites: &suites::SUITES,
        self_test: Some(SelfTestProgram {
            file_name: "self_test.rs",
            source: include_str!("support/self_test.rs"),
        }),
        ..Features::of_recipe(&RECIPE)
    },
};
