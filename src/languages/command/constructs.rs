//! Finds constructs in a language whose grammar is described by [`ConstructNodes`].

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::syntax::calls::{CallGraph, Certainty};
use crate::syntax::constructs::Construct;
use crate::syntax::{SourceFile, tree};

/// The names that a grammar gives to the constructs that a rubric can forbid or require.
pub struct ConstructNodes {
    pub arrays: &'static [&'static str],
    pub lambdas: &'static [&'static str],
    /// The kinds of node that choose between two values, as `?:` does.
    pub conditionals: &'static [&'static str],
    /// The kinds of node in which a symbol is an operator.
    pub operator_parents: &'static [&'static str],
    /// The language's own keywords and operators, each with the word that a rubric writes for it.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// Pairs of a keyword and a kind of node, in which that keyword means something else.
    pub other_keyword_uses: &'static [(&'static str, &'static str)],
    /// Returns whether a node only looks like the construct. The second node is its parent.
    pub is_look_alike: fn(&Construct, Node<'_>, Node<'_>, &SourceFile) -> bool,
    /// Returns whether a node holds the operator in text that has no tree, as a macro's body does.
    pub hides_operator: fn(&str, Node<'_>, &SourceFile) -> bool,
    /// Returns the names in what a node calls, such as `math` and `sqrt`, if the node is a call.
    /// The second node is its parent.
    pub called_path: for<'a> fn(Node<'_>, Node<'_>, &'a SourceFile) -> Option<Vec<&'a str>>,
}

pub fn lines_using(
    construct: &Construct,
    file: &SourceFile,
    nodes: &ConstructNodes,
) -> BTreeSet<usize> {
    if *construct == Construct::Recursion {
        return CallGraph::of(file).recursive_lines(Certainty::Sure);
    }
    file.nodes_with_parents()
        .filter(|(node, parent)| is_construct(*node, *parent, construct, file, nodes))
        .filter(|(node, parent)| !(nodes.is_look_alike)(construct, *node, *parent, file))
        .map(|(node, _)| tree::line_of(node))
        .collect()
}

fn is_construct(
    node: Node<'_>,
    parent: Node<'_>,
    construct: &Construct,
    file: &SourceFile,
    nodes: &ConstructNodes,
) -> bool {
    let kind = node.kind();
    match construct {
        Construct::Keyword(word) => {
            node.child_count() == 0
                && rubric_word(kind, nodes) == word
                && !nodes.other_keyword_uses.contains(&(kind, parent.kind()))
        }
        Construct::Operator(operator) if node.is_named() => {
            (nodes.hides_operator)(operator, node, file)
        }
        Construct::Operator(operator) => {
            let written = rubric_word(kind, nodes);
            (written == operator || written.strip_suffix('=') == Some(operator))
                && nodes.operator_parents.contains(&parent.kind())
        }
        Construct::Conditional => nodes.conditionals.contains(&kind),
        Construct::Array => nodes.arrays.contains(&kind),
        Construct::Lambda => node.is_named() && nodes.lambdas.contains(&kind),
        Construct::Call { owner, name } => {
            (nodes.called_path)(node, parent, file).is_some_and(|path| {
                let has_owner = owner.as_deref().is_none_or(|owner| path.contains(&owner));
                has_owner && path.last() == Some(&name.as_str())
            })
        }
        Construct::New(name) | Construct::Name(name) => {
            kind.ends_with("identifier") && file.text_of(node) == name
        }
        Construct::Recursion => false,
    }
}

fn rubric_word<'a>(kind: &'a str, nodes: &ConstructNodes) -> &'a str {
    let synonym = nodes.synonyms.iter().find(|(own, _)| *own == kind);
    synonym.map_or(kind, |(_, word)| word)
}
