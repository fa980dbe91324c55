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
    "venv",
];

/// The folders of a virtual environment. A student's own files may lie beside them.
const ENVIRONMENT_FOLDERS: &[&str] = &[
    "bin", "etc", "include", "Include", "lib", "Lib", "lib64", "Scripts", "share",
];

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
    with_cmake_project: BTreeSet<String>,
}

impl IgnoredPaths {
    /// Takes note of a path, in case it shows what its folder is.
    pub fn notice(&mut self, path: &str) {
        let folder = paths::folder_part(path).to_owned();
        match paths::last_part(path) {
            "pyvenv.cfg" => self.virtual_environments.insert(folder),
            "CMakeCache.txt" => self.with_cmake_cache.insert(folder),
            "CMakeLists.txt" => self.with_cmake_project.insert(folder),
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
        // CMake writes a Makefile of its own, among other things.
        let is_generated = name == "Makefile" && self.is_cmake_output(paths::folder_part(path));
        is_tool_file || is_generated || paths::folders_above(path).any(is_ignored_folder)
    }

    fn is_tool_folder(&self, parent: &str, name: &str) -> bool {
        // Among sources, `target` is a package or a module.
        let is_own_target = name == "target" && parent.split('/').any(|folder| folder == "src");
        is_made_by_tool(name) && !is_own_target
            || self.virtual_environments.contains(parent) && ENVIRONMENT_FOLDERS.contains(&name)
            || self.conda_environments.contains(parent) && !name.is_empty()
            // The files directly in CMake's output stay, since CLion runs programs there.
            || self.is_cmake_output(parent) && !name.is_empty()
    }

    fn is_cmake_output(&self, folder: &str) -> bool {
        paths::last_part(folder.trim_end_matches('/')).starts_with("cmake-build-")
            || self.with_cmake_cache.contains(folder) && !self.with_cmake_project.contains(folder)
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
            ("lib/util.py", false),
            ("conda/conda-meta/history", true),
            ("conda/lib/os.py", true),
            ("cmake-build-debug/words.txt", false),
            ("cmake-build-debug/Makefile", true),
            ("cmake-build-debug/_deps/gtest/main.cc", true),
            ("out/CMakeCache.txt", true),
            ("out/Testing/log.txt", true),
            ("hw/CMakeCache.txt", true),
            ("hw/CMakeLists.txt", false),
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
