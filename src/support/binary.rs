//! Tells bytes that are not text from those that are, and shows them.

use super::text;

const MAX_BYTES_SHOWN: usize = 16;

/// Returns whether bytes that a program reads or writes are something other than text.
pub fn is_binary(bytes: &[u8]) -> bool {
    let has_control_byte = bytes.iter().any(|byte| is_control(char::from(*byte)));
    bytes.contains(&0) || has_control_byte && std::str::from_utf8(bytes).is_err()
}

/// Returns whether `character` is a control character that text files do not have.
pub fn is_control(character: char) -> bool {
    character.is_ascii_control() && !"\t\n\r\x08\x0b\x0c\x1a\x1b".contains(character)
}

/// Returns the bytes as text or, if they are not text, their number and the first few.
pub fn show(bytes: &[u8]) -> String {
    if is_binary(bytes) {
        let size = text::count(bytes.len(), "byte");
        format!("({size}: {})", start_in_hex(bytes))
    } else {
        text::from_output(bytes)
    }
}

/// Returns the first few bytes, as in `ff d8 00`.
pub fn start_in_hex(bytes: &[u8]) -> String {
    let first = bytes.iter().take(MAX_BYTES_SHOWN);
    let mut pairs: Vec<String> = first.map(|byte| format!("{byte:02x}")).collect();
    if bytes.len() > MAX_BYTES_SHOWN {
        pairs.push("…".to_owned());
    }
    pairs.join(" ")
}
