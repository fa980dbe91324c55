//! Finds the changed files that look like work but are in no submission. Without this, a pull
//! request that put its work in the wrong folder would pass, having changed no submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::course::git::Commit;
use crate::languages;
use crate::submission::intake::archive_stem;
use crate::support::error::Error;
use crate::support::{files, text};

/// The files and folders that belong to the course, even if they lie among the submissions.
const COURSE_NAMES: &[&str] = &["rubrics", "reference", "marks.toml"];
const MAX_FILES_NAMED: usize = 10;

/// The parts of a repository that a run knows of. All paths are from the top of the repository.
pub struct KnownPlaces<'a> {
    pub commit: &'a Commit,
    /// The folder that the run was given.
    pub submissions: PathBuf,
    /// The submissions that are graded.
    pub graded: BTreeSet<PathBuf>,
    /// The results folder and the rubric, if they are in the repository.
    pub course_paths: Vec<PathBuf>,
}

impl KnownPlaces<'_> {
    /// Returns those of the `changed` files that are in the wrong place.
    pub fn misplaced(&self, changed: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let in_commit: BTreeSet<&Path> = self
            .commit
            .files
            .iter()
            .flat_map(|(file, _)| file.ancestors())
            .collect();
        let is_misplaced = |file: &&PathBuf| {
            let is_deleted = self.commit.root.join(file).symlink_metadata().is_err();
            let is_graded = file.ancestors().any(|path| self.graded.contains(path));
            if is_deleted || is_graded || self.belongs_to_course(file) {
                return false;
            }
            // A file that is at or above the folder of submissions is a link that replaces it.
            file.starts_with(&self.submissions)
                || self.submissions.starts_with(file)
                || (self.graded.is_empty() && self.is_source_in_new_place(file, &in_commit))
        };
        changed.iter().filter(is_misplaced).cloned().collect()
    }

    fn belongs_to_course(&self, file: &Path) -> bool {
        let branch = files::name(self.branch_towards(file));
        let name = files::name(file);
        self.course_paths.iter().any(|path| file.starts_with(path))
            || COURSE_NAMES.contains(&branch.as_str())
            || branch.starts_with('.')
            || name.starts_with('.')
            || name.to_lowercase().starts_with("readme")
            || files::is_system_file(&name)
    }

    /// Source in a folder that the commit has, or that is named after a rubric, is left alone. It
    /// may be the staff's, or be graded by another job.
    fn is_source_in_new_place(&self, file: &Path, in_commit: &BTreeSet<&Path>) -> bool {
        let branch = self.branch_towards(file);
        let rubric = Path::new("rubrics").join(format!("{}.toml", files::name(branch)));
        let is_named_after_rubric = self
            .submissions
            .ancestors()
            .any(|folder| in_commit.contains(folder.join(&rubric).as_path()));
        let is_beside_submissions = branch.parent() == self.submissions.parent();
        let is_other_assignment =
            is_named_after_rubric && is_beside_submissions && self.is_one_assignment(in_commit);
        let name = files::name(file);
        (languages::of_file(&name).is_some() || archive_stem(&name).is_some())
            && !in_commit.contains(branch)
            && !is_other_assignment
    }

    /// Returns whether the folder of submissions is named after a rubric.
    fn is_one_assignment(&self, in_commit: &BTreeSet<&Path>) -> bool {
        let rubric = format!("{}.toml", files::name(&self.submissions));
        in_commit.iter().any(|path| path.ends_with(&rubric))
    }

    /// Returns the first step on the way to `file` that does not lead to the folder of submissions.
    fn branch_towards<'a>(&self, file: &'a Path) -> &'a Path {
        file.ancestors()
            .take_while(|path| !self.submissions.starts_with(path))
            .last()
            .unwrap_or(file)
    }
}

/// `assignment_folders` are those in which a student's folder would have been graded.
pub fn error(misplaced: &[PathBuf], assignment_folders: &[PathBuf]) -> Error {
    let mut problem = "these changed files are in no submission, so were not graded:".to_owned();
    for file in misplaced.iter().take(MAX_FILES_NAMED) {
        problem += &format!("\n  - {}", text::one_line(&file.to_string_lossy()));
    }
    if misplaced.len() > MAX_FILES_NAMED {
        problem += &format!("\n  and {} more", misplaced.len() - MAX_FILES_NAMED);
    }
    let folders = assignment_folders
        .iter()
        .map(|folder| text::one_line(&folder.to_string_lossy()));
    let folders = text::code_list(folders, "or");
    let help = format!("put your work in a folder of your own, inside {folders}");
    // GitHub's runner takes `##[` anywhere in a line for the start of a command.
    Error::input(problem.replace("##[", "## ["), help)
}
