//! Decides whether an output or a value is the expected one. It knows nothing of points.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::observation::Value;

/// This allows for rounding where the rubric gives no tolerance.
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// The rules by which one check compares answers.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: f64,
    pub ignore_case: bool,
    pub ignore_spaces: bool,
    pub ignore_blank_lines: bool,
    /// Other output may come before and after the expected output.
    pub contains: bool,
    /// This narrows `contains`: other output may come only after.
    pub anchored: bool,
    /// If there are any patterns, only what they match is compared.
    patterns: Vec<Regex>,
    /// The patterns select even from a line that has other words. This serves to find close calls.
    pub selects_from_any_line: bool,
}

/// How output is compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Every character.
    Exact,
    /// Line by line, apart from white space at the end of a line or of the output.
    Lines,
    /// Word by word, whatever white space is between them.
    Tokens,
    /// As tokens, with numbers compared by value, within the tolerance.
    Numeric,
    /// The same lines, or the same elements of a list, in any order.
    AnyOrder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    /// Letter case.
    Case,
    /// All white space within a line.
    Spaces,
    BlankLines,
}

/// A line that takes part in a comparison.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// The line's number in the whole output, counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// The pieces of the line that are compared.
    pub tokens: Vec<String>,
    /// The line's number if blank lines are not counted.
    non_blank_number: usize,
}

/// What is compared as one: a single token in the modes that go by token, and otherwise a line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Segment<'a> {
    tokens: &'a [String],
    /// The [`Line::non_blank_number`] of the line that it is from.
    line: usize,
}

impl Comparison {
    pub fn new(mode: Mode, tolerance: Option<f64>, ignore: &[Ignore], contains: bool) -> Self {
        Self {
            mode,
            tolerance: tolerance.unwrap_or(DEFAULT_TOLERANCE),
            ignore_case: ignore.contains(&Ignore::Case),
            ignore_spaces: ignore.contains(&Ignore::Spaces),
            ignore_blank_lines: ignore.contains(&Ignore::BlankLines),
            contains,
            anchored: false,
            patterns: Vec::new(),
            selects_from_any_line: false,
        }
    }

    /// Adds a pattern that selects lines. What the comparison ignores, the pattern ignores too.
    pub fn select(&mut self, pattern: &str) -> Result<(), String> {
        let written = if self.ignore_spaces {
            pattern.replace("\\ ", "").replace(' ', "")
        } else {
            pattern.to_owned()
        };
        let regex = RegexBuilder::new(&written)
            .case_insensitive(self.ignore_case)
            .build()
            .map_err(|cause| regex_error_summary(&cause))?;
        self.patterns.push(regex);
        Ok(())
    }

    /// Returns whether the rubric asks for the whole output as it is, and lets nothing be ignored.
    pub fn is_plain(&self) -> bool {
        let ignores_something = self.ignore_case || self.ignore_spaces || self.ignore_blank_lines;
        matches!(self.mode, Mode::Exact | Mode::Lines)
            && !ignores_something
            && !self.contains
            && !self.has_patterns()
    }

    /// Returns whether patterns select the lines to compare.
    pub fn has_patterns(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// Returns whether the output `actual` passes for `expected`.
    pub fn matches(&self, expected: &str, actual: &str) -> bool {
        if expected == actual {
            return true;
        }
        if self.mode == Mode::Exact {
            return false;
        }
        let expected_lines = self.lines(expected);
        let actual_lines = self.lines(actual);
        let expected = self.segments(&expected_lines);
        let actual = self.segments(&actual_lines);
        if self.mode == Mode::AnyOrder {
            self.matches_in_any_order(expected, actual)
        } else if self.contains {
            self.occurs_in(&expected, &actual)
        } else {
            self.same_segments(&expected, &actual)
        }
    }

    fn matches_in_any_order(
        &self,
        mut expected: Vec<Segment<'_>>,
        mut actual: Vec<Segment<'_>>,
    ) -> bool {
        if !self.contains && expected.len() != actual.len() {
            return false;
        }
        expected.sort();
        actual.sort();
        let mut unused = actual.iter();
        expected
            .iter()
            .all(|segment| unused.any(|other| other.tokens == segment.tokens))
    }

    /// Returns whether `actual` has all of `expected` in one unbroken stretch.
    fn occurs_in(&self, expected: &[Segment<'_>], actual: &[Segment<'_>]) -> bool {
        let Some(spare) = actual.len().checked_sub(expected.len()) else {
            return false;
        };
        let last_start = if self.anchored { 0 } else { spare };
        // A first or last line that is printed twice is a mistake in the answer, not other output.
        let forbids_repeats = expected.len() > 1 && !self.goes_by_token();
        let is_repeat = |index: usize| forbids_repeats && self.repeats_previous_line(actual, index);
        (0..=last_start).any(|start| {
            let end = start + expected.len();
            self.same_segments(expected, &actual[start..end])
                && !is_repeat(start)
                && !is_repeat(end)
        })
    }

    /// Returns whether the segment at `index` equals the one before it and is on the next line.
    fn repeats_previous_line(&self, segments: &[Segment<'_>], index: usize) -> bool {
        if index == 0 || index >= segments.len() {
            return false;
        }
        let (previous, current) = (&segments[index - 1], &segments[index]);
        previous.line + 1 == current.line && self.same_tokens(previous.tokens, current.tokens)
    }

    fn same_segments(&self, expected: &[Segment<'_>], actual: &[Segment<'_>]) -> bool {
        expected.len() == actual.len()
            && expected
                .iter()
                .zip(actual)
                .all(|(a, b)| self.same_tokens(a.tokens, b.tokens))
    }

    pub fn same_tokens(&self, expected: &[String], actual: &[String]) -> bool {
        expected.len() == actual.len()
            && expected
                .iter()
                .zip(actual)
                .all(|(a, b)| self.same_token(a, b))
    }

    fn same_token(&self, expected: &str, actual: &str) -> bool {
        if expected == actual {
            return true;
        }
        if self.mode != Mode::Numeric {
            return false;
        }
        match (parse_number(expected), parse_number(actual)) {
            (Some(a), Some(b)) => self.is_within_tolerance(a, b),
            _ => false,
        }
    }

    /// Returns whether the returned value `actual` passes for `expected`.
    pub fn same_value(&self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            // A method that need return nothing may return what it likes.
            (Value::Void, _) => true,
            (Value::Int(a), Value::Int(b)) if self.mode != Mode::Numeric => a == b,
            (Value::Int(a), Value::Int(b)) => a.abs_diff(*b) as f64 <= self.tolerance,
            (Value::Float(a), Value::Float(b)) => self.is_within_tolerance(*a, *b),
            (Value::Int(whole), Value::Float(real)) | (Value::Float(real), Value::Int(whole)) => {
                self.is_within_tolerance(*whole as f64, *real)
            }
            (Value::List(a), Value::List(b)) if self.mode == Mode::AnyOrder => {
                a.len() == b.len() && self.unmatched(a, b).is_empty()
            }
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same_value(a, b))
            }
            _ => match (as_text(expected), as_text(actual)) {
                (Some(a), Some(b)) => self.same_returned_text(&a, &b),
                _ => expected == actual,
            },
        }
    }

    fn same_returned_text(&self, expected: &str, actual: &str) -> bool {
        // In a returned string of one line, trailing space is part of the value.
        let counts_trailing_space =
            self.mode == Mode::Lines && !self.ignore_spaces && !expected.contains('\n');
        let trailing_space = |text: &str| text.len() - text.trim_end().len();
        if counts_trailing_space && trailing_space(expected) != trailing_space(actual) {
            return false;
        }
        self.matches(expected, actual)
    }

    /// Returns those of `items` that have no partner among `candidates`.
    pub fn unmatched<'a>(&self, items: &'a [Value], candidates: &[Value]) -> Vec<&'a Value> {
        // Only the outer list's order is free.
        let mut ordered = self.clone();
        if ordered.mode == Mode::AnyOrder {
            ordered.mode = Mode::Lines;
        }
        let mut unused: Vec<&Value> = candidates.iter().collect();
        let mut unmatched = Vec::new();
        for item in items {
            if let Some(index) = unused
                .iter()
                .position(|other| ordered.same_value(item, other))
            {
                unused.swap_remove(index);
            } else {
                unmatched.push(item);
            }
        }
        unmatched
    }

    fn is_within_tolerance(&self, a: f64, b: f64) -> bool {
        if a == b || (a.is_nan() && b.is_nan()) {
            return true;
        }
        // The slack keeps a difference of exactly the tolerance, in decimal, within it.
        let slack = 8.0 * f64::EPSILON * a.abs().max(b.abs());
        let difference = (a - b).abs();
        difference.is_finite() && difference <= self.tolerance + slack
    }

    fn goes_by_token(&self) -> bool {
        matches!(self.mode, Mode::Tokens | Mode::Numeric)
    }

    /// Returns the lines of `output` that take part in the comparison.
    pub fn lines<'a>(&self, output: &'a str) -> Vec<Line<'a>> {
        let skips_blanks =
            self.ignore_blank_lines || self.has_patterns() || self.mode != Mode::Lines;
        let mut non_blank_number = 0;
        let mut lines = Vec::new();
        for (text, number) in output.trim_end().lines().map(str::trim_end).zip(1..) {
            if !text.is_empty() {
                non_blank_number += 1;
            } else if skips_blanks {
                continue;
            }
            if let Some(tokens) = self.tokens(text) {
                lines.push(Line {
                    number,
                    text,
                    tokens,
                    non_blank_number,
                });
            }
        }
        lines
    }

    fn segments<'a>(&self, lines: &'a [Line<'_>]) -> Vec<Segment<'a>> {
        let mut segments = Vec::new();
        for line in lines {
            let tokens_per_segment = if self.goes_by_token() {
                1
            } else {
                line.tokens.len().max(1)
            };
            for tokens in line.tokens.chunks(tokens_per_segment) {
                segments.push(Segment {
                    tokens,
                    line: line.non_blank_number,
                });
            }
        }
        segments
    }

    /// Splits a line into the pieces that are compared. Returns `None` if it is not selected.
    fn tokens(&self, line: &str) -> Option<Vec<String>> {
        let line = if self.ignore_spaces {
            line.split_whitespace().collect()
        } else {
            line.to_owned()
        };
        let selected: Vec<&str> = if self.has_patterns() {
            self.selected_text(&line)?
        } else {
            vec![&line]
        };
        let tokens = selected.into_iter().flat_map(|text| match self.mode {
            Mode::Tokens => text.split_whitespace().collect(),
            Mode::Numeric => text.split_whitespace().flat_map(split_numbers).collect(),
            _ => vec![text],
        });
        if self.ignore_case {
            Some(tokens.map(str::to_lowercase).collect())
        } else {
            Some(tokens.map(str::to_owned).collect())
        }
    }

    /// Returns the matches in `line`, if there are some and no letter or digit lies outside them.
    fn selected_text<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let mut matches: Vec<regex::Match<'a>> = self
            .patterns
            .iter()
            .flat_map(|pattern| pattern.find_iter(line))
            .filter(|found| !found.is_empty())
            .collect();
        matches.sort_by_key(|found| (found.start(), Reverse(found.end())));
        let rules_line_out = |unmatched: &str| {
            !self.selects_from_any_line && unmatched.contains(char::is_alphanumeric)
        };
        let mut selected = Vec::new();
        let mut end = 0;
        for found in matches {
            if found.start() < end {
                continue;
            }
            if rules_line_out(&line[end..found.start()]) {
                return None;
            }
            selected.push(found.as_str());
            end = found.end();
        }
        if selected.is_empty() || rules_line_out(&line[end..]) {
            return None;
        }
        Some(selected)
    }
}

/// Returns the last line of the error, which says what is wrong without repeating the pattern.
fn regex_error_summary(error: &regex::Error) -> String {
    let message = error.to_string();
    let last_line = message.lines().last().unwrap_or_default();
    last_line.replace("error: ", "")
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) | Value::Object(text) => Some(text.clone()),
        Value::Char(letter) => Some(letter.to_string()),
        _ => None,
    }
}

fn parse_number(token: &str) -> Option<f64> {
    // Rust would also read words such as `inf` and `nan` as numbers.
    if !token.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    token.parse().ok()
}

/// Splits a word around its numbers, so that `$3.50,` becomes `$`, `3.50` and `,`.
fn split_numbers(word: &str) -> Vec<&str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
            .expect("the pattern is fixed")
    });
    let mut pieces = Vec::new();
    let mut end = 0;
    for number in NUMBER.find_iter(word) {
        pieces.extend([&word[end..number.start()], number.as_str()]);
        end = number.end();
    }
    pieces.push(&word[end..]);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests;
