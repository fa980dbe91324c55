//! One source file, with its tree and its outline.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter::{Node, Tree};

use super::constructs::last_word;
use super::outline::Outline;
use super::{Syntax, path_words, tree};
use crate::support::blob::Blob;
use crate::support::copy_names;

/// No name or type that is worth reading is longer than this many bytes.
const MAX_SHORT_TEXT: usize = 300;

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
    /// The byte at which each line starts.
    line_starts: Vec<usize>,
    /// This is `None` if the language has no grammar, or if the parser gave up.
    tree: Option<Tree>,
}

impl SourceFile {
    pub fn parse(path: String, text: String, syntax: Arc<dyn Syntax>) -> Self {
        let tree = syntax
            .grammar()
            .and_then(|grammar| tree::parse(&text, grammar));
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(later_starts).collect();
        let mut file = Self {
            path,
            text,
            outline: Outline::default(),
            wrapper_length: 0,
            saved_bytes: None,
            syntax,
            line_starts,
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

    /// Returns whether its name is `stem`, apart from its ending and any suffix that a copy is given.
    /// The `stem` may itself end like such a suffix, as `lab-1` does.
    pub fn is_named(&self, stem: &str) -> bool {
        let own_stem = self.name().split('.').next().unwrap_or_default().trim();
        own_stem
            .strip_prefix(stem)
            .is_some_and(|suffix| copy_names::original_stem(&format!("name{suffix}")) == "name")
    }

    /// Returns the folders that the file is in, or `None` if it is at the top.
    pub fn folder(&self) -> Option<&str> {
        self.path.rsplit_once('/').map(|(folder, _)| folder)
    }

    /// Returns line `number`, counted from 1.
    pub fn line(&self, number: usize) -> Option<&str> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        self.text.get(start..)?.lines().next()
    }

    /// Returns the bytes of line `number`, without its line end.
    pub fn line_span(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        Some(start..start + self.line(number).map_or(0, str::len))
    }

    /// Returns the number of the line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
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

    /// Returns every node but the root, each with its parent, in the order of the text.
    pub fn nodes_with_parents(&self) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
        self.root()
            .into_iter()
            .flat_map(tree::descendants_with_parents)
    }

    /// Returns the text of a node, or only its end if it is long. Reading the whole of each link in
    /// a chain of calls would take quadratic time.
    pub fn short_text_of(&self, node: Node<'_>) -> &str {
        let whole = self.text_of(node);
        let earliest = whole.len().saturating_sub(MAX_SHORT_TEXT);
        let mut endings = (earliest..whole.len()).filter_map(|start| whole.get(start..));
        endings.next().unwrap_or_default()
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Returns the text up to `node`, without the white space at its end.
    pub fn text_before(&self, node: Node<'_>) -> &str {
        self.text
            .get(..node.start_byte())
            .unwrap_or_default()
            .trim_end()
    }

    /// Returns the text after `node`, without the white space at its start.
    pub fn text_after(&self, node: Node<'_>) -> &str {
        self.text
            .get(node.end_byte()..)
            .unwrap_or_default()
            .trim_start()
    }

    /// Returns the name or keyword that stands just before `node`, which is empty if none does.
    pub fn word_before(&self, node: Node<'_>) -> &str {
        last_word(self.text_before(node))
    }

    /// Returns each function or method that the file defines, with its name.
    pub fn functions(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.nodes().filter_map(|node| {
            let name = (self.syntax.grammar()?.function_name)(node)?;
            Some((self.text_of(name), node))
        })
    }
}
