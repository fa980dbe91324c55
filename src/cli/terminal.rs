//! Writes to the terminal. Reports go to stdout, and everything else goes to stderr.

use std::io::{ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::ExitStatus;
use crate::report::ci::github;
use crate::report::{BAD, NOTICE};
use crate::support::error::{Error, Fault};
use crate::support::text;
use crate::workflows::{Event, Listener, Stage};

/// Shows a workflow's events.
#[derive(Default)]
pub struct Terminal {
    progress_bar: Mutex<Option<ProgressBar>>,
}

impl Listener for Terminal {
    fn on_event(&self, event: Event<'_>) {
        match event {
            Event::Notice(message) => print_status(&format!(
                "{NOTICE}note:{NOTICE:#} {}",
                text::printable(message)
            )),
            Event::UsingMarks(path) => {
                print_status(&format!("Using the marks in {}", path.display()))
            }
            Event::FoundRubric(path) => {
                let path = text::one_line(&path.display().to_string());
                print_status(&format!("Checking against {path}"));
            }
            Event::StageBegan(stage, item_count) => {
                *self.progress_bar.lock() = Some(progress_bar(stage, item_count))
            }
            Event::ItemGraded => {
                if let Some(bar) = &*self.progress_bar.lock() {
                    bar.inc(1);
                }
            }
            Event::StageEnded => *self.progress_bar.lock() = None,
        }
    }
}

/// The bar is drawn only on a terminal, and is cleared when it is dropped.
fn progress_bar(stage: Stage, item_count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {pos}/{len}")
        .expect("the template is fixed")
        .progress_chars("=> ");
    let bar = ProgressBar::new(item_count as u64)
        .with_style(style)
        .with_message(match stage {
            Stage::CheckingReference => "Checking the reference",
            Stage::Grading => "Grading",
            Stage::GradingMutants => "Grading mutants",
        })
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// Prints an error, and returns the exit status that it calls for.
pub fn print_error(error: &Error) -> ExitStatus {
    print_status(&format!(
        "{BAD}error:{BAD:#} {}",
        text::printable(&error.to_string())
    ));
    ExitStatus::of_error(error)
}

/// Prints a line on stderr. If that fails, there is nowhere left to say so.
pub fn print_status(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", github::without_commands(line));
}

/// Prints on stdout, in colour only on a terminal. It is no error if the reader stops early, as
/// `head` does.
pub fn print_report(report: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(report.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Fault(format!("could not write the report: {cause}")).into())
        }
        _ => Ok(()),
    }
}
