//! Runs one program at a time under limits and confinement. It knows nothing of languages,
//! answers or marks. `docs/sandbox.md` says what each level promises.

mod environment;
mod exit;
mod folder;
mod keyboard;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod process;
mod scratch;
mod series;
#[cfg(windows)]
mod windows_sys;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::sandbox_level::SandboxLevel;
use crate::support::error::Fault;
use environment::environment;
pub use environment::{plain_path, users_variables};
pub use exit::Exit;
pub use folder::{CODE, Folder, TMP};
pub use keyboard::Keyboard;
pub use process::{Process, ProcessEvent};
pub use scratch::Scratch;
pub use series::{Fork, Series};

/// A program to start. Its working folder is empty, with [`CODE`] and [`TMP`] beside it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// What it may read beside the system's libraries: its toolchain.
    pub readable: Vec<PathBuf>,
    /// The limit on the resident memory of all its processes together.
    pub memory_bytes: u64,
    /// With this, its input is typed. Without, it comes all at once.
    pub keyboard: Option<Keyboard>,
}

/// What a program and its descendants have used so far.
#[derive(Debug, Clone, Copy, Default)]
struct Usage {
    cpu: Duration,
    resident_bytes: u64,
    tasks: u64,
    /// Whether some thread is running or waiting for a core; `None` where that cannot be seen.
    runnable: Option<bool>,
}

/// All that differs between platforms: a started program, which can be measured and ended.
trait Confined: Send {
    fn usage(&mut self) -> Usage;
    /// Returns how the program ended, if it has or does so within `patience`.
    fn exit(&mut self, patience: Duration) -> Result<Option<Exit>, Fault>;
    /// Ends the program and all that it started, and waits until they are gone.
    fn kill(&mut self);
}

/// What a back end returns on starting a program.
struct Started {
    confined: Box<dyn Confined>,
    stdin: Box<dyn Write + Send>,
    stdout: Box<dyn Read + Send>,
    stderr: Box<dyn Read + Send>,
    folder: Folder,
}

/// Fills a new program's folder before the program starts.
pub type FillFolder<'a> = &'a dyn Fn(&Folder) -> std::io::Result<()>;

pub struct Sandbox {
    level: SandboxLevel,
    launcher: portable::Launcher,
    scratch: Scratch,
}

impl Sandbox {
    /// Whether this kind of system has any level but `limits`.
    pub const CAN_CONFINE: bool = cfg!(target_os = "linux");
    /// Sets `level` up once, to see that it works here. `private` paths must be out of reach.
    pub fn open(level: SandboxLevel, private: &[PathBuf]) -> Result<Self, Fault> {
        let sandbox = Self {
            level,
            launcher: portable::Launcher::default(),
            scratch: Scratch::new()?,
        };
        match level {
            SandboxLevel::Limits => {}
            #[cfg(target_os = "linux")]
            _ => linux::probe(level, &sandbox.scratch, private)?,
            #[cfg(not(target_os = "linux"))]
            _ => {
                let _ = private;
                return Err(Fault("it needs Linux".to_owned()));
            }
        }
        Ok(sandbox)
    }

    pub fn level(&self) -> SandboxLevel {
        self.level
    }

    /// Returns a place for files that programs must read, if they cannot reach the user's folders.
    pub fn public_folder(&self) -> Result<Option<PathBuf>, Fault> {
        #[cfg(target_os = "linux")]
        if linux::changes_user_in_place(self.level) {
            return scratch::public_folder().map(Some);
        }
        Ok(None)
    }

    /// Returns a folder that lasts as long as the sandbox.
    pub fn temporary_folder(&self) -> Result<PathBuf, Fault> {
        self.scratch.folder()
    }

    pub fn start(&self, launch: &Launch, fill_folder: FillFolder<'_>) -> Result<Process, Fault> {
        let launch = &self.with_level(launch);
        let started = match self.level {
            #[cfg(target_os = "linux")]
            SandboxLevel::Namespaces | SandboxLevel::Landlock | SandboxLevel::SeparateUser => {
                linux::start(self.level, &self.scratch, launch, fill_folder)?
            }
            #[cfg(target_os = "linux")]
            SandboxLevel::Limits if launch.keyboard.is_some() => {
                linux::start(self.level, &self.scratch, launch, fill_folder)?
            }
            _ if launch.keyboard.is_some() => {
                let problem = "this rubric types the program's input, which for this language \
                               needs Linux. On Windows, WSL will do";
                return Err(Fault(problem.to_owned()));
            }
            _ => portable::start(&self.launcher, &self.scratch, launch, fill_folder)?,
        };
        Process::new(started, launch.memory_bytes)
    }

    /// Tells the program which level it runs at.
    fn with_level(&self, launch: &Launch) -> Launch {
        let mut launch = launch.clone();
        launch
            .env
            .push(("GRADER_SANDBOX".to_owned(), self.level.to_string()));
        launch
    }
}

/// Runs the binary's hidden mode of that name, if there is one.
pub fn hidden_mode(name: &str) -> Option<ExitCode> {
    match name {
        #[cfg(target_os = "linux")]
        linux::SUPERVISE => Some(linux::supervise()),
        #[cfg(unix)]
        portable::process_group::REAP => Some(portable::process_group::reap()),
        _ => None,
    }
}
