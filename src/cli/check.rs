//! `grader check`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::session::{self, Author};
use super::{complain, output, print, say};
use crate::course;
use crate::course::pack;
use crate::engine::{self, GradeOptions, GradingContext};
use crate::model::points::Points;
use crate::model::results::{Graded, Sheet};
use crate::report::{self, feedback};
use crate::rubric::{CheckKind, PreparedRubric, Rubric};
use crate::submission::intake::class::Student;
use crate::submission::intake::{Origin, Submission};
use crate::support::error::Error;
use crate::support::{files, text};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Check your own work
#[derive(Args)]
#[command(after_help = "Examples:
  grader check                                this folder, against the pack that is in or above it
  grader check --watch --only q2              one criterion, again each time you save
  grader check lab1/ --rubric lab1.pack       name the folder and the pack")]
pub struct Check {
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
    output: output::Options,
    #[command(flatten)]
    session: session::Options,
}

impl Check {
    pub fn execute(self) -> Result<u8, Error> {
        let folder =
            files::resolve(&self.path).map_err(|cause| Error::unreadable(&self.path, &cause))?;
        let written = self
            .rubric
            .as_deref()
            .map_or_else(|| course::rubric_for_work(&self.path), pack::load)?;
        if self.rubric.is_none() {
            say(&format!(
                "Checking against {}",
                text::one_line(&written.path.display().to_string())
            ));
        }
        let only = (!self.only.is_empty())
            .then(|| written.criteria_needed_for(&self.only))
            .transpose()?;
        let context = self
            .session
            .open_lab(Author::User, session::course_paths(&written).into())?;
        let rubric = session::prepare(&context, &written)?;
        let options = GradeOptions {
            only,
            report_every_case: false,
        };
        let student = Student::at(files::name(&folder), Origin::Path(self.path.clone()));
        if !self.watch {
            return self.check(&context, &rubric, &student, &options);
        }
        // Reading a few small files is cheap, and works on every kind of drive and with every editor.
        let state = || Submission::fingerprint(&student.origin, &written);
        loop {
            let checked = state();
            if std::io::stdout().is_terminal() {
                print("\x1b[2J\x1b[H")?;
            }
            self.check(&context, &rubric, &student, &options)
                .unwrap_or_else(|error| complain(&error));
            say("\nWatching for changes. Press Ctrl-C to stop.");
            // An editor may save in several steps, so the files must have stopped changing.
            let mut last = checked;
            while std::mem::replace(&mut last, state()) != last || last == checked {
                std::thread::sleep(WATCH_INTERVAL);
            }
        }
    }

    fn check(
        &self,
        context: &GradingContext,
        prepared: &PreparedRubric,
        student: &Student,
        options: &GradeOptions,
    ) -> Result<u8, Error> {
        let rubric = &prepared.written;
        let mut sheet = engine::grade_one(context, prepared, student, options).sheet;
        sheet
            .notes
            .splice(..0, resting_on_hidden_cases(rubric, &sheet));
        let results = session::results(
            context,
            [(rubric, None)],
            vec![Graded {
                sheet,
                ..Graded::default()
            }],
        );
        let sheet = &results.submissions[0].sheet;
        let text = || {
            let provenance = report::provenance(&results, &rubric.name);
            feedback::with_next_step(
                sheet,
                &rubric.title,
                &provenance,
                save_pictures(sheet).as_deref(),
            )
        };
        self.output
            .print(&results, &|_| student.origin.folder(), text)?;
        let is_short = match self.output.min_score {
            Some(_) => self.output.falls_short(&results),
            None => sheet
                .criteria
                .iter()
                .any(|criterion| !criterion.extra && criterion.has_lost()),
        };
        Ok(session::exit_status(&results).max(is_short.into()))
    }
}

/// Says which points a pack cannot settle.
fn resting_on_hidden_cases(rubric: &Rubric, sheet: &Sheet) -> Option<String> {
    let at_stake = |result: &crate::model::results::CriterionResult| {
        let criterion = rubric
            .criteria
            .iter()
            .find(|criterion| criterion.id == result.id)?;
        let checks = criterion.checks.iter().zip(&result.checks);
        let hidden = checks
            .filter(|(check, _)| matches!(&check.kind, CheckKind::Behaviour(behaviour) if behaviour.withheld > 0));
        Some((
            result.id.clone(),
            hidden.map(|(_, result)| result.max).sum::<Points>(),
        ))
        .filter(|(_, points)| *points > Points::ZERO)
    };
    let each: Vec<(String, Points)> = sheet.criteria.iter().filter_map(at_stake).collect();
    let all: Points = each.iter().map(|(_, points)| *points).sum();
    let list = text::list(
        each.iter().map(|(id, points)| format!("{id} ({points})")),
        "and",
    );
    (!each.is_empty()).then(|| {
        format!("{all} points also rest on hidden cases, which only the staff can run: {list}.")
    })
}

/// Puts the wrong drawings in the cache, and returns that folder.
fn save_pictures(sheet: &Sheet) -> Option<PathBuf> {
    let folder = engine::cache_folder()?.join("pictures");
    let pairs = sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks)
        .flat_map(|check| &check.pictures);
    for name in pairs
        .filter(|pair| !pair.right)
        .flat_map(|pair| [&pair.expected, &pair.actual])
    {
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(folder.join(name), &sheet.pngs[name]))
            .ok()?;
    }
    Some(folder)
}
