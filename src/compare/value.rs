//! Decides whether a returned value is the expected one, by what it holds and never by its address.

use std::collections::BTreeSet;

use super::answer::{Comparison, Mode};
use crate::model::value::{Field, Instance, Value};

/// One comparison may look at this many pairs of parts.
const MAX_STEPS: usize = 5_000_000;
/// Sets may be nested this deep through the fields of their elements.
const MAX_SET_DEPTH: usize = 40;
/// Elements that sorting does not pair up are tried against each other only if they are this few.
const MAX_UNPAIRED: usize = 1000;

/// Why a value does not pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mismatch {
    Different,
    /// An object is of another class than expected, which may be only another name for it.
    OtherClass {
        expected: String,
        actual: String,
    },
    /// The fields of an object of this class cannot be paired with the expected object's.
    OtherFields {
        class: String,
    },
    TooLarge,
}

impl Comparison {
    /// Returns whether the returned value `actual` passes for `expected`.
    pub fn same_value(&self, expected: &Value, actual: &Value) -> bool {
        self.compare_values(expected, actual).is_ok()
    }

    pub fn compare_values(&self, expected: &Value, actual: &Value) -> Result<(), Mismatch> {
        let (expected, expected_instances) = expected.root_and_instances();
        let (actual, actual_instances) = actual.root_and_instances();
        // Only the outermost list's order is free.
        let mut ordered = self.clone();
        if ordered.mode == Mode::AnyOrder {
            ordered.mode = Mode::Lines;
        }
        let mut walk = Walk {
            comparison: &ordered,
            expected_instances,
            actual_instances,
            steps: 0,
            set_depth: 0,
            assumed: BTreeSet::new(),
        };
        match (expected.untyped(), actual.untyped()) {
            // A method that need return nothing may return what it likes.
            (Value::Void, _) => Ok(()),
            (Value::List(a), Value::List(b) | Value::Set(b)) if self.mode == Mode::AnyOrder => {
                walk.in_any_order(singles(a), singles(b))
            }
            (Value::Text(_) | Value::Object(_), _) => {
                walk.comparison = self;
                walk.whole(&[expected], &[actual])
            }
            _ => walk.whole(&[expected], &[actual]),
        }
    }

    /// Returns those of `items` that have no partner among `candidates`.
    pub fn unmatched<'a>(&self, items: &'a [Value], candidates: &[Value]) -> Vec<&'a Value> {
        let in_list = |item: &Value| Value::List(vec![item.clone()]);
        let mut unused: Vec<Value> = candidates.iter().map(in_list).collect();
        let mut unmatched = Vec::new();
        for item in items {
            let wanted = in_list(item);
            match unused
                .iter()
                .position(|other| self.same_value(&wanted, other))
            {
                Some(index) => drop(unused.swap_remove(index)),
                None => unmatched.push(item),
            }
        }
        unmatched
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
}

/// An element of a set, or a key with its value.
type Element<'a> = Vec<&'a Value>;

fn singles(items: &[Value]) -> Vec<Element<'_>> {
    items.iter().map(|item| vec![item]).collect()
}

fn pairs(entries: &[(Value, Value)]) -> Vec<Element<'_>> {
    entries
        .iter()
        .map(|(key, value)| vec![key, value])
        .collect()
}

/// One comparison of two values.
struct Walk<'a> {
    comparison: &'a Comparison,
    expected_instances: &'a [Instance],
    actual_instances: &'a [Instance],
    steps: usize,
    set_depth: usize,
    /// The pairs of instances that are equal unless something else is not. This ends a cycle.
    assumed: BTreeSet<(usize, usize)>,
}

/// A part of the expected value with its counterpart.
struct PartPair<'a> {
    expected: &'a Value,
    actual: &'a Value,
    /// The class whose fields had to be guessed at to get here, if there is one.
    guessed_class: Option<&'a str>,
}

impl<'a> Walk<'a> {
    /// Compares the values in pairs, with all that is within them. It does not recurse into fields,
    /// since a linked list may be long.
    fn whole(&mut self, expected: &[&'a Value], actual: &[&'a Value]) -> Result<(), Mismatch> {
        let mut pending: Vec<PartPair<'a>> = (expected.iter().zip(actual))
            .map(|(expected, actual)| PartPair {
                expected,
                actual,
                guessed_class: None,
            })
            .collect();
        let mut newly_assumed = Vec::new();
        let mut outcome = Ok(());
        while let Some(pair) = pending.pop() {
            if let (Value::Instance(a), Value::Instance(b)) = (pair.expected, pair.actual) {
                if !self.assumed.insert((*a, *b)) {
                    continue;
                }
                newly_assumed.push((*a, *b));
            }
            match (self.one_level(&pair, &mut pending), pair.guessed_class) {
                (Ok(()), _) => {}
                (Err(Mismatch::Different), Some(class)) => {
                    outcome = Err(Mismatch::OtherFields {
                        class: class.to_owned(),
                    });
                }
                // A plain difference settles it, whatever else is in doubt.
                (Err(mismatch @ (Mismatch::Different | Mismatch::TooLarge)), _) => {
                    outcome = Err(mismatch);
                    break;
                }
                (Err(doubt), _) => outcome = Err(doubt),
            }
        }
        if outcome.is_err() {
            for pair in newly_assumed {
                self.assumed.remove(&pair);
            }
        }
        outcome
    }

    /// Compares a pair as far as it can without its parts, and adds those to `pending`.
    fn one_level(
        &mut self,
        pair: &PartPair<'a>,
        pending: &mut Vec<PartPair<'a>>,
    ) -> Result<(), Mismatch> {
        self.steps += 1;
        let comparison = self.comparison;
        let tolerance = comparison.tolerance;
        let is_same = match (pair.expected, pair.actual) {
            _ if self.steps > MAX_STEPS => return Err(Mismatch::TooLarge),
            (Value::CutOff, _) => return Err(Mismatch::TooLarge),
            // Nothing can be said of such a field, so it does not count.
            (Value::Opaque(_), _) => true,
            (Value::Typed { type_name: a, .. }, Value::Typed { type_name: b, .. }) if a == b => {
                pending.push(PartPair {
                    expected: pair.expected.untyped(),
                    actual: pair.actual.untyped(),
                    ..*pair
                });
                true
            }
            (Value::Typed { .. }, _) => false,
            // A rubric cannot write a container's type, so any will do for an answer that it gives.
            (expected, Value::Typed { content, .. }) => {
                if let (Value::List(a), Value::Set(b)) = (expected, &**content) {
                    return self.in_any_order(singles(a), singles(b));
                }
                pending.push(PartPair {
                    actual: content,
                    ..*pair
                });
                true
            }
            (Value::Bool(truth), number) | (number, Value::Bool(truth))
                if comparison.truths_are_numbers && !matches!(number, Value::Bool(_)) =>
            {
                [
                    Value::Int((*truth).into()),
                    Value::Float(u8::from(*truth).into()),
                ]
                .contains(number)
            }
            (Value::BigInt(a), Value::BigInt(b)) if comparison.mode == Mode::Numeric => {
                tolerance.allows_written(a, b)
            }
            (Value::BigInt(a), Value::Float(b)) => tolerance.allows_written(a, &format!("{b:e}")),
            (Value::Float(a), Value::BigInt(b)) => b.parse().is_ok_and(|b| tolerance.allows(*a, b)),
            (Value::Int(a), Value::Int(b)) if comparison.mode != Mode::Numeric => a == b,
            (Value::Int(a), Value::Int(b)) => {
                tolerance.allows_written(&a.to_string(), &b.to_string())
            }
            (Value::Int(a), Value::Float(b)) => {
                tolerance.allows_written(&a.to_string(), &format!("{b:e}"))
            }
            (Value::Float(a), Value::Int(b)) => tolerance.allows(*a, *b as f64),
            (Value::Float(a), Value::Float(b)) => tolerance.allows(*a, *b),
            (Value::List(a), Value::List(b) | Value::Set(b)) => {
                let items = a.iter().zip(b);
                pending.extend(items.map(|(expected, actual)| PartPair {
                    expected,
                    actual,
                    ..*pair
                }));
                a.len() == b.len()
            }
            (Value::Set(a), Value::List(b) | Value::Set(b)) => {
                return self.in_any_order(singles(a), singles(b));
            }
            (Value::Map { entries: a, .. }, Value::Map { entries: b, .. }) => {
                return self.in_any_order(pairs(a), pairs(b));
            }
            (Value::Instance(a), Value::Instance(b))
                if !self.expected_instances[*a].has_own_text =>
            {
                return self.by_fields(
                    &self.expected_instances[*a],
                    &self.actual_instances[*b],
                    pair,
                    pending,
                );
            }
            (Value::Instance(a), _) if !self.expected_instances[*a].has_own_text => {
                let text = self.expected_instances[*a].text.as_ref();
                text.is_some() && text.cloned() == text_of(pair.actual, self.actual_instances)
            }
            (expected, actual) => match (
                text_of(expected, self.expected_instances),
                text_of(actual, self.actual_instances),
            ) {
                (Some(a), Some(b)) => comparison.same_returned_text(&a, &b),
                _ => !matches!(expected, Value::Instance(_)) && expected == actual,
            },
        };
        if is_same {
            Ok(())
        } else {
            Err(Mismatch::Different)
        }
    }

    fn by_fields(
        &self,
        expected: &'a Instance,
        actual: &'a Instance,
        pair: &PartPair<'a>,
        pending: &mut Vec<PartPair<'a>>,
    ) -> Result<(), Mismatch> {
        // A class that only holds the parts of another is the student's own to name.
        let is_only_a_part = !self.assumed.is_empty() && pair.guessed_class.is_some();
        if !expected.class.eq_ignore_ascii_case(&actual.class) && !is_only_a_part {
            return Err(Mismatch::OtherClass {
                expected: expected.class.clone(),
                actual: actual.class.clone(),
            });
        }
        for field in &expected.fields {
            let by_name = actual.fields.iter().find(|other| other.name == field.name);
            let Some(partner) = by_name.or_else(|| renamed_field(field, expected, actual)) else {
                return Err(Mismatch::OtherFields {
                    class: actual.class.clone(),
                });
            };
            let is_guess = by_name.is_none()
                || partner.type_name != field.type_name
                || may_have_spare_room(field, expected);
            pending.push(PartPair {
                expected: &field.value,
                actual: &partner.value,
                guessed_class: if is_guess {
                    Some(&actual.class)
                } else {
                    pair.guessed_class
                },
            });
        }
        Ok(())
    }

    /// Sorting pairs up equal elements quickly. Those that are left are tried against each other.
    fn in_any_order(
        &mut self,
        mut expected: Vec<Element<'a>>,
        mut actual: Vec<Element<'a>>,
    ) -> Result<(), Mismatch> {
        if expected.len() != actual.len() {
            return Err(Mismatch::Different);
        }
        if self.set_depth == MAX_SET_DEPTH {
            return Err(Mismatch::TooLarge);
        }
        expected.sort_by_cached_key(|element| sort_key(element, self.expected_instances));
        actual.sort_by_cached_key(|element| sort_key(element, self.actual_instances));
        self.set_depth += 1;
        let unpaired = expected
            .into_iter()
            .zip(actual)
            .filter(|(a, b)| self.whole(a, b).is_err());
        let (expected, actual): (Vec<_>, Vec<_>) = unpaired.unzip();
        let outcome = self.each_against_each(&expected, actual);
        self.set_depth -= 1;
        outcome
    }

    fn each_against_each(
        &mut self,
        expected: &[Element<'a>],
        mut unused: Vec<Element<'a>>,
    ) -> Result<(), Mismatch> {
        for (count, element) in expected.iter().enumerate() {
            let mut mismatch = Mismatch::Different;
            let partner = unused
                .iter()
                .position(|other| match self.whole(element, other) {
                    Ok(()) => true,
                    Err(Mismatch::Different) => false,
                    Err(doubt) => {
                        mismatch = doubt;
                        false
                    }
                });
            unused.swap_remove(partner.ok_or(mismatch)?);
            if count == MAX_UNPAIRED {
                return Err(Mismatch::TooLarge);
            }
        }
        Ok(())
    }
}

/// Returns whether `field` is an array that a count beside it says is only partly in use. How large
/// it is, and what is left in the rest, is then the student's own choice.
fn may_have_spare_room(field: &Field, holder: &Instance) -> bool {
    let Value::List(items) = &field.value else {
        return false;
    };
    let is_count = |other: &Field| matches!(other.value, Value::Int(count) if (-1..=items.len() as i64).contains(&count));
    field.type_name.ends_with("[]") && holder.text.is_none() && holder.fields.iter().any(is_count)
}

/// Returns the one field of `actual` that can be `field` under another name, going by its type.
fn renamed_field<'a>(
    field: &Field,
    expected: &'a Instance,
    actual: &'a Instance,
) -> Option<&'a Field> {
    let only_one_without_namesake = |own: &'a Instance, other: &Instance| {
        let has_namesake = |name: &str| other.fields.iter().any(|candidate| candidate.name == name);
        let mut candidates = own
            .fields
            .iter()
            .filter(|own| own.type_name == field.type_name && !has_namesake(&own.name));
        let first = candidates.next();
        if candidates.next().is_none() {
            first
        } else {
            None
        }
    };
    only_one_without_namesake(expected, actual)?;
    only_one_without_namesake(actual, expected)
}

fn text_of(value: &Value, instances: &[Instance]) -> Option<String> {
    match value {
        Value::Text(text) | Value::Object(text) | Value::Map { text, .. } => Some(text.clone()),
        Value::Char(letter) => Some(letter.to_string()),
        Value::Instance(index) => instances[*index].text.clone(),
        _ => None,
    }
}

/// Returns a key by which equal elements mostly come to the same place: their numbers and their
/// texts, as far as the fields of the outermost instances.
fn sort_key(element: &Element<'_>, instances: &[Instance]) -> Vec<(i64, String)> {
    let key_of = |part: &Value| match part {
        Value::Int(number) => Some((ordered_bits(*number as f64), String::new())),
        Value::Float(number) => Some((ordered_bits(*number), String::new())),
        Value::Bool(truth) => Some((ordered_bits(u8::from(*truth).into()), String::new())),
        Value::BigInt(digits) => Some((0, digits.clone())),
        Value::Text(text) | Value::Object(text) => Some((0, text.to_lowercase())),
        Value::Char(letter) => Some((0, letter.to_lowercase().to_string())),
        _ => None,
    };
    let mut key = Vec::new();
    for value in element {
        let mut parts: Vec<(i64, String)> = Vec::new();
        for part in value.parts() {
            match part {
                Value::Instance(index) => parts.extend(
                    instances[*index]
                        .fields
                        .iter()
                        .filter_map(|field| key_of(&field.value)),
                ),
                _ => parts.extend(key_of(part)),
            }
        }
        parts.sort();
        key.extend(parts);
    }
    key
}

/// Returns a whole number that sorts as `number` does.
fn ordered_bits(number: f64) -> i64 {
    let bits = number.abs().to_bits().cast_signed();
    if number < 0.0 { -bits } else { bits }
}
