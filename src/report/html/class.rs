//! Works out the values that a page about a class shows.

use minijinja::context;
use minijinja::value::Serde;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::render_template;
use crate::model::points::Points;
use crate::model::results::{
    Assignment, CriterionResult, GradedSubmission, PicturePair, Results, Status,
};
use crate::report::attention::{self, CommonMistake};
use crate::report::{feedback, identical, mean_score, provenance};
use crate::support::text;

const MAX_COMMON_MISTAKES: usize = 25;
const HISTOGRAM_BINS: usize = 10;

/// The characters that are percent-encoded in a link to a page.
const ENCODED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// What a page calls a student, and the address of their work.
#[derive(Serialize)]
pub struct StudentLink {
    pub name: String,
    pub link: String,
}

/// Returns the staff's report on the whole class. `page_paths` has the path of each submission's
/// page from the report's folder.
pub fn class_report(results: &Results, page_paths: &[String]) -> String {
    let mut sections = Vec::new();
    let mut waiting_count = 0;
    for assignment in &results.assignments {
        let mut class = Vec::new();
        let mut links = Vec::new();
        for (graded, page_path) in results.submissions.iter().zip(page_paths) {
            if graded.sheet.assignment == assignment.name {
                class.push(graded);
                links.push(StudentLink {
                    name: text::one_line(&graded.sheet.student),
                    link: utf8_percent_encode(page_path, ENCODED_IN_LINKS).to_string(),
                });
            }
        }
        let (waiting, late): (Vec<_>, Vec<_>) = attention::concerns(&class)
            .into_iter()
            .partition(|concern| concern.reason.needs_a_person());
        waiting_count += waiting
            .iter()
            .map(|concern| concern.students.len())
            .sum::<usize>();
        let mut section = describe_class(results, assignment, &class, &links);
        section["waiting"] = json!(waiting);
        section["late"] = json!(late);
        section["mistakes"] = json!(commonest_mistakes(&class));
        sections.push(section);
    }
    render_template(
        "class.html",
        context!(sections => Serde(sections), waiting_count),
    )
}

pub fn commonest_mistakes<'a>(class: &[&'a GradedSubmission]) -> Vec<CommonMistake<'a>> {
    let mut mistakes = attention::common_mistakes(class);
    mistakes.truncate(MAX_COMMON_MISTAKES);
    mistakes
}

/// Returns what the parts in `class_parts.html` take as `section`. `links` is in the class's order.
pub fn describe_class(
    results: &Results,
    assignment: &Assignment,
    class: &[&GradedSubmission],
    links: &[StudentLink],
) -> Value {
    // A stale result may have other criteria and another maximum, so it is in no statistic.
    let mut current = class.to_vec();
    current.retain(|graded| graded.sheet.stale.is_none());
    let criteria = rubric_criteria(&current);
    let student_rows: Vec<Value> = class
        .iter()
        .zip(links)
        .map(|(graded, link)| student_row(graded, criteria, link))
        .collect();
    let sheets = || current.iter().map(|graded| &graded.sheet);
    let max = sheets().next().map_or(Points::ZERO, |sheet| sheet.max);
    let mut scores: Vec<Points> = sheets().filter_map(|sheet| sheet.score).collect();
    let not_final = class
        .iter()
        .filter(|graded| graded.sheet.final_score().is_none());
    scores.sort();
    json!({
        "assignment": assignment,
        "provenance": provenance(results, &assignment.name),
        "max": max,
        "mean": mean_score(&current),
        "median": median(&scores),
        "not_final": not_final.count(),
        "bins": histogram(&scores, max),
        "rates": pass_rates(&current),
        "students": student_rows,
        "galleries": galleries(class, criteria),
    "identical": identical::groups(assignment, class),
    })
}

fn student_row(
    graded: &GradedSubmission,
    criteria: &[CriterionResult],
    link: &StudentLink,
) -> Value {
    let sheet = &graded.sheet;
    let marks: Vec<Value> = criteria
        .iter()
        .map(|column| match sheet.criterion(&column.id) {
            Some(own) if own.extra && own.score.is_some() && own.has_lost() => {
                json!({ "score": own.score, "status": "unearned" })
            }
            Some(own) => json!({ "score": own.score, "status": own.status }),
            None => json!({ "score": null, "status": Status::Ungraded }),
        })
        .collect();
    json!({
        "name": link.name,
        "link": link.link,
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
    if sheet.pending > Points::ZERO {
        remarks.push("pending".to_owned());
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
        remarks.push("flagged".to_owned());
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
                "id": criterion.id,
                "title": feedback::criterion_heading(criterion),
                "expected": first.expected,
                "drawings": drawings,
            }));
        }
    }
    galleries
}

fn first_picture<'a>(graded: &'a GradedSubmission, criterion_id: &str) -> Option<&'a PicturePair> {
    let checks = &graded.sheet.criterion(criterion_id)?.checks;
    checks.iter().find_map(|check| check.pictures.first())
}
