//! The marking view: one student's files beside the rubric.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::{PageContext, PageQuery, documents, flag_lines, waiting_for};
use crate::marking::adjust;
use crate::marking::marks::{Mark, Record, SavedLineComment, lines};
use crate::model::results::{Assignment, CriterionResult, Flag, GradedSubmission, PicturePair};
use crate::report::html::listing::{self, Colouring};
use crate::report::html::student::{View, describe_sheet};
use crate::report::{attention, format_total};
use crate::review::people::{self, Class};
use crate::support::digest::Digest;

pub fn marking_view(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let mut graded = people::find(context.results, &query.id)?.clone();
    graded.reveal_hidden();
    let sheet = &graded.sheet;
    let assignment = context.results.assignment(&sheet.assignment)?;
    let only = query
        .criterion
        .as_deref()
        .filter(|id| sheet.criterion(id).is_some());
    let waiting = waiting_for(&graded);
    let first_waiting = waiting.iter().find_map(|reason| reason.criteria.first());
    let current = only
        .or(first_waiting.map(String::as_str))
        .and_then(|id| sheet.criterion(id));
    let criteria = sheet.criteria.iter();
    let work = graded.work_with_documents();
    let limits = Vec::from_iter(
        criteria
            .clone()
            .map(|criterion| (&criterion.id, criterion.max)),
    );
    let values = context!(
        id => query.id.clone(),
        fingerprint => work.clone(),
        // A page of another shape cannot be brought up to date part by part.
        shape => Digest::of(&(&work, limits, assignment.deadline.is_some())).short(),
        assignment => Serde(assignment),
        only,
        current => current.map(|criterion| criterion.id.clone()),
        first_tab => current.and_then(|criterion| best_tab(&graded, criterion)),
        position => position(&context.class(assignment), &graded, only)?,
        work => describe_sheet(sheet),
        controls => Vec::from_iter(criteria.map(|each| controls(context, assignment, &graded, each))),
        total_mark => describe_mark(context.marks.mark(graded.key(), None)),
        total_max => Serde(sheet.max),
        flags => flags(context, &graded),
        line_comments => line_comments(context, &graded),
        earlier => graded.earlier.as_deref().map(format_total),
        files => Serde(listing::listings(sheet, Colouring::Syntax)),
        documents => Serde(documents::shown(context, &graded)),
        drawings => Serde(drawings(&graded, only)),
        knows_documents => graded.documents.is_some(),
        view => Serde(View::for_staff(sheet, "pictures")),
    );
    Some(("marking.html", values))
}

/// Returns the pictures of all criteria or `only` one, each after its criterion's id and title.
fn drawings<'a>(
    graded: &'a GradedSubmission,
    only: Option<&str>,
) -> Vec<(&'a str, &'a str, &'a PicturePair)> {
    let mut drawings = Vec::new();
    for criterion in &graded.sheet.criteria {
        if only.is_none_or(|id| id == criterion.id) {
            let pairs = criterion.checks.iter().flat_map(|check| &check.pictures);
            drawings.extend(pairs.map(|pair| (&*criterion.id, &*criterion.title, pair)));
        }
    }
    drawings
}

/// Returns the tab that best shows a criterion: `written`, `drawings`, or a source file's path.
fn best_tab(graded: &GradedSubmission, criterion: &CriterionResult) -> Option<String> {
    let checks = &criterion.checks;
    if checks.is_empty() && graded.documents.as_ref().is_some_and(|all| !all.is_empty()) {
        return Some("written".to_owned());
    }
    if checks.iter().any(|check| !check.pictures.is_empty()) {
        return Some("drawings".to_owned());
    }
    let mut findings = checks.iter().flat_map(|check| &check.findings);
    let flags = graded
        .flags
        .iter()
        .filter(|flag| flag.criterion.as_ref() == Some(&criterion.id));
    let mut flagged = flags.flat_map(|flag| flag_lines::places(&flag.text, &graded.sheet));
    let of_flag = flagged.next().map(|(file, _)| file.to_owned());
    of_flag.or_else(|| findings.find_map(|finding| Some(finding.place.as_ref()?.file.clone())))
}

/// Describes where a student stands among those to be marked, on all criteria or `only` one.
fn position(class: &Class<'_>, graded: &GradedSubmission, only: Option<&str>) -> Option<Value> {
    let index = class
        .submissions
        .iter()
        .position(|other| other.key() == graded.key())?;
    let is_waiting = |graded: &&GradedSubmission| {
        let reasons = waiting_for(graded);
        match only {
            Some(id) => reasons
                .iter()
                .flat_map(|reason| &reason.criteria)
                .any(|each| each == id),
            None => !reasons.is_empty(),
        }
    };
    let waiting = Vec::from_iter(class.submissions.iter().map(is_waiting));
    let next_waiting = (index + 1..waiting.len())
        .chain(0..index)
        .find(|other| waiting[*other]);
    Some(context!(
        students => Serde(&class.links),
        index,
        next_waiting,
        done_count => waiting.iter().filter(|is_waiting| !**is_waiting).count(),
    ))
}

fn controls(
    context: &PageContext<'_>,
    assignment: &Assignment,
    graded: &GradedSubmission,
    criterion: &CriterionResult,
) -> Value {
    let mark = context.marks.mark(graded.key(), Some(&criterion.id));
    let mut deductions = Vec::new();
    for deduction in context.marks.deductions(assignment) {
        if deduction.criterion != criterion.id {
            continue;
        }
        let in_rubric = assignment
            .deductions
            .iter()
            .find(|each| each.criterion == criterion.id && each.id == deduction.id);
        deductions.push(context!(
            id => deduction.id.clone(),
            points => deduction.points.to_string(),
            comment => deduction.comment.clone(),
            is_given => mark.is_some_and(|mark| mark.deductions.contains(&deduction.id)),
            student_count => context.marks.marks_with(&assignment.name, &criterion.id, &deduction.id).count(),
            removal => match in_rubric {
                None => Some("Remove it from everyone"),
                Some(written) if *written != deduction => Some("Go back to the rubric's"),
                Some(_) => None,
            },
        ));
    }
    let is_offered = |id: &&String| {
        let offered = context.marks.deductions(assignment);
        offered
            .iter()
            .any(|each| each.criterion == criterion.id && each.id == **id)
    };
    let given = mark.iter().flat_map(|mark| &mark.deductions);
    let withdrawn = Vec::from_iter(given.filter(|id| !is_offered(id)).cloned());
    let is_flagged = graded
        .flags
        .iter()
        .any(|flag| flag.criterion.as_ref() == Some(&criterion.id));
    context!(mark => describe_mark(mark), deductions, withdrawn, is_flagged, tab => best_tab(graded, criterion))
}

fn describe_mark(mark: Option<&Mark>) -> Value {
    let mark = mark.cloned().unwrap_or_default();
    context!(
        score => mark.describe_score(),
        points => mark.points.map(|points| points.to_string()).unwrap_or_default(),
        comment => mark.comment.unwrap_or_default(),
        due => mark.due.unwrap_or_default(),
        by => mark.by,
        comment_by => mark.comment_by,
    )
}

/// Describes the open flags, and then those that are decided.
fn flags(context: &PageContext<'_>, graded: &GradedSubmission) -> Vec<Value> {
    let describe = |flags: &[Flag], is_open: bool| {
        let mut described = Vec::new();
        for (text, criteria) in attention::criteria_by_flag_text(flags) {
            let decision = context
                .marks
                .about(graded.key())
                .filter_map(Record::as_decision)
                .find(|decision| decision.flag == text && graded.is_same_work(&decision.work));
            described.push(context!(
                text,
                criteria,
                is_open,
                places => Serde(flag_lines::places(text, &graded.sheet)),
                can_be_decided => adjust::can_be_decided(text),
                decision => Serde(decision),
            ));
        }
        described
    };
    [
        describe(&graded.flags, true),
        describe(&graded.decided_flags, false),
    ]
    .concat()
}

/// Describes each comment on lines with its text as it was typed, which is what an edit replaces.
fn line_comments(context: &PageContext<'_>, graded: &GradedSubmission) -> Vec<Value> {
    let records = context.marks.about(graded.key());
    let describe = |saved: &SavedLineComment| {
        let shown = lines::place(saved, &graded.sheet);
        context!(place => shown.place(), shown => Serde(shown), typed => saved.comment.clone(), by => saved.by.clone())
    };
    records
        .filter_map(Record::as_line_comment)
        .map(describe)
        .collect()
}
