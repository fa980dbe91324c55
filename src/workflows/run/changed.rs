//! Finds the submissions that differ from a base commit. Rubrics and references come from that
//! commit, and so does the choice of which ones, so that a pull request cannot raise its mark by
//! editing or adding any.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::RunRequest;
use crate::course::{self, Pairing, git, pack};
use crate::engine::GradingContext;
use crate::model::results::{self, Results};
use crate::submission::intake::Origin;
use crate::submission::intake::class::{ClassSubmissions, Student};
use crate::support::error::{Error, OrFault};
use crate::support::files;
use crate::workflows::Listener;
use crate::workflows::grading::{self, ClassToGrade};

pub struct BaseCommit {
    /// The commit as the user named it.
    name: String,
    commit: git::Commit,
    /// A private folder, into which the commit's files are copied as they are needed.
    copy: TempDir,
    /// The changed submissions as they were in the commit.
    earlier_classes: Vec<ClassToGrade>,
}

impl BaseCommit {
    /// Returns the commit, and the submissions that differ from it.
    pub fn read(name: &str, request: &RunRequest) -> Result<(Self, Vec<ClassToGrade>), Error> {
        let commit = git::Commit::open(&request.path, name)?;
        let copy = tempfile::tempdir().or_fault("make a temporary folder")?;
        files::set_mode(copy.path(), 0o700).or_fault("make a temporary folder")?;
        let mut base = Self {
            name: name.to_owned(),
            commit,
            copy,
            earlier_classes: Vec::new(),
        };
        let pairings = base.pairings(request)?;
        let changed_files = base.commit.changed()?;
        let mut classes = Vec::new();
        for pairing in pairings {
            let mut class =
                ClassSubmissions::read(&pairing.submissions, &request.results_folder, None)?;
            class
                .students
                .retain(|student| match base.path_of(student) {
                    Some(path) => changed_files.iter().any(|file| file.starts_with(&path)),
                    None => true,
                });
            if class.students.is_empty() {
                continue;
            }
            let earlier_class = base.earlier_version_of(&class)?;
            let mut rubric = pack::load(&pairing.rubric)?;
            // A commit's time is whatever its author says, so lateness is left to the staff's own
            // run.
            rubric.deadline = None;
            base.earlier_classes.push(ClassToGrade {
                rubric: rubric.clone(),
                class: earlier_class,
            });
            classes.push(ClassToGrade { rubric, class });
        }
        Ok((base, classes))
    }

    pub fn private_paths(&self) -> [PathBuf; 2] {
        [self.commit.root.clone(), self.copy.path().to_owned()]
    }

    /// Grades the submissions as they were in the commit, and adds those scores to `results`.
    pub fn add_earlier_scores(
        &self,
        results: &mut Results,
        context: &GradingContext,
        listener: &dyn Listener,
    ) -> Result<(), Error> {
        let earlier = grading::grade_classes(context, &self.earlier_classes, listener)?;
        for graded in &mut results.submissions {
            let old = earlier
                .submissions
                .iter()
                .find(|old| old.key() == graded.key());
            let score = old.and_then(|old| old.sheet.score);
            graded.base = Some(results::BaseScore { score });
            // A CI log is no place for hidden cases.
            graded.hidden.clear();
        }
        Ok(())
    }

    /// Pairs the submissions with the commit's own copies of their rubrics.
    fn pairings(&self, request: &RunRequest) -> Result<Vec<Pairing>, Error> {
        let Some(named) = &request.rubric else {
            let rubrics = self.nearest_rubrics(&request.path)?;
            self.copy_course(&rubrics)?;
            let (pairings, _) = course::pair_with(&request.path, &self.copy.path().join(rubrics))?;
            return Ok(pairings);
        };
        let rubric = match self.path_in_repository(named) {
            // A pull request cannot change a rubric that is outside the repository.
            None => named.clone(),
            Some(path) => match path.parent() {
                Some(folder) if self.has(&path) => {
                    self.copy_course(folder)?;
                    self.copy.path().join(&path)
                }
                _ => return Err(self.lacks(&named.display().to_string())),
            },
        };
        Ok(vec![Pairing {
            rubric,
            submissions: request.path.clone(),
        }])
    }

    fn nearest_rubrics(&self, submissions: &Path) -> Result<PathBuf, Error> {
        let start = self.path_in_repository(submissions).unwrap_or_default();
        let mut candidates = start.ancestors().map(|folder| folder.join("rubrics"));
        candidates
            .find(|folder| self.has(folder))
            .ok_or_else(|| self.lacks("rubrics folder"))
    }

    /// Copies a folder of rubrics out of the commit, with the references beside it.
    fn copy_course(&self, rubrics: &Path) -> Result<(), Error> {
        let folders = [rubrics.to_owned(), rubrics.with_file_name("reference")];
        Ok(self.commit.extract(&folders, self.copy.path())?)
    }

    /// Copies out of the commit those submissions of `class` that it has.
    fn earlier_version_of(&self, class: &ClassSubmissions) -> Result<ClassSubmissions, Error> {
        let mut earlier = ClassSubmissions::default();
        let mut paths = Vec::new();
        for student in &class.students {
            if let Some(path) = self.path_of(student).filter(|path| self.has(path)) {
                let origin = Origin::Path(self.copy.path().join(&path));
                earlier
                    .students
                    .push(Student::new(student.key.clone(), origin));
                paths.push(path);
            }
        }
        self.commit.extract(&paths, self.copy.path())?;
        Ok(earlier)
    }

    fn path_of(&self, student: &Student) -> Option<PathBuf> {
        match &student.origin {
            Origin::Path(path) => self.path_in_repository(path),
            Origin::Uploads(_) => None,
        }
    }

    /// Returns `path` from the top of the repository, or `None` if it is outside.
    fn path_in_repository(&self, path: &Path) -> Option<PathBuf> {
        let real = files::resolve(path)
            .or_else(|_| std::path::absolute(path))
            .ok()?;
        Some(real.strip_prefix(&self.commit.root).ok()?.to_owned())
    }

    /// Returns whether the commit has a file at or below `path`.
    fn has(&self, path: &Path) -> bool {
        self.commit
            .files
            .iter()
            .any(|(file, _)| file.starts_with(path))
    }

    fn lacks(&self, what: &str) -> Error {
        Error::input(
            format!("`{}` has no {what}", self.name),
            "commit the rubrics there first: a pull request's own are never used",
        )
    }
}
