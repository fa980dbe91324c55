//! The `limits` level, for any system: a clean folder, a clean environment and the watchdog.
//! It confines neither files nor the network.

#[cfg(windows)]
mod job_object;
#[cfg(unix)]
pub(super) mod process_group;

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Confined, Exit, FillFolder, Folder, Launch, Scratch, Started, Usage, environment};
use crate::support::error::{Fault, OrFault};
#[cfg(windows)]
pub use job_object::{Launcher, ProcessTree};
#[cfg(unix)]
pub use process_group::{Launcher, ProcessTree};

pub fn start(
    launcher: &Launcher,
    scratch: &Scratch,
    launch: &Launch,
    fill_folder: FillFolder<'_>,
) -> Result<Started, Fault> {
    let root = scratch.folder()?;
    let folder = Folder::create(&root, Some(root.clone())).or_fault("make a working folder")?;
    fill_folder(&folder).or_fault("fill the working folder")?;
    let work = root.join("work");
    let mut command = Command::new(work.join(&launch.program));
    command
        .args(&launch.args)
        .env_clear()
        .envs(environment(launch, &work))
        .current_dir(&work);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (mut child, tree) = launcher
        .spawn(&mut command)
        .or_fault(&format!("start {}", launch.program.display()))?;
    let (Some(stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(Fault("the program has no streams".to_owned()));
    };
    let confined = UnconfinedProgram {
        child,
        tree: Some(tree),
    };
    Ok(Started {
        confined: Box::new(confined),
        stdin: Box::new(stdin),
        stdout: Box::new(stdout),
        stderr: Box::new(stderr),
        folder,
    })
}

struct UnconfinedProgram {
    child: Child,
    /// This is taken when the program is killed.
    tree: Option<ProcessTree>,
}

impl Confined for UnconfinedProgram {
    fn usage(&mut self) -> Usage {
        self.tree
            .as_mut()
            .map(ProcessTree::usage)
            .unwrap_or_default()
    }

    fn exit(&mut self, patience: Duration) -> Result<Option<Exit>, Fault> {
        let waited = self.child.wait_timeout(patience);
        let status = waited.or_fault("wait for the program")?;
        status.map(Exit::of_program).transpose()
    }

    fn kill(&mut self) {
        if let Some(tree) = self.tree.take() {
            tree.kill();
            let _ = self.child.kill();
            let _ = self.child.wait_timeout(Duration::from_secs(10));
        }
    }
}
