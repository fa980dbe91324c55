//! One student's feedback, as text.

use std::fmt::Write;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::{BAD, BOLD, DIM, GOOD, NOTICE, total};
use crate::model::points::Points;
use crate::model::results::{
    Block, CheckResult, CriterionResult, DiffLine, Finding, Sheet, Side, Status, Tally,
};
use crate::support::text;

const WIDTH: usize = 100;

/// `pictures` is the folder in which the reader will find the sheet's PNG files, if there is one.
pub fn render(sheet: &Sheet, title: &str, provenance: &str, pictures: Option<&Path>) -> String {
    format!(
        "{}{}\n{DIM}{provenance}{DIM:#}\n",
        head(sheet, title),
        body(sheet, pictures)
    )
}

/// As [`render`], led by the one thing to fix next.
pub fn with_next_step(
    sheet: &Sheet,
    title: &str,
    provenance: &str,
    pictures: Option<&Path>,
) -> String {
    let mut lost: Vec<&CriterionResult> = sheet
        .criteria
        .iter()
        .filter(|criterion| criterion.has_lost())
        .collect();
    lost.sort_by_key(|criterion| criterion.extra);
    let fault = lost
        .iter()
        .find_map(|criterion| Some((heading(criterion), criterion.faults().next()?)));
    let next = sheet
        .compile_errors
        .first()
        .map(|error| ("the code does not compile".to_owned(), error))
        .or(fault);
    let step = match next.as_ref().filter(|_| sheet.score.is_some()) {
        Some((what, found)) => {
            format!(
                "\n{BAD}{BOLD}Fix next:{BOLD:#} {BOLD}{what}{BOLD:#}\n{}",
                finding(found, 2)
            )
        }
        None if sheet.score.is_some() => {
            format!("\n{GOOD}Everything that can be checked here passes.{GOOD:#}\n")
        }
        None => String::new(),
    };
    let rest = details(
        sheet,
        pictures,
        Vec::from_iter(next.map(|(_, found)| found)),
    );
    format!(
        "{}{step}{rest}\n{DIM}{provenance}{DIM:#}\n",
        head(sheet, title)
    )
}

/// Every check with all its findings, passed or not.
pub fn in_full(sheet: &Sheet) -> String {
    let mut out = format!("{BOLD}{}{BOLD:#}\n", text::one_line(&sheet.student));
    sheet
        .ungraded
        .iter()
        .for_each(|ungraded| out += &paragraph(&format!("Not graded: {}", ungraded.cause), 0));
    sheet
        .compile_errors
        .iter()
        .for_each(|error| out += &finding(error, 2));
    for criterion in &sheet.criteria {
        let _ = writeln!(
            out,
            "\n{} {BOLD}{}{BOLD:#}  {}",
            mark(criterion.status),
            heading(criterion),
            points(criterion)
        );
        for check in &criterion.checks {
            let _ = writeln!(
                out,
                "\n  {} {}  {}",
                mark(check.status),
                text::one_line(&check.title),
                check_points(check)
            );
            check
                .findings
                .iter()
                .for_each(|found| out += &format!("\n{}", finding(found, 6)));
        }
    }
    out + "\n"
}

fn head(sheet: &Sheet, title: &str) -> String {
    format!(
        "{BOLD}{}: {}{BOLD:#}\n{BOLD}Score: {}{BOLD:#}\n",
        text::one_line(title),
        text::one_line(&sheet.student),
        total(sheet)
    )
}

/// Why the total is not the sum of the criteria, and what a person said of the whole.
pub fn adjustments(sheet: &Sheet) -> Vec<String> {
    let cap = sheet.cap.as_ref().map(|cap| {
        format!(
            "The criteria add up to {}, but the total is capped at {}: {}.",
            cap.before,
            cap.max,
            cap.reason.trim_end_matches('.')
        )
    });
    let late = sheet
        .late
        .as_ref()
        .map(|late| format!("Lateness costs {}: {}.", late.cost, late.reason));
    let automatic = |score: Option<Points>| {
        score
            .map(|score| format!(" It would have been {score}."))
            .unwrap_or_default()
    };
    let marked = sheet
        .marked
        .as_ref()
        .map(|marked| format!("A person set the total.{}", automatic(marked.automatic)));
    let comment = sheet
        .comment
        .as_ref()
        .map(|comment| format!("Comment: {comment}"));
    [cap, late, marked, comment].into_iter().flatten().collect()
}

/// All that follows the score.
pub fn body(sheet: &Sheet, pictures: Option<&Path>) -> String {
    details(sheet, pictures, Vec::new())
}

/// `shown` holds the findings that the reader has already seen.
fn details<'a>(sheet: &'a Sheet, pictures: Option<&Path>, mut shown: Vec<&'a Finding>) -> String {
    if let Some(ungraded) = sheet.why_ungraded() {
        let lead = if ungraded.refused {
            "The submission could not be read"
        } else {
            "This is not a zero. Grading failed through no fault of yours"
        };
        return paragraph(&format!("{lead}: {}.", ungraded.cause), 0);
    }
    let mut out: String = adjustments(sheet)
        .iter()
        .map(|line| paragraph(line, 0))
        .collect();
    let errors: Vec<&Finding> = sheet
        .compile_errors
        .iter()
        .filter(|error| !shown.contains(error))
        .collect();
    if !errors.is_empty() {
        let lead = if shown.is_empty() {
            "The code does not compile."
        } else {
            "The compiler reports more."
        };
        let _ = writeln!(
            out,
            "\n{BAD}{BOLD}{lead}{BOLD:#} Fix the first error first: it often causes the others."
        );
        errors
            .iter()
            .for_each(|error| out += &format!("\n{}", finding(error, 2)));
    }
    out.push('\n');
    for criterion in &sheet.criteria {
        out += &self::criterion(criterion, &mut shown, pictures);
    }
    if !sheet.notes.is_empty() {
        let _ = writeln!(
            out,
            "{}Notes",
            if out.ends_with("\n\n") { "" } else { "\n" }
        );
        sheet
            .notes
            .iter()
            .for_each(|note| out += &paragraph(note, 2));
    }
    out.trim_end().to_owned() + "\n"
}

pub fn mark(status: Status) -> String {
    let (style, sign) = match status {
        Status::Passed => (GOOD, '✓'),
        Status::Partial | Status::Failed => (BAD, '✗'),
        Status::Blocked => (NOTICE, '-'),
        Status::Pending | Status::Ungraded => (NOTICE, '?'),
    };
    format!("{style}{sign}{style:#}")
}

/// `reads: Reads the square`, or only the id where there is no title.
pub fn heading(criterion: &CriterionResult) -> String {
    text::one_line(&if criterion.title == criterion.id {
        criterion.id.clone()
    } else {
        format!("{}: {}", criterion.id, criterion.title)
    })
}

/// `4 / 5`, or what stands in its place.
pub fn points(criterion: &CriterionResult) -> String {
    match (criterion.score, criterion.status) {
        (Some(score), _) => {
            let automatic = criterion
                .marked
                .as_ref()
                .and_then(|marked| marked.automatic);
            let marked = automatic
                .map(|automatic| format!(" (set by a person, in place of {automatic})"))
                .unwrap_or_default();
            format!(
                "{score} / {}{}{marked}",
                criterion.max,
                if criterion.extra { " extra" } else { "" }
            )
        }
        (None, Status::Pending) if criterion.checks.is_empty() => {
            format!("pending / {}, to be marked by a person", criterion.max)
        }
        (None, Status::Pending) => format!("pending / {}", criterion.max),
        (None, _) => "not graded".to_owned(),
    }
}

/// `shown` holds the findings written so far, since one cause often fails several checks.
pub fn criterion<'a>(
    criterion: &'a CriterionResult,
    shown: &mut Vec<&'a Finding>,
    pictures: Option<&Path>,
) -> String {
    let mut out = format!(
        "{} {BOLD}{}{BOLD:#}  {}\n",
        mark(criterion.status),
        heading(criterion),
        points(criterion)
    );
    criterion
        .comment
        .iter()
        .for_each(|comment| out += &paragraph(&format!("Comment: {comment}"), 4));
    if criterion.status == Status::Passed && criterion.marked.is_some() {
        return out;
    } else if criterion.status == Status::Passed || criterion.checks.is_empty() {
        let remarks = criterion.checks.iter().flat_map(|check| &check.findings);
        remarks.for_each(|remark| out += &finding(&as_remark(remark), 4));
        return out;
    }
    let reasons = |check: &'a CheckResult| check.findings.first().map(|finding| &finding.message);
    let is_kept_penalty =
        |check: &&CheckResult| check.status == Status::Passed && check.max.hundredths() == 0;
    let checks: Vec<&CheckResult> = criterion
        .checks
        .iter()
        .filter(|check| !is_kept_penalty(check))
        .collect();
    // Checks that all fail for one bare reason need it said only once.
    let is_bare = |check: &&CheckResult| {
        check.cases.is_none()
            && check.pictures.is_empty()
            && check.status != Status::Passed
            && check.hint.is_none()
            && check.findings.len() == 1
            && check.findings[0].place.is_none()
    };
    if let Some(first) = checks.first().filter(|first| {
        checks
            .iter()
            .all(|check| is_bare(check) && reasons(check) == reasons(first))
    }) {
        out += &finding(&first.findings[0], 4);
    } else {
        for check in checks {
            let _ = writeln!(
                out,
                "  {} {}  {}",
                mark(check.status),
                text::one_line(&check.title),
                check_points(check)
            );
            for found in &check.findings {
                let is_repeat = !found.given.is_empty() && shown.contains(&found);
                out += &if is_repeat {
                    paragraph(&format!("As above: {}", found.message), 6)
                } else if check.status == Status::Passed {
                    finding(&as_remark(found), 6)
                } else {
                    finding(found, 6)
                };
                shown.push(found);
            }
            if let Some((pair, pictures)) =
                check.pictures.iter().find(|pair| !pair.right).zip(pictures)
            {
                for (whose, name) in [("Expected", &pair.expected), ("Yours", &pair.actual)] {
                    let _ = writeln!(
                        out,
                        "      {DIM}{whose}:{DIM:#} {}",
                        pictures.join(name).display()
                    );
                }
            }
            check
                .hint
                .iter()
                .for_each(|hint| out += &paragraph(&format!("Hint: {hint}"), 6));
        }
    }
    criterion
        .hint
        .iter()
        .for_each(|hint| out += &paragraph(&format!("Hint: {hint}"), 4));
    out + "\n"
}

/// A finding that cost nothing.
pub fn as_remark(finding: &Finding) -> Finding {
    Finding {
        message: format!("Remark, at no cost: {}", finding.message),
        ..finding.clone()
    }
}

pub fn check_points(check: &CheckResult) -> String {
    let points = check
        .penalty
        .map_or(format!("{} / {}", check.score, check.max), |penalty| {
            format!("penalty of {penalty}")
        });
    match check.cases.filter(|_| check.status != Status::Passed) {
        Some(Tally {
            total,
            passed,
            skipped,
            ..
        }) => {
            let skipped = if skipped > 0 {
                format!(", {skipped} not tried")
            } else {
                String::new()
            };
            format!(
                "{points} ({passed} of {} right{skipped})",
                text::count(total, "case")
            )
        }
        None => points,
    }
}

pub fn finding(finding: &Finding, indent: usize) -> String {
    let pad = " ".repeat(indent);
    let mut out = paragraph(&finding.message, indent);
    if let Some(place) = &finding.place {
        let lead = format!("{}:{}: ", place.file, place.line);
        let _ = writeln!(out, "{pad}  {DIM}{lead}{DIM:#}{}", place.source);
        if let Some(caret) = place.caret {
            let before: String = place.source.chars().take(caret).collect();
            let _ = writeln!(
                out,
                "{pad}  {}{BAD}^{BAD:#}",
                " ".repeat(lead.width() + before.width().max(caret))
            );
        }
    }
    finding
        .given
        .iter()
        .for_each(|given| out += &block(given, &pad));
    out += &diff(&finding.diff, &pad);
    finding
        .printed
        .iter()
        .for_each(|printed| out += &block(printed, &pad));
    finding
        .advice
        .iter()
        .for_each(|advice| out += &paragraph(advice, indent));
    out
}

fn block(block: &Block, pad: &str) -> String {
    if block.text.contains('\n') {
        let lines: String = block
            .text
            .lines()
            .map(|line| format!("{pad}  {DIM}|{DIM:#} {line}\n"))
            .collect();
        format!("{pad}{DIM}{}:{DIM:#}\n{lines}", block.label)
    } else {
        format!("{pad}{DIM}{}:{DIM:#} {}\n", block.label, block.text)
    }
}

/// Changed words are marked by carets too, since files and pipes have no colour.
fn diff(lines: &[DiffLine], pad: &str) -> String {
    let mut out = String::new();
    let digits = lines
        .iter()
        .map(|line| line.number.to_string().len())
        .max()
        .unwrap_or(0);
    for line in lines {
        let (label, style) = match line.side {
            Side::Gap => {
                let _ = writeln!(out, "{pad}{:8} {:>digits$}", "", "…");
                continue;
            }
            Side::Both => ("", DIM),
            Side::Expected => ("expected", GOOD),
            Side::Actual => ("yours", BAD),
        };
        let emphasis = style.bold().underline();
        let text: String = line
            .parts
            .iter()
            .map(|part| {
                if part.changed {
                    format!("{emphasis}{}{emphasis:#}", part.text)
                } else {
                    part.text.clone()
                }
            })
            .collect();
        let _ = writeln!(
            out,
            "{pad}{style}{label:>8} {:>digits$} |{style:#} {text}",
            line.number
        );
        if line.parts.iter().any(|part| part.changed) && line.parts.iter().any(|part| !part.changed)
        {
            let carets: String = line
                .parts
                .iter()
                .map(|part| (if part.changed { "^" } else { " " }).repeat(part.text.width()))
                .collect();
            let _ = writeln!(
                out,
                "{pad}{:8} {:digits$}   {style}{}{style:#}",
                "",
                "",
                carets.trim_end()
            );
        }
    }
    if let Some(legend) = legend(lines) {
        let _ = writeln!(out, "{pad}{DIM}({legend}){DIM:#}");
    }
    out
}

/// What the signs for invisible characters in a diff stand for.
pub fn legend(lines: &[DiffLine]) -> Option<String> {
    let uses = |sign: char| {
        lines
            .iter()
            .flat_map(|line| &line.parts)
            .any(|part| part.text.contains(sign))
    };
    let meanings = [('·', "a space"), ('→', "a tab"), ('↵', "a line's end")]
        .into_iter()
        .filter(|(sign, _)| uses(*sign));
    Some(
        meanings
            .map(|(sign, meaning)| format!("{sign} is {meaning}"))
            .collect::<Vec<_>>()
            .join(", "),
    )
    .filter(|legend| !legend.is_empty())
}

/// `text`, indented and wrapped.
pub fn paragraph(text: &str, indent: usize) -> String {
    let mut out = String::new();
    for written in text::printable(text).lines() {
        let mut line = " ".repeat(indent);
        for word in written.split(' ') {
            if line.len() > indent && line.width() + word.width() > WIDTH {
                let _ = writeln!(out, "{}", line.trim_end());
                line = " ".repeat(indent);
            }
            line.extend([word, " "]);
        }
        let _ = writeln!(out, "{}", line.trim_end());
    }
    out
}
