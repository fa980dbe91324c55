//! `grader run`

use std::path::PathBuf;

use clap::Args;

use super::session::{self, Author};
use super::{changes, complain, output, say, staff};
use crate::course::{self, Pairing};
use crate::error::Error;
use crate::intake::Origin;
use crate::intake::class::Class;
use crate::report::table;
use crate::rubric::Rubric;
use crate::store::Store;

/// Grade a class
#[derive(Args)]
#[command(after_help = "Examples:
  grader run submissions/                     every assignment, by the rubric of its folder's name
  grader run submissions/lab1                 one assignment
  grader run handins/ --rubric lab1.toml      each folder or archive in handins/ is a student")]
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
    #[command(flatten)]
    changes: changes::Options,
    #[command(flatten)]
    staff: staff::Options,
    #[command(flatten)]
    session: session::Options,
}

impl Run {
    pub fn execute(self) -> Result<u8, Error> {
        self.path.metadata().map_err(|cause| Error::unreadable(&self.path, &cause))?;
        Store::vet(&self.out)?;
        let mut strays = Vec::new();
        let (classes, mut results) =
            match self.changes.grade(&self.path, self.rubric.as_deref(), &self.out, &self.session)? {
                Some(graded) => graded,
                None => {
                    let classes = self.load(&mut strays)?;
                    let private = classes
                        .iter()
                        .flat_map(|(rubric, _)| session::course_paths(rubric))
                        .chain([self.path.clone(), self.out.clone()]);
                    let lab = self.session.open_lab(Author::Strangers, private.collect())?;
                    let results = session::grade(&lab, self.session.jobs(), &classes)?;
                    (classes, results)
                }
            };

        // The marks are shown even if they cannot be saved, and saved even if they cannot be shown.
        let saved = self.staff.conclude(&mut results, &classes, &self.out);
        let folder = |assignment: &str, key: &str| {
            let (_, class) = classes.iter().find(|(rubric, _)| rubric.name == assignment)?;
            let origin: &Origin = &class.students.iter().find(|student| student.key == key)?.origin;
            origin.folder()
        };
        self.output.print(&results, &folder, || table::render(&results))?;
        say(&saved?);
        let status = session::exit_status(&results).max(self.output.falls_short(&results).into());
        Ok(strays.iter().map(complain).fold(status, u8::max))
    }

    /// Reports the mistakes of every rubric at once. Folders that have no rubric go in `strays`.
    fn load(&self, strays: &mut Vec<Error>) -> Result<Vec<(Rubric, Class)>, Error> {
        let pairings;
        (pairings, *strays) = match &self.rubric {
            Some(rubric) => {
                (vec![Pairing { rubric: rubric.clone(), submissions: self.path.clone() }], Vec::new())
            }
            None => course::pair(&self.path)?,
        };
        let (mut classes, mut mistakes) = (Vec::new(), Vec::new());
        for pairing in pairings {
            match Rubric::load(&pairing.rubric) {
                Ok(rubric) => {
                    let class = self.staff.read_class(&pairing.submissions, &rubric, &self.out)?;
                    classes.push((rubric, class));
                }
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
}
