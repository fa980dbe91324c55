//! Small faults to plant in a source file, one at a time.

use std::ops::Range;

use tree_sitter::Node;

use super::{SourceFile, line_of};

const SWAPS: &[(&str, &str)] = &[
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("//", "*"),
    ("%", "/"),
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "/="),
    ("/=", "*="),
    ("++", "--"),
    ("--", "++"),
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
];
const TRUTHS: &[(&str, &str)] = &[
    ("true", "false"),
    ("false", "true"),
    ("True", "False"),
    ("False", "True"),
];

pub struct Mutant {
    pub line: usize,
    /// In characters from 1.
    pub column: usize,
    /// Such as `< to <=`, or `dropped`.
    pub change: String,
    span: Range<usize>,
    replacement: String,
}

impl Mutant {
    pub fn planted_in(&self, file: &SourceFile) -> SourceFile {
        let mut text = file.text.clone();
        text.replace_range(self.span.clone(), &self.replacement);
        SourceFile::parse(file.path.clone(), text, file.language)
    }
}

pub fn of(file: &SourceFile) -> Vec<Mutant> {
    let mutant = |node: Node<'_>| {
        let old = file.text_of(node);
        let (change, replacement) = match changed(node, old) {
            Some(new) => (format!("{old} to {new}"), new),
            None if is_droppable(node, old) => (
                "dropped".to_owned(),
                if old.ends_with(';') { ";" } else { "pass" }.to_owned(),
            ),
            None => return None,
        };
        let before = &file.text[..node.start_byte()];
        let column = before[before.rfind('\n').map_or(0, |at| at + 1)..]
            .chars()
            .count()
            + 1;
        Some(Mutant {
            line: line_of(node),
            column,
            change,
            span: node.byte_range(),
            replacement,
        })
    };
    file.nodes().filter_map(mutant).collect()
}

fn changed(node: Node<'_>, old: &str) -> Option<String> {
    let other = |pairs: &[(&str, &str)]| {
        pairs
            .iter()
            .find(|(from, _)| *from == old)
            .map(|(_, to)| (*to).to_owned())
    };
    let within = node.parent()?.kind();
    let is_applied = ["binary", "boolean_op", "comparison", "assign", "update"]
        .iter()
        .any(|part| within.contains(part));
    if node.child_count() > 0 || within.contains("string") {
        None
    } else if !node.is_named() && is_applied {
        other(SWAPS)
    } else if ["integer", "float", "number"]
        .iter()
        .any(|part| node.kind().contains(part))
        && node.is_named()
    {
        let fraction = || {
            old.parse::<f64>()
                .ok()
                .map(|number| format!("{:?}", if number == 0.0 { 1.0 } else { number * 2.0 }))
        };
        old.parse::<i64>()
            .ok()
            .map(|whole| whole.saturating_add(1).to_string())
            .or_else(fraction)
    } else {
        other(TRUTHS)
    }
}

/// A Python docstring is a statement too.
fn is_droppable(node: Node<'_>, old: &str) -> bool {
    matches!(
        node.kind(),
        "expression_statement"
            | "break_statement"
            | "continue_statement"
            | "throw_statement"
            | "raise_statement"
    ) && !old.starts_with(['"', '\''])
        && !old.ends_with('}')
}

#[cfg(test)]
mod tests {
    #[test]
    fn operators_bounds_constants_and_statements_are_changed() {
        let file = crate::languages::java::test_file(
            "class A { List<B> f() { if (i < 9 && true) total += 0.5; /* 1 + 2 */ return g(\"a < 1\"); } }",
        );
        let mutants = super::of(&file);
        let changes: Vec<&str> = mutants
            .iter()
            .map(|mutant| mutant.change.as_str())
            .collect();
        assert_eq!(
            changes,
            [
                "< to <=",
                "9 to 10",
                "&& to ||",
                "true to false",
                "dropped",
                "+= to -=",
                "0.5 to 1.0"
            ]
        );
        assert!(mutants[4].planted_in(&file).text.contains("true) ; /*"));
    }
}
