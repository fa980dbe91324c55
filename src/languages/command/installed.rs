//! Finding a toolchain's programs on this machine.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Toolchain, recipe};
use crate::support::error::Fault;
use crate::support::files;

/// What compilers and linkers read, beside the system's libraries.
const HEADERS: &[&str] = &[
    "/usr/include",
    "/usr/local/include",
    "/usr/local/lib",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

pub struct Installed {
    pub(super) toolchain: Toolchain,
    /// By their names in the commands.
    pub(super) programs: BTreeMap<String, PathBuf>,
    pub(super) readable: Vec<PathBuf>,
    /// As the tool gives it, such as `Python 3.12.3`.
    pub version: String,
}

impl Installed {
    pub fn find(toolchain: &Toolchain) -> Result<Self, Fault> {
        let mut readable: Vec<PathBuf> = HEADERS
            .iter()
            .map(PathBuf::from)
            .chain(toolchain.readable.iter().map(PathBuf::from))
            .collect();
        let mut programs = BTreeMap::new();
        let names = [&toolchain.build, &toolchain.run]
            .into_iter()
            .filter_map(|command| command.first());
        for name in names.filter(|name| !name.starts_with('{')) {
            if !programs.contains_key(name) {
                programs.insert(name.clone(), locate(name, toolchain, &mut readable)?);
            }
        }
        let version = programs.iter().next().map(|(name, path)| {
            // Only a tool that we know is ever run outside the sandbox, whatever a rubric names.
            let is_known = recipe(toolchain.language).is_some_and(|recipe| recipe.tools[0] == name);
            let said = is_known
                .then(|| ask(path, &["--version"]))
                .flatten()
                .and_then(|said| Some(crate::support::text::clip(said.lines().next()?.trim(), 60)));
            said.filter(|said| !said.is_empty()).unwrap_or(name.clone())
        });
        // A Rust program is linked by the C compiler.
        readable.extend(
            files::on_path("cc")
                .next()
                .and_then(|linker| files::resolve(&linker).ok())
                .iter()
                .flat_map(|linker| install_folders(linker)),
        );
        Ok(Self {
            toolchain: toolchain.clone(),
            programs,
            readable,
            version: version.unwrap_or("no toolchain".to_owned()),
        })
    }

    /// Differs between any two installs, and after an upgrade in place.
    pub fn identity(&self) -> String {
        let stamps: Vec<String> = self
            .programs
            .values()
            .map(|path| format!("{} {}", path.display(), files::stamp(path)))
            .collect();
        format!("{:?} {} {stamps:?}", self.toolchain, self.version)
    }

    pub fn path(&self) -> Option<&Path> {
        self.programs.values().next().map(PathBuf::as_path)
    }
}

/// The real program behind `name`. The folders that it needs are added to `readable`.
fn locate(
    name: &str,
    toolchain: &Toolchain,
    readable: &mut Vec<PathBuf>,
) -> Result<PathBuf, Fault> {
    let recipe = recipe(toolchain.language).filter(|recipe| recipe.tools[0] == name);
    let own_name = [name];
    let in_home = dirs::home_dir().map(|home| home.join(".cargo/bin").join(name));
    let candidates = recipe
        .map_or(&own_name[..], |recipe| recipe.tools)
        .iter()
        .flat_map(|tool| files::on_path(tool));
    for candidate in candidates.chain(in_home.filter(|path| path.is_file())) {
        let mut program = candidate.clone();
        if let Some(recipe) = recipe.filter(|recipe| !recipe.locate.is_empty()) {
            let Some(said) = ask(&candidate, recipe.locate) else {
                continue;
            };
            for path in said.lines().map(PathBuf::from) {
                let inside = path
                    .join("bin")
                    .join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
                program = [path.clone(), inside]
                    .into_iter()
                    .find(|path| path.is_file())
                    .unwrap_or(program);
                readable.extend(path.is_dir().then(|| parts_of(&path)).into_iter().flatten());
            }
        }
        readable.extend(
            [Some(program.clone()), files::resolve(&program).ok()]
                .iter()
                .flatten()
                .flat_map(|path| install_folders(path)),
        );
        return Ok(program);
    }
    let help = recipe.map_or(
        "Install it, or give its whole path in the rubric's [toolchain]",
        |recipe| recipe.install,
    );
    Err(Fault(format!("`{name}` was not found on PATH. {help}")))
}

/// What a program in `PREFIX/bin` needs, or else the program alone.
fn install_folders(program: &Path) -> Vec<PathBuf> {
    let folder = files::parent(program);
    if files::name(folder) == "bin" {
        parts_of(files::parent(folder))
    } else {
        vec![program.to_owned()]
    }
}

/// Never a whole prefix, which may be /usr or the user's home, with the course inside it.
fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"]
        .iter()
        .map(|part| prefix.join(part))
        .collect()
}

/// What a tool prints. It runs outside the sandbox, in a folder that no submission can have settings in.
fn ask(tool: &Path, args: &[&str]) -> Option<String> {
    let mut output = tempfile::tempfile().ok()?;
    let mut command = Command::new(tool);
    command
        .args(args)
        .current_dir(files::parent(tool))
        .stdin(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.stdout(output.try_clone().ok()?).spawn().ok()?;
    let Some(status) = child.wait_timeout(Duration::from_secs(30)).ok()? else {
        let _ = child.kill().and_then(|()| child.wait());
        return None;
    };
    let mut said = String::new();
    output
        .rewind()
        .and_then(|()| output.read_to_string(&mut said))
        .ok()?;
    status.success().then_some(said)
}
