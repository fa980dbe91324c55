//! Python.

mod advice;
mod commands;
mod grammar;

use super::command::{self, CommandToolchain, ModuleSyntax};
use super::features::Features;
use super::{BuildStyle, Definition};
use commands::RECIPE;

const EXTENSIONS: &[&str] = &["py"];

pub static DEFINITION: Definition = Definition {
    name: "python",
    title: "Python",
    extensions: EXTENSIONS,
    project_files: &["__init__.py"],
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |settings| ModuleSyntax::shared(Some(&grammar::PYTHON), EXTENSIONS, settings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &advice::PythonAdvice,
    features: Features {
        recipe: Some(&RECIPE),
        ..Features::NONE
    },
};
