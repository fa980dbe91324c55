//! Grades one student on one criterion afresh, and reports every case in full.

use std::path::Path;

use super::sandboxing::{self, Trust};
use super::{Listener, RunSettings, grading};
use crate::course::{self, Pairing, pack};
use crate::engine::{self, GradeOptions};
use crate::model::results::Results;
use crate::roster::people::{Directory, Person};
use crate::submission::intake::class::{ClassSubmissions, Student};
use crate::support::error::Error;

pub struct AppealRequest<'a> {
    /// One assignment's submissions.
    pub path: &'a Path,
    /// The rubric, if it is not the one named after the folder.
    pub rubric: Option<&'a Path>,
    /// A name, an id, or a key of the results.
    pub student: &'a str,
    pub criterion: &'a str,
    pub settings: RunSettings,
}

/// Returns results of one submission. They show hidden cases, so they are for the staff alone.
pub fn rerun(request: &AppealRequest<'_>, listener: &dyn Listener) -> Result<Results, Error> {
    let pairing = only_pairing(request)?;
    let written = pack::load(&pairing.rubric)?;
    let options = GradeOptions {
        only: Some(written.criteria_needed_for(&[request.criterion.to_owned()])?),
        report_every_case: true,
        ..GradeOptions::default()
    };
    let class = ClassSubmissions::read(&pairing.submissions, Path::new(""), None)?;
    let people: Vec<Person> = class.students.iter().map(Student::person).collect();
    let student = &class.students[Directory::new(&people).find_by_id_or_name(request.student)?];

    let mut private = sandboxing::private_paths(&written);
    private.push(request.path.to_owned());
    let context =
        request
            .settings
            .without_cache()
            .open_context(Trust::Untrusted, private, listener)?;
    let rubric = grading::prepare(&context, &written)?;
    let graded = engine::grade_one(&context, &rubric, student, &options);
    Ok(grading::results_of_one(&context, &written, graded))
}

fn only_pairing(request: &AppealRequest<'_>) -> Result<Pairing, Error> {
    let path = request.path;
    if let Some(rubric) = request.rubric {
        return Ok(Pairing {
            rubric: rubric.to_owned(),
            submissions: path.to_owned(),
        });
    }
    let (pairings, _) = course::pair(path)?;
    match <[Pairing; 1]>::try_from(pairings) {
        Ok([only]) => Ok(only),
        Err(_) => Err(Error::input(
            format!("{} holds several assignments", path.display()),
            "give one assignment's folder",
        )),
    }
}
