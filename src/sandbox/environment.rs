//! The environment variables that a program is given, and the paths that it can take.

use std::path::{Path, PathBuf};

use super::Launch;

/// Programs on Windows cannot find the system's libraries and tools without these.
const WINDOWS_VARIABLES: &[&str] = &[
    "ComSpec",
    "PATH",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "SystemDrive",
    "SystemRoot",
    "windir",
];

/// Returns the whole environment of a program. Nothing private to the user is passed on.
pub(super) fn environment(launch: &Launch, work: &Path) -> Vec<(String, String)> {
    let tmp = plain_path(&work.with_file_name("tmp"));
    let tmp = tmp.to_string_lossy().into_owned();
    let mut env: Vec<(String, String)> = [
        ("LC_ALL", "C.UTF-8"),
        ("TZ", "UTC"),
        ("HOME", &tmp),
        ("TMPDIR", &tmp),
        ("TEMP", &tmp),
        ("TMP", &tmp),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .into();
    if cfg!(windows) {
        env.push(("USERPROFILE".to_owned(), tmp));
        env.extend(users_variables(WINDOWS_VARIABLES));
    } else {
        env.push(("PATH".to_owned(), "/usr/bin:/bin".to_owned()));
    }
    env.extend(launch.env.iter().cloned());
    env
}

/// Returns those of the variables that the user has set, with their values.
pub fn users_variables(names: &[&str]) -> impl Iterator<Item = (String, String)> {
    let with_value = |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok()?));
    names.iter().filter_map(with_value)
}

/// Returns a path to the same file that has only ASCII, if the system has one.
///
/// Many programs on Windows read their arguments in the machine's code page, which turns any other
/// letter into `?`. A file there usually has a short name too, which every code page can spell.
pub fn plain_path(path: &Path) -> PathBuf {
    #[cfg(windows)]
    if !path.as_os_str().is_ascii()
        && let Some(short) = super::windows_sys::short_path(path)
    {
        return short;
    }
    path.to_owned()
}
