//! C++.

mod calls;
mod grammar;
mod mending;

use super::advice::NoAdvice;
use super::c_family::{self, Dialect};
use super::command::{self, CommandToolchain, ModuleSyntax, Recipe};
use super::features::Features;
use super::{BuildStyle, Definition};

pub static DEFINITION: Definition = Definition {
    name: "cpp",
    title: "C++",
    extensions: &[
        "cpp", "cc", "cxx", "h", "hpp", "hh", "hxx", "tpp", "ipp", "inl",
    ],
    included_extensions: &["h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"],
    project_files: c_family::PROJECT_FILES,
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings: |settings| command::check_settings(settings, Some(&RECIPE)),
    new_syntax: |endings, _| ModuleSyntax::shared(Some(&grammar::CPP), endings),
    new_toolchain: || CommandToolchain::boxed(vec![&RECIPE]),
    advice: &NoAdvice,
    features: Features {
        vocabulary: &c_family::VOCABULARY,
        suites: &c_family::SUITES,
        mending: Some(&mending::MENDING),
        ..Features::of_recipe(&RECIPE)
    },
};

static RECIPE: Recipe = Recipe {
    tool_names: &["c++", "g++", "clang++"],
    how_to_install: "Install g++ or clang, as with `sudo apt install build-essential`",
    build: |tools, job| c_family::build(&DIALECT, tools, job),
    ..c_family::RECIPE
};

static DIALECT: Dialect = Dialect {
    compiler: "c++",
    standard: "-std=gnu++17",
    lenient_args: |_| &[],
    // Each new version of gcc includes fewer of these along with `<iostream>` and its like.
    incidental_headers: &[
        "algorithm",
        "cstdint",
        "cstdio",
        "cstdlib",
        "string",
        "system_error",
    ],
    control_program: "#include <iostream>\nint main() { std::cout << 1; }\n",
};
