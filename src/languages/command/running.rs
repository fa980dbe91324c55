//! Runs a rubric's commands, each in a sandbox of its own.

use std::io;

use super::{CommandToolchain, InstalledTools, messages};
use crate::languages::toolchain::{Batch, BuildJob, Program, Worker};
use crate::languages::{Language, working_folder};
use crate::model::build::{Artifacts, Build};
use crate::model::observation::{Action, CollectedFile, Ending, Observation, Request};
use crate::sandbox::{CODE, Folder, Launch, Process, ProcessEvent, Sandbox};
use crate::support::error::Fault;
use crate::support::limits::{DISK_BYTES, Limit, Limits};
use crate::support::text;

/// How much of each end of stderr is kept, to be searched for errors or for a crash.
const STDERR_END_BYTES: usize = 64 * 1024;

pub struct CommandWorker<'a> {
    pub toolchain: &'a CommandToolchain,
    pub sandbox: &'a Sandbox,
}

/// What the placeholders in a command stand for.
struct Placeholders<'a> {
    language: &'a Language,
    code: &'a Artifacts,
    /// The name of the file to start from, without its ending.
    entry: &'a str,
    out_folder: &'a str,
}

impl Worker for CommandWorker<'_> {
    /// The artifacts are the sources together with whatever the build wrote.
    fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault> {
        let tools = self.toolchain.tools_for(job.language)?;
        let mut artifacts = Artifacts::new();
        for (name, text) in &job.sources {
            artifacts.insert(name.clone(), text.clone().into_bytes().into());
        }
        if tools.commands.build.is_empty() {
            return Ok(Build::Built(artifacts));
        }
        let placeholders = Placeholders {
            language: job.language,
            code: &artifacts,
            entry: job.entry.as_deref().unwrap_or_default(),
            out_folder: ".",
        };
        let launch = self.launch(
            &tools,
            placeholders.expand(&tools.commands.build),
            &job.limits,
        );
        let mut process = self
            .sandbox
            .start(&launch, &|folder| place_code(folder, &artifacts))?;
        process.close_input();
        let (observation, stderr) = run_to_end(&mut process, job.limits)?;
        let output = text::from_output(&[observation.stdout, stderr].concat());
        match observation.ending {
            Ending::Exited(0) => {
                artifacts.extend(files_written(process.folder()));
                Ok(Build::Built(artifacts))
            }
            Ending::Exited(_) => {
                let recipes = &self.toolchain.known_recipes;
                messages::compile_errors(&output, &job.sources, recipes).map(Build::Failed)
            }
            Ending::Stopped(limit) if !matches!(limit, Limit::Wall | Limit::Crowded) => {
                Ok(Build::Stopped(limit))
            }
            other => {
                let start = text::excerpt(&output, 3);
                Err(Fault(format!("the compiler failed ({other:?}): {start}")))
            }
        }
    }

    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault> {
        let tools = self.toolchain.tools_for(&batch.program.language)?;
        batch.run_one_by_one(observations, |request| {
            self.run_one(&tools, batch.program, request)
        })
    }
}

impl CommandWorker<'_> {
    fn run_one(
        &self,
        tools: &InstalledTools,
        program: &Program,
        request: &Request,
    ) -> Result<Observation, Fault> {
        let Action::Run { entry, args } = &request.action else {
            return Err(Fault("a command can only run a whole program".to_owned()));
        };
        let placeholders = Placeholders {
            language: &program.language,
            code: &program.artifacts,
            entry,
            out_folder: CODE,
        };
        let mut launch = self.launch(
            tools,
            placeholders.expand(&tools.commands.run),
            &request.limits,
        );
        launch.args.extend_from_slice(args);
        let mut process = self.sandbox.start(&launch, &|folder| {
            place_code(folder, &program.artifacts)?;
            working_folder::place_inputs(folder, request)
        })?;
        process.send(request.stdin.to_vec());
        process.close_input();
        let (mut observation, stderr) = run_to_end(&mut process, request.limits)?;
        self.record_stderr(&mut observation, &stderr);
        working_folder::collect_outputs(process.folder(), request, &mut observation)?;
        Ok(observation)
    }

    /// Adds `stderr` to the observation. If it ends in the report of a crash, that part becomes the
    /// observation's ending instead.
    fn record_stderr(&self, observation: &mut Observation, mut stderr: &[u8]) {
        if matches!(observation.ending, Ending::Exited(1..)) {
            let text = text::from_output(stderr);
            let mut recipes = self.toolchain.known_recipes.iter();
            if let Some(report) = recipes.find_map(|recipe| (recipe.read_crash)(&text)) {
                stderr = &stderr[..report.start.min(stderr.len())];
                observation.ending = Ending::Threw(report.thrown);
            }
        }
        let shown = text::from_output(stderr).replace(&format!("{CODE}/"), "");
        observation.add_stderr(shown.as_bytes());
    }

    fn launch(&self, tools: &InstalledTools, command: Vec<String>, limits: &Limits) -> Launch {
        let mut words = command.into_iter();
        let name = words.next().unwrap_or_default();
        let mut env = Vec::new();
        for recipe in &self.toolchain.known_recipes {
            for (variable, value) in recipe.environment {
                env.push(((*variable).to_owned(), (*value).to_owned()));
            }
        }
        if let Some(path) = &tools.search_path {
            env.push(("PATH".to_owned(), path.clone()));
        }
        Launch {
            program: tools.programs.get(&name).cloned().unwrap_or(name.into()),
            args: words.collect(),
            env,
            readable: tools.readable.clone(),
            memory_bytes: limits.memory_bytes,
        }
    }
}

impl Placeholders<'_> {
    fn expand(&self, command: &[String]) -> Vec<String> {
        let extension = self.language.main_extension();
        let main = format!("{CODE}/{}.{extension}", self.entry);
        let mut words = Vec::new();
        for word in command {
            if word == "{sources}" {
                let compiled = self
                    .code
                    .keys()
                    .filter(|name| has_extension(name, extension));
                words.extend(compiled.map(|name| format!("{CODE}/{name}")));
            } else {
                words.push(
                    word.replace("{out}", self.out_folder)
                        .replace("{main}", &main),
                );
            }
        }
        words
    }
}

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ending.eq_ignore_ascii_case(extension))
}

fn place_code(folder: &Folder, code: &Artifacts) -> io::Result<()> {
    for (name, content) in code {
        folder.place_code(name, content)?;
    }
    Ok(())
}

fn files_written(folder: &Folder) -> Artifacts {
    let mut written = Artifacts::new();
    for name in folder.names() {
        if let CollectedFile::File(content) = folder.collect(&name, DISK_BYTES) {
            written.insert(name, content.into());
        }
    }
    written
}

/// Waits for `process` to end. Its stderr is returned apart from the observation.
fn run_to_end(process: &mut Process, limits: Limits) -> Result<(Observation, Vec<u8>), Fault> {
    process.watch(limits);
    let mut observation = Observation::new(Ending::Exited(0));
    let mut stderr = Vec::new();
    observation.ending = loop {
        match process.next_event()? {
            ProcessEvent::Stdout(bytes) => {
                if !observation.add_output(&bytes, &limits) {
                    break Ending::Stopped(Limit::Output);
                }
            }
            ProcessEvent::Stderr(bytes) => {
                stderr.extend(bytes);
                if stderr.len() > 2 * STDERR_END_BYTES {
                    stderr.drain(STDERR_END_BYTES..stderr.len() - STDERR_END_BYTES);
                }
            }
            ProcessEvent::Exited(exit) => break exit.into(),
            ProcessEvent::Stopped(limit) => break Ending::Stopped(limit),
        }
    };
    process.kill();
    Ok((observation, stderr))
}
