//! The kinds of check, and the keys of checks and their cases. `load/kinds.rs` makes checks from
//! them.

use std::collections::BTreeMap;
use std::fmt;

use heck::ToKebabCase;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{LimitsFile, Many};
use crate::compare::answer::{Ignore, Mode};
use crate::model::points::Points;
use crate::rubric::units::Amount;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KindName {
    /// Runs the program and compares its output.
    Run,
    /// Calls a method or a function, and compares its result.
    Call,
    /// Runs the course's own test files.
    Tests,
    /// The code compiles.
    Compiles,
    /// A class or its members are declared.
    Declare,
    /// The source does without some constructs.
    Forbid,
    /// The source uses some constructs.
    Require,
    /// A method works its result out from its parameter with given operators.
    Formula,
    /// The program's window shows what the reference's does.
    Draw,
    /// Each program's file and class are named exactly.
    Filenames,
    /// Each file has a comment at its top, which says what is wanted.
    Header,
    /// Indentation follows nesting.
    Indentation,
    /// Names follow the language's conventions.
    Identifiers,
    /// Each file has a comment beyond its header.
    Comments,
}

/// Writes the name as a rubric does.
impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_kebab_case())
    }
}

/// The keys of a check are read in groups, since its kind says which groups it may have.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only gathers the groups for the schema")]
pub struct CheckFile {
    #[serde(flatten)]
    common: CommonKeys,
    #[serde(flatten)]
    scoring: ScoringKeys,
    #[serde(flatten)]
    behaviour: BehaviourKeys,
    #[serde(flatten)]
    run: RunKeys,
    #[serde(flatten)]
    call: CallKeys,
    #[serde(flatten)]
    tests: TestsKeys,
    #[serde(flatten)]
    class: ClassKey,
    #[serde(flatten)]
    declare: DeclareKeys,
    #[serde(flatten)]
    forbid: ForbidKeys,
    #[serde(flatten)]
    require: RequireKeys,
    #[serde(flatten)]
    formula: FormulaKeys,
    #[serde(flatten)]
    draw: DrawKeys,
    #[serde(flatten)]
    header: HeaderKeys,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only gathers the groups for the schema")]
pub struct PenaltyFile {
    #[serde(flatten)]
    penalty: PenaltyKeys,
    #[serde(flatten)]
    check: CheckFile,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommonKeys {
    pub kind: Option<KindName>,
    /// What it asks for, in words for the student.
    pub title: Option<String>,
    /// Shown when it fails.
    pub hint: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ScoringKeys {
    /// Its name for `needs` and `like` within the criterion.
    pub id: Option<String>,
    /// Its part of the criterion's points. Checks without this share the rest equally.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Points>,
    /// Score it by its share of passed cases or declared members, and not all or nothing.
    pub partial: bool,
    /// Earlier checks of the criterion that must pass first.
    pub needs: Many<String>,
    /// Start from the keys of this earlier check of the criterion.
    pub like: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PenaltyKeys {
    /// The criteria that it applies to, each by itself.
    pub on: Many<String>,
    /// What failing takes from the criterion: points, or a share such as "100%".
    pub costs: Option<Amount>,
}

/// For `run` and `call`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BehaviourKeys {
    /// Each a table, or just the text of its `input` (for `run`) or its `call`.
    #[schemars(with = "Vec<CaseOrText>")]
    pub cases: Vec<CaseFile>,
    /// A folder of NAME.in and NAME.ans files, in the rubric's folder. Those under `hidden` are
    /// hidden.
    pub case_folder: Option<String>,
    /// A file in the rubric's folder with a case on each line, as a generator prints them.
    pub case_file: Option<String>,
    /// Programs in the rubric's folder that print more cases, one a line.
    #[schemars(with = "Many<GeneratorFile>")]
    pub generate: Vec<GeneratorFile>,
    /// Hide all its cases from students.
    pub hidden: bool,
    pub compare: Option<Mode>,
    /// How far a number may be from the expected one.
    pub tolerance: Option<f64>,
    /// The same, as a share of the expected number. Meeting either tolerance is enough.
    pub relative_tolerance: Option<f64>,
    /// The seed for the random numbers that a program does not seed itself.
    pub seed: Option<i64>,
    /// Differences that cost nothing.
    pub ignore: Many<Ignore>,
    /// Regular expressions. Only lines whose every word they match are compared.
    pub select: Many<String>,
    /// Other output may come before and after the expected.
    pub contains: bool,
    /// Other output may come after the expected.
    pub starts_with: bool,
    pub stdin: Option<Stdin>,
    /// Files and folders from the rubric's folder, to put in the working folder.
    pub data: Many<String>,
    pub limits: LimitsFile,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunKeys {
    /// Command-line arguments for cases that have none of their own.
    pub args: Vec<String>,
    /// Put each case's input in this file, and not on stdin.
    pub input_file: Option<String>,
    /// Compare this file, and not stdout.
    pub output_file: Option<String>,
    /// With `output_file`: nothing may be printed.
    pub silent: bool,
    pub echo: Option<Echo>,
    /// The exit status wanted, or "any" to accept even a crash or a hang after the right output.
    pub exit: Option<ExitFile>,
    /// A program in the rubric's folder that judges the output, where several answers are right.
    pub checker: Option<String>,
    /// For C and C++: a leak or a bad access fails the check.
    pub memcheck: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallKeys {
    /// The statements that come before the call, for cases that have none of their own.
    pub setup: Option<String>,
    /// The call under test, for cases that have none of their own.
    pub call: Option<String>,
    /// Compare what the call prints, and not what it returns.
    pub prints: bool,
    /// Where the call's indexes may start, such as [0, 1]. Cases are written for the first.
    pub index_from: Vec<i32>,
    /// Which of the call's arguments are indexes, counting the first argument as 1.
    pub index_args: Vec<usize>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TestsKeys {
    /// The test files and all that they use, from the rubric's folder.
    pub files: Many<String>,
    /// The names of the tests that count, in which * stands for any text.
    pub only: Many<String>,
    /// Hide all its cases from students.
    pub hidden: bool,
    /// Command-line arguments for cases that have none of their own.
    pub args: Vec<String>,
    /// The seed for the random numbers that a program does not seed itself.
    pub seed: Option<i64>,
    /// Files and folders from the rubric's folder, to put in the working folder.
    pub data: Many<String>,
    pub limits: LimitsFile,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClassKey {
    /// The class that the check is about.
    pub class: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DeclareKeys {
    /// Declarations without bodies, such as "private int size" or "public void add(int)".
    pub members: Many<String>,
    /// What the class must extend or implement.
    pub extends: Many<String>,
    /// With no `class`: any class but this one.
    pub not_in: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ForbidKeys {
    /// Keywords, operators, "?:", "array", "lambda", "recursion", "Class", "new Class" or
    /// "Class.method()".
    pub constructs: Many<String>,
    /// Constructs that cost nothing, but that the instructor is told of.
    pub flag: Many<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RequireKeys {
    /// Keywords, operators, "?:", "array", "lambda", "recursion", "Class", "new Class" or
    /// "Class.method()".
    pub constructs: Many<String>,
    /// The method that the check is about.
    pub method: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FormulaKeys {
    /// The method that the check is about.
    pub method: Option<String>,
    /// The operators that must all be applied to the parameter.
    pub operators: Many<String>,
    /// The least and the greatest valid argument. A condition that comes out the same for all of
    /// them, such as a range check, is allowed.
    pub valid: Option<[i64; 2]>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DrawKeys {
    /// Sizes such as "900x300", at which the drawing must be right too.
    pub resize: Many<String>,
    /// Command-line arguments for cases that have none of their own.
    pub args: Vec<String>,
    /// In a `draw` check, what the program reads on stdin.
    pub input: Option<String>,
    /// In a `draw` check, a file in the rubric's folder that holds that input.
    pub input_from: Option<String>,
    /// Files and folders from the rubric's folder, to put in the working folder.
    pub data: Many<String>,
    /// How far a number may be from the expected one. In a `draw` check, it is how far an edge may
    /// be from its place, as a share of the window.
    pub tolerance: Option<f64>,
    pub limits: LimitsFile,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HeaderKeys {
    /// What the header must say.
    pub items: Vec<HeaderItemFile>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeaderItemFile {
    /// What to call it in feedback, such as "your section".
    pub what: Option<String>,
    /// The words that may label it.
    pub labels: Many<String>,
    /// A regular expression for it. Without one, it is a person's name.
    pub pattern: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CaseFile {
    /// What to call it in feedback.
    pub name: Option<String>,
    /// What is typed, or put in the check's `input_file`.
    pub input: Option<String>,
    /// A file in the rubric's folder that holds the input.
    pub input_from: Option<String>,
    /// Command-line arguments.
    pub args: Option<Vec<String>>,
    /// More files for the working folder, by name.
    pub files: BTreeMap<String, String>,
    /// Files and folders from the rubric's folder, to put in the working folder.
    pub data: Many<String>,
    /// The statements that come before the call.
    pub setup: Option<String>,
    /// The call under test.
    pub call: Option<String>,
    /// The output or the value wanted. Without it, the reference's is wanted.
    #[schemars(with = "Option<serde_json::Value>")]
    pub expect: Option<toml::Value>,
    /// The exception that the call must throw.
    pub throws: Option<String>,
    /// With `throws`: the message that the exception must have.
    pub message: Option<String>,
    /// The exit status wanted, or "any".
    pub exit: Option<ExitFile>,
    /// The seed for the random numbers that a program does not seed itself.
    pub seed: Option<i64>,
    /// Hide it from students.
    pub hidden: bool,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "text is turned into a table before it is read")]
enum CaseOrText {
    Text(String),
    Case(Box<CaseFile>),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GeneratorFile {
    /// Its source file, in the rubric's folder.
    pub program: Option<String>,
    /// Its first argument. 1 if not given.
    pub seed: Option<i64>,
    /// Its other arguments.
    pub args: Vec<String>,
    /// Hide its cases from students.
    pub hidden: bool,
}

/// How stdin is delivered.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stdin {
    /// A line at a time, as it is asked for.
    Keyboard,
    /// All at once.
    Pipe,
}

/// What typing adds to the output that is compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Echo {
    /// Nothing.
    #[default]
    None,
    /// Enter ends the line of a prompt.
    Enter,
    /// The typed text too, as a terminal shows it.
    Typed,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an exit status or \"any\"")]
pub enum ExitFile {
    Status(u8),
    Any(Any),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Any {
    Any,
}
