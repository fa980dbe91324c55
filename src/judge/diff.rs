//! Shows how two texts differ, down to changed words and invisible characters.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::compare::answer::{Comparison, Mode};
use crate::model::results::{DiffLine, DiffPart, DiffSide};
use crate::support::text;

// The work is bounded by size and not by a deadline, so that feedback is the same on every run.
const MAX_LINES_COMPARED: usize = 300;
const MAX_CHARS_COMPARED: usize = 160;
const MAX_CHANGES_SHOWN: usize = 5;
/// This many equal lines are shown on each side of a change.
const CONTEXT_LINES: usize = 2;
/// A long line is shown from this many characters before its first difference.
const CONTEXT_CHARS: usize = 30;

/// Near misses are sought for this many of the first expected lines.
const NEAR_MISS_LINES: usize = 30;
/// Only this many characters of a line decide whether it is a near miss.
const NEAR_MISS_CHARS: usize = 80;
/// A near miss is more similar than this to an expected line, on a scale from 0 to 1.
const NEAR_MISS_SIMILARITY: f64 = 0.55;

/// Returns the lines to show for the first few differences between `expected` and `actual`.
pub fn between(expected: &str, actual: &str, comparison: &Comparison) -> Vec<DiffLine> {
    let mut expected_lines = keyed_lines(expected, comparison);
    let mut actual_lines = keyed_lines(actual, comparison);
    if comparison.has_patterns() {
        add_near_misses(&expected_lines, &mut actual_lines, actual);
    }
    if comparison.mode == Mode::AnyOrder {
        expected_lines.sort_by(|a, b| a.key.cmp(&b.key));
        actual_lines.sort_by(|a, b| a.key.cmp(&b.key));
    }
    // Lines whose numbers agree within the tolerance get one key, so they do not show as changed.
    for (expected, actual) in expected_lines.iter().zip(&mut actual_lines) {
        if comparison.same_tokens(&expected.key, &actual.key) {
            actual.key.clone_from(&expected.key);
        }
    }
    let pairs = expected_lines.iter().zip(&actual_lines);
    let equal_at_start = pairs.take_while(|(a, b)| a.key == b.key).count();
    let skipped = equal_at_start.saturating_sub(CONTEXT_LINES);
    expected_lines.truncate(skipped + MAX_LINES_COMPARED);
    actual_lines.truncate(skipped + MAX_LINES_COMPARED);

    let mut shown = Vec::new();
    if skipped > 0 {
        push_gap(&mut shown);
    }
    push_changes(
        &mut shown,
        &expected_lines[skipped..],
        &actual_lines[skipped..],
    );
    shown
}

/// Spells out spaces and tabs, as well as every character that a terminal would obey or hide.
pub fn visible(text: &str) -> String {
    text::printable(text).replace(' ', "·").replace('\t', "→")
}

/// A line of output, with the key by which it is compared.
struct KeyedLine<'a> {
    number: usize,
    text: &'a str,
    /// Lines that the comparison takes as equal have equal keys.
    key: Vec<String>,
}

fn keyed_lines<'a>(output: &'a str, comparison: &Comparison) -> Vec<KeyedLine<'a>> {
    if comparison.mode == Mode::Exact {
        return output
            .split_inclusive('\n')
            .zip(1..)
            .map(|(text, number)| KeyedLine {
                number,
                text,
                key: vec![text.to_owned()],
            })
            .collect();
    }
    comparison
        .lines(output)
        .into_iter()
        .map(|line| KeyedLine {
            number: line.number,
            text: line.text,
            key: line.tokens,
        })
        .collect()
}

/// Adds to `selected` the lines of `output` that resemble an expected line which is missing.
/// A line that is worded wrongly is not selected, yet it is the one that the student must see.
fn add_near_misses<'a>(
    expected: &[KeyedLine<'_>],
    selected: &mut Vec<KeyedLine<'a>>,
    output: &'a str,
) {
    let missing: Vec<String> = expected
        .iter()
        .take(NEAR_MISS_LINES)
        .filter(|line| !selected.iter().any(|other| other.key == line.key))
        .map(|line| lowercase_start(line.text))
        .collect();
    for (text, number) in output.lines().zip(1..).take(MAX_LINES_COMPARED) {
        let is_selected = selected.iter().any(|line| line.number == number);
        if !is_selected && missing.iter().any(|start| resembles(text, start)) {
            selected.push(KeyedLine {
                number,
                text,
                key: Vec::new(),
            });
        }
    }
    selected.sort_by_key(|line| line.number);
}

fn lowercase_start(line: &str) -> String {
    text::clip(line.trim(), NEAR_MISS_CHARS).to_lowercase()
}

/// Returns whether `line` is spelled much like the expected one or, if that has no letters, has
/// the same digits.
fn resembles(line: &str, expected_start: &str) -> bool {
    let similarity = strsim::normalized_levenshtein(&lowercase_start(line), expected_start);
    if similarity > NEAR_MISS_SIMILARITY {
        return true;
    }
    let digits = |text: &str| -> String { text.chars().filter(char::is_ascii_digit).collect() };
    let expected_digits = digits(expected_start);
    !expected_start.contains(char::is_alphabetic)
        && !expected_digits.is_empty()
        && expected_digits == digits(line)
}

/// Adds the first changed lines to `shown`, with the equal lines near them and gaps for the rest.
fn push_changes(shown: &mut Vec<DiffLine>, expected: &[KeyedLine<'_>], actual: &[KeyedLine<'_>]) {
    let expected_keys: Vec<_> = expected.iter().map(|line| &line.key).collect();
    let actual_keys: Vec<_> = actual.iter().map(|line| &line.key).collect();
    let mut changes_shown = 0;
    for operation in capture_diff_slices(Algorithm::Myers, &expected_keys, &actual_keys) {
        let expected_run = &expected[operation.old_range()];
        let actual_run = &actual[operation.new_range()];
        let is_equal = operation.tag() == DiffTag::Equal;
        let is_last_run = operation.old_range().end == expected.len();
        for index in 0..expected_run.len().max(actual_run.len()) {
            let is_near_start = index < CONTEXT_LINES;
            let is_near_next_change = !is_last_run && index + CONTEXT_LINES >= expected_run.len();
            let is_context = is_near_start || is_near_next_change;
            if changes_shown == MAX_CHANGES_SHOWN || (is_equal && !is_context) {
                push_gap(shown);
            } else if is_equal {
                shown.push(whole_line(DiffSide::Both, &actual_run[index]));
            } else {
                changes_shown += 1;
                match (expected_run.get(index), actual_run.get(index)) {
                    (Some(expected), Some(actual)) => shown.extend(word_by_word(expected, actual)),
                    (Some(expected), None) => shown.push(whole_line(DiffSide::Expected, expected)),
                    (None, _) => shown.push(whole_line(DiffSide::Actual, &actual_run[index])),
                }
            }
        }
    }
}

/// Adds the sign that lines are left out, unless `shown` already ends in one.
fn push_gap(shown: &mut Vec<DiffLine>) {
    let gap = DiffLine {
        side: DiffSide::Gap,
        number: 0,
        parts: Vec::new(),
    };
    if shown.last() != Some(&gap) {
        shown.push(gap);
    }
}

fn whole_line(side: DiffSide, line: &KeyedLine<'_>) -> DiffLine {
    let clipped = text::clip(line.text.trim_end_matches('\n'), MAX_CHARS_COMPARED);
    let text = match side {
        DiffSide::Both => text::printable(&clipped).replace('\t', " "),
        _ if clipped.trim().is_empty() => format!("{}↵", visible(&clipped)),
        _ => text::printable(&clipped).replace('\t', "→"),
    };
    DiffLine {
        side,
        number: line.number,
        parts: vec![DiffPart {
            text,
            changed: false,
        }],
    }
}

/// Returns the two lines, each divided into the parts that differ and those that do not.
fn word_by_word(expected: &KeyedLine<'_>, actual: &KeyedLine<'_>) -> [DiffLine; 2] {
    let pairs = expected.text.chars().zip(actual.text.chars());
    let equal_at_start = pairs.take_while(|(a, b)| a == b).count();
    let skipped = if equal_at_start > MAX_CHARS_COMPARED / 2 {
        equal_at_start - CONTEXT_CHARS
    } else {
        0
    };
    let expected_text = clip_both_ends(expected.text, skipped);
    let actual_text = clip_both_ends(actual.text, skipped);
    let expected_words = split_words(&expected_text);
    let actual_words = split_words(&actual_text);

    let mut expected_parts = Vec::new();
    let mut actual_parts = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &expected_words, &actual_words) {
        let tag = operation.tag();
        expected_parts.extend(part_of(&expected_words[operation.old_range()], tag));
        actual_parts.extend(part_of(&actual_words[operation.new_range()], tag));
    }
    [
        DiffLine {
            side: DiffSide::Expected,
            number: expected.number,
            parts: expected_parts,
        },
        DiffLine {
            side: DiffSide::Actual,
            number: actual.number,
            parts: actual_parts,
        },
    ]
}

/// Returns the stretch of `line` that is compared, with an ellipsis at each end that was cut.
fn clip_both_ends(line: &str, skipped_chars: usize) -> String {
    let rest: String = line
        .chars()
        .skip(skipped_chars)
        .take(MAX_CHARS_COMPARED + 1)
        .collect();
    let ellipsis = if skipped_chars > 0 { "…" } else { "" };
    format!("{ellipsis}{}", text::clip(&rest, MAX_CHARS_COMPARED))
}

/// Joins `words` into one part of a line. Returns `None` if that leaves nothing to show.
fn part_of(words: &[&str], tag: DiffTag) -> Option<DiffPart> {
    let changed = tag != DiffTag::Equal;
    let written = words.concat();
    // A single space between two changed words is not itself what is wrong.
    let is_phrase = written
        .split(' ')
        .all(|word| !word.is_empty() && !word.contains(char::is_whitespace));
    let text = if changed && !is_phrase {
        visible(&written).replace('\n', "↵")
    } else {
        text::printable(&written)
            .replace('\n', "")
            .replace('\t', " ")
    };
    (!text.is_empty()).then_some(DiffPart { text, changed })
}

/// Splits `line` into runs of letters and digits, and every other character by itself.
fn split_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let run_length = rest
            .find(|c: char| !c.is_alphanumeric())
            .unwrap_or(rest.len());
        let (word, after) = rest.split_at(run_length.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(mode: Mode, expected: &str, actual: &str) -> Vec<String> {
        let part = |part: &DiffPart| {
            if part.changed {
                format!("[{}]", part.text)
            } else {
                part.text.clone()
            }
        };
        let lines = between(expected, actual, &Comparison::new(mode, None, &[], false));
        lines
            .iter()
            .map(|line| {
                format!(
                    "{:?} {} {}",
                    line.side,
                    line.number,
                    line.parts.iter().map(part).collect::<String>()
                )
            })
            .collect()
    }

    #[test]
    fn changed_words_and_invisible_characters_are_shown() {
        assert_eq!(
            shown(Mode::Lines, "sum is 15\n", "sum is  12\n"),
            ["Expected 1 sum is [15]", "Actual 1 sum is [·12]"]
        );
        assert_eq!(
            shown(Mode::Exact, "a\tb\n", "a b"),
            ["Expected 1 a[→]b[↵]", "Actual 1 a[·]b"]
        );
        assert_eq!(
            shown(Mode::Exact, "a\n", "a\r\n"),
            ["Expected 1 a", "Actual 1 a[\\r]"]
        );
    }

    #[test]
    fn a_difference_deep_in_long_output_is_shown_with_little_else() {
        let expected: String = (1..=50_000).map(|number| format!("{number}\n")).collect();
        let lines = shown(
            Mode::Lines,
            &expected,
            &expected.replace("\n40000\n", "\n4\n"),
        );
        let wanted = [
            "Gap 0 ",
            "Both 39998 39998",
            "Both 39999 39999",
            "Expected 40000 [40000]",
            "Actual 40000 [4]",
            "Both 40001 40001",
            "Both 40002 40002",
            "Gap 0 ",
        ];
        assert_eq!(lines, wanted);
    }
}
