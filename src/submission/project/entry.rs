//! Chooses the entry point to run, where a submission has several.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Project;
use crate::syntax::outline::EntryPoint;

pub struct ChosenEntry<'a> {
    pub file_index: usize,
    pub point: &'a EntryPoint,
    /// The names of the student's other entry points, which were passed over.
    pub rivals: Vec<&'a str>,
}

/// The evidence that an entry point is the one that the student meant. Earlier fields count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    has_wanted_name: bool,
    /// How many words of the expected output are in the strings of the files that it uses.
    expected_words_in_strings: usize,
    reads_input: bool,
    files_used: usize,
    /// How many words of the expected output are in its own text. Only this tells apart two
    /// classes in one file.
    expected_words_in_own_text: usize,
}

impl Project<'_> {
    /// Returns the entry point of `program`, or of the submission as a whole. Of those with equal
    /// [`Evidence`], the first by path is chosen.
    pub fn entry(&self, program: Option<&str>) -> Option<ChosenEntry<'_>> {
        let indexes: Vec<usize> = match program {
            Some(program) => vec![self.program_file(program)?],
            None => (0..self.files.len()).collect(),
        };
        let mut candidates: Vec<(usize, &EntryPoint)> = Vec::new();
        for index in indexes {
            candidates.extend(
                self.file(index)
                    .outline
                    .entry_points
                    .iter()
                    .map(|point| (index, point)),
            );
        }
        if candidates.len() > 1 {
            let outputs = self.expectations.public_outputs.iter();
            let expected: BTreeSet<String> = outputs.flat_map(|output| words(output)).collect();
            candidates.sort_by_cached_key(|(index, point)| {
                Reverse(self.evidence_for(*index, point, program, &expected))
            });
        }
        let (&(file_index, point), others) = candidates.split_first()?;
        let rivals = others
            .iter()
            .filter(|(index, _)| !self.is_supplied(*index))
            .map(|(_, rival)| rival.name.as_str())
            .collect();
        Some(ChosenEntry {
            file_index,
            point,
            rivals,
        })
    }

    fn evidence_for(
        &self,
        index: usize,
        point: &EntryPoint,
        program: Option<&str>,
        expected: &BTreeSet<String>,
    ) -> Evidence {
        let file = self.file(index);
        let used = self.with_dependencies([index]);
        let in_strings: BTreeSet<String> = self
            .files_of(&used)
            .into_iter()
            .flat_map(|file| file.syntax().string_literals(file))
            .flat_map(|literal| words(&literal))
            .collect();
        let own_text = file.text.get(point.span.clone()).unwrap_or_default();
        // Where each file is a module, the one to run is usually called `main`.
        let usual_name = file.outline.module.is_some().then_some("main");
        Evidence {
            has_wanted_name: program
                .or(usual_name)
                .is_some_and(|wanted| point.name.eq_ignore_ascii_case(wanted)),
            expected_words_in_strings: in_strings.intersection(expected).count(),
            reads_input: point.reads_input,
            files_used: used.indexes().count(),
            expected_words_in_own_text: words(own_text).intersection(expected).count(),
        }
    }
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|character: char| !character.is_alphabetic())
        .filter(|word| word.len() > 1)
        .map(str::to_lowercase)
        .collect()
}
