//! How Python is checked and run, and how its errors are read.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::command::{CrashReport, Recipe, frame_in};
use crate::model::observation::{Frame, Thrown};
use crate::support::text;

const MAX_FRAMES: usize = 8;

pub static RECIPE: Recipe = Recipe {
    tool_names: &["python3", "python", "py"],
    home_folders: &[],
    locate_args: &[
        "-c",
        "import sys; print(sys.prefix); print(sys.base_prefix); print(sys.executable)",
    ],
    prefix_files: &["pyvenv.cfg"],
    how_to_install: "Install Python 3 from https://www.python.org or with your package manager",
    build: "python3 -X utf8 -X pycache_prefix=../tmp -m py_compile {sources}",
    run: "python3 -X utf8 -B -s {main}",
    // The order of a set must not vary from run to run.
    environment: &[("PYTHONHASHSEED", "0")],
    error_patterns: &[
        r#"File "(?<file>[^"]+)", line (?<line>\d+)\n(?:[ \t].*\n)*(?<message>\w+: .+)"#,
        r"(?<message>\w+Error: .+) \((?<file>[^(),]+), line (?<line>\d+)\)",
    ],
    failure_signs: &["Fatal Python error"],
    read_crash: read_traceback,
};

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
    let mut frames: Vec<Frame> = found.map(|found| frame_in(&found)).collect();
    frames.reverse();
    frames.truncate(MAX_FRAMES);
    let thrown = Thrown {
        type_names: vec![full_name, name.clone()],
        name,
        message: message.to_owned(),
        frames,
    };
    Some(CrashReport { start, thrown })
}
