//! Exports for a browser: the gradebook comes as an upload, and the files go back as downloads.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::Review;
use crate::marking::gradebook::ExportOptions;
use crate::support::error::{Error, OrFault};
use crate::support::files;
use crate::workflows::export::{self, ExportRequest, Exported};
use crate::workflows::{Listener, SavedResults};

pub struct UploadedFile {
    pub name: String,
    pub content: Vec<u8>,
}

pub struct DownloadRequest {
    pub assignment: String,
    pub gradebook: Option<UploadedFile>,
    pub groups: Option<UploadedFile>,
    pub column: Option<String>,
    pub scale: bool,
}

pub struct Download {
    pub exported: Exported,
    pub gradebook: Option<Vec<u8>>,
    pub feedback_zip: Vec<u8>,
}

impl Review {
    /// Does what `grader export` does, in a folder that is removed again.
    pub fn export(
        &self,
        request: &DownloadRequest,
        listener: &dyn Listener,
    ) -> Result<Download, Error> {
        // The export works from the marks file, so it is right even if this fails.
        let _ = self.update_results_folder(listener);
        let scratch = tempfile::tempdir().or_fault("make a temporary folder")?;
        let [gradebook_folder, groups_folder, out_folder] =
            ["gradebook", "groups", "out"].map(|name| scratch.path().join(name));
        let gradebook = write_upload(request.gradebook.as_ref(), &gradebook_folder)?;
        let groups = write_upload(request.groups.as_ref(), &groups_folder)?;
        let export_request = ExportRequest {
            saved: SavedResults {
                assignment: Some(request.assignment.clone()),
                ..self.saved.clone()
            },
            gradebook: gradebook.as_deref(),
            gradebook_options: ExportOptions {
                column: request.column.as_deref(),
                scale: request.scale,
                groups: groups.as_deref(),
            },
            out_folder: Some(&out_folder),
        };
        let exported = export::export(&export_request, listener)
            .map_err(|error| without_folders(error, [&gradebook_folder, &groups_folder]))?;
        let read = |path: &Path| fs::read(path).or_fault("read the exported file");
        Ok(Download {
            gradebook: exported
                .gradebook
                .as_ref()
                .map(|filled| read(&filled.path))
                .transpose()?,
            feedback_zip: read(&exported.feedback.path)?,
            exported,
        })
    }
}

fn write_upload(upload: Option<&UploadedFile>, folder: &Path) -> Result<Option<PathBuf>, Error> {
    let Some(upload) = upload else {
        return Ok(None);
    };
    let path = folder.join(files::name(Path::new(&upload.name)));
    files::write(&path, &upload.content)?;
    Ok(Some(path))
}

/// The user knows an upload by its name, and not by where it was put.
fn without_folders(error: Error, folders: [&Path; 2]) -> Error {
    let Error::Input { mut problem, help } = error else {
        return error;
    };
    for folder in folders {
        problem = problem.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "");
    }
    Error::input(problem, help)
}
