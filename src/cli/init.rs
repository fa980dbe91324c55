//! The commands that set a user up: `init`, `schema` and `completions`.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use include_dir::{Dir, include_dir};

use super::{Arguments, notice, print};
use crate::course;

use crate::rubric::Rubric;
use crate::support::error::{Error, OrFault};
use crate::support::files;

static SAMPLE_COURSE: [(&str, Dir<'_>); 3] = [
    ("rubrics", include_dir!("$CARGO_MANIFEST_DIR/rubrics")),
    ("reference", include_dir!("$CARGO_MANIFEST_DIR/reference")),
    (
        "submissions",
        include_dir!("$CARGO_MANIFEST_DIR/submissions"),
    ),
];

/// Write the sample course into a folder
#[derive(Args)]
#[command(after_help = "Example:\n  grader init course && cd course && grader run submissions/")]
pub struct Init {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub fn execute(self) -> Result<u8, Error> {
        let places = SAMPLE_COURSE.iter().map(|(name, _)| self.folder.join(name));
        if let Some(taken) = places
            .chain(self.folder.is_file().then(|| self.folder.clone()))
            .find(|path| path.exists())
        {
            return Err(Error::input(
                format!("{} is already there", taken.display()),
                "choose a new or empty folder",
            ));
        }
        for (name, contents) in &SAMPLE_COURSE {
            let folder = self.folder.join(name);
            std::fs::create_dir_all(&folder)
                .and_then(|()| contents.extract(&folder))
                .or_fault(&format!("write {}", folder.display()))?;
        }
        // The first run should not fail for want of a language that the user may never need.
        let rubrics = self.folder.join("rubrics");
        let samples: Vec<Rubric> = course::assignments(&rubrics)
            .iter()
            .map(|name| Rubric::load(&course::rubric_path(&rubrics, name)))
            .collect::<Result<_, _>>()?;
        for rubric in &samples {
            let language = &rubric.language;
            let alike = samples
                .iter()
                .filter(|other| other.language.definition == language.definition);
            let is_main_language = 2 * alike.count() > samples.len();
            let class = self.folder.join("submissions").join(&rubric.name);
            if !is_main_language
                && let Err(lack) = (language.definition.new_toolchain)().find(language)
            {
                files::remove_tree(&class).or_fault(&format!("remove {}", class.display()))?;
                notice(&format!(
                    "the sample submissions for {} are left out: {lack}",
                    rubric.name
                ));
            }
        }
        let ignore = self.folder.join(".gitignore");
        if !ignore.exists() {
            files::replace(&ignore, b"/results\n").or_fault("write .gitignore")?;
        }
        print(&format!(
            "Wrote the sample course in {}. To grade it, run `grader run submissions/` there.\n",
            self.folder.display()
        ))
        .map(|()| 0)
    }
}

pub fn schema() -> Result<u8, Error> {
    print(&format!("{:#}\n", Rubric::schema().as_value())).map(|()| 0)
}

pub fn completions(shell: clap_complete::Shell) -> Result<u8, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "grader", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| 0)
}
