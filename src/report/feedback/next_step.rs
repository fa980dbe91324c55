//! Chooses the one thing to fix next. The terminal, the text file and the page all start with it.

use serde::Serialize;

use super::criterion_heading;
use crate::model::results::{Cause, CriterionResult, Finding, ScoreSheet, SourceEdit};
use crate::support::text;

#[derive(Default, Serialize)]
pub struct NextStep<'a> {
    pub heading: String,
    pub finding: Option<&'a Finding>,
    /// The compiler's first message, if edits take the place of its finding.
    pub lead: Option<String>,
    /// The edits that make the code compile.
    pub edits: &'a [SourceEdit],
    /// The function that other failures may come from.
    pub cause: Option<&'a Cause>,
    /// What there is to gain.
    pub outlook: Option<String>,
}

impl<'a> NextStep<'a> {
    pub fn of(sheet: &'a ScoreSheet) -> Option<Self> {
        sheet.score?;
        let Some(error) = sheet.compile_errors.first() else {
            return Self::among(&sheet.criteria, &sheet.causes);
        };
        let mut step = Self {
            heading: match sheet.unfitted_course_file() {
                Some(file) => format!("the code does not fit the course's {file}"),
                None => "the code does not compile".to_owned(),
            },
            ..Self::default()
        };
        match &sheet.repair {
            Some(repair) => {
                let subject = if repair.edits.len() == 1 {
                    "that"
                } else {
                    "those"
                };
                let extent = if repair.compile_errors.is_empty() {
                    "it compiles and"
                } else {
                    "more of it compiles, and it"
                };
                let left_out = match (sheet.is_marked_by_a_person(), sheet.late.is_some()) {
                    (true, true) => ", before a person's marks and lateness",
                    (true, false) => ", before a person's marks",
                    (false, true) => ", before lateness",
                    (false, false) => "",
                };
                step.edits = &repair.edits;
                let message = error.message.lines().next().unwrap_or_default();
                step.lead = Some(if error.course_file.is_some() {
                    message.to_owned()
                } else {
                    format!("The compiler says: {message}")
                });
                step.outlook = Some(format!(
                    "With {subject}, {extent} would score {}{left_out}.",
                    repair.score
                ));
            }
            None => step.finding = Some(error),
        }
        Some(step)
    }

    /// Prefers a cause of several failures, then a required criterion, then extra credit.
    pub fn among(criteria: &'a [CriterionResult], causes: &'a [Cause]) -> Option<Self> {
        let lost = criteria.iter().filter(|criterion| criterion.has_lost());
        for cause in causes {
            let criterion = lost
                .clone()
                .find(|criterion| criterion.id == cause.criterion);
            if let Some(check) = criterion.and_then(|criterion| criterion.checks.get(cause.check)) {
                let checks = criteria.iter().flat_map(|criterion| &criterion.checks);
                let users = checks
                    .filter(|check| check.uses.as_ref() == Some(&cause.function))
                    .count();
                let (place, users) = (&cause.place, text::count(users, "other failing check"));
                let lines = if place.line == cause.last_line {
                    format!("line {}", place.line)
                } else {
                    format!("lines {} to {}", place.line, cause.last_line)
                };
                return Some(Self {
                    heading: format!("`{}`, in {}, {lines}", cause.function, place.file),
                    finding: check.findings.first(),
                    cause: Some(cause),
                    outlook: Some(format!(
                        "It is used in {users}, so up to {} points are at stake.",
                        cause.at_stake
                    )),
                    ..Self::default()
                });
            }
        }
        let with_findings =
            lost.filter_map(|criterion| Some((criterion, criterion.failed_findings().next()?)));
        let (criterion, finding) = with_findings.min_by_key(|(criterion, _)| criterion.extra)?;
        Some(Self {
            heading: criterion_heading(criterion),
            finding: Some(finding),
            ..Self::default()
        })
    }
}
