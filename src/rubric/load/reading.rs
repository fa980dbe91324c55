//! Reads TOML tables into the format's types without stopping at the first mistake, and remembers
//! where each value was written.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::de::{self, DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::support::text;

/// A file's mistakes, in the order of the file.
#[derive(Default)]
pub struct Problems(BTreeSet<(usize, String, String)>);

impl Problems {
    pub fn add(&mut self, at: Spot<'_>, problem: impl Into<String>, help: impl Into<String>) {
        self.0.insert((at.offset, problem.into(), help.into()));
    }

    /// Asks for a key, unless it is there and its value has already been complained of.
    pub fn missing(&mut self, table: Spot<'_>, key: &str, owner: &str, example: &str) {
        if !table.has(key) {
            self.add(
                table,
                format!("{owner} has no `{key}`"),
                format!("add a line such as `{key} = {example}`"),
            );
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each problem's line, description and help.
    pub fn located<'a>(
        &'a self,
        source: &'a str,
    ) -> impl Iterator<Item = (usize, &'a str, &'a str)> {
        self.0.iter().map(|(offset, problem, help)| {
            (line_at(source, *offset), problem.as_str(), help.as_str())
        })
    }

    /// Parses a document. Only the first mistake of a line is kept, since it causes the others.
    pub fn parse<'a>(&mut self, source: &'a str) -> Option<Spanned<DeValue<'a>>> {
        let (table, errors) = DeTable::parse_recoverable(source);
        let mut lines = BTreeSet::new();
        for error in &errors {
            let offset = error.span().map_or(0, |span| span.start);
            let line = line_at(source, offset);
            let written = source.lines().nth(line - 1).unwrap_or_default();
            let help = if written.contains(['“', '”', '‘', '’']) {
                "use straight quotes, not the curly ones that word processors type"
            } else if written.contains('\u{a0}') {
                "this line has a no-break space, as pasted text often does: type an ordinary space"
            } else if error.message().contains("duplicate") {
                "a key may be given once in a table; a new criterion or check starts with its own [[…]] line"
            } else if error.message().contains("escape") {
                "put text with backslashes in single quotes, as in '\\d+'"
            } else {
                "text goes in quotes, and every bracket and quote must be closed"
            };
            if lines.insert(line) {
                self.0.insert((
                    offset,
                    format!("this is not valid TOML: {}", error.message()),
                    help.to_owned(),
                ));
            }
        }
        errors
            .is_empty()
            .then(|| Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// Deserialises `table`, noting and dropping each key that is wrong until the rest is right.
    pub fn read<T: DeserializeOwned + Default>(&mut self, mut table: DeTable<'_>) -> T {
        loop {
            let error = match T::deserialize(Spanned::new(0..0, table.clone()).into_deserializer())
            {
                Ok(value) => return value,
                Err(error) => error,
            };
            let span = error.span().unwrap_or_default();
            let key = remove_key_at(&mut table, &span);
            let (problem, help) = explain(error.message(), key.as_deref().unwrap_or_default());
            self.0.insert((span.start, problem, help));
            if key.is_none() {
                return T::default();
            }
        }
    }
}

pub fn line_at(source: &str, offset: usize) -> usize {
    1 + source
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match text::nearest(word, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.clone().into_iter().next().is_none() => {
            "there are none to choose from before this line".to_owned()
        }
        None => format!("choose from {}", text::code_list(known, "and")),
    }
}

/// A place in the document. Asking for a part that is not there gives the place of the whole.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub value: Option<&'a DeValue<'a>>,
    pub offset: usize,
}

impl<'a> Spot<'a> {
    pub fn of(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            value: Some(value.get_ref()),
            offset: value.span().start,
        }
    }

    pub fn key(self, key: &str) -> Self {
        self.value.and_then(|value| value.get(key)).map_or(
            Self {
                value: None,
                ..self
            },
            Self::of,
        )
    }

    /// An item of a list. A value that stands for a list of one is its own first item.
    pub fn item(self, index: usize) -> Self {
        self.value
            .and_then(|value| value.get(index))
            .map_or(self, Self::of)
    }

    pub fn has(self, key: &str) -> bool {
        self.key(key).value.is_some()
    }

    pub fn table(self) -> DeTable<'a> {
        self.value
            .and_then(DeValue::as_table)
            .cloned()
            .unwrap_or_default()
    }
}

/// A table whose keys are taken group by group. What is left at the end is unknown.
pub struct Groups<'a> {
    rest: DeTable<'a>,
    known: Vec<&'static str>,
}

impl<'a> Groups<'a> {
    pub fn new(table: DeTable<'a>) -> Self {
        Self {
            rest: table,
            known: Vec::new(),
        }
    }

    pub fn take<T: DeserializeOwned + Default>(&mut self, problems: &mut Problems) -> T {
        let mut fields: &[&str] = &[];
        let _ = T::deserialize(FieldNames(&mut fields));
        self.known.extend(fields);
        problems.read(
            fields
                .iter()
                .filter_map(|field| self.rest.remove_entry(*field))
                .collect(),
        )
    }

    pub fn finish(self, owner: &str, problems: &mut Problems) {
        for key in self.rest.keys() {
            let name: &str = key.get_ref();
            let at = Spot {
                value: None,
                offset: key.span().start,
            };
            problems.add(
                at,
                format!("{owner} has no key `{name}`"),
                suggest(name, self.known.iter().copied()),
            );
        }
    }
}

/// Learns a struct's field names by pretending to deserialise it.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> de::Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only the field names are wanted"))
    }

    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Removes the innermost entry that `span` lies in, and returns its key.
fn remove_key_at(table: &mut DeTable<'_>, span: &Range<usize>) -> Option<String> {
    fn holds(value: &Spanned<DeValue<'_>>, span: &Range<usize>) -> bool {
        value.span().contains(&span.start)
            || value
                .get_ref()
                .as_array()
                .is_some_and(|items| items.iter().any(|item| holds(item, span)))
    }
    fn remove_within(value: &mut Spanned<DeValue<'_>>, span: &Range<usize>) -> Option<String> {
        match value.get_mut() {
            DeValue::Table(inner) => remove_key_at(inner, span),
            DeValue::Array(items) => items.iter_mut().find_map(|item| remove_within(item, span)),
            _ => None,
        }
    }
    if let Some(key) = table
        .iter_mut()
        .find_map(|(_, value)| remove_within(value, span))
    {
        return Some(key);
    }
    let key = table
        .iter()
        .find(|(key, value)| key.span().contains(&span.start) || holds(value, span))?
        .0
        .clone();
    table.remove(&key);
    Some(key.into_inner().into_owned())
}

/// Turns serde's message into a problem and a suggestion.
fn explain(message: &str, key: &str) -> (String, String) {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((word, known)) if message.starts_with("unknown field") => (
            format!("unknown key `{word}`"),
            suggest(word, known.iter().copied()),
        ),
        Some((word, known)) if message.starts_with("unknown variant") => {
            let problem = if *word == key {
                format!("unknown key `{word}`")
            } else {
                format!("`{key}` cannot be `{word}`")
            };
            (problem, suggest(word, known.iter().copied()))
        }
        _ => match (message.split_once('\n'), message.rsplit_once("expected ")) {
            (Some((problem, help)), _) => (format!("`{key}`: {problem}"), help.to_owned()),
            (_, Some((_, wanted))) => {
                let wanted = match wanted {
                    "f64" => "a number, without quotes",
                    "u32" | "i32" | "i64" => "a whole number, without quotes",
                    "a boolean" => "true or false, without quotes",
                    "a string" => "text in quotes",
                    "a sequence" if ["criterion", "check", "cap", "penalty"].contains(&key) => {
                        "its heading in double brackets, as in [[criterion]] or [[criterion.check]]"
                    }
                    "a sequence" => "a list in square brackets",
                    _ if wanted.starts_with("struct") || wanted == "a map" => {
                        "a table, as in { key = value }"
                    }
                    other => other,
                };
                (
                    format!("`{key}` has the wrong kind of value"),
                    format!("write {wanted}"),
                )
            }
            _ => (
                format!("`{key}`: {message}"),
                "docs/rubrics.md describes every key".to_owned(),
            ),
        },
    }
}
