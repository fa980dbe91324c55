//! The files of a project that are compiled together.

use std::collections::{BTreeMap, BTreeSet};

use super::Project;
use crate::model::build::Sources;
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

    /// Returns the files of one `program`, or with none, all files.
    pub fn everything_for(&self, program: Option<&str>) -> FileSet {
        match program {
            Some(program) => self.with_dependencies(self.program_file(program)),
            None => self.all_files(),
        }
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
        let names = self.build_names(set);
        if let Some(index) = names.get(name) {
            return Some(*index);
        }
        let mut names = names.into_iter();
        let (_, index) = names.find(|(built, _)| built.rsplit('/').next() == Some(name))?;
        Some(index)
    }

    /// Gives each file a name of its own. A file whose name is taken goes into a subfolder.
    fn build_names(&self, set: &FileSet) -> BTreeMap<String, usize> {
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
