//! `grader export`

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;

use super::print;
use super::saving::{self, Saved};
use crate::marking::gradebook::{self, Wishes};
use crate::marking::{adjust, store};
use crate::model::results::Graded;
use crate::report::html;
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

/// Fill in the LMS's gradebook, and zip the feedback for upload
#[derive(Args)]
#[command(after_help = "Examples:
  grader export gradebook.csv                 writes results/export/gradebook.csv and feedback.zip
  grader export gradebook.csv --column 'HW 3' --scale
  grader export                               only the feedback")]
pub struct Export {
    /// The CSV file that you downloaded from Canvas, Moodle, Blackboard or Brightspace. It is not changed
    gradebook: Option<PathBuf>,
    /// The column to fill in [default: the one named like the assignment]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    column: Option<String>,
    /// Convert the marks, if the column has another maximum
    #[arg(long, requires = "gradebook")]
    scale: bool,
    /// Where to write the files [default: export/ in the results folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    saved: Saved,
}

impl Export {
    pub fn execute(self) -> Result<u8, Error> {
        let (_store, mut results) = self.saved.open()?;
        // The marks file may have been edited, or pulled from a colleague, since the run.
        let (had_marks, marks) = (
            results
                .submissions
                .iter()
                .any(|graded| graded.sheet.has_persons_marks()),
            saving::read_marks(self.saved.marks.as_deref(), &self.saved.results)?,
        );
        if had_marks && marks.all.is_empty() {
            return Err(Error::input(
                "the results hold marks that people gave, but the marks file has none",
                "name that file with --marks",
            ));
        }
        adjust::apply(&mut results, &marks);
        let assignment = &results.assignments[self.saved.assignment(&results, None)?];
        let named = results.submissions.iter().zip(store::file_names(&results));
        let (class, names): (Vec<&Graded>, Vec<String>) = named
            .filter(|(graded, _)| graded.sheet.assignment == assignment.name)
            .unzip();
        let folder = self
            .out
            .clone()
            .unwrap_or(self.saved.results.join("export"));
        let write = |path: &PathBuf, content: &[u8]| {
            files::replace(path, content).or_fault(&format!("write {}", path.display()))
        };
        let mut said = String::new();
        if let Some(original) = &self.gradebook {
            let filled = gradebook::fill(
                original,
                assignment,
                &class,
                &Wishes {
                    column: self.column.as_deref(),
                    scale: self.scale,
                },
            )?;
            let path = folder.join(files::name(original));
            if files::resolve(&path)
                .is_ok_and(|real| files::resolve(original).is_ok_and(|other| other == real))
            {
                return Err(Error::input(
                    format!("the filled copy would replace {}", original.display()),
                    "choose another folder with --out",
                ));
            }
            write(&path, &filled.content)?;
            let _ = writeln!(
                said,
                "Filled in {} under `{}`, in {}",
                text::count(filled.count, "mark"),
                filled.column,
                path.display()
            );
            for (heading, students) in &filled.remarks {
                let _ = writeln!(said, "  {heading}: {}", students.join("; "));
            }
        }
        let page = |(graded, name): (&&Graded, &String)| {
            let own = format!(
                "{}.html",
                name.split_once('/')
                    .map_or(name.as_str(), |(_, student)| student)
            );
            let name = graded
                .hand_in
                .return_prefix
                .as_ref()
                .map_or(own, |prefix| format!("{prefix}feedback.html"));
            graded.sheet.final_score().map(|_| {
                (
                    name,
                    html::for_student(&results, &graded.sheet).into_bytes(),
                )
            })
        };
        let pages: Vec<(String, Vec<u8>)> = class.iter().zip(&names).filter_map(page).collect();
        let (path, count) = (folder.join("feedback.zip"), pages.len());
        write(&path, &files::zip_of(pages)?)?;
        let _ = writeln!(
            said,
            "Zipped the feedback of {}, in {}",
            text::count(count, "student"),
            path.display()
        );
        let left = class
            .iter()
            .filter(|graded| graded.sheet.final_score().is_none())
            .map(|graded| text::one_line(&graded.sheet.student));
        if count < class.len() && self.gradebook.is_none() {
            let _ = writeln!(
                said,
                "  Left out, because pending or not graded: {}",
                left.collect::<Vec<_>>().join("; ")
            );
        }
        print(&said).map(|()| 0)
    }
}
