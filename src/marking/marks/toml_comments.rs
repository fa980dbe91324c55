//! Keeps the `#` comments that people wrote in the marks file when it is saved.
//!
//! The file is always written afresh and in order, and the comments are then copied into it. Each
//! goes with the mark that it was written at. If that mark is gone, it goes to the end of the file.

use std::collections::BTreeMap;

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TomlError, Value};

use super::records::{Record, RecordKey};

/// The comments of a file, in the order in which they were written.
#[derive(Default)]
pub struct TomlComments(Vec<TomlComment>);

impl TomlComments {
    /// `lists` has the records of `source` in their written order, under the name of their tables.
    pub fn find(source: &str, lists: &[(&str, Vec<Record>)]) -> Result<Self, TomlError> {
        if !source.contains('#') {
            return Ok(Self::default());
        }
        let document: DocumentMut = source.parse()?;
        let mut tables = Vec::new();
        for (name, records) in lists {
            let written = document.get(name).and_then(Item::as_array_of_tables);
            tables.extend(written.into_iter().flatten().zip(records));
        }
        tables.sort_by_key(|(table, _)| table.position());
        Ok(Self(find_comments(&document, &tables)))
    }

    /// Adds the comments of another version of the file, unless this one has them too.
    pub fn add(&mut self, other: Self) {
        for mut comment in other.0 {
            let mut same_place = self
                .0
                .iter()
                .filter(|own| own.owner == comment.owner && own.position == comment.position);
            if same_place.clone().any(|own| own.text == comment.text) {
                continue;
            }
            if same_place.next().is_some() {
                comment.owner = CommentOwner::Nothing;
            }
            self.0.push(comment);
        }
    }

    /// Joins the parts of a file, with the comments in them. The part with no key is its top.
    pub fn join(&self, parts: Vec<(Option<&RecordKey>, String)>) -> Result<String, TomlError> {
        let mut indexes_by_owner: BTreeMap<Option<&RecordKey>, Vec<usize>> = BTreeMap::new();
        for (index, comment) in self.0.iter().enumerate() {
            let owner = match &comment.owner {
                CommentOwner::TopLevel => None,
                CommentOwner::Record(key) => Some(key),
                CommentOwner::Nothing => continue,
            };
            indexes_by_owner.entry(owner).or_default().push(index);
        }
        let mut is_placed = vec![false; self.0.len()];
        let mut source = String::new();
        for (owner, part) in parts {
            let Some(indexes) = indexes_by_owner.get(&owner) else {
                source += &part;
                continue;
            };
            let mut document: DocumentMut = part.parse()?;
            for index in indexes {
                let inserted =
                    only_table(&mut document).and_then(|table| insert(&self.0[*index], table));
                is_placed[*index] = inserted.is_some();
            }
            source += &document.to_string();
        }
        let unplaced = self
            .0
            .iter()
            .zip(is_placed)
            .filter(|(_, is_placed)| !is_placed);
        let lines: String = unplaced
            .map(|(comment, _)| format!("{}\n", comment.text.trim()))
            .collect();
        if !lines.is_empty() {
            source += &format!("\n{lines}");
        }
        Ok(source)
    }
}

/// Returns the table that holds the fields of one part of a file.
fn only_table(part: &mut DocumentMut) -> Option<&mut Table> {
    if part.contains_key("version") {
        return Some(part.as_table_mut());
    }
    let (_, list) = part.iter_mut().next()?;
    list.as_array_of_tables_mut()?.get_mut(0)
}

/// One or more lines of comment.
struct TomlComment {
    owner: CommentOwner,
    position: CommentPosition,
    text: String,
}

#[derive(Clone, PartialEq)]
enum CommentOwner {
    /// The part of the file above the first mark.
    TopLevel,
    Record(RecordKey),
    Nothing,
}

#[derive(PartialEq)]
enum CommentPosition {
    AboveHeader,
    BesideHeader,
    AboveField(String),
    BesideField(String),
    BelowLastField,
}

fn find_comments(document: &DocumentMut, tables: &[(&Table, &Record)]) -> Vec<TomlComment> {
    let mut finder = CommentFinder {
        owner: CommentOwner::TopLevel,
        comments: Vec::new(),
    };
    finder.add_from_fields(document.as_table());
    for (table, record) in tables {
        let before_header = prefix(table.decor());
        let (below_previous, above_header) =
            split_at_blank_line(before_header).unwrap_or(("", before_header));
        finder.add(CommentPosition::BelowLastField, below_previous);
        finder.owner = CommentOwner::Record(record.key());
        finder.add(CommentPosition::AboveHeader, above_header);
        finder.add(CommentPosition::BesideHeader, suffix(table.decor()));
        finder.add_from_fields(table);
    }
    let trailing = as_text(Some(document.trailing()));
    let (below_last, at_end) = split_at_blank_line(trailing).unwrap_or((trailing, ""));
    finder.add(CommentPosition::BelowLastField, below_last);
    finder.owner = CommentOwner::Nothing;
    finder.add(CommentPosition::BelowLastField, at_end);
    finder.comments
}

struct CommentFinder {
    /// The part of the document that is being read.
    owner: CommentOwner,
    comments: Vec<TomlComment>,
}

impl CommentFinder {
    /// Notes `text`, unless it is only white space.
    fn add(&mut self, position: CommentPosition, text: &str) {
        if text.contains('#') {
            self.comments.push(TomlComment {
                owner: self.owner.clone(),
                position,
                text: text.trim_start().trim_end_matches([' ', '\t']).to_owned(),
            });
        }
    }

    fn add_from_fields(&mut self, table: &Table) {
        for (name, item) in table {
            let (Some(key), Some(value)) = (table.key(name), item.as_value()) else {
                continue;
            };
            let above = prefix(key.leaf_decor());
            self.add(CommentPosition::AboveField(name.to_owned()), above);
            for text in text_around_parts(value) {
                self.add(CommentPosition::BesideField(name.to_owned()), text);
            }
        }
    }
}

/// Returns the comments and white space around `value` and within it. It has parts only if someone
/// wrote the marks as an array of inline tables.
fn text_around_parts(value: &Value) -> Vec<&str> {
    let mut texts = vec![prefix(value.decor())];
    match value {
        Value::Array(array) => {
            texts.extend(array.iter().flat_map(text_around_parts));
            texts.push(as_text(Some(array.trailing())));
        }
        Value::InlineTable(table) => {
            for (name, field) in table {
                texts.extend(table.key(name).map(|key| prefix(key.leaf_decor())));
                texts.extend(text_around_parts(field));
            }
            texts.push(as_text(Some(table.trailing())));
        }
        _ => {}
    }
    texts.push(suffix(value.decor()));
    texts
}

/// Splits the text that follows a table. What comes before a blank line belongs to that table.
fn split_at_blank_line(text: &str) -> Option<(&str, &str)> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.ends_with('\n') && line.trim().is_empty() {
            return Some(text.split_at(offset));
        }
        offset += line.len();
    }
    None
}

/// Returns `None` if the table no longer has the field that the comment was written at.
fn insert(comment: &TomlComment, table: &mut Table) -> Option<()> {
    let text = &comment.text;
    match &comment.position {
        CommentPosition::AboveHeader => table.decor_mut().set_prefix(format!("\n{text}")),
        CommentPosition::BesideHeader => table.decor_mut().set_suffix(format!(" {text}")),
        CommentPosition::AboveField(name) => {
            let mut key = table.key_mut(name)?;
            key.leaf_decor_mut().set_prefix(text);
        }
        CommentPosition::BesideField(name) => {
            let value = table.get_mut(name)?.as_value_mut()?;
            value.decor_mut().set_suffix(format!(" {text}"));
        }
        CommentPosition::BelowLastField => {
            let values = table.iter_mut().filter_map(|(_, item)| item.as_value_mut());
            let decor = values.last()?.decor_mut();
            decor.set_suffix(format!("{}\n{}", suffix(decor), text.trim_end()));
        }
    }
    Some(())
}

fn prefix(decor: &Decor) -> &str {
    as_text(decor.prefix())
}

fn suffix(decor: &Decor) -> &str {
    as_text(decor.suffix())
}

fn as_text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
