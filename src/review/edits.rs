//! Answers the requests that change the marks.

use std::collections::BTreeMap;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use super::{App, people};
use crate::marking::marks::Change;
use crate::marking::marks::edit::Action;
use crate::support::error::Error;
use crate::workflows::review::{PageEdit, SaveFailure};

#[derive(Deserialize)]
pub struct SentEdit {
    /// The submission's id.
    student: String,
    work: String,
    seen: Option<String>,
    #[serde(flatten)]
    action: Action,
}

pub fn save(app: &App, sent: Vec<SentEdit>) -> Response {
    match address(app, sent).and_then(|edits| app.review.save(&edits)) {
        Ok(saved) => {
            app.updater.request_update();
            Json(json!({ "changes": saved.changes, "values": saved.values })).into_response()
        }
        Err(failure) => explain(failure),
    }
}

pub fn undo(app: &App, changes: Vec<Change>) -> Response {
    match app.review.undo(&changes) {
        Ok(()) => {
            app.updater.request_update();
            Json(()).into_response()
        }
        Err(failure) => explain(failure),
    }
}

fn address(app: &App, sent: Vec<SentEdit>) -> Result<Vec<PageEdit>, SaveFailure> {
    let state = app.review.current()?;
    let submissions = state.results.submissions.iter();
    let keys = BTreeMap::from_iter(submissions.map(|graded| (people::id_of(graded), graded.key())));
    let mut edits = Vec::new();
    for SentEdit {
        student,
        work,
        seen,
        action,
    } in sent
    {
        let (assignment, student) = keys.get(&student).ok_or(SaveFailure::WorkChanged)?;
        let submission = ((*assignment).to_owned(), (*student).to_owned());
        edits.push(PageEdit {
            submission,
            work,
            seen,
            action,
        });
    }
    Ok(edits)
}

fn explain(failure: SaveFailure) -> Response {
    let body = match failure {
        SaveFailure::Conflict(index, current) => {
            let who = current.by.as_deref().unwrap_or("someone");
            let problem = if current.text.is_empty() {
                "It was removed meanwhile.".to_owned()
            } else {
                format!("Meanwhile, {who} changed it to: {}", current.text)
            };
            json!({ "problem": problem, "theirs": current.text, "index": index })
        }
        SaveFailure::WorkChanged => json!({
            "problem": "Other work has been graded for this student since the page was loaded. \
                        Load it again, and look at that work first."
        }),
        SaveFailure::Error(error) => return explain_error(&error),
    };
    (StatusCode::CONFLICT, Json(body)).into_response()
}

pub fn explain_error(error: &Error) -> Response {
    let status = match error {
        Error::Fault(_) => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    };
    (status, Json(json!({ "problem": describe(error) }))).into_response()
}

pub fn describe(error: &Error) -> String {
    match error {
        Error::Input { problem, help } => format!("{problem}; {help}."),
        other => other.to_string(),
    }
}
