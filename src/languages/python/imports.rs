//! Works out which files a Python file imports.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::support::paths;
use crate::syntax::{SourceFile, path_words, tree};

/// A module that a file may be importing.
pub struct Import {
    /// How many dots come before its name. An absolute import has none.
    pub level: usize,
    /// Its name, with `/` in place of each dot.
    pub path: String,
}

pub fn dependencies(files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
    let module_paths: Vec<String> = files.iter().map(module_path).collect();
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, path) in module_paths.iter().enumerate() {
        by_name
            .entry(paths::last_part(path))
            .or_default()
            .push(index);
    }
    let resolve = |import: Import, user: &SourceFile| {
        let namesakes = by_name.get(paths::last_part(&import.path))?.iter().copied();
        let mut fitting =
            namesakes.filter(|index| paths::is_ending_of_path(&import.path, &module_paths[*index]));
        if import.level > 0 {
            let folder = paths::folders_above(&user.path).nth(import.level - 1)?;
            return fitting
                .find(|index| module_paths[*index] == format!("{folder}{}", import.path));
        }
        fitting.min_by_key(|index| {
            let path = &module_paths[*index];
            let root = &path[..path.len() - import.path.len()];
            (
                !user.path.starts_with(root),
                path_words::distance(&user.path, root),
            )
        })
    };
    let needed_by = |user: &SourceFile| {
        let imports = imports_in(user).into_iter();
        imports.filter_map(|import| resolve(import, user)).collect()
    };
    files.iter().map(needed_by).collect()
}

/// Returns the path that an import of the file would have, if it started from the top folder.
fn module_path(file: &SourceFile) -> String {
    let folder = paths::folder_part(&file.path);
    if file.outline.stands_for_its_folder() {
        folder.trim_end_matches('/').to_owned()
    } else {
        format!(
            "{folder}{}",
            file.outline.module.as_deref().unwrap_or_default()
        )
    }
}

/// Returns every module that the file's imports could load. `from a.b import c` gives `a`, `a/b`
/// and `a/b/c`.
pub fn imports_in(file: &SourceFile) -> Vec<Import> {
    let mut imports = Vec::new();
    for statement in file.nodes() {
        if !matches!(
            statement.kind(),
            "import_statement" | "import_from_statement"
        ) {
            continue;
        }
        let from = statement
            .child_by_field_name("module_name")
            .map_or("", |name| file.text_of(name));
        let level = from.len() - from.trim_start_matches('.').len();
        let named: Vec<Node<'_>> = statement
            .children_by_field_name("name", &mut statement.walk())
            .collect();
        let names = named.into_iter().map(|name| {
            file.text_of(tree::field_of(name, &["aliased_import"], "name").unwrap_or(name))
        });
        // The empty name stands for the module itself, which is all that `import *` names.
        for name in names.chain([""]) {
            let parts = from.split('.').chain(name.split('.'));
            let parts: Vec<&str> = parts
                .map(str::trim)
                .filter(|part| !part.is_empty())
                .collect();
            for length in 1..=parts.len() {
                let path = parts[..length].join("/");
                imports.push(Import { level, path });
            }
        }
    }
    imports
}
