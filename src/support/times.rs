//! Dates and times as people and LMSs write them.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

const DATES: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y",
];
const TIMES: &[&str] = &[
    "%H:%M",
    "%H:%M:%S",
    "%H:%M:%S%.f",
    "%I:%M %p",
    "%I:%M:%S %p",
    "%I:%M%p",
];

/// A time may end in its own zone or offset. Otherwise it is in `zone`.
pub fn parse(written: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime, String> {
    let written = written.trim();
    if let Ok(zoned) = written.parse::<ZonedDateTime>() {
        return Ok(zoned);
    }
    let words: Vec<&str> = written
        .split([' ', ',', '\u{a0}', '\u{202f}'])
        .filter(|word| !word.is_empty() && *word != "at" && !word.ends_with("day"))
        .collect();
    let (own_zone, text) = match words.split_last() {
        Some((last, rest)) if zone_named(last).is_some() => (zone_named(last), rest.join(" ")),
        _ => (None, words.join(" ")),
    };
    if let Ok(instant) = written.parse::<Timestamp>() {
        let offset = jiff::fmt::temporal::Pieces::parse(written)
            .ok()
            .and_then(|pieces| pieces.to_numeric_offset());
        return Ok(instant.to_zoned_datetime(TimeZone::fixed(offset.unwrap_or(Offset::UTC))));
    }
    let formats = DATES.iter().flat_map(|date| {
        TIMES
            .iter()
            .flat_map(move |time| [format!("{date} {time}"), format!("{date}T{time}")])
    });
    // A two-digit year would be read as the first century.
    let civil = formats
        .filter_map(|format| DateTime::strptime(format, &text).ok())
        .find(|civil| civil.year() > 1900);
    let Some(civil) = civil else {
        let why = if text.contains('/') {
            " (with slashes, the day and the month cannot be told apart)"
        } else {
            ""
        };
        return Err(format!("`{written}` is not a date with a time{why}"));
    };
    let zone = own_zone
        .as_ref()
        .or(zone)
        .ok_or(format!("`{written}` has no time zone"))?;
    civil
        .to_zoned_datetime(zone.clone())
        .map_err(|cause| format!("`{written}` cannot be used: {cause}"))
}

fn zone_named(word: &str) -> Option<TimeZone> {
    match word.strip_prefix(['+', '-']) {
        Some(_) => Some(TimeZone::fixed(
            jiff::fmt::temporal::Pieces::parse(&format!("2000-01-01T00:00{word}"))
                .ok()?
                .to_numeric_offset()?,
        )),
        None if word == "UTC" || word.contains('/') && word.starts_with(char::is_alphabetic) => {
            TimeZone::get(word).ok()
        }
        None => None,
    }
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
