//! A temporary course, and the grader run in it.

use crate::made_up::{self, CheckKind};
use crate::{measure, programs};
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The score of each student.
pub type Marks = BTreeMap<String, f64>;

pub struct Course {
    folder: tempfile::TempDir,
    binary: PathBuf,
    language: &'static str,
}

pub struct TimedRun {
    pub marks: Marks,
    pub seconds: f64,
    /// The peak memory of the grader's own process.
    pub peak_megabytes: u64,
}

impl Course {
    pub fn new(binary: &Path, language: &'static str, kind: CheckKind) -> Self {
        let course = Self {
            folder: tempfile::tempdir().expect("a temporary folder"),
            binary: binary.to_owned(),
            language,
        };
        course.write_rubric(&made_up::rubric(language, kind));
        for (case, number) in made_up::cases().iter().zip(1..) {
            course.write(&format!("rubrics/stats/cases/{number}.in"), &case.input());
            course.write(&format!("rubrics/stats/cases/{number}.ans"), &case.answer());
        }
        course.write("rubrics/stats/StatsTest.java", &made_up::junit_class());
        course.write("rubrics/stats/test_stats.py", &made_up::pytest_file());
        course.hand_in("reference/stats", 9999);
        // What is made once for each toolchain, such as the Java host, is no part of grading a class.
        course.add_class("warm", 9000..9002);
        course.grade("warm");
        course
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("room to write");
        fs::write(path, text).expect("room to write");
    }

    pub fn write_rubric(&self, text: &str) {
        self.write("rubrics/stats.toml", text);
    }

    pub fn add_class(&self, name: &str, numbers: Range<usize>) {
        for number in numbers {
            self.hand_in(&format!("{name}/s{number:04}"), number);
        }
    }

    /// Writes the submission of that number into `folder`.
    pub fn hand_in(&self, folder: &str, number: usize) {
        let (file, text) = programs::submission(self.language, number);
        self.write(&format!("{folder}/{file}"), &text);
    }

    /// Returns the grader's command, with `arguments` split at spaces.
    pub fn grader(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env("GRADER_CACHE_DIR", self.path("cache"))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub fn grade(&self, class: &str) -> TimedRun {
        let arguments = format!("run {class} --rubric rubrics/stats.toml --out results-{class}");
        let (seconds, peak_megabytes) =
            measure::seconds_and_megabytes(&mut self.grader(&arguments));
        TimedRun {
            marks: self.saved_marks(class),
            seconds,
            peak_megabytes,
        }
    }

    fn saved_marks(&self, class: &str) -> Marks {
        let json = fs::read(self.path(&format!("results-{class}/results.json"))).expect("results");
        let results: serde_json::Value = serde_json::from_slice(&json).expect("JSON");
        assert_ne!(results["sandbox"], "limits");
        let mut marks = Marks::new();
        for graded in results["submissions"].as_array().expect("a list") {
            let student = graded["student"].as_str().expect("a name");
            let score = graded["score"].as_f64().expect("a score");
            marks.insert(student.to_owned(), score);
        }
        marks
    }
}
