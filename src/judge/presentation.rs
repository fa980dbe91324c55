//! Judges how the work is presented: its file names, headers, comments, indentation and names.

mod comments;
mod conventions;
mod file_names;

use crate::model::results::Finding;
pub use comments::{comments, header};
pub use conventions::{identifiers, indentation};
pub use file_names::file_names;

const MAX_FINDINGS_BEFORE_SUMMARY: usize = 3;

/// Keeps the first few findings, and adds one that counts the rest. `noun` is what each is about.
fn summarise_excess(mut findings: Vec<Finding>, noun: &str) -> Vec<Finding> {
    let excess = findings.len().saturating_sub(MAX_FINDINGS_BEFORE_SUMMARY);
    // A summary of one finding would be no shorter than that finding.
    if excess > 1 {
        findings.truncate(MAX_FINDINGS_BEFORE_SUMMARY);
        findings.push(Finding::new(format!(
            "The same goes for {excess} more {noun}s."
        )));
    }
    findings
}
