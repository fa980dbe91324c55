//! Brightspace names a file or a folder `ID-ASSIGNMENT - NAME - DATE TIME[ - FILE]`.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::{Attribution, Item, name_pattern};
use crate::model::results::HandIn;
use crate::support::times;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(concat!(
        r"(?<id>\d+)-\d+ - (?<student>.+?) ?- (?<date>\w{3,9}\.? \d\d?, \d{4}) ",
        r"(?<hour>\d\d?)[:_]?(?<minute>\d\d) ?(?<am_or_pm>[AP]M)?(?: - (?<file>.+))?",
    ))
});

pub fn attribute(item: &Item) -> Option<Attribution> {
    let fields = NAME.captures(&item.name)?;
    // Some sites add a student number, before or after the name.
    let (numbers, names): (Vec<&str>, Vec<&str>) = fields["student"]
        .split(" - ")
        .partition(|field| field.contains(|c: char| c.is_ascii_digit()));
    let name = if names.is_empty() {
        fields["student"].to_owned()
    } else {
        names.join(" ")
    };
    Some(Attribution {
        name,
        id: fields["id"].to_owned(),
        uploads: item.uploads(fields.name("file").map_or(&item.name, |file| file.as_str())),
        local_time: local_time(&fields),
        hand_in: HandIn {
            aliases: numbers.into_iter().map(str::to_owned).collect(),
            ..HandIn::default()
        },
        ..Attribution::default()
    })
}

fn local_time(fields: &Captures<'_>) -> Option<DateTime> {
    let date = fields["date"].replace('.', "");
    let am_or_pm = fields.name("am_or_pm").map_or("", |found| found.as_str());
    let written = format!(
        "{date} {}:{} {am_or_pm}",
        &fields["hour"], &fields["minute"]
    );
    // The parser needs a zone, which is dropped again.
    let time = times::parse(&written, Some(&TimeZone::UTC)).ok()?;
    Some(time.datetime())
}
