//! Finds constructs in a language whose grammar is described by [`ConstructNodes`].

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::syntax::constructs::{CallGraph, CallSite, Construct};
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
    /// The names through which a method calls the other methods of its own object or type.
    pub self_names: &'static [&'static str],
    /// Returns the names in what a node calls, such as `math` and `sqrt`, if the node is a call.
    pub called_path: for<'a> fn(Node<'_>, &'a SourceFile) -> Option<Vec<&'a str>>,
}

pub fn lines_using(
    construct: &Construct,
    file: &SourceFile,
    nodes: &ConstructNodes,
) -> BTreeSet<usize> {
    if *construct == Construct::Recursion {
        return call_graph(file, nodes).recursive_lines();
    }
    file.nodes()
        .filter(|node| is_construct(*node, construct, file, nodes))
        .map(tree::line_of)
        .collect()
}

fn is_construct(
    node: Node<'_>,
    construct: &Construct,
    file: &SourceFile,
    nodes: &ConstructNodes,
) -> bool {
    let kind = node.kind();
    match construct {
        Construct::Keyword(word) => {
            !node.is_named()
                && rubric_word(kind, nodes) == word
                && !nodes
                    .other_keyword_uses
                    .contains(&(kind, tree::parent_kind(node)))
        }
        Construct::Operator(operator) => {
            let written = rubric_word(kind, nodes);
            !node.is_named()
                && (written == operator || written.strip_suffix('=') == Some(operator))
                && nodes.operator_parents.contains(&tree::parent_kind(node))
        }
        Construct::Conditional => nodes.conditionals.contains(&kind),
        Construct::Array => nodes.arrays.contains(&kind),
        Construct::Lambda => node.is_named() && nodes.lambdas.contains(&kind),
        Construct::Call { owner, name } => (nodes.called_path)(node, file).is_some_and(|path| {
            let has_owner = owner.as_deref().is_none_or(|owner| path.contains(&owner));
            has_owner && path.last() == Some(&name.as_str())
        }),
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

fn call_graph<'a>(file: &'a SourceFile, nodes: &ConstructNodes) -> CallGraph<&'a str> {
    let own_call = |node: Node<'_>| {
        let callee = match (nodes.called_path)(node, file)?[..] {
            [name] => name,
            [first, .., name] if nodes.self_names.contains(&first) => name,
            _ => return None,
        };
        Some(CallSite {
            callee,
            line: tree::line_of(node),
        })
    };
    let mut calls = BTreeMap::new();
    for (name, function) in file.functions() {
        calls.insert(
            name,
            tree::descendants(function).filter_map(own_call).collect(),
        );
    }
    CallGraph(calls)
}
