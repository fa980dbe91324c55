//! Finding the program to run.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Declared, Project};
use crate::rubric::{Expect, Kind, Style};
use crate::support::files::plain_stem;
use crate::syntax::SourceFile;

/// Where a program starts.
pub struct Entry<'a> {
    pub main: Declared<'a>,
    /// The other classes with a `main`.
    pub rivals: Vec<&'a str>,
}

impl Project<'_> {
    /// The file for a program that the rubric names, by the closest name that is not another's.
    pub fn program_file(&self, program: &str) -> Option<usize> {
        let others: Vec<&str> = self
            .rubric
            .programs()
            .into_iter()
            .filter(|other| *other != program)
            .collect();
        let candidates = self.files.iter().enumerate().filter_map(|(index, file)| {
            let distance = name_distance(file, program, self.has_main(file))?;
            let is_anothers = others.iter().any(|other| {
                name_distance(file, other, true).is_some_and(|closer| closer <= distance)
            });
            (distance == 0 || !is_anothers).then_some((distance, index))
        });
        candidates.min().map(|(_, index)| index)
    }

    /// The runnable files that are part of no program, while some program is missing.
    pub fn unplaced_programs(&self) -> Vec<&SourceFile> {
        let found: Vec<Option<usize>> = self
            .rubric
            .programs()
            .into_iter()
            .map(|program| self.program_file(program))
            .collect();
        if !found.contains(&None) {
            return Vec::new();
        }
        let placed = self.unit(found.into_iter().flatten());
        let unplaced = self
            .own_files()
            .iter()
            .enumerate()
            .filter(|(index, _)| !placed.0.contains(index));
        unplaced
            .map(|(_, file)| file)
            .filter(|file| self.has_main(file))
            .collect()
    }

    /// Whether the file's name leaves some doubt that it is `program`.
    pub fn is_guess(&self, index: usize, program: &str) -> bool {
        name_distance(self.file(index), program, true).is_none_or(|distance| distance > 2)
    }

    /// The `main` of `program`, or of the submission as a whole. Of several, the one chosen is:
    /// 1. the one that, with the files it uses, has most words of the expected output in its strings;
    /// 2. then one that reads input itself;
    /// 3. then the one that uses most files;
    /// 4. then the first by path.
    pub fn entry(&self, program: Option<&str>) -> Option<Entry<'_>> {
        let file = program.map(|program| self.program_file(program));
        let in_scope = |found: &Declared<'_>| file.is_none_or(|file| file == Some(found.index));
        let mut mains: Vec<Declared<'_>> = self
            .classes()
            .filter(|found| in_scope(found) && found.class.main(self.rubric.release).is_some())
            .collect();
        if mains.len() > 1 {
            let wanted = self.expected_words();
            mains.sort_by_cached_key(|found| {
                let unit = self.unit([found.index]);
                let said: BTreeSet<String> = unit
                    .files()
                    .flat_map(|index| self.file(index).strings())
                    .flat_map(|text| words(&text))
                    .collect();
                // Of several classes in one file, only the class's own text tells them apart.
                let own = found
                    .file
                    .text
                    .get(found.class.span.clone())
                    .filter(|own| !own.is_empty())
                    .unwrap_or(&found.file.text);
                let reads = ["System.in", "Scanner", "Reader", "args["]
                    .iter()
                    .any(|sign| own.contains(sign));
                let usual = self.rubric.toolchain.as_ref().map(|_| "main");
                let is_named = program
                    .or(usual)
                    .is_some_and(|program| found.class.name.eq_ignore_ascii_case(program));
                let says_itself = words(own).intersection(&wanted).count();
                Reverse((
                    is_named,
                    said.intersection(&wanted).count(),
                    reads,
                    unit.files().count(),
                    says_itself,
                ))
            });
        }
        let (main, rivals) = mains.split_first()?;
        Some(Entry {
            main: *main,
            rivals: rivals
                .iter()
                .filter(|rival| !self.is_supplied(rival.index))
                .map(|rival| rival.class.name.as_str())
                .collect(),
        })
    }

    pub(super) fn has_main(&self, file: &SourceFile) -> bool {
        file.outline
            .classes
            .iter()
            .any(|class| class.main(self.rubric.release).is_some() || !class.parents.is_empty())
    }

    /// From public cases only, so that a student's own check makes the same choice.
    fn expected_words(&self) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for (_, check) in self.rubric.checks() {
            if let Kind::Behaviour(behaviour) = &check.kind
                && matches!(behaviour.style, Style::Run(_))
            {
                for case in behaviour.cases.iter().filter(|case| !case.hidden) {
                    if let Some(Expect::Text(text)) = &case.expect {
                        all.extend(words(text));
                    }
                }
            }
        }
        all
    }
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() > 1)
        .map(str::to_lowercase)
        .collect()
}

/// How far a file is from being named `program`: 0 for exactly, `None` for not at all.
fn name_distance(file: &SourceFile, program: &str, is_runnable: bool) -> Option<u8> {
    let bare = |name: &str| {
        name.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>()
            .to_lowercase()
    };
    // `6a` in `Part6a`: what tells a program from its fellows.
    let number = |name: &str| {
        let name = bare(name);
        let last_digit = name.rfind(|c: char| c.is_ascii_digit())?;
        Some(
            name[name[..last_digit]
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .len()..]
                .to_owned(),
        )
    };
    let (stem, wanted) = (plain_stem(file.name()), bare(program));
    let whole_stem = file.name().split('.').next().unwrap_or_default();
    let classes = || {
        file.outline
            .classes
            .iter()
            .filter(|class| class.is_top_level())
            .map(|class| class.name.as_str())
    };
    let tests = [
        stem == program,
        bare(stem) == wanted,
        classes().any(|class| bare(class) == wanted),
        is_runnable
            && (bare(whole_stem) == wanted
                || file.path.split('/').any(|folder| bare(folder) == wanted)),
        is_runnable
            && bare(stem)
                .split_once(&wanted)
                .is_some_and(|(_, after)| !after.starts_with(|c: char| c.is_ascii_digit())),
        is_runnable && number(program).is_some() && number(stem) == number(program),
    ];
    tests
        .iter()
        .position(|passed| *passed)
        .map(|distance| distance as u8)
}
