//! The server answers only the person who started it.

use serde_json::json;
use ureq::http::Request;

use super::graded_course;
use super::server::{Server, score, send};
use crate::common::{Course, assert_says};

#[test]
fn nothing_is_served_without_the_secret() {
    let course = graded_course();
    let (server, other) = (Server::start(&course), Server::start(&course));
    assert!(server.address.starts_with("http://127.0.0.1:"));
    let other_secret = other.address.replace(&other.origin(), "");
    for path in ["/", "/assets/app.js", "/class?assignment=a", &other_secret] {
        let response = send(
            Request::get(server.origin() + path)
                .body(String::new())
                .unwrap(),
        );
        assert_eq!(response.status(), 403, "{path}");
        assert_says(response.body(), &["Open the address"]);
    }
    let page = server.get("");
    assert_eq!(page.status(), 200);
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert_says(
        policy,
        &[
            "default-src 'none'; script-src 'self';",
            "frame-ancestors 'none'",
        ],
    );
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_secret() {
    let course = graded_course();
    let server = Server::start(&course);
    let renamed = server.origin().replace("http://127.0.0.1", "site.invalid");
    let request = Request::get(&server.address).header("Host", renamed);
    assert_eq!(send(request.body(String::new()).unwrap()).status(), 403);

    let edits = json!([server.edit("ada", score("essay", "", "5"))]);
    for origin in [
        None,
        Some("null"),
        Some("http://site.invalid"),
        Some("http://127.0.0.1:1"),
    ] {
        let mut request = Request::post(format!("{}edits", server.address))
            .header("Content-Type", "application/json");
        if let Some(origin) = origin {
            request = request.header("Origin", origin);
        }
        assert_eq!(
            send(request.body(edits.to_string()).unwrap()).status(),
            403,
            "{origin:?}"
        );
    }
    assert!(!course.path("marks.toml").exists());
    assert_eq!(server.post("edits", &edits).0, 200);
}

#[test]
fn only_a_kept_document_can_be_fetched() {
    let course = graded_course();
    course.write("results/private.txt", "private");
    let server = Server::start(&course);
    for path in [
        "documents/..%2Fprivate.txt",
        "pictures/..%2Fprivate.txt",
        "results.json",
    ] {
        assert_eq!(server.get(path).status(), 404, "{path}");
    }
}

#[test]
fn a_start_that_cannot_work_says_what_to_do() {
    let refusal = |course: &Course, arguments: &str| {
        course
            .run(&format!("review --no-open {arguments}"))
            .assert_status(2)
            .stderr
    };
    assert_says(&refusal(&Course::empty(), ""), &["run `grader run` first"]);

    let course = graded_course();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert_says(
        &refusal(&course, &format!("--port {port}")),
        &["choose another with --port"],
    );

    super::mark(&course, "ada essay 4 --marks other.toml");
    assert_says(
        &refusal(&course, &format!("--port {port}")),
        &["name that file with --marks"],
    );
}
