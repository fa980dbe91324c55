//! Words the finding for a test that failed.

use super::{MAX_TESTS_NAMED, SuiteRun};
use crate::compare::answer::{Comparison, Mode};
use crate::judge::behaviour::printed_block;
use crate::judge::endings::{self, Sentence};
use crate::judge::{diff, quote_line};
use crate::languages::advice::Symptom;
use crate::model::observation::{Ending, Frame, Thrown};
use crate::model::results::{Finding, LabelledText, SourceLocation};
use crate::model::suite::{Compared, TESTS_FOLDER, TestName, TestOutcome};
use crate::rubric::TestList;
use crate::support::text;
use crate::syntax::constructs::words_in;
use crate::syntax::{SourceFile, tree};

const MAX_LINES_OF_TEST: usize = 10;
const MAX_LINES_OF_MESSAGE: usize = 8;
const MAX_NAME_CHARS: usize = 100;

/// Returns the words that begin a sentence about `tests`.
pub fn subject_of(tests: &[&TestName]) -> String {
    let name_of = |test: &&TestName| {
        format!(
            "`{}`",
            text::one_line(&text::clip(&test.shown(), MAX_NAME_CHARS))
        )
    };
    match tests {
        [group] if group.shown().is_empty() => "Loading the tests".to_owned(),
        [only] => format!("The test {}", name_of(only)),
        _ => {
            let excess = tests.len().saturating_sub(MAX_TESTS_NAMED);
            let more = (excess > 0).then(|| format!("{excess} more"));
            let names = tests.iter().take(MAX_TESTS_NAMED).map(name_of);
            format!("Each of the tests {}", text::list(names.chain(more), "and"))
        }
    }
}

impl SuiteRun<'_> {
    /// Says why `test` did not pass, in a sentence that starts with `subject`.
    pub(super) fn explain(&self, subject: &str, test: &TestName, list: &TestList) -> Finding {
        let said = |what: &str| Finding::new(format!("{subject} {what}."));
        if self.was_not_tried(test) {
            return said("was not tried, because of the tests that crashed or hung before it");
        }
        let Some(result) = self.results.of(test) else {
            // A test whose own heading was set aside is not there to run.
            let misfit = self
                .misfits
                .iter()
                .find(|misfit| misfit.part == test.name || test.groups.contains(&misfit.part));
            return match misfit {
                Some(misfit) => self.explain_misfit(subject, misfit, list),
                None => said("did not run"),
            };
        };
        let code = self.code();
        let sentence = Sentence::about(subject);
        let mut finding = match &result.outcome {
            TestOutcome::Failed { thrown, .. } if self.starts_in_own_code(thrown) => {
                self.explain_crash(subject, thrown)
            }
            TestOutcome::Failed { thrown, compared } => {
                self.explain_assertion(subject, thrown, compared.as_ref())
            }
            TestOutcome::Threw(thrown) => self.explain_crash(subject, thrown),
            TestOutcome::Missing(missing) => {
                endings::explain_missing(missing, subject, code.project)
            }
            TestOutcome::Misfit(index) if *index < self.misfits.len() => {
                self.explain_misfit(subject, &self.misfits[*index], list)
            }
            TestOutcome::TimedOut => said("took longer than its own time limit").advising(Some(
                "Look for a loop that never ends, or work that is done over and over.".to_owned(),
            )),
            TestOutcome::Interrupted(Ending::Exited(status)) => said(&format!(
                "was cut short, because the whole program ended with exit status {status}"
            ))
            .advising(code.project.language.advice().advise(&Symptom::ExitInCall)),
            TestOutcome::Interrupted(ending) => {
                endings::explain(&sentence, ending, &self.rules.limits, code)
            }
            TestOutcome::Skipped => said("was skipped, though it runs on a correct solution"),
            TestOutcome::Passed | TestOutcome::Misfit(_) | TestOutcome::NotReached => {
                said("failed")
            }
        };
        let printed = code
            .project
            .language
            .advice()
            .mask_addresses(&result.printed);
        finding
            .printed
            .extend(printed_block("It printed", &printed));
        if matches!(
            result.outcome,
            TestOutcome::Threw(_) | TestOutcome::Missing(_)
        ) {
            finding.printed.extend(endings::skipped_statements(
                &self.results.skipped_on_loading,
                code.project.language.advice(),
            ));
        }
        finding
    }

    fn explain_crash(&self, subject: &str, thrown: &Thrown) -> Finding {
        let code = self.code();
        let ending = Ending::Threw(thrown.clone());
        let mut finding =
            endings::explain(&Sentence::about(subject), &ending, &self.rules.limits, code);
        // The usual advice is about the line that crashed, so it is false if that is the test's.
        if finding.place.is_none() {
            finding = finding.advising(
                code.project
                    .language
                    .advice()
                    .advise(&Symptom::CrashInTest(thrown)),
            );
        }
        finding.given.extend(self.excerpt_of_test(thrown));
        finding
    }

    fn explain_assertion(
        &self,
        subject: &str,
        thrown: &Thrown,
        compared: Option<&Compared>,
    ) -> Finding {
        let advice = self.joined.project.language.advice();
        let mut finding = Finding::new(format!("{subject} failed."));
        finding.given.extend(self.excerpt_of_test(thrown));
        finding.place = finding
            .given
            .first()
            .and_then(|excerpt| self.latest_function_called(&excerpt.text));
        if let Some(Compared { expected, actual }) = compared {
            let exact = Comparison::new(Mode::Exact, None, &[], false);
            let [expected, actual] =
                [expected, actual].map(|side| advice.mask_addresses(side) + "\n");
            finding.diff = diff::between(&expected, &actual, &exact);
        }
        if !thrown.message.trim().is_empty() {
            let message = advice.mask_addresses(thrown.message.trim());
            finding.given.push(LabelledText {
                label: "It says".to_owned(),
                text: text::excerpt(&message, MAX_LINES_OF_MESSAGE),
            });
        }
        finding
    }

    /// Such an assertion is the student's own.
    fn starts_in_own_code(&self, thrown: &Thrown) -> bool {
        let project = &self.joined.project;
        let file = thrown
            .frames
            .first()
            .and_then(|frame| project.file_built_as(&self.joined.files, &frame.file));
        file.is_some_and(|index| !project.is_supplied(index))
    }

    fn test_file_of(&self, frame: &Frame) -> Option<&SourceFile> {
        let path = match frame.file.strip_prefix(TESTS_FOLDER) {
            Some(path) => path,
            None => {
                let index = self
                    .joined
                    .project
                    .file_built_as(&self.joined.files, &frame.file)?;
                &self
                    .joined
                    .joined
                    .iter()
                    .find(|(joined, _)| *joined == index)?
                    .1
                    .path
            }
        };
        self.rules.sources.iter().find(|file| file.path == path)
    }

    /// Shows the test's own statements, as far as the one that failed.
    fn excerpt_of_test(&self, thrown: &Thrown) -> Option<LabelledText> {
        let (file, line) = thrown
            .frames
            .iter()
            .rev()
            .find_map(|frame| Some((self.test_file_of(frame)?, frame.line)))?;
        let around = |(_, node): &(&str, tree_sitter::Node<'_>)| {
            (tree::line_of(*node)..=node.end_position().row + 1).contains(&line)
        };
        let body = file
            .functions()
            .filter(around)
            .last()
            .and_then(|(_, node)| node.child_by_field_name("body"));
        let mut statements = body.map(tree::children).unwrap_or_default();
        statements.retain(|statement| tree::line_of(*statement) <= line);
        let first = statements
            .first()
            .map_or(line, |statement| tree::line_of(*statement));
        let last = statements
            .last()
            .map_or(line, |statement| statement.end_position().row + 1);
        // Of a long statement, such as a loop, only the part near the line is shown.
        let last = last.clamp(line, line + MAX_LINES_OF_TEST / 2);
        let lines: Vec<&str> = (first.max((last + 1).saturating_sub(MAX_LINES_OF_TEST))..=last)
            .filter_map(|number| file.line(number))
            .collect();
        let margin = lines
            .iter()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start().len())
            .min()?;
        let lines: Vec<&str> = lines
            .iter()
            .map(|line| line.get(margin..).unwrap_or(line).trim_end())
            .collect();
        Some(LabelledText {
            label: text::one_line(&format!("{}, to line {line}", file.name())),
            text: text::excerpt(&lines.join("\n"), MAX_LINES_OF_TEST),
        })
    }

    /// Finds the student's function that the test's text calls last, if only one has that name.
    fn latest_function_called(&self, test_text: &str) -> Option<SourceLocation> {
        let mut functions = Vec::new();
        for file in self.code().own_files() {
            functions.extend(file.functions().map(|(name, node)| (name, file, node)));
        }
        let called = test_text.lines().rev().find_map(|line| {
            let is_called = |word: &&str| {
                line.contains(&format!("{word}("))
                    && functions.iter().any(|(name, ..)| name == word)
            };
            words_in(line).filter(is_called).last()
        })?;
        functions.retain(|(name, ..)| *name == called);
        let [(_, file, node)] = functions[..] else {
            return None;
        };
        quote_line(
            file,
            tree::line_of(node.child_by_field_name("name").unwrap_or(node)),
            0,
        )
    }
}
