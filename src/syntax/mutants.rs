//! Small mistakes to plant in a source file, one at a time.

use std::ops::Range;

use tree_sitter::Node;

use super::{Grammar, SourceFile, tree};

/// The operators that most languages share, each with the one that replaces it.
const OPERATOR_SWAPS: &[(&str, &str)] = &[
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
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
];

pub struct Mutant {
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The change in words, such as `< to <=` or `dropped`.
    pub change: String,
    span: Range<usize>,
    replacement: String,
}

impl Mutant {
    /// Returns a copy of `file` that has this mistake.
    pub fn planted_in(&self, file: &SourceFile) -> SourceFile {
        let mut text = file.text.clone();
        text.replace_range(self.span.clone(), &self.replacement);
        file.with_text(text)
    }
}

/// Returns every mutant of `file`, in the order of the text.
pub fn of(file: &SourceFile) -> Vec<Mutant> {
    let Some(grammar) = file.syntax().grammar() else {
        return Vec::new();
    };
    file.nodes()
        .filter_map(|node| mutant_at(node, file, grammar))
        .collect()
}

fn mutant_at(node: Node<'_>, file: &SourceFile, grammar: &Grammar) -> Option<Mutant> {
    let old = file.text_of(node);
    let (change, replacement) = match replacement_token(node, old, grammar) {
        Some(new) => (format!("{old} to {new}"), new),
        None if is_droppable(node, old, grammar) => {
            ("dropped".to_owned(), grammar.empty_statement.to_owned())
        }
        None => return None,
    };
    let before = &file.text[..node.start_byte()];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    Some(Mutant {
        line: tree::line_of(node),
        column: before[line_start..].chars().count() + 1,
        change,
        span: node.byte_range(),
        replacement,
    })
}

fn replacement_token(node: Node<'_>, old: &str, grammar: &Grammar) -> Option<String> {
    if node.child_count() > 0 || grammar.string_contents.contains(&node.kind()) {
        return None;
    }
    if node.is_named() && grammar.numbers.contains(&node.kind()) {
        return another_number(old);
    }
    let is_operator = !node.is_named() && grammar.operations.contains(&tree::parent_kind(node));
    let operator_swaps = if is_operator { OPERATOR_SWAPS } else { &[] };
    let mut swaps = operator_swaps.iter().chain(grammar.word_swaps);
    swaps
        .find(|(from, _)| *from == old)
        .map(|(_, to)| (*to).to_owned())
}

fn another_number(written: &str) -> Option<String> {
    if let Ok(whole) = written.parse::<i64>() {
        return Some(whole.saturating_add(1).to_string());
    }
    let fraction: f64 = written.parse().ok()?;
    let other = if fraction == 0.0 { 1.0 } else { fraction * 2.0 };
    Some(format!("{other:?}"))
}

/// A statement that starts with a quote is documentation, and one that ends in a brace is a whole
/// block. Dropping either would not be a small mistake.
fn is_droppable(node: Node<'_>, text: &str, grammar: &Grammar) -> bool {
    grammar.droppable_statements.contains(&node.kind())
        && !text.starts_with(['"', '\''])
        && !text.ends_with('}')
}
