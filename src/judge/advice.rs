//! Plain sentences for the usual ways in which an answer is nearly right.

use crate::compare::answer::{Comparison, Mode};
use crate::languages::advice::{Advice, Symptom};
use crate::model::observation::Value;
use crate::rubric::Behaviour;
use crate::submission::project::{FileSet, Project};
use crate::support::text;

/// Returns what the program wrote to stderr, without stack frames other than the student's.
pub fn own_stderr(stderr: &str, project: &Project<'_>, files: &FileSet) -> String {
    let advice = project.language.advice();
    let is_submitted = |name: &str| project.file_built_as(files, name).is_some();
    let own_lines: Vec<&str> = stderr
        .lines()
        .filter(|line| !advice.is_foreign_frame(line, &is_submitted))
        .collect();
    advice.mask_addresses(&own_lines.join("\n"))
}

pub fn on_text(
    expected: &str,
    actual: &str,
    comparison: &Comparison,
    language: &dyn Advice,
) -> Option<String> {
    let passes_with = |change: fn(&mut Comparison)| {
        let mut relaxed = comparison.clone();
        if relaxed.mode == Mode::Exact {
            relaxed.mode = Mode::Lines;
        }
        change(&mut relaxed);
        relaxed.matches(expected, actual)
    };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let sentence = if squeezed(expected) == squeezed(actual) {
        return Some(format!(
            "Only white space differs: {}.",
            white_space(expected, actual)
        ));
    } else if let Some(advice) = language.advise(&Symptom::WrongText { expected, actual }) {
        return Some(advice);
    } else if passes_with(|relaxed| relaxed.ignore_case = true) {
        "Only letter case differs. Capital and small letters must match exactly."
    } else if passes_with(|relaxed| {
        (relaxed.ignore_spaces, relaxed.ignore_blank_lines) = (true, true)
    }) {
        "Only white space differs: check the spaces and blank lines."
    } else if passes_with(|relaxed| relaxed.mode = Mode::Numeric) {
        "The numbers are right but are written differently. Check the number of decimals."
    } else if passes_with(|relaxed| (relaxed.contains, relaxed.anchored) = (true, false))
        || actual.contains(expected.trim()) && expected.trim().contains(char::is_alphabetic)
    {
        "The expected text is there, but so is other text. Remove prompts, labels and debugging lines that were not asked for."
    } else if passes_with(|relaxed| relaxed.mode = Mode::AnyOrder) {
        "The lines are right but in the wrong order."
    } else if expected.trim().chars().all(char::is_alphabetic)
        && !expected.trim().is_empty()
        && actual.trim().chars().all(|c| c.is_ascii_digit())
        && actual.trim().len() > 1
        && let Some(advice) = language.advise(&Symptom::DigitsForLetters)
    {
        return Some(advice);
    } else if matches!(comparison.mode, Mode::Tokens | Mode::Numeric)
        && !comparison.selects()
        && !comparison.contains
    {
        return first_different_word(expected, actual, comparison);
    } else {
        return None;
    };
    Some(sentence.to_owned())
}

fn white_space(expected: &str, actual: &str) -> &'static str {
    let trimmed = |text: &str| {
        text.lines()
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let filled = |text: &str| {
        trimmed(text)
            .lines()
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };
    if expected.strip_suffix('\n') == Some(actual) {
        "the newline at the end is missing"
    } else if actual.strip_suffix('\n') == Some(expected) {
        "there is an extra newline at the end"
    } else if actual.replace("\r\n", "\n") == expected {
        "lines end in \\r\\n where they should end in \\n"
    } else if trimmed(expected) == trimmed(actual) {
        "the spaces at the end of a line are not the same"
    } else if filled(expected) == filled(actual) {
        "a blank line is missing or extra"
    } else if expected.contains('\t') != actual.contains('\t') {
        "tabs and spaces are mixed up"
    } else if filled(expected).lines().count() != filled(actual).lines().count() {
        "the line breaks are in other places"
    } else {
        "a space is missing or extra"
    }
}

fn first_different_word(expected: &str, actual: &str, comparison: &Comparison) -> Option<String> {
    let words = |text: &str| {
        comparison
            .lines(text)
            .into_iter()
            .flat_map(|line| line.tokens)
            .collect::<Vec<String>>()
    };
    let (wanted, found) = (words(expected), words(actual));
    let at = (0..wanted.len().max(found.len())).find(|at| {
        wanted
            .get(*at..=*at)
            .zip(found.get(*at..=*at))
            .is_none_or(|(a, b)| !comparison.same_tokens(a, b))
    })?;
    let shown = |words: &[String]| {
        words.get(at).map_or("the end".to_owned(), |word| {
            format!("`{}`", text::clip(word, 40))
        })
    };
    let within = if comparison.mode == Mode::Numeric {
        format!(" Numbers may be off by {}.", comparison.tolerance)
    } else {
        String::new()
    };
    (wanted.len() > 1 || !within.is_empty()).then(|| {
        format!(
            "The first difference is {} where {} should be.{within}",
            shown(&found),
            shown(&wanted)
        )
    })
}

pub fn on_value(
    expected: &Value,
    actual: &Value,
    check: &Behaviour,
    language: &dyn Advice,
) -> Option<String> {
    let comparison = &check.comparison;
    match (expected, actual) {
        (Value::List(wanted), Value::List(found)) if !found.is_empty() && found.len() < 1000 => {
            let some = |items: Vec<&Value>| {
                let mut shown: Vec<String> =
                    items.iter().map(|item| check.show_value(item)).collect();
                shown.dedup();
                text::clip(&text::list(shown, "and"), 80)
            };
            let (lacking, extra) = (
                some(comparison.unmatched(wanted, found)),
                some(comparison.unmatched(found, wanted)),
            );
            Some(match (lacking.is_empty(), extra.is_empty()) {
                (true, true) => "The elements are right but in the wrong order.".to_owned(),
                (false, true) => format!("It lacks {lacking}."),
                (true, false) => format!("It should not hold {extra}."),
                (false, false) => format!("It lacks {lacking}, and should not hold {extra}."),
            })
        }
        (Value::Text(wanted), Value::Text(found)) => on_text(
            wanted,
            &language.mask_addresses(found),
            comparison,
            language,
        ),
        (Value::Float(wanted), Value::Float(found)) if wanted.trunc() == *found => {
            language.advise(&Symptom::DroppedFraction)
        }
        (_, Value::Void) => language.advise(&Symptom::ReturnedNothing),
        _ => None,
    }
}
