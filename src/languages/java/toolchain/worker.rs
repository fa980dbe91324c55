//! Builds and runs one submission. Its cases share a JVM where that gives the same results, and
//! otherwise each gets a process of its own.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::PathBuf;

use super::JavaToolchain;
use super::classes::{self, CompiledClasses};
use super::junit::{self, SuiteRecord};
use super::jvm::Jvm;
use super::observe::{JvmUse, observe};
use super::protocol::{self, Marker};
use super::rewrites::Destination;
use super::runtime::Role;
use super::tools::JdkTools;
use crate::languages::java::windows::WINDOWS;
use crate::languages::toolchain::{Batch, BuildJob, Machine, Program, Secrecy, Worker};
use crate::languages::working_folder;
use crate::model::build::Build;
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::sandbox::{CODE, Folder};
use crate::support::blob::{self, Blob};
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES, Limits};

/// The folders that end the class path of a JVM that runs one case, so that `getResource` finds the
/// data files in the working folder.
const RESOURCE_FOLDERS: [&str; 3] = [".", "resources", "res"];

/// Maven and Gradle put this folder on the class path of tests.
const TEST_RESOURCE_FOLDER: &str = "src/test/resources";

pub struct JavaWorker<'a> {
    toolchain: &'a JavaToolchain,
    /// The limits to start a shared JVM with at the next build, when its JDK will be known.
    warm_up_limits: Option<Limits>,
    /// The classes of each program that has been run, by their key.
    classes: BTreeMap<Digest, CompiledClasses>,
    runner: CaseRunner<'a>,
}

impl<'a> JavaWorker<'a> {
    pub fn new(toolchain: &'a JavaToolchain, machine: &'a Machine) -> Self {
        Self {
            toolchain,
            warm_up_limits: None,
            classes: BTreeMap::new(),
            runner: CaseRunner {
                machine,
                shared: None,
            },
        }
    }
}

impl Worker for JavaWorker<'_> {
    fn warm_up(&mut self, limits: &Limits) {
        self.warm_up_limits = Some(*limits);
    }

    fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault> {
        let machine = self.runner.machine;
        let tools = self.toolchain.tools_for(job.language)?;
        if let Some(limits) = self.warm_up_limits.take() {
            self.runner.warm_up(&tools, &limits);
        }
        let libraries = self.toolchain.libraries_of(job.language)?;
        libraries.ensure_usable_with(&tools.jdk)?;
        let runtime = tools.runtime(machine)?;
        let compile = |jars: &[Blob], job: &BuildJob<'_>| {
            tools.compilers.compile(machine, runtime, jars, job)
        };
        match job.suite {
            Some(suite) => self.toolchain.junit.build(job, suite, &libraries, &compile),
            None => compile(&libraries.contents(), job),
        }
    }

    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault> {
        let program = batch.program;
        let tools = self.toolchain.tools_for(&program.language)?;
        let libraries = self.toolchain.libraries_of(&program.language)?;
        batch.run_one_by_one(observations, |request| {
            let called = classes::called_in_libraries(&request.action, &libraries);
            let key = CompiledClasses::key_of(program, &called);
            let classes = match self.classes.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => {
                    slot.insert(CompiledClasses::new(program, &libraries, &called)?)
                }
            };
            if matches!(request.action, Action::Tests { .. }) {
                let record = SuiteRecord::read(program)?;
                let jars = self.toolchain.junit.jars_for(&record.needs, &libraries)?;
                return self
                    .runner
                    .run_tests(&tools, classes, request, (program, &record, &jars));
            }
            self.runner.run(&tools, classes, request, batch.secrecy)
        })
    }
}

struct CaseRunner<'a> {
    machine: &'a Machine,
    shared: Option<SharedJvm>,
}

/// A JVM that runs one case after another, each with a new class loader.
struct SharedJvm {
    jvm: Jvm,
    /// The folder of its JDK. It may run only classes that were built for that JDK.
    jdk_home: PathBuf,
    heap_bytes: u64,
    /// The key of the classes that it has.
    loaded: Option<Digest>,
    /// No reset is complete, so a JVM that has run a hidden case may run no public one.
    has_run_hidden_case: bool,
}

impl SharedJvm {
    fn can_run(&self, tools: &JdkTools, request: &Request, secrecy: Secrecy) -> bool {
        self.jdk_home == tools.jdk.home
            && self.heap_bytes == request.limits.memory_bytes
            && (secrecy == Secrecy::Hidden || !self.has_run_hidden_case)
    }
}

impl CaseRunner<'_> {
    /// Starts a shared JVM and returns at once, so that it boots while the compiler works.
    fn warm_up(&mut self, tools: &JdkTools, limits: &Limits) {
        if self.shared.is_none() && !self.machine.process_per_case {
            // If the JVM cannot start, the first case will try again and say why.
            self.shared = self.start_shared_jvm(tools, limits.memory_bytes).ok();
        }
    }

    fn run(
        &mut self,
        tools: &JdkTools,
        classes: &CompiledClasses,
        request: &Request,
        secrecy: Secrecy,
    ) -> Result<Observation, Fault> {
        let draws = matches!(request.action, Action::Draw { .. });
        if draws {
            return self.run_in_own_jvm(tools, classes, request, Destination::OwnJvmWithDesktop);
        }
        if classes.reaches_a_window {
            return self.run_with_unseen_window(tools, classes, request);
        }
        if let Some(load_message) = &classes.load_message
            && !self.machine.process_per_case
            && has_little_data(request)
            && let Some(observation) =
                self.run_in_shared_jvm(tools, classes.key, load_message, request, secrecy)?
        {
            return Ok(observation);
        }
        self.run_in_own_jvm(tools, classes, request, Destination::OwnJvm)
    }

    /// Runs a `run` or `call` case of a program that may open a window. What the stand-ins for a
    /// desktop cost, or cannot do, must not count against the student.
    fn run_with_unseen_window(
        &self,
        tools: &JdkTools,
        classes: &CompiledClasses,
        request: &Request,
    ) -> Result<Observation, Fault> {
        let mut request = request.clone();
        request.limits.cpu += WINDOWS.start_up_cpu;
        let observation =
            self.run_in_own_jvm(tools, classes, &request, Destination::OwnJvmWithDesktop)?;
        match &observation.ending {
            // The exception's message is left out, since it could quote a hidden case.
            Ending::Threw(thrown) if (WINDOWS.needs_a_screen)(thrown) => Err(Fault(format!(
                "the program needs a real screen ({}), so a person must run it",
                thrown.name
            ))),
            _ => Ok(observation),
        }
    }

    fn start_shared_jvm(&self, tools: &JdkTools, heap_bytes: u64) -> Result<SharedJvm, Fault> {
        let runtime = tools.runtime(self.machine)?;
        let launch = runtime.launch(
            Role::SharedCases,
            heap_bytes,
            &[],
            &["grader.Host".to_owned()],
        );
        Ok(SharedJvm {
            jvm: Jvm::start_service(&self.machine.sandbox, &launch)?,
            jdk_home: tools.jdk.home.clone(),
            heap_bytes,
            loaded: None,
            has_run_hidden_case: false,
        })
    }

    /// Returns `None` if the JVM failed in a way that may come from its being shared.
    fn run_in_shared_jvm(
        &mut self,
        tools: &JdkTools,
        classes_key: Digest,
        load_message: &[u8],
        request: &Request,
        secrecy: Secrecy,
    ) -> Result<Option<Observation>, Fault> {
        let usable = self
            .shared
            .take()
            .filter(|shared| shared.can_run(tools, request, secrecy));
        let mut shared = match usable {
            Some(shared) => shared,
            None => self.start_shared_jvm(tools, request.limits.memory_bytes)?,
        };
        shared.has_run_hidden_case |= secrecy == Secrecy::Hidden;
        let jvm = &mut shared.jvm;
        jvm.wait_until_ready()?;
        if shared.loaded != Some(classes_key) {
            jvm.process.send(load_message.to_vec());
            shared.loaded = Some(classes_key);
        }
        working_folder::place_inputs(jvm.process.folder(), request)
            .or_fault("place the input files")?;
        jvm.process.send(protocol::shared_case(request));
        jvm.process.watch(request.limits);
        let Some(finished) = observe(jvm, request, JvmUse::Shared)? else {
            return Ok(None);
        };
        if finished.is_jvm_reusable && jvm.process.folder().clear().is_ok() {
            self.shared = Some(shared);
        }
        Ok(Some(finished.observation))
    }

    /// Runs a course's tests in a fresh process.
    fn run_tests(
        &self,
        tools: &JdkTools,
        classes: &CompiledClasses,
        request: &Request,
        (program, record, jars): (&Program, &SuiteRecord, &[Blob]),
    ) -> Result<Observation, Fault> {
        let runtime = tools.runtime(self.machine)?;
        // Maven and Gradle switch assertions on for tests.
        let start = [
            "-ea".to_owned(),
            runtime.agent_option(),
            "grader.SingleCase".to_owned(),
        ];
        let jar_names = Vec::from_iter(
            (0..jars.len()).map(|index| format!("{}{index}.jar", junit::OWN_FOLDER)),
        );
        let mut class_path = class_path_of(classes, &jar_names);
        class_path.insert(0, format!("{CODE}/{}", junit::OWN_FOLDER));
        class_path.push(TEST_RESOURCE_FOLDER.to_owned());
        let has_desktop = classes.reaches_a_window;
        let destination = if has_desktop {
            Destination::OwnJvmWithDesktop
        } else {
            Destination::OwnJvm
        };
        let fill_folder = |folder: &Folder| {
            for (path, code) in program
                .artifacts
                .iter()
                .filter(|(path, _)| path.starts_with(junit::OWN_FOLDER))
            {
                folder.place_code(path, code)?;
            }
            for (name, jar) in jar_names.iter().zip(jars) {
                folder.place_code(name, jar)?;
            }
            place_classes(folder, classes, destination)?;
            working_folder::place_inputs(folder, request)
        };
        let launch = runtime.launch(
            Role::SingleCase,
            request.limits.memory_bytes,
            &class_path,
            &start,
        );
        let marker = Marker::random()?;
        let mut jvm = Jvm::start(&self.machine.sandbox, &launch, marker, &fill_folder)?;
        jvm.process.send(protocol::run_tests(
            marker,
            &classes.names(),
            has_desktop,
            &record.frameworks(),
            &record.test_classes,
            request,
        ));
        jvm.process.close_input();
        jvm.wait_until_ready()?;
        junit::observe(&mut jvm, request)
    }

    /// Runs the case in a fresh process. This path defines what the shared JVM must agree with.
    fn run_in_own_jvm(
        &self,
        tools: &JdkTools,
        classes: &CompiledClasses,
        request: &Request,
        destination: Destination,
    ) -> Result<Observation, Fault> {
        let runtime = tools.runtime(self.machine)?;
        let mut start = vec![format!("{}={CODE}/request", runtime.agent_option())];
        match &request.action {
            Action::Run { entry, args }
            | Action::Draw {
                entry: Some(entry),
                args,
                ..
            } => {
                ensure_launcher_keeps(args, request)?;
                start.push(entry.clone());
                start.extend_from_slice(args);
            }
            Action::Call { .. } | Action::Draw { .. } | Action::Tests { .. } => {
                start.push("grader.SingleCase".to_owned())
            }
        }
        let has_desktop = destination == Destination::OwnJvmWithDesktop;
        let role = if has_desktop {
            Role::Drawing
        } else {
            Role::SingleCase
        };
        let class_path = class_path_of(classes, &[]);
        let launch = runtime.launch(role, request.limits.memory_bytes, &class_path, &start);

        let marker = Marker::random()?;
        let fill_folder = |folder: &Folder| {
            folder.place_code(
                "request",
                &protocol::single_case(marker, &classes.names(), has_desktop, request),
            )?;
            place_classes(folder, classes, destination)?;
            working_folder::place_inputs(folder, request)
        };
        let mut jvm = Jvm::start(&self.machine.sandbox, &launch, marker, &fill_folder)?;
        jvm.process.send(request.stdin.to_vec());
        jvm.process.close_input();
        jvm.wait_until_ready()?;
        jvm.process.watch(request.limits);
        match observe(&mut jvm, request, JvmUse::OneCase)? {
            Some(finished) => Ok(finished.observation),
            None => Err(jvm.failure("the JVM's report could not be read", None)),
        }
    }
}

/// On Windows, `java` turns the letters that the machine's code page lacks into question marks, and
/// an argument with `*` or `?` into the names of the files that it matches.
fn ensure_launcher_keeps(args: &[String], request: &Request) -> Result<(), Fault> {
    let has_files = !request.files.is_empty() || !request.own_data.is_empty();
    let may_change =
        |argument: &String| !argument.is_ascii() || has_files && argument.contains(['*', '?']);
    if cfg!(windows) && args.iter().any(may_change) {
        let problem = "a case has an argument that Java on Windows may garble. Check it on Linux, \
                       macOS or WSL";
        return Err(Fault(problem.to_owned()));
    }
    Ok(())
}

/// Returns the class path of a JVM of one's own. `more_jars` are paths below the code folder.
fn class_path_of(classes: &CompiledClasses, more_jars: &[String]) -> Vec<String> {
    let jars = classes
        .libraries
        .jars
        .iter()
        .map(|(name, _)| name)
        .chain(more_jars);
    let mut class_path = vec![format!("{CODE}/classes")];
    class_path.extend(jars.map(|name| format!("{CODE}/{name}")));
    class_path.extend(RESOURCE_FOLDERS.map(str::to_owned));
    class_path
}

fn place_classes(
    folder: &Folder,
    classes: &CompiledClasses,
    destination: Destination,
) -> io::Result<()> {
    for (path, code) in classes.files(destination) {
        folder.place_code(&format!("classes/{path}"), &code)?;
    }
    for (name, jar) in &classes.libraries.jars {
        let content = jar
            .rewritten(destination)
            .map_err(|fault| io::Error::other(fault.0))?;
        folder.place_code(name, content)?;
    }
    Ok(())
}

/// In a shared JVM, a case's files use up some of the disk space that the program is allowed.
fn has_little_data(request: &Request) -> bool {
    let all = [&request.files, &request.own_data.in_working_folder];
    all.iter().all(|files| {
        files.len() as u64 <= DISK_ENTRIES / 10 && blob::total_bytes(files) <= DISK_BYTES / 10
    })
}
