//! CSV files as spreadsheets save them: in any encoding, with any of the usual separators, and with
//! rows above the headings. A cell can be changed while every other byte stays as it was.

use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use crate::model::points::Points;
use crate::support::error::Error;
use crate::support::text;

pub struct Table {
    pub path: PathBuf,
    pub headings: Vec<String>,
    /// Those below the headings that are not empty.
    pub rows: Vec<Row>,
    text: String,
    separator: u8,
    encoding: &'static Encoding,
    has_mark: bool,
}

pub struct Row {
    pub line: usize,
    cells: Vec<String>,
    /// Where it is in the text.
    span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        column
            .map(|column| self.cell(column))
            .filter(|cell| !cell.is_empty())
    }
}

/// A heading or a name without letter case, spaces or punctuation.
pub fn bare(text: &str) -> String {
    text.nfkc()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Table {
    /// The headings are in the first row that has one of `known`, which are [`bare`]. `wanted` says
    /// what to do if there is none.
    pub fn read(path: &Path, known: &[&str], wanted: &str) -> Result<Self, Error> {
        Self::read_where(
            path,
            &|cells| {
                cells
                    .iter()
                    .filter(|cell| known.contains(&bare(cell).as_str()))
                    .count()
            },
            wanted,
        )
    }

    /// `fit` says how many of a row's cells look like headings.
    pub fn read_where(
        path: &Path,
        fit: &dyn Fn(&[String]) -> usize,
        wanted: &str,
    ) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Error::input(
                format!("{} is a workbook, not a CSV file", path.display()),
                "save it as CSV, and give that file",
            ));
        }
        let (text, encoding) = text::decode_keeping_line_ends(&bytes);
        let readings = [b',', b';', b'\t', b'|']
            .into_iter()
            .filter_map(|separator| {
                let rows = split(&text, separator);
                let best = rows
                    .iter()
                    .take(10)
                    .map(|row| fit(&row.cells))
                    .max()
                    .filter(|best| *best > 0)?;
                let at = rows.iter().position(|row| fit(&row.cells) == best)?;
                Some(((best, rows[at].cells.len()), separator, rows, at))
            });
        let Some((_, separator, mut rows, at)) = readings.rev().max_by_key(|reading| reading.0)
        else {
            return Err(Error::input(
                format!(
                    "{} has no row of headings that the grader knows",
                    path.display()
                ),
                wanted,
            ));
        };
        let headings: Vec<String> = rows
            .drain(..=at)
            .next_back()
            .map(|row| row.cells)
            .unwrap_or_default();
        let is_wider = |row: &&Row| {
            row.cells
                .iter()
                .skip(headings.len())
                .any(|cell| !cell.trim().is_empty())
        };
        let is_unclosed = |row: &&Row| {
            let raw = &text[row.span.clone()];
            raw.matches('"').count() % 2 == 1 && raw.contains(['\n', '\r'])
        };
        if let Some(row) = rows
            .iter()
            .find(is_wider)
            .or(rows.last().filter(is_unclosed))
        {
            return Err(Error::input(
                format!(
                    "{}:{}: this row's cells do not match the headings",
                    path.display(),
                    row.line
                ),
                "put quotes round any cell that holds the separator, close every quote, and save it again",
            ));
        }
        let has_mark = Encoding::for_bom(&bytes).is_some();
        Ok(Self {
            path: path.to_owned(),
            headings,
            rows,
            text,
            separator,
            encoding,
            has_mark,
        })
    }

    /// The column of the first of `names` that there is.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            self.headings
                .iter()
                .position(|heading| bare(heading) == *name)
        })
    }

    /// A mistake in a row.
    pub fn problem(&self, row: &Row, problem: &str, help: &str) -> String {
        format!(
            "{}:{}: {problem}\nhelp: {help}",
            self.path.display(),
            row.line
        )
    }

    /// `points` with the decimal sign that the file uses.
    pub fn number(&self, points: Points) -> String {
        let uses = |sign: char| {
            let is_number = |cell: &String| {
                cell.trim().split_once(sign).is_some_and(|(whole, part)| {
                    [whole, part]
                        .iter()
                        .all(|digits| digits.parse::<u32>().is_ok())
                })
            };
            self.rows.iter().flat_map(|row| &row.cells).any(is_number)
        };
        let has_commas = !uses('.') && (uses(',') || self.separator == b';');
        points
            .to_string()
            .replace('.', if has_commas { "," } else { "." })
    }

    /// The file with new text in some cells, each given by its row's index and its column.
    pub fn with_cells(&self, changes: &[(usize, usize, String)]) -> Vec<u8> {
        let separator = char::from(self.separator);
        let mut text = self.text.clone();
        for (index, row) in self.rows.iter().enumerate().rev() {
            let mut cells = raw_cells(&self.text[row.span.clone()], separator);
            for (_, column, value) in changes.iter().filter(|change| change.0 == index) {
                cells.resize(cells.len().max(column + 1), String::new());
                let is_quoted =
                    cells[*column].starts_with('"') || value.contains([separator, '"', '\n', '\r']);
                cells[*column] = if is_quoted {
                    format!("\"{}\"", value.replace('"', "\"\""))
                } else {
                    value.clone()
                };
            }
            text.replace_range(row.span.clone(), &cells.join(&separator.to_string()));
        }
        let text = if self.has_mark {
            format!("\u{feff}{text}")
        } else {
            text
        };
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(&text).0.into_owned(),
        }
    }
}

/// Points as a spreadsheet writes them, with a decimal point or comma.
pub fn points(cell: &str) -> Result<Points, String> {
    cell.replace(',', ".").parse()
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut rows, mut record, mut line, mut counted) =
        (Vec::new(), csv::StringRecord::new(), 1, 0);
    while let (start, Ok(true)) = (
        reader.position().byte() as usize,
        reader.read_record(&mut record),
    ) {
        let raw = text[start..reader.position().byte() as usize].trim_end_matches(['\r', '\n']);
        let span =
            start + raw.len() - raw.trim_start_matches(['\r', '\n']).len()..start + raw.len();
        line += text::unix_line_ends(&text[counted..span.start])
            .matches('\n')
            .count();
        counted = span.start;
        if record.iter().any(|cell| {
            !cell
                .trim_matches([' ', '\t', '\u{a0}', '\u{1a}'])
                .is_empty()
        }) {
            rows.push(Row {
                line,
                cells: record.iter().map(str::to_owned).collect(),
                span,
            });
        }
    }
    rows
}

/// A row's cells as they are written, quotes and all.
fn raw_cells(row: &str, separator: char) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for piece in row.split(separator) {
        match cells
            .last_mut()
            .filter(|cell| cell.starts_with('"') && cell.matches('"').count() % 2 == 1)
        {
            Some(open) => open.extend([separator].into_iter().chain(piece.chars())),
            None => cells.push(piece.to_owned()),
        }
    }
    cells
}

#[cfg(test)]
mod tests;
