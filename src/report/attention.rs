//! Finds what in a class needs a person, and which mistakes its students share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::points::Points;
use crate::model::results::{DiffSide, Finding, Flag, GradedSubmission, ScoreSheet, Status};

/// One reason for a person to look, with all the students whom it applies to.
#[derive(Serialize)]
pub struct Concern {
    pub kind: ConcernKind,
    pub text: String,
    /// The students' indexes in the class.
    pub students: Vec<usize>,
}

/// The kinds are declared from the most serious to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ConcernKind {
    Ungraded,
    Pending,
    Late,
    Flagged,
}

/// Returns the class's concerns, with the most serious kind first.
pub fn concerns(class: &[&GradedSubmission]) -> Vec<Concern> {
    let mut students_by_concern: BTreeMap<(ConcernKind, String), Vec<usize>> = BTreeMap::new();
    for (student, graded) in class.iter().enumerate() {
        for key in concerns_about(graded) {
            students_by_concern.entry(key).or_default().push(student);
        }
    }
    let mut concerns: Vec<Concern> = students_by_concern
        .into_iter()
        .map(|((kind, text), students)| Concern {
            kind,
            text,
            students,
        })
        .collect();
    concerns.sort_by_key(|concern| (concern.kind, concern.students[0]));
    concerns
}

fn concerns_about(graded: &GradedSubmission) -> Vec<(ConcernKind, String)> {
    let sheet = &graded.sheet;
    let mut concerns = Vec::new();
    if let Some(ungraded) = sheet.why_ungraded() {
        concerns.push((ConcernKind::Ungraded, ungraded.cause.clone()));
    }
    for criterion in &sheet.criteria {
        if criterion.status == Status::Pending && sheet.pending > Points::ZERO {
            let text = format!("{} waits for a mark", criterion.id);
            concerns.push((ConcernKind::Pending, text));
        }
    }
    if let Some(late) = &sheet.late {
        concerns.push((ConcernKind::Late, late.reason.clone()));
    }
    for text in distinct_flag_texts(&graded.flags) {
        concerns.push((ConcernKind::Flagged, text));
    }
    concerns
}

/// Returns each flag's text once, after the ids of all the criteria that raised it.
fn distinct_flag_texts(flags: &[Flag]) -> Vec<String> {
    let mut ids_by_text: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for flag in flags {
        let ids = ids_by_text.entry(&flag.text).or_default();
        ids.extend(flag.criterion.as_deref());
    }
    let mut texts = Vec::new();
    for (text, ids) in ids_by_text {
        if ids.is_empty() {
            texts.push(text.to_owned());
        } else {
            texts.push(format!("{}: {text}", ids.join(", ")));
        }
    }
    texts
}

/// The same wrong result on the same input, or the same compiler error, from several students.
#[derive(Serialize)]
pub struct CommonMistake<'a> {
    /// The criterion's id. A compiler error has none.
    pub criterion: Option<&'a str>,
    /// The finding of the first of the students.
    pub example: &'a Finding,
    /// The students' indexes in the class.
    pub students: Vec<usize>,
}

/// Returns the mistakes that two or more students made, with the commonest first.
pub fn common_mistakes<'a>(class: &[&'a GradedSubmission]) -> Vec<CommonMistake<'a>> {
    let mut groups = BTreeMap::new();
    for (student, graded) in class.iter().enumerate() {
        for (criterion, finding) in findings_to_compare(graded) {
            let mistake = groups
                .entry((criterion, comparison_key(finding)))
                .or_insert(CommonMistake {
                    criterion,
                    example: finding,
                    students: Vec::new(),
                });
            if mistake.students.last() != Some(&student) {
                mistake.students.push(student);
            }
        }
    }
    let mut mistakes: Vec<CommonMistake<'a>> = groups
        .into_values()
        .filter(|mistake| mistake.students.len() > 1)
        .collect();
    // One cause often fails several checks of a criterion, so each group of students is kept once.
    let mut kept = BTreeSet::new();
    mistakes.retain(|mistake| kept.insert((mistake.criterion, mistake.students.clone())));
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// Returns the first compiler error and the first finding of each failed check, each with its
/// criterion's id. Where only a hidden case fails, that case's finding is used.
fn findings_to_compare(graded: &GradedSubmission) -> Vec<(Option<&str>, &Finding)> {
    let sheet = &graded.sheet;
    let mut findings = Vec::new();
    if let Some(error) = sheet.compile_errors.first() {
        findings.push((None, error));
    }
    for criterion in &sheet.criteria {
        for check in &criterion.checks {
            if check.has_failed()
                && !check.does_not_compile
                && let Some(finding) = check.findings.first()
                && !finding.stands_in_for_hidden_case()
            {
                findings.push((Some(criterion.id.as_str()), finding));
            }
        }
    }
    for hidden in &graded.hidden {
        if fails_only_hidden_cases(sheet, &hidden.criterion) {
            findings.push((Some(hidden.criterion.as_str()), &hidden.finding));
        }
    }
    findings
}

fn fails_only_hidden_cases(sheet: &ScoreSheet, criterion_id: &str) -> bool {
    sheet
        .criteria
        .iter()
        .filter(|criterion| criterion.id == criterion_id)
        .flat_map(|criterion| criterion.failed_findings())
        .any(Finding::stands_in_for_hidden_case)
}

/// Joins what two findings must share to be the same mistake: the message, the case, and the lines
/// that differ from the expected output.
fn comparison_key(finding: &Finding) -> String {
    let mut texts = vec![finding.message.as_str()];
    texts.extend(finding.given.iter().map(|block| block.text.as_str()));
    for line in &finding.diff {
        if line.side != DiffSide::Both {
            texts.extend(line.parts.iter().map(|part| part.text.as_str()));
        }
    }
    texts.join("\0")
}
