//! Reads the JSON in which rustc reports errors.

use serde::Deserialize;

use crate::model::build::CompileError;
use crate::sandbox::CODE;

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    spans: Vec<Span>,
    #[serde(default)]
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    column_start: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

/// The use of a macro that a span is within.
#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// What rustc said of a failed build.
pub struct Report {
    /// The errors that are in the submission's files.
    pub errors: Vec<CompileError>,
    /// All that it said, as text.
    pub text: String,
}

pub fn read(output: &str) -> Report {
    let mut report = Report {
        errors: Vec::new(),
        text: String::new(),
    };
    for line in output.lines() {
        let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line) else {
            report.text += &format!("{line}\n");
            continue;
        };
        if diagnostic.level == "error" {
            for part in std::iter::once(&diagnostic).chain(&diagnostic.children) {
                report.text += &format!("{}\n", part.message);
            }
            report.errors.extend(located(&diagnostic));
        }
    }
    report
}

fn located(error: &Diagnostic) -> Option<CompileError> {
    let primary = error.spans.iter().find(|span| span.is_primary)?;
    let mut uses =
        std::iter::successors(Some(primary), |span| Some(&span.expansion.as_ref()?.span));
    let own = uses.find(|span| span.file_name.starts_with(CODE))?;
    Some(CompileError {
        file: own.file_name.clone(),
        line: own.line_start,
        column: own.column_start,
        message: match &primary.label {
            Some(label) if !label.is_empty() => format!("{}: {label}", error.message),
            _ => error.message.clone(),
        },
    })
}
