//! How a built-in language is built and run by plain commands.

use super::build_tools::{BuildFailure, BuildTools};
use super::{RunnableProgram, test_programs};
use crate::languages::features::Variation;
use crate::languages::toolchain::BuildJob;
use crate::model::build::Artifacts;
use crate::model::observation::{Observation, Request, Thrown};
use crate::support::blob::Files;
use crate::support::error::Fault;
use crate::support::limits::Limits;

pub struct Recipe {
    /// The names that the language's tool goes by. The first is the one that commands use.
    pub tool_names: &'static [&'static str],
    /// The folders below the user's home where the tool is installed without being on PATH.
    pub home_folders: &'static [&'static str],
    /// The arguments that make the tool print its real folders. What is on PATH may be only a shim
    /// that reads the user's settings, which the sandbox hides.
    pub locate_args: &'static [&'static str],
    /// The arguments that make the tool print what the build must know of it.
    pub probe_args: &'static [&'static str],
    /// The files that the tool reads from the top of the folder that it is installed in.
    pub prefix_files: &'static [&'static str],
    pub how_to_install: &'static str,
    /// Builds a program, and returns the files that it made. A job without an entry point only has
    /// to compile.
    pub build: fn(&BuildTools<'_>, &BuildJob<'_>) -> Result<Files, BuildFailure>,
    /// Whether that build finds a file only in its proper folder. If it fails, it is then tried with
    /// all the files side by side.
    pub needs_files_in_place: bool,
    /// The names of the files describing a project that this build reads.
    pub project_files_read: &'static [&'static str],
    /// Whether that build passes on a rubric's `flags`.
    pub takes_flags: bool,
    /// Returns more files that a run needs, however the program was built.
    pub files_for_running: fn(&BuildJob<'_>) -> Files,
    /// The run command, with spaces between its words. `{main}` is the file to start from, and
    /// `{out}` is the folder that holds what the build made.
    pub run: &'static str,
    pub environment: &'static [(&'static str, &'static str)],
    /// The user's own variables that the tool needs on Windows.
    pub windows_variables: &'static [&'static str],
    /// If the usual run command can type its own input, this variable gives it the marker of a
    /// [`crate::sandbox::Keyboard`].
    pub keyboard_variable: Option<&'static str>,
    /// Returns whether the usual run command, with these files, can be a template for
    /// [`crate::sandbox::Fork`].
    pub can_be_template: fn(&Artifacts) -> bool,
    /// The pieces of text that suggest that a program opens files in the folder of its own source.
    pub own_folder_signs: &'static [&'static str],
    /// Whether a program from the rubric's own build command holds its output back in a pipe.
    pub buffers_piped_output: bool,
    pub memory_checker: Option<&'static MemoryChecker>,
    pub variation: Variation,
    /// Regular expressions for the errors of a rubric's own build command, where they are not
    /// written as `file:line: message`. They have the groups `file`, `line` and `message`, and may
    /// have `column`.
    pub error_patterns: &'static [&'static str],
    /// The phrases with which the tool says that it failed by itself, whatever the source.
    pub failure_signs: &'static [&'static str],
    /// Finds the report of a crash in a program's stderr.
    pub read_crash: fn(&str) -> Option<CrashReport>,
    /// Runs the script of a `call` case.
    pub run_call: Option<RunRequest>,
    /// Runs the course's tests that a program was built with.
    pub run_tests: RunRequest,
    /// The arguments that make the tool print a file of its test framework, and then any folder that
    /// must be added for a program to find that.
    pub test_library_args: &'static [&'static str],
}

impl Recipe {
    /// A recipe starts from this, and sets at least its tools and its run command.
    pub const PLAIN: Self = Self {
        tool_names: &[],
        home_folders: &[],
        locate_args: &[],
        probe_args: &[],
        prefix_files: &[],
        how_to_install: "",
        build: |_, _| Ok(Files::new()),
        needs_files_in_place: false,
        project_files_read: &[],
        takes_flags: false,
        files_for_running: |_| Files::new(),
        run: "",
        environment: &[],
        windows_variables: &[],
        keyboard_variable: None,
        can_be_template: |_| false,
        own_folder_signs: &[],
        buffers_piped_output: false,
        memory_checker: None,
        variation: Variation::UNKNOWN,
        error_patterns: &[],
        failure_signs: &[],
        read_crash: |_| None,
        run_call: None,
        run_tests: |program, request| test_programs::run(program, request, None, &[]),
        test_library_args: &[],
    };
}

pub type RunRequest = fn(&RunnableProgram<'_>, &Request) -> Result<Observation, Fault>;

pub struct CrashReport {
    /// The byte of stderr at which the report starts.
    pub start: usize,
    pub thrown: Thrown,
}

/// A tool that runs a program and reports its leaks and bad accesses.
pub struct MemoryChecker {
    pub tool_name: &'static str,
    pub how_to_install: &'static str,
    /// The arguments that come before the program's own command.
    pub args: &'static [&'static str],
    /// Where those arguments make it write its report, from the working folder.
    pub report_path: &'static str,
    /// Returns a case's limits with room for the tool.
    pub raise_limits: fn(Limits) -> Limits,
    /// Returns the first error in a report. Its name says what the program did, and its message is
    /// advice.
    pub read_report: fn(&str) -> Result<Option<Thrown>, Fault>,
}

impl MemoryChecker {
    pub(super) fn command(&self) -> Vec<String> {
        let words = std::iter::once(&self.tool_name).chain(self.args);
        words.map(|word| (*word).to_owned()).collect()
    }
}
