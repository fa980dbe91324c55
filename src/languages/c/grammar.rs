//! The names that C's grammar gives to things.

use crate::languages::c_family::{self, callee};
use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::Grammar;
use crate::syntax::calls::CallNodes;
use crate::syntax::constructs::ConstructWords;

const OPERATIONS: &[&str] = &[
    "assignment_expression",
    "binary_expression",
    "update_expression",
];

/// C has no methods and no overloading, so a name is all that a call needs.
static CALLS: CallNodes = CallNodes {
    called_name: |node, _, _| callee(node),
    other_callable_name: |_| None,
    bound_name: |_, _| None,
    may_run_later: |_, _, _| false,
    class_name: |_| None,
    parent_clauses: &[],
    namespaces: &[],
    declared: |_, _| Vec::new(),
    member_signs: &[".", "->"],
    self_names: &[],
    has_implicit_self: false,
    transparent_words: &[],
    library_methods: &[],
    overloading: None,
};

pub static C: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_c::LANGUAGE.into(),
        highlight_queries: &[tree_sitter_c::HIGHLIGHT_QUERY],
        function_name: c_family::declared_name,
        calls: &CALLS,
        construct_words: ConstructWords {
            keywords: &[
                "if", "else", "for", "while", "do", "switch", "break", "continue", "goto",
                "return", "static", "auto", "struct", "#include",
            ],
            features: &["?:", "array", "recursion"],
            operator_words: &[],
            counterparts: &[
                ("match", "switch"),
                ("import", "#include"),
                ("use", "#include"),
                ("loop", "while"),
                ("class", "struct"),
                ("new", "malloc()"),
                ("delete", "free()"),
                ("global", "static"),
            ],
        },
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
        is_look_alike: c_family::is_look_alike,
        hides_operator: c_family::macro_has_operator,
        called_path: |node, _, file| {
            let written = file.short_text_of(callee(node)?);
            Some(written.split('.').map(str::trim).collect())
        },
    },
    dependencies: c_family::dependencies,
    definitions: None,
    entry_rule: EntryRule::LinkedFunction("main"),
    input_signs: c_family::INPUT_SIGNS,
    is_unit_test: c_family::is_unit_test,
    folder_module: None,
    declares_encoding: |_| false,
};
