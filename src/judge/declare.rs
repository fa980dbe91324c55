//! Judges whether classes and members are declared as asked.

use super::ancestry::{Descent, descent};
use super::{Outcome, Verdict, no_such_class, quote_line};
use crate::model::results::Finding;
use crate::rubric::{Declaration, Rubric};
use crate::submission::project::{DeclaredClass, Project};
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::outline::Member;

pub fn judge(
    check: &Declaration,
    files: &[&SourceFile],
    rubric: &Rubric,
    project: &Project<'_>,
) -> Verdict {
    let is_in_scope =
        |found: &DeclaredClass<'_>| files.iter().any(|file| std::ptr::eq(*file, found.file));
    let modules = modules_asked_about(check, files, project);
    let classes: Vec<DeclaredClass<'_>> = match &check.class {
        None => project.classes().filter(is_in_scope).collect(),
        Some(_) if !modules.is_empty() => Vec::new(),
        Some(name) => match project.class(name).filter(is_in_scope) {
            // The letter case of a class's name is forgiven only where the check is about members.
            Some(found) if found.class.name == *name || !check.members.is_empty() => vec![found],
            _ => return Verdict::failed(no_such_class(name, project)),
        },
    };
    let (excluded, allowed): (Vec<_>, Vec<_>) = classes.into_iter().partition(|found| {
        let excluded_name = check.not_in.as_ref();
        excluded_name.is_some_and(|name| found.class.name.eq_ignore_ascii_case(name))
    });

    let Verdict {
        mut findings,
        flags,
        ..
    } = judge_parents(check, &allowed, project);
    for member in &check.members {
        let wanted = WantedMember {
            member,
            names: rubric.names_for(&member.name),
            check,
        };
        // Among modules, what takes no object belongs outside all classes, unless one is named.
        let is_outside_classes = !modules.is_empty() && member.is_static;
        let candidates: Vec<DeclaredMember<'_>> = if is_outside_classes {
            modules
                .iter()
                .flat_map(|file| members_of_module(file))
                .collect()
        } else {
            members_of(&allowed).collect()
        };
        if wanted.find_in(candidates.iter().copied()).is_none() {
            findings.push(match wanted.find_in(members_of(&excluded)) {
                Some(found) => wanted.explain_wrong_class(found),
                None => wanted.explain_absence(candidates, is_outside_classes),
            });
        }
    }
    // Where a doubt about a parent is all that stands in the way, a person decides.
    if !flags.is_empty() && findings.is_empty() {
        let message =
            "The grader cannot see all that this class inherits, so a person will mark it.";
        return Verdict {
            flags,
            ..Verdict::pending(Finding::new(message))
        };
    }
    let asked_for = (check.members.len() + check.parents.len()).max(1);
    let outcome = Outcome::Judged {
        right: asked_for - findings.len(),
        of: asked_for,
    };
    Verdict {
        findings,
        flags,
        ..Verdict::with_outcome(outcome)
    }
}

/// Returns the files whose own functions and variables count. A check may name one as its `class`.
fn modules_asked_about<'a>(
    check: &Declaration,
    files: &[&'a SourceFile],
    project: &Project<'_>,
) -> Vec<&'a SourceFile> {
    let is_asked_about = |module: &String| match &check.class {
        Some(name) => name == module && !check.members.is_empty() && project.class(name).is_none(),
        None => true,
    };
    let modules = files
        .iter()
        .filter(|file| file.outline.module.as_ref().is_some_and(is_asked_about));
    modules.copied().collect()
}

/// Gives a finding for each parent that is missing, and a flag for each that may be.
fn judge_parents(
    check: &Declaration,
    classes: &[DeclaredClass<'_>],
    project: &Project<'_>,
) -> Verdict {
    let mut findings = Vec::new();
    let mut flags = Vec::new();
    for wanted in &check.parents {
        for DeclaredClass { file, class, .. } in classes {
            let name = &class.name;
            match descent(class, wanted, check.syntax, project) {
                Descent::Yes => {}
                Descent::No => {
                    let message = format!("`{name}` does not extend or implement `{wanted}`.");
                    findings.push(Finding::new(message).at(quote_line(file, class.line, 0)));
                }
                Descent::DependsOn(ancestor) => flags.push(format!(
                    "`{name}` extends or implements `{wanted}` only if `{ancestor}` does."
                )),
            }
        }
    }
    Verdict {
        flags,
        ..Verdict::failing_for(findings)
    }
}

/// A member that the student declared, with its place.
#[derive(Clone, Copy)]
struct DeclaredMember<'a> {
    file: &'a SourceFile,
    /// The name of its class or its module.
    owner: &'a str,
    member: &'a Member,
}

impl DeclaredMember<'_> {
    fn finding(&self, message: String) -> Finding {
        Finding::new(message).at(quote_line(self.file, self.member.line, 0))
    }
}

fn members_of<'a>(classes: &[DeclaredClass<'a>]) -> impl Iterator<Item = DeclaredMember<'a>> {
    classes.iter().flat_map(|&owner| {
        let members = owner.class.members.iter();
        members.map(move |member| DeclaredMember {
            file: owner.file,
            owner: &owner.class.name,
            member,
        })
    })
}

fn members_of_module(file: &SourceFile) -> impl Iterator<Item = DeclaredMember<'_>> {
    let members = file.outline.definitions.members.iter();
    members.map(move |member| DeclaredMember {
        file,
        owner: file.name(),
        member,
    })
}

/// One of the members that a check asks for.
struct WantedMember<'a> {
    member: &'a Member,
    /// Its name and the other accepted spellings.
    names: Vec<&'a str>,
    check: &'a Declaration,
}

impl WantedMember<'_> {
    fn find_in<'a>(
        &self,
        mut members: impl Iterator<Item = DeclaredMember<'a>>,
    ) -> Option<DeclaredMember<'a>> {
        members.find(|found| {
            self.accepts_name_of(found.member) && self.required_changes(found.member).is_empty()
        })
    }

    fn accepts_name_of(&self, found: &Member) -> bool {
        self.names.contains(&found.name.as_str())
    }

    fn required_changes(&self, found: &Member) -> Vec<String> {
        (self.check.syntax.required_changes)(self.member, found)
    }

    fn explain_wrong_class(&self, found: DeclaredMember<'_>) -> Finding {
        found.finding(format!(
            "`{}` is in `{}`, but belongs in a class of its own.",
            self.member, found.owner
        ))
    }

    /// Says that none of `candidates` is the member, and points to what comes closest.
    fn explain_absence(
        &self,
        mut candidates: Vec<DeclaredMember<'_>>,
        is_outside_classes: bool,
    ) -> Finding {
        let wanted = self.member;
        candidates.retain(|found| found.member.is_field() == wanted.is_field());
        let closest_of_same_name = candidates
            .iter()
            .filter(|found| self.accepts_name_of(found.member))
            .min_by_key(|found| self.required_changes(found.member).len());
        if let Some(found) = closest_of_same_name {
            let changes = text::list(self.required_changes(found.member), "and");
            return found
                .finding(format!("Wanted `{wanted}`, but found `{}`.", found.member))
                .advising(Some(format!("It must {changes}.")));
        }
        let message = match &self.check.class {
            Some(class) => format!("`{class}` does not declare `{wanted}`."),
            None if is_outside_classes => {
                format!("There is no `{wanted}` at the top level of a file.")
            }
            None => format!("No class declares `{wanted}`."),
        };
        let Some(misnamed) = self.find_misnamed(candidates) else {
            return Finding::new(message);
        };
        misnamed.finding(message).advising(Some(format!(
            "If `{}` is meant to be it, rename it `{}`: spelling and capital letters must match.",
            misnamed.member.name, wanted.name
        )))
    }

    /// Returns the candidate with almost the wanted name or, for a field, one of the wanted type.
    fn find_misnamed<'a>(
        &self,
        mut candidates: Vec<DeclaredMember<'a>>,
    ) -> Option<DeclaredMember<'a>> {
        let wanted = self.member;
        // A member that the rubric also asks for is no misspelling of this one.
        candidates.retain(|found| {
            let mut asked_for = self.check.members.iter();
            !asked_for.any(|other| other.name == found.member.name)
        });
        // Nor is one of another type, or with another number of parameters.
        candidates.retain(|found| {
            let types = [&found.member.type_name, &wanted.type_name];
            let is_of_its_type = types[0] == types[1] || types.iter().any(|name| name.is_empty());
            is_of_its_type && found.member.parameters.len() == wanted.parameters.len()
        });
        let names = candidates.iter().map(|found| found.member.name.as_str());
        let nearest_name = text::nearest(&wanted.name, names);
        candidates.into_iter().find(|found| match nearest_name {
            Some(name) => found.member.name == name,
            None => {
                wanted.is_field()
                    && !wanted.type_name.is_empty()
                    && found.member.type_name == wanted.type_name
            }
        })
    }
}
