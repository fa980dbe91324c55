//! Reads Java source. This file implements [`Syntax`], and its folder holds the analyses.

pub mod comments;
mod constructs;
pub mod declarations;
pub mod formula;
pub mod identifiers;
pub mod indentation;
mod outline;
mod salvage;
pub mod tokens;

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::support::files;
use crate::syntax::constructs::Construct;
use crate::syntax::outline::{Class, EntryPoint, Member, MemberKind, Outline, Visibility};
use crate::syntax::{Grammar, SourceFile, Syntax, tree};

/// From this release on, `main` need not be public or static, nor take arguments.
const RELAXED_MAIN_RELEASE: u32 = 25;

/// The pieces of text that suggest that a class reads input or arguments.
const INPUT_SIGNS: &[&str] = &["System.in", "Scanner", "Reader", "args["];

pub static GRAMMAR: Grammar = Grammar {
    parser: || tree_sitter_java::LANGUAGE.into(),
    function_name: |node| tree::field_of(node, &["method_declaration"], "name"),
    callee: |node| tree::field_of(node, &["method_invocation"], "name"),
    string_contents: &["string_fragment", "multiline_string_fragment"],
    numbers: &[
        "binary_integer_literal",
        "decimal_floating_point_literal",
        "decimal_integer_literal",
        "hex_floating_point_literal",
        "hex_integer_literal",
        "octal_integer_literal",
    ],
    operations: &[
        "assignment_expression",
        "binary_expression",
        "update_expression",
    ],
    word_swaps: &[("true", "false"), ("false", "true")],
    droppable_statements: &[
        "expression_statement",
        "break_statement",
        "continue_statement",
        "throw_statement",
    ],
    empty_statement: ";",
};

pub struct JavaSyntax {
    pub release: u32,
}

impl Syntax for JavaSyntax {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn outline(&self, file: &SourceFile) -> Outline {
        let mut outline = match file.root() {
            Some(root) if file.is_well_formed() => outline::read(root, &file.text),
            _ => salvage::read(&file.text),
        };
        outline.build_name = build_name(file, &outline);
        outline.entry_points = outline
            .classes
            .iter()
            .filter(|class| class.members.iter().any(|member| self.is_main(member)))
            .map(|class| entry_point(class, &file.text))
            .collect();
        outline
    }

    fn names_used(&self, file: &SourceFile) -> BTreeSet<String> {
        let mut names = if file.is_well_formed() {
            names_in_tree(file)
        } else {
            words_in(&file.text)
        };
        if names.contains("forName") || names.contains("loadClass") {
            // Any string may name a class that is loaded by reflection.
            for literal in self.string_literals(file) {
                names.extend(literal.rsplit('.').next().map(str::to_owned));
            }
        }
        names
    }

    fn string_literals(&self, file: &SourceFile) -> Vec<String> {
        tokens::all(&file.text)
            .filter(|token| token.kind == tokens::TokenKind::Text)
            .map(|token| token.unquoted())
            .collect()
    }

    fn lines_using(&self, construct: &Construct, file: &SourceFile) -> BTreeSet<usize> {
        constructs::lines_using(construct, file)
    }
}

impl JavaSyntax {
    fn is_main(&self, member: &Member) -> bool {
        if member.kind != MemberKind::Method || member.name != "main" || member.type_name != "void"
        {
            return false;
        }
        let takes_arguments = member.parameters == ["String[]"];
        if self.release >= RELAXED_MAIN_RELEASE {
            member.visibility != Visibility::Private
                && (takes_arguments || member.parameters.is_empty())
        } else {
            member.visibility == Visibility::Public && member.is_static && takes_arguments
        }
    }
}

/// Returns whether `word` occurs in the code of `file`, outside comments and strings.
pub fn mentions(file: &SourceFile, word: &str) -> bool {
    file.text.contains(word) && tokens::all(&file.text).any(|token| token.text == word)
}

/// A file with a public class must be compiled under that class's name.
fn build_name(file: &SourceFile, outline: &Outline) -> String {
    match outline.public_class() {
        Some(class) => format!("{}.java", class.name),
        None => {
            let is_unusable = |character: char| !character.is_alphanumeric() && character != '$';
            let stem = files::original_stem(file.name()).replace(is_unusable, "_");
            format!("{stem}.java")
        }
    }
}

fn entry_point(class: &Class, text: &str) -> EntryPoint {
    // The end of a class in a broken file is not known, so the whole file stands for it.
    let span = if class.span.is_empty() {
        0..text.len()
    } else {
        class.span.clone()
    };
    let own_text = text.get(span.clone()).unwrap_or(text);
    EntryPoint {
        name: class.name.clone(),
        start_name: class.nested_name.clone(),
        span,
        reads_input: INPUT_SIGNS.iter().any(|sign| own_text.contains(sign)),
    }
}

/// Returns every type name, and every other name that is no variable or method of the file.
fn names_in_tree(file: &SourceFile) -> BTreeSet<String> {
    const DECLARATIONS: &[&str] = &[
        "variable_declarator",
        "formal_parameter",
        "enhanced_for_statement",
        "method_declaration",
    ];
    let declared: BTreeSet<&str> = file
        .nodes()
        .filter_map(|node| tree::field_of(node, DECLARATIONS, "name"))
        .map(|name| file.text_of(name))
        .collect();
    let may_be_class = |node: &Node<'_>| match node.kind() {
        "type_identifier" => true,
        "identifier" => !declared.contains(file.text_of(*node)),
        _ => false,
    };
    file.nodes()
        .filter(may_be_class)
        .map(|node| file.text_of(node).to_owned())
        .collect()
}

fn words_in(text: &str) -> BTreeSet<String> {
    tokens::all(text)
        .filter(|token| token.kind == tokens::TokenKind::Word)
        .map(|token| token.text.to_owned())
        .collect()
}
