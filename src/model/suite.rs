//! A course's own test files, the tests in them, and what each test came to.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::observation::{Ending, Missing, Thrown};
use crate::support::blob::Blob;

/// A stack frame in a test file that is no part of the project has this before the file's path.
pub const TESTS_FOLDER: &str = ".grader/tests/";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SuiteFile {
    /// Its path below the rubric's folder.
    pub path: String,
    pub role: FileRole,
    pub content: Blob,
}

impl SuiteFile {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.content)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum FileRole {
    /// Source that holds tests.
    Tests,
    /// A file whose tests are taken out of it, such as a starter file with examples in its comments.
    Embedded,
    /// Source that the tests use.
    Support,
    /// Anything else, which is put in the working folder.
    Data,
}

impl FileRole {
    pub fn has_tests(self) -> bool {
        matches!(self, Self::Tests | Self::Embedded)
    }

    /// Returns whether the file joins the project as it is.
    pub fn joins_project(self) -> bool {
        matches!(self, Self::Tests | Self::Support)
    }
}

/// What a test is known by, whoever's code it runs on. It starts with the id of each group that the
/// test is in.
pub type TestId = Vec<String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestName {
    pub id: TestId,
    /// The name of its method or function.
    pub name: String,
    /// What its framework shows for it, if that is more than the name.
    pub title: String,
    /// The names of the file, the classes and the modules that it is in, outermost first.
    pub groups: Vec<String>,
}

impl TestName {
    /// Returns what feedback calls it.
    pub fn shown(&self) -> String {
        if self.title.is_empty() || self.name.is_empty() || self.title.starts_with(&self.name) {
            self.title.clone().max(self.name.clone())
        } else {
            format!("{}: {}", self.name, self.title)
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub test: TestName,
    /// A group's result stands for those of its tests that have none of their own.
    pub is_group: bool,
    pub outcome: TestOutcome,
    /// The start of what was printed meanwhile.
    pub printed: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TestOutcome {
    Passed,
    Skipped,
    /// An assertion failed.
    Failed {
        thrown: Thrown,
        /// This is there only if it is clear which side of the assertion is the answer.
        compared: Option<Compared>,
    },
    /// Something other than an assertion was thrown.
    Threw(Thrown),
    /// The test's own time limit ran out.
    TimedOut,
    /// The test names something that the code lacks.
    Missing(Missing),
    /// The test reached the part of its file that was set aside under this index.
    Misfit(usize),
    /// The process ended in the middle of it.
    Interrupted(Ending),
    /// The process ended before it, and its runner cannot start from there.
    NotReached,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub expected: String,
    pub actual: String,
}

/// A part of a test file that was set aside, because it does not compile with the student's code.
#[derive(Debug, Clone)]
pub struct Misfit {
    /// The name of the method, the field or the class that was set aside.
    pub part: String,
    /// The compiler's message.
    pub message: String,
    /// The statement that the error is in.
    pub statement: String,
}
