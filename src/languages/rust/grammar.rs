//! The names that Rust's grammar gives to things.

use tree_sitter::Node;

use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::{Grammar, SourceFile, tree};

pub static RUST: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_rust::LANGUAGE.into(),
        function_name: |node| tree::field_of(node, &["function_item"], "name"),
        callee,
        string_contents: &["string_content"],
        numbers: &["integer_literal", "float_literal"],
        operations: &[
            "assignment_expression",
            "binary_expression",
            "compound_assignment_expr",
        ],
        word_swaps: &[("true", "false"), ("false", "true")],
        droppable_statements: &["expression_statement"],
        empty_statement: ";",
    },
    constructs: ConstructNodes {
        arrays: &["array_expression", "index_expression"],
        lambdas: &["closure_expression"],
        conditionals: &[],
        // The arguments of a macro are only a tree of tokens.
        operator_parents: &[
            "assignment_expression",
            "binary_expression",
            "compound_assignment_expr",
            "token_tree",
            "token_tree_pattern",
        ],
        synonyms: &[],
        other_keyword_uses: &[("for", "impl_item")],
        self_names: &["self", "Self"],
        called_path,
    },
    dependencies: super::modules::dependencies,
    entry_rule: EntryRule::Function("main"),
    input_signs: &["stdin", "args(", "read_to_string", "File::open", "fs::read"],
    is_unit_test: |file| {
        file.path.split('/').any(|folder| folder == "tests") && file.text.contains("#[test]")
    },
    folder_module: Some("mod"),
    declares_encoding: |_| false,
};

fn callee(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["call_expression", "generic_function"], "function")
}

fn called_path<'a>(node: Node<'_>, file: &'a SourceFile) -> Option<Vec<&'a str>> {
    let called = if is_call_inside_macro(node, file) {
        node
    } else {
        callee(node).or_else(|| node.child_by_field_name("macro"))?
    };
    let without_type_arguments = file.text_of(called).split("::<").next()?;
    Some(
        without_type_arguments
            .split(['.', ':'])
            .map(str::trim)
            .collect(),
    )
}

/// Among the tokens that are a macro's arguments, a call is a name before a bracket.
fn is_call_inside_macro(node: Node<'_>, file: &SourceFile) -> bool {
    node.kind() == "identifier"
        && tree::parent_kind(node) == "token_tree"
        && node
            .next_sibling()
            .is_some_and(|next| file.text_of(next).starts_with('('))
}
