//! Works out which files a Rust file needs: its modules, and its project's library.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::paths;
use crate::syntax::{SourceFile, path_words, tree};

pub fn dependencies(files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let module = file.outline.module.as_deref().unwrap_or_default();
        by_name
            .entry(module.trim_end_matches('/'))
            .or_default()
            .push(index);
    }
    let named = |name: &str| by_name.get(name).into_iter().flatten().copied();
    let mut all = Vec::new();
    for (index, user) in files.iter().enumerate() {
        let mut needed = BTreeSet::new();
        let module_folder = folder_of_modules(user);
        for name in modules_declared(user) {
            let others = named(name).filter(|other| *other != index);
            needed.extend(others.min_by_key(|other| {
                let parent = parent_folder(&files[*other]);
                (
                    parent != module_folder,
                    path_words::distance(&module_folder, parent),
                )
            }));
        }
        // These are the files of `#[path]` and `include!`.
        for literal in user.syntax().string_literals(user) {
            if literal.ends_with(".rs") {
                let path =
                    paths::normalise(&format!("{}{literal}", paths::folder_part(&user.path)));
                needed.extend(files.iter().position(|file| file.path == path));
            }
        }
        if !user.outline.entry_points.is_empty() && !crates_named(user).is_empty() {
            needed.extend(
                named("lib")
                    .min_by_key(|other| path_words::distance(&user.path, &files[*other].path)),
            );
        }
        all.push(needed);
    }
    all
}

/// Returns the folder in which Rust looks for the modules that `file` declares.
fn folder_of_modules(file: &SourceFile) -> String {
    let folder = paths::folder_part(&file.path);
    let module = file.outline.module.as_deref().unwrap_or_default();
    let is_crate_root = module == "lib" || !file.outline.entry_points.is_empty();
    if is_crate_root || file.outline.stands_for_its_folder() {
        folder.to_owned()
    } else {
        format!("{folder}{module}/")
    }
}

/// Returns the folder that holds a module, whether that is `name.rs` or `name/mod.rs`.
fn parent_folder(file: &SourceFile) -> &str {
    let folder = paths::folder_part(&file.path);
    if file.outline.stands_for_its_folder() {
        paths::folder_part(folder.trim_end_matches('/'))
    } else {
        folder
    }
}

fn modules_declared(file: &SourceFile) -> impl Iterator<Item = &str> {
    let without_body = file
        .nodes()
        .filter(|node| node.child_by_field_name("body").is_none());
    without_body
        .filter_map(|node| tree::field_of(node, &["mod_item"], "name"))
        .map(|name| file.text_of(name))
}

/// Returns the names by which a program without a Cargo.toml may be using its library. These are at
/// the start of a path, and are nothing else that the file names.
pub fn crates_named(file: &SourceFile) -> BTreeSet<&str> {
    const NOT_CRATES: &[&str] = &[
        "alloc", "char", "core", "crate", "isize", "self", "std", "str", "super", "usize",
    ];
    if modules_declared(file).any(|name| name == "lib") {
        return BTreeSet::new();
    }
    let mut first_names = BTreeSet::new();
    let mut other_names = BTreeSet::from_iter(NOT_CRATES.iter().copied());
    for node in file.nodes().filter(|node| node.kind() == "identifier") {
        let name = file.text_of(node);
        let (before, after) = (
            &file.text[..node.start_byte()],
            &file.text[node.end_byte()..],
        );
        let ancestors = std::iter::successors(node.parent(), |node| node.parent());
        let is_imported = before.ends_with("::")
            || ancestors
                .take(3)
                .any(|ancestor| ancestor.kind() == "use_list");
        let starts_a_path =
            after.starts_with("::") && !after.starts_with("::<") || file.word_before(node) == "use";
        // In `use series::series;`, a crate has an item of its own name.
        let statement = before.rsplit(';').next().unwrap_or_default();
        if is_imported && statement.contains(&format!("use {name}::")) {
            continue;
        }
        if is_imported || before.ends_with(" as ") || tree::parent_kind(node) == "mod_item" {
            other_names.insert(name);
        } else if starts_a_path || tree::parent_kind(node) == "extern_crate_declaration" {
            first_names.insert(name);
        }
    }
    let is_number_type = |name: &str| name.get(1..).is_some_and(|bits| bits.parse::<u8>().is_ok());
    first_names.retain(|name| {
        !other_names.contains(name)
            && !name.starts_with(char::is_uppercase)
            && !is_number_type(name)
    });
    first_names
}

#[cfg(test)]
mod tests {
    use super::crates_named;
    use crate::languages::test_file;

    #[test]
    fn a_crate_is_found_however_it_is_imported() {
        for source in [
            "use series::*;",
            "use series as s; fn f() { s::go(); }",
            "use series;",
            "use series::series;",
            "use series::{other, series};",
            "use std::io; use io::Write; fn f() { series::go(); }",
        ] {
            let file = test_file("a.rs", source);
            assert_eq!(Vec::from_iter(crates_named(&file)), ["series"], "{source}");
        }
    }
}
