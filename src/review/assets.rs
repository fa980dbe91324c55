//! Serves the files that pages refer to: the app's own, drawings, and students' written work.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::App;
use crate::model::results::DocumentKind;
use crate::report::html;
use crate::support::{paths, text};

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/review/assets");

/// A document may be shown within a page, and may load or run nothing.
const DOCUMENT_POLICY: &str = "default-src 'none'; frame-ancestors 'self'";

pub fn embedded(_: &App, name: &str) -> Option<Response> {
    let content = match name {
        "style.css" => html::STYLE_SHEET,
        "similar.css" => html::SIMILAR_STYLE_SHEET,
        "table.js" => html::TABLE_SCRIPT,
        _ => ASSETS.get_file(name)?.contents_utf8()?,
    };
    let content_type = match paths::ending(name).as_str() {
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(([(header::CONTENT_TYPE, content_type)], content).into_response())
}

pub fn picture(app: &App, name: &str) -> Option<Response> {
    let state = app.review.current().ok()?;
    let mut submissions = state.results.submissions.iter();
    let png = submissions.find_map(|graded| graded.sheet.pngs.get(name))?;
    Some(([(header::CONTENT_TYPE, "image/png")], png.to_vec()).into_response())
}

/// The type comes from the stored name, which never ends in `.html` or `.svg`.
pub fn document(app: &App, name: &str) -> Option<Response> {
    let mut content = app.review.document(name)?;
    let content_type = match DocumentKind::of(name)? {
        DocumentKind::Pdf => "application/pdf".to_owned(),
        DocumentKind::Download => "application/octet-stream".to_owned(),
        DocumentKind::Image => format!("image/{}", paths::ending(name).replace("jpg", "jpeg")),
        DocumentKind::Text => {
            content = text::decode(&content).0.into_bytes();
            "text/plain; charset=utf-8".to_owned()
        }
    };
    let headers = [
        (header::CONTENT_TYPE, content_type.as_str()),
        (header::CONTENT_SECURITY_POLICY, DOCUMENT_POLICY),
    ];
    Some((headers, content).into_response())
}
