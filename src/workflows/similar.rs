//! `grader similar`: compares the submissions of each assignment, and saves what it finds.

mod known;
mod parties;
mod reading;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Event, Listener};
use crate::course::{self, pack};
use crate::marking::store::{self, comparisons};
use crate::model::results::Results;
use crate::model::similarity::Findings;
use crate::report;
use crate::similarity::{self, Coverage, GivenCode, MIN_CLASS_TO_INFER_STARTER, Program};
use crate::submission::intake::Origin;
use crate::support::error::Error;
use crate::support::files;
use reading::Reader;

pub struct SimilarRequest {
    pub path: PathBuf,
    pub rubric: Option<PathBuf>,
    pub starter: Option<PathBuf>,
    pub against: Vec<PathBuf>,
    pub groups: Option<PathBuf>,
    /// Whether to list every pair that shares anything.
    pub lists_all: bool,
    pub out: PathBuf,
    /// Where the results of `grader run` are, if the user said so.
    pub results_folder: Option<PathBuf>,
}

/// What was found in one assignment.
pub struct ComparedClass {
    pub findings: Findings,
    /// The path of its page, or why that could not be saved.
    pub page: Result<PathBuf, Error>,
}

/// One assignment's submissions.
struct ClassToCompare {
    path: PathBuf,
    rubric: Option<PathBuf>,
}

/// Returns an outcome for each assignment, so that one which fails does not stop the others.
pub fn compare(
    request: &SimilarRequest,
    listener: &dyn Listener,
) -> Result<Vec<Result<ComparedClass, Error>>, Error> {
    for path in [&request.path]
        .into_iter()
        .chain(&request.starter)
        .chain(&request.against)
    {
        std::fs::metadata(path).map_err(|cause| Error::unreadable(path, &cause))?;
    }
    comparisons::validate_folder(&request.out)?;
    let results = read_results(request, listener)?;
    let classes = find_classes(request);
    let compare_one = |class| compare_class(class, request, results.as_ref(), listener);
    Ok(classes.iter().map(compare_one).collect())
}

/// Pairs folders with rubrics as `grader run` does. A folder that has no rubric is a class too.
fn find_classes(request: &SimilarRequest) -> Vec<ClassToCompare> {
    let pairings = match &request.rubric {
        None => course::pair(&request.path).map_or_else(|_| Vec::new(), |(pairings, _)| pairings),
        Some(_) => Vec::new(),
    };
    let class_at = |path: PathBuf| {
        let paired = pairings.iter().find(|pairing| pairing.submissions == path);
        let rubric = paired
            .map(|pairing| pairing.rubric.clone())
            .or(request.rubric.clone());
        ClassToCompare { path, rubric }
    };
    if pairings
        .iter()
        .all(|pairing| pairing.submissions == request.path)
    {
        return vec![class_at(request.path.clone())];
    }
    let mut folders = course::assignment_folders(&request.path);
    folders.retain(|folder| !files::is_same_file(folder, &request.out));
    folders.into_iter().map(class_at).collect()
}

/// Results are only further evidence, so those that the user did not name may be missing or unreadable.
fn read_results(
    request: &SimilarRequest,
    listener: &dyn Listener,
) -> Result<Option<Results>, Error> {
    if let Some(folder) = &request.results_folder {
        return store::read_folder(folder).map(Some);
    }
    let mut usual = [&request.out, Path::new("results")].into_iter();
    let Some(folder) = usual.find(|folder| store::results_file(folder).exists()) else {
        return Ok(None);
    };
    let results = store::read_folder(folder);
    if let Err(error) = &results {
        listener.on_event(Event::Notice(&format!(
            "Wrong answers are not compared: {error}"
        )));
    }
    Ok(results.ok())
}

fn compare_class(
    class: &ClassToCompare,
    request: &SimilarRequest,
    results: Option<&Results>,
    listener: &dyn Listener,
) -> Result<ComparedClass, Error> {
    let rubric = class.rubric.as_deref().map(pack::load).transpose()?;
    let assignment = match &rubric {
        Some(rubric) => rubric.name.clone(),
        None => reading::name_of(&class.path),
    };
    let reader = Reader {
        language: rubric.as_ref().map(|rubric| &rubric.language),
        out: &request.out,
    };
    let submissions = reader.class(&class.path)?;
    let parties = parties::number(&submissions, request.groups.as_deref(), listener)?;
    let (mut programs, mut not_compared) = reader.programs(&submissions, &parties);
    if programs.is_empty() {
        return Err(reader.no_source_in(&class.path));
    }
    if rubric.is_none() && programs.iter().all(looks_like_a_class) {
        listener.on_event(Event::Notice(&format!(
            "Each folder in {} is taken for one student's. If they are assignments, give one of them at a time.",
            class.path.display()
        )));
    }
    let is_small = programs.len() < MIN_CLASS_TO_INFER_STARTER;
    let student_count = submissions.students.len();
    let part_of = |path: &PathBuf| part_for(path, &assignment, &class.path, listener);
    for path in request.against.iter().filter_map(part_of) {
        not_compared.extend(known::add(
            &mut programs,
            &path,
            &class.path,
            student_count,
            &reader,
        )?);
    }

    let mut given = GivenCode::default();
    if let Some(rubric) = &rubric {
        let supplied = rubric.supplied.iter();
        given.add(&reader.code_files(supplied.map(|file| (file.path.clone(), file.text.clone()))));
    }
    if let Some(starter) = request.starter.as_ref().and_then(part_of) {
        if let (Ok(outer), Ok(inner)) = (files::resolve(&starter), files::resolve(&class.path))
            && inner.starts_with(outer)
        {
            let problem = format!(
                "--starter names {}, which holds the class itself",
                starter.display()
            );
            return Err(Error::input(
                problem,
                "give a folder that has only the code which you gave out",
            ));
        }
        let files = reader.files(&Origin::Path(starter.clone()));
        given.add(&files.map_err(|reason| reader.cannot_use(&starter, &reason))?);
    } else if is_small {
        listener.on_event(Event::Notice(&format!(
            "{assignment} has too few submissions to tell starter code by. If there was any, give it with --starter."
        )));
    }

    let graded = results.map_or_else(Vec::new, |results| report::class_of(results, &assignment));
    let coverage = if request.lists_all {
        Coverage::EveryPair
    } else {
        Coverage::Closest
    };
    let mut findings = similarity::compare(&assignment, &programs, &given, &graded, coverage);
    findings.comparison.not_compared = not_compared;
    let page = comparisons::save(&request.out, &findings.comparison);
    Ok(ComparedClass { findings, page })
}

/// Returns whether all its files are in folders, and in three or more of them.
fn looks_like_a_class(program: &Program) -> bool {
    let folders = program
        .files
        .iter()
        .map(|file| Some(file.path.split_once('/')?.0));
    folders
        .collect::<Option<BTreeSet<&str>>>()
        .is_some_and(|folders| folders.len() >= 3)
}

/// A folder may have a folder for each assignment, as `submissions/` does, and may lack this one's.
fn part_for(
    path: &Path,
    assignment: &str,
    class: &Path,
    listener: &dyn Listener,
) -> Option<PathBuf> {
    if path.join(assignment).is_dir() {
        return Some(path.join(assignment));
    }
    let assignments = course::nearest_rubrics(class)
        .map_or_else(Vec::new, |rubrics| course::assignments(&rubrics));
    if assignments.iter().any(|other| path.join(other).is_dir()) {
        listener.on_event(Event::Notice(&format!(
            "{} has nothing for {assignment}.",
            path.display()
        )));
        return None;
    }
    Some(path.to_owned())
}
