//! Sets aside the methods that have errors, so that the others can be tested.

use super::draft::Draft;
use super::search::{Mender, Searched};
use crate::engine::compile::BuildPlan;
use crate::engine::runner::SubmissionRunner;
use crate::languages::mending::{Code, SET_ASIDE_MARK};
use crate::model::results::{Finding, ScoreSheet};
use crate::support::error::Fault;
use crate::syntax::constructs::words_in;

/// A round mends some slips or sets one method aside, since a syntax error can bring false errors
/// after it.
const MAX_ROUNDS: usize = 12;
/// The search of each round has one of so many shares of the usual budget.
const SHARES_OF_SEARCH: usize = 8;

/// Returns a draft in which more of the `plans` build, if there is one.
pub fn set_aside_broken_methods(
    mender: &Mender<'_>,
    runner: &mut SubmissionRunner<'_>,
    start: &Draft,
    plans: &[&BuildPlan],
) -> Result<Option<Draft>, Fault> {
    let Some(set_aside) = mender.mending.set_aside else {
        return Ok(None);
    };
    let mut kept = start.clone();
    let mut rounds_left = MAX_ROUNDS;
    for plan in plans {
        let mut draft = kept.clone();
        loop {
            let Err(failure) = mender.build(runner, &draft, plan)? else {
                kept = draft;
                break;
            };
            if rounds_left == 0 {
                break;
            }
            rounds_left -= 1;
            // A method that has only a slip is mended, and not set aside.
            match mender.search(runner, &draft, plan, failure.clone(), SHARES_OF_SEARCH)? {
                Searched::Mended { found: further, .. }
                | Searched::NotMended { surest: further }
                    if further.edit_count() > draft.edit_count() =>
                {
                    draft = further;
                    continue;
                }
                _ => {}
            }
            let edit = failure.errors.first().and_then(|(index, error)| {
                let code = Code::new(
                    *index,
                    draft.files.sources.get(*index)?,
                    mender.mending.lexicon,
                );
                set_aside(&code, error)
            });
            let Some(edit) = edit else {
                break;
            };
            let file = &draft.files.sources[edit.file];
            let edited = file.with_text(edit.applied_to(&file.text));
            draft = draft.with(&edit, edited, None);
        }
    }
    Ok((kept.edit_count() > start.edit_count()).then_some(kept))
}

/// Rewords the findings of the cases that reached a method which was set aside. Returns whether any
/// check could be tested that could not in the `original`.
pub fn reword_findings(sheet: &mut ScoreSheet, original: &ScoreSheet) -> bool {
    let mut has_news = false;

    for (criterion, before) in sheet.criteria.iter_mut().zip(&original.criteria) {
        for (check, before) in criterion.checks.iter_mut().zip(&before.checks) {
            let mut is_tested = before.does_not_compile && !check.does_not_compile;
            for finding in &mut check.findings {
                let message = match method_reached(finding) {
                    Some(method) => {
                        format!("Not tested, because it needs `{method}`, which has an error.")
                    }
                    // Which of the two it is would tell of the hidden case.
                    None if finding.stands_in_for_hidden_case() => {
                        "A hidden case fails, or needs a method that has an error.".to_owned()
                    }
                    None => continue,
                };
                *finding = Finding::new(message);
                is_tested = check.cases.is_some_and(|cases| cases.passed > 0);
                (check.hint, criterion.hint) = (None, None);
            }
            check.uses = None;
            has_news |= is_tested;
        }
    }
    // The call graph lacks what the missing bodies call, so it proves nothing.
    sheet.causes.clear();

    has_news
}

fn method_reached(finding: &Finding) -> Option<String> {
    let blocks = finding
        .printed
        .iter()
        .chain(&finding.given)
        .map(|block| &block.text);
    let mut texts = std::iter::once(&finding.message).chain(blocks);
    texts.find_map(|text| {
        Some(
            words_in(text.split_once(SET_ASIDE_MARK)?.1)
                .next()?
                .to_owned(),
        )
    })
}
