//! Finding the students in a class's folder or download.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::tz::TimeZone;

use super::Origin;
use super::download::{self, Item, ItemKind};
use super::gather::{Part, archive_stem};
use super::lms::{self, Claim};
use crate::model::results::{HandIn, Lms};
use crate::roster::people::Person;
use crate::support::error::Error;
use crate::support::files::without_suffix;
use crate::support::text;

#[derive(Default)]
pub struct Class {
    /// In the order of their keys.
    pub students: Vec<Student>,
    /// The files that belong to nobody.
    pub unassigned: Vec<String>,
    pub lms: Option<Lms>,
    /// Those on the roster who handed in nothing.
    pub missing: Vec<String>,
}

#[derive(Clone)]
pub struct Student {
    /// Unique in the class, and the same from one download to the next.
    pub key: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    pub hand_in: HandIn,
    /// What was chosen among the student's files.
    pub notes: Vec<String>,
    pub origin: Origin,
}

impl Student {
    pub fn at(key: String, origin: Origin) -> Self {
        Self {
            key,
            name: None,
            lms_id: None,
            hand_in: HandIn::default(),
            notes: Vec::new(),
            origin,
        }
    }

    pub fn person(&self) -> Person {
        Person::student(
            &self.key,
            self.name.as_deref(),
            self.lms_id.as_deref(),
            &self.hand_in.aliases,
        )
    }
}

impl Class {
    /// Reads an LMS download, or else takes each folder or archive in `path` as a student. `results` is
    /// not one, wherever it lies. `zone` is that of the times in an LMS's file names.
    pub fn read(path: &Path, results: &Path, zone: Option<&TimeZone>) -> Result<Self, Error> {
        let mut items = download::items(path, results)?;
        let mut recognised = lms::recognise(&items)?;
        // An export, or a folder that was zipped, has everything inside one more folder.
        if let ([only], None) = (&items[..], &recognised) {
            let inner = only.inside();
            let has_students = !path.is_dir()
                && inner
                    .iter()
                    .any(|item| !item.is_file() || archive_stem(&item.name).is_some());
            recognised = lms::recognise(&inner)?;
            if recognised.is_some() || has_students {
                items = inner;
            }
        }
        let mut class = match recognised {
            Some((lms, claims)) => Self::of_claims(lms, &items, claims, zone),
            None => Self::of_folders(&items),
        };
        class.students.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(class)
    }

    fn of_folders(items: &[Item]) -> Self {
        let (mut class, mut keys) = (Self::default(), BTreeSet::new());
        for item in items {
            let name = &item.name;
            let Some(stem) = (match item.kind {
                ItemKind::Folder(_) => Some(name.as_str()),
                ItemKind::File(_) => archive_stem(name),
                ItemKind::Link => None,
            }) else {
                class.unassigned.push(unassigned(item));
                continue;
            };
            // An archive beside the folder that it was unpacked into keeps its ending.
            let mut choices = [stem.to_owned(), name.clone()]
                .into_iter()
                .chain((2..).map(|copy| format!("{name} ({copy})")));
            let key = choices
                .find(|key| keys.insert(key.clone()))
                .unwrap_or_default();
            let origin = match &item.parts(name)[..] {
                [(_, Part::Path(path))] => Origin::Path(path.clone()),
                parts => Origin::Parts(parts.to_vec()),
            };
            class.students.push(Student::at(key, origin));
        }
        class
    }

    fn of_claims(lms: Lms, items: &[Item], claims: lms::Claims, zone: Option<&TimeZone>) -> Self {
        let mut class = Self {
            lms: Some(lms),
            ..Self::default()
        };
        let mut by_student: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
        for (item, claims) in items.iter().zip(claims) {
            let Some(claims) = claims else { continue };
            if claims.is_empty() || matches!(item.kind, ItemKind::Link) {
                class.unassigned.push(unassigned(item));
            }
            for claim in claims {
                let key = if claim.id.is_empty() {
                    claim.name.clone()
                } else {
                    format!("{}-{}", claim.name, claim.id)
                };
                by_student.entry(key).or_default().push(claim);
            }
        }
        class.students = by_student
            .into_iter()
            .filter_map(|(key, claims)| latest_attempt(key, claims, zone))
            .collect();
        class
    }
}

fn unassigned(item: &Item) -> String {
    if matches!(item.kind, ItemKind::Link) {
        format!("{} (a link, which is not followed)", item.name)
    } else {
        item.name.clone()
    }
}

fn latest_attempt(key: String, mut claims: Vec<Claim>, zone: Option<&TimeZone>) -> Option<Student> {
    claims.sort_by_key(|claim| (claim.local_time, claim.upload));
    let last = claims.last()?;
    let attempts = claims.chunk_by(|a, b| a.local_time == b.local_time).count();
    let mut notes = Vec::from_iter(
        (attempts > 1)
            .then(|| format!("Graded the latest of {}.", text::count(attempts, "attempt"))),
    );
    let mut parts: Vec<(String, Part)> = Vec::new();
    for (name, part) in claims
        .iter()
        .filter(|claim| claim.local_time == last.local_time)
        .flat_map(|claim| &claim.parts)
    {
        // An archive that is uploaded again gets a suffix. Source files are told apart by their classes.
        let original = |name: &str| {
            archive_stem(name)
                .map(|stem| without_suffix(stem).0.to_owned())
                .filter(|_| last.upload > 0)
        };
        let replaced = parts.extract_if(.., |(other, _)| {
            original(other).is_some() && original(other) == original(name)
        });
        notes.extend(replaced.map(|(other, _)| {
            format!("Graded {name} and not {other}, which was uploaded before it.")
        }));
        parts.push((name.clone(), part.clone()));
    }
    let local = last
        .local_time
        .zip(zone)
        .and_then(|(time, zone)| time.to_zoned_datetime(zone.clone()).ok());
    Some(Student {
        key,
        name: Some(last.name.clone()),
        lms_id: Some(last.id.clone()).filter(|id| !id.is_empty()),
        hand_in: HandIn {
            time: last.hand_in.time.or(local.map(|time| time.timestamp())),
            earlier_attempts: attempts - 1,
            ..last.hand_in.clone()
        },
        notes,
        origin: Origin::Parts(parts),
    })
}
