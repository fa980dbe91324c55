//! The names that C's grammar gives to things.

use tree_sitter::Node;

use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::{Grammar, tree};

const OPERATIONS: &[&str] = &[
    "assignment_expression",
    "binary_expression",
    "update_expression",
];

pub static C: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_c::LANGUAGE.into(),
        function_name,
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
    imports: &[],
    entry_rule: EntryRule::Function("main"),
    input_signs: &["args["],
};

/// C wraps a function's name in a declarator for the parameters, and in one more for each `*`.
fn function_name(node: Node<'_>) -> Option<Node<'_>> {
    let outermost = tree::field_of(node, &["function_definition"], "declarator");
    std::iter::successors(outermost, |outer| outer.child_by_field_name("declarator")).last()
}

fn callee(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["call_expression"], "function")
}
