//! Writes workflow commands for GitHub Actions.

use super::{FolderLookup, RepositoryLine, criterion_feedback, has_failed, line_to_annotate};
use crate::model::results::{GradedSubmission, Results, ScoreSheet};
use crate::report::{feedback, total_with_base_score, without_styles};
use crate::support::text;

/// GitHub shows this many annotations of one level for each step.
const MAX_ANNOTATIONS: usize = 10;
/// GitHub cuts a message at 4096 characters.
const MAX_MESSAGE_CHARS: usize = 3500;

/// Returns a log group for each submission, and then an annotation for each failure.
///
/// Commands are switched off around the feedback until `stop_token` appears, so it must be one that
/// no submission could have guessed.
pub fn render(results: &Results, folders: FolderLookup<'_>, stop_token: &str) -> String {
    let mut out = String::new();
    let mut annotations = Vec::new();
    for graded in &results.submissions {
        out += &log_group(graded, stop_token);
        let title_prefix = if results.submissions.len() > 1 {
            format!("{}: ", text::one_line(&graded.sheet.student))
        } else {
            String::new()
        };
        annotations.extend(failure_annotations(&graded.sheet, &title_prefix, folders));
    }
    fit_within_limit(&mut annotations);
    out.extend(annotations.iter().map(Annotation::to_command));
    out
}

fn log_group(graded: &GradedSubmission, stop_token: &str) -> String {
    let sheet = &graded.sheet;
    let heading = escape_message(&format!(
        "{}/{}: {}",
        sheet.assignment,
        text::one_line(&sheet.student),
        total_with_base_score(graded)
    ));
    let log = without_commands(&without_styles(&feedback::body(sheet, None)));
    format!(
        "::group::{heading}\n\
         ::stop-commands::{stop_token}\n{log}::{stop_token}::\n\
         ::endgroup::\n"
    )
}

struct Annotation {
    line: Option<RepositoryLine>,
    title: String,
    message: String,
}

impl Annotation {
    fn to_command(&self) -> String {
        let location = match &self.line {
            Some(line) => format!("file={},line={},", escape_property(&line.path), line.number),
            None => String::new(),
        };
        let title = escape_property(&self.title);
        let message = escape_message(&text::clip(&self.message, MAX_MESSAGE_CHARS));
        format!("::error {location}title={title}::{message}\n")
    }
}

fn failure_annotations(
    sheet: &ScoreSheet,
    title_prefix: &str,
    folders: FolderLookup<'_>,
) -> Vec<Annotation> {
    let mut annotations = Vec::new();
    if let Some(ungraded) = sheet.why_ungraded() {
        annotations.push(Annotation {
            line: None,
            title: format!("{title_prefix}Not graded"),
            message: ungraded.cause.clone(),
        });
    }
    for criterion in &sheet.criteria {
        if has_failed(criterion) {
            let heading = feedback::criterion_heading(criterion);
            let points = feedback::criterion_points(criterion);
            annotations.push(Annotation {
                line: line_to_annotate(sheet, criterion, folders),
                title: format!("{title_prefix}{heading} ({points})"),
                message: criterion_feedback(sheet, criterion),
            });
        }
    }
    annotations
}

/// Replaces the annotations that GitHub would not show with one that lists their titles.
fn fit_within_limit(annotations: &mut Vec<Annotation>) {
    if annotations.len() <= MAX_ANNOTATIONS {
        return;
    }
    let titles: Vec<String> = annotations
        .drain(MAX_ANNOTATIONS - 1..)
        .map(|annotation| annotation.title)
        .collect();
    annotations.push(Annotation {
        line: None,
        title: format!("{} more, in the job's summary", titles.len()),
        message: titles.join("\n"),
    });
}

/// Returns the step's outputs. With several submissions, they describe the one that scored lowest.
pub fn outputs(results: &Results) -> String {
    let lowest = results
        .submissions
        .iter()
        .map(|graded| &graded.sheet)
        .min_by_key(|sheet| sheet.score);
    let score = lowest
        .and_then(|sheet| sheet.score)
        .map(|score| score.to_string())
        .unwrap_or_default();
    let max = lowest
        .map(|sheet| sheet.max.to_string())
        .unwrap_or_default();
    let count = results.submissions.len();
    format!("score={score}\nmax={max}\ncount={count}\n")
}

/// Breaks up whatever GitHub's runner would take for a command, which is `::` after any
/// indentation, and `##[` anywhere.
pub fn without_commands(text: &str) -> String {
    let mut out = String::new();
    for line in text.replace("##[", "## [").split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            out += &line.replacen("::", ": :", 1);
        } else {
            out += line;
        }
    }
    out
}

fn escape_message(text: &str) -> String {
    text.replace("##[", "## [")
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Returns the same JSON value, written so that a workflow's log finds no command in it.
pub fn json_without_commands(json: &str) -> String {
    json.replace("##[", "##\\u005b")
}

/// Returns the same XML document, written so that a workflow's log finds no command in it.
pub fn xml_without_commands(xml: &str) -> String {
    xml.replace("##[", "##&#91;")
        .replace(" ::", " &#58;:")
        .replace("\n::", "\n&#58;:")
}
