//! What in a class needs a person, and which mistakes its students share.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::results::{Finding, Graded, ONLY_HIDDEN_FAILS, Side, Status};

/// One reason to look, with everyone whom it is about.
#[derive(Serialize)]
pub struct Concern {
    /// `ungraded`, `pending`, `late` or `flagged`.
    pub kind: &'static str,
    pub text: String,
    /// Indexes into the class.
    pub students: Vec<usize>,
}

/// The gravest kinds first.
pub fn concerns(class: &[&Graded]) -> Vec<Concern> {
    let mut groups: BTreeMap<(usize, String), Vec<usize>> = BTreeMap::new();
    for (index, Graded { sheet, flags, .. }) in class.iter().enumerate() {
        let mut add =
            |kind: usize, text: String| groups.entry((kind, text)).or_default().push(index);
        sheet
            .why_ungraded()
            .into_iter()
            .for_each(|ungraded| add(0, ungraded.cause.clone()));
        for criterion in sheet.criteria.iter().filter(|criterion| {
            criterion.status == Status::Pending && sheet.pending.hundredths() > 0
        }) {
            add(1, format!("{} waits for a mark", criterion.id));
        }
        sheet
            .late
            .iter()
            .for_each(|late| add(2, late.reason.clone()));
        let mut criteria: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        flags.iter().for_each(|flag| {
            criteria
                .entry(&flag.text)
                .or_default()
                .extend(flag.criterion.as_deref())
        });
        for (text, ids) in criteria {
            add(
                3,
                if ids.is_empty() {
                    text.to_owned()
                } else {
                    format!("{}: {text}", ids.join(", "))
                },
            );
        }
    }
    let concern = |((kind, text), students): ((usize, String), _)| Concern {
        kind: ["ungraded", "pending", "late", "flagged"][kind],
        text,
        students,
    };
    let mut concerns: Vec<Concern> = groups.into_iter().map(concern).collect();
    concerns
        .chunk_by_mut(|a, b| a.kind == b.kind)
        .for_each(|alike| alike.sort_by_key(|concern| concern.students[0]));
    concerns
}

#[derive(Serialize)]
pub struct Mistake<'a> {
    /// The criterion, or none for a compiler error.
    pub criterion: Option<&'a str>,
    /// The first student's.
    pub example: &'a Finding,
    pub students: Vec<usize>,
}

/// Groups of two or more with the same wrong result on the same input, or the same compiler error.
/// The largest is first.
pub fn common_mistakes<'a>(class: &[&'a Graded]) -> Vec<Mistake<'a>> {
    let mut groups: BTreeMap<(Option<&str>, String), Mistake<'a>> = BTreeMap::new();
    for (index, graded) in class.iter().enumerate() {
        let errors = graded
            .sheet
            .compile_errors
            .iter()
            .take(1)
            .map(|error| (None, error));
        let faults = graded.sheet.criteria.iter().flat_map(|criterion| {
            let failed = criterion.checks.iter().filter(|check| {
                matches!(check.status, Status::Failed | Status::Partial) && !check.does_not_compile
            });
            failed
                .filter_map(|check| check.findings.first())
                .map(|finding| (Some(criterion.id.as_str()), finding))
        });
        let is_hidden_only = |id: &str| {
            graded.sheet.criteria.iter().any(|criterion| {
                criterion.id == id
                    && criterion
                        .faults()
                        .any(|fault| fault.message == ONLY_HIDDEN_FAILS)
            })
        };
        let hidden = graded
            .hidden
            .iter()
            .filter(|hidden| is_hidden_only(&hidden.criterion))
            .map(|hidden| (Some(hidden.criterion.as_str()), &hidden.finding));
        for (criterion, finding) in errors
            .chain(faults.filter(|(_, finding)| finding.message != ONLY_HIDDEN_FAILS))
            .chain(hidden)
        {
            let wrong = finding
                .diff
                .iter()
                .filter(|line| line.side != Side::Both)
                .flat_map(|line| &line.parts)
                .map(|part| part.text.as_str());
            let evidence = [finding.message.as_str()]
                .into_iter()
                .chain(finding.given.iter().map(|block| block.text.as_str()))
                .chain(wrong);
            let key = (criterion, evidence.collect::<Vec<_>>().join("\0"));
            let students = &mut groups
                .entry(key)
                .or_insert(Mistake {
                    criterion,
                    example: finding,
                    students: Vec::new(),
                })
                .students;
            students.extend((students.last() != Some(&index)).then_some(index));
        }
    }
    let mut mistakes: Vec<Mistake<'a>> = groups
        .into_values()
        .filter(|mistake| mistake.students.len() > 1)
        .collect();
    // One cause often fails several checks of a criterion.
    let mut seen = std::collections::BTreeSet::new();
    mistakes.retain(|mistake| seen.insert((mistake.criterion, mistake.students.clone())));
    mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.students.len()));
    mistakes
}
