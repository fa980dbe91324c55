//! The pack format. These types are the format, so renaming a field breaks students' packs.
//!
//! Version 2 adds data files, and inputs and answers that are not text. Each is an entry of the zip
//! that is named by its hash. It also adds a case's seed, and answers that are sets, maps or objects
//! with fields.
//!
//! Version 3 adds a course's own tests, calls in a language that runs them as text, the message of
//! an exception, and `[repair]`. A pack is written in the oldest version that can hold it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::value::{Field, Instance, Value};
use crate::rubric::{Answer, ExitRule, WantedException};
use crate::support::blob::Blob;

pub const FIRST_VERSION: u32 = 1;
pub const VERSION_WITH_DATA: u32 = 2;
pub const LATEST_VERSION: u32 = 3;
pub const INDEX_ENTRY: &str = "pack.json";
pub const RUBRIC_ENTRY: &str = "rubric.toml";

/// Returns the name in the zip of a file that the rubric calls `name`.
pub fn file_entry(name: &str) -> String {
    format!("files/{}", name.replace('\\', "/").replace("../", "up/"))
}

pub fn picture_entry(name: &str) -> String {
    format!("pictures/{name}")
}

pub fn data_entry(hash: &str) -> String {
    format!("data/{hash}")
}

/// The hash of each file's content, by its path in the working folder.
pub type PackedData = BTreeMap<String, String>;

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
    /// A `draw` check has a case only if its program is given something.
    pub cases: Vec<PackedCase>,
    /// How many hidden cases were left out.
    pub withheld: usize,
    pub pictures: Vec<String>,
    /// This is there for a `tests` check that is not hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<PackedSuite>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: PackedData,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackedCase {
    pub name: Option<String>,
    pub input: String,
    /// The hash of an input that is not text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binary_input: Option<String>,
    pub args: Option<Vec<String>>,
    /// The texts of the files that have plain names.
    pub files: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: PackedData,
    pub statements: Vec<String>,
    /// This is `None` if the answer is left to a checker.
    pub expect: Option<PackedAnswer>,
    pub exit: Option<PackedExit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedSuite {
    pub files: PackedData,
    pub args: Vec<String>,
    pub tests: Vec<PackedTest>,
    /// The class and the declaration of each of the reference's members that the tests name.
    pub members: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedTest {
    /// Its place in the order in which the whole suite runs.
    pub position: usize,
    pub id: Vec<String>,
    pub name: String,
    pub title: String,
    pub groups: Vec<String>,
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
    /// The hash of an output that is not text.
    Bytes(String),
    Throws(String),
    ThrowsWithMessage {
        name: String,
        message: String,
    },
    BigInt(String),
    Typed {
        type_name: String,
        content: Box<PackedAnswer>,
    },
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
    Set(Vec<PackedAnswer>),
    Map {
        entries: Vec<(PackedAnswer, PackedAnswer)>,
        text: String,
    },
    Opaque(String),
    CutOff,
    WithInstances {
        root: Box<PackedAnswer>,
        instances: Vec<PackedInstance>,
    },
    Instance(usize),
}

#[derive(Serialize, Deserialize)]
pub struct PackedInstance {
    class: String,
    text: Option<String>,
    has_own_text: bool,
    /// The name, the type and the value of each field.
    fields: Vec<(String, String, PackedAnswer)>,
}

impl PackedInstance {
    fn of(instance: &Instance) -> Self {
        let pack = |field: &Field| {
            (
                field.name.clone(),
                field.type_name.clone(),
                PackedAnswer::of_value(&field.value),
            )
        };
        Self {
            class: instance.class.clone(),
            text: instance.text.clone(),
            has_own_text: instance.has_own_text,
            fields: instance.fields.iter().map(pack).collect(),
        }
    }

    fn unpack(self) -> Option<Instance> {
        let mut fields = Vec::new();
        for (name, type_name, value) in self.fields {
            fields.push(Field {
                name,
                type_name,
                value: value.into_value()?,
            });
        }
        Some(Instance {
            class: self.class,
            text: self.text,
            has_own_text: self.has_own_text,
            fields,
        })
    }
}

impl PackedAnswer {
    /// `store` adds bytes to the pack, and returns their hash.
    pub fn of(answer: &Answer, store: impl FnOnce(&Blob) -> String) -> Option<Self> {
        match answer {
            Answer::Text(text) => Some(Self::Output(text.clone())),
            Answer::Bytes(bytes) => Some(Self::Bytes(store(bytes))),
            Answer::Throws(wanted) => Some(match wanted.message.clone() {
                Some(message) => Self::ThrowsWithMessage {
                    name: wanted.name.clone(),
                    message,
                },
                None => Self::Throws(wanted.name.clone()),
            }),
            Answer::Value(value) => Some(Self::of_value(value)),
            Answer::LeftToChecker => None,
        }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::Void => Self::Void,
            Value::BigInt(digits) => Self::BigInt(digits.clone()),
            Value::Typed { type_name, content } => Self::Typed {
                type_name: type_name.clone(),
                content: Self::of_value(content).into(),
            },
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Float(number) => Self::Float(number.to_string()),
            Value::Char(letter) => Self::Char(*letter),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Object(text) => Self::Object(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::of_value).collect()),
            Value::Set(items) => Self::Set(items.iter().map(Self::of_value).collect()),
            Value::Map { entries, text } => Self::Map {
                entries: entries
                    .iter()
                    .map(|(key, value)| (Self::of_value(key), Self::of_value(value)))
                    .collect(),
                text: text.clone(),
            },
            Value::Opaque(class) => Self::Opaque(class.clone()),
            Value::CutOff => Self::CutOff,
            Value::WithInstances { root, instances } => Self::WithInstances {
                root: Self::of_value(root).into(),
                instances: instances.iter().map(PackedInstance::of).collect(),
            },
            Value::Instance(index) => Self::Instance(*index),
        }
    }

    pub fn oldest_version(&self) -> u32 {
        match self {
            Self::List(items) => items
                .iter()
                .map(Self::oldest_version)
                .fold(FIRST_VERSION, u32::max),
            Self::Bytes(_)
            | Self::Set(_)
            | Self::Map { .. }
            | Self::Opaque(_)
            | Self::CutOff
            | Self::WithInstances { .. } => VERSION_WITH_DATA,
            Self::ThrowsWithMessage { .. } | Self::BigInt(_) | Self::Typed { .. } => LATEST_VERSION,
            _ => FIRST_VERSION,
        }
    }

    /// Returns `None` if the answer is damaged.
    pub fn unpack(self, load: impl FnOnce(&str) -> Option<Blob>) -> Option<Answer> {
        match self {
            Self::Output(text) => Some(Answer::Text(text)),
            Self::Bytes(hash) => load(&hash).map(Answer::Bytes),
            Self::Throws(name) => Some(Answer::Throws(WantedException::named(name))),
            Self::ThrowsWithMessage { name, message } => Some(Answer::Throws(WantedException {
                name,
                message: Some(message),
            })),
            value => value
                .into_value()
                .filter(Value::is_well_formed)
                .map(Answer::Value),
        }
    }

    fn into_value(self) -> Option<Value> {
        Some(match self {
            Self::Output(_) | Self::Bytes(_) | Self::Throws(_) | Self::ThrowsWithMessage { .. } => {
                return None;
            }
            Self::BigInt(digits) => Value::BigInt(digits),
            Self::Typed { type_name, content } => Value::Typed {
                type_name,
                content: content.into_value()?.into(),
            },
            Self::Void => Value::Void,
            Self::Null => Value::Null,
            Self::Bool(truth) => Value::Bool(truth),
            Self::Int(number) => Value::Int(number),
            Self::Float(number) => Value::Float(number.parse().ok()?),
            Self::Char(letter) => Value::Char(letter),
            Self::Text(text) => Value::Text(text),
            Self::Object(text) => Value::Object(text),
            Self::List(items) => Value::List(Self::into_values(items)?),
            Self::Set(items) => Value::Set(Self::into_values(items)?),
            Self::Map { entries, text } => {
                let unpack = |(key, value): (Self, Self)| key.into_value().zip(value.into_value());
                let entries = entries.into_iter().map(unpack).collect::<Option<_>>()?;
                Value::Map { entries, text }
            }
            Self::Opaque(class) => Value::Opaque(class),
            Self::CutOff => Value::CutOff,
            Self::WithInstances { root, instances } => Value::WithInstances {
                root: root.into_value()?.into(),
                instances: instances
                    .into_iter()
                    .map(PackedInstance::unpack)
                    .collect::<Option<_>>()?,
            },
            Self::Instance(index) => Value::Instance(index),
        })
    }

    fn into_values(items: Vec<Self>) -> Option<Vec<Value>> {
        items.into_iter().map(Self::into_value).collect()
    }
}
