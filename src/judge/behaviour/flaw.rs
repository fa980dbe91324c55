//! Decides whether one run of a case is right.

use crate::compare::answer::Comparison;
use crate::judge::CaseRun;
use crate::languages::mending::SET_ASIDE_MARK;
use crate::model::observation::Ending;
use crate::rubric::{Answer, ExitRule, Invocation, RunRules};

/// How a case went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// The code crashed, hung, or ended in another way than it should.
    WrongEnding,
    /// It leaked memory, or made a bad access.
    MemoryError,
    /// The output file is missing or unusable.
    NoOutputFile,
    WrongAnswer,
    /// The answer is right, but a program that must be silent printed something.
    NotSilent,
}

/// Returns `None` if `run` gives the `answer`, by `comparison`.
pub fn find_flaw(run: CaseRun<'_>, answer: &Answer, comparison: &Comparison) -> Option<Flaw> {
    match &run.rules.invocation {
        Invocation::Run(rules) => flaw_of_program(run, rules, answer, comparison),
        Invocation::Call(_) => flaw_of_call(run, answer, comparison),
    }
}

fn flaw_of_program(
    run: CaseRun<'_>,
    rules: &RunRules,
    answer: &Answer,
    comparison: &Comparison,
) -> Option<Flaw> {
    if run.observation.memory_error.is_some() {
        return Some(Flaw::MemoryError);
    }
    let ending = &run.observation.ending;
    // A program that was stopped has not been checked to its end.
    if rules.memcheck && run.observation.was_stopped() {
        return Some(Flaw::WrongEnding);
    }
    if let ExitRule::Status(status) = run.case.exit.unwrap_or(rules.exit)
        && *ending != Ending::Exited(status)
    {
        return Some(Flaw::WrongEnding);
    }
    // Even where any ending is allowed, a crash is the best account of an answer that is cut short.
    let was_cut_off = !matches!(ending, Ending::Exited(_));
    let Some(output) = run.output() else {
        return Some(if was_cut_off {
            Flaw::WrongEnding
        } else {
            Flaw::NoOutputFile
        });
    };
    let expected = answer.as_text().unwrap_or_default();
    let is_right = || match answer {
        Answer::Bytes(bytes) => run.output_bytes() == Some(bytes),
        _ => comparison.matches(expected, &output),
    };
    if rules.checker.is_none() && !is_right() {
        let crashed_first =
            was_cut_off && comparison.lines(&output).len() < comparison.lines(expected).len();
        return Some(if crashed_first {
            Flaw::WrongEnding
        } else {
            Flaw::WrongAnswer
        });
    }
    if rules.silent && !run.observation.stdout.is_empty() {
        return Some(Flaw::NotSilent);
    }
    None
}

fn flaw_of_call(run: CaseRun<'_>, answer: &Answer, comparison: &Comparison) -> Option<Flaw> {
    // A method that was set aside gives no answer, even where what it throws is caught or expected.
    if String::from_utf8_lossy(&run.observation.stderr).contains(SET_ASIDE_MARK) {
        return Some(Flaw::WrongEnding);
    }
    let returned = match (&run.observation.ending, answer) {
        (Ending::Returned(value), _) => value,
        (Ending::Threw(thrown), Answer::Throws(wanted))
            if run.is_past_setup() && thrown.is(&wanted.name) =>
        {
            let mut messages = wanted.message.iter();
            let says_it = messages.all(|message| comparison.matches(message, &thrown.message));
            return (!says_it).then_some(Flaw::WrongEnding);
        }
        _ => return Some(Flaw::WrongEnding),
    };
    let is_right = match answer {
        Answer::Text(expected) => comparison.matches(expected, &run.output().unwrap_or_default()),
        Answer::Value(expected) => comparison.same_value(expected, returned),
        Answer::Bytes(_) | Answer::Throws(_) | Answer::LeftToChecker => false,
    };
    if is_right {
        None
    } else {
        Some(Flaw::WrongAnswer)
    }
}
