//! A toolchain's commands, each in a sandbox of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Installed, messages};
use crate::model::observation::{
    Action, Artifacts, Build, Collected, Ending, Observation, Request,
};
use crate::sandbox::{CODE, Event, Folder, Furnish, Launch, Process, Sandbox};
use crate::support::error::Fault;
use crate::support::files;
use crate::support::limits::{DISK_BYTES, Limit, Limits};
use crate::support::text;

/// How much of the end of stderr is searched for a crash, and of a compiler's output for errors.
const MESSAGE_BYTES: usize = 64 * 1024;

impl Installed {
    /// The artifacts are the sources and whatever the build wrote.
    pub fn build(
        &self,
        sandbox: &Sandbox,
        sources: &BTreeMap<String, String>,
        main: &str,
        limits: Limits,
    ) -> Result<Build, Fault> {
        let mut artifacts: Artifacts = sources
            .iter()
            .map(|(name, text)| (name.clone(), text.clone().into_bytes().into()))
            .collect();
        if self.toolchain.build.is_empty() {
            return Ok(Build::Built(artifacts));
        }
        let launch = self.launch(&self.toolchain.build, &artifacts, main, ".", limits);
        let mut process = sandbox.start(&launch, &placing(&artifacts))?;
        process.close_input();
        let (seen, stderr) = observe(&mut process, limits)?;
        let said = text::from_output(&[seen.stdout, stderr].concat());
        match seen.ending {
            Ending::Exited(0) => {}
            Ending::Exited(_) => {
                return messages::compile_errors(&said, sources).map(Build::Failed);
            }
            Ending::Stopped(limit) if !matches!(limit, Limit::Wall | Limit::Crowded) => {
                return Ok(Build::Stopped(limit));
            }
            other => {
                return Err(Fault(format!(
                    "the compiler failed ({other:?}): {}",
                    text::excerpt(&said, 3)
                )));
            }
        }
        for name in process.folder().names() {
            if let Collected::File(content) = process.folder().collect(&name, DISK_BYTES) {
                artifacts.insert(name, content.into());
            }
        }
        Ok(Build::Built(artifacts))
    }

    pub fn run(
        &self,
        sandbox: &Sandbox,
        artifacts: &Artifacts,
        request: &Request,
    ) -> Result<Observation, Fault> {
        let Action::Run { entry, args } = &request.action else {
            return Err(Fault(
                "only Java has methods to call and windows to draw".to_owned(),
            ));
        };
        let mut launch = self.launch(&self.toolchain.run, artifacts, entry, CODE, request.limits);
        launch.args.extend_from_slice(args);
        let furnish: Furnish<'_> =
            &|folder| placing(artifacts)(folder).and_then(|()| folder.furnish(request));
        let mut process = sandbox.start(&launch, furnish)?;
        process.send(request.stdin.clone().into_bytes());
        process.close_input();
        let (mut seen, stderr) = observe(&mut process, request.limits)?;
        let crash = matches!(seen.ending, Ending::Exited(1..))
            .then(|| messages::crash(&text::from_output(&stderr)))
            .flatten();
        let own_length = crash
            .as_ref()
            .map_or(stderr.len(), |(start, _)| (*start).min(stderr.len()));
        seen.add_stderr(
            text::from_output(&stderr[..own_length])
                .replace(&format!("{CODE}/"), "")
                .as_bytes(),
        );
        seen.ending = crash.map_or(seen.ending, |(_, thrown)| Ending::Threw(thrown));
        process.folder().gather(request, &mut seen)?;
        Ok(seen)
    }

    /// `main` is the name of the file to start from, without its ending.
    fn launch(
        &self,
        command: &[String],
        code: &Artifacts,
        main: &str,
        out: &str,
        limits: Limits,
    ) -> Launch {
        let main = format!(
            "{CODE}/{main}.{}",
            self.toolchain.extensions.first().map_or("", String::as_str)
        );
        let expand = |word: &String| match word.as_str() {
            "{sources}" => code
                .keys()
                .filter(|name| self.toolchain.compiles(name))
                .map(|name| format!("{CODE}/{name}"))
                .collect(),
            _ => vec![word.replace("{out}", out).replace("{main}", &main)],
        };
        let mut words = command.iter().flat_map(expand);
        let program = words.next().unwrap_or_default();
        // Compilers start their own assemblers and linkers, and hashing must not vary from run to run.
        let tools = self
            .programs
            .values()
            .cloned()
            .chain(files::on_path("cc").take(1))
            .map(|path| files::parent(&path).to_owned());
        let path = std::env::join_paths(tools.chain(["/usr/bin", "/bin"].map(PathBuf::from)))
            .ok()
            .filter(|_| cfg!(unix));
        let mut env = vec![("PYTHONHASHSEED".to_owned(), "0".to_owned())];
        env.extend(path.map(|path| ("PATH".to_owned(), path.to_string_lossy().into_owned())));
        Launch {
            program: self
                .programs
                .get(&program)
                .cloned()
                .unwrap_or(program.into()),
            args: words.collect(),
            env,
            readable: self.readable.clone(),
            memory_bytes: limits.memory_bytes,
        }
    }
}

fn placing(code: &Artifacts) -> impl Fn(&Folder) -> std::io::Result<()> {
    |folder| {
        code.iter()
            .try_for_each(|(name, content)| folder.place_code(name, content))
    }
}

/// Runs `process` to its end. Its stderr is returned apart.
fn observe(process: &mut Process, limits: Limits) -> Result<(Observation, Vec<u8>), Fault> {
    process.watch(limits);
    let (mut seen, mut stderr) = (Observation::new(Ending::Exited(0)), Vec::new());
    seen.ending = loop {
        match process.next_event()? {
            Event::Stdout(bytes) if seen.add_output(&bytes, &limits) => {}
            Event::Stdout(_) => break Ending::Stopped(Limit::Output),
            Event::Stderr(bytes) => {
                stderr.extend(bytes);
                if stderr.len() > 2 * MESSAGE_BYTES {
                    stderr.drain(MESSAGE_BYTES..stderr.len() - MESSAGE_BYTES);
                }
            }
            Event::Exited(exit) => break exit.into(),
            Event::Stopped(limit) => break Ending::Stopped(limit),
        }
    };
    process.kill();
    Ok((seen, stderr))
}
