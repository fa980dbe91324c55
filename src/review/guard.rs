//! Turns away every request that does not come from the person who started the server.

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use constant_time_eq::constant_time_eq;

use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};

/// No page has a script or a style of its own, so nothing that a student wrote could run in one.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

const REFUSAL: &str = "Open the address that `grader review` printed. It is new at each start.\n";

/// The secret is the first part of every path. A cookie would also go to the machine's other ports.
#[derive(Clone)]
pub struct Guard {
    port: u16,
    secret: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Fault> {
        let mut random = Digest([0; 32]);
        getrandom::fill(&mut random.0).or_fault("make a secret")?;
        Ok(Self {
            port,
            secret: random.to_string()[..32].to_owned(),
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}/", self.port, self.path_prefix())
    }

    pub fn path_prefix(&self) -> String {
        format!("/{}", self.secret)
    }

    fn admits(&self, request: &Request) -> bool {
        let text_of = |name: HeaderName| Some(request.headers().get(name)?.to_str().unwrap_or("?"));
        let host = text_of(header::HOST).unwrap_or_default();
        // A web site can point its own name at this machine, and would then count as the same origin.
        let is_own_host = ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{}", self.port));
        let is_own_origin = match text_of(header::ORIGIN) {
            Some(origin) => origin == format!("http://{host}"),
            None => request.method() == Method::GET,
        };
        let first_part = request.uri().path().split('/').nth(1).unwrap_or_default();
        let has_secret = constant_time_eq(first_part.as_bytes(), self.secret.as_bytes());
        is_own_host && is_own_origin && has_secret
    }
}

pub async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = if !guard.admits(&request) {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    } else if request.uri().path() == guard.path_prefix() {
        // The links in the pages are relative, so they need the final slash.
        Redirect::to(&format!("{}/", guard.path_prefix())).into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin",
        ),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
