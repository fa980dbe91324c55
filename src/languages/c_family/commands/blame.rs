//! Decides whether the student or the machine is to blame for a failed build.

use super::{Compilation, PLAIN_MESSAGES};
use crate::languages::c_family::{diagnostics, includes};
use crate::languages::command::{BuildFailure, FinishedStep, messages};
use crate::model::build::CompileError;
use crate::support::text;

impl Compilation<'_> {
    /// `units` and `more_args` are those of the step that failed.
    pub(super) fn explain(
        &self,
        step: &FinishedStep,
        units: &[String],
        more_args: &[&str],
    ) -> BuildFailure {
        self.try_to_explain(step, units, more_args)
            .unwrap_or_else(|failure| failure)
    }

    fn try_to_explain(
        &self,
        step: &FinishedStep,
        units: &[String],
        more_args: &[&str],
    ) -> Result<BuildFailure, BuildFailure> {
        let mut output = step.output.clone();
        let mut errors = diagnostics::from_json(&output, self.job);
        if errors.is_empty() {
            errors = diagnostics::from_linker(&output, self.job);
        }
        if errors.is_empty() {
            // Only the plain text says which of the student's lines led to an error in a library.
            if self.compiler.writes_json() {
                output = self
                    .run_compiler(units, &[more_args, &[PLAIN_MESSAGES]].concat(), &self.code)?
                    .output;
            }
            errors = diagnostics::from_text(&output, self.job);
        }
        let missing_header = errors
            .iter()
            .find_map(|error| self.missing_system_header(error));
        if !errors.is_empty() && missing_header.is_none() {
            return Ok(BuildFailure::Errors(errors));
        }
        let control =
            self.run_compiler(&[self.own_file("control")], &[PLAIN_MESSAGES], &self.code)?;
        if control.status != 0 {
            return Ok(BuildFailure::of_the_tool(&control.output));
        }
        if let Some(header) = missing_header {
            let doubt = format!("It includes <{header}>, which this machine does not have.");
            return Ok(BuildFailure::Doubtful(errors, doubt));
        }
        if messages::blames_the_machine(&output) {
            return Ok(BuildFailure::of_the_tool(&output));
        }
        let shown = text::excerpt(messages::without_code_folder(&output).trim(), 8);
        let doubt = "The compiler failed, though not at any line of the source.".to_owned();
        Ok(BuildFailure::Doubtful(
            vec![CompileError::without_place(shown)],
            doubt,
        ))
    }

    fn missing_system_header(&self, error: &CompileError) -> Option<String> {
        let text = String::from_utf8_lossy(self.job.tree.get(&error.file)?);
        let include = includes::find(text.lines().nth(error.line.checked_sub(1)?)?).next()?;
        (include.is_angled && error.message.contains(include.name)).then(|| include.name.to_owned())
    }
}
