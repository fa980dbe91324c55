//! Quantities that a rubric writes with a unit.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::points::Points;
use crate::support::limits::MEGABYTE;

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
        let seconds = measure(&value, &[("ms", 0.001), ("s", 1.0), ("min", 60.0)])
            .filter(|seconds| (0.05..=3600.0).contains(seconds));
        seconds.map(|seconds| Self(Duration::from_secs_f64(seconds))).ok_or(format!(
            "{value} is not a usable time\nwrite it in quotes with a unit, from \"50ms\" to \"60min\", such as \"2s\""
        ))
    }
}

impl TryFrom<toml::Value> for Bytes {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let megabyte = MEGABYTE as f64;
        let bytes = measure(
            &value,
            &[("kb", 1024.0), ("mb", megabyte), ("gb", 1024.0 * megabyte)],
        );
        bytes.filter(|bytes| (1024.0..=16384.0 * megabyte).contains(bytes)).map(|bytes| Self(bytes as u64)).ok_or(format!(
            "{value} is not a usable size\nwrite it in quotes with a unit, from \"1KB\" to \"16GB\", such as \"256MB\""
        ))
    }
}

impl TryFrom<toml::Value> for Amount {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match measure(&value, &[("%", 1.0)]) {
            Some(percent) if percent <= 100.0 => percent.try_into().map(Self::Percent),
            _ => value.clone().try_into().map(Self::Points).map_err(|_| {
                format!(
                    "{value} is not an amount\nwrite points, such as 5, or a share up to \"100%\" in quotes"
                )
            }),
        }
    }
}

fn measure(value: &toml::Value, units: &[(&str, f64)]) -> Option<f64> {
    let written = value.as_str()?.to_lowercase();
    units.iter().find_map(|(unit, size)| {
        Some(
            written
                .trim()
                .strip_suffix(unit)?
                .trim()
                .parse::<f64>()
                .ok()?
                * size,
        )
    })
}
