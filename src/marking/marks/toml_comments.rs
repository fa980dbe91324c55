//! Keeps the `#` comments that people wrote in the marks file when it is saved.
//!
//! The file is always written afresh and in order, and the comments are then copied into it. Each
//! goes with the mark that it was written at. If that mark is gone, it goes to the end of the file.

use std::collections::BTreeMap;

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TomlError, Value};

/// Returns `new_source` with the comments of `old_source` in it.
pub fn copy(old_source: &str, new_source: String) -> Result<String, TomlError> {
    if !old_source.contains('#') {
        return Ok(new_source);
    }
    let comments = find_comments(&old_source.parse()?);
    let mut document: DocumentMut = new_source.parse()?;
    let index_by_key: BTreeMap<MarkKey, usize> = mark_tables(&document)
        .enumerate()
        .map(|(index, table)| (mark_key(table), index))
        .collect();
    let mut unplaced = String::new();
    for comment in comments {
        let table = match &comment.owner {
            CommentOwner::TopLevel => Some(document.as_table_mut()),
            CommentOwner::Mark(key) => index_by_key
                .get(key)
                .and_then(|index| document["mark"][*index].as_table_mut()),
            CommentOwner::Nothing => None,
        };
        if table.and_then(|table| insert(&comment, table)).is_none() {
            unplaced += &format!("\n{}", comment.text.trim());
        }
    }
    if !unplaced.is_empty() {
        document.set_trailing(unplaced + "\n");
    }
    Ok(document.to_string())
}

/// One or more lines of comment.
struct TomlComment {
    owner: CommentOwner,
    position: CommentPosition,
    text: String,
}

#[derive(Clone)]
enum CommentOwner {
    /// The part of the file above the first mark.
    TopLevel,
    Mark(MarkKey),
    Nothing,
}

/// The assignment, the student and the criterion.
type MarkKey = [Option<String>; 3];

enum CommentPosition {
    AboveHeader,
    BesideHeader,
    AboveField(String),
    BesideField(String),
    BelowLastField,
}

fn mark_tables(document: &DocumentMut) -> impl Iterator<Item = &Table> {
    let tables = document.get("mark").and_then(Item::as_array_of_tables);
    tables.into_iter().flatten()
}

fn mark_key(table: &Table) -> MarkKey {
    ["assignment", "student", "criterion"]
        .map(|field| table.get(field).and_then(Item::as_str).map(str::to_owned))
}

/// Returns the document's comments in the order in which they were written.
fn find_comments(document: &DocumentMut) -> Vec<TomlComment> {
    let mut finder = CommentFinder {
        owner: CommentOwner::TopLevel,
        comments: Vec::new(),
    };
    finder.add_from_fields(document.as_table());
    for table in mark_tables(document) {
        let before_header = prefix(table.decor());
        let (below_previous, above_header) =
            split_at_blank_line(before_header).unwrap_or(("", before_header));
        finder.add(CommentPosition::BelowLastField, below_previous);
        finder.owner = CommentOwner::Mark(mark_key(table));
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
            let (mut key, item) = table.get_key_value_mut(name)?;
            // `mark` may have been a field before, and is now a list of tables.
            if !item.is_value() {
                return None;
            }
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
