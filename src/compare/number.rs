//! Decides whether two numbers are close enough.

use num_bigint::BigInt;

/// This allows for rounding where the rubric gives no tolerance.
const DEFAULT_ABSOLUTE: f64 = 1e-6;
/// Below this size, a float's own rounding is far less than 1, and so hides no wrong whole number.
const MAX_ROUGHLY_COMPARED: f64 = 1e12;

/// How far a number may be from the expected one. Meeting either tolerance is enough.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    pub absolute: f64,
    /// This is a share of the expected number.
    pub relative: f64,
}

impl Tolerance {
    pub fn new(absolute: Option<f64>, relative: Option<f64>) -> Self {
        Self {
            absolute: absolute.unwrap_or(DEFAULT_ABSOLUTE),
            relative: relative.unwrap_or(0.0),
        }
    }

    pub fn allows(self, expected: f64, actual: f64) -> bool {
        if expected == actual || (expected.is_nan() && actual.is_nan()) {
            return true;
        }
        // The slack keeps a difference of exactly the tolerance, in decimal, within it.
        let slack = 8.0 * f64::EPSILON * expected.abs().max(actual.abs());
        let difference = (expected - actual).abs();
        difference.is_finite() && difference <= self.around(expected) + slack
    }

    /// Compares two numbers as they are written. It is false if either is no number. An expected
    /// whole number is compared exactly, however many digits it has.
    pub fn allows_written(self, expected: &str, actual: &str) -> bool {
        let (Some(expected_float), Some(actual_float)) =
            (parse_float(expected), parse_float(actual))
        else {
            return false;
        };
        if expected_float.abs() <= MAX_ROUGHLY_COMPARED {
            return self.allows(expected_float, actual_float);
        }
        match expected.parse::<BigInt>() {
            // A number far longer than the answer is wrong, and would be slow to read.
            Ok(_) if actual.len() > 2 * expected.len() + 400 => false,
            Ok(whole) => self.allows_whole(&whole, actual, actual_float),
            Err(_) => expected_float.is_finite() && self.allows(expected_float, actual_float),
        }
    }

    fn allows_whole(self, expected: &BigInt, actual: &str, actual_float: f64) -> bool {
        const PARTS: u64 = 1_000_000_000_000_000;
        let (whole_part, fraction) = if actual.contains(['e', 'E']) {
            (format!("{:.0}", actual_float.trunc()), actual_float.fract())
        } else {
            let (whole_part, digits) = actual.split_once('.').unwrap_or((actual, ""));
            let fraction: f64 = format!("0.{digits}0").parse().unwrap_or(0.0);
            (whole_part.to_owned(), fraction.copysign(actual_float))
        };
        let Ok(whole_part) = whole_part.parse::<BigInt>() else {
            return false;
        };
        // Everything is counted in such small parts of 1, so that only whole numbers are needed.
        let in_parts = |number: f64| -> BigInt {
            format!("{:.0}", number * PARTS as f64)
                .parse()
                .unwrap_or_default()
        };
        let difference = (whole_part - expected) * PARTS + in_parts(fraction);
        let allowances = [in_parts(self.absolute), expected * in_parts(self.relative)];
        allowances
            .iter()
            .any(|allowed| difference.magnitude() <= allowed.magnitude())
    }

    fn around(self, expected: f64) -> f64 {
        self.absolute.max(self.relative * expected.abs())
    }
}

fn parse_float(written: &str) -> Option<f64> {
    // Rust would also read words such as `inf` and `nan` as numbers.
    if !written.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    written.parse().ok()
}
