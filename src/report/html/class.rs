//! Works out the values that `class.html` shows.

use minijinja::context;
use minijinja::value::Serde;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::render_template;
use crate::model::points::Points;
use crate::model::results::{
    Assignment, CriterionResult, GradedSubmission, PicturePair, Results, Status,
};
use crate::report::{attention, feedback, mean_score, provenance};
use crate::support::text;

const MAX_COMMON_MISTAKES: usize = 25;
const HISTOGRAM_BINS: usize = 10;

/// The characters that are percent-encoded in a link to a page.
const ENCODED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// Returns the staff's report on the whole class. `page_paths` has the path of each submission's
/// page from the report's folder.
pub fn class_report(results: &Results, page_paths: &[String]) -> String {
    let sections: Vec<Value> = results
        .assignments
        .iter()
        .map(|assignment| assignment_section(results, assignment, page_paths))
        .collect();
    render_template("class.html", context!(sections => Serde(sections)))
}

fn assignment_section(results: &Results, assignment: &Assignment, page_paths: &[String]) -> Value {
    let mut class = Vec::new();
    let mut class_paths = Vec::new();
    for (graded, page_path) in results.submissions.iter().zip(page_paths) {
        if graded.sheet.assignment == assignment.name {
            class.push(graded);
            class_paths.push(page_path);
        }
    }
    // A stale result may have other criteria and another maximum, so it is in no statistic.
    let mut current = class.clone();
    current.retain(|graded| graded.sheet.stale.is_none());
    let criteria = rubric_criteria(&current);
    let student_rows: Vec<Value> = class
        .iter()
        .zip(class_paths)
        .map(|(graded, page_path)| student_row(graded, criteria, page_path))
        .collect();
    let sheets = || current.iter().map(|graded| &graded.sheet);
    let max = sheets().next().map_or(Points::ZERO, |sheet| sheet.max);
    let mut scores: Vec<Points> = sheets().filter_map(|sheet| sheet.score).collect();
    let not_final = class
        .iter()
        .filter(|graded| graded.sheet.final_score().is_none());
    scores.sort();
    let mut mistakes = attention::common_mistakes(&class);
    mistakes.truncate(MAX_COMMON_MISTAKES);
    json!({
        "assignment": assignment,
        "provenance": provenance(results, &assignment.name),
        "max": max,
        "mean": mean_score(&current),
        "median": median(&scores),
        "not_final": not_final.count(),
        "bins": histogram(&scores, max),
        "rates": pass_rates(&current),
        "concerns": attention::concerns(&class),
        "mistakes": mistakes,
        "students": student_rows,
        "galleries": galleries(&class, criteria),
    })
}

fn student_row(graded: &GradedSubmission, criteria: &[CriterionResult], page_path: &str) -> Value {
    let sheet = &graded.sheet;
    let marks: Vec<Value> = criteria
        .iter()
        .map(|column| match find_criterion(graded, &column.id) {
            Some(own) => json!({ "score": own.score, "status": own.status }),
            None => json!({ "score": null, "status": Status::Ungraded }),
        })
        .collect();
    json!({
        "name": text::one_line(&sheet.student),
        "link": utf8_percent_encode(page_path, ENCODED_IN_LINKS).to_string(),
        "score": sheet.score,
        "pending": sheet.pending,
        "marks": marks,
        "remarks": remarks(graded),
    })
}

fn remarks(graded: &GradedSubmission) -> String {
    let sheet = &graded.sheet;
    let mut remarks = Vec::new();
    if sheet.score.is_none() {
        remarks.push("not graded".to_owned());
    }
    if sheet.stale.is_some() {
        remarks.push(format!("stale, out of {}", sheet.max));
    }
    remarks.extend(feedback::compile_summary(sheet));
    if let Some(cap) = &sheet.cap {
        remarks.push(format!("capped at {}", cap.max));
    }
    if sheet.late.is_some() {
        remarks.push("late".to_owned());
    }
    if sheet.marked.is_some() {
        remarks.push("total set by a person".to_owned());
    }
    if !graded.flags.is_empty() {
        remarks.push(text::count(graded.flags.len(), "flag"));
    }
    remarks.join(", ")
}

fn median(sorted_scores: &[Points]) -> Option<Points> {
    let upper_middle = *sorted_scores.get(sorted_scores.len() / 2)?;
    let lower_middle = sorted_scores[(sorted_scores.len() - 1) / 2];
    Some((lower_middle + upper_middle).share(1, 2))
}

/// Counts the scores in bins of equal width. The last bin also takes the maximum and extra credit.
fn histogram(scores: &[Points], max: Points) -> Vec<Value> {
    let mut counts = [0_usize; HISTOGRAM_BINS];
    for score in scores {
        let bin = score.hundredths() * HISTOGRAM_BINS as i64 / max.hundredths().max(1);
        counts[(bin as usize).min(HISTOGRAM_BINS - 1)] += 1;
    }
    let highest_count = counts.into_iter().fold(1, usize::max);
    let mut bins = Vec::new();
    for (bin, count) in counts.into_iter().enumerate() {
        bins.push(json!({
            "from": max.share(bin as i128, HISTOGRAM_BINS as i128),
            "count": count,
            "height": 100 * count / highest_count,
        }));
    }
    bins
}

/// Returns the first submission's criteria, whose ids, titles and maximums stand for the rubric's.
fn rubric_criteria<'a>(class: &[&'a GradedSubmission]) -> &'a [CriterionResult] {
    class.first().map_or(&[], |graded| &graded.sheet.criteria)
}

/// Returns, for each criterion, how many of the students who have a score for it passed it.
fn pass_rates(class: &[&GradedSubmission]) -> Vec<Value> {
    let mut rates = Vec::new();
    for (index, criterion) in rubric_criteria(class).iter().enumerate() {
        let scored: Vec<&CriterionResult> = class
            .iter()
            .filter_map(|graded| graded.sheet.criteria.get(index))
            .filter(|result| result.score.is_some())
            .collect();
        let passed = scored
            .iter()
            .filter(|result| result.status == Status::Passed)
            .count();
        rates.push(json!({
            "id": criterion.id,
            "title": criterion.title,
            "max": criterion.max,
            "passed": passed,
            "scored": scored.len(),
            "percent": 100 * passed / scored.len().max(1),
        }));
    }
    rates
}

/// Returns a gallery for each criterion that has drawings. It holds the reference's first picture
/// and every student's, with the wrong ones first.
fn galleries(class: &[&GradedSubmission], criteria: &[CriterionResult]) -> Vec<Value> {
    let mut galleries = Vec::new();
    for criterion in criteria {
        let mut drawings: Vec<(usize, &PicturePair)> = class
            .iter()
            .enumerate()
            .filter_map(|(student, graded)| Some((student, first_picture(graded, &criterion.id)?)))
            .collect();
        drawings.sort_by_key(|(_, pair)| pair.right);
        if let Some((_, first)) = drawings.first() {
            galleries.push(json!({
                "title": feedback::criterion_heading(criterion),
                "expected": first.expected,
                "drawings": drawings,
            }));
        }
    }
    galleries
}

fn find_criterion<'a>(graded: &'a GradedSubmission, id: &str) -> Option<&'a CriterionResult> {
    graded.sheet.criteria.iter().find(|found| found.id == id)
}

fn first_picture<'a>(graded: &'a GradedSubmission, criterion_id: &str) -> Option<&'a PicturePair> {
    let checks = &find_criterion(graded, criterion_id)?.checks;
    checks.iter().find_map(|check| check.pictures.first())
}
