//! Reads what the C and C++ libraries print before they abort a program.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::command::{CrashReport, messages};
use crate::model::observation::Thrown;
use crate::support::text;

const REPORT_PATTERNS: &[&str] = &[
    // These are a failed assertion on Linux, on macOS and on Windows.
    r"[^\s:]+: (?<file>[^:\n]+):(?<line>\d+): .*Assertion `(?<message>.*)' failed",
    r"Assertion failed: \((?<message>.*)\), function .*, file (?<file>.+), line (?<line>\d+)",
    r"Assertion failed: (?<message>.*), file (?<file>.+), line (?<line>\d+)",
    // These are an uncaught exception with gcc's library, and with clang's.
    r"terminate called after throwing an instance of '(?<name>.+)'(?:\n +what\(\): +(?<message>.*))?",
    r"(?m)libc\+\+abi\S*: terminating .*? exception of type (?<name>.+?)(?:: (?<message>.*))?$",
];

/// Reads the report of a failed assertion or an uncaught exception. Other crashes leave none.
pub fn read_crash(stderr: &str) -> Option<CrashReport> {
    static REPORTS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let compile = |pattern: &&str| Regex::new(pattern).expect("the pattern is fixed");
        REPORT_PATTERNS.iter().map(compile).collect()
    });
    let found = REPORTS.iter().find_map(|report| report.captures(stderr))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_is_understood() {
        let assertion = ("a failed assertion", "n > 0", Some(("a.c", 3)));
        let exception = ("std::out_of_range", "vector", None);
        let cases = [
            ("p: a.c:3: main: Assertion `n > 0' failed.\n", assertion),
            (
                "Assertion failed: (n > 0), function main, file a.c, line 3.\n",
                assertion,
            ),
            ("Assertion failed: n > 0, file a.c, line 3\n", assertion),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  vector\n",
                exception,
            ),
            (
                "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector\n",
                exception,
            ),
            (
                "libc++abi: terminating with uncaught exception of type int\n",
                ("int", "", None),
            ),
        ];
        for (stderr, expected) in cases {
            let thrown = read_crash(stderr).unwrap().thrown;
            let place = thrown
                .frames
                .first()
                .map(|frame| (&frame.file[..], frame.line));
            assert_eq!((&thrown.name[..], &thrown.message[..], place), expected);
        }
    }
}
