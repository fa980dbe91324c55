//! Runs a built program, in a sandbox of its own for each request.

use std::io;

use super::build_tools::BuildTools;
use super::building::{self, BuildRecord};
use super::messages::without_code_folder;
use super::placeholders::{Placeholders, in_code_folder};
use super::process::{self, STDERR_BYTES_OF_RUN, place_code};
use super::{CommandToolchain, InstalledTools, MemoryChecker};
use crate::languages::toolchain::{Batch, BuildJob, Program, Worker};
use crate::languages::working_folder;
use crate::model::build::Build;
use crate::model::observation::{Action, CollectedFile, Ending, Observation, Request, Thrown};
use crate::sandbox::{CODE, Folder, Keyboard, Launch, Sandbox};
use crate::support::error::Fault;
use crate::support::limits::{DISK_BYTES, Limits};
use crate::support::{paths, text};

/// The signal with which a language's runtime ends a program after reporting a crash.
const SIGABRT: i32 = 6;

pub struct CommandWorker<'a> {
    pub toolchain: &'a CommandToolchain,
    pub sandbox: &'a Sandbox,
}

impl Worker for CommandWorker<'_> {
    fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault> {
        let tools = BuildTools {
            sandbox: self.sandbox,
            installed: &*self.toolchain.tools_for(job.language)?,
            limits: job.limits,
        };
        building::build(&tools, job)
    }

    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault> {
        let program = RunnableProgram {
            sandbox: self.sandbox,
            tools: &*self.toolchain.tools_for(&batch.program.language)?,
            program: batch.program,
            record: BuildRecord::read(&batch.program.artifacts)?,
        };
        batch.run_one_by_one(observations, |request| program.run(request))
    }
}

struct RunnableProgram<'a> {
    sandbox: &'a Sandbox,
    tools: &'a InstalledTools,
    program: &'a Program,
    record: BuildRecord,
}

impl RunnableProgram<'_> {
    fn run(&self, request: &Request) -> Result<Observation, Fault> {
        let memory_checker = if request.checks_memory {
            Some(self.tools.memory_checker()?)
        } else {
            None
        };
        let mut limits = match memory_checker {
            Some(checker) => (checker.raise_limits)(request.limits),
            None => request.limits,
        };
        let launch = self.launch(request, memory_checker, &limits)?;
        if let Some(keyboard) = &launch.keyboard {
            limits.output_bytes += keyboard.marker_bytes_for(&request.stdin);
        }
        let mut running = self
            .sandbox
            .start(&launch, &|folder| self.fill(folder, request))?;
        running.send(request.stdin.to_vec());
        running.close_input();
        let (mut observation, stderr) =
            process::run_to_end(&mut running, limits, STDERR_BYTES_OF_RUN)?;
        if let Some(keyboard) = &launch.keyboard {
            observation.typed_at = keyboard.take_out_markers(&mut observation.stdout);
        }
        self.record_stderr(&mut observation, &stderr);
        let folder = running.folder();
        working_folder::collect_outputs(folder, request, &mut observation)?;
        self.collect_output_beside_main(folder, request, &mut observation);
        if let Some(checker) = memory_checker
            && !observation.was_stopped()
        {
            let CollectedFile::File(report) = folder.collect(checker.report_path, DISK_BYTES)
            else {
                let start = text::excerpt(&text::from_output(&stderr), 3);
                return Err(Fault(format!(
                    "{} wrote no report: {start}",
                    checker.tool_name
                )));
            };
            let error = (checker.read_report)(&text::from_output(&report))?;
            observation.memory_error = error.map(|error| self.with_tree_paths(error));
        }
        Ok(observation)
    }

    fn launch(
        &self,
        request: &Request,
        memory_checker: Option<&MemoryChecker>,
        limits: &Limits,
    ) -> Result<Launch, Fault> {
        let Action::Run { args, .. } = &request.action else {
            return Err(Fault("a command can only run a whole program".to_owned()));
        };
        let placeholders = Placeholders {
            main: &self.record.main,
            compiled: &self.record.compiled,
            out_folder: CODE,
        };
        let mut command = match memory_checker {
            Some(checker) => checker.command(),
            None => self.tools.line_buffering_command(request.keyboard),
        };
        let mut own_command = placeholders.expand(&self.tools.commands.run);
        own_command[0] = self.tools.path_of(&own_command[0]);
        command.extend(own_command);
        command.extend_from_slice(args);
        let mut launch = self.tools.launch(command, limits);
        launch
            .env
            .push(("GRADER_SEED".to_owned(), request.seed.to_string()));
        if request.keyboard {
            launch.keyboard = Some(Keyboard::new(request.limits.wall / 2)?);
        }
        Ok(launch)
    }

    fn fill(&self, folder: &Folder, request: &Request) -> io::Result<()> {
        for (path, content) in self.program.artifacts.iter() {
            place_code(folder, path, content)?;
        }
        if self.record.opens_files_beside_itself {
            for (path, content) in &request.files {
                place_code(folder, &self.beside_main(path), content)?;
            }
        }
        for (tree_path, content) in &request.own_data.beside_code {
            if let Some(path) = self.record.layout.path_of(tree_path) {
                place_code(folder, &path, content)?;
            }
        }
        working_folder::place_inputs(folder, request)
    }

    fn beside_main(&self, path: &str) -> String {
        format!("{}{path}", paths::folder_part(&self.record.main))
    }

    /// At home, a script's own folder is usually the working folder too.
    fn collect_output_beside_main(
        &self,
        folder: &Folder,
        request: &Request,
        observation: &mut Observation,
    ) {
        let Some(path) = request
            .output_file
            .as_deref()
            .map(|name| self.beside_main(name))
        else {
            return;
        };
        // A file that came with the program is not its output.
        let was_placed = self.program.artifacts.contains_key(&path);
        if self.record.opens_files_beside_itself
            && observation.output_file == CollectedFile::Absent
            && !was_placed
        {
            observation.output_file =
                folder.collect(&in_code_folder(&path), request.limits.output_bytes);
        }
    }

    /// Adds `stderr` to the observation. If it ends in the report of a crash, that part becomes the
    /// observation's ending instead.
    fn record_stderr(&self, observation: &mut Observation, stderr: &[u8]) {
        let mut text = without_code_folder(&text::from_output(stderr));
        if matches!(
            observation.ending,
            Ending::Exited(1..) | Ending::Signalled(SIGABRT)
        ) {
            let whole = text::from_output(stderr);
            let mut recipes = self.tools.known_recipes.iter();
            if let Some(report) = recipes.find_map(|recipe| (recipe.read_crash)(&whole)) {
                text = without_code_folder(&whole[..report.start]);
                observation.ending = Ending::Threw(self.with_tree_paths(report.thrown));
            }
        }
        observation.add_stderr(text.as_bytes());
    }

    /// Keeps only the frames that are in the submission, and names their files as it does.
    fn with_tree_paths(&self, mut thrown: Thrown) -> Thrown {
        const MAX_FRAMES: usize = 8;
        thrown.frames.retain_mut(|frame| {
            let path = self.record.tree_path_of(&frame.file);
            frame.file = path.cloned().unwrap_or_default();
            path.is_some()
        });
        thrown.frames.truncate(MAX_FRAMES);
        thrown
    }
}
