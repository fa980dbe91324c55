//! Dates and times as people and LMSs write them.

use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

const DATE_FORMATS: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y",
];
const TIME_FORMATS: &[&str] = &[
    "%H:%M",
    "%H:%M:%S",
    "%H:%M:%S%.f",
    "%I:%M %p",
    "%I:%M:%S %p",
    "%I:%M%p",
];

/// Parses a date with a time. It is in `default_zone` unless it ends in a zone or an offset.
pub fn parse(written: &str, default_zone: Option<&TimeZone>) -> Result<ZonedDateTime, String> {
    let written = written.trim();
    if let Some(time) = parse_standard(written) {
        return Ok(time);
    }
    let mut words: Vec<&str> = written
        .split([' ', ',', '\u{a0}', '\u{202f}'])
        .filter(|word| !word.is_empty() && *word != "at" && !word.ends_with("day"))
        .collect();
    let written_zone = words.last().and_then(|word| parse_zone(word));
    if written_zone.is_some() {
        words.pop();
    }
    let without_zone = words.join(" ");
    let Some(local_time) = parse_local(&without_zone) else {
        let reason = if without_zone.contains('/') {
            " (with slashes, the day and the month cannot be told apart)"
        } else {
            ""
        };
        return Err(format!("`{written}` is not a date with a time{reason}"));
    };
    let Some(zone) = written_zone.as_ref().or(default_zone) else {
        return Err(format!("`{written}` has no time zone"));
    };
    local_time
        .to_zoned_datetime(zone.clone())
        .map_err(|cause| format!("`{written}` cannot be used: {cause}"))
}

/// Parses a time in ISO 8601 form that states its zone or its offset.
fn parse_standard(written: &str) -> Option<ZonedDateTime> {
    if let Ok(time) = written.parse() {
        return Some(time);
    }
    let instant: Timestamp = written.parse().ok()?;
    let offset = numeric_offset(written).unwrap_or(Offset::UTC);
    Some(instant.to_zoned_datetime(TimeZone::fixed(offset)))
}

/// Parses a time without a zone, trying each date format with each time format.
fn parse_local(written: &str) -> Option<DateTime> {
    for date in DATE_FORMATS {
        for time in TIME_FORMATS {
            for separator in [' ', 'T'] {
                match DateTime::strptime(format!("{date}{separator}{time}"), written) {
                    // A two-digit year would be read as the first century.
                    Ok(parsed) if parsed.year() > 1900 => return Some(parsed),
                    _ => {}
                }
            }
        }
    }
    None
}

/// Parses an offset such as `-0500`, or a name such as `UTC` or `Europe/Paris`.
fn parse_zone(word: &str) -> Option<TimeZone> {
    if word.starts_with(['+', '-']) {
        numeric_offset(&format!("2000-01-01T00:00{word}")).map(TimeZone::fixed)
    } else if word == "UTC" || (word.contains('/') && word.starts_with(char::is_alphabetic)) {
        TimeZone::get(word).ok()
    } else {
        None
    }
}

fn numeric_offset(iso_time: &str) -> Option<Offset> {
    Pieces::parse(iso_time).ok()?.to_numeric_offset()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_is_read_however_it_is_written() {
        let zone = TimeZone::get("America/New_York").unwrap();
        for written in [
            "2008-02-01 22:05",
            "2008-02-01T22:05:00",
            "2008-02-02T03:05:00Z",
            "2008-02-01 19:05:00.000000000 -08:00",
            "2008-02-02 04:05 Europe/Paris",
            "Friday, 1 February 2008, 10:05 PM",
            "Feb 1, 2008 10:05 pm",
            "01.02.2008 22:05",
            "2008-02-01 22:05:00 -0500",
        ] {
            assert_eq!(
                parse(written, Some(&zone)).map(|time| time.timestamp().to_string()),
                Ok("2008-02-02T03:05:00Z".to_owned()),
                "{written}"
            );
        }
    }

    #[test]
    fn what_could_mean_two_moments_is_refused() {
        for written in [
            "2/1/2008 10:00",
            "2/1/08 10:00",
            "2008-02-01",
            "soon",
            "2008-02-01 10:00 Mars/Olympus",
        ] {
            assert!(parse(written, Some(&TimeZone::UTC)).is_err(), "{written}");
        }
        assert_eq!(
            parse("2008-02-01 10:00", None),
            Err("`2008-02-01 10:00` has no time zone".to_owned())
        );
    }
}
