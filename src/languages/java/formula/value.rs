//! What is known of a value while a method is traced.

use std::collections::BTreeSet;

use super::Site;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Flow {
    /// It depends on the parameter.
    pub from_parameter: bool,
    /// It changes within one call: a loop's counter, or something read from the object's data.
    pub varies: bool,
    /// It was read from the object's data, even if the parameter said where.
    pub is_data: bool,
    /// It is an array, list or string made only of constants.
    pub is_table: bool,
    /// It is a collection or other object, which is filled, where a number is chosen.
    pub is_container: bool,
    /// Its value for each valid argument, or one value for them all. Booleans are 0 and 1.
    pub values: Option<Vec<i64>>,
    pub operators: BTreeSet<String>,
    pub branches: BTreeSet<Site>,
    pub tables: BTreeSet<Site>,
}

impl Flow {
    pub fn parameter(valid: &[i64]) -> Self {
        Self {
            from_parameter: true,
            values: (!valid.is_empty()).then(|| valid.to_vec()),
            ..Self::default()
        }
    }

    pub fn constant(value: i64) -> Self {
        Self {
            values: Some(vec![value]),
            ..Self::default()
        }
    }

    /// The one value that it has for every valid argument, if that is so.
    pub fn fixed(&self) -> Option<i64> {
        let (first, others) = self.values.as_ref()?.split_first()?;
        others.iter().all(|other| other == first).then_some(*first)
    }

    /// As a condition, whether it sorts the valid arguments into groups.
    pub fn chooses(&self) -> bool {
        self.from_parameter && !self.varies && self.fixed().is_none()
    }

    /// Takes in all that `other` depends on. The concrete value is then unknown.
    pub fn absorb(&mut self, other: &Self) {
        self.from_parameter |= other.from_parameter;
        self.varies |= other.varies;
        self.is_data |= other.is_data;
        self.values = None;
        self.operators.extend(other.operators.iter().cloned());
        self.branches.extend(&other.branches);
        self.tables.extend(&other.tables);
    }

    /// A value made from all of `parts`.
    pub fn from_all<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.absorb(part));
        whole
    }

    /// A value that is one of `options`.
    pub fn either(mut options: Vec<Self>) -> Self {
        options.dedup();
        if options.len() == 1 {
            return options.swap_remove(0);
        }
        Self {
            is_container: options.iter().any(|option| option.is_container),
            is_table: options.iter().any(|option| option.is_table),
            ..Self::from_all(&options)
        }
    }

    pub fn binary(operator: &str, left: &Self, right: &Self) -> Self {
        let mut result = Self::from_all([left, right]);
        if [left, right]
            .iter()
            .any(|operand| operand.from_parameter && !operand.is_data)
        {
            result.operators.insert(match operator {
                "floorDiv" => "/".to_owned(),
                "floorMod" => "%".to_owned(),
                other => other.to_owned(),
            });
        }
        if let Some((left, right)) = left.values.as_ref().zip(right.values.as_ref()) {
            let pairs = left
                .iter()
                .cycle()
                .zip(right.iter().cycle())
                .take(left.len().max(right.len()));
            result.values = pairs
                .map(|(left, right)| calculate(operator, *left, *right))
                .collect();
        }
        // Arithmetic that comes to the same for every argument has worked nothing out.
        result.fixed().map_or(result, Self::constant)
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
