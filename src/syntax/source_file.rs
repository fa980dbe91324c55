//! One source file, with its tree and its outline.

use std::collections::BTreeSet;
use std::sync::Arc;

use tree_sitter::{Node, Tree};

use super::outline::Outline;
use super::{Syntax, path_words, tree};
use crate::support::blob::Blob;

#[derive(Clone)]
pub struct SourceFile {
    /// The file's path in the submission, with `/` between folders.
    pub path: String,
    /// How many bytes of the path are folders that hold the whole submission.
    pub wrapper_length: usize,
    pub text: String,
    pub outline: Outline,
    /// The file as it was saved, if it declares its own encoding. It is then built from these bytes.
    pub saved_bytes: Option<Blob>,
    syntax: Arc<dyn Syntax>,
    /// This is `None` if the language has no grammar, or if the parser gave up.
    tree: Option<Tree>,
}

impl SourceFile {
    pub fn parse(path: String, text: String, syntax: Arc<dyn Syntax>) -> Self {
        let tree = syntax
            .grammar()
            .and_then(|grammar| tree::parse(&text, grammar));
        let mut file = Self {
            path,
            text,
            outline: Outline::default(),
            wrapper_length: 0,
            saved_bytes: None,
            syntax,
            tree,
        };
        file.outline = file.syntax.outline(&file);
        file
    }

    /// Records the bytes that the file's text was decoded from.
    pub fn saved_as(mut self, bytes: &[u8]) -> Self {
        if self.syntax.declares_encoding(bytes) {
            self.saved_bytes = Some(bytes.into());
        }
        self
    }

    /// Returns a file of the same path and language that holds `text`.
    pub fn with_text(&self, text: String) -> Self {
        Self {
            wrapper_length: self.wrapper_length,
            ..Self::parse(self.path.clone(), text, self.syntax.clone())
        }
    }

    /// Returns whether its path shows that the student set it aside. The name of a folder around
    /// the whole submission, such as `hw1-starter`, says nothing of that.
    pub fn is_set_aside(&self) -> bool {
        path_words::is_set_aside(&self.path[self.wrapper_length..])
    }

    pub fn is_named_like_a_test(&self) -> bool {
        path_words::is_named_like_a_test(&self.path[self.wrapper_length..])
    }

    pub fn syntax(&self) -> &dyn Syntax {
        &*self.syntax
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Returns the folders that the file is in, or `None` if it is at the top.
    pub fn folder(&self) -> Option<&str> {
        self.path.rsplit_once('/').map(|(folder, _)| folder)
    }

    /// Returns line `number`, counted from 1.
    pub fn line(&self, number: usize) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(1)?)
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.as_ref().map(Tree::root_node)
    }

    /// Returns whether the grammar accepts all of the file.
    pub fn is_well_formed(&self) -> bool {
        self.root().is_some_and(|root| !root.has_error())
    }

    /// Returns every node, in the order of the text.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().into_iter().flat_map(tree::descendants)
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Returns each function or method that the file defines, with its name.
    pub fn functions(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.nodes().filter_map(|node| {
            let name = (self.syntax.grammar()?.function_name)(node)?;
            Some((self.text_of(name), node))
        })
    }

    /// Returns the lines of the functions that have one of these `names`, and of the functions in
    /// this file that those call, directly or not.
    pub fn lines_reached_from<'a>(&'a self, names: &[&'a str]) -> BTreeSet<usize> {
        let mut lines = BTreeSet::new();
        let Some(grammar) = self.syntax.grammar() else {
            return lines;
        };
        let mut visited = BTreeSet::new();
        let mut pending = names.to_vec();
        while let Some(wanted) = pending.pop() {
            if !visited.insert(wanted) {
                continue;
            }
            for (_, function) in self.functions().filter(|(name, _)| *name == wanted) {
                lines.extend(tree::line_of(function)..=function.end_position().row + 1);
                let callees = tree::descendants(function).filter_map(grammar.callee);
                pending.extend(callees.map(|callee| self.text_of(callee)));
            }
        }
        lines
    }
}
