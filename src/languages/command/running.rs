//! Runs a built program, in a new process and a new folder for each request.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::building::BuildRecord;
use super::messages::without_code_folder;
use super::placeholders::{Placeholders, in_code_folder};
use super::process::{self, STDERR_BYTES_OF_RUN, place_code};
use super::{InstalledTools, MemoryChecker, Recipe};
use crate::languages::toolchain::Program;
use crate::languages::working_folder;
use crate::model::observation::{Action, CollectedFile, Ending, Observation, Request, Thrown};
use crate::model::signals::SIGABRT;
use crate::model::suite::TESTS_FOLDER;
use crate::sandbox::{CODE, FillFolder, Folder, Fork, Keyboard, Launch, Process, Series};
use crate::support::blob::Files;
use crate::support::error::Fault;
use crate::support::limits::{DISK_BYTES, Limits};
use crate::support::{paths, text};

pub struct RunnableProgram<'a> {
    pub(super) series: &'a Series<'a>,
    pub tools: &'a InstalledTools,
    pub program: &'a Program,
    pub(super) record: BuildRecord,
    /// The language's recipe, unless the rubric has a run command of its own.
    pub(super) usual_recipe: Option<&'static Recipe>,
    pub(super) uses_template: bool,
}

/// A process to start in place of the program itself. What is left out is as for the program.
#[derive(Default)]
pub struct ProcessPlan {
    /// The path below the code folder of the file to start from.
    pub main: Option<String>,
    /// The path below the code folder of something that the build made, to run directly.
    pub executable: Option<String>,
    pub args: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// More files for the code folder.
    pub code: Files,
    /// More folders that it may read.
    pub readable: Vec<PathBuf>,
}

pub struct FinishedProcess {
    /// What it printed on stdout, and how it ended.
    pub observation: Observation,
    pub stderr: String,
    /// Its folder lasts as long as this does.
    pub process: Process,
}

impl RunnableProgram<'_> {
    /// Runs a process to its end, with nothing on stdin.
    pub fn run_plan(
        &self,
        plan: &ProcessPlan,
        request: &Request,
    ) -> Result<FinishedProcess, Fault> {
        let mut process = self.start(plan, request)?;
        process.close_input();
        let (observation, stderr) =
            process::run_to_end(&mut process, request.limits, STDERR_BYTES_OF_RUN)?;
        if observation.ending != Ending::Exited(0) {
            process.folder().ensure_disk_had_room()?;
        }
        Ok(FinishedProcess {
            observation,
            stderr: text::undo_windows_line_ends(text::from_output(&stderr)),
            process,
        })
    }

    /// Returns how a process ended, by the report of a crash if its stderr has one.
    pub fn ending_of(&self, finished: &FinishedProcess) -> Ending {
        let mut observation = Observation::new(finished.observation.ending.clone());
        self.record_stderr(&mut observation, finished.stderr.as_bytes());
        observation.ending
    }

    /// Starts a process with the program's files, and those of `request`. Its stdin is left open.
    pub fn start(&self, plan: &ProcessPlan, request: &Request) -> Result<Process, Fault> {
        let command = match &plan.executable {
            Some(path) => vec![in_code_folder(path)],
            None => self.command_for(plan.main.as_ref().unwrap_or(&self.record.main)),
        };
        let mut launch = self.tools.launch(command, &request.limits);
        launch.env.extend_from_slice(&plan.environment);
        launch.readable.extend_from_slice(&plan.readable);
        self.start_case(&launch, &plan.args, request, &|folder| {
            for (path, content) in &plan.code {
                folder.place_code(path, content)?;
            }
            self.fill(folder, request)
        })
    }

    /// Starts `launch`, with the arguments and the seed of one case.
    fn start_case(
        &self,
        launch: &Launch,
        args: &[String],
        request: &Request,
        fill_folder: FillFolder<'_>,
    ) -> Result<Process, Fault> {
        let fork = Fork {
            args: args.to_vec(),
            env: vec![("GRADER_SEED".to_owned(), request.seed.to_string())],
        };
        // The tests of a suite all run in one process, so a template would save nothing.
        if self.uses_template && !matches!(request.action, Action::Tests { .. }) {
            self.series.start_forked(launch, fork, fill_folder)
        } else {
            self.series.start(&fork.added_to(launch), fill_folder)
        }
    }

    /// Returns the path below the code folder of the file that the build started from.
    pub fn main_path(&self) -> &str {
        &self.record.main
    }

    /// Returns the path below the code folder of each source file, with its path in the submission.
    pub fn source_paths(&self) -> &BTreeMap<String, String> {
        &self.record.tree_paths
    }

    pub(super) fn run(&self, request: &Request) -> Result<Observation, Fault> {
        let recipe = self.program.language.features().recipe;
        match (&request.action, recipe.and_then(|recipe| recipe.run_call)) {
            (Action::Run { args, .. }, _) => self.run_whole(request, args),
            (Action::Call { .. }, Some(run_call)) => run_call(self, request),
            (Action::Tests { .. }, _) => {
                (recipe.unwrap_or(&Recipe::PLAIN).run_tests)(self, request)
            }
            _ => Err(Fault("a command can only run a whole program".to_owned())),
        }
    }

    fn command_for(&self, main: &str) -> Vec<String> {
        let placeholders = Placeholders {
            main,
            compiled: &self.record.compiled,
            out_folder: CODE,
        };
        let mut command = placeholders.expand(&self.tools.commands.run);
        command[0] = self.tools.path_of(&command[0]);
        command
    }

    fn run_whole(&self, request: &Request, args: &[String]) -> Result<Observation, Fault> {
        let memory_checker = if request.checks_memory {
            Some(self.tools.memory_checker()?)
        } else {
            None
        };
        let mut limits = match memory_checker {
            Some(checker) => (checker.raise_limits)(request.limits),
            None => request.limits,
        };
        let mut launch = self.launch(request, memory_checker, &limits);
        let new_keyboard = || Keyboard::new(request.limits.wall / 2);
        let keyboard = request.keyboard.then(new_keyboard).transpose()?;
        if let Some(keyboard) = &keyboard {
            self.connect(keyboard, &mut launch);
            limits.output_bytes += keyboard.marker_bytes_for(&request.stdin);
        }
        let mut running =
            self.start_case(&launch, args, request, &|folder| self.fill(folder, request))?;
        running.send(request.stdin.to_vec());
        running.close_input();
        let (mut observation, stderr) =
            process::run_to_end(&mut running, limits, STDERR_BYTES_OF_RUN)?;
        if let Some(keyboard) = &keyboard {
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
    ) -> Launch {
        let mut command = match memory_checker {
            Some(checker) => checker.command(),
            None => self.tools.line_buffering_command(request.keyboard),
        };
        command.extend(self.command_for(&self.record.main));
        self.tools.launch(command, limits)
    }

    /// Has the sandbox type the input or, where it cannot, the program itself.
    fn connect(&self, keyboard: &Keyboard, launch: &mut Launch) {
        match self
            .usual_recipe
            .and_then(|recipe| recipe.keyboard_variable)
        {
            Some(variable) if !Keyboard::WORKS_HERE => {
                launch
                    .env
                    .push((variable.to_owned(), keyboard.marker_as_text()));
            }
            _ => launch.keyboard = Some(keyboard.clone()),
        }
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
                folder.collect_by_exact_name(&in_code_folder(&path), request.limits.output_bytes);
        }
    }

    /// Adds `stderr` to the observation. If it ends in the report of a crash, that part becomes the
    /// observation's ending instead.
    fn record_stderr(&self, observation: &mut Observation, stderr: &[u8]) {
        let whole = text::undo_windows_line_ends(text::from_output(stderr));
        let mut text = without_code_folder(&whole);
        if matches!(
            observation.ending,
            Ending::Exited(1..) | Ending::Signalled(SIGABRT)
        ) {
            let mut recipes = self.tools.known_recipes.iter();
            if let Some(report) = recipes.find_map(|recipe| (recipe.read_crash)(&whole)) {
                text = without_code_folder(&whole[..report.start]);
                observation.ending = Ending::Threw(self.with_tree_paths(report.thrown));
            }
        }
        observation.add_stderr(text.as_bytes());
    }

    /// Keeps only the frames that are in the submission, and names their files as it does.
    pub fn with_tree_paths(&self, mut thrown: Thrown) -> Thrown {
        const MAX_FRAMES: usize = 8;
        thrown.frames.retain_mut(|frame| {
            if let Some(start) = frame.file.find(TESTS_FOLDER) {
                frame.file.drain(..start);
                return true;
            }
            let path = self.record.tree_path_of(&frame.file);
            frame.file = path.cloned().unwrap_or_default();
            path.is_some()
        });
        // However deep the stack is, feedback needs the line of the test that led into it.
        let outermost = thrown
            .frames
            .last()
            .filter(|frame| frame.file.starts_with(TESTS_FOLDER))
            .cloned();
        if thrown.frames.len() > MAX_FRAMES {
            thrown.frames.truncate(MAX_FRAMES);
            thrown.frames.extend(outermost);
        }
        thrown
    }
}
