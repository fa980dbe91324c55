//! A process in which the grader's own code drives the student's, and reports in frames of JSON.

use serde::de::DeserializeOwned;

use crate::languages::frames::{FrameReader, Marker, Piece};
use crate::model::observation::Ending;
use crate::sandbox::{Process, ProcessEvent};
use crate::support::error::Fault;

pub struct ReportingProcess {
    pub process: Process,
    reader: FrameReader,
    ending: Option<Ending>,
}

pub enum Report<M> {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Message(M),
    /// The process has ended, and all that it sent has been read.
    Ended(Ending),
}

impl ReportingProcess {
    /// Gives the process its marker on stdin, where the student's code cannot find it later.
    pub fn new(process: Process) -> Result<Self, Fault> {
        let marker = Marker::random()?;
        process.send(marker.bytes().to_vec());
        Ok(Self {
            process,
            reader: FrameReader::new(marker),
            ending: None,
        })
    }

    pub fn next_report<M: DeserializeOwned>(&mut self) -> Result<Report<M>, Fault> {
        let unreadable = || Fault("the report of a run could not be read".to_owned());
        loop {
            match (self.reader.next_piece(), &self.ending) {
                (Some(Piece::Output(bytes)), _) => return Ok(Report::Stdout(bytes)),
                (Some(Piece::Frame { body, .. }), _) => {
                    return serde_json::from_slice(body)
                        .map(Report::Message)
                        .map_err(|_| unreadable());
                }
                (Some(Piece::Garbled), _) => return Err(unreadable()),
                (None, Some(ending)) => return Ok(Report::Ended(ending.clone())),
                (None, None) => {}
            }
            match self.process.next_event()? {
                ProcessEvent::Stdout(bytes) => self.reader.feed(&bytes),
                ProcessEvent::Stderr(bytes) => return Ok(Report::Stderr(bytes)),
                ProcessEvent::Exited(exit) => self.ending = Some(exit.into()),
                ProcessEvent::Stopped(limit) => self.ending = Some(Ending::Stopped(limit)),
            }
        }
    }
}
