//! Starts `grader review` for a test, and talks to it as its pages do.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::common::{Course, KillOnDrop};

pub struct Server {
    process: KillOnDrop,
    pub address: String,
}

impl Server {
    pub fn start(course: &Course) -> Self {
        let mut command = course.command("review --no-open --port 0 --by first-marker");
        let mut process = KillOnDrop(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        Self { process, address }
    }

    /// Returns the address without its path.
    pub fn origin(&self) -> String {
        Vec::from_iter(self.address.split('/').take(3)).join("/")
    }

    pub fn get(&self, path: &str) -> Response<String> {
        send(
            Request::get(format!("{}{path}", self.address))
                .body(String::new())
                .unwrap(),
        )
    }

    /// Returns the marking view of a student of the first assignment.
    pub fn page_of(&self, assignment: &str, student: &str) -> String {
        let class = self
            .get(&format!("class?assignment={assignment}"))
            .into_body();
        let link = first_match(&class, &format!(r#"href="([^"]+)">{student}<"#));
        self.get(&link.replace("&#x3d;", "=")).into_body()
    }

    /// Returns an action as the page of a student of `a` would send it now.
    pub fn edit(&self, student: &str, action: Value) -> Value {
        edit_on(&self.page_of("a", student), action)
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        let request = Request::post(format!("{}{path}", self.address))
            .header("Origin", self.origin())
            .header("Content-Type", "application/json");
        let response = send(request.body(body.to_string()).unwrap());
        (
            response.status().as_u16(),
            serde_json::from_str(response.body()).unwrap(),
        )
    }

    #[track_caller]
    pub fn save(&self, edit: &Value) -> Value {
        let (status, answer) = self.post("edits", &json!([edit]));
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// Stops it as Ctrl-C does.
    pub fn stop(mut self) {
        let id = self.process.0.id().to_string();
        assert!(
            Command::new("sh")
                .args(["-c", "kill -INT $0", &id])
                .status()
                .unwrap()
                .success()
        );
        assert!(self.process.0.wait().unwrap().success());
    }
}

pub fn edit_on(page: &str, mut action: Value) -> Value {
    action["student"] = first_match(page, r#"data-student="([^"]+)""#).into();
    action["work"] = first_match(page, r#"data-work="([^"]*)""#).into();
    action
}

pub fn score(criterion: &str, seen: &str, value: &str) -> Value {
    json!({ "action": "score", "criterion": criterion, "seen": seen, "value": value })
}

pub fn send(request: Request<String>) -> Response<String> {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .build();
    let response = config.new_agent().run(request).unwrap();
    response.map(|mut body| String::from_utf8_lossy(&body.read_to_vec().unwrap()).into_owned())
}

#[track_caller]
pub fn first_match(text: &str, pattern: &str) -> String {
    let found = Regex::new(pattern).unwrap().captures(text);
    found.unwrap_or_else(|| panic!("no {pattern} in:\n{text}"))[1].to_owned()
}
