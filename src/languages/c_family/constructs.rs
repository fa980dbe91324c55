//! Tells the constructs that a rubric names from what only looks like them in C and C++.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::syntax::SourceFile;
use crate::syntax::constructs::Construct;

pub fn is_look_alike(
    construct: &Construct,
    node: Node<'_>,
    parent: Node<'_>,
    file: &SourceFile,
) -> bool {
    match construct {
        // A program that takes arguments cannot do without this array.
        Construct::Array => node
            .named_child(0)
            .is_some_and(|name| file.text_of(name) == "argv"),
        Construct::New(_) => {
            let has_body = parent.child_by_field_name("body").is_some();
            parent.kind() == "parameter_declaration"
                || parent.kind().ends_with("_specifier") && has_body
        }
        _ => false,
    }
}

/// Returns whether `node` is the body of a `#define` that has `operator` between two operands.
pub fn macro_has_operator(operator: &str, node: Node<'_>, file: &SourceFile) -> bool {
    static TEXT_OR_OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
        let ignored = r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*.*?\*/|->|\+\+|--|\*\s*\)"#;
        let symbols = r"&&|\|\||<<|>>|==|!=|[-+*/%&|^]";
        Regex::new(&format!("{ignored}|(?<operator>{symbols})")).expect("the pattern is fixed")
    });
    if node.kind() != "preproc_arg" {
        return false;
    }
    let body = file.text_of(node);
    let ends_operand = |last: char| last.is_alphanumeric() || "_)]'".contains(last);
    TEXT_OR_OPERATOR
        .captures_iter(body)
        .filter_map(|found| found.name("operator"))
        .any(|found| {
            found.as_str() == operator && body[..found.start()].trim_end().ends_with(ends_operand)
        })
}
