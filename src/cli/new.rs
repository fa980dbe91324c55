//! `grader new`

use std::path::{Path, PathBuf};

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::course;
use crate::course::scaffold;
use crate::languages::{self, Definition, Language};
use crate::rubric::Rubric;
use crate::submission::intake::Origin;
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};
use crate::syntax::SourceFile;

/// Start an assignment from a model answer
#[derive(Args)]
#[command(
    after_help = "Example:\n  grader new lab1 --from solution/            writes rubrics/lab1.toml and reference/lab1/"
)]
pub struct New {
    /// The assignment's short name
    name: String,
    /// The model answer's folder. Any .in files there become the first cases
    #[arg(long, value_name = "DIR")]
    from: PathBuf,
    #[command(flatten)]
    session: session::Options,
}

impl New {
    pub fn execute(self) -> Result<u8, Error> {
        let name = &self.name;
        if !name.starts_with(char::is_alphanumeric)
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
        {
            return Err(Error::input(
                format!("`{name}` cannot be an assignment's name"),
                "use letters, digits, `-` and `_`",
            ));
        }
        let rubrics = course::nearest_rubrics(Path::new(".")).unwrap_or("rubrics".into());
        let (path, reference) = (
            course::rubric_path(&rubrics, name),
            rubrics.with_file_name("reference").join(name),
        );
        let is_in_place = files::resolve(&reference)
            .is_ok_and(|real| files::resolve(&self.from).is_ok_and(|from| from == real));
        if let Some(taken) = [&path]
            .into_iter()
            .chain((!is_in_place).then_some(&reference))
            .find(|path| path.exists())
        {
            return Err(Error::input(
                format!("{} is already there", taken.display()),
                "choose another name, or move it away",
            ));
        }
        let is_input = |name: &str| {
            name.ends_with(".in")
                || ["in.txt", "input.txt"].contains(&files::name(Path::new(name)).as_str())
        };
        let gathered = Origin::Path(self.from.clone())
            .gather(&|name| languages::of_file(name).is_some() || is_input(name));
        let found = gathered
            .map_err(|refusal| {
                Error::input(format!("{} cannot be used", self.from.display()), refusal.0)
            })?
            .sources;
        let count = |language: &&'static Definition| {
            found
                .keys()
                .filter(|name| languages::of_file(name) == Some(*language))
                .count()
        };
        let language = languages::built_in()
            .rev()
            .max_by_key(count)
            .filter(|language| count(language) > 0)
            .ok_or_else(|| {
                Error::input(
                    format!(
                        "{} holds no {} source",
                        self.from.display(),
                        languages::built_in_titles()
                    ),
                    "for another language, write the rubric as docs/rubrics.md shows",
                )
            })?;
        let sources = found
            .iter()
            .filter(move |(name, _)| languages::of_file(name) == Some(language));
        let language = Language::with_defaults(language);
        let sources: Vec<SourceFile> = sources
            .map(|(name, bytes)| language.parse(name.clone(), text::decode(bytes).0))
            .collect();
        let given: Vec<String> = found
            .iter()
            .filter(|(name, _)| is_input(name))
            .map(|(_, bytes)| text::decode(bytes).0)
            .collect();

        // Nothing is written until the model answer is known to earn full marks by the new rubric.
        let context = self.session.open_lab(Author::User, Vec::new())?;
        let tried = |inputs: Option<&[String]>| {
            let source = scaffold::rubric(name, &language, &sources, inputs);
            session::prepare(
                &context,
                &Rubric {
                    reference: self.from.clone(),
                    ..Rubric::parse(&path, &source, None)?
                },
            )
            .map(|_| source)
        };
        let bare = tried(None)?;
        let with_cases = match (scaffold::has_main(&sources), given.is_empty()) {
            (false, _) => None,
            (true, false) => Some(tried(Some(&given))?),
            (true, true) => scaffold::guessed_inputs().find_map(|inputs| tried(Some(&inputs)).ok()),
        };
        let next = if with_cases.is_some() {
            "Add your inputs to its `cases`"
        } else {
            "Fill in the check at its end"
        };
        let write = |path: &Path, content: &str| {
            files::replace(path, content.as_bytes()).or_fault(&format!("write {}", path.display()))
        };
        for file in sources.iter().filter(|_| !is_in_place) {
            write(&reference.join(&file.path), &file.text)?;
        }
        write(&path, &with_cases.unwrap_or(bare))?;
        print(&format!(
            "Wrote {} and {}.\n{next}, then run `grader verify {name} --mutants`.\n",
            path.display(),
            reference.display()
        ))?;
        Ok(0)
    }
}
