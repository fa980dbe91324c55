//! Finds the programs that a rubric's commands name on this machine.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;
use wait_timeout::ChildExt;

use super::{CommandLines, MemoryChecker, Recipe};
use crate::languages::toolchain::Installation;
use crate::languages::{self, Language};
use crate::sandbox::{self, Launch};
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::Limits;
use crate::support::{executables, files, text};

/// What compilers and linkers read, beside the system's libraries.
const SYSTEM_PATHS: &[&str] = &[
    "/usr/include",
    "/usr/local/include",
    "/usr/local/lib",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

/// The parts of an installation's prefix that its tools need. The whole prefix is never opened,
/// since it may be /usr or the user's home, with the course inside it.
const PREFIX_PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include"];

/// Most compilers leave linking to this program.
const SYSTEM_LINKER: &str = "cc";

/// This makes a program that uses the C library send each line of its output at once.
const LINE_BUFFERING_TOOL: &str = "stdbuf";

pub struct InstalledTools {
    pub(super) commands: CommandLines,
    own_recipe: Option<&'static Recipe>,
    /// The recipes whose tools the commands may be, so whose messages are understood.
    pub known_recipes: Vec<&'static Recipe>,
    pub probe_output: String,
    test_library: OnceLock<Option<TestLibrary>>,
    /// What the build steps that are the same for every submission have written, by their hash.
    pub(super) common_files: Mutex<BTreeMap<Digest, Files>>,
    /// The real programs, by their names in the commands.
    programs: BTreeMap<String, PathBuf>,
    /// What the programs may read in the sandbox.
    readable: Vec<PathBuf>,
    /// The PATH for the commands, on which compilers find their own assemblers and linkers.
    search_path: Option<String>,
    version: String,
    location: PathBuf,
}

/// A test framework that is installed apart from its language.
pub struct TestLibrary {
    /// One of its files, by which an upgrade is noticed.
    pub file: PathBuf,
    /// The folder that it is in, if programs do not look there by themselves.
    pub extra_folder: Option<PathBuf>,
}

impl InstalledTools {
    pub fn find(language: &Language, known_recipes: &[&'static Recipe]) -> Result<Self, Fault> {
        let own_recipe = language.features().recipe;
        let recipe_for = |name: &str| own_recipe.filter(|recipe| recipe.tool_names[0] == name);
        let commands = CommandLines::new(&language.settings, own_recipe);

        let mut readable: Vec<PathBuf> = SYSTEM_PATHS.iter().map(PathBuf::from).collect();
        if let Some(written) = &language.settings.commands {
            readable.extend(written.readable.iter().map(PathBuf::from));
        }
        let mut programs = BTreeMap::new();
        let build_tool = match &commands.build {
            Some(command) => command.first().map(String::as_str),
            None => own_recipe.map(|recipe| recipe.tool_names[0]),
        };
        for name in build_tool
            .into_iter()
            .chain(commands.run.first().map(String::as_str))
        {
            // A name such as `{out}/program.exe` is what the build makes.
            if !name.starts_with('{') && !programs.contains_key(name) {
                let tool = locate(name, recipe_for(name), known_recipes)?;
                readable.extend(tool.folders);
                programs.insert(name.to_owned(), tool.program);
            }
        }
        let linker = executables::on_path(SYSTEM_LINKER).next();
        if let Some(real) = linker.as_deref().and_then(|path| files::resolve(path).ok()) {
            readable.extend(install_folders(&real));
        }
        let version = match programs.first_key_value() {
            // Only a tool that we know is ever run outside the sandbox, whatever a rubric names.
            Some((name, path)) if recipe_for(name).is_some() => {
                version_of(path).unwrap_or(name.clone())
            }
            Some((name, _)) => name.clone(),
            None => "no toolchain".to_owned(),
        };
        let probe_output = own_recipe
            .filter(|recipe| !recipe.probe_args.is_empty())
            .and_then(|recipe| output_of(programs.get(recipe.tool_names[0])?, recipe.probe_args));
        let location = programs.values().next().cloned().unwrap_or_default();
        let search_path = search_path_for(programs.values().chain(&linker));
        // A run can do without these, or says what is missing when it needs one.
        let memory_checker = own_recipe.and_then(|recipe| recipe.memory_checker);
        let needs_line_buffering = commands.build.is_some()
            && own_recipe.is_some_and(|recipe| recipe.buffers_piped_output);
        let optional = [
            memory_checker.map(|checker| checker.tool_name),
            needs_line_buffering.then_some(LINE_BUFFERING_TOOL),
        ];
        for name in optional.into_iter().flatten() {
            if let Ok(tool) = locate(name, None, known_recipes) {
                readable.extend(tool.folders);
                programs.insert(name.to_owned(), tool.program);
            }
        }
        Ok(Self {
            commands,
            own_recipe,
            known_recipes: known_recipes.to_vec(),
            probe_output: probe_output.unwrap_or_default(),
            test_library: OnceLock::new(),
            common_files: Mutex::default(),
            location,
            programs,
            readable,
            search_path,
            version,
        })
    }

    /// Looks for the language's test framework, the first time that it is asked for.
    pub fn test_library(&self) -> Option<&TestLibrary> {
        let find = || {
            let recipe = self
                .own_recipe
                .filter(|recipe| !recipe.test_library_args.is_empty())?;
            let printed = output_of(
                self.programs.get(recipe.tool_names[0])?,
                recipe.test_library_args,
            )?;
            let mut paths = printed.lines().map(PathBuf::from);
            Some(TestLibrary {
                file: paths.next()?,
                extra_folder: paths.next(),
            })
        };
        self.test_library.get_or_init(find).as_ref()
    }

    /// Returns the path of the real program behind a name in a command.
    pub fn path_of(&self, name: &str) -> String {
        let real = self.programs.get(name);
        real.map_or(name.to_owned(), |path| path.to_string_lossy().into_owned())
    }

    pub fn launch(&self, command: Vec<String>, limits: &Limits) -> Launch {
        let mut words = command.into_iter();
        let name = words.next().unwrap_or_default();
        let variables = self
            .known_recipes
            .iter()
            .flat_map(|recipe| recipe.environment);
        let mut env: Vec<(String, String)> = variables
            .map(|(variable, value)| ((*variable).to_owned(), (*value).to_owned()))
            .collect();
        env.extend(
            self.search_path
                .clone()
                .map(|path| ("PATH".to_owned(), path)),
        );
        for recipe in self.known_recipes.iter().filter(|_| cfg!(windows)) {
            env.extend(sandbox::users_variables(recipe.windows_variables));
        }
        Launch {
            program: self.path_of(&name).into(),
            args: words.collect(),
            env,
            readable: self.readable.clone(),
            memory_bytes: limits.memory_bytes,
            keyboard: None,
        }
    }

    pub fn memory_checker(&self) -> Result<&'static MemoryChecker, Fault> {
        match self.own_recipe.and_then(|recipe| recipe.memory_checker) {
            Some(checker) if self.programs.contains_key(checker.tool_name) => Ok(checker),
            Some(checker) => Err(Fault(format!(
                "`memcheck` needs `{}`, which was not found on PATH. {}",
                checker.tool_name, checker.how_to_install
            ))),
            None => Err(Fault("this language has no `memcheck`".to_owned())),
        }
    }

    /// Returns what to put before a program's command so that its output is buffered as on a
    /// terminal. An unbuffered stdin makes the C library send a prompt before it reads.
    pub fn line_buffering_command(&self, has_keyboard: bool) -> Vec<String> {
        if !self.programs.contains_key(LINE_BUFFERING_TOOL) {
            return Vec::new();
        }
        let mut command = vec![LINE_BUFFERING_TOOL.to_owned(), "-oL".to_owned()];
        if has_keyboard {
            command.push("-i0".to_owned());
        }
        command
    }

    pub fn installation(&self) -> Installation {
        let stamp = |path: &PathBuf| format!("{} {}", path.display(), files::size_and_time(path));
        let stamps: Vec<String> = self.programs.values().map(stamp).collect();
        Installation {
            version: self.version.clone(),
            location: self.location.clone(),
            identity: format!("{} {stamps:?}", self.version),
        }
    }
}

struct LocatedTool {
    program: PathBuf,
    /// The folders that the program needs.
    folders: Vec<PathBuf>,
}

/// Finds the real program behind `name`. `recipe` is there if `name` is that recipe's tool.
fn locate(
    name: &str,
    recipe: Option<&Recipe>,
    known_recipes: &[&Recipe],
) -> Result<LocatedTool, Fault> {
    let only_name = [name];
    let names = recipe.map_or(&only_name[..], |recipe| recipe.tool_names);
    let mut candidates: Vec<PathBuf> = names
        .iter()
        .flat_map(|name| executables::on_path(name))
        .collect();
    // On Windows an installation has only some of the names, so the first on PATH must win.
    if cfg!(windows) {
        candidates.sort_by_cached_key(|candidate| executables::place_on_path(candidate));
    }
    if let Some(home) = dirs::home_dir() {
        let folders = known_recipes.iter().flat_map(|recipe| recipe.home_folders);
        let in_home = folders.map(|folder| home.join(folder).join(executables::file_name(name)));
        candidates.extend(in_home.filter(|path| path.is_file()));
    }
    let locate_args = recipe.map_or(&[][..], |recipe| recipe.locate_args);
    let found = candidates
        .into_iter()
        .find_map(|candidate| follow_shim(candidate, name, locate_args));
    let Some(mut tool) = found else {
        // A tool's answer is read from a temporary file, so a full disk looks like a missing tool.
        files::ensure_room_in(&std::env::temp_dir())?;
        let help = match recipe {
            Some(recipe) => recipe.how_to_install,
            None => "Install it, or give its whole path in the rubric's [toolchain]",
        };
        return Err(Fault(format!("`{name}` was not found on PATH. {help}")));
    };
    tool.folders.extend(install_folders(&tool.program));
    if let Ok(real) = files::resolve(&tool.program) {
        tool.folders.extend(install_folders(&real));
    }
    Ok(tool)
}

/// Asks `candidate` where it really is. Returns `None` if it does not work.
fn follow_shim(candidate: PathBuf, name: &str, locate_args: &[&str]) -> Option<LocatedTool> {
    let mut tool = LocatedTool {
        program: candidate,
        folders: Vec::new(),
    };
    if locate_args.is_empty() {
        return Some(tool);
    }
    let file_name = executables::file_name(name);
    for path in output_of(&tool.program, locate_args)?
        .lines()
        .map(PathBuf::from)
    {
        let in_prefix = path.join("bin").join(&file_name);
        if path.is_dir() {
            tool.folders.extend(parts_of_prefix(&path));
        }
        if path.is_file() {
            tool.program = path;
        } else if in_prefix.is_file() {
            tool.program = in_prefix;
        }
    }
    Some(tool)
}

/// Returns what a program in `PREFIX/bin` needs, or else the program alone.
fn install_folders(program: &Path) -> Vec<PathBuf> {
    let folder = files::parent(program);
    if files::name(folder) == "bin" {
        parts_of_prefix(files::parent(folder))
    } else {
        vec![program.to_owned()]
    }
}

fn parts_of_prefix(prefix: &Path) -> Vec<PathBuf> {
    let recipes = languages::built_in().filter_map(|language| language.features.recipe);
    let files = recipes.flat_map(|recipe| recipe.prefix_files);
    PREFIX_PARTS
        .iter()
        .chain(files)
        .map(|part| prefix.join(part))
        .collect()
}

/// Returns `None` on Windows, where programs keep the user's own PATH.
fn search_path_for<'a>(programs: impl Iterator<Item = &'a PathBuf>) -> Option<String> {
    if !cfg!(unix) {
        return None;
    }
    let mut folders: Vec<&Path> = programs.map(|path| files::parent(path)).collect();
    folders.extend(["/usr/bin", "/bin"].map(Path::new));
    let joined = std::env::join_paths(folders).ok()?;
    Some(joined.to_string_lossy().into_owned())
}

fn version_of(tool: &Path) -> Option<String> {
    let output = output_of(tool, &["--version"])?;
    let first_line = output.lines().next()?.trim();
    if first_line.is_empty() {
        None
    } else {
        Some(text::clip(first_line, 60))
    }
}

/// Returns what a tool prints. It runs outside the sandbox, in a folder where no submission can
/// have left settings for it.
fn output_of(tool: &Path, args: &[&str]) -> Option<String> {
    let mut output = tempfile::tempfile().ok()?;
    let mut child = Command::new(tool)
        .args(args)
        .current_dir(files::parent(tool))
        .stdin(Stdio::null())
        .stdout(output.try_clone().ok()?)
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let Some(status) = child.wait_timeout(Duration::from_secs(30)).ok()? else {
        let _ = child.kill().and_then(|()| child.wait());
        return None;
    };
    let mut printed = Vec::new();
    output.rewind().ok()?;
    output.read_to_end(&mut printed).ok()?;
    status.success().then(|| text::from_output(&printed))
}
