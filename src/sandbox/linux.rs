//! The Linux levels, from the grader's side. Each program or series gets a supervisor: a hidden,
//! single-threaded mode of this binary, which confines the program and outlives it.

mod channel;
mod confinement;
mod landlock_rules;
mod namespaces;
mod seccomp;
mod supervised;
mod supervisor;
mod sys;
mod template;
mod typing;
mod usage;

use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};

use super::{FillFolder, Launch, Scratch, Started};
use crate::model::sandbox_level::SandboxLevel;
use crate::support::error::Fault;
pub use supervised::Waiting;
use supervised::{Purpose, Supervisor};
pub use supervisor::supervise;

/// The name of the binary's hidden mode that runs [`supervise`].
pub const SUPERVISE: &str = "__supervise";

/// Any program may read these. They do not cover all of `/usr`, because containers often keep the
/// course in `/usr/src`.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share/zoneinfo",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// The user that root's programs run as inside namespaces.
const NOBODY: u32 = 65534;

/// Returns whether programs run as another user while the machine's own files are in sight.
pub fn changes_user_in_place(level: SandboxLevel) -> bool {
    matches!(level, SandboxLevel::Landlock | SandboxLevel::SeparateUser) && sys::is_real_root()
}

/// Goes through the whole set-up of `level`, with a check of `private` in place of a program.
pub fn probe(level: SandboxLevel, scratch: &Scratch, private: &[PathBuf]) -> Result<(), Fault> {
    let private = private
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let launch = Launch {
        memory_bytes: 1 << 30,
        ..Launch::default()
    };
    let supervisor = Supervisor::spawn(level, scratch, &launch, Purpose::Probe(private))?;
    let mut started = supervisor.start(&launch, None, &|_| Ok(()), None)?;
    started.confined.kill();
    Ok(())
}

pub fn start(
    level: SandboxLevel,
    scratch: &Scratch,
    launch: &Launch,
    fill_folder: FillFolder<'_>,
) -> Result<Started, Fault> {
    Supervisor::spawn(level, scratch, launch, Purpose::OneProgram)?.start(
        launch,
        None,
        fill_folder,
        None,
    )
}

/// Returns a pipe that the program can open again as `/dev/stdin` or `/dev/stdout`, even if it runs as
/// another user. Nobody else has a path to it.
fn pipe_for_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::fs::fchmod(&reader, rustix::fs::Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

/// Turns an error into a message that names the step of the set-up which failed.
fn step<T, E: std::fmt::Display>(name: &str, result: Result<T, E>) -> Result<T, String> {
    result.map_err(|cause| format!("could not {name}: {cause}"))
}

fn existing_paths(paths: &[PathBuf]) -> impl Iterator<Item = &Path> {
    paths
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| path.exists())
}
