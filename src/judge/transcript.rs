//! Every case of a check in full, for the staff to settle an appeal by.

use super::behaviour::{self, Reading, Trial};
use crate::model::observation::Ending;
use crate::model::results::{Block, Finding};
use crate::rubric::{Behaviour, Case, Expect, Style};
use crate::submission::project::{FileSet, Project};
use crate::support::text;

pub fn of(
    check: &Behaviour,
    reading: &Reading,
    project: &Project<'_>,
    unit: &FileSet,
) -> Vec<Finding> {
    let finding = |((case, trial), number): ((&Case, &Option<Trial>), usize)| {
        let fault = trial
            .as_ref()
            .and_then(|trial| behaviour::explain(check, case, reading.shift, trial, project, unit));
        let outcome = match (trial, &fault) {
            (None, _) => "not tried, because an earlier case was stopped at a limit".to_owned(),
            (_, Some(fault)) => format!("WRONG. {}", fault.message),
            (_, None) => "right".to_owned(),
        };
        let script = check.shifted_script(case, reading.shift);
        let statements: Vec<&str> = script
            .statements
            .iter()
            .map(|statement| statement.text.as_str())
            .collect();
        let expected = match &case.expect {
            Some(Expect::Text(text)) => text.clone(),
            Some(Expect::Value(value)) => check.show_value(value),
            Some(Expect::Throws(name)) => format!("throws {name}"),
            None => String::new(),
        };
        let mut blocks = vec![
            ("Case", case.name.clone().unwrap_or_default()),
            (
                "Arguments",
                case.args.as_deref().unwrap_or_default().join(" "),
            ),
            (project.language.title(), statements.join("; ")),
            ("Input", case.input.clone()),
        ];
        blocks.extend(
            case.files
                .iter()
                .map(|(name, text)| (name.as_str(), text.clone()))
                .chain([("Expected", expected)]),
        );
        if let Some(Trial { seen, .. }) = trial {
            let answer = match (&check.style, &seen.ending) {
                (Style::Run(run), _) if run.output_file.is_some() => {
                    behaviour::output(run, case, seen)
                }
                (_, Ending::Returned(value)) => Some(check.show_value(value)),
                _ => None,
            };
            blocks.extend([
                ("Got", answer.unwrap_or_default()),
                ("Printed", text::from_output(&seen.stdout)),
                ("Stderr", text::from_output(&seen.stderr)),
            ]);
        }
        let block = |(label, text): (&str, String)| Block {
            label: text::one_line(label),
            text: text::printable(text.trim_end_matches('\n')),
        };
        Finding {
            given: blocks
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(block)
                .collect(),
            ..Finding::new(format!(
                "Case {number}{}: {outcome}",
                if case.hidden { " (hidden)" } else { "" }
            ))
            .at(fault.and_then(|fault| fault.place))
        }
    };
    check
        .cases
        .iter()
        .zip(&reading.trials)
        .zip(1..)
        .map(finding)
        .collect()
}
