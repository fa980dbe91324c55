//! Words the finding for one case that failed.

use super::CaseResult;
use super::flaw::{Flaw, find_flaw};
use crate::compare::answer::Mode;
use crate::judge::{CaseRun, TestedCode, advice, diff, endings};
use crate::languages::advice::{Advice, Symptom};
use crate::model::index_shift::IndexShift;
use crate::model::observation::{CollectedFile, Ending};
use crate::model::results::{Finding, LabelledText};
use crate::model::value::Value;
use crate::rubric::{Answer, Behaviour, Case, Invocation, PreparedCase};
use crate::support::limits::Limit;
use crate::support::{binary, text};

const MAX_PRINTED_LINES: usize = 8;
const MAX_VALUE_CHARS: usize = 200;
/// A returned text that is longer than this is shown as a diff.
const MAX_INLINE_TEXT_BYTES: usize = 40;

/// Says what is wrong with one case. Returns `None` if nothing is.
pub fn explain_failure(
    rules: &Behaviour,
    prepared: &PreparedCase,
    index_shift: IndexShift,
    result: &CaseResult,
    code: TestedCode<'_>,
) -> Option<Finding> {
    let case = Case {
        script: rules.shifted_script(&prepared.case, index_shift),
        ..prepared.case.clone()
    };
    let run = result.run(rules, &case);
    let answer = &prepared.answer;
    if let Some(objection) = &result.objection {
        return Some(rejected_by_checker(run, objection));
    }
    let language = code.project.language.advice();
    let flaw = find_flaw(run, answer, &rules.comparison)?;
    let stdout = language.mask_addresses(&text::from_output(&run.observation.stdout));
    let mut finding = match flaw {
        Flaw::WrongEnding => endings::explain_case(run, Some(answer), code),
        Flaw::MemoryError => {
            endings::explain_memory_error(run.observation.memory_error.as_ref()?, code)
        }
        Flaw::NoOutputFile => {
            let printed_it = answer
                .as_text()
                .is_some_and(|expected| rules.comparison.matches(expected, &stdout));
            no_output_file(run, printed_it)
        }
        Flaw::NotSilent => {
            let advice = "Remove prompts and debugging lines: this program must print nothing.";
            Finding::new("The answer is right, but the program also printed something.")
                .advising(Some(advice.to_owned()))
        }
        Flaw::WrongAnswer if rules.output_file().is_some() && run.output_bytes() == Some(&[]) => {
            let files = code.project.files_of(code.files);
            wrong_answer(run, answer, language)
                .advising(language.advise(&Symptom::EmptyOutputFile(&files)))
        }
        Flaw::WrongAnswer => wrong_answer(run, answer, language),
    };
    finding.given = run.given();
    if matches!(
        run.observation.ending,
        Ending::Threw(_) | Ending::Missing(_)
    ) {
        finding.printed.extend(endings::skipped_statements(
            &run.observation.skipped_on_loading,
            language,
        ));
    }
    if is_stdout_worth_showing(run, flaw) {
        finding.printed.extend(printed_block("It printed", &stdout));
    }
    let stderr = advice::own_stderr(
        &text::from_output(&run.observation.stderr),
        code.project,
        code.files,
    );
    finding
        .printed
        .extend(printed_block("On stderr it printed", &stderr));
    Some(finding)
}

/// Says why a run of the reference cannot be a case's answer.
pub fn explain_unanswered(run: CaseRun<'_>, code: TestedCode<'_>) -> Finding {
    let finding = match (&run.rules.invocation, &run.observation.ending) {
        (Invocation::Run(_), Ending::Exited(_)) => no_output_file(run, false),
        (Invocation::Call(_), Ending::Threw(_)) if run.is_past_setup() => {
            let advice = "If the case is meant to throw that, name the exception in its `throws`.";
            Finding {
                advice: Some(advice.to_owned()),
                ..endings::explain_case(run, None, code)
            }
        }
        _ => endings::explain_case(run, None, code),
    };
    Finding {
        given: run.given(),
        ..finding
    }
}

fn rejected_by_checker(run: CaseRun<'_>, objection: &str) -> Finding {
    let mut finding = if objection.is_empty() {
        Finding::new("The answer is not right.")
    } else {
        Finding::new(format!("The answer is not right: {objection}"))
    };
    finding.given = run.given();
    finding.printed.push(LabelledText {
        label: "Your answer".to_owned(),
        text: text::excerpt(&run.output().unwrap_or_default(), MAX_PRINTED_LINES),
    });
    finding
}

fn is_stdout_worth_showing(run: CaseRun<'_>, flaw: Flaw) -> bool {
    match &run.rules.invocation {
        // A wrong answer on stdout is in the diff already.
        Invocation::Run(rules) => flaw != Flaw::WrongAnswer || rules.output_file.is_some(),
        Invocation::Call(_) => run.observation.ending == Ending::Stopped(Limit::Output),
    }
}

pub fn printed_block(label: &str, printed: &str) -> Option<LabelledText> {
    if printed.is_empty() {
        return None;
    }
    let text = if printed.trim().is_empty() {
        let start = diff::visible(&text::clip(printed, 20)).replace('\n', "↵");
        format!("(only white space: {start})")
    } else {
        text::excerpt(printed, MAX_PRINTED_LINES)
    };
    Some(LabelledText {
        label: label.to_owned(),
        text,
    })
}

fn no_output_file(run: CaseRun<'_>, printed_the_answer: bool) -> Finding {
    let name = run.rules.output_file().unwrap_or_default();
    match run.observation.output_file {
        CollectedFile::TooLarge => Finding::new(format!("{name} is far too large."))
            .advising(Some("Look for a loop that never stops writing.".to_owned())),
        CollectedFile::Irregular => {
            Finding::new(format!("{name} is not an ordinary, readable file."))
        }
        CollectedFile::Absent | CollectedFile::File(_) => {
            let advice = match run.observation.other_files.first() {
                Some(other) => Some(format!(
                    "It wrote {other}. The name must be exactly {name}, with no folder before it."
                )),
                None if printed_the_answer => Some(format!(
                    "It printed the right answer on the screen. Write it to {name} instead."
                )),
                None => None,
            };
            Finding::new(format!("The program did not write {name}.")).advising(advice)
        }
    }
}

fn wrong_answer(run: CaseRun<'_>, answer: &Answer, language: &dyn Advice) -> Finding {
    if let (Ending::Returned(value), None) = (&run.observation.ending, answer.as_text()) {
        return wrong_value(run, answer, value, language);
    }
    let subject = match &run.rules.invocation {
        Invocation::Run(_) => run.rules.output_file().unwrap_or("The output").to_owned(),
        Invocation::Call(_) => format!("What {} printed", run.case.script.call()),
    };
    if let Answer::Bytes(expected) = answer {
        return wrong_bytes(&subject, expected, run.output_bytes().unwrap_or_default());
    }
    let expected = answer.as_text().unwrap_or_default();
    wrong_text(
        &subject,
        expected,
        &run.output().unwrap_or_default(),
        run.rules,
        language,
    )
}

/// Shows both outputs from the first byte at which they differ.
fn wrong_bytes(subject: &str, expected: &[u8], actual: &[u8]) -> Finding {
    let pairs = expected.iter().zip(actual);
    let offset = pairs.take_while(|(wanted, found)| wanted == found).count();
    let mut message = format!("{subject} is not what was expected, from offset {offset} on.");
    if actual.len() != expected.len() {
        let size = text::count(actual.len(), "byte");
        message += &format!(" It has {size}, and should have {}.", expected.len());
    }
    let mut finding = Finding::new(message);
    for (label, bytes) in [("Expected there", expected), ("Found there", actual)] {
        let text = match &bytes[offset..] {
            [] => "(the end)".to_owned(),
            rest => binary::start_in_hex(rest),
        };
        let label = label.to_owned();
        finding.printed.push(LabelledText { label, text });
    }
    finding
}

fn wrong_text(
    subject: &str,
    expected: &str,
    actual: &str,
    rules: &Behaviour,
    language: &dyn Advice,
) -> Finding {
    let actual = language.mask_addresses(actual);
    let mut finding = if actual.is_empty() {
        Finding::new(format!("{subject} is empty."))
    } else {
        let advice = advice::on_text(expected, &actual, &rules.comparison, language);
        Finding::new(format!("{subject} is not what was expected.")).advising(advice)
    };
    finding.diff = diff::between(expected, &actual, &rules.comparison);
    finding
}

fn wrong_value(
    run: CaseRun<'_>,
    answer: &Answer,
    actual: &Value,
    language: &dyn Advice,
) -> Finding {
    let rules = run.rules;
    let call = run.case.script.call();
    // An object is shown as it is compared, which is by its text unless the answer has fields.
    let actual = &match answer {
        Answer::Value(Value::WithInstances { .. }) => actual.clone(),
        _ => actual.by_text(),
    };
    let show = |value: &Value| {
        text::clip(
            &language.mask_addresses(&rules.show_value(value)),
            MAX_VALUE_CHARS,
        )
    };
    let throw = rules.throw_word();
    let is_no_call = run.case.script.is_kept_as_text() && !call.ends_with(')');
    let verb = if is_no_call { "is" } else { "returned" };
    let returned = format!("{call} {verb} {}", show(actual));
    match (answer, actual) {
        (Answer::Value(Value::Text(expected)), Value::Text(actual))
            if expected.contains('\n') || expected.len() > MAX_INLINE_TEXT_BYTES =>
        {
            wrong_text(
                &format!("What {call} returned"),
                expected,
                actual,
                rules,
                language,
            )
        }
        (Answer::Value(expected), _) => {
            let order = if rules.comparison.mode == Mode::AnyOrder {
                " in any order"
            } else {
                ""
            };
            let printed = run.output().unwrap_or_default();
            let symptom = Symptom::WrongValue {
                expected,
                actual,
                printed: &printed,
            };
            let advice = language
                .advise(&symptom)
                .or_else(|| advice::on_value(expected, actual, rules, language));
            Finding::new(format!("{returned}, expected {}{order}", show(expected))).advising(advice)
        }
        (Answer::Throws(name), Value::Void) => {
            Finding::new(format!("{call} ended normally, but should {throw} {name}"))
        }
        (Answer::Throws(name), _) => Finding::new(format!("{returned}, but should {throw} {name}")),
        (Answer::Text(_) | Answer::Bytes(_) | Answer::LeftToChecker, _) => Finding::new(returned),
    }
}
