//! Builds and runs one submission. Its cases share a JVM where that gives the same results, and
//! otherwise each gets a process of its own.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use super::JavaToolchain;
use super::classes::CompiledClasses;
use super::jvm::{Jvm, JvmEnd, JvmEvent};
use super::protocol::{self, Marker, Record};
use super::runtime::Role;
use super::tools::JdkTools;
use crate::languages::toolchain::{Batch, BuildJob, Machine, Secrecy, Worker};
use crate::languages::working_folder;
use crate::model::build::Build;
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::sandbox::{CODE, Folder};
use crate::support::blob;
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES, Limit, Limits};

/// A program can forge records, so no more of these are kept than any script could need.
const MAX_STATEMENT_RECORDS: usize = 1 << 16;

/// The folders that end the class path of a JVM that runs one case, so that `getResource` finds the
/// data files in the working folder.
const RESOURCE_FOLDERS: [&str; 3] = [".", "resources", "res"];

pub struct JavaWorker<'a> {
    toolchain: &'a JavaToolchain,
    /// The limits to start a shared JVM with at the next build, when its JDK will be known.
    warm_up_limits: Option<Limits>,
    /// The classes of each program that has been run, by the program's key.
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
        tools
            .compilers
            .compile(machine, tools.runtime(machine)?, job)
    }

    fn run(&mut self, batch: &Batch<'_>, observations: &mut Vec<Observation>) -> Result<(), Fault> {
        let tools = self.toolchain.tools_for(&batch.program.language)?;
        let classes = match self.classes.entry(batch.program.key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(CompiledClasses::new(batch.program)?),
        };
        batch.run_one_by_one(observations, |request| {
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
    /// The key of the program whose classes it has.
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
        if let Some(load_message) = &classes.load_message
            && !self.machine.process_per_case
            && !draws
            && has_little_data(request)
            && let Some(observation) =
                self.run_in_shared_jvm(tools, classes.key, load_message, request, secrecy)?
        {
            return Ok(observation);
        }
        self.run_in_own_jvm(tools, classes, request)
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
        program_key: Digest,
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
        if shared.loaded != Some(program_key) {
            jvm.process.send(load_message.to_vec());
            shared.loaded = Some(program_key);
        }
        working_folder::place_inputs(jvm.process.folder(), request)
            .or_fault("place the input files")?;
        jvm.process.send(protocol::shared_case(request));
        let Some(finished) = observe(jvm, request, JvmUse::Shared)? else {
            return Ok(None);
        };
        if finished.is_jvm_reusable && jvm.process.folder().clear().is_ok() {
            self.shared = Some(shared);
        }
        Ok(Some(finished.observation))
    }

    /// Runs the case in a fresh process. This path defines what the shared JVM must agree with.
    fn run_in_own_jvm(
        &self,
        tools: &JdkTools,
        classes: &CompiledClasses,
        request: &Request,
    ) -> Result<Observation, Fault> {
        let runtime = tools.runtime(self.machine)?;
        let mut start = vec![format!("-javaagent:{}={CODE}/request", runtime.jar())];
        match &request.action {
            Action::Run { entry, args }
            | Action::Draw {
                entry: Some(entry),
                args,
                ..
            } => {
                start.push(entry.clone());
                start.extend_from_slice(args);
            }
            Action::Call { .. } | Action::Draw { .. } => start.push("grader.SingleCase".to_owned()),
        }
        let draws = matches!(request.action, Action::Draw { .. });
        let role = if draws {
            Role::Drawing
        } else {
            Role::SingleCase
        };
        let mut class_path = vec![format!("{CODE}/classes")];
        class_path.extend(classes.jars().keys().map(|jar| format!("{CODE}/{jar}")));
        class_path.extend(RESOURCE_FOLDERS.map(str::to_owned));
        let launch = runtime.launch(role, request.limits.memory_bytes, &class_path, &start);

        let marker = Marker::random()?;
        let fill_folder = |folder: &Folder| {
            folder.place_code(
                "request",
                &protocol::single_case(marker, &classes.names(), request),
            )?;
            for (path, code) in classes.files(draws) {
                folder.place_code(&format!("classes/{path}"), &code)?;
            }
            for (name, jar) in classes.jars() {
                folder.place_code(name, jar)?;
            }
            working_folder::place_inputs(folder, request)
        };
        let mut jvm = Jvm::start(&self.machine.sandbox, &launch, marker, &fill_folder)?;
        jvm.process.send(request.stdin.to_vec());
        jvm.process.close_input();
        jvm.wait_until_ready()?;
        match observe(&mut jvm, request, JvmUse::OneCase)? {
            Some(finished) => Ok(finished.observation),
            None => Err(jvm.failure("the JVM's report could not be read", None)),
        }
    }
}

/// In a shared JVM, a case's files use up some of the disk space that the program is allowed.
fn has_little_data(request: &Request) -> bool {
    let all = [&request.files, &request.own_data.in_working_folder];
    all.iter().all(|files| {
        files.len() as u64 <= DISK_ENTRIES / 10 && blob::total_bytes(files) <= DISK_BYTES / 10
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum JvmUse {
    Shared,
    OneCase,
}

struct FinishedCase {
    observation: Observation,
    /// If this is false, the JVM has been killed.
    is_jvm_reusable: bool,
}

/// Reads the JVM's records until the case ends. Returns `None` if they make no sense.
fn observe(
    jvm: &mut Jvm,
    request: &Request,
    jvm_use: JvmUse,
) -> Result<Option<FinishedCase>, Fault> {
    let is_shared = jvm_use == JvmUse::Shared;
    jvm.process.watch(request.limits);
    let mut observation = Observation::new(Ending::Exited(0));
    let mut reported_ending = None;
    let mut is_jvm_reusable = false;
    observation.ending = loop {
        match jvm.next_event()? {
            JvmEvent::Record(Record::Output(bytes)) => {
                if !observation.add_output(&bytes, &request.limits) {
                    break Ending::Stopped(Limit::Output);
                }
            }
            JvmEvent::Record(Record::Ended(ending)) => {
                reported_ending.get_or_insert(ending);
            }
            JvmEvent::Record(Record::Done { reusable }) if is_shared => {
                let Some(ending) = reported_ending else {
                    return Ok(None);
                };
                let is_damaged =
                    matches!(&ending, Ending::Threw(thrown) if thrown.is("VirtualMachineError"));
                is_jvm_reusable = reusable && !is_damaged;
                break ending;
            }
            JvmEvent::Record(Record::Fault(cause)) if !is_shared => {
                return Err(Fault(format!("the Java host failed: {cause}")));
            }
            JvmEvent::Record(record) => {
                if !add_detail(&mut observation, record, request) {
                    return Ok(None);
                }
            }
            JvmEvent::Ended(JvmEnd::Stopped(limit)) => break Ending::Stopped(limit),
            JvmEvent::Ended(JvmEnd::Exited(_)) if is_shared => return Ok(None),
            JvmEvent::Ended(JvmEnd::Exited(exit)) => break reported_ending.unwrap_or(exit.into()),
        }
    };
    if !is_jvm_reusable {
        jvm.process.kill();
    }
    working_folder::collect_outputs(jvm.process.folder(), request, &mut observation)?;
    Ok(Some(FinishedCase {
        observation,
        is_jvm_reusable,
    }))
}

/// Adds a record that does not end the case. Returns false if the request cannot have caused it.
fn add_detail(observation: &mut Observation, record: Record, request: &Request) -> bool {
    let pictures_wanted = match &request.action {
        Action::Draw { sizes, .. } => 1 + sizes.len(),
        _ => 0,
    };
    let printed_so_far = observation.stdout.len();
    match record {
        Record::Typed if observation.typed_at.len() <= request.stdin.len() => {
            observation.typed_at.push(printed_so_far)
        }
        Record::Statement if observation.statements_at.len() < MAX_STATEMENT_RECORDS => {
            observation.statements_at.push(printed_so_far);
        }
        Record::Picture(picture) if observation.pictures.len() < pictures_wanted => {
            observation.pictures.push(picture)
        }
        Record::Stderr(bytes) => observation.add_stderr(&bytes),
        _ => return false,
    }
    true
}
