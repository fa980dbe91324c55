//! What only some languages can do. A rubric may use a kind of check only if its language has the
//! feature that the check needs, and the loaded check then holds that feature.

use std::time::Duration;

use super::Language;
use super::command::Recipe;
use super::mending::Mending;
use super::vocabulary::Vocabulary;
use crate::model::build::CompileError;
use crate::model::index_shift::IndexShift;
use crate::model::observation::Thrown;
use crate::model::script::{Script, Statement};
use crate::model::suite::{FileRole, Misfit};
use crate::model::value::Value;
use crate::syntax::SourceFile;
use crate::syntax::formula::Trace;
use crate::syntax::outline::{Member, Outline};
use crate::syntax::presentation::{Comment, Identifier, Indentation};

pub struct Features {
    /// This is for `call` checks. The language's toolchain must be able to run scripts too.
    pub calls: Option<&'static Calls>,
    /// This is for `declare` checks.
    pub declarations: Option<&'static Declarations>,
    /// This is for `draw` checks. The language's toolchain must be able to take pictures too.
    pub windows: Option<&'static Windows>,
    /// This is for `tests` checks.
    pub suites: &'static Suites,
    /// This is for `formula` checks.
    pub trace_formula: Option<TraceFormula>,
    /// This is for `header` and `comments` checks.
    pub read_comments: Option<ReadComments>,
    /// This is for `indentation` checks.
    pub read_indentation: Option<ReadIndentation>,
    /// This is for `identifiers` checks.
    pub read_identifiers: Option<ReadIdentifiers>,
    /// This is for mending code that does not compile.
    pub mending: Option<&'static Mending>,
    /// Whether input is typed a line at a time even where the rubric does not ask for that.
    pub types_input_by_default: bool,
    /// The releases after the default one that `grader new` tries, oldest first.
    pub newer_releases: &'static [u32],
    pub variation: Variation,
    pub packages: Option<&'static Packages>,
    /// The program with which `grader doctor` tests the sandbox.
    pub self_test: Option<SelfTestProgram>,
    /// The commands that build and run the language, which a described toolchain may use as well.
    pub recipe: Option<&'static Recipe>,
    pub vocabulary: &'static Vocabulary,
}

impl Features {
    pub const NONE: Self = Self {
        calls: None,
        declarations: None,
        windows: None,
        suites: &Suites::PLAIN,
        trace_formula: None,
        read_comments: None,
        read_indentation: None,
        read_identifiers: None,
        mending: None,
        types_input_by_default: false,
        newer_releases: &[],
        variation: Variation::UNKNOWN,
        packages: None,
        self_test: None,
        recipe: None,
        vocabulary: &Vocabulary::GENERAL,
    };

    pub const fn of_recipe(recipe: &'static Recipe) -> Self {
        Self {
            variation: recipe.variation,
            recipe: Some(recipe),
            ..Self::NONE
        }
    }

    /// Returns whether `memcheck` can be used.
    pub fn checks_memory(&self) -> bool {
        self.recipe
            .is_some_and(|recipe| recipe.memory_checker.is_some())
    }
}

/// Follows the first parameter of a method to its result. The arguments are the files, the class,
/// the method's accepted names and the parameter's valid values. It returns `None` if there is no
/// such method.
pub type TraceFormula = fn(&[&SourceFile], &str, &[&str], &[i64]) -> Option<Trace>;
pub type ReadComments = fn(&SourceFile) -> Vec<Comment>;
pub type ReadIndentation = fn(&str) -> Indentation;
pub type ReadIdentifiers = fn(&SourceFile) -> Vec<Identifier<'_>>;

/// What can make a program do different things on the same case, in spite of the seed.
#[derive(Clone, Copy)]
pub struct Variation {
    /// Whether any program can, as by reading memory that it never set.
    pub is_always_possible: bool,
    /// The pieces of source that make it likely, such as the name of a clock.
    pub signs: &'static [&'static str],
    /// Returns whether a program's source has a sign that is more than one piece of text.
    pub has_other_sign: fn(&str) -> bool,
    /// Returns whether a program's source seeds random numbers from a clock of seconds.
    pub seeds_from_the_clock: fn(&str) -> bool,
}

impl Variation {
    pub const UNKNOWN: Self = Self {
        is_always_possible: true,
        signs: &[],
        has_other_sign: |_| false,
        seeds_from_the_clock: |_| false,
    };

    /// Returns whether `source` has one of the signs, of either kind.
    pub fn has_sign_in(&self, source: &str) -> bool {
        self.signs.iter().any(|sign| source.contains(sign)) || (self.has_other_sign)(source)
    }
}

/// How a language writes calls and values.
pub struct Calls {
    /// Reads pieces of source, each of which holds whole statements, as one script.
    pub parse: fn(&[&str]) -> Result<Script, String>,
    /// Tells a rubric's author what `parse` accepts.
    pub syntax_help: &'static str,
    /// A set-up that stands in for one that cannot be read, so that its calls can still be checked.
    pub placeholder_setup: &'static str,
    /// Shifts the indexes among the arguments of the call under test.
    pub shift_indexes: fn(&Script, IndexShift) -> Script,
    /// The values that TOML cannot write. A rubric writes one as `{ LANGUAGE = "word" }`.
    pub special_values: &'static [(&'static str, Value)],
    /// Whether a TOML table stands for a map with text for its keys.
    pub has_map_literals: bool,
    /// Whether true equals 1 and false equals 0.
    pub truths_are_numbers: bool,
    /// The language's word for throwing an exception.
    pub throw_word: &'static str,
    pub show_value: fn(&Value) -> String,
    /// Shows the statements before the call under test, as a student would type them.
    pub show_setup: fn(&[Statement]) -> String,
    /// Returns whether the reference can have thrown this on purpose, so that it is an answer.
    pub is_deliberate: fn(&Thrown) -> bool,
    /// Returns a call for a first rubric to show, if the file has something suitable to call.
    pub example: fn(&Outline) -> Option<CallExample>,
}

/// A `setup` and a `call`, with dots where the arguments go.
pub struct CallExample {
    pub setup: String,
    pub call: String,
}

/// How a language writes and compares declarations.
pub struct Declarations {
    /// Reads a declaration without its body.
    pub parse_signature: fn(&str) -> Option<Member>,
    /// Tells a rubric's author what `parse_signature` accepts.
    pub syntax_help: &'static str,
    /// Returns what the `found` member must do to be the `wanted` one, such as "be `static`".
    pub required_changes: fn(wanted: &Member, found: &Member) -> Vec<String>,
    /// Returns whether a parent that a class names is the `wanted` one.
    pub is_same_parent: fn(wanted: &str, found: &str) -> bool,
    /// Returns the parents of a type of the language's library, or `None` if they are not known.
    pub library_parents: fn(&str) -> Option<&'static [&'static str]>,
}

/// How a language's test files are read.
pub struct Suites {
    /// Returns the part that each of a check's files plays. They are parsed whatever they are.
    pub roles: fn(&[SourceFile], &Language) -> Vec<FileRole>,
    /// Tells a rubric's author what a test file is.
    pub help: &'static str,
    /// Returns whether a student's file of this path would set up or replace the test framework.
    pub is_reserved: fn(&str) -> bool,
    /// Whether a test file stays apart from a student's source file of the same name.
    pub keeps_tests_apart: bool,
    /// Returns the longest time limit that a file gives a test of its own.
    pub longest_timeout: fn(&str) -> Option<Duration>,
    pub set_aside: Option<SetAside>,
    /// Regular expressions for source that may be reaching for the test framework's insides.
    pub tampering_patterns: &'static [&'static str],
}

/// Returns a test file's text without the parts that have these errors, and adds to the misfits. The
/// tests that reach such a part fail with its index. Every line keeps its number.
pub type SetAside = fn(&SourceFile, &[&CompileError], &mut Vec<Misfit>) -> String;

impl Suites {
    /// This suits a test program that writes its own report.
    pub const PLAIN: Self = Self {
        roles: |files, language| {
            let role = |file: &SourceFile| match language.is_source(&file.path) {
                true if file.outline.entry_points.is_empty() => FileRole::Support,
                true => FileRole::Tests,
                false => FileRole::Data,
            };
            files.iter().map(role).collect()
        },
        help: "name a test program that writes TAP or JUnit XML",
        is_reserved: |_| false,
        keeps_tests_apart: false,
        longest_timeout: |_| None,
        set_aside: None,
        tampering_patterns: &[
            // It prints a line of TAP, or writes a part of an XML report.
            r#"["']ok (\d|%|\{|["'])"#,
            "<testcase",
        ],
    };
}

/// How a language's programs open windows.
pub struct Windows {
    /// The CPU time that starting the window toolkit takes, which is not charged to the student.
    pub start_up_cpu: Duration,
    /// Returns whether this was thrown because the grader has no screen, and not by a mistake.
    pub needs_a_screen: fn(&Thrown) -> bool,
}

/// How a language's files declare the package that they are in.
pub struct Packages {
    /// Returns the `supplied` files, moved into the student's package if the two use each other.
    pub join_supplied: fn(own: &[SourceFile], supplied: &[SourceFile]) -> Vec<SourceFile>,
    /// Returns the text of a file without its package, and without imports from these packages.
    /// Every other character keeps its line and column.
    pub remove: fn(&str, &[&str]) -> String,
}

/// A program that takes an action and a target as its arguments, tries the action, and prints
/// `done` or `refused`. The actions are `run`, `read FILE`, `write FILE`, `connect PORT` and
/// `loop`.
pub struct SelfTestProgram {
    pub file_name: &'static str,
    pub source: &'static str,
}
