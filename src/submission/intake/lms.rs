//! Recognises an LMS download by its names, and says whose each file is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;
use yaml_rust2::{Yaml, YamlLoader};

use super::download::Item;
use super::gather::{Part, archive_stem};
use crate::model::results::{HandIn, Lms};
use crate::support::error::Error;
use crate::support::times;

const GRADESCOPE_INDEX: &str = "submission_metadata.yml";

/// One item's owner, and what the LMS says of it.
#[derive(Default)]
pub struct Claim {
    pub name: String,
    pub id: String,
    pub parts: Vec<(String, Part)>,
    /// When it was handed in, by the course's clock. Claims with one time are one attempt.
    pub local_time: Option<DateTime>,
    /// Greater for what was uploaded later.
    pub upload: u64,
    pub hand_in: HandIn,
}

/// For each item its claims: none if it is nobody's, and several for group work. An item that is the
/// LMS's own has `None`.
pub type Claims = Vec<Option<Vec<Claim>>>;

type Reader<'a> = &'a dyn Fn(&Item) -> Option<Claim>;

pub fn recognise(items: &[Item]) -> Result<Option<(Lms, Claims)>, Error> {
    if let Some(index) = items.iter().find(|item| item.name == GRADESCOPE_INDEX) {
        return gradescope(index, items).map(|claims| Some((Lms::Gradescope, claims)));
    }
    let receipts = blackboard_receipts(items);
    let readers: [(Lms, Reader<'_>); 4] = [
        (Lms::Moodle, &moodle),
        (Lms::Blackboard, &|item| blackboard(item, &receipts)),
        (Lms::Brightspace, &brightspace),
        (Lms::Canvas, &canvas),
    ];
    for (lms, read) in readers {
        let claims: Claims = items
            .iter()
            .map(|item| (item.name != "index.html").then(|| Vec::from_iter(read(item))))
            .collect();
        let claimed: Vec<(&Item, &Claim)> = items
            .iter()
            .zip(&claims)
            .filter_map(|(item, claims)| Some((item, claims.as_ref()?.first()?)))
            .collect();
        // Canvas's names are so plain that a folder of `lab_2024_01_ann.zip` and the like has them too.
        let is_chance = lms == Lms::Canvas
            && (!claimed.iter().any(|(item, _)| item.is_file())
                || claimed.len() > 1
                    && claimed.iter().all(|(item, claim)| {
                        claim.id == claimed[0].1.id && archive_stem(&item.name).is_some()
                    }));
        let students = items
            .iter()
            .filter(|item| !item.is_file() || archive_stem(&item.name).is_some())
            .count();
        if !claimed.is_empty()
            && !is_chance
            && (lms != Lms::Canvas || 2 * claimed.len() >= students)
        {
            return Ok(Some((lms, claims)));
        }
    }
    Ok(None)
}

fn pattern(written: &str) -> Regex {
    Regex::new(&format!("(?s)^{written}$")).expect("the pattern is fixed")
}

fn canvas(item: &Item) -> Option<Claim> {
    static NAMES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?<start>(?<late>LATE_|late_)?(?<name>anon)_(?<id>[[:alnum:]]+)_(?<upload>\d+)_)(?<file>.+)",
            r"(?<start>(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?:(?<upload>\d+)_)?)(?<file>.+)",
        ]
        .map(pattern)
    });
    let found = NAMES.iter().find_map(|names| names.captures(&item.name))?;
    let upload = found
        .name("upload")
        .and_then(|digits| digits.as_str().parse().ok());
    (upload.is_some() || ["text.html", "link.html"].contains(&&found["file"])).then(|| Claim {
        name: found["name"].to_owned(),
        id: found["id"].to_owned(),
        parts: item.parts(&found["file"]),
        upload: upload.unwrap_or(0),
        hand_in: HandIn {
            flagged_late: Some(found.name("late").is_some()),
            return_prefix: Some(found["start"].to_owned()),
            ..HandIn::default()
        },
        ..Claim::default()
    })
}

fn moodle(item: &Item) -> Option<Claim> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?<start>(?<name>[^_]+)_(?:(?<id>\d*)_)?assignsubmission_)(?<kind>[a-z]+)_?(?<file>.*)",
        )
    });
    let found = NAME.captures(&item.name)?;
    let prefix = format!(
        "{}file{}",
        &found["start"],
        if item.is_file() { "_" } else { "/" }
    );
    Some(Claim {
        name: found["name"].to_owned(),
        id: found.name("id").map_or("", |id| id.as_str()).to_owned(),
        parts: item.parts(if found["file"].is_empty() {
            &found["kind"]
        } else {
            &found["file"]
        }),
        hand_in: HandIn {
            return_prefix: Some(prefix),
            ..HandIn::default()
        },
        ..Claim::default()
    })
}

static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?<start>.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)")
});

/// For each `assignment_username`, the student's name and username. Both may hold underscores, so the
/// receipt decides where one ends, and failing that the start that all the names share.
fn blackboard_receipts(items: &[Item]) -> BTreeMap<String, (String, String)> {
    static OWNER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)\A[^:\n]+: *(.+?) *\((.+)\) *$").expect("the pattern is fixed")
    });
    let named: Vec<_> = items
        .iter()
        .filter_map(|item| Some((item, BLACKBOARD.captures(&item.name)?)))
        .collect();
    let first = named.first().map_or("", |(_, found)| &found["start"]);
    let is_shared = |length: &usize| {
        named
            .iter()
            .all(|(_, found)| found["start"].starts_with(&first[..*length]))
    };
    let shared = first
        .match_indices('_')
        .map(|(at, _)| at + 1)
        .rfind(is_shared)
        .unwrap_or(0);
    let mut owners = BTreeMap::new();
    for (item, found) in &named {
        let receipt = found
            .name("file")
            .is_none()
            .then(|| item.text(1 << 20))
            .flatten();
        let start = found["start"].to_owned();
        match receipt
            .as_deref()
            .and_then(|receipt| OWNER.captures(receipt))
        {
            Some(owner) => drop(owners.insert(start, (owner[1].to_owned(), owner[2].to_owned()))),
            None => drop(
                owners
                    .entry(start.clone())
                    .or_insert((start[shared..].to_owned(), start[shared..].to_owned())),
            ),
        }
    }
    owners
}

fn blackboard(item: &Item, owners: &BTreeMap<String, (String, String)>) -> Option<Claim> {
    let found = BLACKBOARD.captures(&item.name)?;
    let (name, id) = owners.get(&found["start"])?.clone();
    Some(Claim {
        name,
        id,
        parts: found
            .name("file")
            .map(|file| item.parts(file.as_str()))
            .unwrap_or_default(),
        local_time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found["time"]).ok(),
        ..Claim::default()
    })
}

fn brightspace(item: &Item) -> Option<Claim> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?<id>\d+)-\d+ - (?<who>.+?) ?- (?<date>\w{3,9}\.? \d\d?, \d{4}) (?<hour>\d\d?)[:_]?(?<minute>\d\d) ?(?<half>[AP]M)?(?: - (?<file>.+))?",
        )
    });
    let found = NAME.captures(&item.name)?;
    // Some sites add a student number, before or after the name.
    let (numbers, names): (Vec<&str>, Vec<&str>) = found["who"]
        .split(" - ")
        .partition(|field| field.contains(|c: char| c.is_ascii_digit()));
    let half = found.name("half").map_or("", |half| half.as_str());
    let time = times::parse(
        &format!(
            "{} {}:{} {half}",
            found["date"].replace('.', ""),
            &found["hour"],
            &found["minute"]
        ),
        Some(&jiff::tz::TimeZone::UTC),
    );
    Some(Claim {
        name: if names.is_empty() {
            found["who"].to_owned()
        } else {
            names.join(" ")
        },
        id: found["id"].to_owned(),
        parts: item.parts(found.name("file").map_or(&item.name, |file| file.as_str())),
        local_time: time.ok().map(|time| time.datetime()),
        hand_in: HandIn {
            aliases: numbers.into_iter().map(str::to_owned).collect(),
            ..HandIn::default()
        },
        ..Claim::default()
    })
}

fn gradescope(index: &Item, items: &[Item]) -> Result<Claims, Error> {
    let documents = YamlLoader::load_from_str(&index.text(256 << 20).unwrap_or_default());
    let all = documents
        .ok()
        .and_then(|documents| documents.into_iter().next())
        .filter(Yaml::is_hash);
    let all = all.ok_or_else(|| {
        Error::input(
            format!("the download's {GRADESCOPE_INDEX} cannot be read"),
            "export the submissions again",
        )
    })?;
    let text = |value: &Yaml| {
        value
            .as_str()
            .map(str::to_owned)
            .or(value.as_i64().map(|number| number.to_string()))
            .filter(|text| !text.is_empty())
    };
    let claims = |item: &Item| {
        let about = &all[item.name.as_str()];
        let time = text(&about[":created_at"])
            .and_then(|time| times::parse(&time.replace(" Z", "Z"), None).ok());
        let claim = |submitter: &Yaml| {
            let aliases: Vec<String> = [":sid", ":email"]
                .iter()
                .filter_map(|key| text(&submitter[*key]))
                .collect();
            Claim {
                name: text(&submitter[":name"]).unwrap_or(item.name.clone()),
                id: aliases.first().cloned().unwrap_or_default(),
                parts: item.parts(&item.name),
                local_time: time
                    .as_ref()
                    .map(|time| time.with_time_zone(jiff::tz::TimeZone::UTC).datetime()),
                hand_in: HandIn {
                    aliases,
                    time: time.as_ref().map(jiff::ZonedDateTime::timestamp),
                    ..HandIn::default()
                },
                ..Claim::default()
            }
        };
        about[":submitters"]
            .as_vec()
            .into_iter()
            .flatten()
            .map(claim)
            .collect()
    };
    Ok(items
        .iter()
        .map(|item| (item.name != GRADESCOPE_INDEX).then(|| claims(item)))
        .collect())
}
