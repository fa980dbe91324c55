//! Whether an output or a value is the expected one. Pure, and unaware of points.

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::observation::Value;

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

/// Allows for rounding, where no tolerance is given.
const DEFAULT_TOLERANCE: f64 = 1e-6;

#[derive(Debug, Clone)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: f64,
    pub ignore_case: bool,
    pub ignore_spaces: bool,
    pub ignore_blank_lines: bool,
    /// Other output may come before and after.
    pub contains: bool,
    /// With `contains`: it may come only after.
    pub anchored: bool,
    patterns: Vec<Regex>,
    /// Selects from any line, even one with other words. Only for finding close calls.
    pub loosely: bool,
}

/// A line that takes part in a comparison.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// In the whole output, from 1.
    pub number: usize,
    pub text: &'a str,
    /// What is compared of it.
    pub tokens: Vec<String>,
    /// Its position among the output's lines that are not blank.
    rank: usize,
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
            loosely: false,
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
            .build();
        self.patterns.push(regex.map_err(|cause| {
            cause
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .replace("error: ", "")
        })?);
        Ok(())
    }

    pub fn selects(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub fn matches(&self, expected: &str, actual: &str) -> bool {
        if expected == actual || self.mode == Mode::Exact {
            return expected == actual;
        }
        let (expected, actual) = (self.lines(expected), self.lines(actual));
        let (mut wanted, mut found) = (self.units(&expected), self.units(&actual));
        if self.mode == Mode::AnyOrder {
            wanted.sort();
            found.sort();
            let mut rest = found.iter();
            return (self.contains || wanted.len() == found.len())
                && wanted
                    .iter()
                    .all(|(unit, _)| rest.any(|(other, _)| other == unit));
        }
        let equal = |(a, _): &Unit<'_>, (b, _): &Unit<'_>| self.same_tokens(a, b);
        let agrees_at = |start: usize| wanted.iter().zip(&found[start..]).all(|(a, b)| equal(a, b));
        if !self.contains {
            return wanted.len() == found.len() && agrees_at(0);
        }
        // A first or last line printed twice over is a fault in the answer, not other output.
        let doubled = |at: Option<usize>| {
            let pair = at
                .and_then(|at| found.get(at..at + 2))
                .filter(|_| wanted.len() > 1 && !self.by_token());
            pair.is_some_and(|pair| pair[0].1 + 1 == pair[1].1 && equal(&pair[0], &pair[1]))
        };
        let starts = 0..(found.len() + 1).saturating_sub(wanted.len());
        starts
            .take(if self.anchored { 1 } else { usize::MAX })
            .any(|start| {
                agrees_at(start)
                    && !doubled(start.checked_sub(1))
                    && !doubled((start + wanted.len()).checked_sub(1))
            })
    }

    /// The lines of `text` that count.
    pub fn lines<'a>(&self, text: &'a str) -> Vec<Line<'a>> {
        let skips_blanks = self.ignore_blank_lines || self.selects() || self.mode != Mode::Lines;
        let mut rank = 0;
        let mut lines = Vec::new();
        for (index, line) in text.trim_end().lines().map(str::trim_end).enumerate() {
            rank += usize::from(!line.is_empty());
            if let Some(tokens) = self
                .tokens(line)
                .filter(|_| !(skips_blanks && line.is_empty()))
            {
                lines.push(Line {
                    number: index + 1,
                    text: line,
                    tokens,
                    rank,
                });
            }
        }
        lines
    }

    pub fn same_tokens(&self, expected: &[String], actual: &[String]) -> bool {
        let same = |(a, b): (&String, &String)| {
            a == b
                || self.mode == Mode::Numeric
                    && number(a)
                        .zip(number(b))
                        .is_some_and(|(a, b)| self.is_near(a, b))
        };
        expected.len() == actual.len() && expected.iter().zip(actual).all(same)
    }

    pub fn same_value(&self, expected: &Value, actual: &Value) -> bool {
        let as_text = |value: &Value| match value {
            Value::Text(text) | Value::Object(text) => Some(text.clone()),
            Value::Char(letter) => Some(letter.to_string()),
            _ => None,
        };
        match (expected, actual) {
            // A method that need return nothing may return what it likes.
            (Value::Void, _) => true,
            (Value::Int(a), Value::Int(b)) if self.mode != Mode::Numeric => a == b,
            (Value::Int(a), Value::Int(b)) => a.abs_diff(*b) as f64 <= self.tolerance,
            (Value::Float(a), Value::Float(b)) => self.is_near(*a, *b),
            (Value::Int(whole), Value::Float(real)) | (Value::Float(real), Value::Int(whole)) => {
                self.is_near(*whole as f64, *real)
            }
            (Value::List(wanted), Value::List(found)) if self.mode == Mode::AnyOrder => {
                wanted.len() == found.len() && self.unmatched(wanted, found).is_empty()
            }
            (Value::List(wanted), Value::List(found)) => {
                wanted.len() == found.len()
                    && wanted.iter().zip(found).all(|(a, b)| self.same_value(a, b))
            }
            _ => match as_text(expected).zip(as_text(actual)) {
                // Within one line of a returned string, trailing space is part of the value.
                Some((a, b))
                    if self.mode == Mode::Lines && !self.ignore_spaces && !a.contains('\n') =>
                {
                    a.len() - a.trim_end().len() == b.len() - b.trim_end().len()
                        && self.matches(&a, &b)
                }
                Some((a, b)) => self.matches(&a, &b),
                None => expected == actual,
            },
        }
    }

    /// The items of `these` that have no partner among `those`.
    pub fn unmatched<'a>(&self, these: &'a [Value], those: &[Value]) -> Vec<&'a Value> {
        // Only the outer list's order is free.
        let inner = Self {
            mode: if self.mode == Mode::AnyOrder {
                Mode::Lines
            } else {
                self.mode
            },
            ..self.clone()
        };
        let mut free: Vec<&Value> = those.iter().collect();
        let alone = |item: &&Value| {
            free.iter()
                .position(|other| inner.same_value(item, other))
                .map(|at| free.swap_remove(at))
                .is_none()
        };
        these.iter().filter(alone).collect()
    }

    fn by_token(&self) -> bool {
        matches!(self.mode, Mode::Tokens | Mode::Numeric)
    }

    fn is_near(&self, a: f64, b: f64) -> bool {
        // The slack keeps a difference of exactly the tolerance, in decimal, within it.
        a == b
            || a.is_nan() && b.is_nan()
            || (a - b).is_finite()
                && (a - b).abs() <= self.tolerance + 8.0 * f64::EPSILON * a.abs().max(b.abs())
    }

    fn units<'a>(&self, lines: &'a [Line<'_>]) -> Vec<Unit<'a>> {
        let size = |line: &Line<'_>| {
            if self.by_token() {
                1
            } else {
                line.tokens.len().max(1)
            }
        };
        lines
            .iter()
            .flat_map(|line| line.tokens.chunks(size(line)).map(|unit| (unit, line.rank)))
            .collect()
    }

    /// `None` for a line that is not selected.
    fn tokens(&self, line: &str) -> Option<Vec<String>> {
        let line = if self.ignore_spaces {
            line.split_whitespace().collect()
        } else {
            line.to_owned()
        };
        let parts: Vec<&str> = if self.selects() {
            self.selected(&line)?
        } else {
            vec![&line]
        };
        let parts = parts.into_iter().flat_map(|part| match self.mode {
            Mode::Tokens => part.split_whitespace().collect(),
            Mode::Numeric => part.split_whitespace().flat_map(split_numbers).collect(),
            _ => vec![part],
        });
        Some(
            parts
                .map(|part| {
                    if self.ignore_case {
                        part.to_lowercase()
                    } else {
                        part.to_owned()
                    }
                })
                .collect(),
        )
    }

    /// The matches in `line`, if there are some and no letter or digit lies outside them.
    fn selected<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let mut matches: Vec<regex::Match<'a>> = self
            .patterns
            .iter()
            .flat_map(|pattern| pattern.find_iter(line))
            .filter(|found| !found.is_empty())
            .collect();
        matches.sort_by_key(|found| (found.start(), std::cmp::Reverse(found.end())));
        let (mut parts, mut end) = (Vec::new(), 0);
        let has_words = |between: &str| !self.loosely && between.contains(char::is_alphanumeric);
        for found in matches {
            if found.start() >= end {
                if has_words(&line[end..found.start()]) {
                    return None;
                }
                parts.push(found.as_str());
                end = found.end();
            }
        }
        (!parts.is_empty() && !has_words(&line[end..])).then_some(parts)
    }
}

/// A line's tokens or a single token, with the line's rank.
type Unit<'a> = (&'a [String], usize);

fn number(token: &str) -> Option<f64> {
    token
        .contains(|c: char| c.is_ascii_digit())
        .then(|| token.parse().ok())
        .flatten()
}

/// `$3.50,` as `$`, `3.50` and `,`.
fn split_numbers(word: &str) -> Vec<&str> {
    static NUMBER: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
            .expect("the pattern is fixed")
    });
    let (mut parts, mut end) = (Vec::new(), 0);
    for found in NUMBER.find_iter(word) {
        parts.extend([&word[end..found.start()], found.as_str()]);
        end = found.end();
    }
    parts.push(&word[end..]);
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests;
