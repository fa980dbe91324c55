//! Parses text into a syntax tree, and walks the tree.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Grammar;

/// Returns `None` for text so tangled that the parser gives up.
pub fn parse(text: &str, grammar: &Grammar) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.parser)()).ok()?;
    // The work is bounded in steps and not in time, so that a busy machine gets the same tree.
    let mut steps_left = 1000 + text.len() / 4;
    let mut take_step = |_: &ParseState| {
        steps_left = steps_left.saturating_sub(1);
        if steps_left == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut take_step);
    parser.parse_with_options(&mut read, None, Some(options))
}

/// Returns `node` and all below it. It does not recurse, since source may be nested without end.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = Some(node.walk());
    std::iter::from_fn(move || {
        let walker = cursor.as_mut()?;
        let current = walker.node();
        if !walker.goto_first_child() {
            while !walker.goto_next_sibling() {
                if !walker.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(current)
    })
}

/// Returns all the nodes below `top`, each with its parent. Asking each node for its parent would
/// take quadratic time, since that searches from the root.
pub fn descendants_with_parents(top: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    // Each node on the path to the current one waits with the number of its unvisited children.
    let mut path = Vec::new();
    descendants(top).filter_map(move |node| {
        while path.pop_if(|(_, unvisited)| *unvisited == 0).is_some() {}
        let parent = path.last_mut().map(|(parent, unvisited)| {
            *unvisited -= 1;
            *parent
        });
        path.push((node, node.child_count()));
        Some((node, parent?))
    })
}

/// Returns a node's named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

/// Returns the child `field` of `node`, provided that `node` is one of these `kinds`.
pub fn field_of<'a>(node: Node<'a>, kinds: &[&str], field: &str) -> Option<Node<'a>> {
    if kinds.contains(&node.kind()) {
        node.child_by_field_name(field)
    } else {
        None
    }
}

/// Returns the kind of the node's parent, which is empty for the root. It searches from the root,
/// so a walk over many nodes should use [`descendants_with_parents`].
pub fn parent_kind<'a>(node: Node<'a>) -> &'a str {
    node.parent().map_or("", |parent| parent.kind())
}

/// Returns the line on which `node` starts, counted from 1.
pub fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}
