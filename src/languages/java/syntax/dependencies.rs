//! Works out which Java files each file needs.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::tokens;
use crate::support::copy_names::original_stem;
use crate::syntax::{SourceFile, tree};

pub fn of_each(files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
    let mut declaring: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        for name in file.outline.exported_names() {
            declaring.entry(name).or_default().push(index);
        }
    }
    // A file may be too broken to show its class, and then its errors are the ones to report.
    for (index, file) in files.iter().enumerate() {
        if file.outline.exported_names().next().is_none() {
            declaring
                .entry(original_stem(file.name()))
                .or_insert(vec![index]);
        }
    }
    let needed_by = |user: &SourceFile| {
        let mut needed = BTreeSet::new();
        for name in names_used(user) {
            if let Some(candidates) = declaring.get(name.as_str()) {
                needed.extend(files_meant(&name, user, candidates, files));
            }
        }
        needed
    };
    files.iter().map(needed_by).collect()
}

/// Returns those of the `candidates` that `user` means by `name`. There can be several, since it
/// may write the name with different packages.
fn files_meant(
    name: &str,
    user: &SourceFile,
    candidates: &[usize],
    files: &[SourceFile],
) -> Vec<usize> {
    let is_written_with_package = |index: usize, rest: &str| {
        let package = files[index].outline.package.as_ref();
        package.is_some_and(|package| user.text.contains(&format!("{package}.{rest}")))
    };
    let mut candidates = candidates.to_vec();
    candidates.sort_by_key(|index| {
        let file = &files[*index];
        let is_in_own_package = file.outline.package == user.outline.package;
        (
            !is_in_own_package,
            !is_written_with_package(*index, "*"),
            file.folder() != user.folder(),
            original_stem(file.name()) != name,
        )
    });
    let mut by_package = BTreeMap::new();
    for &index in candidates
        .iter()
        .filter(|index| is_written_with_package(**index, name))
    {
        by_package
            .entry(&files[index].outline.package)
            .or_insert(index);
    }
    let mut meant: Vec<usize> = by_package.into_values().collect();
    let likeliest = candidates[0];
    let is_in_scope = files[likeliest].outline.package == user.outline.package
        || is_written_with_package(likeliest, "*");
    let is_own_class = user.outline.classes.iter().any(|class| class.name == name);
    if !is_own_class && (meant.is_empty() || is_in_scope) {
        meant.push(likeliest);
    }
    meant
}

/// Returns the names in `file` that may refer to a class.
fn names_used(file: &SourceFile) -> BTreeSet<String> {
    let mut names = if file.is_well_formed() {
        names_in_tree(file)
    } else {
        words_in(&file.text)
    };
    if names.contains("forName") || names.contains("loadClass") {
        // Any string may name a class that is loaded by reflection.
        for literal in file.syntax().string_literals(file) {
            names.extend(literal.rsplit('.').next().map(str::to_owned));
        }
    }
    names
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
