//! The difference between two texts, with changed words and invisible characters marked.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::compare::answer::{Comparison, Mode};
use crate::model::results::{DiffLine, Part, Side};
use crate::support::text;

/// The work is bounded by size and not by a deadline, so that feedback is the same on every run.
const MOST_LINES_COMPARED: usize = 300;
const MOST_CHARS_COMPARED: usize = 160;
const MOST_CHANGES_SHOWN: usize = 5;
const CONTEXT: usize = 2;

struct Row<'a> {
    number: usize,
    text: &'a str,
    /// Equal for rows that the comparison takes as equal.
    key: Vec<String>,
}

pub fn between(expected: &str, actual: &str, comparison: &Comparison) -> Vec<DiffLine> {
    let (mut wanted, mut found) = (rows(expected, comparison), rows(actual, comparison));
    if comparison.selects() {
        add_near_misses(&wanted, &mut found, actual);
    }
    if comparison.mode == Mode::AnyOrder {
        wanted.sort_by(|a, b| a.key.cmp(&b.key));
        found.sort_by(|a, b| a.key.cmp(&b.key));
    }
    for (want, have) in wanted.iter().zip(&mut found) {
        if comparison.same_tokens(&want.key, &have.key) {
            have.key.clone_from(&want.key);
        }
    }
    let skipped = wanted
        .iter()
        .zip(&found)
        .take_while(|(a, b)| a.key == b.key)
        .count()
        .saturating_sub(CONTEXT);
    let [wanted, found] =
        [&wanted, &found].map(|rows| &rows[skipped..rows.len().min(skipped + MOST_LINES_COMPARED)]);
    let [old, new] =
        [wanted, found].map(|rows| rows.iter().map(|row| &row.key).collect::<Vec<_>>());

    let gap = DiffLine {
        side: Side::Gap,
        number: 0,
        parts: Vec::new(),
    };
    let mut lines = Vec::from_iter((skipped > 0).then(|| gap.clone()));
    let mut room = MOST_CHANGES_SHOWN;
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (old, new) = (
            &wanted[operation.old_range()],
            &found[operation.new_range()],
        );
        for index in 0..old.len().max(new.len()) {
            let is_far = index >= CONTEXT
                && (index + CONTEXT < old.len() || operation.old_range().end == wanted.len());
            if room == 0 || operation.tag() == DiffTag::Equal && is_far {
                lines.extend((lines.last() != Some(&gap)).then(|| gap.clone()));
            } else if operation.tag() == DiffTag::Equal {
                lines.push(whole(Side::Both, &new[index]));
            } else {
                room -= 1;
                match (old.get(index), new.get(index)) {
                    (Some(want), Some(have)) => lines.extend(word_by_word(want, have)),
                    (want, have) => lines.extend(
                        want.map(|row| whole(Side::Expected, row))
                            .or(have.map(|row| whole(Side::Actual, row))),
                    ),
                }
            }
        }
    }
    lines
}

fn rows<'a>(text: &'a str, comparison: &Comparison) -> Vec<Row<'a>> {
    if comparison.mode == Mode::Exact {
        return text
            .split_inclusive('\n')
            .zip(1..)
            .map(|(text, number)| Row {
                number,
                text,
                key: vec![text.to_owned()],
            })
            .collect();
    }
    comparison
        .lines(text)
        .into_iter()
        .map(|line| Row {
            number: line.number,
            text: line.text,
            key: line.tokens,
        })
        .collect()
}

/// A line that is worded wrongly is not selected, yet it is the one that the student must see.
fn add_near_misses<'a>(wanted: &[Row<'_>], found: &mut Vec<Row<'a>>, actual: &'a str) {
    let start = |text: &str| text::clip(text.trim(), 80).to_lowercase();
    let missing: Vec<String> = wanted
        .iter()
        .take(30)
        .filter(|want| !found.iter().any(|have| have.key == want.key))
        .map(|want| start(want.text))
        .collect();
    let digits = |text: &str| {
        text.chars()
            .filter(char::is_ascii_digit)
            .collect::<String>()
    };
    let resembles = |line: &str, want: &String| {
        strsim::normalized_levenshtein(&start(line), want) > 0.55
            || !want.contains(char::is_alphabetic)
                && !digits(want).is_empty()
                && digits(want) == digits(line)
    };
    for (text, number) in actual.lines().zip(1..).take(MOST_LINES_COMPARED) {
        if !found.iter().any(|have| have.number == number)
            && missing.iter().any(|want| resembles(text, want))
        {
            found.push(Row {
                number,
                text,
                key: Vec::new(),
            });
        }
    }
    found.sort_by_key(|row| row.number);
}

fn whole(side: Side, row: &Row<'_>) -> DiffLine {
    let shown = text::clip(row.text.trim_end_matches('\n'), MOST_CHARS_COMPARED);
    let text = match side {
        Side::Both => text::printable(&shown).replace('\t', " "),
        _ if shown.trim().is_empty() => format!("{}↵", visible(&shown)),
        _ => text::printable(&shown).replace('\t', "→"),
    };
    DiffLine {
        side,
        number: row.number,
        parts: vec![Part {
            text,
            changed: false,
        }],
    }
}

fn word_by_word(want: &Row<'_>, have: &Row<'_>) -> [DiffLine; 2] {
    // Long lines are shown from a little before their first difference.
    let shared = want
        .text
        .chars()
        .zip(have.text.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if shared > MOST_CHARS_COMPARED / 2 {
        shared - 30
    } else {
        0
    };
    let [old, new] = [want, have].map(|row| {
        let rest: String = row
            .text
            .chars()
            .skip(skipped)
            .take(MOST_CHARS_COMPARED + 1)
            .collect();
        format!(
            "{}{}",
            if skipped > 0 { "…" } else { "" },
            text::clip(&rest, MOST_CHARS_COMPARED)
        )
    });
    let (old, new) = (words(&old), words(&new));
    let mut lines = [(Side::Expected, want), (Side::Actual, have)].map(|(side, row)| DiffLine {
        side,
        number: row.number,
        parts: Vec::new(),
    });
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let changed = operation.tag() != DiffTag::Equal;
        for (line, words) in lines
            .iter_mut()
            .zip([&old[operation.old_range()], &new[operation.new_range()]])
        {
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
            line.parts
                .extend((!text.is_empty()).then_some(Part { text, changed }));
        }
    }
    lines
}

/// Runs of letters and digits, and every other character by itself.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(
            rest.find(|c: char| !c.is_alphanumeric())
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        );
        words.push(word);
        rest = after;
    }
    words
}

pub fn visible(text: &str) -> String {
    text::printable(text).replace(' ', "·").replace('\t', "→")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(mode: Mode, expected: &str, actual: &str) -> Vec<String> {
        let part = |part: &Part| {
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
    fn changed_words_and_invisible_characters_are_marked() {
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
