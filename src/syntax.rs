//! Reading source as a syntax tree. It runs nothing, and never says that code does not compile:
//! the grammar rejects some legal Java, so that is for the compiler alone.

pub mod constructs;
pub mod formula;
pub mod header;
pub mod mutants;
pub mod outline;
pub mod style;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, Parser, Tree};

use crate::languages::java::salvage;
use crate::languages::java::tokens::{self, Kind};
use crate::model::language::Language;
use outline::Outline;

#[derive(Clone)]
pub struct SourceFile {
    /// Its path in the submission, with `/` between folders.
    pub path: String,
    pub text: String,
    pub language: Language,
    pub outline: Outline,
    tree: Option<Tree>,
}

impl SourceFile {
    pub fn parse(path: String, text: String, language: Language) -> Self {
        let tree = parse(&text, language);
        let mut file = Self {
            path,
            text,
            language,
            outline: Outline::default(),
            tree,
        };
        file.outline = match &file.tree {
            _ if language != Language::Java => outline::of_module(&file),
            Some(tree) if file.is_well_formed() => outline::read(tree.root_node(), &file.text),
            _ => salvage::read(&file.text),
        };
        file
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Line `number`, counted from 1.
    pub fn line(&self, number: usize) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(1)?)
    }

    pub fn is_well_formed(&self) -> bool {
        self.tree
            .as_ref()
            .is_some_and(|tree| !tree.root_node().has_error())
    }

    /// Every node, in the order of the text.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree
            .iter()
            .flat_map(|tree| descendants(tree.root_node()))
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The contents of its string literals.
    pub fn strings(&self) -> impl Iterator<Item = String> {
        tokens::code(&self.text)
            .into_iter()
            .filter(|token| token.kind == Kind::Text)
            .map(|token| token.unquoted())
    }

    /// Whether `word` occurs in the code, outside comments and strings.
    pub fn mentions(&self, word: &str) -> bool {
        self.text.contains(word)
            && tokens::code(&self.text)
                .iter()
                .any(|token| token.text == word)
    }

    /// The names in it that may be classes from other files.
    pub fn possible_classes(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = BTreeSet::new();
        if self.language != Language::Java {
            let imports = self
                .nodes()
                .filter(|node| node.kind().starts_with("import_") || node.kind() == "mod_item");
            names.extend(
                imports
                    .flat_map(descendants)
                    .filter(|node| node.kind() == "identifier")
                    .map(|name| self.text_of(name).to_owned()),
            );
        } else if self.is_well_formed() {
            let declares = |node: &Node<'_>| {
                matches!(
                    node.kind(),
                    "variable_declarator"
                        | "formal_parameter"
                        | "enhanced_for_statement"
                        | "method_declaration"
                )
            };
            let declared: BTreeSet<&str> = self
                .nodes()
                .filter(declares)
                .filter_map(|node| node.child_by_field_name("name"))
                .map(|name| self.text_of(name))
                .collect();
            let is_candidate = |node: &Node<'_>| {
                node.kind() == "type_identifier"
                    || node.kind() == "identifier" && !declared.contains(self.text_of(*node))
            };
            names.extend(
                self.nodes()
                    .filter(is_candidate)
                    .map(|node| self.text_of(node).to_owned()),
            );
        } else {
            names.extend(
                tokens::code(&self.text)
                    .iter()
                    .filter(|token| token.kind == Kind::Word)
                    .map(|token| token.text.to_owned()),
            );
        }
        if names.contains("forName") || names.contains("loadClass") {
            names.extend(
                self.strings()
                    .filter_map(|name| Some(name.rsplit('.').next()?.to_owned())),
            );
        }
        names.retain(|name| !self.outline.classes.iter().any(|class| class.name == *name));
        names
    }
}

/// `None` for text so tangled that the parser gives up.
fn parse(text: &str, language: Language) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()?).ok()?;
    // Bounded in steps and not in time, so that the outcome is the same on a busy machine.
    let mut budget = 1000 + text.len() / 4;
    let mut spend = |_: &tree_sitter::ParseState| {
        budget = budget.saturating_sub(1);
        if budget == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut spend)),
    )
}

/// `node` and all below it. It does not recurse, since source may be nested without end.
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

/// A node's named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

/// The name of the function or method that `node` defines, in any language.
pub fn function_name<'a>(node: Node<'_>, file: &'a SourceFile) -> Option<&'a str> {
    if !matches!(
        node.kind(),
        "method_declaration" | "function_item" | "function_definition"
    ) {
        return None;
    }
    // C wraps the name in a declarator for the parameters, and in one more for each `*`.
    let declarators =
        std::iter::successors(Some(node), |outer| outer.child_by_field_name("declarator"));
    node.child_by_field_name("name")
        .or(declarators.last())
        .map(|name| file.text_of(name))
}

pub fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}
