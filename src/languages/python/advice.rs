//! Feedback in Python's own terms.

use std::sync::LazyLock;

use regex::Regex;

use super::scripts::show_value;
use crate::languages::advice::{Advice, Symptom};
use crate::model::observation::Thrown;
use crate::model::value::Value;
use crate::support::text;

/// Each row has an exception, a part of its message, and what to do about it. The first that fits
/// is given.
const CRASH_ADVICE: &[(&str, &str, &str)] = &[
    ("EOFError", "", "It tried to read more than there is."),
    (
        "RecursionError",
        "",
        "A function keeps calling itself, and does not reach a case that stops.",
    ),
    (
        "MemoryError",
        "",
        "Look for something that grows without end.",
    ),
    (
        "IndexError",
        "empty",
        "Check that there is something left before taking an element out.",
    ),
    (
        "IndexError",
        "out of range",
        "Indexes run from 0 to one less than the length.",
    ),
    (
        "KeyError",
        "",
        "That key is not there. Test for it with `in` before you use it.",
    ),
    (
        "ZeroDivisionError",
        "",
        "Something is divided by zero. Think about when the divisor can be 0.",
    ),
    (
        "UnboundLocalError",
        "",
        "The variable is used before this function has given it a value. A name that a function assigns to anywhere is its own, even if there is a global one.",
    ),
    (
        "NameError",
        "name 'true'",
        "Python writes `True` with a capital letter.",
    ),
    (
        "NameError",
        "name 'false'",
        "Python writes `False` with a capital letter.",
    ),
    (
        "NameError",
        "name 'null'",
        "Python writes `None` for no value.",
    ),
    (
        "NameError",
        "name 'self'",
        "A method must have `self` as its first parameter.",
    ),
    (
        "NameError",
        "is not defined",
        "Check its spelling, and that it is defined or imported before this line runs.",
    ),
    (
        "AttributeError",
        "partially initialized module",
        "A file of yours is being imported while it still runs. If it has the name of one of Python's own modules, rename it.",
    ),
    ("TypeError", "'NoneType'", NONE_ADVICE),
    ("AttributeError", "'NoneType'", NONE_ADVICE),
    (
        "TypeError",
        "can only concatenate str",
        "Turn the value into text with `str()`, or the text into a number with `int()` or `float()`.",
    ),
    ("TypeError", "'int' and 'str'", TEXT_AND_NUMBER_ADVICE),
    ("TypeError", "'str' and 'int'", TEXT_AND_NUMBER_ADVICE),
    (
        "TypeError",
        "'float' object cannot be interpreted as an integer",
        WHOLE_NUMBER_ADVICE,
    ),
    (
        "TypeError",
        "integers or slices, not float",
        WHOLE_NUMBER_ADVICE,
    ),
    (
        "TypeError",
        "object is not callable",
        "What stands before the brackets is no function. Look for a variable with a function's name, or a missing operator.",
    ),
    (
        "TypeError",
        "does not support item assignment",
        "This kind of value cannot be changed in place. Make a new one instead.",
    ),
    (
        "ValueError",
        "invalid literal for int()",
        "`int()` takes only the text of one whole number.",
    ),
    (
        "RuntimeError",
        "changed size during iteration",
        "Loop over a copy, such as `list(...)`, while you change the original.",
    ),
    (
        "SystemExit",
        "",
        "A function hands back its result with `return`. It should not call `exit()`.",
    ),
];

const NONE_ADVICE: &str = "A value here is None. That is what a function gives if it ends without `return`, and what methods such as `sort()` and `append()` give.";
const TEXT_AND_NUMBER_ADVICE: &str = "One side is text and the other a number. `int()` turns text into a number, and `str()` does the opposite.";
const WHOLE_NUMBER_ADVICE: &str =
    "A whole number is needed here. `/` always gives a float, and `//` divides whole numbers.";

/// Each row has a part of a syntax error's message, and what to do about it.
const SYNTAX_ADVICE: &[(&str, &str)] = &[
    (
        "expected an indented block",
        "The lines after a `:` must be indented, and there must be at least one.",
    ),
    (
        "unexpected indent",
        "This line is indented further than the one before it, which opens no block.",
    ),
    (
        "unindent does not match",
        "Line this up exactly with one of the lines above it.",
    ),
    (
        "inconsistent use of tabs",
        "Indent with spaces alone or with tabs alone.",
    ),
    (
        "'return' outside function",
        "Indent this line so that it is inside its function.",
    ),
];

pub struct PythonAdvice;

impl Advice for PythonAdvice {
    fn advise(&self, symptom: &Symptom<'_>) -> Option<String> {
        let advice = match symptom {
            // An exception that the student raised means whatever they meant by it.
            Symptom::Crash(thrown) if !thrown.is_explicit => {
                let mut rows = CRASH_ADVICE.iter();
                rows.find(|(name, part, _)| thrown.name == *name && thrown.message.contains(part))?
                    .2
            }
            Symptom::CrashInTest(thrown) if thrown.is("ModuleNotFoundError") => {
                let module = thrown.message.split('\'').nth(1)?;
                let path = module.replace('.', "/");
                return Some(format!(
                    "The tests import `{module}`. If that is your code, its file must be called {path}.py."
                ));
            }
            Symptom::CompileError(error) => {
                SYNTAX_ADVICE
                    .iter()
                    .find(|(part, _)| error.message.contains(part))?
                    .1
            }
            Symptom::DigitsForLetters => {
                "Those look like character codes. `chr()` turns a code back into its character."
            }
            Symptom::WrongValue {
                expected,
                actual,
                printed,
            } => return on_value(expected, actual, printed),
            _ => return None,
        };
        Some(advice.to_owned())
    }

    fn describe_crash(&self, thrown: &Thrown) -> String {
        format!("stopped with {}", self.mask_addresses(&thrown.summary()))
    }

    fn doubt_about_error(&self, message: &str) -> Option<String> {
        let doubt = "It has an f-string that a newer Python may accept.";
        message.contains("f-string").then(|| doubt.to_owned())
    }

    fn doubt_about_crash(&self, thrown: &Thrown) -> Option<String> {
        let doubt = format!(
            "It needs a module that is not here ({}).",
            text::clip(&thrown.message, 100)
        );
        thrown.is("ModuleNotFoundError").then_some(doubt)
    }

    fn mask_addresses(&self, output: &str) -> String {
        static ADDRESS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(" at 0x[0-9a-fA-F]{6,16}>").expect("the pattern is fixed"));
        // A failed import names the library's file, which is a path of the grading machine.
        static LIBRARY_PATH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(from '[\w.]+') \((?:/|\w:\\)[^)]*\)").expect("the pattern is fixed")
        });
        let output = LIBRARY_PATH.replace_all(output, "$1");
        ADDRESS.replace_all(&output, " at 0x…>").into_owned()
    }
}

fn on_value(expected: &Value, actual: &Value, printed: &str) -> Option<String> {
    let as_printed = |value: &Value| match value {
        Value::Text(text) => text.clone(),
        other => show_value(other),
    };
    let advice = match (expected, actual) {
        (_, Value::Null)
            if !printed.is_empty() && printed.trim() == as_printed(expected).trim() =>
        {
            "It prints the right answer. It must hand that back with `return` instead."
        }
        (_, Value::Null) => {
            "A function gives None if it reaches its end without `return`, or if it returns what `print()`, `sort()` or `append()` gives."
        }
        (Value::Text(_), Value::Text(_)) => return None,
        (_, Value::Text(text)) if *text == show_value(expected) => {
            "It returns the answer as text. Return the value itself, without quotes or `str()`."
        }
        (Value::Text(text), _) if *text == show_value(actual) => {
            "The answer should be text. `str()` makes it so."
        }
        (Value::Float(wanted), Value::Int(found)) if wanted.trunc() == *found as f64 => {
            "The fraction is lost. `//` and `int()` drop it, and `/` keeps it."
        }
        (
            Value::Typed {
                type_name: wanted, ..
            },
            Value::Typed {
                type_name: found, ..
            },
        ) if wanted != found => {
            return Some(format!("It must be a {wanted}, and is a {found}."));
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
