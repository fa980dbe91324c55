//! The HTML report. Its pages load nothing from the network, and the templates escape every value.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::{attention, feedback, provenance, title, total};
use crate::model::points::Points;
use crate::model::results::{Assignment, Finding, Graded, Results, Sheet, Status};
use crate::support::text;

const MOST_MISTAKES: usize = 25;

/// The characters that are percent-encoded in a link to a page.
const ENCODED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    for (name, source) in [
        ("style.css", include_str!("html/style.css")),
        ("table.js", include_str!("html/table.js")),
        ("parts.html", include_str!("html/parts.html")),
        ("class.html", include_str!("html/class.html")),
        ("student.html", include_str!("html/student.html")),
    ] {
        templates
            .add_template(name, source)
            .expect("the templates are fixed");
    }
    templates.add_filter("prose", prose);
    templates
});

/// Escapes `text`, and sets what is between backticks as code.
fn prose(text: &str) -> Value {
    let pieces: Vec<_> = text.split('`').map(quick_xml::escape::escape).collect();
    if pieces.len().is_multiple_of(2) {
        return text.into();
    }
    let piece = |(index, piece): (usize, &std::borrow::Cow<'_, str>)| {
        if index % 2 == 1 {
            format!("<code>{piece}</code>")
        } else {
            piece.to_string()
        }
    };
    Value::from_safe_string(pieces.iter().enumerate().map(piece).collect())
}

fn render(template: &str, values: Value) -> String {
    TEMPLATES
        .get_template(template)
        .and_then(|template| template.render(values))
        .expect("the templates are fixed")
}

/// `pages` has the path of each submission's page from the report's folder.
pub fn class(results: &Results, pages: &[String]) -> String {
    let section = |assignment: &Assignment| {
        let own = results
            .submissions
            .iter()
            .zip(pages)
            .filter(|(graded, _)| graded.sheet.assignment == assignment.name);
        let (class, pages): (Vec<&Graded>, Vec<&String>) = own.unzip();
        let mut scores: Vec<Points> = class
            .iter()
            .filter_map(|graded| graded.sheet.score)
            .collect();
        scores.sort();
        let mut mistakes = attention::common_mistakes(&class);
        mistakes.truncate(MOST_MISTAKES);
        let max = class
            .first()
            .map_or(Points::ZERO, |graded| graded.sheet.max);
        json!({
            "about": assignment,
            "provenance": provenance(results, &assignment.name),
            "max": max,
            "mean": (!scores.is_empty()).then(|| scores.iter().copied().sum::<Points>().share(1, scores.len() as i128)),
            "median": (!scores.is_empty()).then(|| (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]).share(1, 2)),
            "waiting": class.iter().filter(|graded| graded.sheet.final_score().is_none()).count(),
            "bins": distribution(&scores, max),
            "rates": pass_rates(&class),
            "concerns": attention::concerns(&class),
            "mistakes": mistakes,
            "students": class.iter().zip(pages).map(|(graded, page)| row(graded, page)).collect::<Vec<_>>(),
            "gallery": gallery(&class),
        })
    };
    render(
        "class.html",
        context!(sections => Serde(results.assignments.iter().map(section).collect::<Vec<_>>())),
    )
}

fn row(graded: &Graded, page: &str) -> serde_json::Value {
    let sheet = &graded.sheet;
    let link = utf8_percent_encode(page, ENCODED_IN_LINKS).to_string();
    let marks: Vec<_> = sheet
        .criteria
        .iter()
        .map(|criterion| json!({ "score": criterion.score, "status": criterion.status }))
        .collect();
    let remarks = [
        sheet.score.is_none().then(|| "not graded".to_owned()),
        sheet
            .does_not_compile
            .then(|| "does not compile".to_owned()),
        sheet
            .cap
            .as_ref()
            .map(|cap| format!("capped at {}", cap.max)),
        sheet.late.as_ref().map(|_| "late".to_owned()),
        sheet
            .marked
            .as_ref()
            .map(|_| "total set by a person".to_owned()),
        (!graded.flags.is_empty()).then(|| text::count(graded.flags.len(), "flag")),
    ];
    let remarks: Vec<String> = remarks.into_iter().flatten().collect();
    json!({ "name": text::one_line(&sheet.student), "link": link, "score": sheet.score, "pending": sheet.pending, "marks": marks, "remarks": remarks.join(", ") })
}

/// Ten bands. The last takes in the maximum and extra credit.
fn distribution(scores: &[Points], max: Points) -> Vec<serde_json::Value> {
    let band = |score: &Points| (score.hundredths() * 10 / max.hundredths().max(1)).min(9);
    let counts: Vec<usize> = (0..10)
        .map(|wanted| scores.iter().filter(|score| band(score) == wanted).count())
        .collect();
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    counts.iter().zip(0..).map(|(count, index)| json!({ "from": max.share(index, 10), "count": count, "height": 100 * count / most })).collect()
}

fn pass_rates(class: &[&Graded]) -> Vec<serde_json::Value> {
    let criteria = class
        .first()
        .map_or(&[][..], |graded| &graded.sheet.criteria);
    let rate = |(index, criterion): (usize, &crate::model::results::CriterionResult)| {
        let decided = || {
            class
                .iter()
                .filter_map(|graded| graded.sheet.criteria.get(index))
                .filter(|own| own.score.is_some())
        };
        let (passed, of) = (
            decided().filter(|own| own.status == Status::Passed).count(),
            decided().count(),
        );
        json!({ "id": criterion.id, "title": criterion.title, "max": criterion.max, "passed": passed, "of": of, "percent": 100 * passed / of.max(1) })
    };
    criteria.iter().enumerate().map(rate).collect()
}

/// For each criterion with a drawing, the reference's and everyone's as it opens, wrong ones first.
fn gallery(class: &[&Graded]) -> Vec<serde_json::Value> {
    let criteria = class
        .first()
        .map_or(&[][..], |graded| &graded.sheet.criteria);
    let wall = |(index, criterion): (usize, &crate::model::results::CriterionResult)| {
        let first = |(student, graded): (usize, &&Graded)| {
            Some((
                student,
                graded
                    .sheet
                    .criteria
                    .get(index)?
                    .checks
                    .iter()
                    .flat_map(|check| &check.pictures)
                    .next()?
                    .clone(),
            ))
        };
        let mut drawn: Vec<_> = class.iter().enumerate().filter_map(first).collect();
        drawn.sort_by_key(|(_, pair)| pair.right);
        Some(
            json!({ "title": feedback::heading(criterion), "expected": drawn.first()?.1.expected, "drawn": drawn }),
        )
    };
    criteria.iter().enumerate().filter_map(wall).collect()
}

/// A page that is safe to send: one file, written from the student's sheet alone.
pub fn for_student(results: &Results, sheet: &Sheet) -> String {
    let inline = |(name, png): (&String, &std::sync::Arc<[u8]>)| {
        (
            name.clone(),
            format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)),
        )
    };
    page(
        results,
        sheet,
        sheet.pngs.iter().map(inline).collect(),
        Value::from(()),
    )
}

/// The same with flags and hidden cases, two folders below the report.
pub fn for_staff(results: &Results, graded: &Graded) -> String {
    let mut graded = graded.clone();
    graded.reveal_hidden();
    let pictures = graded
        .sheet
        .pngs
        .keys()
        .map(|name| (name.clone(), format!("../../pictures/{name}")))
        .collect();
    let earlier = graded.earlier.as_deref().map(total);
    page(
        results,
        &graded.sheet,
        pictures,
        context!(flags => Serde(&graded.flags), earlier),
    )
}

fn page(
    results: &Results,
    sheet: &Sheet,
    pictures: BTreeMap<String, String>,
    staff: Value,
) -> String {
    let findings = sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks)
        .flat_map(|check| &check.findings);
    let findings: Vec<&Finding> = sheet
        .compile_errors
        .iter()
        .chain(findings)
        .filter(|finding| finding.place.is_some())
        .collect();
    let listing = |(path, source): (&String, &String)| {
        // The text is cut after each line that has findings.
        let mut pieces: Vec<(String, Vec<&str>)> = Vec::new();
        for (line, number) in source.lines().zip(1_usize..) {
            let is_here = |finding: &&&Finding| {
                finding
                    .place
                    .as_ref()
                    .is_some_and(|place| place.file == *path && place.line == number)
            };
            let mut here: Vec<&str> = findings
                .iter()
                .filter(is_here)
                .map(|finding| finding.message.as_str())
                .collect();
            here.dedup();
            let shown = format!(
                "{number:>4}  {}\n",
                text::printable(&text::clip(line, 1000))
            );
            match pieces
                .last_mut()
                .filter(|(_, said)| said.is_empty() && here.is_empty())
            {
                Some((text, _)) => *text += &shown,
                None => pieces.push((shown, here)),
            }
        }
        json!({ "path": path, "has_findings": pieces.iter().any(|(_, said)| !said.is_empty()), "pieces": pieces })
    };
    let words = |criterion: &crate::model::results::CriterionResult| json!({ "points": feedback::points(criterion), "checks": criterion.checks.iter().map(feedback::check_points).collect::<Vec<_>>() });
    let values = context!(
        sheet => Serde(sheet),
        student => text::one_line(&sheet.student),
        title => title(results, &sheet.assignment),
        total => total(sheet),
        adjustments => feedback::adjustments(sheet),
        words => Serde(sheet.criteria.iter().map(words).collect::<Vec<_>>()),
        files => Serde(sheet.sources.iter().map(listing).collect::<Vec<_>>()),
        pictures => Serde(pictures),
        provenance => provenance(results, &sheet.assignment),
        staff,
    );
    render("student.html", values)
}
