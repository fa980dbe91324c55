//! A test builds its course in a temporary folder, and runs the grader there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{CommandResult, SUM_RUBRIC, files_under, grader_command, repository_path};

/// The course's folder is removed when this value is dropped.
pub struct Course(tempfile::TempDir);

impl Course {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Returns a course with the sample rubrics and references, and no submissions.
    pub fn with_sample_rubrics() -> Self {
        let course = Self::empty();
        course
            .copy("rubrics", "rubrics")
            .copy("reference", "reference");
        course
    }

    /// Returns the feedback on the graded folder `magic-square/s`: in the terminal, as text and as a page.
    pub fn magic_square_feedback(&self) -> [String; 3] {
        let saved = |ending| self.read(&format!("results/feedback/magic-square/s.{ending}"));
        let checked = self.run("check magic-square/s --rubric rubrics/magic-square.toml");
        [checked.stdout, saved("txt"), saved("html")]
    }

    /// Returns a course whose only rubric is `sum`, which asks for two numbers to be added.
    pub fn with_sum_rubric() -> Self {
        let course = Self::empty();
        course.write("rubrics/sum.toml", SUM_RUBRIC);
        course
    }

    pub fn path(&self, path: &str) -> PathBuf {
        assert!(
            Path::new(path).is_relative(),
            "{path} is outside the course"
        );
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    /// Adds text to the end of a file.
    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces `old` with `new` throughout a file, and fails if the file does not have `old`.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replace(old, new))
    }

    /// Copies a folder of the repository into the course.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        for (name, content) in files_under(&repository_path(from)) {
            self.write(&format!("{to}/{name}"), content);
        }
        self
    }

    /// Copies a program into the course. `cp` does the work, because a file that this process had
    /// open for writing while another test forked would be too "busy" to run.
    pub fn copy_executable(&self, from: impl AsRef<Path>, to: &str) {
        CommandResult::of(Command::new("cp").arg(from.as_ref()).arg(self.path(to)))
            .assert_status(0);
    }

    /// Returns a command that runs the grader in this course. `arguments` is split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = grader_command();
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> CommandResult {
        CommandResult::of(&mut self.command(arguments))
    }
}
