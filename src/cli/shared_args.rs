//! The groups of arguments that several commands take.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::engine::EngineSettings;
use crate::support::parallel;
use crate::workflows::{RunSettings, SandboxChoice, SavedResults};

#[derive(Args)]
#[command(next_help_heading = "How programs are run")]
pub struct RunningArgs {
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Compile and run everything afresh
    #[arg(long)]
    no_cache: bool,
    /// How to confine programs
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    sandbox: SandboxArg,
    /// Start a fresh sandbox and process for every case: slower, with the same marks
    #[arg(long)]
    process_per_case: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum SandboxArg {
    /// The strongest level that works here
    Auto,
    /// Linux namespaces and seccomp
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    /// Time, memory and output limits only; files and the network are not confined
    Limits,
}

impl RunningArgs {
    pub fn settings(&self) -> RunSettings {
        RunSettings {
            sandbox: match self.sandbox {
                SandboxArg::Auto => SandboxChoice::Strongest,
                SandboxArg::Namespaces => SandboxChoice::Namespaces,
                SandboxArg::Landlock => SandboxChoice::Landlock,
                SandboxArg::Limits => SandboxChoice::Limits,
            },
            engine: EngineSettings {
                jobs: self.jobs.map_or_else(parallel::cores, usize::from),
                use_cache: !self.no_cache,
                process_per_case: self.process_per_case,
            },
        }
    }
}

#[derive(Args)]
pub struct SavedResultsArgs {
    /// The folder that `grader run` saved to
    #[arg(long, value_name = "DIR", default_value = "results")]
    results: PathBuf,
    /// Which assignment, if the results hold several
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
}

#[derive(Args)]
pub struct MarkerArgs {
    /// Your name, which is kept with each mark [default: your login name]
    #[arg(long, value_name = "NAME", env = "GRADER_MARKER")]
    by: Option<String>,
}

impl MarkerArgs {
    pub fn name(self) -> String {
        let login_name = || whoami::username().unwrap_or_else(|_| "unknown".to_owned());
        self.by.unwrap_or_else(login_name)
    }
}

impl From<SavedResultsArgs> for SavedResults {
    fn from(args: SavedResultsArgs) -> Self {
        Self {
            folder: args.results,
            assignment: args.assignment,
            marks_file: args.marks,
        }
    }
}
