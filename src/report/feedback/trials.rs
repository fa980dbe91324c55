//! Words what was learnt by editing code that does not compile.

use serde::Serialize;

use super::NextStep;
use crate::model::results::{CriterionResult, Finding, ScoreSheet, SourceEdit, TrialKind};
use crate::support::text;

/// The part of a student's feedback that is about the edited code.
#[derive(Serialize)]
pub struct TrialFeedback<'a> {
    pub heading: &'static str,
    pub summary: String,
    /// The cause of several failures, if there is one.
    pub first: Option<NextStep<'a>>,
    /// The criteria that are worth showing.
    pub criteria: Vec<&'a CriterionResult>,
}

impl<'a> TrialFeedback<'a> {
    pub fn of(sheet: &'a ScoreSheet) -> Option<Self> {
        let trial = sheet.uncredited_trial()?;
        let is_salvage = sheet.salvage.is_some();
        let is_news = |tried: &&CriterionResult| {
            let own = sheet.criteria.iter().find(|own| own.id == tried.id);
            (tried.has_lost() || is_salvage)
                && own.is_none_or(|own| {
                    own.checks.iter().any(|check| check.does_not_compile)
                        || own.status != tried.status
                })
        };
        let criteria = Vec::from_iter(trial.criteria.iter().filter(is_news));
        let (heading, summary) = if is_salvage {
            let summary = format!(
                "{} The rest would score {}, which is not your mark.",
                set_aside(sheet),
                trial.score
            );
            ("The methods without errors", summary)
        } else if criteria.is_empty() {
            return None;
        } else {
            (
                "The mended code",
                "This is what would still be wrong. It is not your mark. An edit can compile without being what you meant, so check each.".to_owned(),
            )
        };
        let first =
            NextStep::among(&trial.criteria, &trial.causes).filter(|step| step.cause.is_some());
        Some(Self {
            heading,
            summary,
            first,
            criteria,
        })
    }
}

/// Returns a sentence for each method that was set aside, and for each slip that was mended meanwhile.
fn set_aside(sheet: &ScoreSheet) -> String {
    let mended = sheet
        .repair
        .as_ref()
        .map_or(&[][..], |repair| &repair.edits);
    let edits = sheet.salvage.iter().flat_map(|salvage| &salvage.edits);
    let sentences = edits
        .filter(|edit| !mended.contains(edit))
        .map(SourceEdit::instruction);
    Vec::from_iter(sentences).join(" ")
}

/// Returns the compiler's errors that no edit has removed.
pub fn errors_left(sheet: &ScoreSheet) -> &[Finding] {
    sheet
        .repair
        .as_ref()
        .map_or(&sheet.compile_errors, |repair| &repair.compile_errors)
}

pub fn describe_credit(sheet: &ScoreSheet) -> Option<String> {
    let credit = sheet.credit.as_ref()?;
    let basis = match credit.kind {
        TrialKind::Repair => "The marks are for the mended code".to_owned(),
        TrialKind::Salvage => format!("{} The marks are for the rest", set_aside(sheet)),
    };
    Some(format!(
        "{basis}, less a cost of {}. As handed in, it earns {}.",
        credit.cost, credit.as_handed_in
    ))
}

/// Gives the staff the figures other than the score, as in `does not compile, 95 if mended`.
pub fn compile_summary(sheet: &ScoreSheet) -> Option<String> {
    sheet.compile_errors.first()?;
    let mut parts = vec![match sheet.unfitted_course_file() {
        Some(file) => format!("does not fit {}", text::one_line(file)),
        None => "does not compile".to_owned(),
    }];
    let left_out = if sheet.is_marked_by_a_person() {
        " (before your marks)"
    } else {
        ""
    };
    parts.extend(
        sheet
            .repair
            .iter()
            .map(|repair| format!("{} if mended{left_out}", repair.score)),
    );
    parts.extend(
        sheet
            .salvage
            .iter()
            .map(|salvage| format!("{} for its sound methods", salvage.score)),
    );
    parts.extend(
        sheet
            .credit
            .iter()
            .map(|credit| format!("credited, {} as handed in", credit.as_handed_in)),
    );
    Some(parts.join(", "))
}
