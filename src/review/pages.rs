//! Writes the pages of the app, each within the same frame.

pub mod class;
mod documents;
mod flag_lines;
pub mod queue;
pub mod similar;
pub mod student;

use std::sync::LazyLock;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::people::Class;
use super::{App, edits};
use crate::marking::marks::Marks;
use crate::model::results::{Assignment, GradedSubmission, Results};
use crate::report::attention::{self, Reason};
use crate::report::html;
use crate::workflows::review::{Review, State};

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = html::templates_with(&[
        ("frame.html", include_str!("pages/frame.html")),
        ("controls.html", include_str!("pages/controls.html")),
        ("problem.html", include_str!("pages/problem.html")),
        ("queue.html", include_str!("pages/queue.html")),
        ("evidence.html", include_str!("pages/evidence.html")),
        ("overview.html", include_str!("pages/overview.html")),
        ("mistakes.html", include_str!("pages/mistakes.html")),
        ("similar.html", include_str!("pages/similar.html")),
        ("pair.html", include_str!("pages/pair.html")),
        ("marking.html", include_str!("pages/marking.html")),
        ("export.html", include_str!("pages/export.html")),
        (
            "export_preview.html",
            include_str!("pages/export_preview.html"),
        ),
    ]);
    templates.add_filter("in_address", |text: &str| {
        utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
    });
    templates
});

/// Returns a template's name and its values, or `None` if the results have no such page.
pub type Page = fn(&PageContext<'_>, &PageQuery) -> Option<(&'static str, Value)>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PageQuery {
    assignment: String,
    /// A submission's id, or a similar pair's.
    id: String,
    criterion: Option<String>,
}

pub struct PageContext<'a> {
    review: &'a Review,
    results: &'a Results,
    marks: &'a Marks,
    hides_names: bool,
}

impl<'a> PageContext<'a> {
    fn class(&self, assignment: &Assignment) -> Class<'a> {
        Class::new(self.results, &assignment.name, self.hides_names)
    }
}

pub fn render(template: &str, values: Value) -> String {
    TEMPLATES
        .get_template(template)
        .and_then(|template| template.render(values))
        .expect("the templates are fixed")
}

pub fn respond(app: &App, page: Page, query: &PageQuery) -> Response {
    let state = match app.review.current() {
        Ok(state) => state,
        Err(error) => {
            let html = render("problem.html", context!(problem => edits::describe(&error)));
            return (StatusCode::INTERNAL_SERVER_ERROR, Html(html)).into_response();
        }
    };
    let marks = state.marks().following_renames(&state.results);
    let page_context = PageContext {
        review: &app.review,
        results: &state.results,
        marks: &marks,
        hides_names: app.hides_names.load(Ordering::Relaxed),
    };
    let frame = frame(app, &state);
    let Some((template, page)) = page(&page_context, query) else {
        let problem = "the results have no such page. They may have been graded again since.";
        let html = render("problem.html", context!(frame, problem));
        return (StatusCode::NOT_FOUND, Html(html)).into_response();
    };
    Html(render(template, context!(frame, page))).into_response()
}

/// Tells a page whether it is out of date.
pub fn revision(app: &App) -> Response {
    match app.review.current() {
        Ok(state) => Json(describe_revision(app, &state)).into_response(),
        Err(error) => edits::explain_error(&error),
    }
}

fn describe_revision(app: &App, state: &State) -> String {
    app.updater.notice(state.revision);
    format!("{} {}", state.revision, app.updater.problem().is_some())
}

fn frame(app: &App, state: &State) -> Value {
    let results = &state.results;
    let assignments = results.assignments.iter();
    context!(
        assignments => Vec::from_iter(assignments.map(|each| context!(name => each.name.clone(), title => each.title.clone()))),
        queue_length => results.submissions.iter().map(|graded| waiting_for(graded).len()).sum::<usize>(),
        hides_names => app.hides_names.load(Ordering::Relaxed),
        marker => app.review.marker.clone(),
        revision => describe_revision(app, state),
        problem => app.updater.problem(),
        unused_marks => state.unused_marks.clone(),
    )
}

/// Returns what a submission is in the queue for.
fn waiting_for(graded: &GradedSubmission) -> Vec<Reason> {
    let mut reasons = attention::reasons_to_look_at(graded);
    reasons.retain(Reason::needs_a_person);
    reasons
}
