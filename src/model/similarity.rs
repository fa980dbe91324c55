//! What `grader similar` found in one class. It is evidence for the staff, and no part of any result.

use serde::{Deserialize, Serialize};

use crate::model::results::{Finding, ScoreSheet};
use crate::support::digest::Digest;

/// The version of the printed JSON and of a saved comparison.
pub const VERSION: u32 = 1;
/// In a smaller class, code that many would write may be in only two programs.
pub const MIN_CLASS_TO_TELL_COMMON_CODE: usize = 8;

pub struct Findings {
    pub comparison: Comparison,
    /// The suspicious pairs, or with `--all` all that share anything, from the highest score down.
    pub pairs: Vec<ScoredPair>,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub version: u32,
    pub assignment: String,
    /// The students' programs come before the known ones. Everything else refers to them by index.
    pub programs: Vec<ComparedProgram>,
    pub not_compared: Vec<NotCompared>,
    /// The score of the middle pair of the class.
    pub typical_score: f32,
    /// The highest score of a pair that is long enough to judge, and is not suspicious.
    pub highest_other_score: Option<f32>,
    /// Whether there were results to find the same wrong answers in.
    pub has_results: bool,
    pub clusters: Vec<Cluster>,
    /// The pairs that have a page, with the suspicious ones first.
    pub shown: Vec<ShownPair>,
}

#[derive(Serialize, Deserialize)]
pub struct ComparedProgram {
    pub name: String,
    /// Whether it came from `--against`.
    pub is_known: bool,
    pub is_too_short: bool,
    /// Whether it is too short only because most of the class has its code.
    pub is_mostly_common: bool,
    /// These are kept only if the program is in a pair that is shown.
    pub files: Vec<SourceText>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceText {
    pub path: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub struct NotCompared {
    pub name: String,
    pub reason: String,
}

/// Two programs by their indexes. The first is a student's, and comes before the second.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ScoredPair {
    pub first: usize,
    pub second: usize,
    /// This is from 0 to 1.
    pub score: f32,
    pub is_suspicious: bool,
}

/// Programs that suspicious pairs join, directly or through each other.
#[derive(Serialize, Deserialize)]
pub struct Cluster {
    pub members: Vec<usize>,
    /// The number of suspicious pairs among them, which may be more than are shown.
    pub pair_count: usize,
}

#[derive(Serialize, Deserialize)]
pub struct ShownPair {
    #[serde(flatten)]
    pub pair: ScoredPair,
    pub reason: WhyShown,
    pub parts: Vec<MatchingPart>,
    pub wrong_answers: Vec<WrongAnswer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhyShown {
    /// It is suspicious, and in the cluster with this index.
    InCluster(usize),
    SameWrongAnswers,
    /// It is among the closest pairs that are not suspicious, which `--all` asks for.
    Close,
}

/// A stretch of the first program, and the stretch of the second that it matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchingPart {
    pub a: Lines,
    pub b: Lines,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    /// The index of a file of the program.
    pub file: usize,
    pub first: usize,
    pub last: usize,
}

/// A way of failing a case that few students share.
#[derive(Clone, Serialize, Deserialize)]
pub struct WrongAnswer {
    pub criterion: String,
    pub student_count: usize,
    pub example: Finding,
}

impl ScoredPair {
    pub fn key(&self) -> (usize, usize) {
        (self.first, self.second)
    }
}

impl Comparison {
    pub fn students(&self) -> impl Iterator<Item = &ComparedProgram> {
        self.programs.iter().filter(|program| !program.is_known)
    }

    pub fn programs_of(&self, pair: &ScoredPair) -> [&ComparedProgram; 2] {
        [&self.programs[pair.first], &self.programs[pair.second]]
    }

    /// Returns a fingerprint of both programs of a pair that is shown.
    pub fn work_of(&self, pair: &ScoredPair) -> String {
        Digest::of(&self.programs_of(pair).map(|program| &program.files)).short()
    }

    pub fn shown_for(&self, reason: WhyShown) -> impl Iterator<Item = (usize, &ShownPair)> {
        self.shown
            .iter()
            .enumerate()
            .filter(move |(_, shown)| shown.reason == reason)
    }
}

/// Returns whether `sheet` is the result for the work that has these source `texts`.
pub fn is_result_for(sheet: &ScoreSheet, texts: &[&str]) -> bool {
    let mut graded = sheet
        .sources
        .values()
        .filter(|text| !text.trim().is_empty())
        .peekable();
    graded.peek().is_some() && graded.all(|text| texts.contains(&text.as_str()))
}
