//! C.

mod commands;
mod grammar;

use super::advice::NoAdvice;
use super::command::{self, CommandToolchain, ModuleSyntax};
use super::features::Features;
use super::{BuildStyle, Definition};
use commands::RECIPE;

const EXTENSIONS: &[&str] = &["c", "h"];

pub static DEFINITION: Definition = Definition {
    name: "c",
    title: "C",
    extensions: EXTENSIONS,
    project_files: &[],
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |settings| ModuleSyntax::shared(Some(&grammar::C), EXTENSIONS, settings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &NoAdvice,
    features: Features {
        recipe: Some(&RECIPE),
        ..Features::NONE
    },
};
