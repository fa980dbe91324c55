//! The names that Python's grammar gives to things.

use std::sync::LazyLock;

use regex::bytes::Regex;
use tree_sitter::Node;

use super::{calls, definitions, imports};
use crate::languages::command::{ConstructNodes, EntryRule, ModuleGrammar, ScriptWork};
use crate::syntax::constructs::{Construct, ConstructWords};
use crate::syntax::{Grammar, SourceFile, tree};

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
        highlight_queries: &[tree_sitter_python::HIGHLIGHTS_QUERY],
        function_name: |node| tree::field_of(node, &["function_definition"], "name"),
        calls: &calls::CALLS,
        construct_words: ConstructWords {
            keywords: &[
                "if", "else", "for", "while", "match", "break", "continue", "return", "try",
                "except", "raise", "import", "global", "class", "del", "with", "yield",
            ],
            features: &["?:", "array", "lambda", "recursion"],
            operator_words: &[("&&", "and"), ("||", "or")],
            counterparts: &[
                ("switch", "match"),
                ("catch", "except"),
                ("throw", "raise"),
                ("do", "while"),
                ("loop", "while"),
                ("delete", "del"),
                ("use", "import"),
                ("#include", "import"),
                ("instanceof", "isinstance()"),
                ("static", "global"),
                ("elif", "if"),
                ("//", "/"),
            ],
        },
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
        is_look_alike: |construct, node, parent, file| {
            let is_call =
                file.text_after(node).starts_with('(') && parent.kind() != "class_definition";
            matches!(construct, Construct::New(_)) && !is_call
        },
        hides_operator: |_, _, _| false,
        called_path: |node, _, file| {
            let written = file.short_text_of(callee(node)?);
            Some(written.split('.').map(str::trim).collect())
        },
    },
    dependencies: imports::dependencies,
    definitions: Some(definitions::read),
    entry_rule: EntryRule::Script(work_of),
    input_signs: &[
        "input(",
        "stdin",
        "argv",
        "argparse",
        "open(",
        "read_text(",
        "read_bytes(",
        "get_int(",
        "get_float(",
        "get_string(",
    ],
    is_unit_test,
    folder_module: Some("__init__"),
    declares_encoding,
};

/// A file that imports one of these is a test, or tells an installer about the project.
const TOOL_MODULES: &[&str] = &["distutils", "pytest", "setuptools", "unittest"];

fn is_unit_test(file: &SourceFile) -> bool {
    // A program may hold its own tests, and is then still the program.
    let is_program = file.name().eq_ignore_ascii_case("main.py")
        || PYTHON
            .input_signs
            .iter()
            .any(|sign| file.text.contains(sign));
    let is_only_for_tools = file.is_named_like_a_test() || file.name() == "setup.py" || !is_program;
    let mut imported = imports::imports_in(file).into_iter();
    is_only_for_tools && imported.any(|import| TOOL_MODULES.contains(&import.path.as_str()))
}

fn work_of(file: &SourceFile) -> ScriptWork {
    let has_call = |node: Node<'_>| tree::descendants(node).any(|inner| inner.kind() == "call");
    let work_of_statement = |statement: Node<'_>| match statement.kind() {
        "function_definition" | "class_definition" | "decorated_definition" => ScriptWork::Never,
        "if_statement"
            if file
                .line(tree::line_of(statement))
                .is_some_and(|line| line.contains("__main__")) =>
        {
            ScriptWork::OnlyWhenRun
        }
        _ if has_call(statement) => ScriptWork::AlsoWhenImported,
        _ => ScriptWork::Never,
    };
    match file.root() {
        Some(root) if file.is_well_formed() => {
            let all = tree::children(root).into_iter().map(work_of_statement);
            all.max().unwrap_or(ScriptWork::Never)
        }
        // The errors of a broken script are the ones to report.
        _ => ScriptWork::OnlyWhenRun,
    }
}

/// Looks for a coding line in the first two lines. One that says UTF-8 does not count, since such a
/// file reads the same either way, and is forgiven if it was saved in another encoding.
fn declares_encoding(saved_bytes: &[u8]) -> bool {
    static CODING_LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\A(?:[ \t\f]*(?:#.*)?\r?\n)?[ \t\f]*#.*?coding[:=][ \t]*(?<name>[-\w.]+)")
            .expect("the pattern is fixed")
    });
    CODING_LINE
        .captures(saved_bytes)
        .is_some_and(|found| !found["name"].to_ascii_lowercase().starts_with(b"utf"))
}

fn callee(node: Node<'_>) -> Option<Node<'_>> {
    tree::field_of(node, &["call"], "function")
}
