//! `grader run`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::session::{self, Author, Options};
use super::{complain, print, say};
use crate::course::{self, Pairing};
use crate::error::Error;
use crate::intake::class::Class;
use crate::report::{self, table};
use crate::results::Results;
use crate::rubric::Rubric;
use crate::store::Store;

/// Grade a class
#[derive(Args)]
#[command(after_help = "Examples:
  grader run submissions/                     every assignment, by the rubric of its folder's name
  grader run submissions/lab1                 one assignment
  grader run handins/ --rubric lab1.toml      each folder or archive in handins/ is a student")]
pub struct Run {
    /// A folder of assignments, or of one assignment's submissions
    path: PathBuf,
    /// The rubric to grade by [default: the one named after the folder, in the nearest rubrics/]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Where to save the reports
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Run {
    pub fn execute(self) -> Result<u8, Error> {
        self.path.metadata().map_err(|cause| Error::unreadable(&self.path, &cause))?;
        let (pairings, strays) = match &self.rubric {
            Some(rubric) => {
                (vec![Pairing { rubric: rubric.clone(), submissions: self.path.clone() }], Vec::new())
            }
            None => course::pair(&self.path)?,
        };
        let classes = self.load(&pairings)?;
        Store::vet(&self.out)?;
        let private = classes
            .iter()
            .flat_map(|(rubric, _)| session::course_paths(rubric))
            .chain([self.path.clone(), self.out.clone()]);
        let lab = self.options.open_lab(Author::Strangers, private.collect())?;
        let results = session::grade(&lab, self.options.jobs(), &classes)?;

        // The marks are shown even if they cannot be saved, and saved even if they cannot be shown.
        let saved = self.save(&results);
        print(&match self.format {
            Format::Text => table::render(&results),
            Format::Json => report::json(&results),
        })?;
        say(&saved?);
        Ok(strays.iter().map(complain).fold(session::exit_status(&results), u8::max))
    }

    /// Reports the mistakes of every rubric at once.
    fn load(&self, pairings: &[Pairing]) -> Result<Vec<(Rubric, Class)>, Error> {
        let (mut classes, mut mistakes) = (Vec::new(), Vec::new());
        for pairing in pairings {
            match Rubric::load(&pairing.rubric) {
                Ok(rubric) => classes.push((rubric, Class::read(&pairing.submissions, &self.out)?)),
                Err(error) => mistakes.push(error.to_string()),
            }
        }
        if !mistakes.is_empty() {
            return Err(Error::Listed(mistakes.join("\n\n")));
        } else if classes.iter().all(|(_, class)| class.students.is_empty()) {
            let help = format!(
                "give each student a folder or an archive there; for a single submission, use `grader check {}`",
                self.path.display()
            );
            return Err(Error::input(format!("{} holds no submissions", self.path.display()), help));
        }
        Ok(classes)
    }

    /// Returns what to tell the user.
    fn save(&self, results: &Results) -> Result<String, Error> {
        let out = self.out.display();
        if let Some(cause) = results.shared_fault() {
            return Err(
                crate::error::Fault(format!("nobody was graded, so {out} is unchanged: {cause}")).into()
            );
        }
        let store = Store::open(&self.out)?;
        store.save(&results.over(store.earlier()?.unwrap_or_default()))?;
        Ok(format!("\nSaved results.json, grades.csv and each student's feedback in {out}"))
    }
}
