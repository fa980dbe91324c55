//! JUnit XML, as GitLab and Jenkins read it: a suite for each submission and a case for each criterion.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::{Folders, criterion_feedback, has_failed, line_to_annotate};
use crate::model::results::{Results, Status};
use crate::report::{feedback, total};
use crate::support::text;

pub fn render(results: &Results, folders: Folders<'_>) -> String {
    let attribute = |text: &str| escape(text::one_line(text)).into_owned();
    // GitLab and Jenkins take these brackets as an order to attach a file.
    let content = |text: &str| {
        escape(text::printable(text).replace("[[ATTACHMENT", "[ [ATTACHMENT")).into_owned()
    };
    let mut out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned();
    for sheet in results.submissions.iter().map(|graded| &graded.sheet) {
        let suite = attribute(&format!("{}/{}", sheet.assignment, sheet.student));
        // The format has no field for points, so they are in the text, and names stay the same between runs.
        let summary = [format!("Score: {}", total(sheet))]
            .into_iter()
            .chain(feedback::adjustments(sheet))
            .collect::<Vec<_>>()
            .join("\n");
        let mut cases = vec![match sheet.why_ungraded() {
            Some(ungraded) => (
                "Total".to_owned(),
                None,
                "error",
                "not graded".to_owned(),
                ungraded.cause.clone(),
            ),
            None => (
                "Total".to_owned(),
                None,
                "system-out",
                String::new(),
                summary,
            ),
        }];
        for criterion in sheet.criteria.iter().filter(|_| sheet.score.is_some()) {
            let element = match criterion.status {
                Status::Passed => "system-out",
                _ if has_failed(criterion) => "failure",
                _ => "skipped",
            };
            let file = line_to_annotate(sheet, criterion, folders).map(|line| line.path);
            let points = feedback::criterion_points(criterion);
            cases.push((
                feedback::criterion_heading(criterion),
                file,
                element,
                points.clone(),
                format!("{points}\n{}", criterion_feedback(sheet, criterion)),
            ));
        }
        let [failures, errors, skipped] = ["failure", "error", "skipped"]
            .map(|wanted| cases.iter().filter(|case| case.2 == wanted).count());
        let _ = writeln!(
            out,
            r#"  <testsuite name="{suite}" tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}">"#,
            cases.len()
        );
        for (name, file, element, message, text) in cases {
            let file = file
                .map(|file| format!(r#" file="{}""#, attribute(&file)))
                .unwrap_or_default();
            let message = if element == "system-out" {
                String::new()
            } else {
                format!(r#" message="{}""#, attribute(&message))
            };
            let _ = writeln!(
                out,
                r#"    <testcase classname="{suite}" name="{}"{file}>"#,
                attribute(&name)
            );
            let _ = writeln!(
                out,
                "      <{element}{message}>{}</{element}>\n    </testcase>",
                content(text.trim_end())
            );
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}
