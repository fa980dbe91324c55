//! Judges whether the source does without the forbidden constructs, and uses the required ones.

use super::{Verdict, quote_line};
use crate::model::results::Finding;
use crate::rubric::Rubric;
use crate::syntax::SourceFile;
use crate::syntax::constructs::Construct;

const MAX_REPORTED_USES: usize = 5;

/// A use of a `flagged` construct costs nothing, but the instructor is told of it.
pub fn forbid(forbidden: &[Construct], flagged: &[Construct], files: &[&SourceFile]) -> Verdict {
    let mut findings = Vec::new();
    for found in first_uses(forbidden, files) {
        let message = format!("This uses {}, which is not allowed here.", found.name);
        findings.push(Finding::new(message).at(quote_line(found.file, found.line, 0)));
    }
    let mut verdict = Verdict::failing_for(findings);
    for ConstructUse { file, line, name } in first_uses(flagged, files) {
        let flag = format!("{}:{line} uses {name}, at no cost.", file.path);
        verdict.flags.push(flag);
    }
    verdict
}

/// If there is a `method`, the constructs must be in it or in what it calls.
pub fn require(
    required: &[Construct],
    method: Option<&str>,
    files: &[&SourceFile],
    rubric: &Rubric,
) -> Verdict {
    let is_used_in = |construct: &Construct, file: &SourceFile| {
        let lines = file.syntax().lines_using(construct, file);
        match method {
            Some(method) => !lines.is_disjoint(&file.lines_reached_from(&rubric.names_for(method))),
            None => !lines.is_empty(),
        }
    };
    let subject = match method {
        Some(method) => format!("`{method}`"),
        None => "The code".to_owned(),
    };
    let mut findings = Vec::new();
    for construct in required {
        if !files.iter().any(|file| is_used_in(construct, file)) {
            findings.push(Finding::new(format!("{subject} does not use {construct}.")));
        }
    }
    Verdict::failing_for(findings)
}

struct ConstructUse<'a> {
    file: &'a SourceFile,
    line: usize,
    /// What feedback calls the construct.
    name: String,
}

/// Returns the first few uses of `constructs`, by file and then by line.
fn first_uses<'a>(constructs: &[Construct], files: &[&'a SourceFile]) -> Vec<ConstructUse<'a>> {
    let mut uses = Vec::new();
    for &file in files {
        let mut uses_in_file = Vec::new();
        for construct in constructs {
            for line in file.syntax().lines_using(construct, file) {
                let name = construct.to_string();
                uses_in_file.push(ConstructUse { file, line, name });
            }
        }
        uses_in_file.sort_by(|a, b| (a.line, &a.name).cmp(&(b.line, &b.name)));
        uses.append(&mut uses_in_file);
    }
    uses.truncate(MAX_REPORTED_USES);
    uses
}
