//! `grader check`

use std::path::PathBuf;

use clap::Args;

use super::output;
use super::session::{self, Author};
use crate::engine::{self, Work};
use crate::error::Error;
use crate::files;
use crate::intake::Origin;
use crate::intake::class::Student;
use crate::report::{self, feedback};
use crate::results::{Graded, Status};
use crate::rubric::Rubric;

/// Check your own work
#[derive(Args)]
pub struct Check {
    /// The folder that holds your work
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The rubric or pack to check against
    #[arg(long, value_name = "FILE")]
    rubric: PathBuf,
    #[command(flatten)]
    output: output::Options,
    #[command(flatten)]
    session: session::Options,
}

impl Check {
    pub fn execute(self) -> Result<u8, Error> {
        let folder = files::resolve(&self.path).map_err(|cause| Error::unreadable(&self.path, &cause))?;
        let written = Rubric::load(&self.rubric)?;
        let lab = self.session.open_lab(Author::User, session::course_paths(&written).into())?;
        let rubric = session::prepare(&lab, &written)?;
        let student = Student::at(files::name(&folder), Origin::Path(self.path.clone()));
        let graded =
            engine::grade_all(&lab, &[Work { rubric: &rubric, fault: None, student: &student }], &|_| {});
        let sheets =
            graded.into_iter().map(|graded| Graded { sheet: graded.sheet, ..Graded::default() }).collect();
        let results = session::results(&lab, [(&rubric, Vec::new())], sheets);
        let sheet = &results.submissions[0].sheet;
        let text = || {
            feedback::render(
                sheet,
                &rubric.title,
                &report::provenance(&results, &rubric.name),
                std::path::Path::new(""),
            )
        };
        self.output.print(&results, &|_, _| student.origin.folder(), text)?;
        let is_short = match self.output.min_score {
            Some(_) => self.output.falls_short(&results),
            None => sheet.criteria.iter().any(|criterion| {
                !criterion.extra && !matches!(criterion.status, Status::Passed | Status::Pending)
            }),
        };
        Ok(session::exit_status(&results).max(is_short.into()))
    }
}
