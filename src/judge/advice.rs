//! Plain sentences for the usual ways in which an answer is nearly right.

use crate::compare::answer::{Comparison, Mode};
use crate::compare::number::Tolerance;
use crate::languages::advice::{Advice, Symptom};
use crate::model::value::Value;
use crate::rubric::Behaviour;
use crate::submission::project::{FileSet, Project};
use crate::support::text;

const MAX_WORD_CHARS: usize = 40;
const MAX_ELEMENT_LIST_CHARS: usize = 80;
/// A returned list that is longer than this is not searched for missing and extra elements.
const MAX_COMPARED_ELEMENTS: usize = 999;

/// Returns the first explanation that fits the way in which `actual` differs from `expected`.
pub fn on_text(
    expected: &str,
    actual: &str,
    comparison: &Comparison,
    language: &dyn Advice,
) -> Option<String> {
    if without_white_space(expected) == without_white_space(actual) {
        let difference = white_space_difference(expected, actual);
        return Some(format!("Only white space differs: {difference}."));
    }
    if let Some(advice) = language.advise(&Symptom::WrongText { expected, actual }) {
        return Some(advice);
    }
    if let Some(advice) = difference_in_form(expected, actual, comparison) {
        return Some(advice.to_owned());
    }
    if has_digits_for_letters(expected.trim(), actual.trim())
        && let Some(advice) = language.advise(&Symptom::DigitsForLetters)
    {
        return Some(advice);
    }
    let compares_every_word = matches!(comparison.mode, Mode::Tokens | Mode::Numeric)
        && !comparison.has_patterns()
        && !comparison.contains;
    if compares_every_word {
        first_different_word(expected, actual, comparison)
    } else {
        None
    }
}

/// Returns an explanation of how the value that a call returned differs from the expected one.
pub fn on_value(
    expected: &Value,
    actual: &Value,
    rules: &Behaviour,
    language: &dyn Advice,
) -> Option<String> {
    match (expected.untyped(), actual.untyped()) {
        (
            Value::List(expected) | Value::Set(expected),
            Value::List(actual) | Value::Set(actual),
        ) if (1..=MAX_COMPARED_ELEMENTS).contains(&actual.len().max(expected.len()))
            && !actual.is_empty() =>
        {
            Some(list_difference(expected, actual, rules))
        }
        (Value::Text(expected), Value::Text(actual)) => {
            let actual = language.mask_addresses(actual);
            on_text(expected, &actual, &rules.comparison, language)
        }
        (Value::Float(expected), Value::Float(actual)) if expected.trunc() == *actual => {
            language.advise(&Symptom::DroppedFraction)
        }
        (_, Value::Void) => language.advise(&Symptom::ReturnedNothing),
        _ => None,
    }
}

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

/// Tries more lenient comparisons in turn, and names what the first one that passes overlooks.
fn difference_in_form(
    expected: &str,
    actual: &str,
    comparison: &Comparison,
) -> Option<&'static str> {
    let passes_with = |relax: fn(&mut Comparison)| {
        let mut relaxed = comparison.clone();
        // An exact comparison heeds none of the other settings.
        if relaxed.mode == Mode::Exact {
            relaxed.mode = Mode::Lines;
        }
        relax(&mut relaxed);
        relaxed.matches(expected, actual)
    };
    if passes_with(|relaxed| relaxed.ignore_case = true) {
        Some("Only letter case differs. Capital and small letters must match exactly.")
    } else if passes_with(ignore_spaces_and_blank_lines) {
        Some("Only white space differs: check the spaces and blank lines.")
    } else if passes_with(|relaxed| relaxed.mode = Mode::Numeric)
        && !passes_with(|relaxed| relaxed.mode = Mode::Tokens)
    {
        Some("The numbers are right but are written differently. Check the number of decimals.")
    } else if passes_with(allow_other_output) || contains_words(actual, expected.trim()) {
        Some(
            "The expected text is there, but so is other text. Remove prompts, labels and \
             debugging lines that were not asked for.",
        )
    } else if passes_with(|relaxed| relaxed.mode = Mode::AnyOrder) {
        Some("The lines are right but in the wrong order.")
    } else {
        None
    }
}

fn ignore_spaces_and_blank_lines(comparison: &mut Comparison) {
    comparison.ignore_spaces = true;
    comparison.ignore_blank_lines = true;
}

fn allow_other_output(comparison: &mut Comparison) {
    comparison.contains = true;
    comparison.anchored = false;
}

/// Returns whether `expected` is in `actual`, and is not part of a longer word or number there. A
/// text without letters does not count, since a wrong answer can have the right number in it.
fn contains_words(actual: &str, expected: &str) -> bool {
    let stands_alone = |start: usize| {
        let after = &actual[start + expected.len()..];
        let after = after.strip_prefix(['.', ',']).unwrap_or(after);
        !actual[..start].ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
    };
    expected.contains(char::is_alphabetic)
        && actual
            .match_indices(expected)
            .any(|(start, _)| stands_alone(start))
}

fn has_digits_for_letters(expected: &str, actual: &str) -> bool {
    let expects_letters = !expected.is_empty() && expected.chars().all(char::is_alphabetic);
    expects_letters && actual.len() > 1 && actual.bytes().all(|byte| byte.is_ascii_digit())
}

/// Names the difference between two texts that differ only in white space.
fn white_space_difference(expected: &str, actual: &str) -> &'static str {
    if expected.strip_suffix('\n') == Some(actual) {
        "the newline at the end is missing"
    } else if actual.strip_suffix('\n') == Some(expected) {
        "there is an extra newline at the end"
    } else if actual.replace("\r\n", "\n") == expected {
        "lines end in \\r\\n where they should end in \\n"
    } else if without_trailing_spaces(expected) == without_trailing_spaces(actual) {
        "the spaces at the end of a line are not the same"
    } else if non_blank_lines(expected) == non_blank_lines(actual) {
        "a blank line is missing or extra"
    } else if expected.contains('\t') != actual.contains('\t') {
        "tabs and spaces are mixed up"
    } else if non_blank_lines(expected).len() != non_blank_lines(actual).len() {
        "the line breaks are in other places"
    } else {
        "a space is missing or extra"
    }
}

fn without_white_space(text: &str) -> String {
    text.split_whitespace().collect()
}

fn without_trailing_spaces(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    lines.join("\n")
}

fn non_blank_lines(text: &str) -> Vec<&str> {
    let lines = text.lines().map(str::trim_end);
    lines.filter(|line| !line.is_empty()).collect()
}

fn first_different_word(expected: &str, actual: &str, comparison: &Comparison) -> Option<String> {
    let expected = compared_words(expected, comparison);
    let actual = compared_words(actual, comparison);
    let equal_count = expected
        .chunks(1)
        .zip(actual.chunks(1))
        .take_while(|(expected, actual)| comparison.same_tokens(expected, actual))
        .count();
    if equal_count == expected.len().max(actual.len()) {
        return None;
    }
    let difference = format!(
        "The first difference is {} where {} should be.",
        show_word(actual.get(equal_count)),
        show_word(expected.get(equal_count))
    );
    if comparison.mode == Mode::Numeric {
        let Tolerance { absolute, relative } = comparison.tolerance;
        let share = if relative > 0.0 {
            format!(", or by {relative} times their size")
        } else {
            String::new()
        };
        Some(format!(
            "{difference} Numbers may be off by {absolute}{share}."
        ))
    } else if expected.len() > 1 {
        Some(difference)
    } else {
        // With a single word expected, the diff already says as much.
        None
    }
}

fn compared_words(text: &str, comparison: &Comparison) -> Vec<String> {
    let lines = comparison.lines(text);
    lines.into_iter().flat_map(|line| line.tokens).collect()
}

fn show_word(word: Option<&String>) -> String {
    match word {
        Some(word) => format!("`{}`", text::clip(word, MAX_WORD_CHARS)),
        None => "the end".to_owned(),
    }
}

fn list_difference(expected: &[Value], actual: &[Value], rules: &Behaviour) -> String {
    let lacking = show_elements(&rules.comparison.unmatched(expected, actual), rules);
    let extra = show_elements(&rules.comparison.unmatched(actual, expected), rules);
    match (lacking.is_empty(), extra.is_empty()) {
        (true, true) => "The elements are right but in the wrong order.".to_owned(),
        (false, true) => format!("It lacks {lacking}."),
        (true, false) => format!("It should not hold {extra}."),
        (false, false) => format!("It lacks {lacking}, and should not hold {extra}."),
    }
}

fn show_elements(elements: &[&Value], rules: &Behaviour) -> String {
    let mut shown: Vec<String> = elements
        .iter()
        .map(|element| rules.show_value(element))
        .collect();
    shown.dedup();
    text::clip(&text::list(shown, "and"), MAX_ELEMENT_LIST_CHARS)
}
