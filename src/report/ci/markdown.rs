//! Markdown for a pull request's comment or a job's summary. Whatever a student wrote is inside code
//! spans and fences, where it can be no markup, link or mention.

use std::fmt::Write;

use super::{base, details};
use crate::model::results::{Graded, Results, Status};
use crate::report::{feedback, provenance, title, total};
use crate::support::text;

/// A GitHub comment holds 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub fn render(results: &Results) -> String {
    let mut parts = Vec::new();
    if results.submissions.is_empty() {
        parts.push("No submission was graded.\n".to_owned());
    } else if results.submissions.len() > 1 {
        parts.push("| Assignment | Student | Score |\n| --- | --- | ---: |\n".to_owned());
        let row = |graded: &Graded| {
            format!(
                "| {} | {} | {} |\n",
                escaped(&graded.sheet.assignment),
                code(&graded.sheet.student).replace('|', "¦"),
                score(graded)
            )
        };
        parts.extend(results.submissions.iter().map(row).chain(["\n".to_owned()]));
    }
    parts.extend(
        results
            .submissions
            .iter()
            .flat_map(|graded| submission(results, graded)),
    );
    let mut out = String::new();
    for part in parts {
        if out.len() + part.len() > MOST_BYTES {
            out += "\nThe rest is left out for length. It is in the job's log.\n\n";
            break;
        }
        out += &part;
    }
    results.assignments.iter().for_each(|assignment| {
        out += &format!("{}\n\n", escaped(&provenance(results, &assignment.name)))
    });
    out.trim_end().to_owned() + "\n"
}

fn score(graded: &Graded) -> String {
    format!(
        "{}{}",
        total(&graded.sheet),
        base(graded)
            .map(|was| format!(" ({was})"))
            .unwrap_or_default()
    )
}

/// In parts that can each be left out whole.
fn submission(results: &Results, graded: &Graded) -> Vec<String> {
    let sheet = &graded.sheet;
    let mut head = format!(
        "## {}, {}: {}\n\n",
        escaped(title(results, &sheet.assignment)),
        code(&sheet.student),
        score(graded)
    );
    if let Some(ungraded) = sheet.why_ungraded() {
        return vec![head + "This is not a zero.\n\n" + &fenced(&ungraded.cause)];
    }
    feedback::adjustments(sheet)
        .iter()
        .for_each(|line| head += &format!("{}\n\n", escaped(line)));
    head += "| | Criterion | Points |\n| --- | --- | ---: |\n";
    for criterion in &sheet.criteria {
        let sign = crate::report::plain(&feedback::mark(criterion.status));
        let _ = writeln!(
            head,
            "| {sign} | {} | {} |",
            escaped(&feedback::heading(criterion)),
            feedback::points(criterion)
        );
    }
    let lost = sheet
        .criteria
        .iter()
        .filter(|criterion| criterion.status != Status::Passed && !criterion.checks.is_empty());
    let explained = lost.map(|criterion| {
        format!(
            "**{}**\n\n{}",
            escaped(&feedback::heading(criterion)),
            fenced(&details(sheet, criterion))
        )
    });
    let notes = (!sheet.notes.is_empty())
        .then(|| format!("**Notes**\n\n{}", fenced(&sheet.notes.join("\n"))));
    [head + "\n"]
        .into_iter()
        .chain(explained)
        .chain(notes)
        .collect()
}

fn escaped(text: &str) -> String {
    text::one_line(text)
        .chars()
        .flat_map(|c| {
            "\\`*_[]<>|#&~$!"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

/// A run of backticks longer than any in `text`.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or(0)
            .max(least),
    )
}

fn code(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", text::one_line(text))
}

fn fenced(text: &str) -> String {
    format!("{0}text\n{text}\n{0}\n\n", ticks(text, 3))
}
