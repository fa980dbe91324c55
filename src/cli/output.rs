//! What `run` and `check` print, and the score that they hold work to.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use clap::{Args, ValueEnum};

use super::print;
use crate::course::git;
use crate::model::points::Points;
use crate::model::results::Results;
use crate::report;
use crate::report::ci::{Folders, github, junit, markdown, platforms};
use crate::support::error::{Error, OrFault};

#[derive(Args)]
#[group(id = "output")]
pub struct Options {
    /// What to print
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Exit with status 1 if a score is below this
    #[arg(long, value_name = "N")]
    pub min_score: Option<Points>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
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

impl Options {
    /// Fails, before any work is done, if the format cannot hold so many submissions.
    pub fn vet(&self, submissions: usize) -> Result<(), Error> {
        if submissions != 1 && matches!(self.format, Format::Gradescope | Format::Classroom50) {
            return Err(Error::input(
                format!("this format is for one submission, and there are {submissions}"),
                "use it with `grader check PATH`",
            ));
        }
        Ok(())
    }

    /// `text` makes the report for a person at a terminal.
    pub fn print(
        &self,
        results: &Results,
        folders: Folders<'_>,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        let variable = |name: &str| std::env::var(name).unwrap_or_default();
        let for_log = |text: String| {
            if variable("GITHUB_ACTIONS").is_empty() {
                text
            } else {
                github::defused(&text)
            }
        };
        let only = || {
            results
                .submissions
                .first()
                .map(|graded| graded.sheet.clone())
                .unwrap_or_default()
        };
        // In JSON and XML the same characters can be written so that a workflow's log finds no command.
        let in_json = |json: String| json.replace("##[", "##\\u005b");
        print(&match self.format {
            Format::Text => for_log(text()),
            Format::Json => in_json(report::json(results)),
            Format::Markdown => github::defused(&markdown::render(results)),
            Format::Junit => junit::render(results, folders)
                .replace("##[", "##&#91;")
                .replace(" ::", " &#58;:")
                .replace("\n::", "\n&#58;:"),
            Format::Gradescope => in_json(format!("{:#}\n", platforms::gradescope(&only()))),
            Format::Classroom50 => {
                let time = folders(&only())
                    .and_then(git::committed_at)
                    .unwrap_or_else(jiff::Timestamp::now);
                in_json(format!(
                    "{:#}\n",
                    platforms::classroom50(&only(), &variable, &format!("{time:.0}"))
                ))
            }
            Format::Github => {
                append("GITHUB_STEP_SUMMARY", &markdown::render(results))?;
                append("GITHUB_OUTPUT", &github::outputs(results))?;
                let random = |part: u8| RandomState::new().hash_one(part);
                github::render(
                    results,
                    folders,
                    &format!("{:016x}{:016x}", random(0), random(1)),
                )
            }
        })
    }

    /// Whether some score is below `--min-score`.
    pub fn falls_short(&self, results: &Results) -> bool {
        results
            .submissions
            .iter()
            .filter_map(|graded| graded.sheet.score)
            .any(|score| self.min_score.is_some_and(|least| score < least))
    }
}

/// Adds to the file that an environment variable names, if it is set.
fn append(variable: &str, text: &str) -> Result<(), Error> {
    let Some(path) = std::env::var_os(variable).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path);
    Ok(file
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .or_fault(&format!("write to {variable}"))?)
}
