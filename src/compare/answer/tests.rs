use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::model::value::Value;

const IGNORABLE: [Ignore; 3] = [Ignore::Case, Ignore::Spaces, Ignore::BlankLines];

fn by(mode: Mode) -> Comparison {
    Comparison::new(mode, None, &[], false)
}

fn selecting(mode: Mode, ignore: &[Ignore], contains: bool, patterns: &[&str]) -> Comparison {
    let mut comparison = Comparison::new(mode, None, ignore, contains);
    for pattern in patterns {
        comparison.select(pattern).unwrap();
    }
    comparison
}

#[track_caller]
fn check(comparison: &Comparison, expected: &str, passing: &[&str], failing: &[&str]) {
    for actual in passing {
        assert!(
            comparison.matches(expected, actual),
            "{actual:?} should pass"
        );
    }
    for actual in failing {
        assert!(
            !comparison.matches(expected, actual),
            "{actual:?} should fail"
        );
    }
}

#[test]
fn ignoring_spaces_keeps_the_freedom_of_tokens() {
    let comparison = Comparison::new(Mode::Tokens, None, &[Ignore::Spaces], false);
    check(
        &comparison,
        "red green",
        &["red\ngreen\n", "redgreen"],
        &["red"],
    );
}

#[test]
fn a_relative_tolerance_grows_with_the_expected_number() {
    let mut comparison = by(Mode::Numeric);
    comparison.tolerance = Tolerance::new(Some(0.0), Some(0.001));
    check(&comparison, "6.02e23", &["6.025e23"], &["6.03e23"]);
    check(&comparison, "1.6e-19", &["1.601e-19"], &["3.2e-19", "0"]);
}

#[test]
fn each_mode_forgives_only_what_it_says() {
    check(&by(Mode::Exact), "a\n", &["a\n"], &["a", "a \n", "a\r\n"]);
    check(
        &by(Mode::Lines),
        "true\n",
        &["true", "true\r\n", "true  \n\n"],
        &["True", " true", "\ntrue", "true\ntrue", ""],
    );
    check(&by(Mode::Lines), "a\n\nb", &["a\r\n\r\nb\r\n"], &["a\nb"]);
    check(
        &by(Mode::Tokens),
        "3 5 8",
        &["3  5\n8\n"],
        &["3 58", "3 5 8 0", "3 5 8.0"],
    );
    check(
        &by(Mode::AnyOrder),
        "a\nb\nb\n",
        &["b\na\nb"],
        &["a\nb", "a\na\nb", "a b b"],
    );
    let numeric = Comparison::new(Mode::Numeric, Some(0.01), &[], false);
    check(
        &numeric,
        "Total: $3.50.",
        &["Total: $3.5.", "Total:  $3.51.", "Total: $ 349e-2."],
        &[
            "Total: $3.52.",
            "Total: 3.50.",
            "Total: $NaN.",
            "Total: $-3.50.",
            "Total: $1e999.",
        ],
    );
}

#[test]
fn selection_takes_whole_lines_and_all_of_them() {
    let verdicts = selecting(
        Mode::Tokens,
        &[Ignore::Case, Ignore::Spaces],
        false,
        &["It is prime!", "It is not prime!", r"Again\?"],
    );
    check(
        &verdicts,
        "Number?\nIt is prime!\nAgain?",
        &[
            "Welcome\n** it  is PRIME! **\n\nagain ?\nBye",
            "It is prime!Again?",
            "I say if it is prime! or not\nIt is prime!\nAgain?",
        ],
        &[
            "It is prime!\nIt is not prime!\nAgain?",
            "Again?\nIt is prime!",
            "It is prime! Not.\nAgain?",
            "",
        ],
    );
}

#[test]
fn contains_wants_the_lines_together() {
    let rows = selecting(Mode::Lines, &[], true, &[r"\d+"]);
    check(
        &rows,
        "|1|2|\n-\n|3|4|",
        &["Row 1 of 2:\n[1, 2]\n[3, 4]\n7\n", "1 2\n3 4\nAgain:\n3 4"],
        &[
            "1 2 3 4",
            "1 3\n2 4",
            "1 2\n9\n3 4",
            "12\n34",
            "1 2\n3 4\n\n3 4",
        ],
    );
}

#[test]
fn values_are_compared_by_what_they_hold() {
    let list = |items: &[i64]| Value::List(items.iter().copied().map(Value::Int).collect());
    assert!(by(Mode::AnyOrder).same_value(&list(&[1, 2, 2]), &list(&[2, 1, 2])));
    assert!(!by(Mode::AnyOrder).same_value(&list(&[1, 2, 2]), &list(&[2, 1, 1])));
    assert!(!by(Mode::Lines).same_value(&list(&[1, 2]), &list(&[2, 1])));
    assert!(!by(Mode::AnyOrder).same_value(&list(&[]), &Value::Null));
    assert!(by(Mode::Lines).same_value(&Value::Int(15), &Value::Float(15.0)));
    assert!(by(Mode::Lines).same_value(&Value::Float(0.3), &Value::Float(0.1 + 0.2)));
    assert!(!by(Mode::Lines).same_value(&Value::Int(i64::MAX), &Value::Int(i64::MAX - 1)));
    assert!(!by(Mode::Lines).same_value(&Value::Bool(true), &Value::Text("true".to_owned())));
    assert!(
        !by(Mode::Lines).same_value(&Value::Text("a".to_owned()), &Value::Text("a ".to_owned()))
    );
}

fn lines_and_a_shuffle() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    vec("[a-c]{1,2}", 0..8).prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_a_strict_mode_accepts_a_looser_one_does(
        a in "[ab1. \n\r]{0,8}",
        place: prop::sample::Index,
        inserted in "[a0 \n\r]{0,2}",
    ) {
        // Two texts drawn apart would almost never match in any mode, so one is made from the
        // other.
        let mut b = a.clone();
        b.insert_str(place.index(a.len() + 1), &inserted);
        let strictest_first = [Mode::Exact, Mode::Lines, Mode::Tokens, Mode::Numeric];
        let verdicts = strictest_first.map(|mode| by(mode).matches(&a, &b));
        prop_assert!(verdicts.is_sorted(), "{verdicts:?}");
        prop_assert_eq!(by(Mode::Lines).matches(&a, &b), by(Mode::Lines).matches(&b, &a));
    }

    #[test]
    fn ignoring_more_never_fails_an_output_that_passed(
        a in "[aA1. \n]{0,8}",
        place: prop::sample::Index,
        inserted in "[aA0 \n]{0,2}",
        mode in prop::sample::select(vec![Mode::Lines, Mode::Tokens, Mode::Numeric, Mode::AnyOrder]),
        ignored in prop::sample::subsequence(IGNORABLE.to_vec(), 0..=2),
        added in prop::sample::select(IGNORABLE.to_vec()),
        contains: bool,
    ) {
        let mut b = a.clone();
        b.insert_str(place.index(a.len() + 1), &inserted);
        let passes = |ignored: &[Ignore], contains| {
            Comparison::new(mode, None, ignored, contains).matches(&a, &b)
        };
        if passes(&ignored, contains) {
            let more = [ignored.as_slice(), &[added]].concat();
            prop_assert!(passes(&more, contains));
            prop_assert!(passes(&ignored, true));
        }
    }

    #[test]
    fn whole_numbers_that_differ_never_match(digits in "[1-9][0-9]{0,60}") {
        let (a, b) = (format!("{digits}0"), format!("{digits}1"));
        prop_assert!(!by(Mode::Numeric).matches(&a, &b));
        let with_decimals = format!("{a}.0");
        prop_assert!(by(Mode::Numeric).matches(&a, &with_decimals));
    }

    #[test]
    fn layout_is_free_between_tokens_but_no_token_is(
        words in vec("[a-z]{1,4}", 1..8),
        gap in "[ \t\n]{1,3}",
        changed: prop::sample::Index,
    ) {
        let mut other = words.clone();
        prop_assert!(by(Mode::Tokens).matches(&words.join(" "), &other.join(&gap)));
        changed.get_mut(&mut other).push('!');
        for mode in [Mode::Exact, Mode::Lines, Mode::Tokens, Mode::Numeric, Mode::AnyOrder] {
            prop_assert!(!by(mode).matches(&words.join("\n"), &other.join("\n")));
        }
    }

    #[test]
    fn any_order_accepts_every_shuffle((lines, shuffled) in lines_and_a_shuffle()) {
        prop_assert!(by(Mode::AnyOrder).matches(&lines.join("\n"), &shuffled.join("\n")));
    }

    #[test]
    fn the_tolerance_is_inclusive(cents in -100_000..100_000_i32, error in -3..=3_i32) {
        let shown = |cents: i32| format!("{:.2}", f64::from(cents) / 100.0);
        let comparison = Comparison::new(Mode::Numeric, Some(0.01), &[], false);
        let passes = comparison.matches(&shown(cents), &shown(cents + error));
        prop_assert_eq!(passes, error.abs() <= 1);
    }
}
