//! The jar that `-javaagent` names, so that the host runs before a program's `main`.

use std::path::{Path, PathBuf};

use super::may_be_garbled;
use crate::sandbox::Scratch;
use crate::support::error::Fault;
use crate::support::files;

pub const MANIFEST_PATH: &str = "META-INF/MANIFEST.MF";
pub const MANIFEST: &[u8] = b"Manifest-Version: 1.0\nPremain-Class: grader.SingleCase\n";

/// A jar with only the manifest, which lasts as long as this does.
///
/// On Windows, a JVM turns an agent's path into its long form, and then into the machine's code
/// page. So no short name helps a user whose own name that code page lacks. The folder for all
/// users' data has a plain name, and anyone may add to it.
pub struct StandInAgent {
    pub jar: PathBuf,
    _folder: Scratch,
}

impl StandInAgent {
    /// Returns `None` if the host's own jar in `store` will do, or if no other can be made. That jar
    /// still works wherever the code page can spell its path.
    pub fn if_needed_for(store: &Path) -> Option<Self> {
        may_be_garbled(store).then(Self::make)?.ok()
    }

    fn make() -> Result<Self, Fault> {
        let shared = std::env::var_os("ProgramData").unwrap_or(r"C:\ProgramData".into());
        let folder = Scratch::new_in(Path::new(&shared))?;
        let jar = folder.folder()?.join("agent.jar");
        let content = files::zip_of([(MANIFEST_PATH.to_owned(), MANIFEST.to_vec())])?;
        files::write(&jar, &content)?;
        Ok(Self {
            jar,
            _folder: folder,
        })
    }
}
