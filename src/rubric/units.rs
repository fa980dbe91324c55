//! Quantities that a rubric writes with a unit.
//!
//! These types are part of the file format, so their names and doc comments are in the JSON Schema.
//! An error has the problem on its first line and the help on its second.

use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::points::Points;

const SECONDS_PER_UNIT: &[(&str, f64)] = &[("ms", 0.001), ("s", 1.0), ("min", 60.0)];
const ALLOWED_SECONDS: RangeInclusive<f64> = 0.05..=3600.0;

const KB: f64 = 1024.0;
const MB: f64 = 1024.0 * KB;
const GB: f64 = 1024.0 * MB;
const BYTES_PER_UNIT: &[(&str, f64)] = &[("kb", KB), ("mb", MB), ("gb", GB)];
const ALLOWED_BYTES: RangeInclusive<f64> = KB..=16.0 * GB;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Bytes(pub u64);

/// Points, or a share of some other points.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "serde_json::Value")]
pub enum Amount {
    Points(Points),
    Percent(Points),
}

impl Amount {
    /// Returns the amount in points, where a percentage is a share of `whole`.
    pub fn of(self, whole: Points) -> Points {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => whole.share(percent.hundredths().into(), 100 * 100),
        }
    }
}

impl TryFrom<toml::Value> for Time {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match parse_quantity(&value, SECONDS_PER_UNIT) {
            Some(seconds) if ALLOWED_SECONDS.contains(&seconds) => {
                Ok(Self(Duration::from_secs_f64(seconds)))
            }
            _ => Err(format!(
                "{value} is not a usable time\n\
                 write it in quotes with a unit, from \"50ms\" to \"60min\", such as \"2s\""
            )),
        }
    }
}

impl TryFrom<toml::Value> for Bytes {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match parse_quantity(&value, BYTES_PER_UNIT) {
            Some(bytes) if ALLOWED_BYTES.contains(&bytes) => Ok(Self(bytes as u64)),
            _ => Err(format!(
                "{value} is not a usable size\n\
                 write it in quotes with a unit, from \"1KB\" to \"16GB\", such as \"256MB\""
            )),
        }
    }
}

impl TryFrom<toml::Value> for Amount {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        if let Some(percent) = parse_quantity(&value, &[("%", 1.0)])
            && percent <= 100.0
        {
            return Points::try_from(percent).map(Self::Percent);
        }
        match value.clone().try_into() {
            Ok(points) => Ok(Self::Points(points)),
            Err(_) => Err(format!(
                "{value} is not an amount\n\
                 write points, such as 5, or a share up to \"100%\" in quotes"
            )),
        }
    }
}

/// Reads text such as "500ms", and returns its number multiplied by the size of its unit.
fn parse_quantity(value: &toml::Value, unit_sizes: &[(&str, f64)]) -> Option<f64> {
    let written = value.as_str()?.trim().to_lowercase();
    unit_sizes.iter().find_map(|(unit, size)| {
        let number: f64 = written.strip_suffix(unit)?.trim().parse().ok()?;
        Some(number * size)
    })
}
