//! Judges indentation and names. In both, an occasional lapse gets a remark and costs nothing.

use std::collections::BTreeSet;

use super::{MAX_FINDINGS_BEFORE_SUMMARY, summarise_excess};
use crate::judge::{Outcome, Verdict, quote_line};
use crate::languages::features::{ReadIdentifiers, ReadIndentation};
use crate::model::results::Finding;
use crate::submission::project::Project;
use crate::syntax::SourceFile;

/// This many lapses are occasional, however short the work is.
const MAX_FREE_LAPSES: usize = 2;
/// More lapses than that fail the check if they are in more than one of this many lines or names.
const FAILS_ABOVE_ONE_IN: usize = 10;
/// A share of lapses between these two is near enough to the limit to be flagged.
const CLOSE_CALL_ABOVE_ONE_IN: usize = 15;
const CLOSE_CALL_BELOW_ONE_IN: usize = 6;
/// One file fails the check by itself if it has this many lapses, and they are in most of its
/// lines.
const MIN_LAPSES_IN_RAGGED_FILE: usize = 5;

pub fn indentation(read_indentation: ReadIndentation, files: &[&SourceFile]) -> Verdict {
    let mut lapses = Lapses::of_each("line");
    let mut has_ragged_file = false;
    let mut fewest_lapses = 0;
    for file in files {
        let indentation = read_indentation(&file.text);
        let lapse_count = indentation.lapses.len();
        lapses.examined += indentation.lines;
        fewest_lapses += indentation.fewest_lapses;
        has_ragged_file |=
            lapse_count >= MIN_LAPSES_IN_RAGGED_FILE && 2 * lapse_count > indentation.lines;
        for lapse in &indentation.lapses {
            let finding = Finding::new(format!(
                "This line is indented by {}, where {} would follow the nesting.",
                lapse.found, lapse.wanted
            ));
            lapses.add(finding, file, lapse.line);
        }
    }
    let passes = lapses.are_occasional() && !has_ragged_file;
    let depends_on_width =
        !lapses.are_occasional() && are_occasional(fewest_lapses, lapses.examined);
    let mut verdict = lapses.into_verdict(passes);
    if depends_on_width && verdict.flags.is_empty() {
        let flag =
            "The methods are indented by another width than their bodies, which cost the points.";
        verdict.flags.push(flag.to_owned());
    }
    verdict
}

pub fn identifiers(
    read_identifiers: ReadIdentifiers,
    files: &[&SourceFile],
    project: &Project<'_>,
) -> Verdict {
    let programs = project.expectations.programs.iter();
    let program_paths: Vec<&str> = programs
        .filter_map(|program| project.program_file(program))
        .map(|index| project.file(index).path.as_str())
        .collect();
    let mut lapses = Lapses::of_each("name");
    let mut counted = BTreeSet::new();
    for file in files {
        // A program's name is the rubric's choice, and a slip in it is for the check of file names.
        let exempt_name = if program_paths.contains(&file.path.as_str()) {
            main_class_name(file)
        } else {
            None
        };
        let identifiers = read_identifiers(file);
        let taken = BTreeSet::from_iter(identifiers.iter().map(|identifier| identifier.name));
        for identifier in identifiers {
            if Some(identifier.name) == exempt_name
                || is_called_by_rubric(identifier.name, file, project)
            {
                continue;
            }
            // One habit is one lapse, however many files it is in.
            let is_new = counted.insert((identifier.name, identifier.conventional_name.is_some()));
            if is_new && let Some(better) = &identifier.conventional_name {
                let (language, role, name) =
                    (project.language.title(), identifier.role, identifier.name);
                let finding = Finding::new(if taken.contains(better.as_str()) {
                    format!(
                        "The {role} `{name}` breaks {language}'s conventions. `{better}` is taken, so think of another name."
                    )
                } else {
                    format!(
                        "By {language}'s conventions, the {role} `{name}` would be called `{better}`."
                    )
                });
                lapses.add(finding, file, identifier.line);
            }
        }
    }
    lapses.examined = counted.len();
    let passes = lapses.are_occasional();
    lapses.into_verdict(passes)
}

/// A function of a module must have the name by which the rubric calls it, however that is spelled.
fn is_called_by_rubric(name: &str, file: &SourceFile, project: &Project<'_>) -> bool {
    let expectations = &project.expectations;
    file.outline.definitions.has(name)
        && (expectations.classes.contains(name) || expectations.words_in_tests.contains(name))
}

/// Returns the name of the file's public class, or failing that, of its first.
fn main_class_name(file: &SourceFile) -> Option<&str> {
    let first_class = file.outline.top_level_classes().next();
    let class = file.outline.public_class().or(first_class)?;
    Some(&class.name)
}

fn are_occasional(lapses: usize, examined: usize) -> bool {
    lapses <= MAX_FREE_LAPSES || FAILS_ABOVE_ONE_IN * lapses <= examined
}

/// The lines or the names that break a convention.
struct Lapses {
    /// What feedback calls one of the things that were examined.
    noun: &'static str,
    /// How many things were examined.
    examined: usize,
    /// One finding for each lapse.
    findings: Vec<Finding>,
}

impl Lapses {
    fn of_each(noun: &'static str) -> Self {
        Self {
            noun,
            examined: 0,
            findings: Vec::new(),
        }
    }

    /// Only a lapse that will be shown has its line quoted, since a line may be very long.
    fn add(&mut self, finding: Finding, file: &SourceFile, line: usize) {
        let may_be_shown = self.findings.len() <= MAX_FINDINGS_BEFORE_SUMMARY;
        let place = may_be_shown.then(|| quote_line(file, line, 0));
        self.findings.push(finding.at(place.flatten()));
    }

    fn are_occasional(&self) -> bool {
        are_occasional(self.findings.len(), self.examined)
    }

    fn is_close_call(&self) -> bool {
        let count = self.findings.len();
        count > MAX_FREE_LAPSES
            && CLOSE_CALL_ABOVE_ONE_IN * count > self.examined
            && CLOSE_CALL_BELOW_ONE_IN * count < self.examined
    }

    fn into_verdict(self, passes: bool) -> Verdict {
        let mut verdict = Verdict::with_outcome(Outcome::Judged {
            right: usize::from(passes),
            of: 1,
        });
        if self.is_close_call() {
            let cost = if passes { "nothing" } else { "the points" };
            verdict.flags.push(format!(
                "A close call: lapses in {} of {} {}s cost {cost}.",
                self.findings.len(),
                self.examined,
                self.noun
            ));
        }
        verdict.findings = summarise_excess(self.findings, self.noun);
        verdict
    }
}
