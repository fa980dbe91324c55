//! A set of files that are compiled together.

use std::collections::{BTreeMap, BTreeSet};

use super::Project;
use crate::languages::java::tokens;
use crate::model::observation::Artifacts;
use crate::support::files::plain_stem;
use crate::syntax::SourceFile;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit(pub(super) BTreeSet<usize>);

impl Unit {
    pub fn files(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}

/// Texts by the names under which they are compiled.
pub type Sources = BTreeMap<String, String>;

impl Project<'_> {
    /// What to give the compiler. `flattened` drops the packages, for files that disagree on them.
    pub fn sources(&self, unit: &Unit, flattened: bool) -> Sources {
        let packages = self.packages(unit);
        let text = |file: &SourceFile| {
            if flattened {
                without_packages(&file.text, &packages)
            } else {
                file.text.clone()
            }
        };
        self.compiled_names(unit)
            .into_iter()
            .map(|(name, index)| (name, text(self.file(index))))
            .collect()
    }

    pub fn has_mixed_packages(&self, unit: &Unit) -> bool {
        unit.files()
            .map(|index| &self.file(index).outline.package)
            .collect::<BTreeSet<_>>()
            .len()
            > 1
    }

    /// The file behind a name in a compiler's message or a stack trace.
    pub fn file_compiled_as(&self, unit: &Unit, name: &str) -> Option<usize> {
        let names = self.compiled_names(unit);
        let by_last_part = || {
            names
                .iter()
                .find(|(compiled, _)| compiled.rsplit('/').next() == Some(name))
                .map(|(_, index)| *index)
        };
        names.get(name).copied().or_else(by_last_part)
    }

    /// The part of a larger build that came from `unit`, unless its source hides what it declares.
    pub fn part_of_build(&self, unit: &Unit, all: &Artifacts) -> Option<Artifacts> {
        if *unit == self.whole() {
            return Some(all.clone());
        } else if !unit.files().all(|index| {
            self.file(index).is_well_formed() && !self.file(index).outline.classes.is_empty()
        }) {
            return None;
        }
        let classes = self
            .classes()
            .filter(|found| unit.0.contains(&found.index) && found.class.is_top_level());
        let starts: Vec<String> = classes
            .map(|found| found.binary_name(false).replace('.', "/"))
            .collect();
        let is_own = |path: &str| {
            starts.iter().any(|start| {
                path.strip_prefix(start)
                    .is_some_and(|rest| rest.starts_with(['.', '$']))
            })
        };
        Some(
            all.iter()
                .filter(|(path, _)| is_own(path))
                .map(|(path, code)| (path.clone(), code.clone()))
                .collect(),
        )
    }

    /// A file is named after its public class, whatever it was handed in as.
    fn compiled_names(&self, unit: &Unit) -> BTreeMap<String, usize> {
        let mut names = BTreeMap::new();
        for index in unit.files() {
            let file = self.file(index);
            let public = file
                .outline
                .classes
                .iter()
                .find(|class| class.is_top_level() && class.is_public);
            let stem =
                plain_stem(file.name()).replace(|c: char| !c.is_alphanumeric() && c != '$', "_");
            let mut name = match (&self.rubric.toolchain, file.outline.classes.first()) {
                (Some(_), Some(module)) if module.name.contains('.') => module.name.clone(),
                (Some(_), Some(module)) => {
                    format!("{}.{}", module.name, self.rubric.extensions()[0])
                }
                _ => format!("{}.java", public.map_or(&stem, |class| &class.name)),
            };
            while names.contains_key(&name) {
                name.insert_str(0, "other/");
            }
            names.insert(name, index);
        }
        names
    }

    fn packages(&self, unit: &Unit) -> Vec<String> {
        unit.files()
            .filter_map(|index| self.file(index).outline.package.clone())
            .collect()
    }
}

/// Blanks the `package` line and the imports from `packages`, leaving everything else in place.
fn without_packages(text: &str, packages: &[String]) -> String {
    let mut flat = text.to_owned();
    let tokens = tokens::code(text);
    for statement in tokens
        .split_inclusive(|token| token.text == ";")
        .take_while(|statement| matches!(statement[0].text, "package" | "import"))
    {
        let path: String = statement[1..].iter().map(|token| token.text).collect();
        if statement[0].text == "package"
            || path
                .rsplit_once('.')
                .is_some_and(|(package, _)| packages.iter().any(|own| own == package))
        {
            for token in statement {
                flat.replace_range(token.start..token.end(), &" ".repeat(token.text.len()));
            }
        }
    }
    flat
}
