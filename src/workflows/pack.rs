//! Writes the pack that students check their work against.

use std::path::{Path, PathBuf};

use super::sandboxing::Trust;
use super::{Listener, RunSettings, grading};
use crate::course::{self, pack};
use crate::engine;
use crate::model::suite::FileRole;
use crate::rubric::Rubric;
use crate::support::error::Error;
use crate::support::files;

pub struct WrittenPack {
    pub path: PathBuf,
    pub public_cases: usize,
    /// How many hidden cases were left out.
    pub hidden_cases: usize,
    /// Whether the pack holds a checker, which students can then read.
    pub has_checker: bool,
}

/// `assignment` is a name or a rubric file. `out` is the pack's path, or a folder for it.
pub fn write(
    assignment: &str,
    out: Option<&Path>,
    settings: RunSettings,
    listener: &dyn Listener,
) -> Result<WrittenPack, Error> {
    let written = Rubric::load(&course::rubric_named(assignment)?)?;
    let name = format!("{}.pack", written.name);
    let path = match out {
        None => PathBuf::from(name),
        Some(folder) if folder.is_dir() => folder.join(name),
        Some(path) => path.to_owned(),
    };
    if path.exists() && !pack::has_pack_ending(&path) {
        return Err(Error::input(
            format!("the pack would replace {}", path.display()),
            "choose a name that ends in .pack",
        ));
    }
    let context = settings.open_context(Trust::OwnCode, Vec::new(), listener)?;
    let rubric = grading::prepare(&context, &written)?;
    grading::warn_if_nothing_is_run(&rubric, listener);
    ensure_tests_hold_no_solution(&written)?;
    files::write(&path, &pack::write(&rubric)?)?;

    let mut all_cases: usize = rubric.behaviours().map(|check| check.cases.len()).sum();
    let mut hidden_cases = rubric.behaviours().map(|check| check.hidden_count()).sum();
    for suite in rubric.suites() {
        all_cases += suite.list.tests.len();
        if suite.rules.hidden {
            hidden_cases += suite.list.tests.len();
        }
    }
    let has_checker = rubric.behaviours().any(|check| check.checker.is_some());
    Ok(WrittenPack {
        path,
        public_cases: all_cases - hidden_cases,
        hidden_cases,
        has_checker,
    })
}

/// Tests that are written among the code are easily named in the solution's own file.
fn ensure_tests_hold_no_solution(rubric: &Rubric) -> Result<(), Error> {
    let public = rubric.suites().filter(|suite| !suite.hidden);
    for (_, file) in public.flat_map(|suite| suite.sources_where(|role| role == FileRole::Embedded))
    {
        let reference = engine::read_reference(rubric)?.files.sources;
        if file.functions().next().is_some()
            && reference.iter().any(|solution| solution.text == file.text)
        {
            return Err(Error::input(
                format!(
                    "the pack would hold {}, which is the reference solution",
                    file.path
                ),
                "name the starter file in `files`, with the same tests but without the solution",
            ));
        }
    }
    Ok(())
}
