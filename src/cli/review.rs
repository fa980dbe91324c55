//! The arguments and the output of `grader review`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::MarkerArgs;
use super::terminal::{Terminal, print_report, print_status};
use crate::review::Server;
use crate::support::error::Error;
use crate::workflows::SavedResults;
use crate::workflows::review::Review;

/// Mark, comment, decide flags and export, in your browser
#[derive(Args)]
#[command(after_help = "Examples:
  grader review                          after `grader run`; Ctrl-C stops it
  grader review --hide-names --by 'Second marker'")]
pub struct ReviewCommand {
    /// The folder that `grader run` saved to
    #[arg(long, value_name = "DIR", default_value = "results")]
    results: PathBuf,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// The port to listen on, or 0 for any [default: 8316, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Start with the students' names hidden
    #[arg(long)]
    hide_names: bool,
    #[command(flatten)]
    marker: MarkerArgs,
}

impl ReviewCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let saved = SavedResults {
            folder: self.results,
            assignment: None,
            marks_file: self.marks,
        };
        let review = Review::open(saved, self.marker.name(), terminal)?;
        let server = Server::bind(self.port)?;
        let address = server.address();
        let welcome = format!(
            "Marking as {}, into {}. Keep the address to yourself. Ctrl-C stops.",
            review.marker,
            review.marks_path().display()
        );
        server.serve(review, self.hide_names, terminal, || {
            print_report(&format!("{address}\n"))?;
            print_status(&welcome);
            if !self.no_open && open::that_detached(&address).is_err() {
                print_status("No browser could be started, so open that address yourself.");
            }
            Ok(())
        })?;
        Ok(ExitStatus::Success)
    }
}
