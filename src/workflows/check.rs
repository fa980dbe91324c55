//! Grades one folder of the user's own work, and writes nothing into it.

use std::path::{Path, PathBuf};

use super::sandboxing::{self, Trust};
use super::{Event, Listener, RunSettings, grading};
use crate::course::{self, pack};
use crate::engine::{self, GradeOptions, GradingContext};
use crate::model::points::Points;
use crate::model::results::{GradedSubmission, Results, ScoreSheet};
use crate::rubric::{CheckKind, PreparedRubric, Rubric};
use crate::submission::intake::class::Student;
use crate::submission::intake::{Origin, Submission};
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::{files, text};

pub struct CheckRequest<'a> {
    pub path: &'a Path,
    /// The pack or the rubric. Without one, it is found from the folder.
    pub rubric: Option<&'a Path>,
    /// The only criteria to grade, together with those that they need. If it is empty, all are
    /// graded.
    pub only: &'a [String],
    pub settings: RunSettings,
}

/// One folder of work with its rubric, ready to be graded as often as the work changes.
pub struct OwnWork {
    student: Student,
    rubric: PreparedRubric,
    options: GradeOptions,
    context: GradingContext,
}

impl OwnWork {
    pub fn open(request: &CheckRequest<'_>, listener: &dyn Listener) -> Result<Self, Error> {
        let path = request.path;
        let folder = files::resolve(path).map_err(|cause| Error::unreadable(path, &cause))?;
        let written = match request.rubric {
            Some(rubric) => pack::load(rubric)?,
            None => {
                let found = course::rubric_for_work(path)?;
                listener.on_event(Event::FoundRubric(&found.path));
                found
            }
        };
        let mut options = GradeOptions::default();
        if !request.only.is_empty() {
            options.only = Some(written.criteria_needed_for(request.only)?);
        }
        let private = sandboxing::private_paths(&written);
        let context = request
            .settings
            .open_context(Trust::OwnCode, private, listener)?;
        Ok(Self {
            student: Student::new(files::name(&folder), Origin::Path(path.to_owned())),
            rubric: grading::prepare(&context, &written)?,
            options,
            context,
        })
    }

    pub fn rubric(&self) -> &Rubric {
        &self.rubric.written
    }

    /// Returns the work's folder, unless the work is an archive or a single file.
    pub fn folder(&self) -> Option<&Path> {
        self.student.origin.folder()
    }

    /// Returns a hash that changes whenever a source file does.
    pub fn fingerprint(&self) -> Option<Digest> {
        Submission::fingerprint(&self.student.origin, self.rubric())
    }

    /// Returns results of one submission, which hold only what a student may see.
    pub fn grade(&self) -> Results {
        let mut sheet =
            engine::grade_one(&self.context, &self.rubric, &self.student, &self.options).sheet;
        if let Some(note) = note_on_withheld_cases(self.rubric(), &sheet) {
            sheet.notes.insert(0, note);
        }
        let for_student = GradedSubmission {
            sheet,
            ..GradedSubmission::default()
        };
        grading::results_of_one(&self.context, self.rubric(), for_student)
    }
}

/// Says which points a pack cannot settle, because it leaves out their hidden cases.
fn note_on_withheld_cases(rubric: &Rubric, sheet: &ScoreSheet) -> Option<String> {
    let mut total = Points::ZERO;
    let mut each = Vec::new();
    for result in &sheet.criteria {
        let Some(criterion) = rubric
            .criteria
            .iter()
            .find(|criterion| criterion.id == result.id)
        else {
            continue;
        };
        let mut at_stake = Points::ZERO;
        for (check, check_result) in criterion.checks.iter().zip(&result.checks) {
            if matches!(&check.kind, CheckKind::Behaviour(behaviour) if behaviour.withheld > 0) {
                at_stake = at_stake + check_result.max;
            }
        }
        if at_stake > Points::ZERO {
            total = total + at_stake;
            each.push(format!("{} ({at_stake})", result.id));
        }
    }
    if each.is_empty() {
        return None;
    }
    let list = text::list(each, "and");
    Some(format!(
        "{total} points also rest on hidden cases, which only the staff can run: {list}."
    ))
}

/// Puts each wrong drawing and the reference's in the cache, where a student can open them. Returns
/// their folder, or `None` if they could not be written.
pub fn save_wrong_pictures(sheet: &ScoreSheet) -> Option<PathBuf> {
    let folder = engine::cache_folder()?.join("pictures");
    for pair in sheet
        .all_checks()
        .flat_map(|check| &check.pictures)
        .filter(|pair| !pair.right)
    {
        std::fs::create_dir_all(&folder).ok()?;
        for name in [&pair.expected, &pair.actual] {
            std::fs::write(folder.join(name), &sheet.pngs[name]).ok()?;
        }
    }
    Some(folder)
}
