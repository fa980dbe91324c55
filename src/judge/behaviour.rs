//! Judges what the student's code did on a check's cases.

use std::sync::Arc;

use super::endings::{self, Scene};
use super::{Outcome, Verdict, advice, diff};
use crate::compare::answer::{Comparison, Mode};
use crate::languages::advice::{Advice, Symptom};
use crate::model::observation::{CollectedFile, Ending, Observation, Value};
use crate::model::results::{Block, Finding, ONLY_HIDDEN_FAILS, Tally};
use crate::rubric::{Behaviour, Case, Echo, ExitRule, Expect, RunStyle, Style};
use crate::submission::project::{FileSet, Project};
use crate::support::limits::Limit;
use crate::support::text;

/// A check's cases, run under one way of counting indexes.
#[derive(Clone)]
pub struct Reading {
    pub shift: i32,
    /// For each case; `None` if it was not run.
    pub trials: Vec<Option<Trial>>,
}

#[derive(Clone)]
pub struct Trial {
    pub seen: Arc<Observation>,
    pub passed: bool,
    /// Why the check's checker rejected the output.
    objection: Option<String>,
}

impl Trial {
    pub fn new(
        check: &Behaviour,
        case: &Case,
        seen: Arc<Observation>,
        objection: Option<String>,
    ) -> Self {
        let passed = objection.is_none() && flaw(check, &check.comparison, case, &seen).is_none();
        Self {
            seen,
            passed,
            objection,
        }
    }
}

impl Reading {
    /// Greatest for the reading that the student most likely meant.
    pub fn fit(&self) -> impl Ord + use<> {
        let count = |test: fn(&Trial) -> bool| {
            self.trials
                .iter()
                .flatten()
                .filter(|trial| test(trial))
                .count()
        };
        (
            count(|trial| trial.passed),
            count(|trial| matches!(trial.seen.ending, Ending::Returned(_))),
            std::cmp::Reverse(self.shift.abs()),
        )
    }
}

/// The three texts that a checker is given.
pub struct CheckerInput {
    pub input: String,
    pub output: String,
    pub expected: String,
}

/// How a case went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flaw {
    Ending,
    /// The output file is missing or unusable.
    NoAnswer,
    Answer,
    NotSilent,
}

/// The input, the output and the expected output, if a run went well enough for a checker to judge it.
pub fn for_checker(check: &Behaviour, case: &Case, seen: &Observation) -> Option<CheckerInput> {
    let (Style::Run(run), None) = (&check.style, flaw(check, &check.comparison, case, seen)) else {
        return None;
    };
    let expected = if let Some(Expect::Text(text)) = &case.expect {
        text.clone()
    } else {
        String::new()
    };
    Some(CheckerInput {
        input: case.input.clone(),
        output: output(run, case, seen)?,
        expected,
    })
}

/// What a case's outcome would have to be for `seen` to pass, if `seen` can be an answer at all.
pub fn answer(check: &Behaviour, case: &Case, seen: &Observation) -> Option<Expect> {
    match (&check.style, &seen.ending) {
        (Style::Run(run), Ending::Exited(_)) => output(run, case, seen).map(Expect::Text),
        (Style::Call(call), Ending::Threw(thrown))
            if is_past_setup(case, seen) && (call.syntax.is_deliberate)(thrown) =>
        {
            Some(Expect::Throws(thrown.name.clone()))
        }
        (Style::Call(call), Ending::Returned(_)) if call.prints => {
            Some(Expect::Text(printed_by_call(seen)))
        }
        (Style::Call(_), Ending::Returned(value)) => Some(Expect::Value(value.clone())),
        _ => None,
    }
}

/// Why `seen` cannot be an answer.
pub fn explain_unanswered(
    check: &Behaviour,
    case: &Case,
    seen: &Observation,
    project: &Project<'_>,
    unit: &FileSet,
) -> Finding {
    let finding = match (&check.style, &seen.ending) {
        (Style::Run(run), Ending::Exited(_)) => no_output_file(run, seen, false),
        _ => endings::explain(&Scene {
            check,
            case,
            seen,
            project,
            unit,
        }),
    };
    Finding {
        given: given(check, case),
        ..finding
    }
}

fn flaw(
    check: &Behaviour,
    comparison: &Comparison,
    case: &Case,
    seen: &Observation,
) -> Option<Flaw> {
    let unless = |right: bool, flaw: Flaw| (!right).then_some(flaw);
    match (&check.style, &case.expect, &seen.ending) {
        (Style::Run(run), expect, ending) => {
            let expected = if let Some(Expect::Text(text)) = expect {
                text.as_str()
            } else {
                ""
            };
            let ended_well = match case.exit.unwrap_or(run.exit) {
                ExitRule::Any => true,
                ExitRule::Status(status) => *ending == Ending::Exited(status),
            };
            let answer = match output(run, case, seen) {
                None => Some(Flaw::NoAnswer),
                Some(actual) => unless(
                    run.checker.is_some() || comparison.matches(expected, &actual),
                    Flaw::Answer,
                ),
            };
            // Where the ending is free, a crash is still the best account of a missing answer.
            let crashed_first = answer.is_some()
                && !matches!(ending, Ending::Exited(_))
                && !has_begun_answer(comparison, expected, run, case, seen);
            unless(ended_well && !crashed_first, Flaw::Ending)
                .or(answer)
                .or(unless(
                    !run.silent || seen.stdout.is_empty(),
                    Flaw::NotSilent,
                ))
        }
        (_, Some(Expect::Throws(name)), Ending::Threw(thrown)) => {
            unless(is_past_setup(case, seen) && thrown.is(name), Flaw::Ending)
        }
        (_, Some(Expect::Throws(_)), Ending::Returned(_)) => Some(Flaw::Answer),
        (_, Some(Expect::Text(expected)), Ending::Returned(_)) => unless(
            comparison.matches(expected, &printed_by_call(seen)),
            Flaw::Answer,
        ),
        (_, Some(Expect::Value(expected)), Ending::Returned(value)) => {
            unless(comparison.same_value(expected, value), Flaw::Answer)
        }
        _ => Some(Flaw::Ending),
    }
}

/// Whether the program printed as many of the lines that count as are wanted, right or wrong.
fn has_begun_answer(
    comparison: &Comparison,
    expected: &str,
    run: &RunStyle,
    case: &Case,
    seen: &Observation,
) -> bool {
    output(run, case, seen)
        .is_some_and(|actual| comparison.lines(&actual).len() >= comparison.lines(expected).len())
}

pub(super) fn is_past_setup(case: &Case, seen: &Observation) -> bool {
    seen.statements_at.len() >= case.script.statements.len()
}

/// The text that a run check compares.
pub fn output(run: &RunStyle, case: &Case, seen: &Observation) -> Option<String> {
    let text = match (&run.output_file, &seen.output_file) {
        (None, _) => on_screen(run.echo, case, seen),
        (Some(_), CollectedFile::File(bytes)) => text::from_output(bytes),
        (Some(_), _) => return None,
    };
    Some(if cfg!(windows) {
        text.replace("\r\n", "\n")
    } else {
        text
    })
}

fn on_screen(echo: Echo, case: &Case, seen: &Observation) -> String {
    let (mut screen, mut shown) = (Vec::new(), 0);
    for (at, line) in seen
        .typed_at
        .iter()
        .zip(case.input.lines())
        .filter(|_| echo != Echo::None)
    {
        screen.extend(seen.stdout.get(shown..*at).unwrap_or_default());
        shown = shown.max(*at);
        if echo == Echo::Typed {
            screen.extend(line.bytes().chain([b'\n']));
        } else if screen.last().is_some_and(|last| *last != b'\n') {
            screen.push(b'\n');
        }
    }
    screen.extend(seen.stdout.get(shown..).unwrap_or_default());
    text::from_output(&screen)
}

fn printed_by_call(seen: &Observation) -> String {
    text::from_output(
        seen.stdout
            .get(seen.statements_at.last().copied().unwrap_or(0)..)
            .unwrap_or_default(),
    )
}

pub fn judge(
    check: &Behaviour,
    reading: &Reading,
    project: &Project<'_>,
    unit: &FileSet,
) -> Verdict {
    let cases = || check.cases.iter().zip(&reading.trials);
    let failures = || {
        cases().filter_map(|(case, trial)| {
            Some((case, &*trial.as_ref().filter(|trial| !trial.passed)?.seen))
        })
    };
    let tally = Tally {
        total: check.cases.len(),
        passed: reading
            .trials
            .iter()
            .flatten()
            .filter(|trial| trial.passed)
            .count(),
        skipped: reading
            .trials
            .iter()
            .filter(|trial| trial.is_none())
            .count(),
        hidden: check.cases.iter().filter(|case| case.hidden).count(),
    };
    let smallest = |hidden: bool| {
        let failed = cases().filter_map(|(case, trial)| {
            Some((case, trial.as_ref().filter(|trial| !trial.passed)?))
        });
        let (case, trial) = failed
            .filter(|(case, _)| case.hidden == hidden)
            .min_by_key(|(case, _)| size(case))?;
        explain(check, case, reading.shift, trial, project, unit)
    };
    let (public, hidden) = (smallest(false), smallest(true));
    let only_hidden = hidden.as_ref().map(|_| {
        Finding::new(ONLY_HIDDEN_FAILS).advising(Some(
            "Look for inputs that the visible cases leave out.".to_owned(),
        ))
    });
    let mut verdict = Verdict {
        outcome: Outcome::Judged {
            right: tally.passed,
            of: tally.total,
        },
        cases: Some(tally),
        cause_is_known: failures().all(|(case, seen)| is_mechanical(check, case, seen)),
        findings: Vec::from_iter(public.or(only_hidden)),
        hidden,
        ..Verdict::default()
    };

    let mut loose = check.comparison.clone();
    loose.loosely = true;
    if failures().next().is_some()
        && loose.selects()
        && failures().all(|(case, seen)| flaw(check, &loose, case, seen).is_none())
    {
        verdict
            .flags
            .push("The wanted text is there, but on lines that hold other words too.".to_owned());
    }
    if failures().any(|(case, seen)| !is_past_setup(case, seen)) {
        verdict.flags.push(
            "The object could not be set up, so the method itself was not tested on every case."
                .to_owned(),
        );
    }
    if failures().any(|(_, seen)| seen.ending == Ending::Stopped(Limit::Crowded)) {
        verdict
            .flags
            .push("A case timed out twice, but the machine may have been too busy.".to_owned());
    }
    verdict
}

/// Whether a case failed before there was an answer to get wrong, or only in how that is written.
fn is_mechanical(check: &Behaviour, case: &Case, seen: &Observation) -> bool {
    match (&check.style, &seen.ending) {
        (_, Ending::Missing(_)) => true,
        (Style::Run(run), _) => output(run, case, seen).is_none_or(|text| {
            let bare = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
            text.is_empty()
                || matches!(&case.expect, Some(Expect::Text(expected)) if bare(expected) == bare(&text))
        }),
        (Style::Call(_), _) => !is_past_setup(case, seen),
    }
}

fn size(case: &Case) -> usize {
    let statements = case
        .script
        .statements
        .iter()
        .map(|statement| &statement.text);
    case.input.len()
        + case
            .files
            .values()
            .chain(case.args.iter().flatten())
            .chain(statements)
            .map(String::len)
            .sum::<usize>()
}

/// What is wrong with one case, if anything.
pub fn explain(
    check: &Behaviour,
    case: &Case,
    shift: i32,
    trial: &Trial,
    project: &Project<'_>,
    unit: &FileSet,
) -> Option<Finding> {
    let case = &Case {
        script: check.shifted_script(case, shift),
        ..case.clone()
    };
    let seen = &*trial.seen;
    if let (Some(objection), Style::Run(run)) = (&trial.objection, &check.style) {
        let text = text::excerpt(&output(run, case, seen).unwrap_or_default(), 8);
        let printed = vec![Block {
            label: "Your answer".to_owned(),
            text,
        }];
        let message = format!(
            "The answer is not right{}{objection}",
            if objection.is_empty() { "." } else { ": " }
        );
        return Some(Finding {
            given: given(check, case),
            printed,
            ..Finding::new(message)
        });
    }
    let flaw = flaw(check, &check.comparison, case, seen)?;
    let language = project.language.advice();
    let stdout = language.mask_addresses(&text::from_output(&seen.stdout));
    let mut finding = match (flaw, &check.style, &case.expect) {
        (Flaw::Ending, ..) => endings::explain(&Scene {
            check,
            case,
            seen,
            project,
            unit,
        }),
        (Flaw::NoAnswer, Style::Run(run), expect) => no_output_file(
            run,
            seen,
            matches!(expect, Some(Expect::Text(expected)) if check.comparison.matches(expected, &stdout)),
        ),
        (Flaw::NotSilent, ..) => Finding::new(
            "The answer is right, but the program also printed something.",
        )
        .advising(Some(
            "Remove prompts and debugging lines: this program must print nothing.".to_owned(),
        )),
        (_, Style::Run(run), Some(Expect::Text(expected))) => {
            let actual = output(run, case, seen).unwrap_or_default();
            wrong_text(
                run.output_file.as_deref().unwrap_or("The output"),
                expected,
                &actual,
                check,
                language,
            )
        }
        (_, _, Some(Expect::Text(expected))) => wrong_text(
            &format!("What {} printed", case.script.call()),
            expected,
            &printed_by_call(seen),
            check,
            language,
        ),
        _ => wrong_value(check, case, &seen.ending, language),
    };
    finding.given = given(check, case);
    let shows_stdout = match &check.style {
        Style::Run(run) => flaw != Flaw::Answer || run.output_file.is_some(),
        Style::Call(_) => seen.ending == Ending::Stopped(Limit::Output),
    };
    let stderr = advice::own_stderr(&text::from_output(&seen.stderr), project, unit);
    for (label, text) in [
        (
            "It printed",
            if shows_stdout { stdout } else { String::new() },
        ),
        ("On stderr it printed", stderr),
    ] {
        if !text.is_empty() {
            let blank = format!(
                "(only white space: {})",
                diff::visible(&text::clip(&text, 20)).replace('\n', "↵")
            );
            finding.printed.push(Block {
                label: label.to_owned(),
                text: if text.trim().is_empty() {
                    blank
                } else {
                    text::excerpt(&text, 8)
                },
            });
        }
    }
    Some(finding)
}

/// The case, as the student would enter it.
pub fn given(check: &Behaviour, case: &Case) -> Vec<Block> {
    let (args, input_file) = match &check.style {
        Style::Run(run) => (
            case.args.as_ref().unwrap_or(&run.args).as_slice(),
            run.input_file.as_deref(),
        ),
        Style::Call(_) => (&[][..], None),
    };
    let quoted = |argument: &String| {
        if argument.is_empty() || argument.contains(' ') {
            format!("{argument:?}")
        } else {
            argument.clone()
        }
    };
    let setup = match &check.style {
        Style::Run(_) => String::new(),
        Style::Call(call) => (call.syntax.show_setup)(case.script.setup()),
    };
    // Many short lines are far easier to take in side by side.
    let lines: Vec<&str> = case.input.lines().collect();
    let is_column = lines.len() > 3
        && lines
            .iter()
            .all(|line| (1..=12).contains(&line.len()) && !line.contains(' '));
    let input_label = input_file.unwrap_or("Input");
    let mut blocks = vec![
        ("Case".to_owned(), case.name.clone().unwrap_or_default()),
        (
            "Arguments".to_owned(),
            args.iter().map(quoted).collect::<Vec<_>>().join(" "),
        ),
        ("Set-up".to_owned(), setup),
        if is_column {
            (format!("{input_label} (one to a line)"), lines.join(" "))
        } else {
            (input_label.to_owned(), case.input.clone())
        },
    ];
    blocks.extend(case.files.clone());
    blocks
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| Block {
            label: text::one_line(&label),
            text: text::excerpt(&text, 20),
        })
        .collect()
}

fn no_output_file(run: &RunStyle, seen: &Observation, printed_the_answer: bool) -> Finding {
    let name = run.output_file.as_deref().unwrap_or_default();
    match seen.output_file {
        CollectedFile::TooLarge => Finding::new(format!("{name} is far too large."))
            .advising(Some("Look for a loop that never stops writing.".to_owned())),
        CollectedFile::Irregular => {
            Finding::new(format!("{name} is not an ordinary, readable file."))
        }
        _ => Finding::new(format!("The program did not write {name}.")).advising(
            match seen.other_files.first() {
                Some(other) => Some(format!(
                    "It wrote {other}. The name must be exactly {name}, with no folder before it."
                )),
                None => printed_the_answer.then(|| {
                    format!(
                        "It printed the right answer on the screen. Write it to {name} instead."
                    )
                }),
            },
        ),
    }
}

fn wrong_text(
    subject: &str,
    expected: &str,
    actual: &str,
    check: &Behaviour,
    language: &dyn Advice,
) -> Finding {
    let shown = language.mask_addresses(actual);
    let to_file = matches!(&check.style, Style::Run(run) if run.output_file.is_some());
    let mut finding = if actual.is_empty() {
        let advice = if to_file {
            language.advise(&Symptom::EmptyOutputFile)
        } else {
            None
        };
        Finding::new(format!("{subject} is empty.")).advising(advice)
    } else {
        Finding::new(format!("{subject} is not what was expected.")).advising(advice::on_text(
            expected,
            &shown,
            &check.comparison,
            language,
        ))
    };
    finding.diff = diff::between(expected, &shown, &check.comparison);
    finding
}

fn wrong_value(check: &Behaviour, case: &Case, ending: &Ending, language: &dyn Advice) -> Finding {
    let call = case.script.call();
    let Ending::Returned(actual) = ending else {
        return Finding::new(format!("{call} did not return."));
    };
    let shown = |value: &Value| text::clip(&language.mask_addresses(&check.show_value(value)), 200);
    match (&case.expect, actual) {
        (Some(Expect::Value(Value::Text(expected))), Value::Text(actual))
            if expected.contains('\n') || expected.len() > 40 =>
        {
            wrong_text(
                &format!("What {call} returned"),
                expected,
                actual,
                check,
                language,
            )
        }
        (Some(Expect::Value(expected)), _) => {
            let order = if check.comparison.mode == Mode::AnyOrder {
                " in any order"
            } else {
                ""
            };
            Finding::new(format!(
                "{call} returned {}, expected {}{order}",
                shown(actual),
                shown(expected)
            ))
            .advising(advice::on_value(expected, actual, check, language))
        }
        (Some(Expect::Throws(name)), Value::Void) => {
            Finding::new(format!("{call} ended normally, but should throw {name}"))
        }
        (Some(Expect::Throws(name)), _) => Finding::new(format!(
            "{call} returned {}, but should throw {name}",
            shown(actual)
        )),
        _ => Finding::new(format!("{call} returned {}", shown(actual))),
    }
}
