//! What is known of a value while a method is traced.

use std::collections::BTreeSet;

use super::Site;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TracedValue {
    /// It depends on the parameter.
    pub from_parameter: bool,
    /// It changes within one call: a loop's counter, or something read from the object's data.
    pub varies: bool,
    /// It was read from the object's data, even if the parameter said where.
    pub is_data: bool,
    /// It is an array, list or string made only of constants.
    pub is_table: bool,
    /// It is a collection or another object. A branch does not count as choosing such a value,
    /// only the values that are put into it.
    pub is_container: bool,
    /// Its value for each valid argument, or one value for them all. Booleans are 0 and 1.
    pub concrete: Option<Vec<i64>>,
    /// The operators that were applied to the parameter on the way to it.
    pub operators: BTreeSet<String>,
    /// The tests of the parameter that chose it.
    pub branches: BTreeSet<Site>,
    /// The places where the parameter picked it from constants.
    pub tables: BTreeSet<Site>,
}

impl TracedValue {
    pub fn parameter(valid: &[i64]) -> Self {
        Self {
            from_parameter: true,
            concrete: (!valid.is_empty()).then(|| valid.to_vec()),
            ..Self::default()
        }
    }

    pub fn constant(value: i64) -> Self {
        Self {
            concrete: Some(vec![value]),
            ..Self::default()
        }
    }

    pub fn empty_container() -> Self {
        Self {
            is_container: true,
            ..Self::default()
        }
    }

    /// Returns an array or a list that is written out item by item.
    pub fn list_of(items: &[Self]) -> Self {
        let is_constant =
            |item: &Self| (item.is_table && !item.from_parameter) || item.as_constant().is_some();
        Self {
            is_table: items.iter().all(is_constant),
            ..Self::made_from(items)
        }
    }

    /// Returns the value that stands for each of this one's elements in turn.
    pub fn element(&self) -> Self {
        Self {
            varies: true,
            ..Self::made_from([self])
        }
    }

    /// Returns about how many steps it takes to copy.
    pub fn size(&self) -> usize {
        1 + self.branches.len() + self.tables.len()
    }

    /// Returns the one value that it has for every valid argument, if that is so.
    pub fn as_constant(&self) -> Option<i64> {
        let (first, others) = self.concrete.as_ref()?.split_first()?;
        others.iter().all(|other| other == first).then_some(*first)
    }

    /// Returns whether, as a condition, it sorts the valid arguments into groups.
    pub fn chooses_by_parameter(&self) -> bool {
        if !self.from_parameter || self.varies || self.as_constant().is_some() {
            return false;
        }
        // A condition that cannot be worked out, such as a comparison with an array's length, is
        // taken as mere validation unless it tests for equality or itself comes from a choice.
        self.concrete.is_some() || self.operators.contains("==") || !self.branches.is_empty()
    }

    /// Records that the tests of `condition` at `sites` chose this value from several.
    pub fn record_choice(&mut self, condition: &Self, sites: &BTreeSet<Site>) {
        if !sites.is_empty() && !self.is_container {
            self.from_parameter = true;
            self.concrete = None;
            self.branches.extend(sites);
            self.branches.extend(&condition.branches);
        }
    }

    /// Adds all that `other` depends on. The concrete value is then unknown.
    pub fn depend_on(&mut self, other: &Self) {
        self.from_parameter |= other.from_parameter;
        self.varies |= other.varies;
        self.is_data |= other.is_data;
        self.concrete = None;
        self.operators.extend(other.operators.iter().cloned());
        self.branches.extend(&other.branches);
        self.tables.extend(&other.tables);
    }

    /// Returns a value that depends on all of `parts`.
    pub fn made_from<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.depend_on(part);
        }
        whole
    }

    /// Returns a value that is one of `options`.
    pub fn one_of(mut options: Vec<Self>) -> Self {
        options.dedup();
        if options.len() == 1 {
            return options.swap_remove(0);
        }
        Self {
            is_container: options.iter().any(|option| option.is_container),
            is_table: options.iter().any(|option| option.is_table),
            ..Self::made_from(&options)
        }
    }

    pub fn binary(operator: &str, left: &Self, right: &Self) -> Self {
        let mut result = Self::made_from([left, right]);
        let is_computed_from_parameter = |value: &Self| value.from_parameter && !value.is_data;
        if is_computed_from_parameter(left) || is_computed_from_parameter(right) {
            result.operators.insert(match operator {
                "floorDiv" => "/".to_owned(),
                "floorMod" => "%".to_owned(),
                other => other.to_owned(),
            });
        }
        if let (Some(left), Some(right)) = (&left.concrete, &right.concrete) {
            // A constant has a single value, which is repeated for each argument.
            let pairs = left
                .iter()
                .cycle()
                .zip(right.iter().cycle())
                .take(left.len().max(right.len()));
            result.concrete = pairs
                .map(|(left, right)| calculate(operator, *left, *right))
                .collect();
        }
        // Arithmetic that comes to the same for every argument has worked nothing out.
        result.as_constant().map_or(result, Self::constant)
    }
}

fn calculate(operator: &str, a: i64, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "floorDiv" if b > 0 => a.checked_div_euclid(b),
        "floorMod" if b > 0 => a.checked_rem_euclid(b),
        "min" => Some(a.min(b)),
        "max" => Some(a.max(b)),
        "&&" | "&" => Some(a & b),
        "||" | "|" => Some(a | b),
        "<" => Some((a < b).into()),
        "<=" => Some((a <= b).into()),
        ">" => Some((a > b).into()),
        ">=" => Some((a >= b).into()),
        "==" => Some((a == b).into()),
        "!=" => Some((a != b).into()),
        _ => None,
    }
}
