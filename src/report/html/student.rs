//! Works out the values that a page about one submission shows.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::listing::{self, Colouring};
use super::render_template;
use crate::model::points::Points;
use crate::model::results::{
    CriterionResult, DiffLine, Finding, GradedSubmission, Results, ScoreSheet, SourceEdit, Status,
};
use crate::report::{attention, feedback, format_total, sheet_provenance, title};
use crate::support::text;

/// Who reads a page, and where its links lead. The parts in `parts.html` take this as `view`.
#[derive(Default, Serialize)]
pub struct View<'a> {
    pub is_for_staff: bool,
    /// The address of each picture, by its name.
    pub pictures: BTreeMap<&'a str, String>,
    /// The source files whose lines can be linked to.
    pub files: Vec<&'a str>,
    /// The address of the page that lists them. It is empty for this page.
    pub source_page: String,
}

impl<'a> View<'a> {
    pub fn for_staff(sheet: &'a ScoreSheet, picture_folder: &str) -> Self {
        let address = |name: &'a String| (name.as_str(), format!("{picture_folder}/{name}"));
        Self {
            is_for_staff: true,
            pictures: sheet.pngs.keys().map(address).collect(),
            files: sheet.sources.keys().map(String::as_str).collect(),
            source_page: String::new(),
        }
    }
}

/// Returns a page that is safe to send: it is one file, written from the student's sheet alone.
pub fn for_student(results: &Results, sheet: &ScoreSheet) -> String {
    let mut view = View {
        files: sheet.sources.keys().map(String::as_str).collect(),
        ..View::default()
    };
    for (name, png) in &sheet.pngs {
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        view.pictures.insert(name, url);
    }
    page(results, sheet, &view, None)
}

/// Returns the student's page with flags, hidden cases and written work added. Its links work from
/// two folders below the class report.
pub fn for_staff(results: &Results, graded: &GradedSubmission) -> String {
    let mut graded = graded.clone();
    graded.reveal_hidden();
    let staff_values = context!(
        flags => Serde(attention::criteria_by_flag_text(&graded.flags)),
        decided => Serde(attention::criteria_by_flag_text(&graded.decided_flags)),
        earlier => graded.earlier.as_deref().map(format_total),
        documents => Serde(&graded.documents),
    );
    let view = View::for_staff(&graded.sheet, "../../pictures");
    page(results, &graded.sheet, &view, Some(staff_values))
}

fn page(results: &Results, sheet: &ScoreSheet, view: &View<'_>, staff: Option<Value>) -> String {
    let values = context!(
        work => describe_sheet(sheet),
        student => text::one_line(&sheet.student),
        title => title(results, &sheet.assignment),
        files => Serde(listing::listings(sheet, Colouring::Plain)),
        provenance => sheet_provenance(results, sheet),
        view => Serde(view),
        staff,
    );
    render_template("student.html", values)
}

/// Returns the marks and findings of a sheet, worded as in the text feedback.
pub fn describe_sheet(sheet: &ScoreSheet) -> Value {
    let step = feedback::NextStep::of(sheet);
    let trial = feedback::TrialFeedback::of(sheet);
    let tried = trial
        .iter()
        .flat_map(|trial| trial.criteria.iter().copied());
    let is_shown_first = |error: &&Finding| {
        step.as_ref()
            .is_some_and(|step| step.finding == Some(*error))
    };
    let errors = feedback::errors_left(sheet)
        .iter()
        .filter(|error| !is_shown_first(error));
    let instructions = step
        .iter()
        .flat_map(|step| step.edits)
        .map(SourceEdit::instruction);
    let line_comments = sheet.line_comments.iter().map(|comment| {
        let quote = text::excerpt(&comment.code, feedback::MAX_QUOTED_LINES);
        context!(saved => Serde(comment), place => comment.place(), quote)
    });
    context!(
        is_graded => sheet.score.is_some(),
        ungraded => Serde(&sheet.ungraded),
        does_not_compile => !sheet.compile_errors.is_empty(),
        total => format_total(sheet),
        adjustments => feedback::adjustments(sheet),
        comment => sheet.comment.clone(),
        line_comments => Vec::from_iter(line_comments),
        step => Serde(&step),
        instructions => Vec::from_iter(instructions),
        errors => Serde(Vec::from_iter(errors)),
        note_on_untested => feedback::note_on_untested(sheet),
        criteria => Serde(Vec::from_iter(sheet.criteria.iter().map(ShownCriterion::new))),
        trial => Serde(&trial),
        tried_criteria => Serde(Vec::from_iter(tried.map(ShownCriterion::new))),
        notes => sheet.notes.clone(),
    )
}

#[derive(Serialize)]
struct ShownCriterion<'a> {
    #[serde(flatten)]
    result: &'a CriterionResult,
    heading: String,
    /// The status, except that extra credit which earned nothing is `unearned`.
    symbol: Value,
    points_label: String,
    check_labels: Vec<String>,
    is_overridden: bool,
    hint_label: &'static str,
}

impl<'a> ShownCriterion<'a> {
    fn new(result: &'a CriterionResult) -> Self {
        let is_unearned =
            result.extra && result.score == Some(Points::ZERO) && result.status == Status::Failed;
        Self {
            result,
            heading: feedback::criterion_heading(result),
            symbol: if is_unearned {
                "unearned".into()
            } else {
                Serde(result.status).into()
            },
            points_label: feedback::criterion_points(result),
            check_labels: result.checks.iter().map(feedback::check_points).collect(),
            is_overridden: result.is_overridden(),
            hint_label: feedback::HINT_LABEL,
        }
    }
}

/// Explains the symbols that a diff shows in place of invisible characters.
pub(super) fn legend(Serde(diff): Serde<Vec<DiffLine>>) -> String {
    feedback::whitespace_legend(&diff)
}
