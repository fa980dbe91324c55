//! The names that Rust's grammar gives to things.

use tree_sitter::Node;

use super::calls::{self, callee, is_call_inside_macro};
use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::constructs::{Construct, ConstructWords, is_name_character, last_word};
use crate::syntax::{Grammar, SourceFile, tree};

pub static RUST: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_rust::LANGUAGE.into(),
        highlight_queries: &[tree_sitter_rust::HIGHLIGHTS_QUERY],
        function_name: |node| tree::field_of(node, &["function_item"], "name"),
        calls: &calls::CALLS,
        construct_words: ConstructWords {
            keywords: &[
                "if", "else", "for", "while", "loop", "match", "break", "continue", "return",
                "static", "unsafe", "use", "struct",
            ],
            features: &["array", "lambda", "recursion"],
            operator_words: &[],
            counterparts: &[
                ("switch", "match"),
                ("import", "use"),
                ("#include", "use"),
                ("do", "loop"),
                ("?:", "if"),
                ("class", "struct"),
                ("global", "static"),
                ("throw", "panic()"),
                ("raise", "panic()"),
                ("catch", "match"),
                ("new", "new()"),
                ("delete", "drop()"),
            ],
        },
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
        is_look_alike,
        hides_operator: |_, _, _| false,
        called_path,
    },
    dependencies: super::modules::dependencies,
    definitions: None,
    entry_rule: EntryRule::Function("main"),
    input_signs: &["stdin", "args(", "read_to_string", "File::open", "fs::read"],
    is_unit_test: |file| {
        file.path.split('/').any(|folder| folder == "tests") && file.text.contains("#[test]")
    },
    folder_module: Some("mod"),
    declares_encoding: |_| false,
};

fn called_path<'a>(node: Node<'_>, parent: Node<'_>, file: &'a SourceFile) -> Option<Vec<&'a str>> {
    let called = if is_call_inside_macro(node, parent, file) {
        node
    } else {
        callee(node).or_else(|| node.child_by_field_name("macro"))?
    };
    let names = file.short_text_of(called).split(['.', ':']);
    Some(names.map(str::trim).collect())
}

fn is_look_alike(
    construct: &Construct,
    node: Node<'_>,
    parent: Node<'_>,
    file: &SourceFile,
) -> bool {
    match construct {
        Construct::New(_) => {
            let is_definition = parent.kind().ends_with("_item");
            is_definition || !file.text_after(node).starts_with([':', '{', '('])
        }
        Construct::Operator(_) if parent.kind().starts_with("token_tree") => {
            let before = file.text_before(node);
            !ends_with_operand(before) || node.kind() == "|" && ends_with_closure_parameters(before)
        }
        _ => false,
    }
}

/// A `*`, `&`, `-` or `|` that follows no operand starts one, as in `*pointer`.
fn ends_with_operand(text: &str) -> bool {
    match last_word(text) {
        "" => text.ends_with([')', ']', '"', '\'', '?']),
        word => !matches!(word, "else" | "if" | "in" | "match" | "move" | "return"),
    }
}

fn ends_with_closure_parameters(text: &str) -> bool {
    let is_of_parameter = |character| is_name_character(character) || " ,&():".contains(character);
    let before_parameters = text.trim_end_matches(is_of_parameter);
    let before_bar = before_parameters.strip_suffix('|');
    before_bar.is_some_and(|before| !ends_with_operand(before.trim_end()))
}
