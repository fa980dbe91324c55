//! Grades a class and saves the results. [`plan`] reads the rubrics and finds the submissions, and
//! [`PlannedRun::grade_and_save`] does the rest.

mod changed;
mod classes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::grading::{self, ClassToGrade};
use super::sandboxing::{self, Trust};
use super::saving::{self, Coverage, SaveRequest};
use super::{Listener, RunSettings, SaveOutcome};
use crate::course::{self, Pairing};
use crate::marking::marks::Marks;
use crate::marking::shards;
use crate::marking::store::{self, Store};
use crate::model::results::{Results, ScoreSheet, Shard};
use crate::submission::intake::{Origin, documents};
use crate::support::error::Error;
use changed::BaseCommit;

pub struct RunRequest {
    /// A folder of assignments, a folder of one assignment's submissions, or an LMS download.
    pub path: PathBuf,
    /// The rubric, if it is not the one named after the folder.
    pub rubric: Option<PathBuf>,
    pub results_folder: PathBuf,
    pub roster: Option<PathBuf>,
    /// A CSV file of when each student handed in.
    pub times: Option<PathBuf>,
    /// The marks file, if it is not the one beside the results folder.
    pub marks_file: Option<PathBuf>,
    /// Whether to show students the hidden cases that they fail.
    pub reveal_hidden: bool,
    /// A commit, if only the submissions that differ from it are to be graded.
    pub changed_since: Option<String>,
    pub shard: Option<shards::ShardSelector>,
    pub settings: RunSettings,
}

pub struct PlannedRun<'a> {
    request: &'a RunRequest,
    classes: Vec<ClassToGrade>,
    /// The folder or download of each assignment.
    origins: BTreeMap<String, PathBuf>,
    marks: Marks,
    shard: Option<Shard>,
    base: Option<BaseCommit>,
    /// One error for each folder that has no rubric. The other folders are graded all the same.
    pub unpaired_folders: Vec<Error>,
}

pub struct FinishedRun {
    pub results: Results,
    /// The results can be shown even if they could not be saved.
    pub saved: Result<SaveOutcome, Error>,
}

pub fn plan<'a>(request: &'a RunRequest, listener: &dyn Listener) -> Result<PlannedRun<'a>, Error> {
    let path = &request.path;
    path.metadata()
        .map_err(|cause| Error::unreadable(path, &cause))?;
    Store::validate_folder(&request.results_folder)?;
    if let Some(commit) = &request.changed_since {
        let (base, classes) = BaseCommit::read(commit, request)?;
        // A pull request could edit a marks file, so none counts.
        let marks = Marks::default();
        return Ok(PlannedRun {
            request,
            classes,
            origins: BTreeMap::new(),
            marks,
            shard: None,
            unpaired_folders: Vec::from_iter(base.misplaced_work()),
            base: Some(base),
        });
    }
    let marks = saving::read_marks(
        request.marks_file.as_deref(),
        &request.results_folder,
        listener,
    )?;
    let (pairings, unpaired_folders) = match &request.rubric {
        Some(rubric) => (
            vec![Pairing {
                rubric: rubric.clone(),
                submissions: path.clone(),
            }],
            Vec::new(),
        ),
        None => course::pair(path)?,
    };
    let mut classes = classes::read_all(&pairings, request, listener)?;
    let origins = classes
        .iter()
        .zip(pairings)
        .map(|(each, pairing)| (each.rubric.name.clone(), pairing.submissions))
        .collect();
    let shard = request
        .shard
        .map(|part| part.select(classes.iter_mut().map(|each| &mut each.class)));
    if let Some(shard) = &shard {
        validate_shard_folder(shard, &request.results_folder)?;
    }
    Ok(PlannedRun {
        request,
        classes,
        origins,
        marks,
        shard,
        base: None,
        unpaired_folders,
    })
}

impl PlannedRun<'_> {
    pub fn submission_count(&self) -> usize {
        grading::submission_count(&self.classes)
    }

    pub fn grade_and_save(&self, listener: &dyn Listener) -> Result<FinishedRun, Error> {
        let mut results = self.grade(listener)?;
        let coverage = match self.base {
            Some(_) => Coverage::ChangedOnly,
            None => Coverage::WholeClass,
        };
        let save = SaveRequest {
            folder: &self.request.results_folder,
            marks_file: self.request.marks_file.as_deref(),
            marks_at_start: &self.marks,
            origins: self.origins.clone(),
            coverage,
            documents: &|graded| match (self.origin_of(&graded.sheet), &graded.documents) {
                (Some(origin), Some(listed)) => documents::read(origin, listed),
                _ => BTreeMap::new(),
            },
        };
        let saved = saving::apply_marks_and_save(&mut results, &save, listener);
        Ok(FinishedRun { results, saved })
    }

    /// Returns the folder that a graded submission came from, unless it came from an archive.
    pub fn folder_of(&self, sheet: &ScoreSheet) -> Option<&Path> {
        self.origin_of(sheet)?.folder()
    }

    fn origin_of(&self, sheet: &ScoreSheet) -> Option<&Origin> {
        let assignment = self
            .classes
            .iter()
            .find(|each| each.rubric.name == sheet.assignment)?;
        let mut students = assignment.class.students.iter();
        Some(
            &students
                .find(|student| student.key == sheet.student)?
                .origin,
        )
    }

    fn grade(&self, listener: &dyn Listener) -> Result<Results, Error> {
        let settings = &self.request.settings;
        let context = settings.open_context(Trust::Untrusted, self.private_paths(), listener)?;
        let mut results = grading::grade_classes(&context, &self.classes, listener)?;
        results.shard.clone_from(&self.shard);
        if let Some(base) = &self.base {
            base.add_earlier_scores(&mut results, &context, listener)?;
        }
        if self.request.reveal_hidden {
            for graded in &mut results.submissions {
                graded.reveal_hidden();
            }
        }
        Ok(results)
    }

    fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        match &self.base {
            Some(base) => paths.extend(base.private_paths()),
            None => {
                let rubrics = self.classes.iter().map(|each| &each.rubric);
                paths.extend(rubrics.flat_map(sandboxing::private_paths));
                paths.push(self.request.path.clone());
            }
        }
        paths.push(self.request.results_folder.clone());
        paths
    }
}

/// A shard must not replace the results of a whole class, or of another shard.
fn validate_shard_folder(shard: &Shard, folder: &Path) -> Result<(), Error> {
    let Ok(earlier) = store::read(&store::results_file(folder)) else {
        return Ok(());
    };
    if earlier.shard.is_some_and(|old| old.index == shard.index) {
        return Ok(());
    }
    Err(Error::input(
        format!(
            "{} holds results that are not this shard's",
            folder.display()
        ),
        "give each shard a folder of its own with --out",
    ))
}
