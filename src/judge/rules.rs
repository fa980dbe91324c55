//! Rules about what the source uses: forbidden and required constructs, and formulas.

use super::{Verdict, no_such_class, place};

use crate::model::results::Finding;
use crate::rubric::{Formula, Rubric};
use crate::submission::project::Project;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::constructs::Construct;
use crate::syntax::formula::Site;

const MOST_FINDINGS: usize = 5;

pub fn forbid(constructs: &[Construct], flagged: &[Construct], files: &[&SourceFile]) -> Verdict {
    let uses = |constructs: &[Construct]| {
        let mut uses: Vec<(usize, usize, String)> = Vec::new();
        for (index, file) in files.iter().enumerate() {
            uses.extend(constructs.iter().flat_map(|construct| {
                file.syntax()
                    .lines_using(construct, file)
                    .into_iter()
                    .map(move |line| (index, line, construct.to_string()))
            }));
        }
        uses.sort();
        uses.into_iter()
            .take(MOST_FINDINGS)
            .map(|(index, line, name)| (files[index], line, name))
    };
    let findings = uses(constructs).map(|(file, line, name)| {
        Finding::new(format!("This uses {name}, which is not allowed here."))
            .at(place(file, line, 0))
    });
    let flags = uses(flagged)
        .map(|(file, line, name)| format!("{}:{line} uses {name}, at no cost.", file.path))
        .collect();
    Verdict {
        flags,
        ..Verdict::failing_for(findings.collect())
    }
}

pub fn require(
    constructs: &[Construct],
    within: Option<&str>,
    files: &[&SourceFile],
    rubric: &Rubric,
) -> Verdict {
    let is_used = |construct: &Construct| {
        files.iter().any(|file| {
            let lines = file.syntax().lines_using(construct, file);
            within.map_or(!lines.is_empty(), |method| {
                !lines.is_disjoint(&file.lines_reached_from(&rubric.names_for(method)))
            })
        })
    };
    let subject = within.map_or("The code".to_owned(), |method| format!("`{method}`"));
    let missing = constructs.iter().filter(|construct| !is_used(construct));
    Verdict::failing_for(
        missing
            .map(|construct| Finding::new(format!("{subject} does not use {construct}.")))
            .collect(),
    )
}

pub fn formula(
    wanted: &Formula,
    files: &[&SourceFile],
    rubric: &Rubric,
    project: &Project<'_>,
) -> Verdict {
    let Formula {
        method, operators, ..
    } = wanted;
    let Some(owner) = project.class(&wanted.class) else {
        return Verdict::failed(no_such_class(&wanted.class, project));
    };
    let names = rubric.names_for(method);
    let Some(found) = (wanted.trace)(files, &owner.class.name, &names, &wanted.valid) else {
        return Verdict::failed(Finding::new(format!(
            "There is no method `{method}` with a parameter."
        )));
    };
    let at = |site: &Site| place(files[site.file], site.line, 0);
    let missing: Vec<&String> = operators
        .iter()
        .filter(|operator| !found.operators.contains(*operator))
        .collect();
    let all = text::code_list(operators, "and");
    let finding = if let Some(site) = found.branches.first() {
        Finding::new(format!(
            "`{method}` chooses by testing its parameter, where it should calculate with {all}."
        ))
        .at(at(site))
    } else if let Some(site) = found.tables.first() {
        Finding::new(format!(
            "`{method}` looks its parameter up in a table, where it should calculate with {all}."
        ))
        .at(at(site))
    } else if !missing.is_empty() {
        let declaration = owner
            .class
            .members
            .iter()
            .find(|member| names.contains(&member.name.as_str()));
        Finding::new(format!(
            "What `{method}` returns does not come from applying {} to its parameter.",
            text::code_list(&missing, "or")
        ))
        .at(declaration.and_then(|member| place(owner.file, member.line, 0)))
    } else {
        return Verdict::passed();
    };
    let verdict = Verdict::failed(finding);
    if missing.is_empty() {
        let other = if found.branches.is_empty() {
            "a table".to_owned()
        } else {
            text::count(found.branches.len(), "test")
        };
        verdict.flagged(format!(
            "A near miss: `{method}` uses {all}, but with {other} of its parameter."
        ))
    } else if missing.len() < operators.len() {
        verdict.flagged(format!(
            "A near miss: `{method}` calculates without {}.",
            text::code_list(&missing, "or")
        ))
    } else if !owner.file.is_well_formed() {
        verdict.flagged(format!(
            "{} could not be parsed in full, so a formula may have been missed.",
            owner.file.path
        ))
    } else {
        verdict
    }
}
