//! The names that Python's grammar gives to things.

use tree_sitter::Node;

use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar};
use crate::syntax::{Grammar, tree};

const OPERATIONS: &[&str] = &[
    "assignment",
    "augmented_assignment",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
];

pub static PYTHON: ModuleGrammar = ModuleGrammar {
    grammar: Grammar {
        parser: || tree_sitter_python::LANGUAGE.into(),
        function_name: |node| tree::field_of(node, &["function_definition"], "name"),
        callee,
        string_contents: &["string_content"],
        numbers: &["integer", "float"],
        operations: OPERATIONS,
        word_swaps: &[
            ("//", "*"),
            ("and", "or"),
            ("or", "and"),
            ("True", "False"),
            ("False", "True"),
        ],
        droppable_statements: &[
            "expression_statement",
            "break_statement",
            "continue_statement",
            "raise_statement",
        ],
        empty_statement: "pass",
    },
    constructs: ConstructNodes {
        arrays: &["list", "list_comprehension"],
        lambdas: &["lambda"],
        conditionals: &["conditional_expression"],
        operator_parents: OPERATIONS,
        synonyms: &[
            ("elif", "if"),
            ("//", "/"),
            ("//=", "/"),
            ("and", "&&"),
            ("or", "||"),
        ],
        other_keyword_uses: &[],
        self_names: &["self"],
        called_path: |node, file| {
            let written = file.text_of(callee(node)?);
            Some(written.split('.').map(str::trim).collect())
        },
    },
    imports: &["import_statement", "import_from_statement"],
    entry_rule: EntryRule::AnyFile,
    input_signs: &["Reader", "args["],
};

fn callee(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["call"], "function")
}
