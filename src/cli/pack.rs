//! `grader pack`

use std::path::PathBuf;

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::course;
use crate::course::pack;
use crate::rubric::Rubric;
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

/// Make the file that students check their work against
#[derive(Args)]
#[command(
    after_help = "Example:\n  grader pack lab1                            writes lab1.pack, from rubrics/lab1.toml"
)]
pub struct Pack {
    /// An assignment's name, or its rubric file
    assignment: String,
    /// Where to write it [default: ASSIGNMENT.pack]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    session: session::Options,
}

impl Pack {
    pub fn execute(self) -> Result<u8, Error> {
        let written = Rubric::load(&course::rubric_named(&self.assignment)?)?;
        let name = format!("{}.pack", written.name);
        let path = self.out.map_or(PathBuf::from(&name), |out| {
            if out.is_dir() { out.join(&name) } else { out }
        });
        if path.exists() && !pack::has_pack_ending(&path) {
            return Err(Error::input(
                format!("the pack would replace {}", path.display()),
                "choose a name that ends in .pack",
            ));
        }
        let context = self.session.open_lab(Author::User, Vec::new())?;
        let rubric = session::prepare(&context, &written)?;
        files::replace(&path, &pack::write(&rubric)?)
            .or_fault(&format!("write {}", path.display()))?;
        let behaviours = || rubric.behaviours();
        let count = |hidden: bool| {
            behaviours()
                .flat_map(|check| &check.cases)
                .filter(|case| case.case.hidden == hidden)
                .count()
        };
        let checker = if behaviours().any(|check| check.checker.is_some()) {
            " Students can read the checker in it."
        } else {
            ""
        };
        print(&format!(
            "Wrote {} with {}, and without {}.{checker}\n",
            path.display(),
            text::count(count(false), "public case"),
            text::count(count(true), "hidden one")
        ))?;
        Ok(0)
    }
}
