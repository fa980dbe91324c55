//! A temporary class, and what `grader similar` says of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Class(tempfile::TempDir);

pub struct Pairs(BTreeMap<[String; 2], Verdict>);

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub score: f64,
    pub is_suspicious: bool,
}

impl Class {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn add(&self, student: &str, program: &str) {
        let folder = self.0.path().join("class").join(student);
        fs::create_dir_all(&folder).expect("room to write");
        fs::write(folder.join("Main.java"), program).expect("room to write");
    }

    /// Returns the command that writes the report which [`Self::pairs`] reads.
    pub fn command(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
        command
            .args(["similar", "class", "--format", "json"])
            .args(flags)
            .current_dir(self.0.path())
            .stdout(File::create(self.0.path().join("report.json")).expect("room to write"))
            .stderr(Stdio::null());
        command
    }

    pub fn pairs(&self) -> Pairs {
        let json = fs::read(self.0.path().join("report.json")).expect("a report");
        let report: Value = serde_json::from_slice(&json).expect("JSON");
        let mut pairs = BTreeMap::new();
        for pair in report["pairs"].as_array().expect("a list") {
            let [a, b] = ["a", "b"].map(|side| pair[side].as_str().expect("a name"));
            let verdict = Verdict {
                score: pair["score"].as_f64().expect("a score"),
                is_suspicious: pair["suspicious"] == true,
            };
            pairs.insert(key(a, b), verdict);
        }
        Pairs(pairs)
    }

    pub fn every_pair(&self) -> Pairs {
        assert!(
            self.command(&["--all"])
                .status()
                .expect("the grader")
                .success()
        );
        self.pairs()
    }
}

impl Pairs {
    /// A pair that is not listed has a score of 0.
    pub fn get(&self, a: &str, b: &str) -> Verdict {
        self.0.get(&key(a, b)).copied().unwrap_or_default()
    }

    pub fn suspicious_count(&self) -> usize {
        self.0
            .values()
            .filter(|verdict| verdict.is_suspicious)
            .count()
    }
}

fn key(a: &str, b: &str) -> [String; 2] {
    [a.min(b).to_owned(), a.max(b).to_owned()]
}
