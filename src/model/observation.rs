//! What is asked of the sandbox, and what it reports. Neither holds an answer or a mark.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::picture::{Picture, Size};
use crate::model::script::Script;
use crate::support::limits::{Limit, Limits};

/// One run of a built program, from a fresh state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub action: Action,
    pub stdin: String,
    /// Whether a read of stdin returns at most one line.
    pub keyboard: bool,
    /// Whether to record where in the output each line of stdin was read.
    pub record_typing: bool,
    /// Files placed in the working folder.
    pub files: BTreeMap<String, String>,
    /// The file to read back from it.
    pub collect: Option<String>,
    pub limits: Limits,
}

impl Request {
    pub fn new(action: Action, limits: Limits) -> Self {
        Self {
            action,
            stdin: String::new(),
            keyboard: true,
            record_typing: false,
            files: BTreeMap::new(),
            collect: None,
            limits,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Start a program at its entry point: a class for Java, otherwise a file.
    Run { entry: String, args: Vec<String> },
    /// Set up objects and call a method.
    Call {
        script: Script,
        /// The full name of each class that the script names.
        classes: BTreeMap<String, String>,
        /// Other accepted names for its methods.
        spellings: BTreeMap<String, Vec<String>>,
    },
    /// Take a picture of a program's window as it opens, and after resizing it to each size.
    Draw {
        /// The class whose `main` to run, if one has.
        entry: Option<String>,
        /// The classes to show in a window if the program makes none, likeliest first.
        candidates: Vec<String>,
        sizes: Vec<Size>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub ending: Ending,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// The start of stderr.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// For each line of stdin that was read, how much stdout there was by then.
    pub typed_at: Vec<usize>,
    /// For each statement of a script that was begun, how much stdout there was by then.
    pub statements_at: Vec<usize>,
    pub collected: Collected,
    /// The names of the other files that the program made.
    pub other_files: Vec<String>,
    /// Those of a drawing that were taken before it ended.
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
            collected: Collected::Absent,
            other_files: Vec::new(),
            pictures: Vec::new(),
        }
    }

    /// Adds to stdout. Past the output limit it returns false, and keeps only the start.
    pub fn add_output(&mut self, bytes: &[u8], limits: &Limits) -> bool {
        self.stdout.extend(bytes);
        let within = self.stdout.len() as u64 <= limits.output_bytes;
        if !within {
            self.stdout
                .truncate(limits.output_bytes.min(64 * 1024) as usize);
        }
        within
    }

    pub fn add_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend(
            bytes
                .iter()
                .take(4096_usize.saturating_sub(self.stderr.len())),
        );
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Threw(Thrown),
    Returned(Value),
    /// The script names a constructor or method that the code lacks. For a drawing with no window
    /// to show, the class is empty.
    Missing {
        class: String,
        member: String,
    },
    Stopped(Limit),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Collected {
    #[default]
    Absent,
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A link, a pipe, a folder or an unreadable file.
    Irregular,
    TooLarge,
}

/// An uncaught exception.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    /// Its class and then each superclass, by full name.
    pub classes: Vec<String>,
    pub message: String,
    /// The frames in the submission's own code, innermost first.
    pub frames: Vec<Frame>,
}

impl Thrown {
    pub fn name(&self) -> &str {
        self.classes
            .first()
            .map_or("an exception", |class| simple_name(class))
    }

    pub fn is(&self, name: &str) -> bool {
        self.classes
            .iter()
            .any(|class| class == name || simple_name(class) == name)
    }
}

/// `Entry` for `java.util.Map$Entry`.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub method: String,
}

/// What a method returned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Void,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(String),
    /// An array or a collection.
    List(Vec<Value>),
    /// Any other object, by its `toString`.
    Object(String),
}

/// Shows a value as Java would write it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("nothing"),
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::Object(text) => f.write_str(text),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}

/// The outcome of compiling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Build {
    Built(Artifacts),
    Failed(Vec<CompileError>),
    /// The compiler ran into a limit on this source.
    Stopped(Limit),
}

/// The files that a build made, by relative path.
pub type Artifacts = BTreeMap<String, serde_bytes::ByteBuf>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileError {
    /// The name under which the file was compiled; empty if the error has no place.
    pub file: String,
    /// From 1; 0 if unknown.
    pub line: usize,
    /// In characters from 1; 0 if unknown.
    pub column: usize,
    pub message: String,
}
