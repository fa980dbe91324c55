//! Holds the folders of `src/` to the layers that `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// The folders from the bottom up. A folder may import only those that come before it.
const LAYERS: &[&str] = &[
    "support",
    "model",
    "roster",
    "compare",
    "sandbox",
    "syntax",
    "languages",
    "rubric",
    "submission",
    "judge",
    "report",
    "similarity",
    "course",
    "engine",
    "marking",
    "workflows",
    "review",
    "cli",
];

struct Module {
    /// The path below `src/`.
    path: PathBuf,
    /// The folder that it belongs to.
    layer: String,
    text: String,
}

impl Module {
    fn is_test(&self) -> bool {
        self.path
            .iter()
            .any(|part| part == "tests" || part == "tests.rs")
    }
}

/// Returns every Rust file of `src/` except the two crate roots.
fn modules() -> Vec<Module> {
    let source_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = Vec::new();
    let mut pending = vec![source_folder.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            let entries = fs::read_dir(&path).unwrap();
            pending.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let path = path.strip_prefix(&source_folder).unwrap().to_owned();
            let first_part = path.iter().next().unwrap().to_str().unwrap();
            let layer = first_part.trim_end_matches(".rs").to_owned();
            modules.push(Module { path, layer, text });
        }
    }
    modules.retain(|module| !["lib", "main"].contains(&module.layer.as_str()));
    assert!(modules.len() > LAYERS.len());
    modules
}

fn rank(layer: &str) -> usize {
    let position = LAYERS.iter().position(|known| *known == layer);
    position.unwrap_or_else(|| panic!("`{layer}` is not one of the layers"))
}

#[test]
fn the_core_names_no_language() {
    let language_word = Regex::new(r"(?i)\b(javac?|jvms?|jdks?|jars?|python|rustc|gcc)\b").unwrap();
    let mut mentions = Vec::new();
    for module in modules() {
        if !["sandbox", "judge", "engine"].contains(&module.layer.as_str()) || module.is_test() {
            continue;
        }
        let before_tests = module
            .text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap();
        if let Some(word) = language_word.find(before_tests) {
            mentions.push(format!("{} says {}", module.path.display(), word.as_str()));
        }
    }
    assert!(mentions.is_empty(), "{mentions:#?}");
}

#[test]
fn imports_point_downwards() {
    // A grouped import such as `crate::{a, b}` is captured as `{`, which is no layer and so fails.
    let import = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    let mut upward = Vec::new();
    for module in modules() {
        for found in import.captures_iter(&module.text) {
            let imported = &found[1];
            if imported != "seeded" && rank(imported) > rank(&module.layer) {
                upward.push(format!("{} imports {imported}", module.path.display()));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
