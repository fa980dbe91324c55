//! The warm compilers that a run's workers share.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::Runtime;
use super::jvm::{End, Jvm};
use super::protocol::{self, Record};
use super::runtime::Role;
use crate::model::observation::{Artifacts, Build};
use crate::sandbox::Sandbox;
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{Limit, Limits};

/// How long a worker waits for a busy compiler before it starts another. A compile takes a small
/// part of a submission's time and a new compiler is slow until warm, so sharing pays, but source
/// that hangs one must not hold up the class.
const PATIENCE: Duration = Duration::from_millis(1500);

pub struct Compilers {
    pool: Mutex<Pool>,
    returned: Condvar,
    /// How many to start without waiting first.
    usual: usize,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Jvm>,
    busy: usize,
}

impl Compilers {
    pub fn new(jobs: usize) -> Self {
        let cores = crate::support::parallel::cores();
        Self {
            pool: Mutex::default(),
            returned: Condvar::new(),
            usual: jobs.min(cores).div_ceil(3),
        }
    }

    pub fn compile(
        &self,
        (sandbox, runtime): (&Sandbox, &Runtime),
        release: u32,
        files: &BTreeMap<String, String>,
        jars: &Artifacts,
        limits: Limits,
    ) -> Result<Build, Fault> {
        let mut lease = self.lease();
        let mut jvm = match lease.jvm.take() {
            Some(jvm) => jvm,
            None => Jvm::start_service(
                sandbox,
                &runtime.launch(
                    Role::Compiler,
                    limits.memory_bytes,
                    &[],
                    &["grader.Compiler".to_owned()],
                ),
            )?,
        };
        jvm.wait_until_ready()?;
        let mut class_path = Vec::new();
        for jar in jars.values() {
            let name = format!("{}.jar", Digest::of_bytes(jar).short());
            if !jvm.process.folder().names().contains(&name) {
                jvm.process
                    .folder()
                    .place(&name, jar)
                    .or_fault("give the compiler a library")?;
            }
            class_path.push(name);
        }
        jvm.process.watch(limits);
        jvm.process
            .send(protocol::compile(release, &class_path, files));
        loop {
            return match jvm.next_record()? {
                Ok(Record::Output(_)) => continue,
                Ok(Record::Compiled(build)) => {
                    lease.jvm = Some(jvm);
                    Ok(build)
                }
                Err(End::Stopped(Limit::Cpu)) => Ok(Build::Stopped(Limit::Cpu)),
                Ok(Record::Fault(cause)) => Err(Fault(format!("the compiler crashed: {cause}"))),
                other => Err(jvm.failure("the compiler crashed", other.err())),
            };
        }
    }

    fn lease(&self) -> Lease<'_> {
        let pool = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.returned.wait_timeout_while(pool, PATIENCE, |pool| {
            pool.idle.is_empty() && pool.busy >= self.usual
        });
        let mut pool = waited.unwrap_or_else(PoisonError::into_inner).0;
        pool.busy += 1;
        Lease {
            compilers: self,
            jvm: pool.idle.pop(),
        }
    }
}

/// A turn at a compiler. One that hung or crashed is not put back, so the next turn starts another.
struct Lease<'a> {
    compilers: &'a Compilers,
    jvm: Option<Jvm>,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut pool = self
            .compilers
            .pool
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        pool.busy -= 1;
        pool.idle.extend(self.jvm.take());
        self.compilers.returned.notify_one();
    }
}
