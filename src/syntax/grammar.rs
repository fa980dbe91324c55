//! What the analyses that all languages share must know of one language's syntax tree.

use tree_sitter::Node;

use super::calls::CallNodes;
use super::constructs::ConstructWords;

/// A tree-sitter grammar, with the names that it gives to common kinds of node.
pub struct Grammar {
    pub parser: fn() -> tree_sitter::Language,
    /// The queries that say which parts of the source to colour. Each adds to those before it.
    pub highlight_queries: &'static [&'static str],
    /// Returns the name of the function or method that a node defines, if it defines one.
    pub function_name: fn(Node<'_>) -> Option<Node<'_>>,
    pub calls: &'static CallNodes,
    pub construct_words: ConstructWords,
    /// The kinds of node that hold the text inside a string literal.
    pub string_contents: &'static [&'static str],
    /// The kinds of node that are number literals.
    pub numbers: &'static [&'static str],
    /// The kinds of node that apply an operator, assignments included.
    pub operations: &'static [&'static str],
    /// The words that a mutant swaps, beyond the operators that most languages share.
    pub word_swaps: &'static [(&'static str, &'static str)],
    /// The kinds of statement that a mutant may drop.
    pub droppable_statements: &'static [&'static str],
    /// The statement that does nothing, which takes the place of a dropped one.
    pub empty_statement: &'static str,
}
