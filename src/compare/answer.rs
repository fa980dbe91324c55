//! Decides whether an output is the expected one. It knows nothing of points.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::number::Tolerance;
use super::pattern::Pattern;

/// The rules by which one check compares answers.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: Tolerance,
    pub ignore_case: bool,
    pub ignore_spaces: bool,
    pub ignore_blank_lines: bool,
    /// Other output may come before and after the expected output.
    pub contains: bool,
    /// This narrows `contains`: other output may come only after.
    pub anchored: bool,
    /// Whether true equals 1 and false equals 0, as they do in some languages.
    pub truths_are_numbers: bool,
    /// If there are any patterns, only what they match is compared.
    patterns: Vec<Pattern>,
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
            tolerance: Tolerance::new(tolerance, None),
            ignore_case: ignore.contains(&Ignore::Case),
            ignore_spaces: ignore.contains(&Ignore::Spaces),
            ignore_blank_lines: ignore.contains(&Ignore::BlankLines),
            contains,
            anchored: false,
            truths_are_numbers: false,
            patterns: Vec::new(),
            selects_from_any_line: false,
        }
    }

    /// Adds a pattern that selects lines.
    pub fn select(&mut self, written: &str) -> Result<(), String> {
        let pattern = Pattern::new(written);
        if let Err(cause) = pattern.regex(self.ignore_case, self.ignore_spaces) {
            return Err(cause.clone());
        }
        self.patterns.push(pattern);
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
        // Ignoring something changes how lines are split and selected, which could fail an output
        // that passes without. So it is enough to pass with any of the differences ignored.
        let mut forms = self.forms_that_ignore_no_more();
        if self.has_patterns() && forms.len() > 1 {
            // A form whose patterns miss some of the expected lines would let wrong ones through.
            let counts: Vec<usize> = forms
                .iter()
                .map(|form| form.lines(expected).len())
                .collect();
            let most = counts.iter().max();
            let mut counts = counts.iter();
            forms.retain(|_| counts.next() == most);
        }
        forms
            .iter()
            .any(|form| form.matches_as_it_is(expected, actual))
    }

    /// Returns this comparison, and then each that ignores only some of what this one does.
    fn forms_that_ignore_no_more(&self) -> Vec<Self> {
        let switches: [fn(&mut Self) -> &mut bool; 3] = [
            |form| &mut form.ignore_case,
            |form| &mut form.ignore_spaces,
            |form| &mut form.ignore_blank_lines,
        ];
        let mut forms = vec![self.clone()];
        for switch in switches {
            for mut form in forms.clone() {
                if std::mem::take(switch(&mut form)) {
                    forms.push(form);
                }
            }
        }
        forms
    }

    fn matches_as_it_is(&self, expected: &str, actual: &str) -> bool {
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
        expected == actual
            || self.mode == Mode::Numeric && self.tolerance.allows_written(expected, actual)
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
            .flat_map(|pattern| pattern.regex(self.ignore_case, self.ignore_spaces))
            .flat_map(|regex| regex.find_iter(line))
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
