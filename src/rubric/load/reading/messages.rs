//! Rewords the errors of the `toml` and `serde` crates for a rubric's author.
//!
//! Those errors give their cause only as English, so this depends on their wording. The tests in
//! `load/tests/wording.rs` fail if an upgrade changes it.

use crate::rubric::load::suggest;

/// The keys whose lists are written as headings in double brackets.
const HEADING_KEYS: &[&str] = &["criterion", "check", "cap", "penalty"];

pub struct Explanation {
    pub problem: String,
    pub help: String,
}

/// Explains the `message` that the TOML parser gave for the line `line_text`.
pub fn explain_syntax_error(message: &str, line_text: &str) -> Explanation {
    let help = if line_text.contains(['“', '”', '‘', '’']) {
        "use straight quotes, not the curly ones that word processors type"
    } else if line_text.contains('\u{a0}') {
        "this line has a no-break space, as pasted text often does: type an ordinary space"
    } else if message.contains("duplicate") {
        "a key may be given once in a table; a new criterion or check starts with its own \
         [[…]] line"
    } else if message.contains("escape") {
        "put text with backslashes in single quotes, as in '\\d+'"
    } else {
        "text goes in quotes, and every bracket and quote must be closed"
    };
    Explanation {
        problem: format!("this is not valid TOML: {message}"),
        help: help.to_owned(),
    }
}

/// Explains the `message` that serde gave for `key` or its value.
pub fn explain_serde_error(message: &str, key: &str) -> Explanation {
    if let Some(explanation) = explain_unknown_word(message, key) {
        explanation
    } else if let Some((problem, help)) = message.split_once('\n') {
        // The types in `units` put their own help on a second line.
        Explanation {
            problem: format!("`{key}`: {problem}"),
            help: help.to_owned(),
        }
    } else if let Some((_, expected)) = message.rsplit_once("expected ") {
        Explanation {
            problem: format!("`{key}` has the wrong kind of value"),
            help: format!("write {}", describe_expected_type(expected, key)),
        }
    } else {
        Explanation {
            problem: format!("`{key}`: {message}"),
            help: "docs/rubrics.md describes every key".to_owned(),
        }
    }
}

/// Explains a message such as "unknown field `pionts`, expected one of `id`, `points`".
fn explain_unknown_word(message: &str, key: &str) -> Option<Explanation> {
    let mut quoted_words = message.split('`').skip(1).step_by(2);
    let word = quoted_words.next()?;
    let is_variant = message.starts_with("unknown variant");
    // A variant is itself a key in `[defaults.KIND]`.
    let problem = if message.starts_with("unknown field") || (is_variant && word == key) {
        format!("unknown key `{word}`")
    } else if is_variant {
        format!("`{key}` cannot be `{word}`")
    } else {
        return None;
    };
    Some(Explanation {
        problem,
        help: suggest(word, quoted_words),
    })
}

/// Translates serde's name for a type into how a value of that type is written in TOML.
fn describe_expected_type<'a>(expected: &'a str, key: &str) -> &'a str {
    match expected {
        "f64" => "a number, without quotes",
        "u32" | "i32" | "i64" => "a whole number, without quotes",
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" if HEADING_KEYS.contains(&key) => {
            "its heading in double brackets, as in [[criterion]] or [[criterion.check]]"
        }
        "a sequence" => "a list in square brackets",
        _ if expected.starts_with("struct") || expected == "a map" => {
            "a table, as in { key = value }"
        }
        other => other,
    }
}
