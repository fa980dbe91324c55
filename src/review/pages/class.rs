//! The pages about one assignment's whole class.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::{PageContext, PageQuery, queue, waiting_for};
use crate::report::html::class::{commonest_mistakes, describe_class};

pub fn overview(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let assignment = context.results.assignment(&query.assignment)?;
    let class = context.class(assignment);
    let mut submissions = class.submissions.iter();
    let first_waiting = submissions.position(|graded| !waiting_for(graded).is_empty());
    let values = context!(
        assignment => Serde(assignment),
        section => Serde(describe_class(context.results, assignment, &class.submissions, &class.links)),
        start => Serde(class.links.get(first_waiting.unwrap_or(0))),
    );
    Some(("overview.html", values))
}

pub fn mistakes(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let assignment = context.results.assignment(&query.assignment)?;
    let class = context.class(assignment);
    let deductions = context.marks.deductions(assignment);
    let mut mistakes = Vec::new();
    for mistake in commonest_mistakes(&class.submissions) {
        let offered = deductions
            .iter()
            .filter(|each| Some(&*each.criterion) == mistake.criterion);
        let first = &class.submissions[mistake.students[0]].sheet;
        mistakes.push(context!(
            key => queue::element_id(&(mistake.criterion, &first.student, &mistake.example.message, &mistake.students)),
            criterion => Serde(mistake.criterion.and_then(|id| first.criterion(id))),
            example => Serde(mistake.example),
            members => queue::members(context, &class, &mistake.students, mistake.criterion),
            deductions => Serde(Vec::from_iter(offered)),
        ));
    }
    Some((
        "mistakes.html",
        context!(assignment => Serde(assignment), mistakes),
    ))
}

pub fn export_form(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let assignment = context.results.assignment(&query.assignment)?;
    let class = context.class(assignment).submissions;
    let flagged_count = class
        .iter()
        .filter(|graded| !graded.flags.is_empty())
        .count();
    Some((
        "export.html",
        context!(assignment => Serde(assignment), flagged_count),
    ))
}
