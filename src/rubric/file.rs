//! The rubric file's keys, format version 1. These types are the format: renaming a field here
//! breaks users' rubrics. Their doc comments are the descriptions in the JSON Schema.
//!
//! Every key is optional here, so that one mistake does not hide the next; `load` asks for those
//! that are required.

mod checks;
mod language_name;
mod many;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::units::{Amount, Bytes, Time};

use crate::model::points::Points;
pub use checks::*;
use language_name::LanguageName;
pub use many::Many;

pub const VERSION: u32 = 1;

/// A rubric for `grader`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RubricFile {
    /// The version of the rubric format: 1.
    pub version: Option<u32>,
    /// The assignment's name in reports.
    pub title: Option<String>,
    pub language: Option<LanguageName>,
    /// How to build and run a language that is not built in, or one that is, differently.
    pub toolchain: Option<ToolchainFile>,
    /// The Java release to compile for, whichever JDK is installed. 17 if not given.
    pub release: Option<u32>,
    /// More arguments for the compiler.
    pub flags: Vec<String>,
    /// The course's own source files and jars, from the rubric's folder. They join every
    /// submission.
    pub supplied: Vec<String>,
    /// Files and folders from the rubric's folder, to put in the working folder of every case.
    pub data: Many<String>,
    /// The seed for the random numbers that a program does not seed itself. 1 if not given.
    pub seed: Option<i64>,
    /// Other accepted names for a method or field.
    pub spellings: BTreeMap<String, Many<String>>,
    pub limits: LimitsFile,
    /// Keys that every check of a kind starts with, as in `[defaults.run]`.
    #[schemars(with = "BTreeMap<KindName, CheckFile>")]
    pub defaults: BTreeMap<KindName, BTreeMap<String, IgnoredAny>>,
    pub criterion: Vec<CriterionFile>,
    /// Checks that earn nothing, but take points from criteria when they fail.
    #[schemars(with = "Vec<PenaltyFile>")]
    pub penalty: Vec<BTreeMap<String, IgnoredAny>>,
    /// Limits on the total.
    pub cap: Vec<CapFile>,
    /// The due time, and what late work costs.
    pub late: Option<LateFile>,
    /// Credit for work that does not compile.
    pub repair: RepairFile,
    /// Mutants that `grader verify --mutants` should not report.
    pub dismiss: Vec<DismissFile>,
}

/// In a command, {main} is the file to start from, {sources} is all the files to compile, and {out}
/// is the folder that the build writes to and the run finds its result in.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ToolchainFile {
    /// The endings of source files, without the dot. Files with the first are compiled.
    pub extensions: Many<String>,
    /// The program and its arguments.
    pub build: Option<Vec<String>>,
    /// The program and its arguments.
    pub run: Option<Vec<String>>,
    /// Folders that the tools read, beside those they are installed in.
    pub readable: Many<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DismissFile {
    /// The reference's file. Any, if not given.
    pub file: Option<String>,
    /// Part of the line that the mutant changes.
    pub code: Many<String>,
    /// The change, as `verify` words it. Any, if not given.
    pub change: Many<String>,
    /// Why no case should catch it.
    pub reason: Option<String>,
}

/// Limits on each case.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LimitsFile {
    /// CPU time, such as "2s" or "500ms".
    pub cpu: Option<Time>,
    /// Time spent asleep or waiting.
    pub wall: Option<Time>,
    /// Memory, such as "256MB". For Java, the heap.
    pub memory: Option<Bytes>,
    /// The size of stdout, and of the output file.
    pub output: Option<Bytes>,
    /// CPU time for compiling. Only for the whole rubric.
    pub build: Option<Time>,
}

/// One line of the marking sheet.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CriterionFile {
    /// Its short name in reports and in `needs`.
    pub id: Option<String>,
    /// What it asks for, in words for the student.
    pub title: Option<String>,
    #[schemars(with = "Option<f64>")]
    pub points: Option<Points>,
    /// Extra credit, which is not part of the maximum.
    pub extra: bool,
    /// Marked by a person, and pending until then.
    pub manual: bool,
    /// Earlier criteria that must have full marks first.
    pub needs: Many<String>,
    /// Shown when it loses points.
    pub hint: Option<String>,
    /// The one program that it is about, where the assignment has several.
    pub program: Option<String>,
    /// An earlier criterion whose points, hint and checks it takes, where it gives none.
    pub like: Option<String>,
    #[schemars(with = "Vec<CheckFile>")]
    pub check: Vec<BTreeMap<String, IgnoredAny>>,
    /// Comments with a cost, which a person who marks can give with one key.
    pub deduction: Vec<DeductionFile>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DeductionFile {
    /// Its short name in the marks file.
    pub id: Option<String>,
    /// What it takes from the criterion. With 0, it is only a comment.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Points>,
    /// What is wrong, in words for the student.
    pub comment: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CapFile {
    /// The highest total when the cap applies.
    #[schemars(with = "Option<f64>")]
    pub max: Option<Points>,
    /// It applies when code that a check needs does not compile.
    pub if_not_compiling: bool,
    /// It applies when all these criteria earn nothing.
    pub if_nothing_from: Many<String>,
    /// Why, in words for the student.
    pub reason: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LateFile {
    /// The due time with its zone, such as "2030-02-01 10:00 America/New_York".
    pub due: Option<String>,
    /// With false, late work earns nothing.
    pub accept: Option<bool>,
    /// What each day that is begun costs: points, or a share of the maximum such as "10%".
    pub per_day: Option<Amount>,
    /// The most that lateness costs.
    pub max: Option<Amount>,
}

/// Each cost is points, or a share of the maximum such as "10%". Caps still apply.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RepairFile {
    /// Code that a few small edits make compile is marked as mended, less this.
    pub costs: Option<Amount>,
    /// Java that cannot be mended is marked on its methods without errors, less this.
    pub salvage_costs: Option<Amount>,
}
