//! Recognises the files and folders that tools make, which are no part of a student's work.

use std::collections::BTreeSet;

use crate::support::files;
use crate::support::paths;

const TOOL_FOLDERS: &[&str] = &[
    "__MACOSX",
    "__pycache__",
    "CMakeFiles",
    "node_modules",
    "site-packages",
    "target",
];

/// The folders of a virtual environment in which a student would keep nothing.
const ENVIRONMENT_FOLDERS: &[&str] = &["bin", "Include", "lib64", "Scripts", "share"];

/// The folders that CMake makes beside its cache. It may have been run among the sources.
const CMAKE_FOLDERS: &[&str] = &["_deps", "Debug", "Release", "Testing", "x64"];

/// Returns whether the name alone says that a file or folder was made by a tool.
pub fn is_made_by_tool(name: &str) -> bool {
    files::is_system_file(name) || name.ends_with(".pack") || TOOL_FOLDERS.contains(&name)
}

/// Tells which paths to ignore. Some of a tool's folders can have any name, and are known by a file
/// that the tool leaves in them. Each folder here is a path with its final `/`.
#[derive(Default)]
pub struct IgnoredPaths {
    virtual_environments: BTreeSet<String>,
    conda_environments: BTreeSet<String>,
    with_cmake_cache: BTreeSet<String>,
}

impl IgnoredPaths {
    /// Takes note of a path, in case it shows what its folder is.
    pub fn notice(&mut self, path: &str) {
        let folder = paths::folder_part(path).to_owned();
        match paths::last_part(path) {
            "pyvenv.cfg" => self.virtual_environments.insert(folder),
            "CMakeCache.txt" => self.with_cmake_cache.insert(folder),
            _ => match path.split_once("conda-meta/") {
                Some((environment, _)) => self.conda_environments.insert(environment.to_owned()),
                None => false,
            },
        };
    }

    /// Returns whether to ignore a file, or a folder if `path` ends in `/`.
    pub fn contains(&self, path: &str) -> bool {
        let is_ignored_folder = |folder: &str| {
            let path = folder.trim_end_matches('/');
            self.is_tool_folder(paths::folder_part(path), paths::last_part(path))
        };
        let name = paths::last_part(path);
        let is_tool_file =
            is_made_by_tool(name) || ["pyvenv.cfg", "CMakeCache.txt"].contains(&name);
        let is_generated =
            name == "Makefile" && self.with_cmake_cache.contains(paths::folder_part(path));
        is_tool_file || is_generated || paths::folders_above(path).any(is_ignored_folder)
    }

    fn is_tool_folder(&self, parent: &str, name: &str) -> bool {
        if name.is_empty() {
            return false;
        }
        // Among sources, `target` is a package or a module.
        if name == "target" {
            return !parent.split('/').any(|folder| folder == "src");
        }
        is_made_by_tool(name)
            || self.is_in_environment(parent, name)
            || self.is_made_by_cmake(parent, name)
    }

    /// The files directly in an environment stay, since PyCharm makes it easy to save work there.
    fn is_in_environment(&self, parent: &str, name: &str) -> bool {
        let parent_name = paths::last_part(parent.trim_end_matches('/'));
        if parent_name == "venv" || self.conda_environments.contains(parent) {
            return true;
        }
        if self.virtual_environments.contains(parent) {
            // One that has another name may be the project's own folder.
            return parent_name.to_lowercase().contains("env")
                || ENVIRONMENT_FOLDERS.contains(&name);
        }
        let grandparent = paths::folder_part(parent.trim_end_matches('/'));
        self.virtual_environments.contains(grandparent) && name.starts_with("python")
    }

    /// The files directly in CMake's output stay, since CLion runs programs there.
    fn is_made_by_cmake(&self, parent: &str, name: &str) -> bool {
        let is_in_clion_output =
            paths::last_part(parent.trim_end_matches('/')).starts_with("cmake-build-");
        is_in_clion_output
            || self.with_cmake_cache.contains(parent) && CMAKE_FOLDERS.contains(&name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_of_tools_are_ignored_whatever_they_are_called() {
        let paths = [
            ("main.py", false),
            ("env/pyvenv.cfg", true),
            ("env/Scripts/activate_this.py", true),
            ("env/helper.py", false),
            ("pyvenv.cfg", true),
            ("lib/util.py", false),
            ("lib/python3.12/os.py", true),
            ("venv/main.py", false),
            ("venv/lib/os.py", true),
            ("conda/conda-meta/history", true),
            ("conda/lib/os.py", true),
            ("cmake-build-debug/words.txt", false),
            ("cmake-build-debug/CMakeCache.txt", true),
            ("cmake-build-debug/Makefile", true),
            ("cmake-build-debug/_deps/gtest/main.cc", true),
            ("out/CMakeCache.txt", true),
            ("out/Testing/log.txt", true),
            ("hw/CMakeCache.txt", true),
            ("hw/src/main.c", false),
            ("hw/CMakeFiles/3.27/CMakeCCompilerId.c", true),
            ("hw/target/debug/build/out.rs", true),
            ("hw/src/target/Aim.java", false),
            ("hw/.idea/", true),
        ];
        let mut ignored = IgnoredPaths::default();
        for (path, _) in paths {
            ignored.notice(path);
        }
        assert_eq!(paths.map(|(path, _)| (path, ignored.contains(path))), paths);
    }
}
