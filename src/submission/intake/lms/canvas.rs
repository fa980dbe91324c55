//! Canvas names a file `NAME_[LATE_]ID_UPLOAD_FILE`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Attribution, Item, LmsDownload, name_pattern};
use crate::model::results::HandIn;
use crate::submission::intake::gather::archive_stem;

static ANONYMOUS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(concat!(
        r"(?<prefix>(?<late>LATE_|late_)?(?<name>anon)_(?<id>[[:alnum:]]+)_(?<upload>\d+)_)",
        r"(?<file>.+)",
    ))
});
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(concat!(
        r"(?<prefix>(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?:(?<upload>\d+)_)?)",
        r"(?<file>.+)",
    ))
});

/// Canvas saves typed text and links under these names, with no upload number.
const NOT_UPLOADED: &[&str] = &["text.html", "link.html"];

pub fn attribute(item: &Item) -> Option<Attribution> {
    let fields = ANONYMOUS_NAME
        .captures(&item.name)
        .or_else(|| NAME.captures(&item.name))?;
    let upload_number = fields
        .name("upload")
        .and_then(|digits| digits.as_str().parse().ok());
    if upload_number.is_none() && !NOT_UPLOADED.contains(&&fields["file"]) {
        return None;
    }
    Some(Attribution {
        name: fields["name"].to_owned(),
        id: fields["id"].to_owned(),
        uploads: item.uploads(&fields["file"]),
        upload_number: upload_number.unwrap_or(0),
        hand_in: HandIn {
            flagged_late: Some(fields.name("late").is_some()),
            return_prefix: Some(fields["prefix"].to_owned()),
            ..HandIn::default()
        },
        ..Attribution::default()
    })
}

/// Returns whether the names fit by more than chance. A folder of `lab_2024_01_ann.zip` and the
/// like fits the pattern too.
pub fn is_plausible(items: &[Item], download: &LmsDownload) -> bool {
    let attributed: Vec<(&Item, &Attribution)> = items
        .iter()
        .zip(&download.ownership)
        .filter_map(|(item, owners)| Some((item, owners.first()?)))
        .collect();
    let has_file = attributed.iter().any(|(item, _)| item.is_file());
    let all_are_archives = attributed
        .iter()
        .all(|(item, _)| archive_stem(&item.name).is_some());
    let all_share_one_id = attributed.len() > 1
        && attributed
            .windows(2)
            .all(|pair| pair[0].1.id == pair[1].1.id);
    has_file && !(all_are_archives && all_share_one_id)
}
