//! Finds what in a class needs a person, and which mistakes its students share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::points::Points;
use crate::model::results::{DiffSide, Finding, Flag, GradedSubmission, ScoreSheet, Status};

/// One reason for a person to look, with all the students whom it applies to.
#[derive(Serialize)]
pub struct Concern {
    #[serde(flatten)]
    pub reason: Reason,
    /// The students' indexes in the class.
    pub students: Vec<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Reason {
    pub kind: ConcernKind,
    /// The ids of the criteria that it is about.
    pub criteria: Vec<String>,
    pub text: String,
}

impl Reason {
    /// Returns the text after the ids of its criteria.
    pub fn describe(&self) -> String {
        let (ids, text) = (self.criteria.join(", "), &self.text);
        match self.kind {
            _ if ids.is_empty() => text.clone(),
            ConcernKind::Pending => format!("{ids} {text}"),
            _ => format!("{ids}: {text}"),
        }
    }

    /// Lateness is worth knowing of, but leaves nothing to do.
    pub fn needs_a_person(&self) -> bool {
        self.kind != ConcernKind::Late
    }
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
    let mut students_by_reason: BTreeMap<Reason, Vec<usize>> = BTreeMap::new();
    for (student, graded) in class.iter().enumerate() {
        for reason in reasons_to_look_at(graded) {
            students_by_reason.entry(reason).or_default().push(student);
        }
    }
    let mut concerns: Vec<Concern> = students_by_reason
        .into_iter()
        .map(|(reason, students)| Concern { reason, students })
        .collect();
    concerns.sort_by_key(|concern| (concern.reason.kind, concern.students[0]));
    concerns
}

pub fn reasons_to_look_at(graded: &GradedSubmission) -> Vec<Reason> {
    let sheet = &graded.sheet;
    let mut reasons = Vec::new();
    let mut add = |kind: ConcernKind, criteria: Vec<String>, text: &str| {
        reasons.push(Reason {
            kind,
            criteria,
            text: text.to_owned(),
        });
    };
    if let Some(ungraded) = sheet.why_ungraded() {
        add(ConcernKind::Ungraded, Vec::new(), &ungraded.cause);
    }
    for criterion in &sheet.criteria {
        if criterion.status == Status::Pending && sheet.pending > Points::ZERO {
            add(
                ConcernKind::Pending,
                vec![criterion.id.clone()],
                "waits for a mark",
            );
        }
    }
    if let Some(late) = &sheet.late {
        add(ConcernKind::Late, Vec::new(), &late.reason);
    }
    for (text, ids) in criteria_by_flag_text(&graded.flags) {
        add(ConcernKind::Flagged, ids, text);
    }
    reasons
}

/// Returns each flag's text once, with the ids of all the criteria that raised it.
pub fn criteria_by_flag_text(flags: &[Flag]) -> BTreeMap<&str, Vec<String>> {
    let mut ids_by_text: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for flag in flags {
        let ids = ids_by_text.entry(&flag.text).or_default();
        ids.extend(flag.criterion.clone());
    }
    ids_by_text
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
    group_findings(class, |finding| Some(comparison_key(finding)))
}

/// Returns the cases to which two or more students give the very same wrong answer.
pub fn same_wrong_answers<'a>(class: &[&'a GradedSubmission]) -> Vec<CommonMistake<'a>> {
    group_findings(class, |finding| {
        let is_about_a_case = !finding.given.is_empty() || !finding.diff.is_empty();
        let printed = Vec::from_iter(finding.printed.iter().map(|block| &block.text));
        is_about_a_case.then(|| (comparison_key(finding), printed))
    })
}

/// Groups the students whose findings have the same key. A finding that has none is left out.
fn group_findings<'a, Key: Ord>(
    class: &[&'a GradedSubmission],
    key_of: impl Fn(&'a Finding) -> Option<Key>,
) -> Vec<CommonMistake<'a>> {
    let mut groups = BTreeMap::new();
    for (student, graded) in class.iter().enumerate() {
        for (criterion, finding) in findings_to_compare(graded) {
            let Some(key) = key_of(finding) else {
                continue;
            };
            let mistake = groups.entry((criterion, key)).or_insert(CommonMistake {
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
