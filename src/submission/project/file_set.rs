//! The files of a project that are compiled together.

use std::collections::{BTreeMap, BTreeSet};

use super::{Project, layout};
use crate::model::build::Sources;
use crate::support::blob::Files;
use crate::support::paths;
use crate::syntax::SourceFile;

/// Some of a project's files, by index.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileSet(BTreeSet<usize>);

impl FileSet {
    pub fn indexes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.contains(&index)
    }
}

/// Whether files are compiled in the packages that they declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackageLines {
    Kept,
    /// They are removed, because the files disagree on them.
    Removed,
}

impl PackageLines {
    /// Returns the name by which the toolchain knows `name`, which is declared in `file`.
    pub fn full_name(self, file: &SourceFile, name: &str) -> String {
        match (&file.outline.package, self) {
            (Some(package), Self::Kept) => format!("{package}.{name}"),
            _ => name.to_owned(),
        }
    }
}

impl Project<'_> {
    pub fn all_files(&self) -> FileSet {
        FileSet((0..self.files.len()).collect())
    }

    /// Returns `roots` together with every file that they need.
    pub fn with_dependencies(&self, roots: impl IntoIterator<Item = usize>) -> FileSet {
        let mut indexes = BTreeSet::new();
        let mut pending = Vec::from_iter(roots);
        while let Some(index) = pending.pop() {
            if indexes.insert(index) {
                pending.extend(&self.dependencies[index]);
            }
        }
        FileSet(indexes)
    }

    /// Returns the files of one `program`. With none, it returns all but the student's unit tests.
    pub fn everything_for(&self, program: Option<&str>) -> FileSet {
        match program {
            Some(program) => self.with_dependencies(self.program_file(program)),
            None => {
                let is_test = |index: usize| {
                    self.file(index).outline.is_unit_test && !self.is_supplied(index)
                };
                if (0..self.own_count).all(is_test) {
                    return self.all_files();
                }
                let mut roots: Vec<usize> = (0..self.files.len())
                    .filter(|index| !is_test(*index))
                    .collect();
                // Whatever is run or called is no mere test, however it looks.
                if roots.len() < self.files.len() {
                    roots.extend(self.reached_by_rubric().iter().flat_map(FileSet::indexes));
                }
                self.with_dependencies(roots)
            }
        }
    }

    /// Returns the files that the rubric's programs and classes need, with the course's own. It is
    /// `None` if that is none of the student's.
    pub fn reached_by_rubric(&self) -> Option<FileSet> {
        let expectations = &self.expectations;
        let programs = expectations.programs.iter();
        let mut roots: Vec<usize> = programs
            .filter_map(|name| self.program_file(name))
            .collect();
        roots.extend(
            expectations
                .classes
                .iter()
                .filter_map(|name| self.file_declaring(name)),
        );
        roots.extend((0..self.own_count).filter(|index| {
            let outline = &self.file(*index).outline;
            !outline.is_unit_test
                && outline
                    .exported_names()
                    .any(|name| expectations.words_in_tests.contains(name))
        }));
        if expectations.programs.is_empty() {
            roots.extend(self.entry(None).map(|entry| entry.file_index));
        }
        roots.extend(self.own_count..self.files.len());
        let reached = self.with_dependencies(roots);
        let has_own_file = reached.indexes().any(|index| !self.is_supplied(index));
        has_own_file.then_some(reached)
    }

    /// Returns the files outside `set` that would usually be linked to it, as by `cc *.c`.
    pub fn spare_files(&self, set: &FileSet) -> Vec<usize> {
        let is_spare = |index: &usize| {
            let file = self.file(*index);
            file.outline.is_linked && !file.outline.is_unit_test && !set.contains(*index)
        };
        (0..self.files.len()).filter(is_spare).collect()
    }

    /// Returns the paths of the course's own files in a build that keeps the submission's folders.
    pub fn supplied_tree_paths(&self) -> Vec<String> {
        self.tree_paths[self.own_count..].to_vec()
    }

    /// Returns the path of a file in a build that keeps the submission's folders.
    pub fn tree_path(&self, index: usize) -> &str {
        &self.tree_paths[index]
    }

    /// Returns every file for such a build, whether or not it is source.
    pub fn tree(&self) -> Files {
        let resources = self.resources().into_iter();
        let mut tree: Files = resources
            .map(|(path, content)| (layout::usable_path(&path), content))
            .collect();
        for (file, path) in self.files.iter().zip(&self.tree_paths) {
            let saved = file.saved_bytes.clone();
            tree.insert(
                path.clone(),
                saved.unwrap_or_else(|| file.text.as_str().into()),
            );
        }
        tree
    }

    pub fn files_of(&self, set: &FileSet) -> Vec<&SourceFile> {
        set.indexes().map(|index| self.file(index)).collect()
    }

    pub fn has_mixed_packages(&self, set: &FileSet) -> bool {
        let packages: BTreeSet<_> = set
            .indexes()
            .map(|index| &self.file(index).outline.package)
            .collect();
        packages.len() > 1
    }

    /// Returns what to give the compiler.
    pub fn sources(&self, set: &FileSet, package_lines: PackageLines) -> Sources {
        let own_packages: Vec<&str> = set
            .indexes()
            .filter_map(|index| self.file(index).outline.package.as_deref())
            .collect();
        let mut sources = Sources::new();
        for (name, index) in self.build_names(set) {
            let written = &self.file(index).text;
            let text = match (self.language.features().packages, package_lines) {
                (Some(packages), PackageLines::Removed) => {
                    (packages.remove)(written, &own_packages)
                }
                _ => written.clone(),
            };
            sources.insert(name, text);
        }
        sources
    }

    /// Returns the file behind a name in a compiler's message or in a stack trace.
    pub fn file_built_as(&self, set: &FileSet, name: &str) -> Option<usize> {
        if self.builds_from_entry_point() {
            return self.tree_paths.iter().position(|path| path == name);
        }
        let names = self.build_names(set);
        // A stack trace puts a file in the folders of its package.
        let package = paths::folder_part(name)
            .trim_end_matches('/')
            .replace('/', ".");
        let namesakes = names
            .iter()
            .filter(|(built, _)| paths::last_part(built) == paths::last_part(name));
        let best = namesakes.min_by_key(|(built, index)| {
            let own_package = self.file(**index).outline.package.as_deref();
            (own_package != Some(&package), *built != name)
        });
        best.map(|(_, index)| *index)
    }

    /// Gives each file a name of its own. Where folders are not kept, a file whose name is taken
    /// goes into a subfolder.
    pub fn build_names(&self, set: &FileSet) -> BTreeMap<String, usize> {
        if self.builds_from_entry_point() {
            let named = set
                .indexes()
                .map(|index| (self.tree_paths[index].clone(), index));
            return named.collect();
        }
        let mut names = BTreeMap::new();
        for index in set.indexes() {
            let mut name = self.file(index).outline.build_name.clone();
            while names.contains_key(&name) {
                name.insert_str(0, "other/");
            }
            names.insert(name, index);
        }
        names
    }
}
