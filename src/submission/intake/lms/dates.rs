//! Reads the dates that an LMS writes in its user's language, with the month as a word.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// Each month in English, German, French, Spanish, Portuguese, Italian and Dutch.
const MONTH_NAMES: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
];

const DAY_OF_WEEK: &str = r"(?:[\p{L}-]+\.?,? )?";
const DATES: [&str; 3] = [
    r"(?<day>\d\d?)(?:\.|º|er)? (?:de )?(?<month>\p{L}{3,})\.?,? (?:de )?(?<year>\d{4})",
    r"(?<month>\p{L}{3,})\.? (?<day>\d\d?),? (?<year>\d{4})",
    r"(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)",
];
/// A file name cannot hold a colon, so the hours and minutes may have nothing between them.
const CLOCK: &str = r"(?<hour>\d\d?)(?:[:_.]| ?h ?)?(?<minute>\d\d)(?: ?(?<half>[ap])\.? ?m\.?)?";

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    DATES.map(|date| {
        Regex::new(&format!("^{DAY_OF_WEEK}{date},? {CLOCK}$")).expect("the pattern is fixed")
    })
});

/// Returns `None` if the language is not known, or if the day could be taken for the month.
pub fn parse(written: &str) -> Option<DateTime> {
    let words: Vec<&str> = written.split_whitespace().collect();
    let plain: String = words.join(" ").to_lowercase().nfc().collect();
    let fields = PATTERNS.iter().find_map(|form| form.captures(&plain))?;
    let hour: i8 = fields["hour"].parse().ok()?;
    let hour = match fields.name("half").map(|half| half.as_str()) {
        Some("a") if hour == 12 => 0,
        Some("p") if hour < 12 => hour + 12,
        _ => hour,
    };
    let year = fields["year"].parse().ok()?;
    let month = month_number(&fields["month"])?;
    let day = fields["day"].parse().ok()?;
    let minute = fields["minute"].parse().ok()?;
    DateTime::new(year, month, day, hour, minute, 0, 0).ok()
}

/// Takes a number, or a name that may be cut short as long as it fits only one month.
fn month_number(written: &str) -> Option<i8> {
    if let Ok(number) = written.parse() {
        return Some(number);
    }
    let mut fitting = (1..=12)
        .zip(MONTH_NAMES)
        .filter(|(_, names)| names.split(' ').any(|name| name.starts_with(written)));
    let (number, _) = fitting.next()?;
    fitting.next().is_none().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_date_is_read_in_either_order_and_in_several_languages() {
        for (written, expected) in [
            ("Feb 1, 2026 105 PM", "2026-02-01T13:05:00"),
            ("Sept 3, 2026 1205 AM", "2026-09-03T00:05:00"),
            ("05 March 2026 612 PM", "2026-03-05T18:12:00"),
            ("12 March, 2025 1205 p.m.", "2025-03-12T12:05:00"),
            ("2026-03-05 1812", "2026-03-05T18:12:00"),
            ("Donnerstag, 13. März 2025, 10:15", "2025-03-13T10:15:00"),
            ("dimanche 1 février 2026, 22:05", "2026-02-01T22:05:00"),
            ("1 juil. 2026 22 h 05", "2026-07-01T22:05:00"),
            ("martes, 6 de enero de 2026, 09:00", "2026-01-06T09:00:00"),
            ("terça-feira, 6 out. 2026, 09:00", "2026-10-06T09:00:00"),
        ] {
            let read = parse(written).map(|time| time.to_string());
            assert_eq!(read.as_deref(), Some(expected), "{written}");
        }
    }

    #[test]
    fn a_date_in_doubt_is_not_read() {
        for written in [
            "03-05-2026 612 PM",
            "1 jui 2026 22:05",
            "1. marraskuuta 2026, 22.05",
            "30 February 2026 10:00",
            "1 March 2026 10:00 EST",
        ] {
            assert_eq!(parse(written), None, "{written}");
        }
    }
}
