//! How C and C++ are built and run.

mod blame;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::includes::{self, IncludableFiles};
use super::{crashes, memcheck, suites, void_main};
use crate::languages::command::{
    BuildFailure, BuildStep, BuildTools, FinishedStep, Recipe, in_code_folder, messages,
};
use crate::languages::features::Variation;
use crate::languages::toolchain::BuildJob;
use crate::model::build::CompileError;
use crate::support::blob::{Blob, Files};
use crate::support::limits::STACK_BYTES;
use crate::support::paths;

/// Both languages start from this recipe, and add their tools and their build.
pub const RECIPE: Recipe = Recipe {
    // This makes the compiler list its own macros, which say what it is.
    probe_args: &["-dM", "-E", "-x", "c", "-"],
    run: "{out}/program.exe",
    takes_flags: true,
    buffers_piped_output: true,
    memory_checker: Some(&memcheck::VALGRIND),
    variation: Variation {
        is_always_possible: true,
        signs: &[
            "random_device",
            "clock",
            "time(",
            "thread",
            "fork(",
            "getpid",
        ],
        seeds_from_the_clock,
        ..Variation::UNKNOWN
    },
    read_crash: crashes::read_crash,
    files_for_running: suites::files_for_running,
    run_tests: suites::run,
    ..Recipe::PLAIN
};

/// This joins every program, so that its output is buffered as on a terminal. Each line then arrives
/// even if the program crashes later, and a prompt arrives before the program waits for its answer.
///
/// Windows has no line buffering, so there nothing is buffered. Its commands, such as `pause`, would
/// print and take input, so they fail as they do on Linux.
const TERMINAL_SOURCE: &str = "\
#include <stdio.h>
#ifdef __MINGW32__
#include <stdlib.h>
int system(const char *command) {
    return command != NULL;
}
#endif
__attribute__((constructor(101))) static void grader_use_line_buffers(void) {
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0);
#else
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    setvbuf(stdin, NULL, _IOLBF, BUFSIZ);
#endif
}
";

/// What differs between the two languages' builds.
pub struct Dialect {
    pub compiler: &'static str,
    pub standard: &'static str,
    /// Returns the arguments that make this compiler accept what the others do.
    pub lenient_args: fn(Compiler) -> &'static [&'static str],
    /// The headers that some versions of the standard library include by themselves, and others not.
    pub incidental_headers: &'static [&'static str],
    /// A program that any working compiler builds.
    pub control_program: &'static str,
}

#[derive(Clone, Copy)]
pub enum Compiler {
    Gcc { version: u32 },
    Clang,
}

impl Compiler {
    fn from_macros(macros: &str) -> Self {
        if macros.contains("#define __clang__") {
            return Self::Clang;
        }
        let version = macros
            .lines()
            .find_map(|line| line.strip_prefix("#define __GNUC__ "));
        Self::Gcc {
            version: version
                .and_then(|number| number.trim().parse().ok())
                .unwrap_or(0),
        }
    }

    /// Other versions of gcc lack this format, or warn of its end.
    fn writes_json(self) -> bool {
        matches!(self, Self::Gcc { version: 11..=14 })
    }
}

pub fn build(
    dialect: &Dialect,
    tools: &BuildTools<'_>,
    job: &BuildJob<'_>,
) -> Result<Files, BuildFailure> {
    let mut compilation = Compilation::new(dialect, tools, job);
    let mut outcome = link_all_or_needed(&compilation);
    // What the tests call may be in one file with the student's own `main`.
    for program in suites::own_programs(job) {
        outcome = match outcome {
            Err(without) if messages::only_fails_to_link(&without) => {
                let units = compilation.units(job.sources.keys().chain([program]));
                compilation
                    .compile(&units)
                    .map_err(|with| messages::more_telling(without, with))
            }
            settled => settled,
        };
    }
    // An `#include` of a whole C file may be switched off, by a comment or by `#if`.
    let includes_a_unit = compilation
        .included
        .iter()
        .any(|path| job.language.is_compiled(path));
    if includes_a_unit && outcome.as_ref().is_err_and(messages::only_fails_to_link) {
        compilation.included.clear();
        if let Ok(files) = link_all_or_needed(&compilation) {
            return Ok(files);
        }
    }
    outcome.map_err(|failure| blame::with_doubt_about_settings(failure, job))
}

/// Builds with every file that would usually be linked and, if that fails, with only those that the
/// program needs.
fn link_all_or_needed(compilation: &Compilation<'_>) -> Result<Files, BuildFailure> {
    let job = compilation.job;
    let needed = compilation.units(job.sources.keys());
    if job.entry.is_none() {
        return compilation.compile(&needed);
    }
    let all = compilation.units(job.sources.keys().chain(&job.spare));
    match compilation.compile(&all) {
        Err(of_all) if all != needed && !matches!(of_all, BuildFailure::Fault(_)) => compilation
            .compile(&needed)
            .map_err(|of_needed| messages::more_telling(of_needed, of_all)),
        outcome => outcome,
    }
}

struct Compilation<'a> {
    dialect: &'a Dialect,
    tools: &'a BuildTools<'a>,
    job: &'a BuildJob<'a>,
    compiler: Compiler,
    /// The submission's files as the compiler gets them, and the grader's own.
    code: Files,
    /// The files that the program includes. These are not compiled by themselves.
    included: BTreeSet<&'a str>,
}

impl<'a> Compilation<'a> {
    fn new(dialect: &'a Dialect, tools: &'a BuildTools<'a>, job: &'a BuildJob<'a>) -> Self {
        let includable = IncludableFiles::new(job.tree.keys().map(String::as_str).collect());
        let mut code = job.tree.clone();
        for (path, content) in &mut code {
            if job.language.is_source(path) {
                let text = String::from_utf8_lossy(content);
                *content =
                    includes::with_real_paths(&text, path, &includable, &job.supplied).into();
            }
        }
        for (number, path) in suites::own_programs(job).into_iter().enumerate() {
            let renamed = suites::without_main(&String::from_utf8_lossy(&code[path]), number);
            code.insert(path.clone(), renamed.into());
        }
        let mut included = BTreeSet::new();
        for (path, text) in &job.sources {
            let found =
                includes::find(text).filter_map(|include| includable.resolve(include.name, path));
            included.extend(found.map(|index| includable.path(index)));
        }
        let mut compilation = Self {
            dialect,
            tools,
            job,
            compiler: Compiler::from_macros(tools.probe_output()),
            code,
            included,
        };
        let control = compilation.own_file("control");
        compilation
            .code
            .insert(control, dialect.control_program.into());
        compilation
    }

    fn own_file(&self, name: &str) -> String {
        format!(
            ".grader/{name}.{}",
            self.job.language.definition.extensions[0]
        )
    }

    /// Returns those of `paths` that are compiled by themselves.
    fn units(&self, paths: impl Iterator<Item = &'a String>) -> Vec<String> {
        let is_unit = |path: &&String| {
            let is_entry = self.job.entry.as_ref() == Some(path);
            is_entry
                || self.job.language.is_compiled(path) && !self.included.contains(path.as_str())
        };
        let mut units: Vec<String> = paths.filter(is_unit).cloned().collect();
        // A library may be all in its headers.
        if units.is_empty() {
            units.extend(self.job.sources.keys().cloned());
        }
        units
    }

    fn compile(&self, units: &[String]) -> Result<Files, BuildFailure> {
        let mut more_args = Vec::new();
        let mut step = self.run_compiler(units, &more_args, &self.code)?;
        if step.status != 0 {
            let failure = self.explain(&step, units, &[]);
            more_args.extend(
                self.dialect
                    .incidental_headers
                    .iter()
                    .flat_map(|header| ["-include", header]),
            );
            if more_args.is_empty() || !failure.errors().iter().any(may_lack_a_header) {
                return Err(failure);
            }
            step = self.run_compiler(units, &more_args, &self.code)?;
            if step.status != 0 {
                return Err(self.explain(&step, units, &more_args));
            }
        }
        // The code has compiled as it was written, so this changes only how the program ends.
        if let Some(entry) = &self.job.entry
            && let Some(text) = void_main::returning_zero(
                &String::from_utf8_lossy(&self.code[entry]),
                self.job.language,
            )
        {
            let mut code = self.code.clone();
            code.insert(entry.clone(), text.into());
            let mended = self.run_compiler(units, &more_args, &code)?;
            if mended.status == 0 {
                return Ok(mended.written);
            }
        }
        Ok(step.written)
    }

    fn run_compiler(
        &self,
        units: &[String],
        more_args: &[&str],
        code: &Files,
    ) -> Result<FinishedStep, BuildFailure> {
        let job = self.job;
        let mut code = code.clone();
        let flags = &job.language.settings.flags;
        let mut args = vec![self.dialect.compiler, self.dialect.standard];
        if flags.is_empty() {
            args.push("-w");
        }
        if self.compiler.writes_json() && !more_args.contains(&PLAIN_MESSAGES) {
            args.push("-fdiagnostics-format=json");
        }
        if !(matches!(self.compiler, Compiler::Clang) && flags.iter().any(|flag| flag == "-Werror"))
        {
            args.extend((self.dialect.lenient_args)(self.compiler));
        }
        if job.checks_memory {
            args.extend(memcheck::COMPILER_ARGS);
        }
        match job.entry {
            Some(_) => args.extend(["-o", "program.exe"]),
            None => args.push("-fsyntax-only"),
        }
        args.extend(more_args);
        let mut command: Vec<String> = args.into_iter().map(str::to_owned).collect();
        // These come after the system's folders, so a student's own `time.h` hides nothing.
        let folders: BTreeSet<&str> = job
            .tree
            .keys()
            .flat_map(|path| paths::folders_above(path))
            .collect();
        for folder in folders {
            command.extend(["-idirafter".to_owned(), in_code_folder(folder)]);
        }
        command.extend(units.iter().map(|path| in_code_folder(path)));
        if job.entry.is_some() {
            let (path, content) = self.terminal_unit()?;
            command.push(in_code_folder(&path));
            code.insert(path, content);
            // Only the course can have supplied these, since a student's compiled files are dropped.
            let compiled = job
                .tree
                .keys()
                .filter(|path| ["o", "a"].contains(&paths::ending(path).as_str()));
            command.extend(compiled.map(|path| in_code_folder(path)));
            if self.tools.probe_output().contains("#define __MINGW32__") {
                command.push(format!("-Wl,--stack,{STACK_BYTES}"));
            }
        }
        command.extend_from_slice(flags);
        command.extend(
            suites::libraries(job)
                .iter()
                .map(|library| (*library).to_owned()),
        );
        command.extend(["-lm", "-pthread"].map(str::to_owned));
        self.tools.run(BuildStep {
            command,
            code,
            ..BuildStep::default()
        })
    }

    /// Returns [`TERMINAL_SOURCE`] as an object file. If the rubric's flags are of no use without the
    /// rest of a program, it returns the source.
    fn terminal_unit(&self) -> Result<(String, Blob), BuildFailure> {
        let source = (self.own_file("terminal"), Blob::from(TERMINAL_SOURCE));
        let dialect = self.dialect;
        let mut command = Vec::from(
            [dialect.compiler, dialect.standard, "-c", "-o", "terminal.o"].map(str::to_owned),
        );
        command.push(in_code_folder(&source.0));
        command.extend_from_slice(&self.job.language.settings.flags);
        let mut written = self.tools.run_once(BuildStep {
            command,
            code: Files::from([source.clone()]),
            ..BuildStep::default()
        })?;
        let object = written.remove("terminal.o");
        Ok(object.map_or(source, |object| (".grader/terminal.o".to_owned(), object)))
    }
}

/// With this among a step's arguments, the compiler is not asked for JSON.
const PLAIN_MESSAGES: &str = "-fno-diagnostics-color";

fn may_lack_a_header(error: &CompileError) -> bool {
    const SIGNS: &[&str] = &[
        "not declared",
        "not been declared",
        "undeclared",
        "not a member of",
        "no member named",
        "does not name a",
        "unknown type",
        "incomplete type",
        "no matching function",
    ];
    SIGNS.iter().any(|sign| error.message.contains(sign))
}

fn seeds_from_the_clock(source: &str) -> bool {
    static CLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\btime\s*\(").expect("the pattern is fixed"));
    let seeds = ["srand", "seed", "mt19937", "random_engine"];
    seeds.iter().any(|seed| source.contains(seed)) && CLOCK.is_match(source)
}
