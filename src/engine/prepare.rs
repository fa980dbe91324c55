//! Makes a written rubric ready to grade with. It runs the generators, builds the checkers, takes
//! the missing answers from the reference, and makes sure that the reference earns full marks.

mod draft;
mod reference;
mod test_lists;

use super::runner::SubmissionRunner;
use super::{GradingContext, grade, kept_results};
use crate::model::results::{Finding, GradedSubmission, Status};
use crate::rubric::{Expectations, PreparedCheck, PreparedKind, PreparedRubric, Rubric};
use crate::submission::intake::{Origin, Submission};
use crate::submission::project::Project;
use crate::support::digest::Digest;
use crate::support::error::{Error, Fault};
use crate::support::paths;
use draft::DraftRubric;
use reference::ReferenceRun;

pub enum PreparationFailure {
    Error(Error),
    /// A generator, a checker or the reference failed, as the findings show.
    Program {
        problem: String,
        findings: Vec<Finding>,
    },
    /// The reference lost points.
    ReferenceFallsShort(Box<GradedSubmission>),
}

impl<E: Into<Error>> From<E> for PreparationFailure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub fn prepare(
    context: &GradingContext,
    written: &Rubric,
) -> Result<PreparedRubric, PreparationFailure> {
    let mut draft = DraftRubric::new(written);
    // The reference gets another runner, so no process holds both an instructor's program and it.
    let mut runner = SubmissionRunner::new(context);
    draft.generate_cases(&mut runner)?;
    draft.build_checkers(&mut runner)?;
    let of_rubric = Digest::of(&(
        (&written.name, written.path.as_os_str().as_encoded_bytes()),
        (written.digest, written.language.digest),
        runner.fingerprint(),
    ));
    drop(runner);
    if !written.reference.is_dir() {
        let mut prepared = draft.finish()?;
        // No run of a reference covers the data here, so that is added. Nothing would cover the
        // version of a test framework, so a rubric with suites gets no fingerprint.
        let data = Vec::from_iter(prepared.behaviours().map(|check| &check.rules.data));
        let fingerprint = Digest::of(&(of_rubric, data));
        let has_suites = prepared.suites().next().is_some();
        prepared.fingerprint = (!has_suites).then_some(fingerprint);
        return Ok(prepared);
    }

    let reference = read_reference(written)?;
    let project = Project::new(
        reference.files.clone(),
        &written.language,
        Expectations::of_written(written),
    );
    let mut runner = SubmissionRunner::new(context);
    test_lists::complete(&mut runner, written, &project, &mut draft)?;
    let doubt = ReferenceRun::new(&mut runner, written, &project).complete(&mut draft)?;
    let mut prepared = draft.finish()?;
    prepared.doubt_about_answers = doubt;
    let data = project
        .data_files()
        .map(|(path, _)| paths::last_part(path).to_owned());
    prepared.reference_data = data
        .filter(|name| !name.is_empty() && !prepared.gives_file(name))
        .collect();

    let graded = grade::grade_with_defaults(&mut runner, &prepared, &reference);
    let results = graded
        .sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks);
    let mut checks = prepared.checks().zip(results);
    // A machine that cannot check memory can still grade everything else.
    let is_excused = |check: PreparedCheck<'_>| match check.kind {
        PreparedKind::Behaviour(behaviour) if behaviour.rules.checks_memory() => true,
        _ => !check.written.needs.is_empty() || !check.criterion.needs.is_empty(),
    };
    let falls_short = checks.any(|(check, result)| match result.status {
        Status::Passed => false,
        Status::Ungraded => !is_excused(check),
        _ => true,
    });
    drop(checks);
    let fault = graded
        .sheet
        .ungraded
        .as_ref()
        .map(|ungraded| Fault(ungraded.cause.clone()));
    let checks_memory = prepared
        .behaviours()
        .any(|behaviour| behaviour.rules.checks_memory());
    match fault {
        Some(fault) if falls_short || !checks_memory => Err(fault.into()),
        None if falls_short => Err(PreparationFailure::ReferenceFallsShort(graded.into())),
        fault => {
            let of_reference = (
                kept_results::fingerprint_of(&reference),
                runner.fingerprint(),
            );
            prepared.fingerprint = fault
                .is_none()
                .then(|| Digest::of(&(of_rubric, of_reference)));
            prepared.fault_in_reference = fault;
            Ok(prepared)
        }
    }
}

/// Returns the fingerprint of the reference, which is empty if there is none to read.
pub fn reference_hash(rubric: &Rubric) -> String {
    read_reference(rubric).map_or(String::new(), |reference| reference.digest.short())
}

pub fn read_reference(rubric: &Rubric) -> Result<Submission, Error> {
    let folder = &rubric.reference;
    Submission::read(&Origin::Path(folder.clone()), rubric).map_err(|refusal| {
        Error::input(
            format!("the reference in {} cannot be used", folder.display()),
            refusal.0,
        )
    })
}
