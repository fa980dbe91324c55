//! The advice on answers that are nearly right.

use super::{assert_rows, ended_in_statement, judge_cases, printed, rubric_with};
use crate::model::observation::{CollectedFile, Ending, Observation};
use crate::model::value::Value;

const NONE: &str = "(no advice)";

/// Returns the advice on a check's one case, which must fail.
fn advice_on(language: &str, check: &str, observation: Observation) -> String {
    let verdict = judge_cases(&rubric_with(language, check), &[], vec![observation]);
    assert!(!verdict.is_passed(), "{check}");
    verdict.findings[0].advice.as_deref().unwrap_or(NONE).into()
}

fn advice_on_output(language: &str, mode: &str, expected: &str, actual: &str) -> String {
    let check = format!("kind = 'run'\ncompare = '{mode}'\ncases = [{{ expect = {expected:?} }}]");
    advice_on(language, &check, printed(actual))
}

#[test]
fn white_space() {
    let rows = [
        ("a\n", "a", "the newline at the end is missing."),
        ("a", "a\n", "there is an extra newline at the end."),
        (
            "a\nb\n",
            "a \nb\n",
            "the spaces at the end of a line are not the same.",
        ),
        ("a\nb\n", "a\n\nb\n", "a blank line is missing or extra."),
        ("a b\n", "a\tb\n", "tabs and spaces are mixed up."),
        ("a b\n", "a\nb\n", "the line breaks are in other places."),
        ("a b\n", "ab\n", "a space is missing or extra."),
    ];
    assert_rows(rows.map(|(expected, actual, difference)| {
        let advice = advice_on_output("c", "exact", expected, actual);
        (advice.replace("Only white space differs:", ""), difference)
    }));
}

#[test]
fn part_of_a_longer_word_or_number_is_not_the_expected_text() {
    for (expected, actual) in [
        ("Owed: 1", "Coin: Owed: 10"),
        ("Owed: 1", "Owed: 1.5"),
        ("valid", "invalid"),
    ] {
        let advice = advice_on_output("python", "lines", expected, actual);
        assert!(!advice.contains("is there"), "{actual}: {advice}");
    }
}

#[test]
fn a_prompt_on_the_answers_line_is_not_a_matter_of_decimals() {
    let check = "kind = 'run'\ncontains = true\ncases = [{ expect = 'Owed: 1' }]";
    let advice = advice_on("python", check, printed("Coin: Owed: 1"));
    assert!(advice.contains("so is other text"), "{advice}");
}

#[test]
fn a_line_that_select_drops_is_not_a_matter_of_white_space() {
    let check = "kind = 'run'\nselect = 'Owed: \\d+'\ncases = [{ expect = 'Owed: 1' }]";
    let advice = advice_on("python", check, printed("Coin: Owed: 1"));
    assert!(advice.contains("so is other text"), "{advice}");
}

#[test]
fn nearly_right_text() {
    let letter_case = "Only letter case differs. Capital and small letters must match exactly.";
    let other_text = "The expected text is there, but so is other text. Remove prompts, labels and
        debugging lines that were not asked for.";
    let rows = [
        ("lines", "Yes", "yes", letter_case),
        ("exact", "Yes", "yes", letter_case),
        (
            "lines",
            "2.50",
            "2.5",
            "The numbers are right but are written differently. Check the number of decimals.",
        ),
        ("lines", "3", "Enter a number\n3", other_text),
        ("lines", "yes", "Answer=yes", other_text),
        ("lines", "3", "13", NONE),
        (
            "lines",
            "a\nb",
            "b\na",
            "The lines are right but in the wrong order.",
        ),
        (
            "tokens",
            "1 2 3",
            "1 5 3",
            "The first difference is `5` where `2` should be.",
        ),
        (
            "tokens",
            "1 2 3",
            "1 2",
            "The first difference is the end where `3` should be.",
        ),
        ("tokens", "1", "2", NONE),
        (
            "numeric",
            "1",
            "2",
            "The first difference is `2` where `1` should be. Numbers may be off by 0.000001.",
        ),
    ];
    assert_rows(rows.map(|(mode, expected, actual, advice)| {
        (advice_on_output("c", mode, expected, actual), advice)
    }));
}

#[test]
fn advice_in_javas_terms_is_only_for_java() {
    let advice_in = |language: &str| {
        let to_file = "kind = 'run'\noutput_file = 'out.txt'\ncases = [{ expect = '3' }]";
        let empty_file = Observation {
            output_file: CollectedFile::File(Vec::new()),
            ..printed("")
        };
        [
            advice_on_output(language, "lines", "ab", "9798"),
            advice_on_output(language, "lines", "[1, 2]", "[I@1b6d3586"),
            advice_on(language, to_file, empty_file),
        ]
    };
    let for_java = [
        "Those look like character codes. Arithmetic on a char gives an int: cast it back with
         (char).",
        "Text such as Name@… is how Java shows an array, or an object with no
         `public String toString()` of its own.",
        "Nothing closes the writer. Call close() on it when you are done, or what you
         wrote is lost.",
    ];
    assert_rows(advice_in("java").into_iter().zip(for_java));
    let for_python =
        "Those look like character codes. `chr()` turns a code back into its character.";
    assert_eq!(advice_in("python"), [for_python, NONE, NONE]);
    assert_eq!(advice_in("c"), [NONE; 3]);
}

#[test]
fn nearly_right_values() {
    let list = |numbers: &[i64]| Value::List(numbers.iter().copied().map(Value::Int).collect());
    let rows = [
        (
            "[1, 2]",
            list(&[2, 1]),
            "The elements are right but in the wrong order.",
        ),
        ("[1, 2, 3]", list(&[1]), "It lacks 2 and 3."),
        ("[1]", list(&[1, 5, 5]), "It should not hold 5."),
        (
            "[1, 2]",
            list(&[1, 5]),
            "It lacks 2, and should not hold 5.",
        ),
        ("[1, 2]", list(&[]), NONE),
        (
            "'Yes'",
            Value::Text("yes".to_owned()),
            "Only letter case differs. Capital and small letters must match exactly.",
        ),
        (
            "2.5",
            Value::Float(2.0),
            "The fraction is lost. Dividing one int by another drops it, and so does a cast to int.",
        ),
        ("2.5", Value::Float(3.0), NONE),
        (
            "2",
            Value::Void,
            "The method is `void`. It must return its result, not print it.",
        ),
    ];
    assert_rows(rows.map(|(expected, actual, advice)| {
        let check = format!("kind = 'call'\ncases = [{{ call = 'Box.f()', expect = {expected} }}]");
        let observation = ended_in_statement(1, Ending::Returned(actual));
        (advice_on("java", &check, observation), advice)
    }));
}
