//! Finds the reasons for a person to look at how a check's cases came out.

use super::flaw::find_flaw;
use super::{Failure, IndexBaseAttempt};
use crate::compare::value::Mismatch;
use crate::judge::TestedCode;
use crate::model::observation::{Ending, Thrown};
use crate::rubric::{Answer, Behaviour};
use crate::support::limits::Limit;
use crate::support::text;

pub fn flags(
    rules: &Behaviour,
    attempt: &IndexBaseAttempt,
    failures: &[Failure<'_>],
    code: TestedCode<'_>,
) -> Vec<String> {
    let mut flags = close_calls(rules, failures, code);
    flags.extend(
        failures
            .iter()
            .find_map(|failure| why_not_comparable(failure, code)),
    );
    if attempt.count(|result| result.varies) > 0 {
        flags.push(
            "A case came out differently when it was run again, so luck may decide this mark."
                .to_owned(),
        );
    }
    let shift = attempt.index_shift;
    if shift.is_guess {
        let positions = (0..64).filter(|position| shift.applies_to(*position));
        let positions = text::list(positions.map(|position| (position + 1).to_string()), "and");
        flags.push(format!(
            "It passes only if no argument but number {positions} is an index. Say which are with `index_args`."
        ));
    }
    flags
}

/// Returns why a returned value could not be held against the answer, if that is how a case failed.
pub fn why_not_comparable(failure: &Failure<'_>, code: TestedCode<'_>) -> Option<String> {
    let (Answer::Value(expected), Ending::Returned(actual)) =
        (&failure.prepared.answer, &failure.run.observation.ending)
    else {
        return None;
    };
    // A program can make up names, so only those of its source are shown. Another could quote a
    // hidden case.
    let own_name = |class: &str| {
        code.project
            .class(class)
            .map_or("the result", |found| &found.class.name)
            .to_owned()
    };
    Some(
        match failure
            .run
            .rules
            .comparison
            .compare_values(expected, actual)
            .err()?
        {
            Mismatch::Different => return None,
            // The student has the class that is wanted, and returned another.
            Mismatch::OtherClass { expected, .. } if code.project.class(&expected).is_some() => {
                return None;
            }
            Mismatch::OtherClass { actual: class, .. } | Mismatch::OtherFields { class } => {
                format!(
                    "The fields of {} cannot be matched with those of the model answer's class, so the \
             result could not be compared.",
                    own_name(&class)
                )
            }
            Mismatch::TooLarge => "The result is too large to compare.".to_owned(),
        },
    )
}

pub fn doubt_about_crash(thrown: &Thrown, is_hidden: bool, code: TestedCode<'_>) -> Option<String> {
    let mut shown = thrown.clone();
    // The message could quote a hidden case.
    if is_hidden {
        "in a hidden case".clone_into(&mut shown.message);
    }
    code.project.language.advice().doubt_about_crash(&shown)
}

/// Returns the reasons to think that these failures are not all the student's own.
fn close_calls(rules: &Behaviour, failures: &[Failure<'_>], code: TestedCode<'_>) -> Vec<String> {
    let mut flags = Vec::new();
    if !failures.is_empty() && rules.comparison.has_patterns() {
        let mut loose = rules.comparison.clone();
        loose.selects_from_any_line = true;
        if failures
            .iter()
            .all(|failure| find_flaw(failure.run, &failure.prepared.answer, &loose).is_none())
        {
            flags.push("The wanted text is there, but on lines that hold other words too.");
        }
    }
    if failures.iter().any(|failure| !failure.run.began_work()) {
        flags.push("An earlier statement of a case failed, so its last call was not tested.");
    }
    if failures
        .iter()
        .any(|failure| failure.run.observation.ending == Ending::Stopped(Limit::Crowded))
    {
        flags.push("A case timed out twice, but the machine may have been too busy.");
    }
    let doubt = failures.iter().find_map(|failure| {
        let observation = failure.run.observation;
        let crash = match &observation.ending {
            Ending::Threw(thrown) => Some(thrown),
            Ending::Missing(_) => None,
            _ => return None,
        };
        let mut all = crash.into_iter().chain(&observation.skipped_on_loading);
        all.find_map(|thrown| doubt_about_crash(thrown, failure.run.case.hidden, code))
    });
    let doubt = doubt.map(|doubt| text::one_line(&doubt));
    flags.into_iter().map(str::to_owned).chain(doubt).collect()
}
