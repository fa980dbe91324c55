//! Writes the table of a class's scores, for the instructor's terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::attention::{Concern, ConcernKind, concerns};
use super::{
    BAD, BOLD, DIM, GOOD, NOTICE, feedback, mean_score, provenance, total_with_base_score,
};
use crate::model::results::{Assignment, GradedSubmission, Results, ScoreSheet};
use crate::support::text;

const MIN_COLUMN_WIDTH: usize = 7;
/// The summary of lost points has at most this many items about criteria.
const MAX_LISTED_CRITERIA: usize = 4;
const MAX_IDENTICAL_GROUPS: usize = 5;
/// A concern about more students than this gives their number and not their names.
const MAX_NAMED_STUDENTS: usize = 3;

pub fn render(results: &Results) -> String {
    let sections: Vec<String> = results
        .assignments
        .iter()
        .map(|assignment| assignment_section(results, assignment))
        .collect();
    sections.join("\n")
}

fn assignment_section(results: &Results, assignment: &Assignment) -> String {
    let class = super::class_of(results, &assignment.name);
    let mut out = format!(
        "{BOLD}{}{BOLD:#}: {}",
        text::one_line(&assignment.title),
        text::count(class.len(), "submission")
    );
    if let Some(mean) = mean_score(&class) {
        out += &format!(", mean {mean}");
    }
    out.push('\n');
    out += &score_table(&class);

    let attention_lines = attention_lines(assignment, &class);
    if !attention_lines.is_empty() {
        out += &format!("{NOTICE}For you to look at:{NOTICE:#}\n");
    }
    for line in attention_lines {
        out += &format!("  {}\n", text::one_line(&line));
    }
    out + &format!("{DIM}{}{DIM:#}\n", provenance(results, &assignment.name))
}

struct ScoreRow {
    name: String,
    score: String,
    score_style: Style,
    lost_points: String,
}

impl ScoreRow {
    fn new(graded: &GradedSubmission) -> Self {
        let lost_points = lost_points_summary(&graded.sheet);
        let score_style = if graded.sheet.score.is_none() {
            BAD
        } else if lost_points.is_empty() {
            GOOD
        } else {
            Style::new()
        };
        Self {
            name: text::one_line(&graded.sheet.student),
            score: total_with_base_score(graded),
            score_style,
            lost_points,
        }
    }
}

fn score_table(class: &[&GradedSubmission]) -> String {
    let rows: Vec<ScoreRow> = class.iter().map(|graded| ScoreRow::new(graded)).collect();
    let mut name_width = MIN_COLUMN_WIDTH;
    let mut score_width = MIN_COLUMN_WIDTH;
    for row in &rows {
        name_width = name_width.max(row.name.width());
        score_width = score_width.max(row.score.width());
    }
    let mut out = format!(
        "  {DIM}{:name_width$}  {:>score_width$}  lost{DIM:#}\n",
        "student", "score"
    );
    for row in rows {
        // `format!` would pad by characters, and some characters in names are two columns wide.
        let padding = " ".repeat(name_width - row.name.width());
        let style = row.score_style;
        let line = format!(
            "  {}{padding}  {style}{:>score_width$}{style:#}  {}",
            row.name, row.score, row.lost_points
        );
        out.extend([line.trim_end(), "\n"]);
    }
    out
}

/// Says in a few words where the points went, as in `late -2; answers -4, style -1`.
pub fn lost_points_summary(sheet: &ScoreSheet) -> String {
    if sheet.score.is_none() {
        return String::new();
    }
    let mut causes = Vec::from_iter(feedback::compile_summary(sheet));
    if let Some(cap) = &sheet.cap {
        causes.push(format!("capped at {}", cap.max));
    }
    if let Some(late) = &sheet.late {
        causes.push(format!("late -{}", late.cost));
    }
    let by_criterion = losses_by_criterion(sheet);
    if !by_criterion.is_empty() {
        causes.push(by_criterion.join(", "));
    }
    causes.join("; ")
}

fn losses_by_criterion(sheet: &ScoreSheet) -> Vec<String> {
    let mut losses = Vec::new();
    for criterion in &sheet.criteria {
        if let Some(score) = criterion.score
            && criterion.has_lost()
            && !criterion.extra
        {
            let lost = criterion.max - score;
            losses.push(format!("{} -{lost}", criterion.id));
        }
    }
    if losses.len() > MAX_LISTED_CRITERIA {
        let left_out = losses.split_off(MAX_LISTED_CRITERIA - 1);
        losses.push(format!("{} more", left_out.len()));
    }
    losses
}

fn attention_lines(assignment: &Assignment, class: &[&GradedSubmission]) -> Vec<String> {
    let mut lines: Vec<String> = concerns(class)
        .iter()
        .map(|concern| concern_line(concern, class))
        .collect();
    let identical = super::identical::groups(assignment, class);
    for group in identical.iter().take(MAX_IDENTICAL_GROUPS) {
        lines.push(format!(
            "{}: {}",
            name_students(&group.students, class),
            group.remark
        ));
    }
    if identical.len() > MAX_IDENTICAL_GROUPS {
        lines.push(format!(
            "The class report has all {} sets of identical code.",
            identical.len()
        ));
    }
    if !assignment.missing.is_empty() {
        let names = assignment.missing.join("; ");
        lines.push(format!("Nothing was handed in by {names}"));
    }
    for file in &assignment.unassigned {
        lines.push(format!("{file} belongs to no student, and was not graded"));
    }
    lines
}

fn name_students(indexes: &[usize], class: &[&GradedSubmission]) -> String {
    if indexes.len() <= MAX_NAMED_STUDENTS {
        text::list(
            indexes.iter().map(|index| &class[*index].sheet.student),
            "and",
        )
    } else {
        text::count(indexes.len(), "student")
    }
}

fn concern_line(concern: &Concern, class: &[&GradedSubmission]) -> String {
    let students = name_students(&concern.students, class);
    let reason = concern.reason.describe();
    if concern.reason.kind == ConcernKind::Ungraded {
        format!("{students}: not graded: {reason}")
    } else {
        format!("{students}: {reason}")
    }
}
