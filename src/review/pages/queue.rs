//! The queue of everything that needs a person, and the evidence for each item in it.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::{PageContext, PageQuery, documents, flag_lines, waiting_for};
use crate::marking::adjust;
use crate::report::attention::{ConcernKind, Reason};
use crate::report::html::listing::{self, Colouring};
use crate::report::html::student::{View, describe_sheet};
use crate::report::{self, format_total};
use crate::review::people::{self, Class};
use crate::support::digest::Digest;

pub fn whole(context: &PageContext<'_>, _: &PageQuery) -> Option<(&'static str, Value)> {
    let mut groups = Vec::new();
    let mut done_count = 0;
    for assignment in &context.results.assignments {
        let class = context.class(assignment);
        let submissions = class.submissions.iter();
        done_count += submissions
            .filter(|graded| waiting_for(graded).is_empty())
            .count();
        for (reason, texts_by_student) in group_by_reason(&class) {
            let students = Vec::from_iter(texts_by_student.keys().copied());
            let flags = texts_by_student
                .values()
                .map(|texts| serde_json::json!(texts).to_string());
            let only_criterion = match &reason.criteria[..] {
                [id] => Some(id.as_str()),
                _ => None,
            };
            let first = &class.submissions[students[0]].sheet;
            let group = context!(
                key => element_id(&(&assignment.name, &reason)),
                assignment => report::title(context.results, &assignment.name),
                criterion => Serde(only_criterion.and_then(|id| first.criterion(id))),
                members => members(context, &class, &students, only_criterion),
                flags_of_members => Vec::from_iter(flags),
                can_be_decided => reason.kind == ConcernKind::Flagged && adjust::can_be_decided(&reason.text),
                reason => Serde(&reason),
            );
            groups.push((reason.kind, group));
        }
    }
    groups.sort_by_key(|(kind, _)| *kind);
    let values = context!(
        groups => Vec::from_iter(groups.into_iter().map(|(_, group)| group)),
        done_count,
        submission_count => context.results.submissions.len(),
    );
    Some(("queue.html", values))
}

/// Returns, for each reason, the index of each student whom it applies to, with their own texts.
fn group_by_reason(class: &Class<'_>) -> BTreeMap<Reason, BTreeMap<usize, Vec<String>>> {
    let mut groups: BTreeMap<Reason, BTreeMap<usize, Vec<String>>> = BTreeMap::new();
    for (index, graded) in class.submissions.iter().enumerate() {
        for own in waiting_for(graded) {
            let shared = Reason {
                text: flag_lines::without_line_numbers(&own.text),
                ..own
            };
            groups
                .entry(shared)
                .or_default()
                .entry(index)
                .or_default()
                .push(own.text);
        }
    }
    groups
}

/// Returns an id that stays the same from one load of a page to the next.
pub(super) fn element_id(subject: &impl Serialize) -> String {
    format!("group-{}", Digest::of(subject).short())
}

/// Describes the students of a group, with what a change to all of them needs to know of each.
pub(super) fn members(
    context: &PageContext<'_>,
    class: &Class<'_>,
    indexes: &[usize],
    criterion: Option<&str>,
) -> Vec<Value> {
    let describe = |index: &usize| -> Value {
        let graded = class.submissions[*index];
        let result = criterion.and_then(|id| graded.sheet.criterion(id));
        let points = result.and_then(|result| Some(format!("{} / {}", result.score?, result.max)));
        let mark = context.marks.mark(graded.key(), criterion);
        context!(
            id => people::id_of(graded),
            work => graded.work_with_documents(),
            student => Serde(&class.links[*index]),
            points => if result.is_some() { points } else { Some(format_total(&graded.sheet)) },
            seen_score => mark.and_then(|mark| mark.points).map(|points| points.to_string()).unwrap_or_default(),
            comment => mark.and_then(|mark| mark.comment.clone()),
        )
    };
    indexes.iter().map(describe).collect()
}

/// Returns a part of a page. The query's `criterion` may hold several ids, with commas between.
pub fn evidence(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let mut graded = people::find(context.results, &query.id)?.clone();
    graded.reveal_hidden();
    let ids = Vec::from_iter(
        query
            .criterion
            .iter()
            .flat_map(|ids| ids.split_terminator(',')),
    );
    let mut view = View::for_staff(&graded.sheet, "pictures");
    view.source_page = format!("student?id={}", query.id);
    let mut flags = Vec::from_iter(graded.flags.iter().filter(|flag| match &flag.criterion {
        Some(id) => ids.contains(&id.as_str()),
        None => ids.is_empty(),
    }));
    flags.dedup_by_key(|flag| &flag.text);
    let excerpts = flags
        .iter()
        .flat_map(|flag| flag_lines::excerpts(&flag.text, &graded.sheet));
    let criteria = ids.iter().filter_map(|id| graded.sheet.criterion(id));
    let named_pictures = criteria
        .flat_map(|criterion| &criterion.checks)
        .flat_map(|check| &check.pictures)
        .filter(|pair| flags.iter().any(|flag| flag.text.contains(&pair.label)));
    let values = context!(
        named_pictures => Serde(Vec::from_iter(named_pictures)),
        work => describe_sheet(&graded.sheet),
        ids => Serde(ids),
        view => Serde(view),
        excerpts => Vec::from_iter(excerpts),
        files => Serde(listing::listings(&graded.sheet, Colouring::Syntax)),
        documents => Serde(documents::shown(context, &graded)),
        earlier => graded.earlier.as_deref().map(format_total),
        handed_in => graded.hand_in.time.map(|time| time.strftime("%Y-%m-%d %H:%M UTC").to_string()),
    );
    Some(("evidence.html", values))
}
