//! Finds a CSV file's separator and headings, and splits it into rows.

use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;

use super::{Row, Table, letters_and_digits, moodle_worksheet};
use crate::support::error::Error;
use crate::support::text;

/// The separators to try. If two fit equally well, the earlier one is taken.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The headings are looked for in this many rows at the top.
const MAX_HEADING_SEARCH_ROWS: usize = 10;
/// The first bytes of `.xlsx` and `.ods` files, and those of `.xls` files.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// A row that has only these characters is empty. Old DOS tools end a file with the last, Ctrl-Z.
const BLANK_CHARACTERS: [char; 4] = [' ', '\t', '\u{a0}', '\u{1a}'];

impl Table {
    /// Reads a CSV file. Its headings are in the row that has the most of `known_headings`, which
    /// are [`letters_and_digits`]. If no row has any, `help` tells the user what to do.
    pub fn read(path: &Path, known_headings: &[&str], help: &str) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
        if WORKBOOK_SIGNATURES
            .iter()
            .any(|start| bytes.starts_with(start))
        {
            return Err(Error::input(
                format!("{} is a workbook, not a CSV file", path.display()),
                "save it as CSV, and give that file",
            ));
        }
        let (text, encoding) = text::decode_keeping_line_ends(&bytes);
        // The order is reversed because `max_by_key` returns the last of equals.
        let best = SEPARATORS
            .into_iter()
            .rev()
            .filter_map(|separator| CsvSplit::attempt(&text, separator, known_headings))
            .max_by_key(|split| (split.known_heading_count, split.headings.len()));
        let Some(split) = best else {
            let path = path.display();
            let problem = format!("{path} has no row of headings that the grader knows");
            return Err(Error::input(problem, help));
        };
        if let Some(Row { line, .. }) = split.malformed_row(&text) {
            let path = path.display();
            return Err(Error::input(
                format!("{path}:{line}: this row's cells do not match the headings"),
                "put quotes round any cell that holds the separator, close every quote, \
                 and save it again",
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            headings: split.headings,
            plain_headings: split.plain_headings,
            rows: split.rows,
            text,
            separator: split.separator,
            encoding,
            has_byte_order_mark: Encoding::for_bom(&bytes).is_some(),
        })
    }
}

/// The file as it reads with one of the possible separators.
struct CsvSplit {
    separator: u8,
    known_heading_count: usize,
    headings: Vec<String>,
    plain_headings: Vec<String>,
    rows: Vec<Row>,
}

impl CsvSplit {
    /// Returns `None` if this separator brings out none of the known headings.
    fn attempt(text: &str, separator: u8, known_headings: &[&str]) -> Option<Self> {
        let mut rows = split_into_rows(text, separator);
        let mut heading_row = None;
        let mut plain_headings = Vec::new();
        let mut known_heading_count = 0;
        for (index, row) in rows.iter().take(MAX_HEADING_SEARCH_ROWS).enumerate() {
            let plain = as_plain_headings(row, &rows[index + 1..]);
            let is_known = |heading: &&String| known_headings.contains(&heading.as_str());
            let count = plain.iter().filter(is_known).count();
            if count > known_heading_count {
                heading_row = Some(index);
                known_heading_count = count;
                plain_headings = plain;
            }
        }
        let rows_below = rows.split_off(heading_row? + 1);
        Some(Self {
            separator,
            known_heading_count,
            headings: rows.pop()?.cells,
            plain_headings,
            rows: rows_below,
        })
    }

    /// Returns a row that has more cells than there are headings, or whose unclosed quote has
    /// swallowed the rest of the file.
    fn malformed_row(&self, text: &str) -> Option<&Row> {
        for row in &self.rows {
            let mut surplus_cells = row.cells.iter().skip(self.headings.len());
            if surplus_cells.any(|cell| !cell.trim().is_empty()) {
                return Some(row);
            }
        }
        let last = self.rows.last()?;
        let written = &text[last.span.clone()];
        let has_unclosed_quote = written.matches('"').count() % 2 == 1;
        (has_unclosed_quote && written.contains(LINE_ENDS)).then_some(last)
    }
}

/// Returns the [`letters_and_digits`] of each cell, or its English for a translated worksheet.
fn as_plain_headings(row: &Row, rows_below: &[Row]) -> Vec<String> {
    let cells = row.cells.iter();
    let mut plain: Vec<String> = cells.map(|cell| letters_and_digits(cell)).collect();
    let is_english = plain.iter().any(|heading| heading == "maximumgrade");
    // A student's row has rows like a worksheet's below it too.
    let is_student = row.cell(0).ends_with(|c: char| c.is_ascii_digit());
    if !is_english
        && !is_student
        && let Some(english) = moodle_worksheet::english_headings(rows_below, plain.len())
    {
        for (column, heading) in english {
            heading.clone_into(&mut plain[column]);
        }
    }
    plain
}

/// Returns the rows that are not empty.
fn split_into_rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    let mut record_start = 0;
    let mut line = 1;
    let mut lines_counted_to = 0;
    while let Ok(true) = reader.read_record(&mut record) {
        let record_end = reader.position().byte() as usize;
        let span = without_line_ends(text, record_start..record_end);
        record_start = record_end;

        let uncounted = &text[lines_counted_to..span.start];
        line += text::unix_line_ends(uncounted).matches('\n').count();
        lines_counted_to = span.start;

        let is_blank = |cell: &str| cell.trim_matches(BLANK_CHARACTERS).is_empty();
        if !record.iter().all(is_blank) {
            let cells = record.iter().map(str::to_owned).collect();
            rows.push(Row { line, cells, span });
        }
    }
    rows
}

/// Narrows `span` so that it neither starts nor ends with a line end.
fn without_line_ends(text: &str, span: Range<usize>) -> Range<usize> {
    let trimmed = text[span.clone()].trim_end_matches(LINE_ENDS);
    let end = span.start + trimmed.len();
    let start = end - trimmed.trim_start_matches(LINE_ENDS).len();
    start..end
}
