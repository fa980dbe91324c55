//! Workflow commands for GitHub Actions.

use std::fmt::Write;

use super::{Folders, base, details, has_failed, path_of, place};
use crate::model::results::Results;
use crate::report::{feedback, plain, total};
use crate::support::text;

/// GitHub shows this many annotations of a level for each step, and cuts a message at 4096 characters.
const MOST_ANNOTATIONS: usize = 10;
const MOST_MESSAGE_CHARS: usize = 3500;

struct Annotation {
    /// Its properties before the title, each ending in a comma.
    place: String,
    title: String,
    message: String,
}

/// `token` must be one that no submission could have guessed.
pub fn render(results: &Results, folders: Folders<'_>, token: &str) -> String {
    let (mut out, mut errors) = (String::new(), Vec::new());
    for graded in &results.submissions {
        let sheet = &graded.sheet;
        let who = if results.submissions.len() > 1 {
            format!("{}: ", text::one_line(&sheet.student))
        } else {
            String::new()
        };
        let was = base(graded)
            .map(|was| format!(" ({was})"))
            .unwrap_or_default();
        let heading = format!(
            "{}/{}: {}{was}",
            sheet.assignment,
            text::one_line(&sheet.student),
            total(sheet)
        );
        let log = defused(&plain(&feedback::body(sheet, None)));
        let _ = writeln!(
            out,
            "::group::{}\n::stop-commands::{token}\n{log}::{token}::\n::endgroup::",
            message(&heading)
        );
        errors.extend(sheet.why_ungraded().map(|ungraded| Annotation {
            place: String::new(),
            title: format!("{who}Not graded"),
            message: ungraded.cause.clone(),
        }));
        for criterion in sheet
            .criteria
            .iter()
            .filter(|criterion| has_failed(criterion))
        {
            let at = place(sheet, criterion).zip(folders(sheet));
            errors.push(Annotation {
                place: at
                    .map(|(place, folder)| {
                        format!(
                            "file={},line={},",
                            property(&path_of(place, folder)),
                            place.line
                        )
                    })
                    .unwrap_or_default(),
                title: format!(
                    "{who}{} ({})",
                    feedback::heading(criterion),
                    feedback::points(criterion)
                ),
                message: details(sheet, criterion),
            });
        }
    }
    if errors.len() > MOST_ANNOTATIONS {
        let rest: Vec<String> = errors
            .drain(MOST_ANNOTATIONS - 1..)
            .map(|error| error.title)
            .collect();
        errors.push(Annotation {
            place: String::new(),
            title: format!("{} more, in the job's summary", rest.len()),
            message: rest.join("\n"),
        });
    }
    for error in errors {
        let _ = writeln!(
            out,
            "::error {}title={}::{}",
            error.place,
            property(&error.title),
            message(&text::clip(&error.message, MOST_MESSAGE_CHARS))
        );
    }
    out
}

/// The step's outputs. Of several submissions, they are the lowest one's.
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
    format!(
        "score={score}\nmax={max}\ncount={}\n",
        results.submissions.len()
    )
}

/// Text in which the runner finds no command: `::` after any indentation, or `##[` anywhere.
pub fn defused(text: &str) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", ": :", 1)
        } else {
            line.to_owned()
        }
    };
    text.replace("##[", "## [")
        .split_inclusive('\n')
        .map(line)
        .collect()
}

fn message(text: &str) -> String {
    text.replace("##[", "## [")
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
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
