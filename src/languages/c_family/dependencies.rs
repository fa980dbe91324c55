//! Works out which files a C or C++ file needs: those that it includes, and those that define what
//! it uses.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::includes::{self, IncludableFiles};
use super::{declared_name, innermost_declarator};
use crate::support::copy_names::original_stem;
use crate::syntax::{SourceFile, path_words, tree};

pub fn dependencies(files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
    let includable = IncludableFiles::new(files.iter().map(|file| file.path.as_str()).collect());
    let definitions: Vec<BTreeSet<&str>> = files.iter().map(names_defined).collect();
    // This has the files that define a name, by the word that uses it and then by the whole name.
    let mut definers: BTreeMap<&str, BTreeMap<&str, Vec<usize>>> = BTreeMap::new();
    let mut by_stem: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, file) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.outline.is_linked)
    {
        by_stem.entry(stem_of(file)).or_default().push(index);
        for name in &definitions[index] {
            // Whatever names a class or a namespace may need any of its functions.
            let word = name.split([':', '<']).next().unwrap_or(name);
            definers
                .entry(word)
                .or_default()
                .entry(name)
                .or_default()
                .push(index);
        }
    }
    let header_stems: BTreeSet<String> = files
        .iter()
        .filter(|file| is_header(file))
        .map(stem_of)
        .collect();

    let mut all = Vec::new();
    for (file, own_names) in files.iter().zip(&definitions) {
        let likeliest = |candidates: &Vec<usize>| {
            candidates.iter().copied().min_by_key(|index| {
                let other = &files[*index];
                (
                    other.outline.is_unit_test,
                    other.is_set_aside(),
                    !header_stems.contains(&stem_of(other)),
                    !other.is_well_formed(),
                    path_words::distance(&file.path, &other.path),
                )
            })
        };
        let included = includes::find(&file.text);
        let mut needed: BTreeSet<usize> = included
            .filter_map(|include| includable.resolve(include.name, &file.path))
            .collect();
        if is_header(file) {
            needed.extend(by_stem.get(&stem_of(file)).and_then(likeliest));
        }
        for word in names_used(file) {
            let defined = definers.get(word).into_iter().flatten();
            let elsewhere = defined.filter(|(name, _)| !own_names.contains(*name));
            needed.extend(elsewhere.filter_map(|(_, candidates)| likeliest(candidates)));
        }
        all.push(needed);
    }
    all
}

fn is_header(file: &SourceFile) -> bool {
    !file.outline.is_linked && file.outline.entry_points.is_empty()
}

fn stem_of(file: &SourceFile) -> String {
    original_stem(file.name()).to_lowercase()
}

/// Returns the functions and the global variables that a file defines.
fn names_defined(file: &SourceFile) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut pending: Vec<Node<'_>> = file.root().into_iter().collect();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "function_definition" => {
                names.extend(declared_name(node).map(|name| file.text_of(name)))
            }
            "declaration" if !file.text_of(node).starts_with("extern") => {
                for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                    let name = innermost_declarator(declarator);
                    if !is_in_prototype(name) {
                        names.insert(file.text_of(name));
                    }
                }
            }
            // Methods that are written inside their class are not linked to.
            "field_declaration_list" => {}
            _ => pending.extend(tree::children(node)),
        }
    }
    names
}

fn names_used(file: &SourceFile) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for node in file.nodes() {
        if node.kind() == "preproc_arg" {
            // The body of a macro is not parsed.
            let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
            names.extend(file.text_of(node).split(is_separator));
        } else if node.kind().ends_with("identifier") && !is_in_prototype(node) {
            names.insert(file.text_of(node));
        }
    }
    names
}

fn is_in_prototype(name: Node<'_>) -> bool {
    tree::parent_kind(name) == "function_declarator"
}
