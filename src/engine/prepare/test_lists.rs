//! Runs a course's tests on the reference, to learn which tests there are.

use std::collections::BTreeSet;

use super::PreparationFailure;
use super::draft::DraftRubric;
use crate::engine::builder::Builder;
use crate::engine::runner::SubmissionRunner;
use crate::engine::suite::{self, BuiltSuite};
use crate::engine::target::Target;
use crate::model::suite::TestName;
use crate::rubric::{CheckKind, Rubric, TestList, WantedMember, WrittenSuite};
use crate::submission::project::Project;
use crate::support::error::Error;
use crate::support::text;
use crate::syntax::constructs::words_in;
use crate::syntax::outline::Visibility;

const MAX_NAMES_LISTED: usize = 12;

pub fn complete(
    runner: &mut SubmissionRunner<'_>,
    rubric: &Rubric,
    reference: &Project<'_>,
    draft: &mut DraftRubric<'_>,
) -> Result<(), PreparationFailure> {
    for check in &mut draft.checks {
        if let CheckKind::Tests(written) = &mut check.kind {
            let location = rubric.location_of(check.line);
            written.list = Some(list_of(runner, rubric, reference, written, &location)?);
        }
    }
    Ok(())
}

fn list_of(
    runner: &mut SubmissionRunner<'_>,
    rubric: &Rubric,
    reference: &Project<'_>,
    written: &WrittenSuite,
    location: &str,
) -> Result<TestList, PreparationFailure> {
    let failure = |what: &str, findings| PreparationFailure::Program {
        problem: format!(
            "{location}: the reference in {} {what}",
            rubric.reference.display()
        ),
        findings,
    };
    let mut builder = Builder::new(reference, rubric.build_limits);
    let built = match suite::build(runner, &mut builder, &written.rules, None)? {
        Target::Ready(built) => built,
        Target::Absent(finding) => return Err(failure("has nothing to test", vec![*finding])),
        Target::DoesNotCompile => return Err(failure("does not compile", builder.compile_errors)),
    };
    let results = built.run(runner, None, 1)?;
    let obstacles = built.evidence(&results).obstacles_to_listing();
    if !obstacles.is_empty() {
        return Err(failure("does not get through the tests", obstacles));
    }
    let all = results.tests_that_ran();
    if all.is_empty() {
        let problem = format!("{location}: no test ran on the reference");
        let help = format!(
            "a test that is skipped does not count; {}",
            rubric.language.features().suites.help
        );
        return Err(Error::input(problem, help).into());
    }
    let selected = written.select(&all).map_err(|pattern| {
        Error::input(
            format!("{location}: `{pattern}` in `only` matches no test that the reference runs"),
            choices(&all),
        )
    })?;
    Ok(TestList {
        tests: selected
            .into_iter()
            .map(|index| (index, all[index].clone()))
            .collect(),
        members: members_named(&built),
    })
}

fn choices(tests: &[TestName]) -> String {
    let mut names: Vec<&str> = tests.iter().map(|test| test.name.as_str()).collect();
    names.dedup();
    let excess = names.len().saturating_sub(MAX_NAMES_LISTED);
    let more = (excess > 0).then(|| format!("{excess} more"));
    let listed = names
        .iter()
        .take(MAX_NAMES_LISTED)
        .map(|name| format!("`{name}`"));
    format!("the tests are {}", text::list(listed.chain(more), "and"))
}

fn members_named(built: &BuiltSuite<'_>) -> Vec<WantedMember> {
    let words: BTreeSet<&str> = built
        .rules
        .sources
        .iter()
        .flat_map(|file| words_in(&file.text))
        .collect();
    let mut members = Vec::new();
    for file in built.joined.project.own_files() {
        for class in file
            .outline
            .classes
            .iter()
            .filter(|class| words.contains(class.name.as_str()))
        {
            let named = class.members.iter().filter(|member| {
                member.visibility != Visibility::Private && words.contains(member.name.as_str())
            });
            members.extend(named.map(|member| WantedMember {
                class: class.name.clone(),
                member: member.clone(),
            }));
        }
    }
    members
}
