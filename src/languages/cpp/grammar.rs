//! The names that C++'s grammar gives to things.

use tree_sitter::Node;

use super::calls::{self, last_name};
use crate::languages::c_family::{self, callee};
use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::constructs::ConstructWords;
use crate::syntax::{Grammar, SourceFile};

const OPERATIONS: &[&str] = &[
    "assignment_expression",
    "binary_expression",
    "update_expression",
];

pub static CPP: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_cpp::LANGUAGE.into(),
        highlight_queries: &[
            tree_sitter_c::HIGHLIGHT_QUERY,
            tree_sitter_cpp::HIGHLIGHT_QUERY,
        ],
        function_name: |node| c_family::declared_name(node).map(last_name),
        calls: &calls::CALLS,
        construct_words: ConstructWords {
            keywords: &[
                "if", "else", "for", "while", "do", "switch", "break", "continue", "goto",
                "return", "try", "catch", "throw", "static", "class", "struct", "new", "delete",
                "template", "virtual", "auto", "#include",
            ],
            features: &["?:", "array", "lambda", "recursion"],
            operator_words: &[],
            counterparts: &[
                ("match", "switch"),
                ("import", "#include"),
                ("use", "#include"),
                ("loop", "while"),
                ("var", "auto"),
                ("except", "catch"),
                ("raise", "throw"),
                ("global", "static"),
                ("instanceof", "dynamic_cast()"),
            ],
        },
        string_contents: &["string_content", "raw_string_content"],
        numbers: &["number_literal"],
        operations: OPERATIONS,
        word_swaps: &[("true", "false"), ("false", "true")],
        droppable_statements: &[
            "expression_statement",
            "break_statement",
            "continue_statement",
            "throw_statement",
        ],
        empty_statement: ";",
    },
    constructs: ConstructNodes {
        // An index does not count, since vectors, strings and maps take one too.
        arrays: &["array_declarator", "new_declarator"],
        lambdas: &["lambda_expression"],
        conditionals: &["conditional_expression"],
        operator_parents: OPERATIONS,
        synonyms: &[("and", "&&"), ("or", "||")],
        other_keyword_uses: &[
            ("while", "do_statement"),
            ("delete", "delete_method_clause"),
            ("class", "type_parameter_declaration"),
        ],
        is_look_alike: c_family::is_look_alike,
        hides_operator: c_family::macro_has_operator,
        called_path,
    },
    dependencies: c_family::dependencies,
    definitions: None,
    entry_rule: EntryRule::LinkedFunction("main"),
    input_signs: c_family::INPUT_SIGNS,
    is_unit_test: c_family::is_unit_test,
    folder_module: None,
    declares_encoding: |_| false,
};

fn called_path<'a>(
    node: Node<'_>,
    _parent: Node<'_>,
    file: &'a SourceFile,
) -> Option<Vec<&'a str>> {
    let called = callee(node)?;
    let name = last_name(called);
    let written = file.short_text_of(called);
    let name_and_rest = called.end_byte() - name.start_byte();
    let owners = written.get(..written.len().saturating_sub(name_and_rest))?;
    let owners = owners.split(['.', ':', '-', '>']).map(str::trim);
    Some(
        owners
            .filter(|owner| !owner.is_empty())
            .chain([file.text_of(name)])
            .collect(),
    )
}
