//! Names the declaration that a test wanted, where the test does not compile with a student's code.

use std::collections::BTreeSet;

use super::SuiteRun;
use crate::judge::{no_such_class, quote_line};
use crate::model::results::{Finding, LabelledText};
use crate::model::suite::Misfit;
use crate::rubric::{TestList, WantedMember};
use crate::support::text;
use crate::syntax::constructs::words_in;
use crate::syntax::outline::{Member, Visibility};

const MAX_LINES_SHOWN: usize = 4;

pub fn as_compile_error(misfit: &Misfit) -> Finding {
    with_evidence(
        Finding::new(format!("`{}` does not compile.", misfit.part)),
        misfit,
    )
}

fn with_evidence(mut finding: Finding, misfit: &Misfit) -> Finding {
    for (label, shown) in [
        ("The test has", &misfit.statement),
        ("The compiler says", &misfit.message),
    ] {
        let lines: Vec<String> = shown
            .lines()
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
            .collect();
        finding.given.push(LabelledText {
            label: label.to_owned(),
            text: text::excerpt(&lines.join("\n"), MAX_LINES_SHOWN),
        });
    }
    finding
}

impl SuiteRun<'_> {
    pub(super) fn explain_misfit(
        &self,
        subject: &str,
        misfit: &Misfit,
        list: &TestList,
    ) -> Finding {
        let in_statement: BTreeSet<&str> = words_in(&misfit.statement).collect();
        let in_message: BTreeSet<&str> = words_in(&misfit.message).collect();
        let project = &self.joined.project;
        let is_missing_class = |name: &&String| {
            in_message.contains(name.as_str())
                && project
                    .class(name)
                    .is_none_or(|found| found.class.name != **name)
        };
        if let Some(class) = list
            .members
            .iter()
            .map(|wanted| &wanted.class)
            .find(is_missing_class)
        {
            let message = format!("{subject} needs a class `{class}`, and there is none.");
            return Finding {
                message: text::printable(&message),
                ..no_such_class(class, project)
            };
        }
        // The compiler's own words say best which of several members is meant.
        let mut suspects: Vec<&WantedMember> = list
            .members
            .iter()
            .filter(|wanted| in_statement.contains(wanted.member.name.as_str()))
            .collect();
        suspects.sort_by_key(|wanted| {
            (
                !in_message.contains(wanted.member.name.as_str()),
                !in_message.contains(wanted.class.as_str()),
            )
        });
        let is_named = |wanted: &&WantedMember| {
            in_message.contains(wanted.member.name.as_str()) && wanted.member.name != wanted.class
        };
        if suspects.iter().any(is_named) {
            suspects.retain(is_named);
        }
        let named = suspects
            .into_iter()
            .find_map(|wanted| self.explain_wanted(subject, wanted, list));
        with_evidence(
            named.unwrap_or_else(|| {
                Finding::new(format!("{subject} does not compile with your code."))
            }),
            misfit,
        )
    }

    /// Returns `None` if the student has declared the member as the reference does.
    fn explain_wanted(
        &self,
        subject: &str,
        wanted: &WantedMember,
        list: &TestList,
    ) -> Option<Finding> {
        let project = &self.joined.project;
        let required_changes = project.language.features().declarations?.required_changes;
        let owner = project.class(&wanted.class)?;
        let (class, member) = (&wanted.class, &wanted.member);
        // A test does not mind whether a member is final, or how far beyond the test it is seen.
        let changes_for = |wanted: &Member, found: &Member| {
            let visibility = if found.visibility == Visibility::Private {
                wanted.visibility
            } else {
                found.visibility
            };
            let mut changes = required_changes(
                &Member {
                    visibility,
                    is_final: false,
                    ..wanted.clone()
                },
                found,
            );
            if changes.is_empty() && found.visibility == Visibility::Private {
                changes.push("not be `private`".to_owned());
            }
            changes
        };
        let members = || owner.class.members.iter();
        if members().any(|found| found.name == member.name && changes_for(member, found).is_empty())
        {
            return None;
        }
        // What is right for another use is no misdeclaration of this one.
        let is_spare = |found: &&Member| {
            !list.members.iter().any(|other| {
                other.class == *class
                    && other.member.name == found.name
                    && changes_for(&other.member, found).is_empty()
            })
        };
        let spare: Vec<&Member> = members().filter(is_spare).collect();
        let namesakes = spare.iter().filter(|found| found.name == member.name);
        if let Some(found) = namesakes.min_by_key(|found| changes_for(member, found).len()) {
            let advice = format!("It must {}.", text::list(changes_for(member, found), "and"));
            let finding = Finding::new(format!(
                "{subject} needs `{member}` in `{class}`, but yours is `{found}`."
            ));
            return Some(
                finding
                    .at(quote_line(owner.file, found.line, 0))
                    .advising(Some(advice)),
            );
        }
        let finding = Finding::new(format!(
            "{subject} needs `{member}` in `{class}`, which does not declare it."
        ));
        let nearest = text::nearest(&member.name, spare.iter().map(|found| found.name.as_str()));
        Some(match spare.iter().find(|found| Some(found.name.as_str()) == nearest) {
            Some(near) => finding.at(quote_line(owner.file, near.line, 0)).advising(Some(format!(
                "If `{}` is meant to be it, rename it `{}`: spelling and capital letters must match.", near.name, member.name
            ))),
            None => finding,
        })
    }
}
