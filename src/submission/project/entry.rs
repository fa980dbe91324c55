//! Chooses the entry point to run, where a submission has several. One rule serves all languages.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Project;
use crate::syntax::outline::EntryPoint;

pub struct ChosenEntry<'a> {
    pub file_index: usize,
    pub point: &'a EntryPoint,
    /// The names of the student's other entry points, which were passed over.
    pub rivals: Vec<&'a str>,
    /// The path of a file that could just as well be the program.
    pub close_rival: Option<&'a str>,
    /// The path of a file called `main` that was passed over.
    pub passed_over_main: Option<&'a str>,
}

/// The evidence that an entry point is the one that the student meant. Earlier fields count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    signs: StrongSigns,
    /// It is a module called `main`, and reads the input or has some of the expected words. That
    /// rules out the sample which an IDE makes.
    is_main_that_fits: bool,
    /// How many words of the expected output are in the strings of the files that it uses.
    expected_words_in_strings: usize,
    is_main_module: bool,
    reads_input_itself: bool,
    files_used: usize,
    /// How many words of the expected output are in its own text. Only this tells apart two
    /// classes in one file.
    expected_words_in_own_text: usize,
}

/// The evidence that settles a choice without a flag. Earlier fields count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StrongSigns {
    has_wanted_name: bool,
    does_something: bool,
    /// It is neither a student's unit test nor a library of the course's.
    could_be_the_work: bool,
    /// Its path does not mark it as an old copy, or as a test.
    has_ordinary_path: bool,
    /// The cases give input, and it or a file that it uses reads some.
    reads_the_given_input: bool,
}

struct Candidate<'a> {
    file_index: usize,
    point: &'a EntryPoint,
}

impl Project<'_> {
    /// Returns the entry point of `program`, or of the submission as a whole. Of those with equal
    /// [`Evidence`], the first by path is chosen.
    pub fn entry(&self, program: Option<&str>) -> Option<ChosenEntry<'_>> {
        let indexes: Vec<usize> = match program {
            Some(program) => vec![self.program_file(program)?],
            None => (0..self.files.len()).collect(),
        };
        let mut candidates = Vec::new();
        for file_index in indexes {
            let points = &self.file(file_index).outline.entry_points;
            candidates.extend(points.iter().map(|point| Candidate { file_index, point }));
        }
        if candidates.len() > 1 {
            return Some(self.best_entry(candidates, program));
        }
        let Candidate { file_index, point } = candidates.pop()?;
        Some(ChosenEntry {
            file_index,
            point,
            rivals: Vec::new(),
            close_rival: None,
            passed_over_main: None,
        })
    }

    fn best_entry<'a>(
        &'a self,
        candidates: Vec<Candidate<'a>>,
        program: Option<&str>,
    ) -> ChosenEntry<'a> {
        let outputs = self.expectations.public_outputs.iter();
        let mut expected: BTreeSet<String> = outputs.flat_map(|output| words(output)).collect();
        // A program need not have a word in its strings if the input gives it that word.
        for word in self
            .expectations
            .public_inputs
            .iter()
            .flat_map(|input| words(input))
        {
            expected.remove(&word);
        }
        let expected_words_by_file: Vec<BTreeSet<String>> = (self.files.iter())
            .map(|file| {
                let in_strings = words(&file.syntax().string_literals(file).join(" "));
                &in_strings & &expected
            })
            .collect();
        let mut ranked: Vec<(Evidence, Candidate<'_>)> = Vec::new();
        for candidate in candidates {
            let evidence =
                self.evidence_for(&candidate, program, &expected, &expected_words_by_file);
            ranked.push((evidence, candidate));
        }
        ranked.sort_by(|a, b| Reverse(&a.0).cmp(&Reverse(&b.0)));

        let (best_evidence, best) = ranked.remove(0);
        let used = self.with_dependencies([best.file_index]);
        ranked.retain(|(evidence, rival)| {
            // A module that the program imports is a part of it.
            let is_imported = used.contains(rival.file_index)
                && self.file(rival.file_index).outline.module.is_some()
                && self.language.has_grammar();
            !self.is_supplied(rival.file_index) && evidence.signs.does_something && !is_imported
        });
        let close_rival = ranked.iter().find(|(evidence, rival)| {
            evidence.signs == best_evidence.signs
                && evidence.expected_words_in_strings >= best_evidence.expected_words_in_strings
                && !used.contains(rival.file_index)
        });
        let main = ranked
            .iter()
            .find(|(_, rival)| is_called_main(rival.point) && !used.contains(rival.file_index));
        ChosenEntry {
            passed_over_main: main.map(|(_, rival)| self.file(rival.file_index).path.as_str()),
            file_index: best.file_index,
            point: best.point,
            rivals: ranked
                .iter()
                .map(|(_, rival)| rival.point.name.as_str())
                .collect(),
            close_rival: close_rival.map(|(_, rival)| self.file(rival.file_index).path.as_str()),
        }
    }

    fn evidence_for(
        &self,
        candidate: &Candidate<'_>,
        program: Option<&str>,
        expected: &BTreeSet<String>,
        expected_words_by_file: &[BTreeSet<String>],
    ) -> Evidence {
        let Candidate { file_index, point } = *candidate;
        let file = self.file(file_index);
        let used = self.with_dependencies([file_index]);
        let others = || used.indexes().filter(|index| *index != file_index);
        let in_strings: BTreeSet<&String> = used
            .indexes()
            .flat_map(|index| &expected_words_by_file[index])
            .collect();
        let is_course_library = self.is_supplied(file_index)
            && others().all(|index| self.is_supplied(index))
            && self.is_used_by_student(file_index);
        // Importing a script runs it.
        let runs_other_script = file.outline.module.is_some()
            && others().any(|index| self.file(index).outline.runs_when_imported);
        let reads_input =
            point.reads_input || others().any(|index| self.file(index).outline.reads_input);
        let reads_the_given_input = self.expectations.gives_input && reads_input;
        let is_unit_test = file.outline.is_unit_test && !self.is_supplied(file_index);
        // A course may well call the real driver class `StackTester`.
        let is_driver =
            self.is_supplied(file_index) || file.outline.module.is_none() && point.reads_input;
        let is_named_test = file.is_named_like_a_test() && !is_driver;
        let is_main_module = file.outline.module.is_some() && is_called_main(point);
        let own_text = file.text.get(point.span.clone()).unwrap_or_default();
        Evidence {
            signs: StrongSigns {
                has_wanted_name: program
                    .is_some_and(|wanted| point.name.eq_ignore_ascii_case(wanted)),
                does_something: point.does_something || runs_other_script,
                could_be_the_work: !is_unit_test && !is_course_library,
                has_ordinary_path: !is_named_test && !file.is_set_aside(),
                reads_the_given_input,
            },
            is_main_that_fits: is_main_module && (reads_the_given_input || !in_strings.is_empty()),
            expected_words_in_strings: in_strings.len(),
            is_main_module,
            reads_input_itself: point.reads_input,
            files_used: used.indexes().count(),
            expected_words_in_own_text: words(own_text).intersection(expected).count(),
        }
    }

    fn is_used_by_student(&self, index: usize) -> bool {
        self.with_dependencies(0..self.own_count).contains(index)
    }
}

/// Some languages put underscores around the name, as in `__main__`.
fn is_called_main(point: &EntryPoint) -> bool {
    point.name.trim_matches('_').eq_ignore_ascii_case("main")
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|character: char| !character.is_alphabetic())
        .filter(|word| word.len() > 1)
        .map(str::to_lowercase)
        .collect()
}
