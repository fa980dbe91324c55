//! Pack format version 1. These types are the format, so renaming a field breaks students' packs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::observation::Value;
use crate::rubric::{Answer, ExitRule};

pub const VERSION: u32 = 1;
pub const INDEX_ENTRY: &str = "pack.json";
pub const RUBRIC_ENTRY: &str = "rubric.toml";

/// Returns the name in the zip of a file that the rubric calls `name`.
pub fn file_entry(name: &str) -> String {
    format!("files/{}", name.replace('\\', "/").replace("../", "up/"))
}

pub fn picture_entry(name: &str) -> String {
    format!("pictures/{name}")
}

#[derive(Serialize, Deserialize)]
pub struct PackIndex {
    pub version: u32,
    /// The assignment's name.
    pub name: String,
    /// One for each of the rubric's checks, in their order.
    pub checks: Vec<PackedCheck>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackedCheck {
    pub title: String,
    pub cases: Vec<PackedCase>,
    /// How many hidden cases were left out.
    pub withheld: usize,
    pub pictures: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackedCase {
    pub name: Option<String>,
    pub input: String,
    pub args: Option<Vec<String>>,
    pub files: BTreeMap<String, String>,
    pub statements: Vec<String>,
    /// This is `None` if the answer is left to a checker.
    pub expect: Option<PackedAnswer>,
    pub exit: Option<PackedExit>,
}

/// An exit status, or -1 for any ending.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PackedExit(i32);

impl From<ExitRule> for PackedExit {
    fn from(rule: ExitRule) -> Self {
        match rule {
            ExitRule::Status(status) => Self(status),
            ExitRule::Any => Self(-1),
        }
    }
}

impl From<PackedExit> for ExitRule {
    fn from(PackedExit(status): PackedExit) -> Self {
        if status < 0 {
            Self::Any
        } else {
            Self::Status(status)
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PackedAnswer {
    Output(String),
    Throws(String),
    Void,
    Null,
    Bool(bool),
    Int(i64),
    /// The number is written as text, since JSON has no infinity.
    Float(String),
    Char(char),
    Text(String),
    Object(String),
    List(Vec<PackedAnswer>),
}

impl PackedAnswer {
    pub fn of(answer: &Answer) -> Option<Self> {
        match answer {
            Answer::Text(text) => Some(Self::Output(text.clone())),
            Answer::Throws(name) => Some(Self::Throws(name.clone())),
            Answer::Value(value) => Some(Self::of_value(value)),
            Answer::LeftToChecker => None,
        }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::Void => Self::Void,
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Float(number) => Self::Float(number.to_string()),
            Value::Char(letter) => Self::Char(*letter),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Object(text) => Self::Object(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::of_value).collect()),
        }
    }

    /// Returns `None` if the answer is damaged.
    pub fn unpack(self) -> Option<Answer> {
        match self {
            Self::Output(text) => Some(Answer::Text(text)),
            Self::Throws(name) => Some(Answer::Throws(name)),
            value => value.into_value().map(Answer::Value),
        }
    }

    fn into_value(self) -> Option<Value> {
        Some(match self {
            Self::Output(_) | Self::Throws(_) => return None,
            Self::Void => Value::Void,
            Self::Null => Value::Null,
            Self::Bool(truth) => Value::Bool(truth),
            Self::Int(number) => Value::Int(number),
            Self::Float(number) => Value::Float(number.parse().ok()?),
            Self::Char(letter) => Value::Char(letter),
            Self::Text(text) => Value::Text(text),
            Self::Object(text) => Value::Object(text),
            Self::List(items) => Value::List(
                items
                    .into_iter()
                    .map(Self::into_value)
                    .collect::<Option<_>>()?,
            ),
        })
    }
}
