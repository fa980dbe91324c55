//! The addresses that the server answers. They are no public interface.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;

use super::guard::{self, Guard};
use super::pages::{self, Page, PageQuery};
use super::{App, assets, edits, export};

/// A request holds at most a gradebook and a list of groups.
const MAX_REQUEST_BYTES: usize = 32 << 20;

type Route = axum::routing::MethodRouter<Arc<App>>;

pub fn router(app: Arc<App>, guard: Guard) -> Router {
    let routes: [(&str, Route); 16] = [
        ("", page(pages::queue::whole)),
        ("evidence", page(pages::queue::evidence)),
        ("class", page(pages::class::overview)),
        ("mistakes", page(pages::class::mistakes)),
        ("similar", page(pages::similar::overview)),
        ("pair", page(pages::similar::pair)),
        ("student", page(pages::student::marking_view)),
        (
            "export",
            page(pages::class::export_form).merge(accepting(export::export)),
        ),
        (
            "revision",
            get(|State(app)| in_background(app, pages::revision)),
        ),
        ("edits", accepting(edits::save)),
        ("undo", accepting(edits::undo)),
        ("names", accepting(hide_names)),
        ("assets/{name}", file(assets::embedded)),
        ("pictures/{name}", file(assets::picture)),
        ("documents/{name}", file(assets::document)),
        ("{*other}", page(|_, _| None)),
    ];
    let mut router = Router::new();
    for (path, route) in routes {
        router = router.route(&format!("{}/{path}", guard.path_prefix()), route);
    }
    router
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(guard, guard::check))
        .with_state(app)
}

fn page(page: Page) -> Route {
    get(move |State(app), Query(query): Query<PageQuery>| {
        in_background(app, move |app| pages::respond(app, page, &query))
    })
}

fn file(find: fn(&App, &str) -> Option<Response>) -> Route {
    get(move |State(app), Path(name): Path<String>| {
        in_background(app, move |app| {
            find(app, &name).unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
        })
    })
}

fn accepting<Body: DeserializeOwned + Send + 'static>(handle: fn(&App, Body) -> Response) -> Route {
    post(move |State(app), Json(body): Json<Body>| in_background(app, move |app| handle(app, body)))
}

/// Every answer may have to wait for a file or a lock, which must not hold up the others.
async fn in_background(
    app: Arc<App>,
    answer: impl FnOnce(&App) -> Response + Send + 'static,
) -> Response {
    let answered = tokio::task::spawn_blocking(move || answer(&app)).await;
    answered.unwrap_or_else(|panic| {
        (
            StatusCode::INTERNAL_SERVER_ERROR,
            format!("the grader has a bug: {panic}"),
        )
            .into_response()
    })
}

fn hide_names(app: &App, hides_names: bool) -> Response {
    app.hides_names.store(hides_names, Ordering::Relaxed);
    Json(()).into_response()
}
