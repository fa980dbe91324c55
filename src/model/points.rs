//! Holds points as whole hundredths, so that sums are exact.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);
    const MAX: f64 = 1_000_000.0;

    pub const fn from_hundredths(hundredths: i64) -> Self {
        Self(hundredths)
    }

    pub const fn hundredths(self) -> i64 {
        self.0
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// Returns `part / whole` of these points, to the nearest hundredth. Less than the whole is
    /// never rounded up to all of them, and more than the whole gives no more than all of them.
    pub fn share(self, part: i128, whole: i128) -> Self {
        if whole <= 0 || part >= whole {
            return self;
        }
        let rounded = (2 * i128::from(self.0) * part + whole) / (2 * whole);
        Self((rounded as i64).min(self.0 - 1).max(0))
    }
}

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(points: f64) -> Result<Self, String> {
        let hundredths = (points * 100.0).round();
        if !(0.0..=Self::MAX).contains(&points) {
            Err(format!(
                "points must be between 0 and {}, not {points}",
                Self::MAX
            ))
        } else if (points * 100.0 - hundredths).abs() > 1e-6 {
            Err(format!("points have at most two decimals, unlike {points}"))
        } else {
            Ok(Self(hundredths as i64))
        }
    }
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number: f64 = text
            .trim()
            .parse()
            .map_err(|_| format!("`{text}` is not a number"))?;
        number.try_into()
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_f64().to_string())
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// Subtraction stops at zero, because points are never negative.
impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

/// Whole points are written without a decimal point.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.as_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?
            .try_into()
            .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_shown_exactly() {
        for text in ["0", "10", "99.6", "0.07", "3.33", "999999.99"] {
            let points: Points = text.parse().unwrap();
            assert_eq!(points.to_string(), text);
            assert_eq!(serde_json::to_string(&points).unwrap(), text);
        }
    }

    #[test]
    fn what_cannot_be_a_mark_is_refused() {
        for text in ["-1", "0.125", "NaN", "inf", "ten", ""] {
            assert!(text.parse::<Points>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_share_is_never_rounded_up_to_everything() {
        let ten = Points::from_hundredths(1000);
        assert_eq!(ten.share(2, 3).to_string(), "6.67");
        assert_eq!(ten.share(99_999, 100_000).to_string(), "9.99");
        assert_eq!(ten.share(3, 3), ten);
        assert_eq!(ten.share(0, 3), Points::ZERO);
    }
}
