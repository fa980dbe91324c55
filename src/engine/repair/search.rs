//! Searches for a few edits that make one build succeed. The compiler is the judge of each.
//!
//! The likeliest edit for the first error is tried first. If the compiler then gets further, the
//! search goes on from there, but it comes back to other edits when those that follow keep failing.
//! It is bounded in attempts and not in time, so every run finds the same.

use std::cmp::Reverse;

use super::draft::Draft;
use crate::engine::compile::{BuildPlan, Compiler, FailedBuild};
use crate::engine::runner::SubmissionRunner;
use crate::languages::mending::{Candidates, Cost, Edit, Mending};
use crate::model::build::CompileError;
use crate::rubric::{Expectations, PreparedRubric};
use crate::submission::project::Project;
use crate::support::error::Fault;

const MAX_EDITS: usize = 8;
/// One search may parse edited files of about so many bytes in all.
const PARSING_ALLOWANCE: usize = 3_000_000;
/// So many other ways to make the last edit are kept, if they cost at most so much more.
const MAX_ALTERNATIVES: usize = 4;
const COST_OF_ALTERNATIVES: Cost = 9;
/// An edit that costs more than this is taken only if it brings no new error.
const MAX_COST_OF_GUESS: Cost = 18;
/// An edit that costs no more than this is given as advice, if it removes its error.
const MAX_COST_OF_ADVICE: Cost = 2;
/// After an edit that brings a new error, so many others are tried before that is followed up.
const DOUBT_OF_NEW_ERROR: usize = 2;

pub struct Mender<'a> {
    pub rubric: &'a PreparedRubric,
    pub mending: &'static Mending,
}

pub enum Searched {
    Mended {
        found: Draft,
        /// These have not been compiled.
        alternatives: Vec<Draft>,
    },
    /// `surest` has only the likely edits that each removed an error.
    NotMended { surest: Draft },
}

/// A draft that does not compile, and the edits that are still to be tried on it.
struct Branch {
    draft: Draft,
    errors: Vec<(usize, CompileError)>,
    candidates: Candidates,
    /// How many attempts have failed on the way here, and here.
    doubt: usize,
    is_sure: bool,
}

#[derive(PartialEq, Eq)]
enum Progress {
    None,
    /// The error is gone, and there is one that was not reported before.
    NewError,
    /// The error is gone, and all that are left were there before.
    FewerErrors,
}

impl Mender<'_> {
    pub fn project_of(&self, draft: &Draft) -> Project<'_> {
        let expectations = Expectations::of_prepared(self.rubric);
        Project::new(
            draft.files.clone(),
            &self.rubric.written.language,
            expectations,
        )
    }

    pub fn build(
        &self,
        runner: &mut SubmissionRunner<'_>,
        draft: &Draft,
        plan: &BuildPlan,
    ) -> Result<Result<(), FailedBuild>, Fault> {
        let project = self.project_of(draft);
        // An edit can make a file need another.
        let plan = BuildPlan {
            files: project.with_dependencies(plan.files.indexes()),
            ..*plan
        };
        let compiler = Compiler {
            project: &project,
            limits: self.rubric.written.build_limits,
        };
        Ok(compiler.build(runner, &plan)?.map(drop))
    }

    /// `failure` is what building `start` by `plan` gives. The search gets one of so many `shares`
    /// of the usual budget.
    pub fn search(
        &self,
        runner: &mut SubmissionRunner<'_>,
        start: &Draft,
        plan: &BuildPlan,
        failure: FailedBuild,
        shares: usize,
    ) -> Result<Searched, Fault> {
        let mut allowance = PARSING_ALLOWANCE / shares;
        let mut branches = vec![self.branch(start.clone(), failure, 0, true)];
        let mut surest = start.clone();
        let mut attempts = 0;
        while attempts < self.mending.attempts / shares {
            let by_promise = |index: &usize| {
                (
                    branches[*index].doubt,
                    Reverse(branches[*index].draft.edit_count()),
                )
            };
            let Some(index) = (0..branches.len()).min_by_key(by_promise) else {
                break;
            };
            let branch = &mut branches[index];
            let Some((edit, draft)) = branch.take_next(&mut allowance) else {
                branches.remove(index);
                continue;
            };
            attempts += 1;
            let Err(failure) = self.build(runner, &draft, plan)? else {
                let others =
                    std::iter::from_fn(|| branch.take_next(&mut allowance)).take(MAX_ALTERNATIVES);
                let close =
                    others.filter(|(other, _)| other.cost <= edit.cost + COST_OF_ALTERNATIVES);
                let alternatives = close.map(|(_, draft)| draft).collect();
                return Ok(Searched::Mended {
                    found: draft,
                    alternatives,
                });
            };
            if failure.was_stopped {
                break;
            }
            let doubt = branch.doubt;
            branch.doubt += 1;
            let doubt = match self.progress(branch, &edit, &draft, &failure) {
                Progress::FewerErrors => doubt,
                Progress::NewError if edit.cost <= MAX_COST_OF_GUESS => doubt + DOUBT_OF_NEW_ERROR,
                Progress::None if edit.is_one_of_several => doubt + 1,
                _ => continue,
            };
            let is_line_clear = !failure
                .errors
                .iter()
                .any(|(file, error)| *file == edit.file && error.line == edit.line);
            let is_sure = branch.is_sure
                && edit.cost <= MAX_COST_OF_ADVICE
                && is_line_clear
                && !edit.is_one_of_several;
            if is_sure && draft.edit_count() > surest.edit_count() {
                surest = draft.clone();
            }
            if draft.edit_count() < start.edit_count() + MAX_EDITS {
                branches.push(self.branch(draft, failure, doubt, is_sure));
            }
        }
        Ok(Searched::NotMended { surest })
    }

    fn branch(&self, draft: Draft, failure: FailedBuild, doubt: usize, is_sure: bool) -> Branch {
        let project = self.project_of(&draft);
        let files = project.files_of(&project.all_files());
        let mut errors = failure.errors;
        // The course's file may only be echoing an error in the student's.
        errors.sort_by_key(|(file, _)| project.is_supplied(*file));

        let candidates = self
            .mending
            .candidates(&files, project.own_files().len(), &errors);
        Branch {
            draft,
            errors,
            candidates,
            doubt,
            is_sure,
        }
    }

    fn progress(
        &self,
        before: &Branch,
        edit: &Edit,
        draft: &Draft,
        failure: &FailedBuild,
    ) -> Progress {
        let old = identities(&before.errors, &before.draft);
        let new = identities(&failure.errors, draft);
        let (Some(target), Some(first)) = (old.first(), new.first()) else {
            return Progress::None;
        };
        let count_in =
            |errors: &[ErrorIdentity<'_>]| errors.iter().filter(|error| *error == target).count();
        let [old_stage, new_stage] =
            [target, first].map(|error| (self.mending.stage_of)(error.message));
        if new_stage < old_stage || count_in(&new) >= count_in(&old) {
            return Progress::None;
        }
        if new.iter().all(|error| old.contains(error)) {
            return Progress::FewerErrors;
        }
        let edited_line = before.draft.original_line(edit.file, edit.line);
        let is_at_edit = |error: &ErrorIdentity<'_>| {
            error.file == edit.file
                && [edited_line, target.line].contains(&error.line)
                && !old.contains(error)
        };
        // An error that takes the place of the old one shows a wrong edit, unless a slip was passed.
        if is_at_edit(first) && new_stage == old_stage && new.len() >= old.len() {
            Progress::None
        } else {
            Progress::NewError
        }
    }
}

impl Branch {
    fn take_next(&mut self, allowance: &mut usize) -> Option<(Edit, Draft)> {
        loop {
            let (edit, edited) = self
                .candidates
                .take_next(&self.draft.files.sources, allowance)?;
            // A file in an encoding of its own would have other text once it is edited.
            let original = &self.draft.files.sources[edit.file];
            let saved = original.saved_bytes.as_deref();
            if saved.is_none_or(|bytes| str::from_utf8(bytes).is_ok()) {
                let draft = self.draft.with(&edit, edited, self.errors.first());
                return Some((edit, draft));
            }
        }
    }
}

/// What makes the errors of two drafts the same error.
#[derive(PartialEq, Eq)]
struct ErrorIdentity<'a> {
    file: usize,
    line: usize,
    message: &'a str,
}

fn identities<'a>(errors: &'a [(usize, CompileError)], draft: &Draft) -> Vec<ErrorIdentity<'a>> {
    let identity = |(file, error): &'a (usize, CompileError)| ErrorIdentity {
        file: *file,
        line: draft.original_line(*file, error.line),
        message: &error.message,
    };
    errors.iter().map(identity).collect()
}
