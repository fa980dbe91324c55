//! C.

mod grammar;
mod mending;

use super::advice::NoAdvice;
use super::c_family::{self, Compiler, Dialect};
use super::command::{self, CommandToolchain, ModuleSyntax, Recipe};
use super::features::{Features, SelfTestProgram};
use super::{BuildStyle, Definition};

pub static DEFINITION: Definition = Definition {
    name: "c",
    title: "C",
    extensions: &["c", "h"],
    included_extensions: &["h"],
    project_files: c_family::PROJECT_FILES,
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |endings, _| ModuleSyntax::shared(Some(&grammar::C), endings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &NoAdvice,
    features: Features {
        vocabulary: &c_family::VOCABULARY,
        suites: &c_family::SUITES,
        mending: Some(&mending::MENDING),
        self_test: Some(SelfTestProgram {
            file_name: "self_test.c",
            source: include_str!("self_test.c"),
        }),
        ..Features::of_recipe(&RECIPE)
    },
};

static RECIPE: Recipe = Recipe {
    tool_names: &["cc", "gcc", "clang"],
    how_to_install: "Install gcc or clang, as with `sudo apt install build-essential`",
    build: |tools, job| c_family::build(&DIALECT, tools, job),
    ..c_family::RECIPE
};

static DIALECT: Dialect = Dialect {
    compiler: "cc",
    standard: "-std=gnu17",
    lenient_args,
    incidental_headers: &[],
    control_program: "#include <stdio.h>\nint main(void) { return puts(\"\"); }\n",
};

/// Newer compilers made errors of several old warnings, such as calling an undeclared function.
fn lenient_args(compiler: Compiler) -> &'static [&'static str] {
    match compiler {
        Compiler::Gcc { version: 14.. } => &["-fpermissive"],
        Compiler::Gcc { .. } => &[],
        Compiler::Clang => &[
            "-Wno-error=implicit-function-declaration",
            "-Wno-error=implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=return-type",
        ],
    }
}
