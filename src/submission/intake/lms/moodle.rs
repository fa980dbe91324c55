//! Moodle names a file or a folder `NAME_ID_assignsubmission_KIND[_FILE]`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Attribution, Item, name_pattern};
use crate::model::results::HandIn;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    name_pattern(concat!(
        r"(?<prefix>(?<name>[^_]+)_(?:(?<id>\d*)_)?assignsubmission_)",
        r"(?<kind>[a-z]+)_?(?<file>.*)",
    ))
});

pub fn attribute(item: &Item) -> Option<Attribution> {
    let fields = NAME.captures(&item.name)?;
    let separator = if item.is_file() { "_" } else { "/" };
    let file_name = match &fields["file"] {
        "" => &fields["kind"],
        file => file,
    };
    Some(Attribution {
        name: fields["name"].to_owned(),
        id: fields.name("id").map_or("", |id| id.as_str()).to_owned(),
        uploads: item.uploads(file_name),
        hand_in: HandIn {
            return_prefix: Some(format!("{}file{separator}", &fields["prefix"])),
            ..HandIn::default()
        },
        ..Attribution::default()
    })
}
