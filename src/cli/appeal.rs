//! `grader appeal`

use std::path::{Path, PathBuf};

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::course;
use crate::course::pack;
use crate::engine::{self, GradeOptions};
use crate::report::{self, feedback};
use crate::roster::people::{Directory, Person};

use crate::submission::intake::class::{Class, Student};
use crate::support::error::Error;

/// Rerun one student on one criterion, and show every case in full, hidden ones too
#[derive(Args)]
#[command(after_help = "Examples:
  grader appeal submissions/lab1 ada q2
  grader appeal download.zip 4412 q2 --rubric rubrics/lab1.toml")]
pub struct Appeal {
    /// One assignment's submissions, as given to `grader run`
    path: PathBuf,
    /// A name, an id, or what the `student` column of grades.csv has
    student: String,
    criterion: String,
    /// The rubric to grade by [default: the one named after the folder, in the nearest rubrics/]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    #[command(flatten)]
    session: session::Options,
}

impl Appeal {
    pub fn execute(self) -> Result<u8, Error> {
        let (rubric, submissions) = match self.rubric {
            Some(rubric) => (rubric, self.path.clone()),
            None => match &course::pair(&self.path)?.0[..] {
                [only] => (only.rubric.clone(), only.submissions.clone()),
                _ => {
                    return Err(Error::input(
                        format!("{} holds several assignments", self.path.display()),
                        "give one assignment's folder",
                    ));
                }
            },
        };
        let written = pack::load(&rubric)?;
        let options = GradeOptions {
            only: Some(written.criteria_needed_for(&[self.criterion])?),
            report_every_case: true,
        };
        let class = Class::read(&submissions, Path::new(""), None)?;
        let people: Vec<Person> = class.students.iter().map(Student::person).collect();
        let student = &class.students[Directory::new(&people).named(&self.student)?];
        let private = session::course_paths(&written)
            .into_iter()
            .chain([self.path])
            .collect();
        let context = self
            .session
            .without_cache()
            .open_lab(Author::Strangers, private)?;
        let rubric = session::prepare(&context, &written)?;
        let results = session::results(
            &context,
            [(&written, None)],
            vec![engine::grade_one(&context, &rubric, student, &options)],
        );
        let graded = &results.submissions[0];
        let flags: String = graded
            .flags
            .iter()
            .map(|flag| feedback::paragraph(&format!("Flag: {}", flag.text), 0))
            .collect();
        print(&format!(
            "{}{flags}{}\n",
            feedback::in_full(&graded.sheet),
            report::provenance(&results, &written.name)
        ))?;
        Ok(session::exit_status(&results))
    }
}
