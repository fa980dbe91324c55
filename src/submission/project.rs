//! A submission as its rubric sees it: which file is which program or class, and what must be
//! compiled with what. It reads source only.

mod entry;
mod unit;

use std::collections::BTreeSet;

use crate::rubric::Rubric;
use crate::support::files::plain_stem;
use crate::syntax::SourceFile;
use crate::syntax::outline::Class;
pub use unit::{Sources, Unit};

pub struct Project<'a> {
    pub rubric: &'a Rubric,
    /// The student's files, then the course's.
    files: Vec<SourceFile>,
    own: usize,
    /// For each file, the other files that it names.
    uses: Vec<BTreeSet<usize>>,
}

/// A class, and the file that declares it.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub index: usize,
    pub file: &'a SourceFile,
    pub class: &'a Class,
}

impl Declared<'_> {
    /// Its name for the JVM.
    pub fn binary_name(&self, flattened: bool) -> String {
        match self.file.outline.package.as_ref().filter(|_| !flattened) {
            Some(package) => format!("{package}.{}", self.class.nested_name),
            None => self.class.nested_name.clone(),
        }
    }
}

impl<'a> Project<'a> {
    pub fn new(mut files: Vec<SourceFile>, rubric: &'a Rubric) -> Self {
        let own = files.len();
        let package = shared_package(&files, &rubric.supplied);
        files.extend(rubric.supplied.iter().map(|supplied| match &package {
            // On the first line, so that the others keep their numbers.
            Some(package) if supplied.outline.package.is_none() => SourceFile::parse(
                supplied.path.clone(),
                format!("package {package}; {}", supplied.text),
                supplied.language,
            ),
            _ => supplied.clone(),
        }));
        let mut project = Self {
            rubric,
            files,
            own,
            uses: Vec::new(),
        };
        project.uses = project
            .files
            .iter()
            .map(|file| project.files_named_in(file))
            .collect();
        project
    }

    pub fn own_files(&self) -> &[SourceFile] {
        &self.files[..self.own]
    }

    pub fn file(&self, index: usize) -> &SourceFile {
        &self.files[index]
    }

    pub fn is_supplied(&self, index: usize) -> bool {
        index >= self.own
    }

    pub fn classes(&self) -> impl Iterator<Item = Declared<'_>> {
        self.files.iter().enumerate().flat_map(|(index, file)| {
            file.outline
                .classes
                .iter()
                .map(move |class| Declared { index, file, class })
        })
    }

    /// The class of that name or, failing that, of that name in other letter case.
    pub fn class(&self, name: &str) -> Option<Declared<'_>> {
        let candidates = self
            .classes()
            .filter(|found| found.class.name.eq_ignore_ascii_case(name));
        candidates.min_by_key(|found| {
            (
                found.class.name != name,
                !found.class.is_top_level(),
                plain_stem(found.file.name()) != name,
            )
        })
    }

    /// The student's files that a criterion is about: all of them, or those of its one program.
    pub fn scope(&self, program: Option<&str>) -> Vec<&SourceFile> {
        let Some(program) = program else {
            return self.own_files().iter().collect();
        };
        let unit = self.unit(self.program_file(program));
        unit.files()
            .filter(|index| !self.is_supplied(*index))
            .map(|index| &self.files[index])
            .collect()
    }

    /// `roots` and every file that they need.
    pub fn unit(&self, roots: impl IntoIterator<Item = usize>) -> Unit {
        let (mut files, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(next) = pending.pop() {
            if files.insert(next) {
                pending.extend(&self.uses[next]);
            }
        }
        Unit(files)
    }

    pub fn whole(&self) -> Unit {
        Unit((0..self.files.len()).collect())
    }

    fn files_named_in(&self, file: &SourceFile) -> BTreeSet<usize> {
        if self.files.len() == 1 {
            return BTreeSet::new();
        }
        let folder = |file: &SourceFile| {
            file.path
                .rsplit_once('/')
                .map(|(folder, _)| folder.to_owned())
        };
        let declaring = |name: &String| {
            let candidates = self
                .classes()
                .filter(|found| found.class.is_top_level() && found.class.name == *name);
            let best = candidates.min_by_key(|found| {
                (
                    folder(found.file) != folder(file),
                    plain_stem(found.file.name()) != name,
                )
            });
            // A file may be too broken to show its class, and its errors are the ones to report.
            let by_name = || {
                self.files.iter().position(|other| {
                    other.outline.classes.is_empty() && plain_stem(other.name()) == name
                })
            };
            best.map(|found| found.index).or_else(by_name)
        };
        // What a compiler or linker takes in cannot be told from the source, so all that is no program is.
        let is_library =
            |index: &usize| self.rubric.toolchain.is_some() && !self.has_main(&self.files[*index]);
        let takes_all =
            self.rubric.language.grammar().is_none() && self.rubric.programs().is_empty();
        let linked = (0..self.files.len()).filter(|index| takes_all || is_library(index));
        file.possible_classes()
            .iter()
            .filter_map(declaring)
            .chain(linked)
            .collect()
    }
}

/// The package for the course's files to join: that of the student's file which uses them or which
/// they use.
fn shared_package(own: &[SourceFile], supplied: &[SourceFile]) -> Option<String> {
    own.iter().find(|file| file.outline.package.is_some())?;
    let names = |user: &SourceFile, used: &SourceFile| {
        used.outline
            .classes
            .iter()
            .any(|class| user.mentions(&class.name))
    };
    let partner = own.iter().find(|file| {
        supplied
            .iter()
            .any(|course| names(course, file) || names(file, course))
    });
    partner?.outline.package.clone()
}
