//! What every toolchain does around a run: it puts the request's files in the working folder, and
//! records what the program left there.

use std::io;

use crate::model::observation::{Ending, Observation, Request};
use crate::sandbox::Folder;
use crate::support::error::Fault;

const MAX_OTHER_FILES_LISTED: usize = 8;

pub fn place_inputs(folder: &Folder, request: &Request) -> io::Result<()> {
    for (name, text) in &request.files {
        folder.place(name, text.as_bytes())?;
    }
    Ok(())
}

/// Adds the output file to `observation`. It is a fault if a full disk may have spoiled the run.
pub fn collect_outputs(
    folder: &Folder,
    request: &Request,
    observation: &mut Observation,
) -> Result<(), Fault> {
    if let Some(wanted) = &request.output_file {
        observation.output_file = folder.collect(wanted, request.limits.output_bytes);
        let mut others = folder.names();
        others.retain(|name| name != wanted && !request.files.contains_key(name));
        others.truncate(MAX_OTHER_FILES_LISTED);
        observation.other_files = others;
    }
    let may_have_written =
        request.output_file.is_some() || matches!(observation.ending, Ending::Threw(_));
    if may_have_written {
        folder.ensure_disk_had_room()?;
    }
    Ok(())
}
