//! The names that C's grammar gives to things.

use crate::languages::c_family::{self, callee};
use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::Grammar;

const OPERATIONS: &[&str] = &[
    "assignment_expression",
    "binary_expression",
    "update_expression",
];

pub static C: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_c::LANGUAGE.into(),
        function_name: c_family::declared_name,
        callee,
        string_contents: &["string_content"],
        numbers: &["number_literal"],
        operations: OPERATIONS,
        word_swaps: &[("true", "false"), ("false", "true")],
        droppable_statements: &[
            "expression_statement",
            "break_statement",
            "continue_statement",
        ],
        empty_statement: ";",
    },
    constructs: ConstructNodes {
        arrays: &["array_declarator", "subscript_expression"],
        lambdas: &[],
        conditionals: &["conditional_expression"],
        operator_parents: OPERATIONS,
        synonyms: &[],
        other_keyword_uses: &[("while", "do_statement")],
        self_names: &[],
        called_path: |node, file| {
            let written = file.text_of(callee(node)?);
            Some(written.split('.').map(str::trim).collect())
        },
    },
    dependencies: c_family::dependencies,
    entry_rule: EntryRule::LinkedFunction("main"),
    input_signs: c_family::INPUT_SIGNS,
    is_unit_test: c_family::is_unit_test,
    folder_module: None,
    declares_encoding: |_| false,
};
