//! Tries edited copies of a submission that does not compile, and grades those that do.

mod draft;
mod salvage;
mod search;

use super::compile::BuildPlan;
use super::grade::{Grading, Variant};
use super::runner::SubmissionRunner;
use crate::judge::score;
use crate::model::results::{
    Credit, Flag, GradedSubmission, ScoreSheet, Status, Trial, TrialKind, Ungraded,
};
use crate::rubric::{PreparedRubric, Rubric};
use crate::submission::intake::Submission;
use crate::support::error::Fault;
use crate::support::text;
use draft::Draft;
use search::{Mender, Searched};

/// Nothing is tried on a submission with more source than this.
const MAX_SOURCE_BYTES: usize = 200_000;
/// The search is made for no more than this many of a submission's builds.
const MAX_SEARCHES: usize = 6;

pub struct Trials<'r, 'a> {
    pub runner: &'r mut SubmissionRunner<'a>,
    pub grading: Grading<'r>,
    pub rubric: &'r PreparedRubric,
    pub submission: &'r Submission,
}

/// An edited copy, with its marks.
struct Tried {
    draft: Draft,
    graded: GradedSubmission,
}

impl Trials<'_, '_> {
    /// Adds to `graded` what can be learnt by editing the code. `plans` are the builds that failed.
    pub fn add_to(
        &mut self,
        graded: &mut GradedSubmission,
        plans: &[BuildPlan],
    ) -> Result<(), Fault> {
        let written = &self.rubric.written;
        let size: usize = self
            .submission
            .files
            .sources
            .iter()
            .map(|file| file.text.len())
            .sum();
        let Some(mending) = written
            .language
            .features()
            .mending
            .filter(|_| size <= MAX_SOURCE_BYTES)
        else {
            return Ok(());
        };
        let mender = Mender {
            rubric: self.rubric,
            mending,
        };
        let mut plans = Vec::from_iter(plans);
        plans.sort_by_key(|plan| plan.files.indexes().count());
        let mut draft = Draft::of(&self.submission.files);
        let mut unmended = Vec::new();
        let mut rivals = Vec::new();
        let mut searches = 0;
        let mut hopeless_errors = Vec::new();
        for plan in plans {
            let Err(failure) = mender.build(self.runner, &draft, plan)? else {
                continue;
            };
            // Builds that share a file often fail on the same error.
            let first_error = failure.errors.first().cloned();
            if searches == MAX_SEARCHES || hopeless_errors.contains(&first_error) {
                unmended.push(plan);
                continue;
            }
            searches += 1;
            match mender.search(self.runner, &draft, plan, failure, 1)? {
                Searched::Mended {
                    found,
                    alternatives,
                } => {
                    rivals = Vec::from_iter(alternatives.into_iter().map(|rival| (rival, plan)));
                    draft = found;
                }
                Searched::NotMended { surest } => {
                    surest.advise(&mut graded.sheet.compile_errors);
                    unmended.push(plan);
                    hopeless_errors.push(first_error);
                }
            }
        }

        let mut trials = Vec::new();
        if draft.edit_count() > 0 {
            let tried = self.best_repair(&mender, draft, rivals)?;
            tried.draft.advise(&mut graded.sheet.compile_errors);
            draft = tried.draft.clone();
            trials.push((TrialKind::Repair, tried));
        }

        if let Some(gutted) =
            salvage::set_aside_broken_methods(&mender, self.runner, &draft, &unmended)?
        {
            let variant = Variant::Salvaged {
                whole: &draft.with_lines_of(&gutted),
                gutted: &gutted.files,
            };
            let mut tried = Tried {
                graded: self.grade(variant)?,
                draft: gutted,
            };
            if salvage::reword_findings(&mut tried.graded.sheet, &graded.sheet) {
                trials.push((TrialKind::Salvage, tried));
            }
        }
        self.record(graded, trials);
        Ok(())
    }

    fn grade(&mut self, variant: Variant<'_>) -> Result<GradedSubmission, Fault> {
        let graded = self
            .grading
            .grade(self.runner, self.rubric, self.submission, variant)
            .graded;
        match graded.sheet.why_ungraded() {
            Some(ungraded) => Err(Fault(ungraded.cause.clone())),
            None => Ok(graded),
        }
    }

    /// A slip can often be mended in several ways, of which only one does what the student meant.
    /// The hidden cases have no say in the choice, since it would tell of them.
    fn best_repair(
        &mut self,
        mender: &Mender<'_>,
        draft: Draft,
        rivals: Vec<(Draft, &BuildPlan)>,
    ) -> Result<Tried, Fault> {
        let mut best = Tried {
            graded: self.grade(Variant::Mended(&draft.files))?,
            draft,
        };
        let mut is_in_doubt = false;
        for (draft, plan) in rivals {
            let least_failures = public_failures(&best.graded.sheet);
            if least_failures == 0 {
                break;
            }
            if mender.build(self.runner, &draft, plan)?.is_ok() {
                let graded = self.grade(Variant::Mended(&draft.files))?;
                is_in_doubt |= graded.sheet.score != best.graded.sheet.score;
                if public_failures(&graded.sheet) < least_failures {
                    best = Tried { draft, graded };
                }
            }
        }
        if is_in_doubt {
            best.graded.flags.push(Flag::new(
                "It can be mended in several ways, which earn different marks.",
            ));
        }
        Ok(best)
    }

    /// Puts the trials on the sheet, and the marks of one in its place if the rubric gives credit.
    fn record(&self, graded: &mut GradedSubmission, trials: Vec<(TrialKind, Tried)>) {
        let written = &self.rubric.written;
        let as_handed_in = graded.sheet.score.unwrap_or_default();
        for (
            kind,
            Tried {
                draft,
                graded: mut tried,
            },
        ) in trials
        {
            draft.restore_line_numbers(&mut tried);
            let sheet = &mut graded.sheet;
            sheet.pngs.append(&mut tried.sheet.pngs);
            let trial = Trial {
                edits: draft.edits(),
                score: tried.sheet.score.unwrap_or_default(),
                criteria: tried.sheet.criteria.clone(),
                causes: tried.sheet.causes.clone(),
                compile_errors: tried.sheet.compile_errors.clone(),
            };
            // A slip that can be mended must not cost more than an error that cannot.
            let lesser_cost = written
                .repair_cost
                .into_iter()
                .chain(written.salvage_cost)
                .min();
            let (slot, cost) = match kind {
                TrialKind::Repair => (&mut sheet.repair, lesser_cost),
                TrialKind::Salvage => (&mut sheet.salvage, written.salvage_cost),
            };
            *slot = Some(trial.into());
            // A cost is on the total, which a part of a rubric does not have.
            let Some(cost) = cost.filter(|_| self.grading.options.only.is_none()) else {
                continue;
            };
            let mut credited = ScoreSheet {
                criteria: tried.sheet.criteria,
                causes: tried.sheet.causes,
                credit: Some(Credit {
                    kind,
                    cost,
                    as_handed_in,
                }),
                ..sheet.clone()
            };
            score::update_total(&mut credited, &written.caps);
            if credited.score > sheet.score {
                *sheet = credited;
                graded.hidden = tried.hidden;
                tried.flags.retain(|flag| !graded.flags.contains(flag));
                graded.flags.extend(tried.flags);
            }
        }
    }
}

fn public_failures(sheet: &ScoreSheet) -> usize {
    let checks = sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks);
    let lost = checks.filter(|check| check.does_not_compile || check.has_failed());
    lost.filter(|check| {
        check
            .findings
            .iter()
            .any(|finding| !finding.stands_in_for_hidden_case())
    })
    .count()
}

/// A fault in the trials costs only feedback, unless the mark may rest on them.
pub fn record_fault(graded: &mut GradedSubmission, rubric: &Rubric, Fault(cause): &Fault) {
    if rubric.repair_cost.is_none() && rubric.salvage_cost.is_none() {
        graded.flags.push(Flag::new(&format!(
            "No repair could be tried, which changes no mark: {cause}."
        )));
        return;
    }
    let sheet = &mut graded.sheet;
    for criterion in &mut sheet.criteria {
        if criterion.checks.iter().any(|check| check.does_not_compile) {
            criterion.status = Status::Ungraded;
            criterion.score = None;
        }
    }
    score::update_total(sheet, &rubric.caps);
    sheet.ungraded = Some(Ungraded {
        cause: text::one_line(cause),
        refused: false,
    });
}
