//! Starts an assignment from a model answer. Nothing is written until the model answer is known to
//! earn full marks by the new rubric.

use std::path::{Path, PathBuf};

use super::sandboxing::Trust;
use super::{Listener, RunSettings, grading};
use crate::course::{self, scaffold};
use crate::engine::GradingContext;
use crate::languages::{self, Definition, Language};
use crate::rubric::Rubric;
use crate::submission::intake::Origin;
use crate::support::error::Error;
use crate::support::{files, text};
use crate::syntax::SourceFile;

pub struct NewAssignment {
    pub rubric: PathBuf,
    pub reference: PathBuf,
    /// Whether the rubric has working cases. If not, its last check is a comment to fill in.
    pub has_cases: bool,
}

pub fn create(
    name: &str,
    model_folder: &Path,
    settings: RunSettings,
    listener: &dyn Listener,
) -> Result<NewAssignment, Error> {
    validate_name(name)?;
    let rubrics = course::nearest_rubrics(Path::new(".")).unwrap_or("rubrics".into());
    let rubric = course::rubric_path(&rubrics, name);
    let reference = rubrics.with_file_name("reference").join(name);
    let is_reference_in_place = files::is_same_file(&reference, model_folder);
    ensure_free(&rubric)?;
    if !is_reference_in_place {
        ensure_free(&reference)?;
    }
    let model = ModelAnswer::read(model_folder)?;

    let context = settings.open_context(Trust::OwnCode, Vec::new(), listener)?;
    let drafter = RubricDrafter {
        name,
        path: &rubric,
        model: &model,
        context: &context,
    };
    let without_cases = drafter.draft(None)?;
    let with_cases = drafter.draft_with_cases()?;
    let has_cases = with_cases.is_some();

    if !is_reference_in_place {
        for file in &model.sources {
            files::write(&reference.join(&file.path), file.text.as_bytes())?;
        }
    }
    files::write(&rubric, with_cases.unwrap_or(without_cases).as_bytes())?;
    Ok(NewAssignment {
        rubric,
        reference,
        has_cases,
    })
}

fn validate_name(name: &str) -> Result<(), Error> {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_".contains(character);
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) {
        return Ok(());
    }
    Err(Error::input(
        format!("`{name}` cannot be an assignment's name"),
        "use letters, digits, `-` and `_`",
    ))
}

fn ensure_free(path: &Path) -> Result<(), Error> {
    if path.exists() {
        return Err(Error::input(
            format!("{} is already there", path.display()),
            "choose another name, or move it away",
        ));
    }
    Ok(())
}

struct ModelAnswer<'a> {
    folder: &'a Path,
    language: Language,
    sources: Vec<SourceFile>,
    /// The texts of the input files beside the sources.
    inputs: Vec<String>,
}

impl<'a> ModelAnswer<'a> {
    fn read(folder: &'a Path) -> Result<Self, Error> {
        let found = Origin::Path(folder.to_owned())
            .gather(&|name| languages::of_file(name).is_some() || is_input_file(name))
            .map_err(|refusal| {
                Error::input(format!("{} cannot be used", folder.display()), refusal.0)
            })?
            .sources;
        let names: Vec<&str> = found.keys().map(String::as_str).collect();
        let Some(definition) = commonest_language(&names) else {
            return Err(Error::input(
                format!(
                    "{} holds no {} source",
                    folder.display(),
                    languages::built_in_titles()
                ),
                "for another language, write the rubric as docs/rubrics.md shows",
            ));
        };
        let mut model = Self {
            folder,
            language: Language::with_defaults(definition),
            sources: Vec::new(),
            inputs: Vec::new(),
        };
        for (name, bytes) in found {
            let (text, _) = text::decode(&bytes);
            if is_input_file(&name) {
                model.inputs.push(text);
            } else if languages::of_file(&name) == Some(definition) {
                model.sources.push(model.language.parse(name, text));
            }
        }
        Ok(model)
    }
}

fn is_input_file(path: &str) -> bool {
    let name = files::name(Path::new(path));
    name.ends_with(".in") || name == "in.txt" || name == "input.txt"
}

/// Returns the language that most of the files are in. A tie goes to the one that is listed first.
fn commonest_language(names: &[&str]) -> Option<&'static Definition> {
    let file_count = |language: &&'static Definition| {
        let own = names
            .iter()
            .filter(|name| languages::of_file(name) == Some(*language));
        own.count()
    };
    let present = languages::built_in().filter(|language| file_count(language) > 0);
    present.rev().max_by_key(file_count)
}

struct RubricDrafter<'a> {
    name: &'a str,
    /// Where the rubric will be written.
    path: &'a Path,
    model: &'a ModelAnswer<'a>,
    context: &'a GradingContext,
}

impl RubricDrafter<'_> {
    /// Returns the text of a rubric with these `inputs` as cases, if the model answer passes it.
    fn draft(&self, inputs: Option<&[String]>) -> Result<String, Error> {
        let model = self.model;
        let text = scaffold::rubric(self.name, &model.language, &model.sources, inputs);
        let mut rubric = Rubric::parse(self.path, &text, None)?;
        rubric.reference = model.folder.to_owned();
        grading::prepare(self.context, &rubric)?;
        Ok(text)
    }

    /// Returns `None` if the model answer is no program, or if no guess at its input suits it.
    fn draft_with_cases(&self) -> Result<Option<String>, Error> {
        if !scaffold::has_entry_point(&self.model.sources) {
            Ok(None)
        } else if self.model.inputs.is_empty() {
            let mut guesses = scaffold::guessed_inputs().into_iter();
            Ok(guesses.find_map(|inputs| self.draft(Some(&inputs)).ok()))
        } else {
            self.draft(Some(&self.model.inputs)).map(Some)
        }
    }
}
