//! Plants one small mistake at a time in the reference, and sees whether the rubric catches it.

use super::GradingContext;
use super::builder::Builder;
use super::grade::{GradeOptions, Phase, Step, begin_check};
use super::prepare::read_reference;
use super::runner::SubmissionRunner;
use crate::judge::Outcome;
use crate::rubric::{Expectations, PreparedRubric, Rubric};
use crate::submission::SubmittedFiles;
use crate::submission::project::{Project, is_replaced_by};
use crate::support::error::{Error, Fault};
use crate::support::parallel;
use crate::syntax::SourceFile;
use crate::syntax::mutants::{self, Mutant};

/// The files of a rubric's reference solution.
pub struct Reference(SubmittedFiles);

/// A mistake, and the file of the reference that it is for.
pub struct ReferenceMutant<'a> {
    pub file: &'a SourceFile,
    pub mutant: Mutant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MutantOutcome {
    KeepsFullMarks,
    LosesPoints,
    DoesNotCompile,
}

impl Reference {
    pub fn read(rubric: &Rubric) -> Result<Self, Error> {
        let mut files = read_reference(rubric)?.files;
        // A copy of the course's tests may lie beside the solution, and is no part of it.
        files.sources.retain(|file| {
            !rubric
                .suites()
                .any(|suite| is_replaced_by(suite, file, &rubric.language))
        });
        Ok(Self(files))
    }

    pub fn mutants(&self) -> Vec<ReferenceMutant<'_>> {
        let mut all = Vec::new();
        for file in &self.0.sources {
            all.extend(
                mutants::of(file)
                    .into_iter()
                    .map(|mutant| ReferenceMutant { file, mutant }),
            );
        }
        all
    }

    /// Returns the outcome of each of `mutants`, and calls `on_graded` as each is done.
    pub fn grade_mutants(
        &self,
        context: &GradingContext,
        rubric: &PreparedRubric,
        mutants: &[ReferenceMutant<'_>],
        on_graded: &(dyn Fn() + Sync),
    ) -> Result<Vec<MutantOutcome>, Fault> {
        let outcomes = parallel::map(context.jobs(), mutants, |mutant| {
            let outcome = grade_mutant(context, rubric, self.with(mutant), &mutant.file.path);
            on_graded();
            outcome
        });
        outcomes.into_iter().collect()
    }

    fn with(&self, planted: &ReferenceMutant<'_>) -> SubmittedFiles {
        let plant = |file: &SourceFile| {
            if file.path == planted.file.path {
                planted.mutant.planted_in(file)
            } else {
                file.clone()
            }
        };
        SubmittedFiles {
            sources: self.0.sources.iter().map(plant).collect(),
            ..self.0.clone()
        }
    }
}

impl ReferenceMutant<'_> {
    /// Returns the index of the rubric's dismissal for it, if there is one.
    pub fn dismissal(&self, rubric: &Rubric) -> Option<usize> {
        let line = self.file.line(self.mutant.line).unwrap_or_default();
        let is_its_file = |name: &String| name == self.file.name() || *name == self.file.path;
        rubric.dismissals.iter().position(|dismissal| {
            dismissal.file.as_ref().is_none_or(is_its_file)
                && dismissal.code.iter().any(|code| line.contains(code))
                && (dismissal.changes.is_empty() || dismissal.changes.contains(&self.mutant.change))
        })
    }
}

/// Grades only as far as the first failure, and only the criteria that the changed file is part of.
fn grade_mutant(
    context: &GradingContext,
    rubric: &PreparedRubric,
    files: SubmittedFiles,
    changed_path: &str,
) -> Result<MutantOutcome, Fault> {
    let written = &rubric.written;
    let project = Project::new(files, &written.language, Expectations::of_prepared(rubric));
    let mut runner = SubmissionRunner::new(context);
    let mut builder = Builder::new(&project, written.build_limits);
    let options = GradeOptions {
        stops_at_first_failure: true,
        ..GradeOptions::default()
    };
    let mut running = Vec::new();
    for check in rubric.checks() {
        let in_scope = project.files_in_scope(check.criterion.program.as_deref());
        if !in_scope.iter().any(|file| file.path == changed_path) {
            continue;
        }
        match begin_check(&mut runner, &mut builder, rubric, check, &options)? {
            Step::Running(cases) => running.push(cases.all_or_nothing()),
            Step::Judged(verdict) if verdict.is_passed() => {}
            Step::Judged(verdict) if verdict.outcome == Outcome::DoesNotCompile => {
                return Ok(MutantOutcome::DoesNotCompile);
            }
            Step::Judged(_) => return Ok(MutantOutcome::LosesPoints),
        }
    }
    for phase in [Phase::PublicOnly, Phase::All] {
        for cases in &mut running {
            cases.run(&mut runner, phase)?;
            if cases.has_failed() {
                return Ok(MutantOutcome::LosesPoints);
            }
        }
    }
    Ok(MutantOutcome::KeepsFullMarks)
}
