//! Writes a table back with some cells changed, in the style of the file that it came from.

use std::collections::BTreeMap;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::{Row, Table};

/// The new text for some of a table's cells.
#[derive(Default)]
pub struct CellChanges {
    /// The changes to each row. A row is identified by where it starts in the table's text.
    by_row: BTreeMap<usize, Vec<CellChange>>,
}

struct CellChange {
    column: usize,
    text: String,
}

impl CellChanges {
    pub fn set(&mut self, row: &Row, column: usize, text: String) {
        let row_changes = self.by_row.entry(row.span.start).or_default();
        row_changes.push(CellChange { column, text });
    }
}

impl Table {
    /// Returns the file's bytes with `changes` made.
    pub fn encode_with(&self, changes: &CellChanges) -> Vec<u8> {
        let mut text = String::new();
        if self.has_byte_order_mark {
            text.push('\u{feff}');
        }
        let mut copied_to = 0;
        for row in &self.rows {
            if let Some(row_changes) = changes.by_row.get(&row.span.start) {
                text += &self.text[copied_to..row.span.start];
                text += &self.changed_row(row, row_changes);
                copied_to = row.span.end;
            }
        }
        text += &self.text[copied_to..];

        // `encoding_rs` decodes UTF-16 but does not encode it.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, ..) = self.encoding.encode(&text);
            bytes.into_owned()
        }
    }

    fn changed_row(&self, row: &Row, changes: &[CellChange]) -> String {
        let separator = char::from(self.separator);
        let mut cells = cells_as_written(&self.text[row.span.clone()], separator);
        for &CellChange { column, ref text } in changes {
            if cells.len() <= column {
                cells.resize(column + 1, String::new());
            }
            let was_quoted = cells[column].starts_with('"');
            cells[column] = if was_quoted || text.contains([separator, '"', '\n', '\r']) {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text.clone()
            };
        }
        cells.join(&separator.to_string())
    }

    /// Returns the decimal separator that the file's numbers use. If it has no decimals, semicolons
    /// between the cells imply a decimal comma.
    pub fn decimal_separator(&self) -> &'static str {
        if self.has_decimal_with('.') {
            "."
        } else if self.has_decimal_with(',') || self.separator == b';' {
            ","
        } else {
            "."
        }
    }

    fn has_decimal_with(&self, decimal_separator: char) -> bool {
        self.rows
            .iter()
            .flat_map(|row| &row.cells)
            .filter_map(|cell| cell.trim().split_once(decimal_separator))
            .any(|(whole, fraction)| {
                whole.parse::<u32>().is_ok() && fraction.parse::<u32>().is_ok()
            })
    }
}

/// Splits a row into its cells, and leaves their quotes as they are.
fn cells_as_written(row: &str, separator: char) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for piece in row.split(separator) {
        match cells.last_mut() {
            Some(cell) if has_open_quote(cell) => {
                cell.push(separator);
                cell.push_str(piece);
            }
            _ => cells.push(piece.to_owned()),
        }
    }
    cells
}

fn has_open_quote(cell: &str) -> bool {
    cell.starts_with('"') && cell.matches('"').count() % 2 == 1
}
