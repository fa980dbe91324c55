//! The warm compilers that all the submissions of a run share. No student's code runs in them.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::Runtime;
use super::jvm::{Jvm, JvmEnd, JvmEvent};

use super::protocol::{self, Record};
use super::runtime::Role;
use crate::languages::java::release;
use crate::languages::toolchain::{BuildJob, Machine};
use crate::model::build::Build;
use crate::support::blob::Blob;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::Limit;
use crate::support::parallel;

/// How long a worker waits for a busy compiler before it starts another. A compile takes a small
/// part of a submission's time and a new compiler is slow until warm, so sharing pays, but source
/// that hangs one must not hold up the class.
const MAX_WAIT: Duration = Duration::from_millis(1500);

/// How many workers share a compiler, as long as none has to wait too long.
const WORKERS_PER_COMPILER: usize = 3;

#[derive(Default)]
pub struct CompilerPool {
    state: Mutex<PoolState>,
    /// This is notified whenever a lease ends.
    returned: Condvar,
}

#[derive(Default)]
struct PoolState {
    idle: Vec<Jvm>,
    busy: usize,
}

impl CompilerPool {
    pub fn compile(
        &self,
        machine: &Machine,
        runtime: &Runtime,
        jars: &[Blob],
        job: &BuildJob<'_>,
    ) -> Result<Build, Fault> {
        let mut lease = self.lease(machine.jobs);
        let mut jvm = match lease.jvm.take() {
            Some(jvm) => jvm,
            None => {
                let main = ["grader.Compiler".to_owned()];
                let launch = runtime.launch(Role::Compiler, job.limits.memory_bytes, &[], &main);
                Jvm::start_service(&machine.sandbox, &launch)?
            }
        };
        jvm.wait_until_ready()?;
        let settings = &job.language.settings;
        let class_path = place_jars(&jvm, jars)?;
        jvm.process.watch(job.limits);
        jvm.process.send(protocol::compile(
            release(settings),
            &settings.flags,
            &class_path,
            &job.sources,
        ));
        loop {
            match jvm.next_event()? {
                JvmEvent::Record(Record::Output(_)) => {}
                JvmEvent::Record(Record::Compiled(build)) => {
                    lease.jvm = Some(jvm);
                    return Ok(build);
                }
                JvmEvent::Record(Record::Fault(cause)) => {
                    return Err(Fault(format!("the compiler crashed: {cause}")));
                }
                JvmEvent::Ended(JvmEnd::Stopped(Limit::Cpu)) => {
                    return Ok(Build::Stopped(Limit::Cpu));
                }
                other => return Err(jvm.failure("the compiler crashed", other.end())),
            }
        }
    }

    fn lease(&self, jobs: usize) -> Lease<'_> {
        let usual_count = jobs.min(parallel::cores()).div_ceil(WORKERS_PER_COMPILER);
        let all_are_busy =
            |state: &mut PoolState| state.idle.is_empty() && state.busy >= usual_count;
        let mut state = self.state.lock();
        self.returned
            .wait_while_for(&mut state, all_are_busy, MAX_WAIT);
        state.busy += 1;
        Lease {
            pool: self,
            jvm: state.idle.pop(),
        }
    }
}

/// Puts the jars in the compiler's folder, named after their content, and returns those names.
fn place_jars(jvm: &Jvm, jars: &[Blob]) -> Result<Vec<String>, Fault> {
    let folder = jvm.process.folder();
    let mut names = Vec::new();
    for jar in jars {
        let name = format!("{}.jar", jar.digest().short());
        if !folder.names().contains(&name) {
            folder
                .place(&name, jar)
                .or_fault("give the compiler a library")?;
        }
        names.push(name);
    }
    Ok(names)
}

/// A turn at a compiler. One that hung or crashed is not put back, so the next turn starts another.
struct Lease<'a> {
    pool: &'a CompilerPool,
    jvm: Option<Jvm>,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.state.lock();
        state.busy -= 1;
        state.idle.extend(self.jvm.take());
        self.pool.returned.notify_one();
    }
}
