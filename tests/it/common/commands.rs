//! These helpers start the grader and other commands, and read what they print.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;

/// A test waits this long for something that should happen soon, because the machine may be busy.
pub const DEADLINE: Duration = Duration::from_secs(120);

/// Returns the path of the grader to test. `TEST_GRADER` can name another build, such as a release.
pub fn grader_path() -> PathBuf {
    let path = std::env::var_os("TEST_GRADER").unwrap_or(env!("CARGO_BIN_EXE_grader").into());
    std::path::absolute(path).unwrap()
}

/// Returns a command that runs the grader with no trace of the caller's CI or terminal.
///
/// All tests share its cache. A test that compares two runs must therefore pass `--no-cache` or
/// give the grader another cache, or the second run only repeats what the first one saw.
pub fn grader_command() -> Command {
    let mut command = Command::new(grader_path());
    use_shared_cache(&mut command);
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("GITHUB_") {
            command.env_remove(name);
        }
    }
    for name in ["CI", "CLICOLOR", "CLICOLOR_FORCE", "NO_COLOR", "DISPLAY"] {
        command.env_remove(name);
    }
    command
}

/// Makes any grader that `command` starts use the cache that the tests share.
pub fn use_shared_cache(command: &mut Command) {
    command.env(
        "GRADER_CACHE_DIR",
        std::path::absolute(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap(),
    );
}

/// This is how a command ended, and what it printed.
#[derive(Debug)]
pub struct CommandResult {
    /// The status is -1 if a signal ended the command.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandResult {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn assert_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn stdout_and_stderr(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}\n{}\n{}", self.stdout, self.stderr))
    }

    /// Returns every student's part of a JSON report.
    #[track_caller]
    pub fn submissions(&self) -> Vec<Value> {
        self.json()["submissions"].as_array().unwrap().clone()
    }

    /// Returns one student's part of a JSON report.
    #[track_caller]
    pub fn student(&self, key: &str) -> Value {
        self.submissions()
            .into_iter()
            .find(|submission| submission["student"] == key)
            .unwrap_or_else(|| panic!("no student {key} in {}", self.stdout))
    }

    /// Returns what is flagged of a student's work, one flag to a line.
    #[track_caller]
    pub fn flags(&self, key: &str) -> String {
        let submission = self.student(key);
        let flags = submission["flags"].as_array().into_iter().flatten();
        let texts: Vec<&str> = flags.map(|flag| flag["text"].as_str().unwrap()).collect();
        texts.join("\n")
    }

    /// Returns a student's marks in the order of the criteria, as in `2 0 null`. A criterion that
    /// is pending or ungraded has the mark `null`.
    #[track_caller]
    pub fn marks(&self, key: &str) -> String {
        let submission = self.student(key);
        let criteria = submission["criteria"].as_array().unwrap();
        let marks: Vec<String> = criteria
            .iter()
            .map(|criterion| criterion["score"].to_string())
            .collect();
        marks.join(" ")
    }
}

/// This kills a child process when the test ends, even if it ends in a panic.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
