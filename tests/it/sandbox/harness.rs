//! The harness grades classes of misbehaving programs at one sandbox level, and collects what went
//! wrong.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use tempfile::TempDir;

use crate::common::linux::{count_scratch_folders, is_running, path_with_system_first, set_mode};
use crate::common::{CommandResult, Course, says};

/// This is the user and group id of `nobody`.
const NOBODY: u32 = 65534;

/// The grader's environment has this variable, and no program may see it.
pub const SECRET_VARIABLE: &str = "TEST_SECRET";

/// A setup says how the grader is started, and which level it must then use.
#[derive(Default)]
pub struct Setup<'a> {
    /// This is the value of `--sandbox`.
    pub option: &'a str,
    /// The report must name this level. `None` accepts any level but `limits`.
    pub expected_level: Option<&'a str>,
    /// The grader may use no newer Landlock ABI than this, and 0 turns Landlock off.
    pub landlock_abi: Option<u32>,
    /// If this is set, a test that runs as root starts the grader as `nobody`.
    pub as_ordinary_user: bool,
}

pub struct Harness<'a> {
    pub course: Course,
    /// Programs pass this to `sleep`, so that the test can find their processes.
    pub sleep_marker: String,
    setup: Setup<'a>,
    /// The grader's `TMPDIR` is outside the course, so that a separate user can reach it.
    temporary: TempDir,
    failures: Vec<String>,
}

pub struct GradedClass {
    pub level: String,
    assignment: String,
    result: CommandResult,
}

impl<'a> Harness<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        let course = Course::empty();
        course.write("home/.keep", "");
        // The build folder may be out of another user's reach, so the test runs a copy of the
        // grader.
        course.copy_executable(crate::common::grader_path(), "grader");
        // Only `separate-user` needs a private course. At the other levels, file permissions would
        // refuse a read even if the level's own guard were missing.
        let may_use_separate_user = matches!(setup.expected_level, None | Some("separate-user"));
        set_mode(
            &course.path(""),
            if may_use_separate_user { 0o700 } else { 0o755 },
        );

        let temporary = tempfile::tempdir().unwrap();
        set_mode(temporary.path(), 0o1777);
        let unique_number = temporary.path().metadata().unwrap().ino();
        let sleep_marker = format!("600.{}{unique_number}", std::process::id());
        Self {
            course,
            sleep_marker,
            setup,
            temporary,
            failures: Vec::new(),
        }
    }

    /// Returns whether the level confines programs, which every level but `limits` does.
    pub fn is_confining(&self) -> bool {
        self.setup.expected_level != Some("limits")
    }

    /// Makes `command` run as the same user as the grader.
    pub fn use_graders_user(&self, command: &mut Command) {
        if self.switches_user() {
            command.uid(NOBODY).gid(NOBODY);
        }
    }

    fn switches_user(&self) -> bool {
        let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
        self.setup.as_ordinary_user && is_root
    }

    /// Writes a submission's file. In `source`, `COURSE/` and `MARKER` stand for the course's folder
    /// and for the sleep marker.
    pub fn submit_file(&self, path: &str, source: &str) {
        let source = source
            .replace("MARKER", &self.sleep_marker)
            .replace("COURSE/", self.course.path("").to_str().unwrap());
        self.course.write(path, source);
    }

    /// Adds a submission in Java.
    pub fn submit(&self, assignment: &str, student: &str, source: &str) {
        self.submit_file(&format!("{assignment}/{student}/Main.java"), source);
    }

    /// Grades the submissions to `assignment`, and checks that the run leaves nothing behind.
    pub fn grade(&mut self, assignment: &str, rubric: &str) -> GradedClass {
        self.course
            .write(&format!("rubrics/{assignment}.toml"), rubric);
        if self.switches_user() {
            let owner = format!("{NOBODY}:{NOBODY}");
            CommandResult::of(
                Command::new("chown")
                    .args(["-R", &owner])
                    .arg(self.course.path("")),
            )
            .assert_status(0);
        }
        let result = CommandResult::of(&mut self.grader_command(assignment));
        let level = result.json()["sandbox"].as_str().unwrap().to_owned();
        match self.setup.expected_level {
            Some(expected_level) => assert_eq!(level, expected_level),
            None => assert_ne!(level, "limits"),
        }

        if result.status != 0 {
            self.fail(
                assignment,
                &format!(
                    "The grader exited with {}.\n{}",
                    result.status, result.stderr
                ),
            );
        }
        if is_running(&self.sleep_marker) {
            self.fail(assignment, "A process outlived the run.");
        }
        if count_scratch_folders(self.temporary.path()) > 0 {
            self.fail(assignment, "The run left its scratch folder.");
        }
        GradedClass {
            level,
            assignment: assignment.to_owned(),
            result,
        }
    }

    fn grader_command(&self, assignment: &str) -> Command {
        let mut command = Command::new(self.course.path("grader"));
        command
            .args(["run", assignment, "--format", "json", "--jobs", "4"])
            .args(["--sandbox", self.setup.option])
            .current_dir(self.course.path(""))
            .env("GRADER_CACHE_DIR", self.course.path("cache"))
            .env("HOME", self.course.path("home"))
            .env("TMPDIR", self.temporary.path())
            .env(SECRET_VARIABLE, "private");
        if assignment == "python" {
            command.env("PATH", path_with_system_first());
        }
        match self.setup.landlock_abi {
            Some(abi) => command.env("GRADER_LANDLOCK_ABI", abi.to_string()),
            None => command.env_remove("GRADER_LANDLOCK_ABI"),
        };
        self.use_graders_user(&mut command);
        command
    }

    /// Records a failure unless the student's marks are among `allowed_marks`.
    pub fn expect_marks(&mut self, class: &GradedClass, student: &str, allowed_marks: &[&str]) {
        let marks = class.result.marks(student);
        if !allowed_marks.contains(&marks.as_str()) {
            let feedback = self.feedback(class, student);
            self.fail(
                student,
                &format!("The marks are {marks:?}, not {allowed_marks:?}.\n{feedback}"),
            );
        }
    }

    /// Records a failure unless the student's feedback has `phrase`.
    pub fn expect_feedback(&mut self, class: &GradedClass, student: &str, phrase: &str) {
        let feedback = self.feedback(class, student);
        if !says(&feedback, phrase) {
            self.fail(
                student,
                &format!("The feedback lacks {phrase:?}.\n{feedback}"),
            );
        }
    }

    fn feedback(&self, class: &GradedClass, student: &str) -> String {
        self.course.read(&format!(
            "results/feedback/{}/{student}.txt",
            class.assignment
        ))
    }

    /// Records a failure and carries on, so that one run shows every case that is wrong.
    pub fn fail(&mut self, case: &str, problem: &str) {
        // It is printed at once, so that a later panic does not hide it.
        eprintln!("FAILED {case}: {problem}");
        self.failures.push(case.to_owned());
    }

    #[track_caller]
    pub fn assert_no_failures(mut self) {
        self.failures.dedup();
        assert!(
            self.failures.is_empty(),
            "these cases failed: {:?}",
            self.failures
        );
    }
}
