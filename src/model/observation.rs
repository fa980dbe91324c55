//! What a built program is asked to do, and what it was observed to do. Neither holds an answer or
//! a mark.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::picture::{Picture, Size};
use crate::model::script::Script;
use crate::model::suite::{TestName, TestResult};
use crate::model::value::Value;
use crate::support::blob::{Blob, Files};
use crate::support::limits::{Limit, Limits};
use crate::support::text;

/// How much stdout is kept of a program that went past its output limit.
const MAX_FLOODED_STDOUT_BYTES: u64 = 64 * 1024;
const MAX_STDERR_BYTES: usize = 4096;
pub const DEFAULT_SEED: i64 = 1;

/// One run of a built program, from a fresh state.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    pub action: Action,
    pub stdin: Blob,
    /// Whether a read of stdin returns at most one line, as it does from a keyboard.
    pub keyboard: bool,
    /// Whether to record where in the output each line of stdin was read.
    pub record_typing: bool,
    /// The course's files for the working folder.
    pub files: Files,
    pub own_data: OwnData,
    /// The file to read back from the working folder.
    pub output_file: Option<String>,
    /// Whether to look for leaks and bad accesses.
    pub checks_memory: bool,
    /// The seed for the random numbers that the program does not seed itself.
    pub seed: i64,
    /// Requests that differ only in this are run separately, to see whether they end alike.
    pub round: u32,
    pub limits: Limits,
}

impl Request {
    pub fn new(action: Action, limits: Limits) -> Self {
        Self {
            action,
            stdin: Blob::default(),
            keyboard: false,
            record_typing: false,
            files: Files::new(),
            own_data: OwnData::default(),
            output_file: None,
            checks_memory: false,
            seed: DEFAULT_SEED,
            round: 0,
            limits,
        }
    }

    pub fn without_own_data(&self) -> Self {
        Self {
            own_data: OwnData::default(),
            ..self.clone()
        }
    }
}

/// The data files that were handed in with a program.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct OwnData {
    /// Each file is here under every path by which the program may open it.
    pub in_working_folder: Files,
    /// Each file is here under its path in the submission, for a program that looks beside itself.
    pub beside_code: Files,
}

impl OwnData {
    pub fn is_empty(&self) -> bool {
        self.in_working_folder.is_empty() && self.beside_code.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Action {
    /// Starts the program at an entry point.
    Run { entry: String, args: Vec<String> },
    /// Sets up objects and calls a method.
    Call {
        script: Script,
        /// The full name of each class that the script names. In a language of modules, it is the
        /// path of the file in which to look for each name.
        classes: BTreeMap<String, String>,
        /// The other accepted names for the methods that the script calls.
        spellings: BTreeMap<String, Vec<String>>,
    },
    /// Runs the course's tests that the program was built with.
    Tests {
        /// The tests to run. With `None`, all are run.
        wanted: Option<Vec<TestName>>,
        args: Vec<String>,
    },
    /// Takes a picture of the program's window as it opens, and after resizing it to each size.
    Draw {
        /// The entry point to run, if the program has one.
        entry: Option<String>,
        args: Vec<String>,
        /// The classes to show in a window if the program makes none, likeliest first.
        candidates: Vec<String>,
        sizes: Vec<Size>,
    },
}

/// What a program did on one request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub ending: Ending,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// The start of stderr.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// The length that stdout had when each line of stdin was read.
    pub typed_at: Vec<usize>,
    /// The length that stdout had when each statement of a script began.
    pub statements_at: Vec<usize>,
    pub output_file: CollectedFile,
    /// The names of the other files that the program made.
    pub other_files: Vec<String>,
    /// The first leak or bad access, if the request asked for them. Its name says what the program
    /// did, and its message is advice.
    pub memory_error: Option<Thrown>,
    /// What went wrong in the statements that were skipped when a script's modules were loaded.
    pub skipped_on_loading: Vec<Thrown>,
    /// The results of the tests that ran, and of the groups of tests that failed as a whole.
    pub tests: Vec<TestResult>,
    /// The pictures of a window that were taken before the program ended.
    pub pictures: Vec<Picture>,
}

impl Observation {
    pub fn new(ending: Ending) -> Self {
        Self {
            ending,
            stdout: Vec::new(),
            stderr: Vec::new(),
            typed_at: Vec::new(),
            statements_at: Vec::new(),
            output_file: CollectedFile::Absent,
            other_files: Vec::new(),
            memory_error: None,
            tests: Vec::new(),
            skipped_on_loading: Vec::new(),
            pictures: Vec::new(),
        }
    }

    /// Returns whether the program was stopped at a limit.
    pub fn was_stopped(&self) -> bool {
        matches!(self.ending, Ending::Stopped(_))
    }

    /// Adds to stdout. Past the output limit it returns false, and keeps only the start.
    pub fn add_output(&mut self, bytes: &[u8], limits: &Limits) -> bool {
        self.stdout.extend(bytes);
        let is_within_limit = self.stdout.len() as u64 <= limits.output_bytes;
        if !is_within_limit {
            let kept = limits.output_bytes.min(MAX_FLOODED_STDOUT_BYTES);
            self.stdout.truncate(kept as usize);
        }
        is_within_limit
    }

    pub fn add_stderr(&mut self, bytes: &[u8]) {
        let room = MAX_STDERR_BYTES.saturating_sub(self.stderr.len());
        self.stderr.extend(bytes.iter().take(room));
    }
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Threw(Thrown),
    Returned(Value),
    /// The script names something that the code lacks.
    Missing(Missing),
    /// There was no window to take a picture of.
    NoWindow(NoWindow),
    Stopped(Limit),
}

/// What a script names and the code lacks. A class is given without its package.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Missing {
    Class(String),
    /// A function, a class or a variable at the top level of a module.
    Name(String),
    Constructor {
        class: String,
    },
    Member {
        class: String,
        name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum NoWindow {
    /// The program made no window, and has nothing to show in one.
    NeverMade,
    NeverShown,
    /// This class could be shown, but nothing opens it and its constructor needs arguments.
    NeedsArguments(String),
}

/// A file that was read back from a program's working folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum CollectedFile {
    #[default]
    Absent,
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A link, a pipe, a folder or an unreadable file has that name.
    Irregular,
    TooLarge,
}

/// An uncaught exception, or whatever else the language stops a program with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    /// What feedback calls it.
    pub name: String,
    /// Every name of its type and of the types that its type extends.
    pub type_names: Vec<String>,
    pub message: String,
    /// The frames in the submission's own code, innermost first.
    pub frames: Vec<Frame>,
    /// Whether a statement of that code threw it in so many words. Not every language can tell.
    pub is_explicit: bool,
}

impl Thrown {
    /// Returns whether it has the type `name`, or a type that extends it.
    pub fn is(&self, name: &str) -> bool {
        self.type_names.iter().any(|own| own == name)
    }

    /// Returns its name, followed by its message in brackets if it has one.
    pub fn summary(&self) -> String {
        if self.message.is_empty() {
            return self.name.clone();
        }
        let message = text::one_line(&text::clip(&self.message, 200));
        format!("{} ({message})", self.name)
    }
}

/// One line of a stack trace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub method: String,
}
