//! Runs one submission's cases: in a JVM that they share where that gives the same results, and
//! otherwise in a process each.

use super::jvm::{End, Jvm};
use super::protocol::{self, Marker, Record};
use super::runtime::Role;
use super::{Program, Runtime};
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::sandbox::{CODE, Folder, Sandbox};
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::Limit;

/// Belongs to one submission: its JVM never sees another's code.
#[derive(Default)]
pub struct Runner {
    shared: Option<Shared>,
}

struct Shared {
    jvm: Jvm,
    heap_bytes: u64,
    loaded: Option<Digest>,
    /// No reset is complete, so a JVM that has seen a hidden case may run no public one.
    saw_hidden: bool,
}

impl Runner {
    /// Starts the shared JVM ahead of need, so that it boots while the compiler works.
    pub fn warm_up(
        &mut self,
        (sandbox, runtime): (&Sandbox, &Runtime),
        heap_bytes: u64,
    ) -> Result<(), Fault> {
        if self.shared.is_none() {
            let jvm = Jvm::start_service(
                sandbox,
                &runtime.launch(Role::Host, heap_bytes, &[], &["grader.Host".to_owned()]),
            )?;
            self.shared = Some(Shared {
                jvm,
                heap_bytes,
                loaded: None,
                saw_hidden: false,
            });
        }
        Ok(())
    }

    pub fn run(
        &mut self,
        tools: (&Sandbox, &Runtime),
        program: &Program,
        request: &Request,
        hidden: bool,
    ) -> Result<Observation, Fault> {
        let load = program
            .shared_load
            .as_ref()
            .filter(|_| !matches!(request.action, Action::Draw { .. }));
        let Some(load) = load else {
            return Self::run_alone(tools, program, request);
        };
        self.shared.take_if(|shared| {
            shared.heap_bytes != request.limits.memory_bytes || shared.saw_hidden && !hidden
        });
        self.warm_up(tools, request.limits.memory_bytes)?;
        let mut shared = self
            .shared
            .take()
            .ok_or_else(|| Fault("the JVM is gone".to_owned()))?;
        shared.saw_hidden |= hidden;
        shared.jvm.wait_until_ready()?;
        if shared.loaded.replace(program.id) != Some(program.id) {
            shared.jvm.process.send(load.clone());
        }
        shared
            .jvm
            .process
            .folder()
            .furnish(request)
            .or_fault("place the input files")?;
        shared.jvm.process.send(protocol::host_case(request));
        match observe(&mut shared.jvm, request, true)? {
            Seen::Reusable(observation) if shared.jvm.process.folder().clear().is_ok() => {
                self.shared = Some(shared);
                Ok(observation)
            }
            Seen::Reusable(observation) | Seen::Last(observation) => Ok(observation),
            Seen::Unclear => Self::run_alone(tools, program, request),
        }
    }

    /// The plain path, which defines the truth: a fresh process for the case.
    pub fn run_alone(
        (sandbox, runtime): (&Sandbox, &Runtime),
        program: &Program,
        request: &Request,
    ) -> Result<Observation, Fault> {
        let mut rest = vec![format!("-javaagent:{}={CODE}/request", runtime.jar())];
        match &request.action {
            Action::Run { entry, args } => rest.extend(std::iter::once(entry).chain(args).cloned()),
            Action::Draw {
                entry: Some(entry), ..
            } => rest.push(entry.clone()),
            Action::Call { .. } | Action::Draw { .. } => rest.push("grader.Plain".to_owned()),
        }
        let draws = matches!(request.action, Action::Draw { .. });
        let class_path: Vec<String> = std::iter::once(format!("{CODE}/classes"))
            .chain(program.jars.keys().map(|jar| format!("{CODE}/{jar}")))
            .collect();
        let marker = Marker::random();
        let furnish = |folder: &Folder| {
            folder.place_code(
                "request",
                &protocol::plain_case(marker, &program.class_names(), request),
            )?;
            program.files(draws).try_for_each(|(path, code)| {
                folder.place_code(&format!("classes/{path}"), &code)
            })?;
            program
                .jars
                .iter()
                .try_for_each(|(name, jar)| folder.place_code(name, jar))?;
            folder.furnish(request)
        };
        let mut jvm = Jvm::start(
            sandbox,
            &runtime.launch(
                if draws { Role::Drawing } else { Role::Plain },
                request.limits.memory_bytes,
                &class_path,
                &rest,
            ),
            marker,
            &furnish,
        )?;
        jvm.process.send(request.stdin.clone().into_bytes());
        jvm.process.close_input();
        jvm.wait_until_ready()?;
        match observe(&mut jvm, request, false)? {
            Seen::Reusable(observation) | Seen::Last(observation) => Ok(observation),
            Seen::Unclear => Err(jvm.failure("the JVM's report could not be read", None)),
        }
    }
}

enum Seen {
    Reusable(Observation),
    /// The JVM is dead.
    Last(Observation),
    /// The shared JVM failed in a way that may be its own fault.
    Unclear,
}

fn observe(jvm: &mut Jvm, request: &Request, shared: bool) -> Result<Seen, Fault> {
    jvm.process.watch(request.limits);
    let mut seen = Observation::new(Ending::Exited(0));
    let (mut reported, mut reusable) = (None, false);
    seen.ending = loop {
        match jvm.next_record()? {
            Ok(Record::Output(bytes)) => {
                if !seen.add_output(&bytes, &request.limits) {
                    break Ending::Stopped(Limit::Output);
                }
            }
            Ok(Record::Typed) if seen.typed_at.len() <= request.stdin.len() => {
                seen.typed_at.push(seen.stdout.len())
            }
            Ok(Record::Statement) if seen.statements_at.len() < 1 << 16 => {
                seen.statements_at.push(seen.stdout.len())
            }
            Ok(Record::Picture(picture)) if matches!(&request.action, Action::Draw { sizes, .. } if seen.pictures.len() <= sizes.len()) => {
                seen.pictures.push(picture)
            }
            Ok(Record::Stderr(bytes)) => seen.add_stderr(&bytes),
            Ok(Record::Ended(ending)) => reported = reported.or(Some(ending)),
            Ok(Record::Done { reusable: fit }) if shared => {
                let Some(ending) = reported else {
                    return Ok(Seen::Unclear);
                };
                reusable = fit
                    && !matches!(&ending, Ending::Threw(thrown) if thrown.is("VirtualMachineError"));
                break ending;
            }
            Err(End::Stopped(limit)) => break Ending::Stopped(limit),
            Ok(Record::Fault(cause)) if !shared => {
                return Err(Fault(format!("the Java host failed: {cause}")));
            }
            Err(End::Exited(exit)) if !shared => break reported.unwrap_or(exit.into()),
            _ => return Ok(Seen::Unclear),
        }
    };
    if !reusable {
        jvm.process.kill();
    }
    jvm.process.folder().gather(request, &mut seen)?;
    Ok(if reusable {
        Seen::Reusable(seen)
    } else {
        Seen::Last(seen)
    })
}
