//! Finds the students in a class's folder or download.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::tz::TimeZone;

use super::Origin;
use super::download::{self, Item, ItemKind};
use super::gather::{Storage, Upload, archive_stem};
use super::lms::{self, Attribution, LmsDownload, Ownership};
use crate::languages;
use crate::model::results::{HandIn, Lms};
use crate::roster::people::Person;
use crate::support::copy_names::without_suffix;
use crate::support::error::Error;
use crate::support::text;

const HELP_FOR_ONE_SUBMISSION: &str = "give a folder that has a folder or an archive for each \
    student, even if there is only one; to see one submission's marks without saving them, use \
    `grader check`";
const PROJECT_FOLDERS: &[&str] = &[
    "src",
    "test",
    "tests",
    "lib",
    "bin",
    "out",
    "build",
    "target",
    "include",
    "data",
    "doc",
    "docs",
    "resources",
];

#[derive(Default)]
pub struct ClassSubmissions {
    /// The students, in the order of their keys.
    pub students: Vec<Student>,
    /// The files that belong to nobody.
    pub unassigned: Vec<String>,
    /// Those of them that lie beside the students' folders, by their names.
    pub loose_files: BTreeMap<String, Vec<Upload>>,
    pub lms: Option<Lms>,
    /// The people on the roster who handed in nothing.
    pub missing: Vec<String>,
    /// The group of each of the `missing` who is in one.
    pub groups_of_missing: BTreeMap<String, String>,
}

#[derive(Clone)]
pub struct Student {
    /// The key is unique in the class, and the same from one download to the next.
    pub key: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    pub hand_in: HandIn,
    /// The notes say what was chosen among the student's files.
    pub notes: Vec<String>,
    pub origin: Origin,
}

impl ClassSubmissions {
    /// Reads an LMS download, or else takes each folder or archive in `path` as a student.
    ///
    /// The `results` folder is never taken as a student. `zone` is the time zone of the times in an
    /// LMS's file names.
    pub fn read(path: &Path, results: &Path, zone: Option<&TimeZone>) -> Result<Self, Error> {
        let class = Self::find(path, results, zone)?;
        if class.is_one_project() {
            let problem = format!("{} looks like one student's project", path.display());
            return Err(Error::input(problem, HELP_FOR_ONE_SUBMISSION));
        }
        Ok(class)
    }

    /// Does what [`Self::read`] does, but takes the folders of one project for students too.
    pub fn find(path: &Path, results: &Path, zone: Option<&TimeZone>) -> Result<Self, Error> {
        let mut items = download::items(path, results)?;
        let mut recognised = lms::recognise(&items)?;
        // An export, or a folder that was zipped, has everything inside one more folder.
        if recognised.is_none()
            && let [only] = &items[..]
        {
            let children = only.children();
            let is_zipped_class = !path.is_dir() && children.iter().any(Item::may_be_submission);
            recognised = lms::recognise(&children)?;
            if recognised.is_some() || is_zipped_class {
                items = children;
            }
        }
        let mut class = match recognised {
            Some(download) => Self::from_lms(&items, download, zone),
            None => Self::from_folders(&items),
        };
        class.students.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(class)
    }

    /// Takes the loose files with these `names` for students. Files that differ only in their endings are one student's.
    pub fn adopt_loose_files(&mut self, names: &BTreeSet<String>) {
        let mut by_stem: BTreeMap<&str, Vec<Upload>> = BTreeMap::new();
        for name in names {
            let stem = name
                .rsplit_once('.')
                .map_or(name.as_str(), |(stem, _)| stem);
            by_stem
                .entry(stem)
                .or_default()
                .extend(self.loose_files.remove(name).unwrap_or_default());
        }
        self.unassigned.retain(|name| !names.contains(name));
        let mut used_keys =
            BTreeSet::from_iter(self.students.iter().map(|student| student.key.clone()));
        for (stem, uploads) in by_stem {
            let key = unused_key(stem, &uploads[0].name, &used_keys);
            used_keys.insert(key.clone());
            self.students
                .push(Student::new(key, Origin::Uploads(uploads)));
        }
        self.students.sort_by(|a, b| a.key.cmp(&b.key));
    }

    /// Returns whether the students that were found are really the folders of a project.
    pub fn is_one_project(&self) -> bool {
        let keys = || self.students.iter().map(|student| student.key.as_str());
        keys().any(|key| key == "src") && keys().all(|key| PROJECT_FOLDERS.contains(&key))
    }

    fn from_folders(items: &[Item]) -> Self {
        let mut class = Self::default();
        let mut used_keys = BTreeSet::new();
        for item in items {
            let stem = match item.kind {
                ItemKind::Folder(_) => Some(item.name.as_str()),
                ItemKind::File(_) if languages::is_library(&item.name) => {
                    item.name.rsplit_once('.').map(|(stem, _)| stem)
                }
                ItemKind::File(_) => archive_stem(&item.name),
                ItemKind::Link => None,
            };
            let Some(stem) = stem else {
                if matches!(item.kind, ItemKind::File(_)) {
                    class
                        .loose_files
                        .insert(item.name.clone(), item.uploads(&item.name));
                }
                class.unassigned.push(describe_unassigned(item));
                continue;
            };
            let key = unused_key(stem, &item.name, &used_keys);
            used_keys.insert(key.clone());
            let uploads = item.uploads(&item.name);
            let origin = if let [only] = &uploads[..]
                && let Storage::Disk(path) = &only.storage
            {
                Origin::Path(path.clone())
            } else {
                Origin::Uploads(uploads)
            };
            class.students.push(Student::new(key, origin));
        }
        class
    }

    fn from_lms(items: &[Item], download: LmsDownload, zone: Option<&TimeZone>) -> Self {
        let mut class = Self {
            lms: Some(download.lms),
            ..Self::default()
        };
        let mut by_student: BTreeMap<String, Vec<Attribution>> = BTreeMap::new();
        for (item, ownership) in items.iter().zip(download.ownership) {
            let Ownership::Students(attributions) = ownership else {
                continue;
            };
            if attributions.is_empty() || item.is_link() {
                class.unassigned.push(describe_unassigned(item));
            }
            for attribution in attributions {
                let key = if attribution.id.is_empty() {
                    attribution.name.clone()
                } else {
                    format!("{}-{}", attribution.name, attribution.id)
                };
                by_student.entry(key).or_default().push(attribution);
            }
        }
        class.students = by_student
            .into_iter()
            .filter_map(|(key, attributions)| with_latest_attempt(key, attributions, zone))
            .collect();
        class
    }
}

impl Student {
    /// Makes a student of whom only the key and the submission are known.
    pub fn new(key: String, origin: Origin) -> Self {
        Self {
            key,
            name: None,
            lms_id: None,
            hand_in: HandIn::default(),
            notes: Vec::new(),
            origin,
        }
    }

    /// Returns the files and folders that the submission is read from, unless it is inside a zip.
    pub fn paths_on_disk(&self) -> Vec<&Path> {
        match &self.origin {
            Origin::Path(path) => vec![path],
            Origin::Uploads(uploads) => uploads
                .iter()
                .filter_map(|upload| match &upload.storage {
                    Storage::Disk(path) => Some(path.as_path()),
                    _ => None,
                })
                .collect(),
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

/// Returns `stem` if it is free. Otherwise it falls back on the whole `name`, so that an archive
/// beside the folder that it was unpacked into keeps its ending, and then on a numbered name.
fn unused_key(stem: &str, name: &str, used: &BTreeSet<String>) -> String {
    let numbered = (2..).map(|copy| format!("{name} ({copy})"));
    let mut choices = [stem.to_owned(), name.to_owned()]
        .into_iter()
        .chain(numbered);
    choices.find(|key| !used.contains(key)).unwrap_or_default()
}

fn describe_unassigned(item: &Item) -> String {
    if item.is_link() {
        format!("{} (a link, which is not followed)", item.name)
    } else {
        item.name.clone()
    }
}

/// Makes a student whose submission is the latest of the attempts among `attributions`.
fn with_latest_attempt(
    key: String,
    mut attributions: Vec<Attribution>,
    zone: Option<&TimeZone>,
) -> Option<Student> {
    attributions.sort_by_key(|item| (item.local_time, item.upload_number));
    let attempts: Vec<&[Attribution]> = attributions
        .chunk_by(|a, b| a.local_time == b.local_time)
        .collect();
    let latest_attempt = *attempts.last()?;
    let latest = latest_attempt.last()?;

    let mut notes = Vec::new();
    if attempts.len() > 1 {
        let attempts = text::count(attempts.len(), "attempt");
        notes.push(format!("Graded the latest of {attempts}."));
    }
    let mut uploads: Vec<Upload> = latest_attempt
        .iter()
        .flat_map(|item| item.uploads.clone())
        .collect();
    let upload_order_is_known = latest.upload_number > 0;
    if upload_order_is_known {
        uploads = without_replaced_archives(uploads, &mut notes);
    }
    let time_in_zone = match (latest.local_time, zone) {
        (Some(time), Some(zone)) => time.to_zoned_datetime(zone.clone()).ok(),
        _ => None,
    };
    Some(Student {
        key,
        name: Some(latest.name.clone()),
        lms_id: Some(latest.id.clone()).filter(|id| !id.is_empty()),
        hand_in: HandIn {
            time: latest
                .hand_in
                .time
                .or(time_in_zone.map(|time| time.timestamp())),
            earlier_attempts: attempts.len() - 1,
            ..latest.hand_in.clone()
        },
        notes,
        origin: Origin::Uploads(uploads),
    })
}

/// Drops each archive that was uploaded again later, which gives its name a suffix. Source files
/// are all kept here, because their versions are told apart by the classes that they declare.
fn without_replaced_archives(uploads: Vec<Upload>, notes: &mut Vec<String>) -> Vec<Upload> {
    let mut kept: Vec<Upload> = Vec::new();
    for upload in uploads {
        if let Some(original) = original_archive_name(&upload) {
            let is_replaced =
                |earlier: &mut Upload| original_archive_name(earlier) == Some(original);
            for earlier in kept.extract_if(.., is_replaced) {
                notes.push(format!(
                    "Graded {} and not {}, which was uploaded before it.",
                    upload.name, earlier.name
                ));
            }
        }
        kept.push(upload);
    }
    kept
}

fn original_archive_name(upload: &Upload) -> Option<&str> {
    let (name, _) = without_suffix(archive_stem(&upload.name)?);
    Some(name)
}
