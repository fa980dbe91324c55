//! `grader run`

use std::path::PathBuf;

use clap::Args;

use super::session::{self, Author};
use super::{changes, complain, notice, output, saving, say};
use crate::course::pack;
use crate::course::{self, Pairing};
use crate::marking::marks::Marks;
use crate::marking::shards;
use crate::marking::store::Store;
use crate::model::results::{Graded, Results, Sheet};
use crate::report::table;
use crate::rubric::Rubric;
use crate::submission::intake::class::Class;
use crate::support::error::Error;
use crate::support::text;

/// Grade a class
#[derive(Args)]
#[command(after_help = "Examples:
  grader run submissions/                     every assignment, by the rubric of its folder's name
  grader run submissions/lab1                 one assignment
  grader run download.zip --rubric lab1.toml  a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope
  grader run submissions/ --changed-since origin/main --format github")]
pub struct Run {
    /// A folder of assignments, a folder of one assignment's submissions, or an LMS download
    path: PathBuf,
    /// The rubric to grade by [default: the one named after the folder, in the nearest rubrics/]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Where to save the reports
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    output: output::Options,
    /// A CSV of the class, to show who handed in nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A CSV of when each student handed in, for the rubric's [late]
    #[arg(long, value_name = "FILE")]
    times: Option<PathBuf>,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Show students the hidden cases that they fail, once the deadline has passed
    #[arg(long)]
    reveal_hidden: bool,
    /// Grade only the submissions that differ from this commit, by that commit's rubrics
    #[arg(long, value_name = "REF", conflicts_with_all = ["roster", "times", "marks", "shard", "reveal_hidden"])]
    changed_since: Option<String>,
    /// Grade only part K of N of the class, for `grader merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<shards::Part>,
    #[command(flatten)]
    session: session::Options,
}

impl Run {
    pub fn execute(self) -> Result<u8, Error> {
        self.path
            .metadata()
            .map_err(|cause| Error::unreadable(&self.path, &cause))?;
        Store::vet(&self.out)?;
        let (mut strays, marks, classes, mut results);
        if let Some(base) = &self.changed_since {
            // A pull request could edit a marks file, so none counts.
            (strays, marks) = (Vec::new(), Marks::default());
            (classes, results) = changes::grade(
                base,
                &self.path,
                self.rubric.as_deref(),
                &self.out,
                &self.session,
            )?;
            self.output.vet(results.submissions.len())?;
        } else {
            marks = saving::read_marks(self.marks.as_deref(), &self.out)?;
            let pairings;
            (pairings, strays) = match &self.rubric {
                Some(rubric) => (
                    vec![Pairing {
                        rubric: rubric.clone(),
                        submissions: self.path.clone(),
                    }],
                    Vec::new(),
                ),
                None => course::pair(&self.path)?,
            };
            (classes, results) = self.grade(self.load(pairings)?)?;
        }

        // The marks are shown even if they cannot be saved, and saved even if they cannot be shown.
        let saved = saving::conclude(
            &mut results,
            &marks,
            &self.out,
            self.changed_since.is_some(),
        );
        let folder = |sheet: &Sheet| {
            let (_, class) = classes
                .iter()
                .find(|(rubric, _)| rubric.name == sheet.assignment)?;
            class
                .students
                .iter()
                .find(|student| student.key == sheet.student)?
                .origin
                .folder()
        };
        self.output
            .print(&results, &folder, || table::render(&results))?;
        say(&saved?);
        let status = session::exit_status(&results).max(self.output.falls_short(&results).into());
        Ok(strays
            .drain(..)
            .map(|stray| complain(&stray))
            .fold(status, u8::max))
    }

    fn grade(
        &self,
        mut classes: Vec<(Rubric, Class)>,
    ) -> Result<(Vec<(Rubric, Class)>, Results), Error> {
        let shard = self
            .shard
            .map(|part| part.select(classes.iter_mut().map(|(_, class)| class)));
        saving::vet_shard(shard.as_ref(), &self.out)?;
        self.output
            .vet(classes.iter().map(|(_, class)| class.students.len()).sum())?;
        let private = classes
            .iter()
            .flat_map(|(rubric, _)| session::course_paths(rubric));
        let context = self.session.open_lab(
            Author::Strangers,
            private
                .chain([self.path.clone(), self.out.clone()])
                .collect(),
        )?;
        let mut results = Results {
            shard,
            ..session::grade(&context, self.session.jobs(), &classes)?
        };
        if self.reveal_hidden {
            results
                .submissions
                .iter_mut()
                .for_each(Graded::reveal_hidden);
        }
        Ok((classes, results))
    }

    /// Reports the mistakes of every rubric at once.
    fn load(&self, pairings: Vec<Pairing>) -> Result<Vec<(Rubric, Class)>, Error> {
        if pairings.len() > 1 && self.times.is_some() {
            return Err(Error::input(
                "--times is for one assignment",
                "give that assignment's folder",
            ));
        }
        let (mut classes, mut mistakes) = (Vec::new(), Vec::new());
        for pairing in pairings {
            match pack::load(&pairing.rubric) {
                Ok(rubric) => {
                    let class = self.read_class(&pairing, &rubric)?;
                    classes.push((rubric, class));
                }
                Err(error) => mistakes.push(error),
            }
        }
        if !mistakes.is_empty() {
            return Err(Error::Several(mistakes));
        } else if classes.iter().all(|(_, class)| class.students.is_empty()) {
            let help = format!(
                "give each student a folder or an archive there; for a single submission, use `grader check {}`",
                self.path.display()
            );
            return Err(Error::input(
                format!("{} holds no submissions", self.path.display()),
                help,
            ));
        }
        Ok(classes)
    }

    fn read_class(&self, pairing: &Pairing, rubric: &Rubric) -> Result<Class, Error> {
        let due = rubric.deadline.as_ref().map(|deadline| &deadline.due);
        if let Some(due) =
            due.filter(|due| self.reveal_hidden && due.timestamp() > jiff::Timestamp::now())
        {
            return Err(Error::input(
                format!(
                    "{} is not due until {}",
                    rubric.name,
                    due.strftime("%Y-%m-%d %H:%M %Z")
                ),
                "reveal the hidden cases after that",
            ));
        }
        let zone = due.map(jiff::ZonedDateTime::time_zone);
        let mut class = Class::read(&pairing.submissions, &self.out, zone)?;
        if let Some(roster) = &self.roster {
            class.apply_roster(roster)?;
        }
        if let Some(times) = &self.times {
            let no_deadline = || {
                Error::input(
                    format!(
                        "{} has no due time to hold --times against",
                        rubric.path.display()
                    ),
                    "add [late] with `due` to it",
                )
            };
            let unmatched = class.apply_times(times, zone.ok_or_else(no_deadline)?)?;
            if !unmatched.is_empty() {
                notice(&format!(
                    "{} has times for no one submission: {}",
                    times.display(),
                    text::list(unmatched, "and")
                ));
            }
        }
        Ok(class)
    }
}
