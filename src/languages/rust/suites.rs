//! Reads a course's files of `#[test]` functions.

pub mod building;
mod panics;
pub mod running;

use tree_sitter::Node;

use super::modules;
use crate::languages::features::Suites;
use crate::model::suite::FileRole;
use crate::support::paths;
use crate::syntax::{SourceFile, tree};

pub static SUITES: Suites = Suites {
    roles: |files, _| files.iter().map(role_of).collect(),
    help: "name a file that has `#[test]` functions",
    keeps_tests_apart: true,
    tampering_patterns: &[
        // It looks for what the grader has given the process.
        "GRADER_|env::vars|/proc/self",
        // It replaces the assertions, or runs code after the tests have ended.
        r"macro_rules!\s*(assert\w*|panic)\b|\batexit\b",
        // Its values equal everything.
        r"fn eq\([^)]*\)\s*->\s*bool\s*\{\s*true\s*\}",
    ],
    ..Suites::PLAIN
};

/// A file whose tests are in a `#[cfg(test)]` module, and which does not name the student's crate,
/// is a copy of one of the student's own.
fn role_of(file: &SourceFile) -> FileRole {
    let is_tested_within = items_with_attributes(file)
        .iter()
        .any(|(attributes, item)| {
            item.kind() == "mod_item"
                && attributes
                    .iter()
                    .any(|attribute| is_for_tests(*attribute, file))
        });
    if paths::ending(&file.path) != "rs" {
        FileRole::Data
    } else if !file.text.contains("#[test]") {
        FileRole::Support
    } else if is_tested_within && modules::crates_named(file).is_empty() {
        FileRole::Embedded
    } else {
        FileRole::Tests
    }
}

/// Returns the file's outermost items, each after its attributes.
fn items_with_attributes(file: &SourceFile) -> Vec<(Vec<Node<'_>>, Node<'_>)> {
    let mut items = Vec::new();
    let mut attributes = Vec::new();
    for node in file.root().map(tree::children).unwrap_or_default() {
        if node.kind() == "attribute_item" {
            attributes.push(node);
        } else {
            items.push((std::mem::take(&mut attributes), node));
        }
    }
    items
}

fn is_for_tests(attribute: Node<'_>, file: &SourceFile) -> bool {
    matches!(
        file.text_of(attribute).replace(' ', "").as_str(),
        "#[test]" | "#[cfg(test)]"
    )
}

/// Returns the file's text with only the items for which `keeps` holds. It is told whether an item
/// is there for tests. All that is kept stays on its line.
fn with_items(file: &SourceFile, keeps: fn(bool) -> bool) -> String {
    let mut text = String::new();
    let mut end_of_latest = 0;
    for (attributes, item) in items_with_attributes(file) {
        // An item's comments go with it, since documentation may not stand alone.
        let whole = &file.text[end_of_latest..item.end_byte()];
        if keeps(
            attributes
                .iter()
                .any(|attribute| is_for_tests(*attribute, file)),
        ) {
            text += whole;
        } else {
            text.extend(whole.matches('\n'));
        }
        end_of_latest = item.end_byte();
    }
    text + "\n"
}
