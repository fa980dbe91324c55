//! The language that a rubric describes itself, by the commands in its `[toolchain]`.
//!
//! Those commands may well be the tools of a built-in language, so the recipes of all built-in
//! languages are used to read their errors and crashes.

use super::advice::{Advice, Symptom};
use super::command::{self, CommandToolchain, ModuleSyntax, Recipe};
use super::features::Features;
use super::{BuildStyle, Definition, Settings, SettingsProblem};

pub static DEFINITION: Definition = Definition {
    name: "other",
    title: "another language",
    extensions: &[],
    included_extensions: &[],
    project_files: &[],
    library_extensions: &[],
    build_style: BuildStyle::FromEntryPoint,
    check_settings,
    new_syntax: |endings, _| ModuleSyntax::shared(None, endings),
    new_toolchain: || CommandToolchain::boxed(built_in_recipes()),
    advice: &BorrowedAdvice,
    features: Features::NONE,
};

fn check_settings(settings: &Settings) -> Vec<SettingsProblem> {
    let mut problems = command::check_settings(settings, None);
    if settings
        .commands
        .as_ref()
        .is_none_or(|commands| commands.extensions.is_empty())
    {
        problems.push(command::missing_key("extensions", r#""js""#));
    }
    problems
}

fn built_in_recipes() -> Vec<&'static Recipe> {
    super::built_in()
        .filter_map(|language| language.features.recipe)
        .collect()
}

/// A crash that a built-in language's recipe could read gets that language's advice.
struct BorrowedAdvice;

impl Advice for BorrowedAdvice {
    fn advise(&self, symptom: &Symptom<'_>) -> Option<String> {
        if !matches!(symptom, Symptom::Crash(_)) {
            return None;
        }
        super::built_in()
            .filter(|language| language.features.recipe.is_some())
            .find_map(|language| language.advice.advise(symptom))
    }
}
