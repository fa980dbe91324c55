//! How Python is checked and run, and how its errors are read.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{imports, scripts, suites};
use crate::languages::command::{
    BuildFailure, BuildStep, BuildTools, CrashReport, Recipe, in_code_folder, messages,
};
use crate::languages::features::Variation;
use crate::languages::toolchain::BuildJob;
use crate::model::build::CompileError;
use crate::model::observation::{Frame, Thrown};
use crate::sandbox::Keyboard;
use crate::support::blob::Files;
use crate::support::{paths, text};
use crate::syntax::constructs::is_name_character;
use crate::syntax::path_words;

pub static RECIPE: Recipe = Recipe {
    tool_names: &["python3", "python", "py"],
    // Without `-X utf8`, Python on Windows prints a path in the machine's code page.
    locate_args: &[
        "-X",
        "utf8",
        "-c",
        "import sys; print(sys.prefix); print(sys.base_prefix); print(sys.executable)",
    ],
    prefix_files: &["pyvenv.cfg"],
    how_to_install: "Install Python 3 from https://www.python.org or with your package manager",
    build: check_syntax,
    files_for_running,
    run: "python3 -X utf8 -B -s {main}",
    environment: &[
        // The order of a set must not vary from run to run.
        ("PYTHONHASHSEED", "0"),
        ("PYTHONPATH", "../code/.grader"),
    ],
    keyboard_variable: Some("GRADER_KEYBOARD"),
    can_be_template: |files| files.contains_key(TEMPLATE_FILE),
    own_folder_signs: &["__file__", "argv[0]", "sys.path[0]"],
    error_patterns: &[
        r#"File "(?<file>[^"]+)", line (?<line>\d+)\n(?:[ \t].*\n)*(?<message>\w+: .+)"#,
        r"(?<message>\w+Error: .+) \((?<file>[^(),]+), line (?<line>\d+)\)",
    ],
    failure_signs: &["Fatal Python error"],
    variation: Variation {
        is_always_possible: false,
        signs: &[
            "import time",
            "time.time",
            "perf_counter",
            "monotonic",
            "from time",
            "datetime",
            "secrets",
            "urandom",
            "SystemRandom",
            "uuid",
            "thread",
            "multiprocessing",
            "concurrent",
            "numpy",
            "listdir",
            " id(",
        ],
        has_other_sign: may_have_a_set_of_objects,
        seeds_from_the_clock: |source| source.contains("seed(") && source.contains("int(time"),
    },
    read_crash: read_traceback,
    run_call: Some(scripts::running::run),
    run_tests: suites::running::run,
    test_library_args: &["-X", "utf8", "-c", include_str!("support/find_pytest.py")],
    ..Recipe::PLAIN
};

/// A program that has one of these words may start other processes.
const MULTIPROCESSING_SIGNS: &[&str] = &["multiprocessing", "ProcessPoolExecutor"];

/// A program that has one of these words may reach for the user's own terminal.
const CONSOLE_SIGNS: &[&str] = &["getpass", "system("];

const TEMPLATE_FILE: &str = ".grader/grader_template.py";
/// A program that has one of these words might notice that it is a fork of another Python.
const SIGNS_OF_NOTICING_A_FORK: &[&str] = &[
    "kill",
    "getpid",
    "getppid",
    "/proc",
    "import gc",
    "from gc",
    "resource",
    "ctypes",
    "process_time",
    "weakref",
];

fn check_syntax(tools: &BuildTools<'_>, job: &BuildJob<'_>) -> Result<Files, BuildFailure> {
    let checker = include_str!("support/check_syntax.py");
    let mut command =
        Vec::from(["python3", "-I", "-S", "-X", "utf8", "-c", checker].map(str::to_owned));
    command.push(in_code_folder(job.entry.as_deref().unwrap_or_default()));
    command.extend(job.sources.keys().map(|path| in_code_folder(path)));
    let mut code = job.tree.clone();
    code.retain(|path, _| job.sources.contains_key(path));
    let step = tools.run(BuildStep {
        command,
        code,
        ..BuildStep::default()
    })?;
    let first_line = step.output.lines().next().unwrap_or_default();
    match serde_json::from_str::<Vec<CompileError>>(first_line) {
        Ok(errors) => Err(BuildFailure::Errors(errors)),
        Err(_) if step.status == 0 => Ok(Files::new()),
        Err(_) => Err(BuildFailure::of_the_tool(&step.output)),
    }
}

/// Returns the files that set Python up for this program. `support/sitecustomize.py` says how.
fn files_for_running(job: &BuildJob<'_>) -> Files {
    let entry = job.entry.as_deref().unwrap_or_default();
    // A test framework imports its files in its own way.
    let as_module = start_as_module(job, entry).filter(|_| job.suite.is_none());
    let (module, package_folder) = as_module.unwrap_or_default();
    let mut settings = vec![module, package_folder.to_owned()];
    settings.extend(search_folders(job, entry).into_iter().map(str::to_owned));
    let mut files = Files::from([
        (
            ".grader/sitecustomize.py".to_owned(),
            include_str!("support/sitecustomize.py").into(),
        ),
        (
            ".grader/settings.txt".to_owned(),
            settings.join("\n").into(),
        ),
    ]);
    files.extend(
        job.suite
            .map(|suite| suites::layout::files_for_running(job, suite))
            .unwrap_or_default(),
    );
    if !Keyboard::WORKS_HERE {
        let source = include_str!("support/grader_keyboard.py");
        files.insert(".grader/grader_keyboard.py".to_owned(), source.into());
    }
    let source_has = |signs: &[&str]| {
        let mut texts = job.sources.values();
        texts.any(|text| signs.iter().any(|sign| text.contains(sign)))
    };
    if source_has(CONSOLE_SIGNS) {
        let source = include_str!("support/grader_console.py");
        files.insert(".grader/grader_console.py".to_owned(), source.into());
    }
    if source_has(MULTIPROCESSING_SIGNS) {
        let source = include_str!("support/grader_processes.py");
        files.insert(".grader/grader_processes.py".to_owned(), source.into());
    }
    if !job
        .sources
        .values()
        .any(|text| needs_a_python_of_its_own(text))
    {
        files.insert(
            TEMPLATE_FILE.to_owned(),
            include_str!("support/grader_template.py").into(),
        );
        files.insert(
            ".grader/grader_quick_exit.py".to_owned(),
            include_str!("support/grader_quick_exit.py").into(),
        );
    }
    files
}

/// A program needs one if it might notice being a fork. So does one whose answer may vary, since
/// forks of one Python have the same addresses, which would hide that luck decides it.
fn needs_a_python_of_its_own(source: &str) -> bool {
    SIGNS_OF_NOTICING_A_FORK
        .iter()
        .any(|sign| source.contains(sign))
        || RECIPE.variation.has_sign_in(source)
}

/// Returns the folders that an IDE may have put on Python's path: those above the script, and then
/// those with other modules, nearest first.
fn search_folders<'a>(job: &'a BuildJob<'_>, entry: &'a str) -> Vec<&'a str> {
    let modules = job.tree.keys().filter(|path| paths::ending(path) == "py");
    let others: BTreeSet<&str> = modules
        .flat_map(|path| paths::folders_above(path))
        .collect();
    let mut folders = Vec::from_iter(others);
    folders.sort_by_key(|folder| {
        (
            !entry.starts_with(folder),
            path_words::is_set_aside(folder),
            path_words::distance(entry, folder),
        )
    });
    folders
}

/// If the script is written to be run with `python -m`, returns its name as a module, and the folder
/// of its outermost package.
fn start_as_module<'a>(job: &BuildJob<'_>, entry: &'a str) -> Option<(String, &'a str)> {
    let script = job
        .language
        .parse(entry.to_owned(), job.sources.get(entry)?.clone());
    let folders: Vec<&str> = paths::folders_above(entry).collect();
    let name_of = |folder: &'a str| paths::last_part(folder.trim_end_matches('/'));
    let depth_of = |import: imports::Import| {
        if import.level > 0 {
            return Some(import.level.min(folders.len()) - 1);
        }
        // An absolute import may name a package that the script is in.
        let (package, rest) = import.path.split_once('/')?;
        folders.iter().position(|folder| {
            let is_module = job.tree.contains_key(&format!("{folder}{rest}.py"));
            // As in Python, a module beside the script comes before a folder that is no package.
            let is_hidden = job
                .tree
                .contains_key(&format!("{}{package}.py", folders[0]))
                && !job.tree.contains_key(&format!("{folder}__init__.py"));
            name_of(folder) == package && is_module && !is_hidden
        })
    };
    let mut depth = imports::imports_in(&script)
        .into_iter()
        .filter_map(depth_of)
        .max()?;
    let is_package = |folder: &str| job.tree.contains_key(&format!("{folder}__init__.py"));
    while folders
        .get(depth + 1)
        .is_some_and(|folder| is_package(folder))
    {
        depth += 1;
    }
    let outermost = folders[depth];
    let package = match name_of(outermost) {
        name if !name.is_empty() && name.chars().all(is_name_character) => name,
        _ => "submission",
    };
    let inner = entry[outermost.len()..]
        .trim_end_matches(".py")
        .replace('/', ".");
    Some((format!("{package}.{inner}"), outermost))
}

fn read_traceback(stderr: &str) -> Option<CrashReport> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"File "(?<file>[^"]+)", line (?<line>\d+)"#).expect("the pattern is fixed")
    });
    let start = stderr.find("Traceback (most recent call last):")?;
    let last_line = stderr.lines().rfind(|line| !line.is_empty())?;
    let (class, message) = last_line.split_once(": ").unwrap_or((last_line, ""));
    let full_name = text::clip(class, 80);
    let name = full_name.rsplit('.').next().unwrap_or_default().to_owned();

    let found = FRAME.captures_iter(&stderr[start..]);
    let mut frames: Vec<Frame> = found.map(|found| messages::frame_in(&found)).collect();
    frames.reverse();
    let thrown = Thrown {
        type_names: vec![full_name, name.clone()],
        name,
        message: message.to_owned(),
        frames,
        is_explicit: false,
    };
    Some(CrashReport { start, thrown })
}

/// The order of such a set follows the objects' addresses.
fn may_have_a_set_of_objects(source: &str) -> bool {
    static SET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"set\(|(?:[=(\[]|\bin|\breturn)\s*\{[^:{}]+\}").expect("the pattern is fixed")
    });
    source.contains("class ") && SET.is_match(source)
}
