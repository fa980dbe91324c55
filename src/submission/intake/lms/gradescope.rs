//! Gradescope exports a folder for each submission, and an index that says whose each is.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use yaml_rust2::{Yaml, YamlLoader};

use super::{Attribution, Item, LmsDownload, Ownership};
use crate::model::results::{HandIn, Lms};
use crate::support::error::Error;
use crate::support::limits::MEGABYTE;
use crate::support::times;

pub const INDEX: &str = "submission_metadata.yml";
const MAX_INDEX_BYTES: u64 = 256 * MEGABYTE;

pub fn read(index: &Item, items: &[Item]) -> Result<LmsDownload, Error> {
    let Some(index) = parse_index(index) else {
        return Err(Error::input(
            format!("the download's {INDEX} cannot be read"),
            "export the submissions again",
        ));
    };
    let ownership = items.iter().map(|item| match item.name.as_str() {
        INDEX => Ownership::Lms,
        name => Ownership::Students(attribute(item, &index[name])),
    });
    Ok(LmsDownload {
        lms: Lms::Gradescope,
        ownership: ownership.collect(),
    })
}

fn parse_index(index: &Item) -> Option<Yaml> {
    let documents = YamlLoader::load_from_str(&index.text(MAX_INDEX_BYTES)?).ok()?;
    documents.into_iter().next().filter(Yaml::is_hash)
}

/// Attributes `item` to each of the submitters that its `metadata` in the index lists.
fn attribute(item: &Item, metadata: &Yaml) -> Vec<Attribution> {
    let time = non_empty_text(&metadata[":created_at"])
        .and_then(|written| times::parse(&written.replace(" Z", "Z"), None).ok());
    let time = time.as_ref();
    let mut attributions = Vec::new();
    for submitter in metadata[":submitters"].as_vec().into_iter().flatten() {
        let aliases: Vec<String> = [":sid", ":email"]
            .into_iter()
            .filter_map(|key| non_empty_text(&submitter[key]))
            .collect();
        attributions.push(Attribution {
            name: non_empty_text(&submitter[":name"]).unwrap_or(item.name.clone()),
            id: aliases.first().cloned().unwrap_or_default(),
            uploads: item.uploads(&item.name),
            local_time: time.map(|time| time.with_time_zone(TimeZone::UTC).datetime()),
            hand_in: HandIn {
                aliases,
                time: time.map(ZonedDateTime::timestamp),
                ..HandIn::default()
            },
            ..Attribution::default()
        });
    }
    attributions
}

fn non_empty_text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
