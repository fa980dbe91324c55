//! A file that a student handed in for a person to read. Only the staff see these.

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;
use crate::support::paths;

const TEXT_ENDINGS: &[&str] = &["htm", "html", "md", "svg", "tex", "text", "txt"];
const IMAGE_ENDINGS: &[&str] = &["bmp", "gif", "jpeg", "jpg", "png", "webp"];
const DOWNLOAD_ENDINGS: &[&str] = &[
    "doc", "docx", "heic", "odt", "pages", "pptx", "rar", "rtf", "xlsx",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// The path within the submission.
    pub path: String,
    pub bytes: u64,
    /// Its name in the results folder. It has none if it was past a limit or could not be read.
    pub stored_name: Option<String>,
}

/// The kinds are declared from the likeliest to hold a written answer to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DocumentKind {
    Pdf,
    /// A browser cannot show it, so it is offered as a download.
    Download,
    Text,
    Image,
}

impl DocumentKind {
    /// Returns the kind of the file at `path`, or `None` if it is no document.
    pub fn of(path: &str) -> Option<Self> {
        let ending = paths::ending(path);
        let is_readme = paths::last_part(path).eq_ignore_ascii_case("readme");
        if ending == "pdf" {
            Some(Self::Pdf)
        } else if DOWNLOAD_ENDINGS.contains(&ending.as_str()) {
            Some(Self::Download)
        } else if TEXT_ENDINGS.contains(&ending.as_str()) || is_readme {
            Some(Self::Text)
        } else if IMAGE_ENDINGS.contains(&ending.as_str()) {
            Some(Self::Image)
        } else {
            None
        }
    }
}

impl Document {
    /// Names a file after its content. HTML and SVG end in `.txt`, so that no browser runs them.
    pub fn name_for(path: &str, content: &[u8]) -> String {
        let ending = match DocumentKind::of(path) {
            Some(DocumentKind::Text) | None => "txt".to_owned(),
            Some(_) => paths::ending(path),
        };
        let hash = Digest::of_bytes(content).to_string();
        format!("{}.{ending}", &hash[..32])
    }

    /// Returns whether [`Self::name_for`] could have made this name.
    pub fn is_stored_name(name: &str) -> bool {
        let Some((hash, ending)) = name.split_once('.') else {
            return false;
        };
        let known = [&["pdf", "txt"], IMAGE_ENDINGS, DOWNLOAD_ENDINGS].concat();
        hash.len() == 32 && hash.chars().all(|c| c.is_ascii_hexdigit()) && known.contains(&ending)
    }
}
