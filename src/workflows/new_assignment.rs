//! Starts an assignment from a model answer. Nothing is written until the model answer is known to
//! earn full marks by the new rubric.

mod model_answer;
mod suites;

use std::path::{Path, PathBuf};

use super::sandboxing::Trust;
use super::{Listener, RunSettings};
use crate::course::{self, scaffold};
use crate::engine::{self, GradingContext, PreparationFailure};
use crate::languages::{Language, Settings};
use crate::report::{self, feedback};
use crate::rubric::Rubric;
use crate::support::blob::Files;
use crate::support::error::{Error, OrFault};
use crate::support::files;
use model_answer::ModelAnswer;

pub struct NewAssignment {
    pub rubric: PathBuf,
    pub reference: PathBuf,
    /// Whether the rubric has working cases. If not, its last check is a comment to fill in.
    pub has_cases: bool,
    /// Whether it runs the tests that came with the model answer, in place of cases.
    pub has_suites: bool,
    /// What the instructor should know of how the model answer was read.
    pub remarks: Vec<String>,
}

pub fn create(
    name: &str,
    model_folder: &Path,
    settings: RunSettings,
    listener: &dyn Listener,
) -> Result<NewAssignment, Error> {
    validate_name(name)?;
    let rubrics = course::nearest_rubrics(Path::new(".")).unwrap_or("rubrics".into());
    let rubric = course::rubric_path(&rubrics, name);
    let reference = rubrics.with_file_name("reference").join(name);
    let is_reference_in_place = files::is_same_file(&reference, model_folder);
    ensure_free(&rubric)?;
    if !is_reference_in_place {
        ensure_free(&reference)?;
    }
    let model = ModelAnswer::read(model_folder)?;

    let rubric_folder = rubric.with_extension("");
    for path in model.rubric_folder.keys() {
        ensure_free(&rubric_folder.join(path))?;
    }

    let trial_folder = tempfile::tempdir().or_fault("make a temporary folder")?;
    write_files(&trial_folder.path().join(name), &model.rubric_folder)?;
    let drafter = RubricDrafter {
        name,
        trial_path: course::rubric_path(trial_folder.path(), name),
        model: &model,
        model_folder,
        context: &settings.open_context(Trust::OwnCode, Vec::new(), listener)?,
    };
    let mut draft = drafter.first_draft()?;
    let mut remarks = model.remarks.clone();
    remarks.extend(drafter.add_suites(&mut draft)?);
    if draft.suites.is_empty()
        && let Some(details) = drafter.add_checks(&mut draft)
    {
        remarks.push(format!(
            "The input files did not become cases, because of this:\n\n{details}"
        ));
    }

    if !is_reference_in_place {
        write_files(&reference, &model.reference_folder)?;
    }
    write_files(&rubric_folder, &model.rubric_folder)?;
    files::write(&rubric, draft.to_toml().as_bytes())?;
    Ok(NewAssignment {
        rubric,
        reference,
        has_cases: draft.inputs.is_some(),
        has_suites: !draft.suites.is_empty(),
        remarks,
    })
}

fn write_files(folder: &Path, contents: &Files) -> Result<(), Error> {
    for (path, content) in contents {
        files::write(&folder.join(path), content)?;
    }
    Ok(())
}

fn validate_name(name: &str) -> Result<(), Error> {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_".contains(character);
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) {
        return Ok(());
    }
    Err(Error::input(
        format!("`{name}` cannot be an assignment's name"),
        "use letters, digits, `-` and `_`",
    ))
}

fn ensure_free(path: &Path) -> Result<(), Error> {
    if path.exists() {
        return Err(Error::input(
            format!("{} is already there", path.display()),
            "choose another name, or move it away",
        ));
    }
    Ok(())
}

struct RubricDrafter<'a> {
    name: &'a str,
    /// A place for the rubric while it is tried, with its files beside it.
    trial_path: PathBuf,
    model: &'a ModelAnswer,
    model_folder: &'a Path,
    context: &'a GradingContext,
}

impl<'a> RubricDrafter<'a> {
    /// Returns a rubric that only asks for the code to compile, for the oldest release that suits
    /// the model answer.
    fn first_draft(&self) -> Result<scaffold::FirstRubric<'a>, Error> {
        let newer_releases = self.model.definition.features.newer_releases.iter();
        let releases = std::iter::once(None).chain(newer_releases.copied().map(Some));
        let mut drafts: Vec<_> = releases.map(|release| self.draft_for(release)).collect();
        // What starts a program differs between releases.
        if drafts.iter().any(scaffold::FirstRubric::has_entry_point) {
            drafts.retain(scaffold::FirstRubric::has_entry_point);
        }
        let mut first_failure = None;
        for draft in drafts {
            match self.try_out(&draft) {
                Ok(()) => return Ok(draft),
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Err(match first_failure {
            Some(PreparationFailure::Error(error)) => error,
            other => Error::input(
                format!(
                    "the model answer in {} does not compile, so nothing was written\n\n{}",
                    self.model_folder.display(),
                    other.as_ref().map(details_of).unwrap_or_default()
                ),
                "mend it, or put any library that it needs in its folder. If it needs `flags` or \
                 `make`, write the rubric as docs/rubrics.md shows",
            ),
        })
    }

    fn draft_for(&self, release: Option<u32>) -> scaffold::FirstRubric<'a> {
        let settings = Settings {
            release,
            ..Settings::default()
        };
        let language = Language::new(self.model.definition, settings);
        let sources = self.model.sources.iter();
        scaffold::FirstRubric {
            name: self.name,
            files: sources
                .map(|file| language.parse(file.path.clone(), file.text.clone()))
                .collect(),
            language,
            course_files: &self.model.course_files,
            has_declarations: false,
            suites: Vec::new(),
            inputs: None,
        }
    }

    /// Adds each suite that the model answer passes, and returns what is wrong with the others.
    fn add_suites(&self, draft: &mut scaffold::FirstRubric<'_>) -> Result<Vec<String>, Error> {
        let mut remarks = Vec::new();
        for files in &self.model.suites {
            draft.suites.push(files.clone());
            match self.try_out(draft) {
                Ok(()) => {}
                Err(PreparationFailure::Error(Error::Fault(fault))) => return Err(fault.into()),
                Err(failure) => {
                    draft.suites.pop();
                    remarks.push(format!(
                        "{} did not become a check, because of this:\n\n{}",
                        files[0],
                        details_of(&failure)
                    ));
                }
            }
        }
        Ok(remarks)
    }

    /// Adds each further check that the model answer passes. Returns what is wrong with its input
    /// files, if they could not be made cases.
    fn add_checks(&self, draft: &mut scaffold::FirstRubric<'_>) -> Option<String> {
        draft.has_declarations = draft.language.features().declarations.is_some();
        if draft.has_declarations && self.try_out(draft).is_err() {
            draft.has_declarations = false;
        }
        if !draft.has_entry_point() {
            return None;
        }
        let given = &self.model.inputs;
        let attempts = if given.is_empty() {
            guessed_inputs()
        } else {
            vec![given.clone()]
        };
        let mut problem = None;
        for inputs in attempts {
            draft.inputs = Some(inputs);
            match self.try_out(draft) {
                Ok(()) => return None,
                Err(failure) if !given.is_empty() => problem = Some(details_of(&failure)),
                Err(_) => {}
            }
        }
        draft.inputs = None;
        problem
    }

    fn try_out(&self, draft: &scaffold::FirstRubric<'_>) -> Result<(), PreparationFailure> {
        let mut rubric = Rubric::parse(&self.trial_path, &draft.to_toml(), None)?;
        rubric.reference = self.model_folder.to_owned();
        engine::prepare(self.context, &rubric).map(drop)
    }
}

/// Returns what the model answer did wrong, without reference to a rubric that is not written yet.
fn details_of(failure: &PreparationFailure) -> String {
    let findings = match failure {
        PreparationFailure::Error(error) => return error.to_string(),
        PreparationFailure::Program { findings, .. } => findings.iter().collect(),
        PreparationFailure::ReferenceFallsShort(graded)
            if !graded.sheet.compile_errors.is_empty() =>
        {
            graded.sheet.compile_errors.iter().collect()
        }
        PreparationFailure::ReferenceFallsShort(graded) => {
            let checks = graded
                .sheet
                .criteria
                .iter()
                .flat_map(|criterion| &criterion.checks);
            Vec::from_iter(checks.flat_map(|check| &check.findings))
        }
    };
    let shown: String = findings
        .into_iter()
        .map(|finding| feedback::finding(finding, 2))
        .collect();
    report::without_styles(&shown)
}

/// Returns guesses at what a program reads, shortest first. Each guess is the inputs of its cases.
fn guessed_inputs() -> Vec<Vec<String>> {
    const NUMBERS: [[&str; 10]; 2] = [
        ["3", "1", "4", "1", "5", "9", "2", "6", "5", "3"],
        ["2", "7", "5", "8", "2", "8", "1", "8", "2", "8"],
    ];
    let mut guesses = vec![vec![String::new()]];
    for count in [1, 2, 3, 4, 6, 10] {
        for separator in ["\n", " "] {
            let inputs = NUMBERS.map(|numbers| numbers[..count].join(separator) + "\n");
            guesses.push(inputs.into());
        }
    }
    guesses.push(vec!["ABC\n".to_owned(), "XYZ\n".to_owned()]);
    guesses
}
