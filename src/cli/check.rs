//! The arguments and the output of `grader check`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::ExitStatus;
use super::output::OutputArgs;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_error, print_report, print_status};
use crate::report::{self, feedback};
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::workflows::check::{self, CheckRequest, OwnWork};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Check your own work
#[derive(Args)]
#[command(after_help = "Examples:
  grader check                                this folder, against the pack that is in or above it
  grader check --watch --only q2              one criterion, again each time you save
  grader check lab1/ --rubric lab1.pack       name the folder and the pack")]
pub struct CheckCommand {
    /// The folder that holds your work. Nothing is written into it
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The pack or rubric to check against [default: found from the folder]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Check only this criterion and what it needs; may be repeated
    #[arg(long, value_name = "CRITERION")]
    only: Vec<String>,
    /// Check again whenever a source file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    running: RunningArgs,
}

impl CheckCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let request = CheckRequest {
            path: &self.path,
            rubric: self.rubric.as_deref(),
            only: &self.only,
            settings: self.running.settings(),
        };
        let work = OwnWork::open(&request, terminal)?;
        if !self.watch {
            return self.check_once(&work);
        }
        loop {
            let checked = work.fingerprint();
            if std::io::stdout().is_terminal() {
                print_report(CLEAR_SCREEN)?;
            }
            if let Err(error) = self.check_once(&work) {
                print_error(&error);
            }
            print_status("\nWatching for changes. Press Ctrl-C to stop.");
            wait_for_a_change(&work, checked);
        }
    }

    fn check_once(&self, work: &OwnWork) -> Result<ExitStatus, Error> {
        let results = work.grade();
        let rubric = work.rubric();
        let sheet = &results.submissions[0].sheet;
        self.output.print(&results, &|_| work.folder(), || {
            let provenance = report::provenance(&results, &rubric.name);
            let pictures = check::save_wrong_pictures(sheet);
            feedback::render(sheet, &rubric.title, &provenance, pictures.as_deref())
        })?;
        let is_short = match self.output.min_score {
            Some(_) => self.output.is_below_min_score(&results),
            None => sheet
                .criteria
                .iter()
                .any(|criterion| !criterion.extra && criterion.has_lost()),
        };
        Ok(ExitStatus::of_results(&results).max(ExitStatus::fell_short_if(is_short)))
    }
}

/// Waits until the work differs from what was `checked`. It reads the files again and again, which
/// is cheap for a few small ones, and works on every kind of drive and with every editor.
fn wait_for_a_change(work: &OwnWork, checked: Option<Digest>) {
    let mut previous = checked;
    loop {
        let current = work.fingerprint();
        // An editor may save in several steps, so the files must also have stopped changing.
        if current != checked && current == previous {
            return;
        }
        previous = current;
        std::thread::sleep(WATCH_INTERVAL);
    }
}
