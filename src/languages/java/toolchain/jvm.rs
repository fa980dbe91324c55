//! One sandboxed JVM that speaks the host's protocol.

use std::time::Duration;

use super::protocol::{Marker, Record, RecordReader};
use crate::sandbox::{Exit, FillFolder, Launch, Process, ProcessEvent, Sandbox};
use crate::support::error::Fault;
use crate::support::limits::{Limit, Limits};
use crate::support::text;

const START_UP_CPU: Duration = Duration::from_secs(30);
const MAX_DIAGNOSTIC_BYTES: usize = 2048;

pub struct Jvm {
    pub process: Process,
    reader: RecordReader,
    is_ready: bool,
    /// The start of what the JVM itself printed, where it says why it failed.
    diagnostics: Vec<u8>,
    end: Option<JvmEnd>,
}

pub enum JvmEvent {
    Record(Record),
    /// The process has ended, and all its records have been read.
    Ended(JvmEnd),
}

#[derive(Clone, Copy)]
pub enum JvmEnd {
    Exited(Exit),
    Stopped(Limit),
}

impl JvmEvent {
    pub fn end(&self) -> Option<JvmEnd> {
        match self {
            Self::Record(_) => None,
            Self::Ended(end) => Some(*end),
        }
    }
}

impl Jvm {
    /// Starts a JVM and returns at once. [`Self::wait_until_ready`] waits for it to boot.
    pub fn start(
        sandbox: &Sandbox,
        launch: &Launch,
        marker: Marker,
        fill_folder: FillFolder<'_>,
    ) -> Result<Self, Fault> {
        Ok(Self {
            process: sandbox.start(launch, fill_folder)?,
            reader: RecordReader::new(marker),
            is_ready: false,
            diagnostics: Vec::new(),
            end: None,
        })
    }

    /// Starts a JVM that takes its marker, and then its work, on stdin.
    pub fn start_service(sandbox: &Sandbox, launch: &Launch) -> Result<Self, Fault> {
        let marker = Marker::random()?;
        let jvm = Self::start(sandbox, launch, marker, &|_| Ok(()))?;
        jvm.process.send(marker.bytes().to_vec());
        Ok(jvm)
    }

    /// No code of the student's has run before this, so any failure is ours or the machine's.
    pub fn wait_until_ready(&mut self) -> Result<(), Fault> {
        if !self.is_ready {
            self.process.watch(Limits::for_tools(START_UP_CPU));
        }
        while !self.is_ready {
            match self.next_event()? {
                JvmEvent::Record(Record::Ready) => self.is_ready = true,
                JvmEvent::Record(Record::Output(bytes)) => self.add_diagnostics(&bytes),
                other => return Err(self.failure("the JVM could not start", other.end())),
            }
        }
        Ok(())
    }

    pub fn next_event(&mut self) -> Result<JvmEvent, Fault> {
        loop {
            if let Some(record) = self.reader.next_record() {
                return Ok(JvmEvent::Record(record));
            }
            if let Some(end) = self.end {
                let rest = self.reader.rest();
                if rest.is_empty() {
                    return Ok(JvmEvent::Ended(end));
                }
                return Ok(JvmEvent::Record(Record::Output(rest)));
            }
            match self.process.next_event()? {
                ProcessEvent::Stdout(bytes) => self.reader.feed(&bytes),
                ProcessEvent::Stderr(bytes) => self.add_diagnostics(&bytes),
                ProcessEvent::Exited(exit) => self.end = Some(JvmEnd::Exited(exit)),
                ProcessEvent::Stopped(limit) => self.end = Some(JvmEnd::Stopped(limit)),
            }
        }
    }

    /// Returns a fault that says `what` went wrong, how the JVM ended and what it printed.
    pub fn failure(&self, what: &str, end: Option<JvmEnd>) -> Fault {
        let how = match end {
            Some(JvmEnd::Exited(Exit::Code(status))) => format!(" (exit status {status})"),
            Some(JvmEnd::Exited(Exit::Signal(signal))) => format!(" (signal {signal})"),
            Some(JvmEnd::Stopped(limit)) => format!(" (stopped at a limit: {limit:?})"),
            None => String::new(),
        };
        let printed = text::excerpt(text::from_output(&self.diagnostics).trim(), 4);
        if printed.is_empty() {
            Fault(format!("{what}{how}"))
        } else {
            Fault(format!("{what}{how}: {}", printed.replace('\n', "; ")))
        }
    }

    fn add_diagnostics(&mut self, bytes: &[u8]) {
        let room = MAX_DIAGNOSTIC_BYTES.saturating_sub(self.diagnostics.len());
        self.diagnostics.extend(bytes.iter().take(room));
    }
}
