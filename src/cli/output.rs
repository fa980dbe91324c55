//! The formats in which `run`, `check` and `merge` print results, and the score that they hold work
//! to.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::terminal::print_report;
use crate::course::git;
use crate::model::points::Points;
use crate::model::results::Results;
use crate::report;
use crate::report::ci::{FolderLookup, github, junit, markdown, platforms};
use crate::support::error::{Error, OrFault};

#[derive(Args)]
pub struct OutputArgs {
    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit with status 1 if a score is below this
    #[arg(long, value_name = "N")]
    pub min_score: Option<Points>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations, a step summary and outputs for GitHub Actions
    Github,
    /// For a comment on a pull request
    Markdown,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    /// Gradescope's results.json, for one submission
    Gradescope,
    /// Classroom 50's result.json, for one submission
    Classroom50,
}

impl OutputArgs {
    /// Fails if the format cannot hold so many submissions. It is called before any work is done.
    pub fn ensure_format_holds(&self, submission_count: usize) -> Result<(), Error> {
        if submission_count != 1 && matches!(self.format, Format::Gradescope | Format::Classroom50)
        {
            return Err(Error::input(
                format!("this format is for one submission, and there are {submission_count}"),
                "use it with `grader check PATH`",
            ));
        }
        Ok(())
    }

    /// Prints `results` in the chosen format. `render_text` makes the report for a person.
    pub fn print(
        &self,
        results: &Results,
        folders: FolderLookup<'_>,
        render_text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        let only_sheet = || &results.submissions[0].sheet;
        print_report(&match self.format {
            Format::Text if variable("GITHUB_ACTIONS").is_empty() => render_text(),
            Format::Text => github::without_commands(&render_text()),
            Format::Json => github::json_without_commands(&report::json(results)),
            Format::Markdown => github::without_commands(&markdown::render(results)),
            Format::Junit => github::xml_without_commands(&junit::render(results, folders)),
            Format::Gradescope => pretty_json(&platforms::gradescope(only_sheet())),
            Format::Classroom50 => {
                let committed = folders(only_sheet()).and_then(git::committed_at);
                let time = format!("{:.0}", committed.unwrap_or_else(jiff::Timestamp::now));
                pretty_json(&platforms::classroom50(only_sheet(), &variable, &time))
            }
            Format::Github => {
                append_to_file_in("GITHUB_STEP_SUMMARY", &markdown::render(results))?;
                append_to_file_in("GITHUB_OUTPUT", &github::outputs(results))?;
                github::render(results, folders, &unguessable_token()?)
            }
        })
    }

    pub fn is_below_min_score(&self, results: &Results) -> bool {
        let Some(min_score) = self.min_score else {
            return false;
        };
        let mut scores = results
            .submissions
            .iter()
            .filter_map(|graded| graded.sheet.score);
        scores.any(|score| score < min_score)
    }
}

/// Returns an environment variable, which is empty if it is not set.
fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn pretty_json(value: &serde_json::Value) -> String {
    github::json_without_commands(&format!("{value:#}\n"))
}

/// A student's output must not be able to hold the token that turns a workflow's commands back on.
fn unguessable_token() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).or_fault("get random numbers")?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}

/// Adds to the file that an environment variable names, if it is set.
fn append_to_file_in(variable: &str, text: &str) -> Result<(), Error> {
    let path = std::env::var_os(variable).unwrap_or_default();
    if path.is_empty() {
        return Ok(());
    }
    let attempt = format!("write to {variable}");
    let mut file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)
        .or_fault(&attempt)?;
    Ok(file.write_all(text.as_bytes()).or_fault(&attempt)?)
}
