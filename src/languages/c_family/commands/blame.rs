//! Decides whether the student or the machine is to blame for a failed build.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Compilation, PLAIN_MESSAGES};
use crate::languages::c_family::{diagnostics, includes};
use crate::languages::command::{BuildFailure, FinishedStep, messages};
use crate::languages::is_project_file;
use crate::languages::toolchain::BuildJob;
use crate::model::build::CompileError;
use crate::support::{paths, text};

impl Compilation<'_> {
    /// `units` and `more_args` are those of the step that failed.
    pub(super) fn explain(
        &self,
        step: &FinishedStep,
        units: &[String],
        more_args: &[&str],
    ) -> BuildFailure {
        let mut output = step.output.clone();
        let mut errors = diagnostics::from_json(&output, self.job);
        if errors.is_empty() {
            errors = diagnostics::from_linker(&output, self.job);
        }
        if errors.is_empty() && self.compiler.writes_json() {
            // Only the plain text says which of the student's lines led to an error in a library.
            match self.run_compiler(units, &[more_args, &[PLAIN_MESSAGES]].concat(), &self.code) {
                Ok(again) => output = again.output,
                Err(failure) => return failure,
            }
        }
        if errors.is_empty() {
            errors = diagnostics::from_text(&output, self.job);
        }
        let missing_header = errors
            .iter()
            .find_map(|error| self.missing_system_header(error));
        if !errors.is_empty() && missing_header.is_none() {
            return BuildFailure::Errors(errors);
        }
        if let Err(failure) = self.build_control_program() {
            return failure;
        }
        if let Some(header) = missing_header {
            let doubt = format!("It includes <{header}>, which this machine does not have.");
            return BuildFailure::Doubtful(errors, doubt);
        }
        if messages::blames_the_machine(&output) {
            return BuildFailure::of_the_tool(&output);
        }
        let shown = text::excerpt(messages::without_code_folder(&output).trim(), 8);
        let doubt = "The compiler failed, though not at any line of the source.".to_owned();
        BuildFailure::Doubtful(vec![CompileError::without_place(shown)], doubt)
    }

    /// If even this fails, the compiler or the rubric's flags are at fault.
    fn build_control_program(&self) -> Result<(), BuildFailure> {
        let step = self.run_compiler(&[self.own_file("control")], &[PLAIN_MESSAGES], &self.code)?;
        if step.status == 0 {
            Ok(())
        } else {
            Err(BuildFailure::of_the_tool(&step.output))
        }
    }

    fn missing_system_header(&self, error: &CompileError) -> Option<String> {
        let text = String::from_utf8_lossy(self.job.tree.get(&error.file)?);
        let include = includes::find(text.lines().nth(error.line.checked_sub(1)?)?).next()?;
        (include.is_angled && error.message.contains(include.name)).then(|| include.name.to_owned())
    }
}

/// Adds a doubt to a failure, if the project is built at home in a way that it is not here.
pub fn with_doubt_about_settings(failure: BuildFailure, job: &BuildJob<'_>) -> BuildFailure {
    static NEWER_STANDARD_OR_MACRO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"_STANDARD\s+2\d|-std=(c|gnu)(\+\+)?2|_std_2\d|\s-D\w|_definitions\(")
            .expect("the pattern is fixed")
    });
    let BuildFailure::Errors(errors) = &failure else {
        return failure;
    };
    let mut files = job.tree.iter();
    let with_settings = files
        .find(|(path, content)| is_project_file(path) && NEWER_STANDARD_OR_MACRO.is_match(content));
    let in_other_language = job
        .tree
        .keys()
        .find(|path| paths::ending(path) == "c" && !job.language.is_source(path));
    let names_safe_function =
        |error: &CompileError| error.message.contains("_s'") || error.message.contains("_s’");
    let doubt = if errors.iter().any(names_safe_function) {
        "It uses a function such as `scanf_s`, which only Visual Studio has.".to_owned()
    } else if let Some((path, _)) = with_settings {
        format!("{path} sets a newer standard or a macro, which the rubric's build does not.")
    } else if let Some(path) = in_other_language {
        format!("It may need {path}, which is not in the rubric's language.")
    } else {
        return failure;
    };
    BuildFailure::Doubtful(errors.clone(), doubt)
}
