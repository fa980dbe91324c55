//! Finds the submissions that differ from a base commit. Rubrics and references come from that
//! commit, and so does the choice of which ones, so that a pull request cannot raise its mark by
//! editing or adding any.

mod misplaced;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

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

/// No more links than this are followed in one path, since they may form a loop.
const MAX_LINKS: usize = 40;

pub struct BaseCommit {
    /// The commit as the user named it.
    name: String,
    commit: git::Commit,
    /// A private folder, into which the commit's files are copied as they are needed.
    copy: TempDir,
    /// The changed submissions as they were in the commit.
    earlier_classes: Vec<ClassToGrade>,
    /// The paths that differ from the commit, from the top of the repository.
    changed_files: BTreeSet<PathBuf>,
    /// The changed files that look like work, but are in no submission.
    misplaced_files: Vec<PathBuf>,
    /// The folders that hold a folder for each student.
    assignment_folders: Vec<PathBuf>,
}

impl BaseCommit {
    /// Returns the commit, and the submissions that differ from it.
    pub fn read(name: &str, request: &RunRequest) -> Result<(Self, Vec<ClassToGrade>), Error> {
        let commit = git::Commit::open(&request.path, name)?;
        let copy = tempfile::tempdir().or_fault("make a temporary folder")?;
        files::set_mode(copy.path(), 0o700).or_fault("make a temporary folder")?;
        let mut base = Self {
            name: name.to_owned(),
            changed_files: commit.changed()?.into_iter().collect(),
            misplaced_files: Vec::new(),
            assignment_folders: Vec::new(),
            commit,
            copy,
            earlier_classes: Vec::new(),
        };
        let pairings = base.pairings(request)?;
        let mut classes = Vec::new();
        for pairing in pairings {
            base.assignment_folders.push(pairing.submissions.clone());
            let mut class =
                ClassSubmissions::read(&pairing.submissions, &request.results_folder, None)?;
            class
                .students
                .retain(|student| match base.path_of(student) {
                    Some(path) => base.has_changed(&path),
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
        base.misplaced_files = base.find_misplaced_files(request, &classes);
        Ok((base, classes))
    }

    /// Returns an error that names the changed work that is in no submission, if there is any.
    pub fn misplaced_work(&self) -> Option<Error> {
        let files = &self.misplaced_files;
        (!files.is_empty()).then(|| misplaced::error(files, &self.assignment_folders))
    }

    fn find_misplaced_files(&self, request: &RunRequest, classes: &[ClassToGrade]) -> Vec<PathBuf> {
        let students = classes.iter().flat_map(|each| &each.class.students);
        let course_paths = request.rubric.iter().chain([&request.results_folder]);
        let places = misplaced::KnownPlaces {
            commit: &self.commit,
            submissions: self.path_in_repository(&request.path).unwrap_or_default(),
            graded: students
                .flat_map(|student| self.files_of(student))
                .collect(),
            course_paths: course_paths
                .filter_map(|path| self.path_in_repository(path))
                .collect(),
        };
        places.misplaced(&self.changed_files)
    }

    /// Returns the files and folders of the repository that a student's submission is read from.
    fn files_of(&self, student: &Student) -> Vec<PathBuf> {
        student
            .paths_on_disk()
            .into_iter()
            .filter_map(|path| self.path_in_repository(path))
            .collect()
    }

    /// Returns whether a file at or below `path` differs from the commit.
    fn has_changed(&self, path: &Path) -> bool {
        let mut from_path = self.changed_files.range(path.to_owned()..);
        from_path.next().is_some_and(|file| file.starts_with(path))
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
            None => self.follow_trusted_links(named),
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
        let followed = self.follow_trusted_links(path);
        Some(followed.strip_prefix(&self.commit.root).ok()?.to_owned())
    }

    /// Returns the absolute path that `path` leads to. A link that the pull request made or changed
    /// is not followed, or it could choose which of the commit's files is the rubric.
    fn follow_trusted_links(&self, path: &Path) -> PathBuf {
        let mut links_left = MAX_LINKS;
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.walk(PathBuf::new(), &absolute, &mut links_left)
    }

    /// Goes from the folder `reached` along `path`, one name at a time.
    fn walk(&self, mut reached: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
        for component in path.components() {
            match component {
                Component::CurDir => continue,
                Component::ParentDir => {
                    reached.pop();
                    continue;
                }
                _ => reached.push(component),
            }
            let inside = reached.strip_prefix(&self.commit.root).ok();
            let is_changed = inside.is_some_and(|inside| {
                let mut ancestors = inside.ancestors();
                ancestors.any(|path| self.changed_files.contains(path))
            });
            match reached.read_link() {
                Ok(target) if !is_changed && *links_left > 0 => {
                    *links_left -= 1;
                    reached.pop();
                    reached = self.walk(reached, &target, links_left);
                }
                // Windows may have another spelling of the way to the repository.
                Err(_) if inside.is_none() && reached.is_absolute() => {
                    reached = files::resolve(&reached).unwrap_or(reached);
                }
                _ => {}
            }
        }
        reached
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
