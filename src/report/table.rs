//! The class table, for the instructor's terminal.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::attention::concerns;
use super::ci::base;
use super::{BAD, BOLD, DIM, GOOD, NOTICE, provenance, total};
use crate::model::points::Points;
use crate::model::results::{Assignment, Graded, Results, Sheet};
use crate::support::text;

pub fn render(results: &Results) -> String {
    let sections = results.assignments.iter().map(|assignment| {
        let class: Vec<&Graded> = results
            .submissions
            .iter()
            .filter(|graded| graded.sheet.assignment == assignment.name)
            .collect();
        format!(
            "{}{DIM}{}{DIM:#}\n",
            section(assignment, &class),
            provenance(results, &assignment.name)
        )
    });
    sections.collect::<Vec<_>>().join("\n")
}

fn section(assignment: &Assignment, class: &[&Graded]) -> String {
    let scores: Vec<Points> = class
        .iter()
        .filter_map(|graded| graded.sheet.score)
        .collect();
    let mean = match scores.len() {
        0 => String::new(),
        count => format!(
            ", mean {}",
            scores
                .iter()
                .copied()
                .sum::<Points>()
                .share(1, count as i128)
        ),
    };
    let mut out = format!(
        "{BOLD}{}{BOLD:#}: {}{mean}\n",
        text::one_line(&assignment.title),
        text::count(class.len(), "submission")
    );
    let rows: Vec<[String; 3]> = class
        .iter()
        .map(|graded| {
            [
                text::one_line(&graded.sheet.student),
                format!(
                    "{}{}",
                    total(&graded.sheet),
                    base(graded)
                        .map(|was| format!(" ({was})"))
                        .unwrap_or_default()
                ),
                lost(&graded.sheet),
            ]
        })
        .collect();
    let [name_width, score_width] = [0, 1].map(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
            .max(7)
    });
    let _ = writeln!(
        out,
        "  {DIM}{:name_width$}  {:>score_width$}  lost{DIM:#}",
        "student", "score"
    );
    for ([name, score, lost], graded) in rows.iter().zip(class) {
        let style = if graded.sheet.score.is_none() {
            BAD
        } else if lost.is_empty() {
            GOOD
        } else {
            anstyle::Style::new()
        };
        let row = format!(
            "  {name}{}  {style}{score:>score_width$}{style:#}  {lost}",
            " ".repeat(name_width - name.width())
        );
        let _ = writeln!(out, "{}", row.trim_end());
    }
    let attention = attention(assignment, class);
    if !attention.is_empty() {
        let _ = writeln!(out, "{NOTICE}For you to look at:{NOTICE:#}");
        attention
            .iter()
            .for_each(|line| out += &format!("  {}\n", text::one_line(line)));
    }
    out
}

/// Where the points went, in a few words.
pub fn lost(sheet: &Sheet) -> String {
    let short = sheet
        .criteria
        .iter()
        .filter(|criterion| !criterion.extra && criterion.has_lost());
    let mut each: Vec<String> = short
        .map(|criterion| {
            format!(
                "{} -{}",
                criterion.id,
                criterion.max - criterion.score.unwrap_or_default()
            )
        })
        .collect();
    if each.len() > 4 {
        let more = format!("{} more", each.drain(3..).count());
        each.push(more);
    }
    let causes = [
        (!sheet.compile_errors.is_empty()).then(|| "does not compile".to_owned()),
        sheet
            .cap
            .as_ref()
            .map(|cap| format!("capped at {}", cap.max)),
        sheet
            .late
            .as_ref()
            .map(|late| format!("late -{}", late.cost)),
    ];
    let parts = causes
        .into_iter()
        .flatten()
        .chain([each.join(", ")])
        .filter(|part| !part.is_empty() && sheet.score.is_some());
    parts.collect::<Vec<_>>().join("; ")
}

fn attention(assignment: &Assignment, class: &[&Graded]) -> Vec<String> {
    let line = |concern: super::attention::Concern| {
        let who = match concern.students.len() {
            ..=3 => text::list(
                concern
                    .students
                    .iter()
                    .map(|index| &class[*index].sheet.student),
                "and",
            ),
            count => text::count(count, "student"),
        };
        format!(
            "{who}: {}{}",
            if concern.kind == "ungraded" {
                "not graded: "
            } else {
                ""
            },
            concern.text
        )
    };
    let mut lines: Vec<String> = concerns(class).into_iter().map(line).collect();
    lines.extend(
        (!assignment.missing.is_empty())
            .then(|| format!("Nothing was handed in by {}", assignment.missing.join("; "))),
    );
    lines.extend(
        assignment
            .unassigned
            .iter()
            .map(|name| format!("{name} belongs to no student, and was not graded")),
    );
    lines
}
