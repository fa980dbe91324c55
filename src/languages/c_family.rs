//! What C and C++ have in common: how their files depend on each other, how they are built, and how
//! their compilers' messages are read.

mod commands;
mod constructs;
mod crashes;
mod dependencies;
mod diagnostics;
mod includes;
mod memcheck;
pub mod mending;
mod suites;
mod vocabulary;
mod void_main;

pub use commands::{Compiler, Dialect, RECIPE, build};
pub use constructs::{is_look_alike, macro_has_operator};
pub use dependencies::dependencies;
pub use suites::SUITES;
use tree_sitter::Node;
pub use vocabulary::VOCABULARY;

use crate::support::paths;
use crate::syntax::{SourceFile, tree};

pub const PROJECT_FILES: &[&str] = &["Makefile", "makefile", "GNUmakefile", "CMakeLists.txt"];

/// The pieces of text that suggest that a file reads input or arguments.
pub const INPUT_SIGNS: &[&str] = &[
    "scanf",
    "gets(",
    "getc",
    "getline",
    "stdin",
    "read(",
    "fopen",
    "argv[",
    "get_int",
    "get_string",
    "cin",
    "ifstream",
];

const TEST_FRAMEWORK_HEADERS: &[&str] = &[
    "acutest.h",
    "boost/test/",
    "catch.hpp",
    "catch2/",
    "catch_amalgamated",
    "cmocka.h",
    "criterion/",
    "CUnit/",
    "doctest.h",
    "gtest/",
    "munit.h",
    "unity.h",
];

pub fn is_unit_test(file: &SourceFile) -> bool {
    let is_framework = |name: &str| {
        TEST_FRAMEWORK_HEADERS
            .iter()
            .any(|start| name.starts_with(start) || paths::last_part(name) == *start)
    };
    includes::find(&file.text).any(|include| is_framework(include.name))
}

/// Returns the name that a function definition declares, with its class or namespace if it has one.
pub fn declared_name(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["function_definition"], "declarator").map(innermost_declarator)
}

/// A name is wrapped in a declarator for the parameters, and in one more for each `*`, `&` or `[]`.
fn innermost_declarator(outermost: Node<'_>) -> Node<'_> {
    let declarators = std::iter::successors(Some(outermost), |outer| match outer.kind() {
        "reference_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("declarator"),
    });
    declarators.last().unwrap_or(outermost)
}

pub fn callee(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["call_expression"], "function")
}
