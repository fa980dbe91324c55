//! Reads CSV files as spreadsheets save them: in any encoding, with any of the usual separators,
//! and with rows above the headings. A cell can be changed while every other byte stays as it was.

pub mod moodle_worksheet;
mod reading;
mod writing;

use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

use crate::model::points::Points;
pub use writing::CellChanges;

pub struct Table {
    pub path: PathBuf,
    pub headings: Vec<String>,
    /// The [`letters_and_digits`] of each heading. For a Moodle worksheet they are in English.
    plain_headings: Vec<String>,
    /// The rows below the headings, without the empty ones.
    pub rows: Vec<Row>,
    /// The whole file, decoded but otherwise as it was.
    text: String,
    separator: u8,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
}

pub struct Row {
    /// The number of the line that the row starts on, counted from 1.
    pub line: usize,
    cells: Vec<String>,
    /// The row's bytes in the table's text, without its line end.
    span: Range<usize>,
}

impl Table {
    /// Returns the column of the first of these [`letters_and_digits`] headings that the table has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|wanted| {
            self.plain_headings
                .iter()
                .position(|heading| heading == wanted)
        })
    }

    pub fn has_column(&self, heading: &str) -> bool {
        self.column(&[heading]).is_some()
    }

    /// Returns the row's cell in the [`column`](Self::column) of `headings`, unless it is empty.
    pub fn cell<'a>(&self, row: &'a Row, headings: &[&str]) -> Option<&'a str> {
        Some(row.cell(self.column(headings)?)).filter(|cell| !cell.is_empty())
    }
}

impl Row {
    /// Returns the cell without the spaces around it. A row that is too short has empty cells.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}

/// Reduces a heading or a name to its letters and digits, in lower case, for comparing.
pub fn letters_and_digits(text: &str) -> String {
    text.nfkc()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Parses points as a spreadsheet writes them, with a decimal point or a decimal comma.
pub fn parse_points(cell: &str) -> Result<Points, String> {
    cell.replace(',', ".").parse()
}

#[cfg(test)]
mod tests;
