//! Turns the records that a JVM sends during one case into an observation.

use super::jvm::{Jvm, JvmEnd, JvmEvent};
use super::protocol::Record;
use crate::languages::working_folder;
use crate::model::observation::{Action, Ending, Observation, Request};
use crate::support::error::Fault;
use crate::support::limits::Limit;

/// A program can forge records, so no more of these are kept than any script could need.
const MAX_STATEMENT_RECORDS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JvmUse {
    Shared,
    OneCase,
}

pub struct FinishedCase {
    pub observation: Observation,
    /// If this is false, the JVM has been killed.
    pub is_jvm_reusable: bool,
}

/// Reads the JVM's records until the case ends. Returns `None` if they make no sense.
pub fn observe(
    jvm: &mut Jvm,
    request: &Request,
    jvm_use: JvmUse,
) -> Result<Option<FinishedCase>, Fault> {
    let is_shared = jvm_use == JvmUse::Shared;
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
