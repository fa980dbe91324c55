//! Brightspace names a file or a folder `ID-ASSIGNMENT - NAME - DATE TIME[ - FILE]`. The form of
//! the date depends on the site.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{Attribution, Item, dates, name_pattern};
use crate::model::results::HandIn;
use crate::support::error::Error;
use crate::support::text;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(concat!(
        r"(?<id>\d+)-\d+ - (?<student>.+?) ?- ",
        // This fits any date with a time, even one that cannot be read.
        r"(?<time>(?:[^-]*\b\d{4}[^-\d][^-]*?|[^-]*\b\d{4}|\d{1,4}-\d\d?-\d{2,4},?)",
        r"\s[^-\d]{0,4}\d\d?[:_.h ]*\d\d[^-\d]{0,6}?)",
        r"(?: - (?<file>.+))?",
    ))
});

/// A word in a name that has this many digits is a student number.
const MIN_STUDENT_NUMBER_DIGITS: usize = 4;

pub fn attribute(item: &Item) -> Option<Attribution> {
    let fields = NAME.captures(&item.name)?;
    let (name, numbers) = name_and_numbers(&fields["student"]);
    Some(Attribution {
        name,
        id: fields["id"].to_owned(),
        uploads: item.uploads(fields.name("file").map_or(&item.name, |file| file.as_str())),
        local_time: dates::parse(&fields["time"]),
        hand_in: HandIn {
            aliases: numbers.into_iter().map(str::to_owned).collect(),
            ..HandIn::default()
        },
        ..Attribution::default()
    })
}

/// Some sites add a student number before or after the name, with a hyphen or a space between.
fn name_and_numbers(student: &str) -> (String, Vec<&str>) {
    let digit_count = |text: &str| text.chars().filter(char::is_ascii_digit).count();
    let (mut numbers, mut names): (Vec<&str>, Vec<&str>) = student
        .split(" - ")
        .partition(|field| digit_count(field) > 0);
    if names.is_empty() {
        (numbers, names) = student
            .split(' ')
            .partition(|word| digit_count(word) >= MIN_STUDENT_NUMBER_DIGITS);
    }
    if names.is_empty() {
        names.push(student);
    }
    (names.join(" "), numbers)
}

/// Fails if a student has several attempts, and their dates do not tell which is the latest.
pub fn require_ordered_attempts(items: &[Item]) -> Result<(), Error> {
    let mut times_by_id: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for fields in items.iter().filter_map(|item| NAME.captures(&item.name)) {
        let times = times_by_id.entry(fields["id"].to_owned()).or_default();
        times.insert(fields["time"].to_owned());
    }
    let unreadable = times_by_id
        .values()
        .filter(|times| times.len() > 1)
        .flatten()
        .find(|time| dates::parse(time).is_none());
    let Some(time) = unreadable else {
        return Ok(());
    };
    Err(Error::input(
        format!(
            "the date `{}` in this Brightspace download cannot be read, so the student's latest \
             attempt is not known",
            text::one_line(time)
        ),
        "set your language in Brightspace to English and download it again, or remove each \
         student's earlier attempts",
    ))
}
