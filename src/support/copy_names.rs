//! Sees through the suffixes that an LMS, a browser or a file manager gives to copies of a file.

/// Returns a file's name without its endings or any suffix that an LMS or a browser added.
pub fn original_stem(name: &str) -> &str {
    without_suffix(name.split('.').next().unwrap_or_default()).0
}

/// Removes the suffixes that copies of a file are given, and returns the rest with the sum of their
/// numbers: `("Name", 2)` for `Name-2` or `Name (2)`.
pub fn without_suffix(stem: &str) -> (&str, u32) {
    let mut stem = stem.trim();
    let mut copies = 0_u32;
    while let Some((rest, number)) = split_uuid_suffix(stem).or(split_number_suffix(stem)) {
        if rest.trim().is_empty() {
            break;
        }
        stem = rest.trim_end();
        copies = copies.saturating_add(number);
    }
    (stem, copies)
}

/// Splits off a final `(2)`, `[2]`, `-2` or ` 2`.
fn split_number_suffix(stem: &str) -> Option<(&str, u32)> {
    let bracketed = stem
        .strip_suffix([')', ']'])
        .and_then(|rest| rest.rsplit_once(['(', '[']));
    let unbracketed = stem.rsplit_once(['-', ' ']);
    [bracketed, unbracketed]
        .into_iter()
        .flatten()
        .find_map(|(rest, number)| Some((rest, number.parse().ok()?)))
}

/// Splits off a final UUID. Canvas uses one after many attempts, so it counts as a high number.
fn split_uuid_suffix(stem: &str) -> Option<(&str, u32)> {
    const LENGTH_WITH_HYPHEN: usize = 37;
    const COPY_NUMBER: u32 = 1000;
    let (rest, suffix) = stem.split_at_checked(stem.len().checked_sub(LENGTH_WITH_HYPHEN)?)?;
    let is_uuid = suffix.starts_with('-')
        && suffix.matches('-').count() == 5
        && suffix.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    is_uuid.then_some((rest, COPY_NUMBER))
}
