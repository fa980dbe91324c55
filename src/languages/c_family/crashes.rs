//! Reads what the C and C++ libraries print before they abort a program.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::command::{CrashReport, messages};
use crate::model::observation::Thrown;
use crate::support::text;

/// Reads the report of a failed assertion or an uncaught exception. Other crashes leave none.
pub fn read_crash(stderr: &str) -> Option<CrashReport> {
    static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[^\s:]+: (?<file>[^:\n]+):(?<line>\d+): .*Assertion `(?<message>.*)' failed")
            .expect("the pattern is fixed")
    });
    static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"terminate called after throwing an instance of '(?<name>.+)'(?:\n +what\(\): +(?<message>.*))?")
            .expect("the pattern is fixed")
    });
    let found = ASSERTION
        .captures(stderr)
        .or_else(|| EXCEPTION.captures(stderr))?;
    let name = found
        .name("name")
        .map_or("a failed assertion", |name| name.as_str());
    let thrown = Thrown {
        name: text::clip(name, 80),
        type_names: Vec::new(),
        is_explicit: false,
        message: found
            .name("message")
            .map_or("", |message| message.as_str())
            .to_owned(),
        frames: found
            .name("file")
            .map(|_| messages::frame_in(&found))
            .into_iter()
            .collect(),
    };
    Some(CrashReport {
        start: found.get_match().start(),
        thrown,
    })
}
