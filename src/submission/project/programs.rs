//! Finds the file for each program that a rubric names, even where its name is slightly off.

use super::{Project, may_be_program};
use crate::support::copy_names::original_stem;
use crate::syntax::SourceFile;

/// How closely a file's name fits a program's, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Exact,
    /// Only letter case and punctuation differ.
    Respelled,
    /// A class in the file has the program's name.
    ByClass,
    /// The file's name with its suffix, or one of its folders, has the program's name.
    ByPath,
    /// The program's name is part of the file's.
    Contained,
    /// The two names end in the same number, as `Part6a` and `flag6a` do.
    SameNumber,
}

impl Project<'_> {
    /// Returns the file whose name fits `program` best, and fits no other program as well.
    pub fn program_file(&self, program: &str) -> Option<usize> {
        let candidates = self.files.iter().enumerate().filter_map(|(index, file)| {
            let fit = name_match(file, program)?;
            let is_too_loose = fit > NameMatch::ByClass && !may_be_program(file);
            let is_taken = match fit {
                NameMatch::Exact => self.is_named_as_longer_program(file, program),
                _ => self.fits_another_program(file, program, fit),
            };
            if is_too_loose || is_taken {
                None
            } else {
                Some((fit, index))
            }
        });
        candidates.min().map(|(_, index)| index)
    }

    /// `lab-1.py` is no copy of `lab.py` if the rubric has a program called `lab-1`.
    fn is_named_as_longer_program(&self, file: &SourceFile, program: &str) -> bool {
        let mut others = self.expectations.programs.iter();
        others.any(|other| other.len() > program.len() && file.is_named(other))
    }

    fn fits_another_program(&self, file: &SourceFile, program: &str, fit: NameMatch) -> bool {
        let others = self
            .expectations
            .programs
            .iter()
            .filter(|other| **other != program);
        others
            .filter_map(|other| name_match(file, other))
            .any(|other_fit| other_fit <= fit)
    }

    /// Returns whether the name of the file at `index` leaves some doubt that it is `program`.
    pub fn is_guess(&self, index: usize, program: &str) -> bool {
        let file = self.file(index);
        match name_match(file, program) {
            Some(NameMatch::ByPath) => !original_stem(file.name()).eq_ignore_ascii_case("main"),
            fit => fit.is_none_or(|fit| fit > NameMatch::ByClass),
        }
    }

    /// If some program is missing, returns the runnable files that are part of no program.
    pub fn unplaced_programs(&self) -> Vec<&SourceFile> {
        let programs = &self.expectations.programs;
        let found: Vec<usize> = programs
            .iter()
            .filter_map(|program| self.program_file(program))
            .collect();
        if found.len() == programs.len() {
            return Vec::new();
        }
        let placed = self.with_dependencies(found);
        self.own_files()
            .iter()
            .enumerate()
            .filter(|(index, file)| !placed.contains(*index) && may_be_program(file))
            .map(|(_, file)| file)
            .collect()
    }
}

fn name_match(file: &SourceFile, program: &str) -> Option<NameMatch> {
    let stem = original_stem(file.name());
    let stem_with_suffix = file.name().split('.').next().unwrap_or_default();
    let wanted = letters_and_digits(program);
    let is_wanted = |name: &str| letters_and_digits(name) == wanted;
    // `Part1` must not be found in `Part12`.
    let holds_wanted = letters_and_digits(stem)
        .split_once(&wanted)
        .is_some_and(|(_, after)| !after.starts_with(|next: char| next.is_ascii_digit()));
    if file.is_named(program) {
        Some(NameMatch::Exact)
    } else if is_wanted(stem) {
        Some(NameMatch::Respelled)
    } else if file.outline.exported_names().any(is_wanted) {
        Some(NameMatch::ByClass)
    } else if is_wanted(stem_with_suffix) || file.path.split('/').any(is_wanted) {
        Some(NameMatch::ByPath)
    } else if holds_wanted {
        Some(NameMatch::Contained)
    } else if number_of(program).is_some() && number_of(stem) == number_of(program) {
        Some(NameMatch::SameNumber)
    } else {
        None
    }
}

fn letters_and_digits(name: &str) -> String {
    let kept: String = name
        .chars()
        .filter(|character| character.is_alphanumeric())
        .collect();
    kept.to_lowercase()
}

/// Returns a name from its last number on, such as `6a` for `Hw3Part6a`.
fn number_of(name: &str) -> Option<String> {
    let is_digit = |character: char| character.is_ascii_digit();
    let name = letters_and_digits(name);
    let last_digit = name.rfind(is_digit)?;
    let first_digit = name[..last_digit].trim_end_matches(is_digit).len();
    Some(name[first_digit..].to_owned())
}
