//! Reads why a test failed from what Rust printed.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::Language;
use crate::languages::command::{RunnableProgram, messages};
use crate::languages::rust::DEFINITION;
use crate::model::observation::{Frame, Thrown};
use crate::model::suite::{Compared, TESTS_FOLDER, TestOutcome};
use crate::syntax::constructs::words_in;
use crate::syntax::tree;

pub fn stack_overflow() -> Thrown {
    Thrown {
        name: "a stack overflow".to_owned(),
        ..Thrown::default()
    }
}

/// `summary` is what the runner printed after the tests.
pub fn failure(stderr: &str, summary: &str, program: &RunnableProgram<'_>) -> TestOutcome {
    static PANIC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"panicked at (?<file>.+):(?<line>\d+):\d+:\n").expect("the pattern is fixed")
    });
    static UNEQUAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^assertion `left == right` failed(?:: (?<note>.*))?\n  left: (?<left>.*)\n right: (?<right>.*)$").expect("the pattern is fixed")
    });
    let mut thrown = Thrown {
        name: "a panic".to_owned(),
        ..Thrown::default()
    };
    let Some(found) = PANIC.captures_iter(stderr).last() else {
        // The test returned an error, or did not panic where it should.
        let mut lines = stderr.lines().chain(summary.lines());
        let reason =
            lines.find_map(|line| line.strip_prefix("Error: ").or(line.strip_prefix("note: ")));
        reason
            .and_then(|reason| reason.split(" at ../").next())
            .unwrap_or_default()
            .clone_into(&mut thrown.message);
        return TestOutcome::Failed {
            thrown,
            compared: None,
        };
    };
    let message = stderr[found.get_match().end()..]
        .split("\nnote: run with")
        .next()
        .unwrap_or_default()
        .trim_end();
    message.clone_into(&mut thrown.message);
    thrown.frames.push(messages::frame_in(&found));
    let mut thrown = program.with_tree_paths(thrown);
    let Some(frame) = thrown
        .frames
        .first()
        .filter(|frame| frame.file.starts_with(TESTS_FOLDER))
    else {
        return TestOutcome::Threw(thrown);
    };
    let mut compared = None;
    if let Some(sides) = UNEQUAL.captures(message)
        && let Some(is_left_expected) = is_left_expected(frame, program)
    {
        let (expected, actual) = if is_left_expected {
            ("left", "right")
        } else {
            ("right", "left")
        };
        compared = Some(Compared {
            expected: sides[expected].to_owned(),
            actual: sides[actual].to_owned(),
        });
        sides
            .name("note")
            .map_or("", |note| note.as_str())
            .clone_into(&mut thrown.message);
    }
    TestOutcome::Failed { thrown, compared }
}

/// Courses write `assert_eq!` either way round, so its arguments must show which is the answer.
fn is_left_expected(frame: &Frame, program: &RunnableProgram<'_>) -> Option<bool> {
    let text = String::from_utf8_lossy(program.program.artifacts.get(&frame.file)?).into_owned();
    let file = Language::with_defaults(&DEFINITION).parse(frame.file.clone(), text);
    let assertion = file.nodes().find(|node| {
        tree::line_of(*node) == frame.line
            && node.kind() == "macro_invocation"
            && file.text_of(*node).starts_with("assert_eq")
    })?;
    let arguments = assertion.named_child(1)?;
    let tokens: Vec<_> = arguments.children(&mut arguments.walk()).collect();
    let mut sides = tokens
        .get(1..tokens.len() - 1)?
        .split(|token| token.kind() == ",")
        .map(|side| {
            let span = side.first()?.start_byte()..side.last()?.end_byte();
            Some(likeness_to_an_answer(&file.text[span]))
        });
    let (left, right) = (sides.next()??, sides.next()??);
    (left != right).then_some(left > right)
}

fn likeness_to_an_answer(source: &str) -> i32 {
    const WORDS_OF_LITERALS: &[&str] = &[
        "false",
        "from",
        "into",
        "new",
        "to_owned",
        "to_string",
        "true",
        "vec",
    ];
    let code: String = source.split('"').step_by(2).collect();
    let has = |parts: &[&str]| parts.iter().any(|part| code.contains(part));
    let mut names = words_in(&code).filter(|word| word.starts_with(char::is_lowercase));
    if names.all(|name| WORDS_OF_LITERALS.contains(&name)) || has(&["expected", "want"]) {
        1
    } else if has(&["actual", "result", "output", "got"]) {
        -1
    } else {
        0
    }
}
