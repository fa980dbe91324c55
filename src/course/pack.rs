//! The pack, format version 1: the one file that students check their work against. It is a zip of the
//! rubric without its cases, the files that it names, and the public cases with their answers.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::compare::picture::Model;
use crate::model::observation::Value;
use crate::model::picture::Picture;
use crate::model::script::Script;
use crate::rubric::{Case, Check, ExitRule, Expect, Kind, Rubric, Style};
use crate::support::digest::Digest;
use crate::support::error::{Error, OrFault};
use crate::support::limits::MEGABYTE;
use crate::support::{files, text};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 * MEGABYTE;
const INDEX: &str = "pack.json";
const RUBRIC: &str = "rubric.toml";
/// The keys of a check that could hold a hidden input. The public cases carry their own.
const CASE_KEYS: &[&str] = &[
    "cases",
    "case_folder",
    "case_file",
    "generate",
    "hidden",
    "setup",
    "call",
    "args",
];

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    name: String,
    /// In the rubric's order.
    checks: Vec<PackedCheck>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PackedCheck {
    title: String,
    cases: Vec<PackedCase>,
    /// How many hidden cases were left out.
    withheld: usize,
    pictures: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PackedCase {
    name: Option<String>,
    input: String,
    args: Option<Vec<String>>,
    files: BTreeMap<String, String>,
    statements: Vec<String>,
    expect: Option<Answer>,
    /// An exit status, or -1 for any ending.
    exit: Option<i32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Answer {
    Output(String),
    Throws(String),
    Void,
    Null,
    Bool(bool),
    Int(i64),
    /// As text, since JSON has no infinity.
    Float(String),
    Char(char),
    Text(String),
    Object(String),
    List(Vec<Answer>),
}

/// Reads a rubric or a pack, whichever `path` is.
pub fn load(path: &Path) -> Result<Rubric, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
    if bytes.starts_with(b"PK") || path.extension().is_some_and(|ending| ending == "pack") {
        read(path, &bytes)
    } else {
        Rubric::parse(path, &text::decode(&bytes).0, None)
    }
}

/// `rubric` has been prepared, so every case has its answer.
pub fn write(rubric: &Rubric) -> Result<Vec<u8>, Error> {
    let attempt = "make the pack";
    let mut document: toml::Table = text::read(&rubric.path)?.parse().or_fault(attempt)?;
    let mut entries: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for name in strip(&mut document) {
        let path = rubric.path.with_extension("").join(&name);
        let path = name
            .strip_prefix("../")
            .map_or(path, |rest| rubric.path.with_file_name(rest));
        entries.insert(
            entry_for(&name),
            std::fs::read(&path).map_err(|cause| Error::unreadable(&path, &cause))?,
        );
    }
    let mut checks = Vec::new();
    for (_, check) in rubric.checks() {
        checks.push(packed(check));
        if let Kind::Draw(drawing) = &check.kind {
            entries.extend(drawing.expected.iter().map(|model| {
                (
                    format!("pictures/{}", model.png.name),
                    model.png.bytes.to_vec(),
                )
            }));
        }
    }
    entries.insert(RUBRIC.to_owned(), document.to_string().into_bytes());
    entries.insert(
        INDEX.to_owned(),
        serde_json::to_vec(&Index {
            version: VERSION,
            name: rubric.name.clone(),
            checks,
        })
        .or_fault(attempt)?,
    );
    Ok(files::zip_of(entries)?)
}

fn entry_for(name: &str) -> String {
    format!("files/{}", name.replace('\\', "/").replace("../", "up/"))
}

/// Removes all that students must not see, and returns the files that the rest names.
fn strip(document: &mut toml::Table) -> Vec<String> {
    fn within(value: Option<&mut toml::Value>) -> Vec<&mut toml::Table> {
        match value {
            Some(toml::Value::Array(items)) => items
                .iter_mut()
                .filter_map(toml::Value::as_table_mut)
                .collect(),
            Some(toml::Value::Table(table)) => table
                .iter_mut()
                .filter_map(|(_, value)| value.as_table_mut())
                .collect(),
            _ => Vec::new(),
        }
    }
    // Dismissals quote the reference.
    document.remove("dismiss");
    let mut named: Vec<toml::Value> = document
        .get("supplied")
        .and_then(toml::Value::as_array)
        .cloned()
        .unwrap_or_default();
    for (key, value) in document.iter_mut() {
        let checks = match key.as_str() {
            "defaults" | "penalty" => within(Some(value)),
            "criterion" => within(Some(value))
                .into_iter()
                .flat_map(|criterion| within(criterion.get_mut("check")))
                .collect(),
            _ => Vec::new(),
        };
        for check in checks {
            check.retain(|key, _| !CASE_KEYS.contains(&key));
            named.extend(check.get("checker").cloned());
        }
    }
    named
        .iter()
        .filter_map(|name| Some(name.as_str()?.to_owned()))
        .collect()
}

fn packed(check: &Check) -> PackedCheck {
    let mut packed = PackedCheck {
        title: check.title.clone(),
        ..PackedCheck::default()
    };
    match &check.kind {
        Kind::Draw(drawing) => {
            packed.pictures = drawing
                .expected
                .iter()
                .map(|model| model.png.name.clone())
                .collect()
        }
        Kind::Behaviour(behaviour) => {
            let args = if let Style::Run(run) = &behaviour.style {
                Some(&run.args)
            } else {
                None
            };
            let case = |case: &Case| PackedCase {
                name: case.name.clone(),
                input: case.input.clone(),
                args: case.args.as_ref().or(args).cloned(),
                files: case.files.clone(),
                statements: case
                    .script
                    .statements
                    .iter()
                    .map(|statement| statement.text.clone())
                    .collect(),
                expect: case.expect.as_ref().map(|expect| match expect {
                    Expect::Text(text) => Answer::Output(text.clone()),
                    Expect::Throws(name) => Answer::Throws(name.clone()),
                    Expect::Value(value) => Answer::of(value),
                }),
                exit: case.exit.map(|exit| {
                    if let ExitRule::Status(status) = exit {
                        status
                    } else {
                        -1
                    }
                }),
            };
            packed.cases = behaviour
                .cases
                .iter()
                .filter(|case| !case.hidden)
                .map(case)
                .collect();
            packed.withheld = behaviour.cases.len() - packed.cases.len();
        }
        _ => {}
    }
    packed
}

fn read(path: &Path, bytes: &[u8]) -> Result<Rubric, Error> {
    let damaged = || {
        Error::input(
            format!("{} is damaged, or is not a pack", path.display()),
            "download it again, and do not unzip or edit it",
        )
    };
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    let (mut entries, mut room) = (BTreeMap::new(), MOST_BYTES);
    for index in 0..zip.len() {
        let (entry, mut content) = (zip.by_index(index).map_err(|_| damaged())?, Vec::new());
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        room -= entry
            .take(room)
            .read_to_end(&mut content)
            .map_err(|_| damaged())? as u64;
        entries.insert(name, content);
    }
    let index: serde_json::Value = entries
        .get(INDEX)
        .and_then(|json| serde_json::from_slice(json).ok())
        .ok_or_else(damaged)?;
    if index["version"] != VERSION {
        return Err(Error::input(
            format!(
                "{} is in pack format {}, and this grader reads {VERSION}",
                path.display(),
                index["version"]
            ),
            "upgrade the grader",
        ));
    }
    let index: Index = serde_json::from_value(index).map_err(|_| damaged())?;
    let source = String::from_utf8_lossy(entries.get(RUBRIC).ok_or_else(damaged)?);
    let mut rubric = Rubric::parse(
        path,
        &source,
        Some(&|name| entries.get(&entry_for(name)).cloned()),
    )?;
    if rubric.checks().count() != index.checks.len() {
        return Err(damaged());
    }
    for (check, packed) in rubric
        .criteria
        .iter_mut()
        .flat_map(|criterion| &mut criterion.checks)
        .zip(index.checks)
    {
        check.title = packed.title;
        match &mut check.kind {
            Kind::Behaviour(behaviour) => {
                behaviour.cases = packed
                    .cases
                    .into_iter()
                    .map(|case| case.unpacked(&behaviour.style))
                    .collect::<Option<_>>()
                    .ok_or_else(damaged)?;
                behaviour.withheld = packed.withheld;
            }
            Kind::Draw(drawing) => {
                let model = |name: &String| {
                    Some(
                        Model::new(Picture::from_png(
                            entries.get(&format!("pictures/{name}"))?,
                        )?)
                        .into(),
                    )
                };
                drawing.expected = packed
                    .pictures
                    .iter()
                    .map(model)
                    .collect::<Option<_>>()
                    .ok_or_else(damaged)?;
            }
            _ => {}
        }
    }
    if rubric.title == rubric.name {
        rubric.title.clone_from(&index.name);
    }
    // Nothing can be inside a file, so no folder is ever taken for a pack's reference.
    Ok(Rubric {
        name: index.name,
        digest: Digest::of_bytes(bytes),
        reference: path.join("reference"),
        ..rubric
    })
}

impl PackedCase {
    fn unpacked(self, style: &Style) -> Option<Case> {
        Some(Case {
            name: self.name,
            input: self.input,
            args: self.args,
            files: self
                .files
                .into_iter()
                .map(|(name, text)| (!name.contains(['/', '\\', ':'])).then_some((name, text)))
                .collect::<Option<_>>()?,
            script: match style {
                Style::Run(_) => Script::default(),
                Style::Call(call) => {
                    let statements: Vec<&str> =
                        self.statements.iter().map(String::as_str).collect();
                    (call.syntax.parse)(&statements).ok()?
                }
            },
            expect: match self.expect {
                None => None,
                Some(Answer::Output(text)) => Some(Expect::Text(text)),
                Some(Answer::Throws(name)) => Some(Expect::Throws(name)),
                Some(value) => Some(Expect::Value(value.value()?)),
            },
            exit: self.exit.map(|status| {
                if status < 0 {
                    ExitRule::Any
                } else {
                    ExitRule::Status(status)
                }
            }),
            hidden: false,
        })
    }
}

impl Answer {
    fn of(value: &Value) -> Self {
        match value.clone() {
            Value::Void => Self::Void,
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number.to_string()),
            Value::Char(letter) => Self::Char(letter),
            Value::Text(text) => Self::Text(text),
            Value::Object(text) => Self::Object(text),
            Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
        }
    }

    fn value(self) -> Option<Value> {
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
            Self::List(items) => {
                Value::List(items.into_iter().map(Self::value).collect::<Option<_>>()?)
            }
        })
    }
}
