//! Plain sentences for the usual ways in which an answer is nearly right.

use std::sync::LazyLock;

use regex::Regex;

use crate::compare::answer::{Comparison, Mode};
use crate::model::observation::Value;
use crate::submission::project::{Project, Unit};
use crate::support::text;

const IDENTITY: &str = "@…";

/// Blanks the number in `Name@1b6d3586`, which differs from run to run.
pub fn without_identities(text: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([0-9A-Za-z_;])@[0-9a-f]{5,8}").expect("the pattern is fixed")
    });
    if text.contains('@') {
        NUMBER
            .replace_all(text, format!("${{1}}{IDENTITY}"))
            .into_owned()
    } else {
        text.to_owned()
    }
}

/// What the program wrote to stderr, without stack frames other than the student's.
pub fn own_stderr(stderr: &str, project: &Project<'_>, unit: &Unit) -> String {
    let is_foreign = |line: &str| {
        let frame = line
            .strip_prefix("\tat ")
            .and_then(|frame| frame.rsplit_once('('));
        let is_own = |(method, file): (&str, &str)| {
            !method.starts_with("grader.")
                && !method.starts_with("java")
                && project
                    .file_compiled_as(unit, file.split(':').next().unwrap_or_default())
                    .is_some()
        };
        line.starts_with("\t... ") || line.starts_with("\tat ") && !frame.is_some_and(is_own)
    };
    without_identities(
        &stderr
            .lines()
            .filter(|line| !is_foreign(line))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

pub fn on_text(expected: &str, actual: &str, comparison: &Comparison) -> Option<String> {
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
    } else if actual.contains(IDENTITY) && !expected.contains('@') {
        "Text such as Name@… is how Java shows an array, or an object with no `public String toString()` of its own."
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
    {
        "Those look like character codes. Arithmetic on a char gives an int: cast it back with (char)."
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

pub fn on_value(expected: &Value, actual: &Value, comparison: &Comparison) -> Option<String> {
    match (expected, actual) {
        (Value::List(wanted), Value::List(found)) if !found.is_empty() && found.len() < 1000 => {
            let some = |items: Vec<&Value>| {
                let mut shown: Vec<String> = items.iter().map(ToString::to_string).collect();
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
        (Value::Text(wanted), Value::Text(found)) => {
            on_text(wanted, &without_identities(found), comparison)
        }
        (Value::Float(wanted), Value::Float(found)) if wanted.trunc() == *found => Some(
            "Dividing one int by another drops the fraction. Make one of them a double.".to_owned(),
        ),
        (_, Value::Void) => {
            Some("The method is `void`. It must return its result, not print it.".to_owned())
        }
        _ => None,
    }
}
