//! Reads the errors that compilers and crashing programs write.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::observation::{CompileError, Frame, Thrown};
use crate::sandbox::CODE;
use crate::support::error::Fault;
use crate::support::text;

/// Signs that the toolchain or the machine is at fault, in a message that points at no source line.
const OUR_FAULTS: &[&str] = &[
    "No space left",
    "Permission denied",
    "Operation not permitted",
    "Cannot allocate",
    "cannot execute",
    "cannot find",
    "error while loading",
    "Fatal Python error",
    "internal compiler error",
    "not found",
    "No such file",
    "Resource temporarily unavailable",
];

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("the pattern is fixed")
}

/// What a failed build said. It is a fault if the source cannot be to blame.
pub fn compile_errors(
    said: &str,
    sources: &BTreeMap<String, String>,
) -> Result<Vec<CompileError>, Fault> {
    static LOCATED: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?m)^(?<file>[^:\n]+):(?<line>\d+):(?:(?<column>\d+):)? *(?:(?:fatal )?error(?:\[\w+\])?: )?(?<message>.+)$",
            r#"File "(?<file>[^"]+)", line (?<line>\d+)\n(?:[ \t].*\n)*(?<message>\w+: .+)"#,
            r"(?<message>\w+Error: .+) \((?<file>[^(),]+), line (?<line>\d+)\)",
        ]
        .map(pattern)
    });
    let said = said.replace(&format!("{CODE}/"), "");
    let mut errors = Vec::new();
    for found in LOCATED
        .iter()
        .flat_map(|located| located.captures_iter(&said))
    {
        let number = |name: &str| {
            found
                .name(name)
                .and_then(|digits| digits.as_str().parse().ok())
                .unwrap_or(0)
        };
        let (file, message) = (
            found["file"].trim_start_matches("./").to_owned(),
            found["message"].to_owned(),
        );
        if sources.contains_key(&file)
            && !["note:", "warning", "help:"]
                .iter()
                .any(|aside| message.starts_with(aside))
        {
            errors.push(CompileError {
                file,
                line: number("line"),
                column: number("column"),
                message,
            });
        }
    }
    if !errors.is_empty() {
        return Ok(errors);
    }
    let unlinked = said.lines().find_map(|line| {
        line.find("undefined reference")
            .or(line.find("multiple definition"))
            .map(|at| &line[at..])
    });
    if unlinked.is_none()
        && (said.trim().is_empty() || OUR_FAULTS.iter().any(|sign| said.contains(sign)))
    {
        return Err(Fault(format!(
            "the build failed for a reason outside the source: {}",
            text::excerpt(said.trim(), 3)
        )));
    }
    let message = unlinked.map_or_else(|| text::excerpt(said.trim(), 8), str::to_owned);
    Ok(vec![CompileError {
        file: String::new(),
        line: 0,
        column: 0,
        message,
    }])
}

/// A Python traceback or a Rust panic at the end of `stderr`, and where it starts.
pub fn crash(stderr: &str) -> Option<(usize, Thrown)> {
    static PANIC: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\n?thread 'main'.* panicked at (.+):(\d+):\d+:\n(.*)"));
    static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"File "([^"]+)", line (\d+)"#));
    let frame = |found: &regex::Captures<'_>| Frame {
        file: found[1]
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_owned(),
        line: found[2].parse().unwrap_or(0),
        method: String::new(),
    };
    if let Some(found) = PANIC.captures(stderr) {
        let thrown = Thrown {
            classes: vec!["a panic".to_owned()],
            message: found[3].to_owned(),
            frames: vec![frame(&found)],
        };
        return Some((found.get_match().start(), thrown));
    }
    let start = stderr.find("Traceback (most recent call last):")?;
    let last = stderr.lines().rfind(|line| !line.is_empty())?;
    let (class, message) = last.split_once(": ").unwrap_or((last, ""));
    let mut frames: Vec<Frame> = FRAME
        .captures_iter(&stderr[start..])
        .map(|found| frame(&found))
        .collect();
    frames.reverse();
    frames.truncate(8);
    Some((
        start,
        Thrown {
            classes: vec![text::clip(class, 80)],
            message: message.to_owned(),
            frames,
        },
    ))
}
