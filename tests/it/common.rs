//! A scratch course, and the grader run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;

/// How long a test waits for something that should happen soon. It is long, because the machine
/// may be busy.
pub const DEADLINE: Duration = Duration::from_secs(120);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The grader, with a cache that the tests share and no trace of the caller's CI or terminal.
pub fn grader() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
    command.env(
        "GRADER_CACHE_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
    );
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GITHUB_"))
    {
        command.env_remove(name);
    }
    for name in ["CI", "CLICOLOR", "CLICOLOR_FORCE", "NO_COLOR", "DISPLAY"] {
        command.env_remove(name);
    }
    command
}

pub const SUM_RUBRIC: &str = r#"version = 1
title = "Sum of two"
language = "java"

[[criterion]]
id = "answers"
points = 10

[[criterion.check]]
kind = "run"
compare = "tokens"
cases = [{ input = "1 2\n", expect = "3\n" }, { input = "5\n7\n", expect = "12\n" }]
"#;

/// A class `Main` with this body for its `main`.
pub fn java(body: &str) -> String {
    format!(
        "import java.io.*; import java.nio.file.*; import java.util.*;\npublic class Main {{\npublic static void main(String[] args) throws Exception {{\n{body}\n}}\n}}\n"
    )
}

/// A program that reads `a` and `b`, and prints `expression`.
pub fn printing(expression: &str) -> String {
    java(&format!(
        "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\nSystem.out.println({expression});"
    ))
}

pub struct Course(tempfile::TempDir);

impl Course {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the shipped rubrics and references, and no submissions.
    pub fn shipped() -> Self {
        let course = Self::empty();
        course
            .copy("rubrics", "rubrics")
            .copy("reference", "reference");
        course
    }

    /// With the rubric `sum`, whose one criterion wants two numbers added.
    pub fn of_sums() -> Self {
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

    /// Replaces text that must be there.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replace(old, new))
    }

    /// Copies a folder of the project into the course.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        for (name, content) in files_under(&project(from)) {
            self.write(&format!("{to}/{name}"), content);
        }
        self
    }

    /// Copies a program into the course. `cp` does the work, because a file that this process had
    /// open for writing while another test forked would be too "busy" to run.
    pub fn copy_executable(&self, from: &str, to: &str) {
        Ran::of(Command::new("cp").arg(from).arg(self.path(to))).exits(0);
    }

    /// The grader in this course, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = grader();
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

/// Every file below `folder`, by its path from there.
pub fn files_under(folder: &Path) -> std::collections::BTreeMap<String, Vec<u8>> {
    let mut files = std::collections::BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            files.extend(
                files_under(&entry.path())
                    .into_iter()
                    .map(|(inner, content)| (format!("{name}/{inner}"), content)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

pub fn zip_of<N: AsRef<str>, C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut zip, content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}\n{}\n{}", self.stdout, self.stderr))
    }

    /// One student's part of a JSON report.
    #[track_caller]
    pub fn student(&self, key: &str) -> Value {
        let report = self.json();
        let found = report["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|graded| graded["student"] == key);
        found
            .unwrap_or_else(|| panic!("no student {key} in {}", self.stdout))
            .clone()
    }

    /// A student's marks by criterion, as in `2 0 null`.
    #[track_caller]
    pub fn marks(&self, key: &str) -> String {
        let criteria = self.student(key)["criteria"].as_array().unwrap().clone();
        criteria
            .iter()
            .map(|criterion| criterion["score"].to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A child process that is killed when the test ends, even by a panic.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Returns whether `text` has `phrase`, wherever its lines were wrapped. A match may not begin or
/// end inside a number, so "10 / 10" does not say "0 / 10".
#[track_caller]
pub fn says(text: &str, phrase: &str) -> bool {
    let text = with_single_spaces(text);
    let phrase = with_single_spaces(phrase);
    assert!(!phrase.is_empty(), "every text has the empty phrase");
    let is_inside_a_number = |index: usize| {
        text[..index].ends_with(|c: char| c.is_ascii_digit())
            && text[index..].starts_with(|c: char| c.is_ascii_digit())
    };
    text.match_indices(&phrase)
        .any(|(start, _)| !is_inside_a_number(start) && !is_inside_a_number(start + phrase.len()))
}

fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Fails unless `text` [`says`] each of the phrases.
#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    assert!(!phrases.is_empty(), "there is no phrase to look for");
    for phrase in phrases {
        assert!(says(text, phrase), "no {phrase:?} in:\n{text}");
    }
}

#[test]
#[should_panic(expected = "the empty phrase")]
fn an_empty_phrase_is_refused() {
    assert_says("any text", &[" \n"]);
}

#[test]
#[should_panic(expected = "no phrase")]
fn an_empty_list_of_phrases_is_refused() {
    assert_says("any text", &[]);
}

#[test]
fn a_phrase_does_not_match_part_of_a_number() {
    assert!(says("Score: 10 /\n  100", "10 / 100"));
    assert!(!says("Score: 10 / 100", "0 / 100"));
    assert!(!says("Score: 10 / 100", "10 / 10"));
}
