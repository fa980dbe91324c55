//! Whether classes and members are declared as asked.

use super::{Outcome, Verdict, no_such_class, place};
use crate::model::results::Finding;
use crate::rubric::{Declaration, Rubric};
use crate::submission::project::{DeclaredClass, Project};
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::outline::{Member, MemberKind};

pub fn judge(
    wanted: &Declaration,
    files: &[&SourceFile],
    rubric: &Rubric,
    project: &Project<'_>,
) -> Verdict {
    let in_scope =
        |found: &DeclaredClass<'_>| files.iter().any(|file| std::ptr::eq(*file, found.file));
    let mut findings = Vec::new();
    let classes: Vec<DeclaredClass<'_>> = match &wanted.class {
        None => project.classes().filter(in_scope).collect(),
        Some(name) => match project.class(name).filter(in_scope) {
            Some(found) if found.class.name == *name || !wanted.members.is_empty() => vec![found],
            _ => return Verdict::failed(no_such_class(name, project)),
        },
    };
    let is_excluded = |found: &DeclaredClass<'_>| {
        wanted
            .not_in
            .as_ref()
            .is_some_and(|name| found.class.name.eq_ignore_ascii_case(name))
    };
    let (excluded, classes): (Vec<_>, Vec<_>) = classes.into_iter().partition(is_excluded);

    for parent in &wanted.parents {
        for found in classes.iter().filter(|found| {
            !found
                .class
                .parents
                .iter()
                .any(|have| (wanted.syntax.is_same_parent)(parent, have))
        }) {
            findings.push(
                Finding::new(format!(
                    "`{}` does not extend or implement `{parent}`.",
                    found.class.name
                ))
                .at(place(found.file, found.class.line, 0)),
            );
        }
    }
    for member in &wanted.members {
        let names = rubric.names_for(&member.name);
        let is_right = |have: &Member| {
            names.contains(&have.name.as_str())
                && (wanted.syntax.required_changes)(member, have).is_empty()
        };
        let holding = |among: &[DeclaredClass<'_>]| {
            among
                .iter()
                .position(|found| found.class.members.iter().any(is_right))
        };
        if holding(&classes).is_none() {
            findings.push(match holding(&excluded).map(|index| excluded[index]) {
                Some(found) => Finding::new(format!(
                    "`{member}` is in `{}`, but belongs in a class of its own.",
                    found.class.name
                ))
                .at(found
                    .class
                    .members
                    .iter()
                    .find(|have| is_right(have))
                    .and_then(|have| place(found.file, have.line, 0))),
                None => not_declared(member, &names, &classes, wanted),
            });
        }
    }
    let of = (wanted.members.len() + wanted.parents.len()).max(1);
    Verdict {
        outcome: Outcome::Judged {
            right: of - findings.len(),
            of,
        },
        findings,
        ..Verdict::default()
    }
}

fn not_declared(
    wanted: &Member,
    names: &[&str],
    classes: &[DeclaredClass<'_>],
    declaration: &Declaration,
) -> Finding {
    let is_field = |member: &Member| member.kind == MemberKind::Field;
    let alike: Vec<(&SourceFile, &Member)> = classes
        .iter()
        .flat_map(|found| {
            found
                .class
                .members
                .iter()
                .map(move |member| (found.file, member))
        })
        .filter(|(_, have)| is_field(have) == is_field(wanted))
        .collect();
    let namesakes = alike
        .iter()
        .filter(|(_, have)| names.contains(&have.name.as_str()));
    if let Some((file, have)) =
        namesakes.min_by_key(|(_, have)| (declaration.syntax.required_changes)(wanted, have).len())
    {
        let advice = format!(
            "It must {}.",
            text::list((declaration.syntax.required_changes)(wanted, have), "and")
        );
        return Finding::new(format!("Wanted `{wanted}`, but found `{have}`."))
            .at(place(file, have.line, 0))
            .advising(Some(advice));
    }
    // A member that the rubric also asks for is no misspelling of this one.
    let spare = || {
        alike.iter().filter(|(_, have)| {
            !declaration
                .members
                .iter()
                .any(|other| other.name == have.name)
        })
    };
    let misspelt = text::nearest(&wanted.name, spare().map(|(_, have)| have.name.as_str()));
    let near = spare()
        .find(|(_, have)| Some(have.name.as_str()) == misspelt)
        .or_else(|| {
            spare().find(|(_, have)| is_field(wanted) && have.type_name == wanted.type_name)
        });
    let advice = near.map(|(_, have)| {
        format!(
            "If `{}` is meant to be it, rename it `{}`: spelling and capital letters must match.",
            have.name, wanted.name
        )
    });
    let owner = declaration
        .class
        .as_ref()
        .map_or("No class declares".to_owned(), |class| {
            format!("`{class}` does not declare")
        });
    Finding::new(format!("{owner} `{wanted}`."))
        .at(near.and_then(|(file, have)| place(file, have.line, 0)))
        .advising(advice)
}
