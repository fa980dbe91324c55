//! One sandboxed JVM that speaks the host's protocol.

use std::time::Duration;

use super::protocol::{Marker, Reader, Record};
use crate::sandbox::{Event, Exit, Furnish, Launch, Process, Sandbox};
use crate::support::error::Fault;
use crate::support::limits::{Limit, Limits};
use crate::support::text;

pub struct Jvm {
    pub process: Process,
    reader: Reader,
    ready: bool,
    /// The start of the real stderr, where the JVM says why it failed.
    complaints: Vec<u8>,
    end: Option<End>,
}

#[derive(Clone, Copy)]
pub enum End {
    Exited(Exit),
    Stopped(Limit),
}

impl Jvm {
    /// Returns at once; [`Self::wait_until_ready`] sees the start through.
    pub fn start(
        sandbox: &Sandbox,
        launch: &Launch,
        marker: Marker,
        furnish: Furnish<'_>,
    ) -> Result<Self, Fault> {
        let process = sandbox.start(launch, furnish)?;
        Ok(Self {
            process,
            reader: Reader::new(marker),
            ready: false,
            complaints: Vec::new(),
            end: None,
        })
    }

    /// Starts a JVM that takes its marker, and then its work, on stdin.
    pub fn start_service(sandbox: &Sandbox, launch: &Launch) -> Result<Self, Fault> {
        let marker = Marker::random();
        let jvm = Self::start(sandbox, launch, marker, &|_| Ok(()))?;
        jvm.process.send(marker.bytes().to_vec());
        Ok(jvm)
    }

    /// No code of the student's has run before this, so any failure is ours or the machine's.
    pub fn wait_until_ready(&mut self) -> Result<(), Fault> {
        if !self.ready {
            self.process
                .watch(Limits::for_tools(Duration::from_secs(30)));
        }
        while !self.ready {
            match self.next_record()? {
                Ok(Record::Ready) => self.ready = true,
                Ok(Record::Output(said)) => self.note(&said),
                Ok(_) => return Err(self.failure("the JVM could not start", None)),
                Err(end) => return Err(self.failure("the JVM could not start", Some(end))),
            }
        }
        Ok(())
    }

    /// The next record, or how the process ended.
    pub fn next_record(&mut self) -> Result<Result<Record, End>, Fault> {
        loop {
            if let Some(record) = self.reader.next_record() {
                return Ok(Ok(record));
            } else if let Some(end) = self.end {
                let rest = self.reader.rest();
                return Ok(if rest.is_empty() {
                    Err(end)
                } else {
                    Ok(Record::Output(rest))
                });
            }
            match self.process.next_event()? {
                Event::Stdout(bytes) => self.reader.feed(&bytes),
                Event::Stderr(bytes) => self.note(&bytes),
                Event::Exited(exit) => self.end = Some(End::Exited(exit)),
                Event::Stopped(limit) => self.end = Some(End::Stopped(limit)),
            }
        }
    }

    pub fn failure(&self, what: &str, end: Option<End>) -> Fault {
        let how = match end {
            Some(End::Exited(Exit::Code(status))) => format!(" (exit status {status})"),
            Some(End::Exited(Exit::Signal(signal))) => format!(" (signal {signal})"),
            Some(End::Stopped(limit)) => format!(" (stopped at a limit: {limit:?})"),
            None => String::new(),
        };
        let said = text::excerpt(text::from_output(&self.complaints).trim(), 4).replace('\n', "; ");
        Fault(if said.is_empty() {
            format!("{what}{how}")
        } else {
            format!("{what}{how}: {said}")
        })
    }

    fn note(&mut self, said: &[u8]) {
        self.complaints.extend(
            said.iter()
                .take(2048_usize.saturating_sub(self.complaints.len())),
        );
    }
}
