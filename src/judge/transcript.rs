//! Shows every case of a check in full, hidden ones too, for the staff to settle an appeal by.

use super::TestedCode;
use super::behaviour::{CaseResult, IndexBaseAttempt, explain_failure};
use crate::model::index_shift::IndexShift;
use crate::model::observation::Ending;
use crate::model::results::{Finding, LabelledText};
use crate::rubric::{Answer, Behaviour, Case, PreparedBehaviour, PreparedCase};
use crate::support::{binary, text};

/// Returns one finding for each case.
pub fn of(
    check: &PreparedBehaviour,
    attempt: &IndexBaseAttempt,
    code: TestedCode<'_>,
) -> Vec<Finding> {
    let rules = &check.rules;
    let shift = attempt.index_shift;
    let mut findings = Vec::new();
    for (prepared, result) in check.cases.iter().zip(&attempt.results) {
        let failure = result
            .as_ref()
            .and_then(|result| explain_failure(rules, prepared, shift, result, code));
        let outcome = match (result, &failure) {
            (None, _) => "not tried, because an earlier case was stopped at a limit".to_owned(),
            (_, Some(failure)) => format!("WRONG. {}", failure.message),
            (_, None) => "right".to_owned(),
        };
        let number = findings.len() + 1;
        let secrecy = if prepared.case.hidden {
            " (hidden)"
        } else {
            ""
        };
        let mut finding = Finding::new(format!("Case {number}{secrecy}: {outcome}"));
        finding.given = case_blocks(rules, prepared, shift, code.project.language.title());
        if let Some(result) = result {
            finding
                .given
                .extend(result_blocks(rules, &prepared.case, result));
        }
        findings.push(finding.at(failure.and_then(|failure| failure.place)));
    }
    findings
}

fn case_blocks(
    rules: &Behaviour,
    prepared: &PreparedCase,
    index_shift: IndexShift,
    language: &str,
) -> Vec<LabelledText> {
    let case = &prepared.case;
    let script = rules.shifted_script(case, index_shift);
    let statements: Vec<&str> = script
        .statements
        .iter()
        .map(|statement| statement.text.as_str())
        .collect();
    let expected = match &prepared.answer {
        Answer::Text(text) => text.clone(),
        Answer::Bytes(bytes) => binary::show(bytes),
        Answer::Value(value) => rules.show_value(value),
        Answer::Throws(name) => format!("throws {name}"),
        Answer::LeftToChecker => String::new(),
    };
    let mut labelled = vec![
        ("Case", case.name.clone().unwrap_or_default()),
        (
            "Arguments",
            case.args.as_deref().unwrap_or_default().join(" "),
        ),
        (language, statements.join("; ")),
        ("Input", binary::show(&case.input)),
    ];
    for (name, content) in &case.files {
        labelled.push((name, binary::show(content)));
    }
    labelled.push(("Expected", expected));
    blocks(labelled)
}

fn result_blocks(rules: &Behaviour, case: &Case, result: &CaseResult) -> Vec<LabelledText> {
    let observation = &result.observation;
    let answer = match &observation.ending {
        _ if rules.output_file().is_some() => result.run(rules, case).output().unwrap_or_default(),
        Ending::Returned(value) => rules.show_value(value),
        _ => String::new(),
    };
    blocks(vec![
        ("Got", answer),
        ("Printed", text::from_output(&observation.stdout)),
        ("Stderr", text::from_output(&observation.stderr)),
    ])
}

/// Makes a block of each text that is not empty, without cutting it short.
fn blocks(labelled: Vec<(&str, String)>) -> Vec<LabelledText> {
    labelled
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| LabelledText {
            label: text::one_line(label),
            text: text::printable(text.trim_end_matches('\n')),
        })
        .collect()
}
