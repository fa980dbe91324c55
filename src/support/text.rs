//! Reading text however it was saved, and showing untrusted text safely.

use std::fmt::Write;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::support::error::Error;

/// A guess at a single-byte encoding is trusted once the text has this many bytes outside ASCII.
const MIN_NON_ASCII_BYTES: usize = 12;
const MAX_EXCERPT_LINE_CHARS: usize = 400;

/// Returns a file's text with `\n` line ends and no byte-order mark, and the encoding that it had.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    // Old DOS tools end a file with Ctrl-Z.
    decode_and(bytes, |text| {
        unix_line_ends(text.trim_end_matches('\u{1a}'))
    })
}

pub fn decode_keeping_line_ends(bytes: &[u8]) -> (String, &'static Encoding) {
    decode_and(bytes, str::to_owned)
}

/// `finish` makes the one copy of the text that a file in UTF-8 needs.
fn decode_and(bytes: &[u8], finish: fn(&str) -> String) -> (String, &'static Encoding) {
    let (text, encoding, _) = guess_encoding(bytes).decode(bytes);
    (finish(text.trim_start_matches('\u{feff}')), encoding)
}

/// Reads and decodes a text file.
pub fn read(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
    Ok(decode(&bytes).0)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, every second byte of ASCII text is zero.
    let has_many_zeros_from = |start: usize| {
        let every_second = bytes.iter().skip(start).step_by(2);
        every_second.filter(|byte| **byte == 0).count() > bytes.len() / 4
    };
    if has_many_zeros_from(1) {
        UTF_16LE
    } else if has_many_zeros_from(0) {
        UTF_16BE
    } else if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        guess_legacy_encoding(bytes)
    }
}

fn guess_legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A few accented letters are too little to guess from, and a wrong multi-byte guess would
    // swallow the quote or star after them. Western text is by far the likeliest then.
    let has_non_ascii_run = bytes
        .windows(3)
        .any(|run| run.iter().all(|byte| !byte.is_ascii()));
    let non_ascii_bytes = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    if has_non_ascii_run || (guess.is_single_byte() && non_ascii_bytes >= MIN_NON_ASCII_BYTES) {
        guess
    } else {
        WINDOWS_1252
    }
}

pub fn unix_line_ends(text: &str) -> String {
    if !text.contains('\r') {
        return text.to_owned();
    }
    // A CRLF file that went through a second conversion has CR CR LF.
    text.replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Decodes bytes that a program wrote. A byte that is not UTF-8 becomes `\xNN`.
pub fn from_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Undoes what the libraries of Windows do to each line that a program writes there.
pub fn undo_windows_line_ends(written: String) -> String {
    if cfg!(windows) {
        // A program that writes `\r\n` itself is given a second `\r`.
        written.replace("\r\r\n", "\n").replace("\r\n", "\n")
    } else {
        written
    }
}

/// Spells out every character that a terminal would obey or hide. Line ends and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = match c {
            '\n' | '\t' => shown.write_char(c),
            '\r' => shown.write_str("\\r"),
            c if c.is_ascii_control() => write!(shown, "\\x{:02X}", u32::from(c)),
            c if is_invisible(c) => write!(shown, "\\u{:04X}", u32::from(c)),
            c => shown.write_char(c),
        };
    }
    shown
}

/// Works like [`printable`], for a name or a phrase that must stay on its line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}')
        || matches!(
            c,
            '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Returns at most `max_chars` characters of `text`, with an ellipsis if it was cut.
pub fn clip(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns the first lines of `text`, made safe to show in a report.
pub fn excerpt(text: &str, max_lines: usize) -> String {
    let mut lines: Vec<String> = text
        .lines()
        .take(max_lines)
        .map(|line| printable(&clip(line, MAX_EXCERPT_LINE_CHARS)))
        .collect();
    if text.lines().nth(max_lines).is_some() {
        lines.push("… (more follows)".to_owned());
    }
    lines.join("\n")
}

/// Returns the candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let max_distance = (word.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .map(|candidate| {
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            (distance, candidate)
        })
        .filter(|(distance, _)| *distance <= max_distance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Joins the items as in `a`, `a and b` or `a, b and c`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// Works like [`list`], with each item in backticks.
pub fn code_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let quoted = items.into_iter().map(|item| format!("`{}`", item.as_ref()));
    list(quoted, conjunction)
}

/// Writes a number with its noun, as in `1 case` or `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let clean = "// José\nString s = \"é\";\n";
        let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            [b"\xEF\xBB\xBF", clean.as_bytes()].concat(),
            WINDOWS_1252.encode(clean).0.into_owned(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            [b"\xFF\xFE", utf16.as_slice()].concat(),
            utf16,
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).0, clean, "{bytes:?}");
        }
    }

    #[test]
    fn other_scripts_are_recognised() {
        let clean = "// Программа считает сумму двух чисел и выводит результат\n";
        assert_eq!(decode(&encoding_rs::WINDOWS_1251.encode(clean).0).0, clean);
    }

    #[test]
    fn output_cannot_reach_the_terminal_raw() {
        let shown = printable(&from_output(b"\xFF\x00\x1b[2J\xE2\x80\xAEok\r\n"));
        assert_eq!(shown, "\\xFF\\x00\\x1B[2J\\u202Eok\\r\n");
    }

    #[test]
    fn only_close_spellings_are_suggested() {
        assert_eq!(nearest("biuld", ["style", "build"]), Some("build"));
        assert_eq!(nearest("colour", ["style", "build"]), None);
    }
}
