//! Decides which of a submission's builds and runs may share a [`Series`].

use super::build_tools::BuildTools;
use super::building::{self, BuildRecord};
use super::{CommandToolchain, RunnableProgram};
use crate::languages::toolchain::{Batch, BuildJob, Machine, Secrecy, Worker};
use crate::model::build::Build;
use crate::model::observation::Observation;
use crate::sandbox::Series;
use crate::support::digest::Digest;
use crate::support::error::Fault;

pub struct CommandWorker<'a> {
    toolchain: &'a CommandToolchain,
    machine: &'a Machine,
    series: Series<'a>,
    /// The key of the program that the series has run, and whether any of its cases was hidden.
    has_run: Option<(Digest, Secrecy)>,
}

impl<'a> CommandWorker<'a> {
    pub fn new(toolchain: &'a CommandToolchain, machine: &'a Machine) -> Self {
        let series = Series::new(&machine.sandbox, !machine.process_per_case);
        Self {
            toolchain,
            machine,
            series,
            has_run: None,
        }
    }

    /// `next` is `None` for a build.
    fn prepare_series_for(&mut self, next: Option<(Digest, Secrecy)>) {
        if !may_follow(self.has_run, next) {
            *self = Self::new(self.toolchain, self.machine);
        }
        self.has_run = next;
    }
}

/// A series serves builds, then the public cases of one program, and then its hidden cases.
fn may_follow(last: Option<(Digest, Secrecy)>, next: Option<(Digest, Secrecy)>) -> bool {
    match (last, next) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some((last_key, was)), Some((key, is))) => {
            last_key == key && (was == Secrecy::Public || is == Secrecy::Hidden)
        }
    }
}

impl Worker for CommandWorker<'_> {
    fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault> {
        self.prepare_series_for(None);
        let tools = BuildTools {
            series: &self.series,
            installed: &*self.toolchain.tools_for(job.language)?,
            limits: job.limits,
        };
        building::build(&tools, job)
    }

    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault> {
        self.prepare_series_for(Some((batch.program.key, batch.secrecy)));
        let language = &batch.program.language;
        let has_own_command = language
            .settings
            .commands
            .as_ref()
            .is_some_and(|commands| commands.run.is_some());
        let recipe = language.features().recipe.filter(|_| !has_own_command);
        let mut program = RunnableProgram {
            series: &self.series,
            tools: &*self.toolchain.tools_for(language)?,
            program: batch.program,
            record: BuildRecord::read(&batch.program.artifacts)?,
            usual_recipe: recipe,
            uses_template: recipe
                .is_some_and(|recipe| (recipe.can_be_template)(&batch.program.artifacts)),
        };
        batch.run_one_by_one(observations, |request| match program.run(request) {
            // The program may have harmed its template, and does not need one.
            Err(_) if program.uses_template => {
                program.uses_template = false;
                program.run(request)
            }
            outcome => outcome,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_never_goes_back_or_on_to_another_program() {
        let build = None;
        let public = Some((Digest::of(&"one"), Secrecy::Public));
        let hidden = Some((Digest::of(&"one"), Secrecy::Hidden));
        let other = Some((Digest::of(&"other"), Secrecy::Hidden));
        let in_order = [build, public, hidden];
        for (last_index, last) in in_order.into_iter().enumerate() {
            for (next_index, next) in in_order.into_iter().enumerate() {
                assert_eq!(may_follow(last, next), last_index <= next_index);
            }
        }
        assert!(!may_follow(public, other) && !may_follow(hidden, other));
    }
}
