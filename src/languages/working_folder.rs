//! What every toolchain does around a run: it puts the request's files in the working folder, and
//! records what the program left there.

use std::io::{self, ErrorKind};

use crate::model::observation::{Ending, Observation, Request};
use crate::sandbox::Folder;
use crate::support::error::Fault;

const MAX_OTHER_FILES_LISTED: usize = 8;

/// The course's files are placed first, so that the student's own cannot take their places.
pub fn place_inputs(folder: &Folder, request: &Request) -> io::Result<()> {
    for (path, content) in &request.files {
        folder.place(path, content)?;
    }
    for (path, content) in &request.own_data.in_working_folder {
        unless_name_is_unusable(folder.place(path, content))?;
    }
    Ok(())
}

/// Forgives a failure to place a file whose name is taken, or that this machine cannot hold.
pub fn unless_name_is_unusable(outcome: io::Result<()>) -> io::Result<()> {
    match outcome.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::InvalidFilename) => {
            Ok(())
        }
        _ => outcome,
    }
}

/// Adds the output file to `observation`. It is a fault if a full disk may have spoiled the run.
pub fn collect_outputs(
    folder: &Folder,
    request: &Request,
    observation: &mut Observation,
) -> Result<(), Fault> {
    if let Some(wanted) = &request.output_file {
        observation.output_file = folder.collect_by_exact_name(wanted, request.limits.output_bytes);
        let own_paths = request.own_data.in_working_folder.keys();
        let placed: Vec<&str> = own_paths
            .chain(request.files.keys())
            .filter_map(|path| path.split('/').next())
            .collect();
        let mut others = folder.names();
        others.retain(|name| name != wanted && !placed.contains(&name.as_str()));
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
