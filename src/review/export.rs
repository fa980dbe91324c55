//! Answers the export page: first with what would change, and then with the files.

use axum::Json;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::context;
use minijinja::value::Serde;
use serde::Deserialize;
use serde_json::json;

use super::{App, edits, pages};
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::workflows::review::{Download, DownloadRequest, UploadedFile};
use crate::workflows::{Event, Listener};

#[derive(Deserialize)]
pub struct SentExport {
    assignment: String,
    gradebook: Option<SentFile>,
    groups: Option<SentFile>,
    column: String,
    scale: bool,
    /// The file to download. Without one, only the preview is sent.
    wanted: Option<WantedFile>,
}

#[derive(Deserialize)]
struct SentFile {
    name: String,
    base64: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WantedFile {
    Gradebook,
    Feedback,
}

/// Collects the notices that the command would print.
#[derive(Default)]
struct Notices(parking_lot::Mutex<Vec<String>>);

impl Listener for Notices {
    fn on_event(&self, event: Event<'_>) {
        if let Event::Notice(notice) = event {
            self.0.lock().push(notice.to_owned());
        }
    }
}

pub fn export(app: &App, sent: SentExport) -> Response {
    answer(app, sent).unwrap_or_else(|error| edits::explain_error(&error))
}

fn answer(app: &App, sent: SentExport) -> Result<Response, Error> {
    let request = DownloadRequest {
        assignment: sent.assignment,
        gradebook: sent.gradebook.map(SentFile::decode).transpose()?,
        groups: sent.groups.map(SentFile::decode).transpose()?,
        column: Some(sent.column.trim().to_owned()).filter(|column| !column.is_empty()),
        scale: sent.scale,
    };
    let notices = Notices::default();
    let download = app.review.export(&request, &notices)?;
    let preview = preview(&download, notices.0.into_inner());
    let content = match sent.wanted {
        Some(WantedFile::Gradebook) => download.gradebook.as_ref(),
        Some(WantedFile::Feedback) => Some(&download.feedback_zip),
        None => None,
    };
    // The page downloads a file only if this is what it was when the preview was shown.
    let fingerprint = Digest::of(&(
        &download.gradebook,
        download.exported.feedback.student_count,
    ));
    let body = json!({
        "preview": preview,
        "fingerprint": fingerprint.short(),
        "base64": content.map(|content| BASE64_STANDARD.encode(content)),
    });
    Ok(Json(body).into_response())
}

fn preview(download: &Download, notices: Vec<String>) -> String {
    let feedback = &download.exported.feedback;
    let gradebook = download.exported.gradebook.as_ref().map(|gradebook| {
        context!(
            column => gradebook.column.clone(),
            cells => Serde(&gradebook.cells),
            changed_count => gradebook.cells.iter().filter(|cell| cell.old != cell.new).count(),
            unchecked_max => Serde(gradebook.unchecked_max),
            remarks => Serde(&gradebook.remarks),
        )
    });
    let values = context!(
        gradebook,
        notices,
        page_count => feedback.student_count,
        left_out => feedback.left_out.clone(),
        withheld => feedback.withheld.clone(),
    );
    pages::render("export_preview.html", values)
}

impl SentFile {
    fn decode(self) -> Result<UploadedFile, Error> {
        let content = BASE64_STANDARD.decode(&self.base64).map_err(|cause| {
            Error::input(
                format!("{} arrived damaged: {cause}", self.name),
                "choose it again",
            )
        })?;
        Ok(UploadedFile {
            name: self.name,
            content,
        })
    }
}
