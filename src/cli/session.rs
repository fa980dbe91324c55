//! What every command that grades has to do: choose a sandbox, prepare rubrics and show progress.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::notice;
use crate::engine::{self, EngineSettings, GradingContext, GradingJob, PreparationFailure};
use crate::model::results::{Assignment, Graded, Results, Status, VERSION};
use crate::report::{self, feedback};
use crate::rubric::{PreparedRubric, Rubric};
use crate::sandbox::{Level, Sandbox};
use crate::submission::intake::class::Class;
use crate::support::error::{Error, Fault};
use crate::support::parallel;

#[derive(Args, Clone)]
#[command(next_help_heading = "How programs are run")]
#[group(id = "session")]
pub struct Options {
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Compile and run everything afresh
    #[arg(long)]
    no_cache: bool,
    /// How to confine programs
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    sandbox: Choice,
    /// Start a fresh process for every case: slower, with the same marks
    #[arg(long)]
    process_per_case: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Choice {
    /// The strongest level that works here
    Auto,
    /// Linux namespaces and seccomp
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    /// Time, memory and output limits only; files and the network are not confined
    Limits,
}

/// Whose code is about to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Strangers,
    User,
}

impl Options {
    /// `private` are the paths that no program may read.
    pub fn open_lab(
        &self,
        author: Author,
        mut private: Vec<PathBuf>,
    ) -> Result<GradingContext, Error> {
        private.extend(engine::observations_folder());
        let settings = EngineSettings {
            jobs: self.jobs(),
            use_cache: !self.no_cache,
            process_per_case: self.process_per_case,
        };
        let levels: &[Level] = match self.sandbox {
            Choice::Auto => &[Level::Namespaces, Level::Landlock, Level::SeparateUser],
            Choice::Namespaces => &[Level::Namespaces],
            Choice::Landlock => &[Level::Landlock, Level::SeparateUser],
            Choice::Limits => &[],
        };
        // If this fails, the machine is at fault and not the level.
        let unconfined = Sandbox::open(Level::Limits, &[])?;
        let mut reasons = String::new();
        for level in levels {
            match Sandbox::open(*level, &private) {
                Ok(sandbox) => return Ok(GradingContext::new(sandbox, settings)),
                Err(cause) => reasons += &format!("\n  {level}: {cause}"),
            }
        }
        match (self.sandbox, author) {
            (Choice::Limits, _) => {}
            (Choice::Auto, Author::User) => notice(
                "files and the network cannot be confined here, so the code runs with your own rights, under time and output limits",
            ),
            _ => {
                return Err(Error::input(
                    format!(
                        "students' programs cannot be kept from your files and the network here{reasons}"
                    ),
                    "use Linux, WSL 2 on Windows, or the grader's Dockerfile (see docs/sandbox.md); or, if you trust the code, pass `--sandbox limits`",
                ));
            }
        }
        Ok(GradingContext::new(unconfined, settings))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(parallel::cores, usize::from)
    }

    pub fn without_cache(&self) -> Self {
        Self {
            no_cache: true,
            ..self.clone()
        }
    }
}

/// The rubric's own paths, which no program may read.
pub fn course_paths(rubric: &Rubric) -> [PathBuf; 3] {
    [
        rubric.path.clone(),
        rubric.path.with_extension(""),
        rubric.reference.clone(),
    ]
}

/// Grades each class by its rubric.
pub fn grade(
    context: &GradingContext,
    jobs: usize,
    classes: &[(Rubric, Class)],
) -> Result<Results, Error> {
    let bar = progress(
        "Checking the reference",
        classes.iter().map(|(_, class)| class.students.len()).sum(),
    );
    let mut prepared: Vec<Result<PreparedRubric, Fault>> = Vec::new();
    for outcome in parallel::map(jobs, classes, |(rubric, _)| prepare(context, rubric)) {
        prepared.push(match outcome {
            Ok(rubric) => Ok(rubric),
            Err(Error::Fault(fault)) => Err(fault),
            Err(other) => return Err(other),
        });
    }
    let mut work = Vec::new();
    for ((written, class), prepared) in classes.iter().zip(&prepared) {
        work.extend(class.students.iter().map(|student| GradingJob {
            rubric: written,
            prepared: prepared.as_ref(),
            student,
        }));
    }
    bar.set_message("Grading");
    bar.reset_eta();
    let submissions = engine::grade_all(context, &work, &engine::GradeOptions::default(), &|| {
        bar.inc(1)
    });
    Ok(results(
        context,
        classes.iter().map(|(rubric, class)| (rubric, Some(class))),
        submissions,
    ))
}

pub fn results<'a>(
    context: &GradingContext,
    rubrics: impl IntoIterator<Item = (&'a Rubric, Option<&'a Class>)>,
    submissions: Vec<Graded>,
) -> Results {
    let describe = |(rubric, class): (&Rubric, Option<&Class>)| Assignment {
        name: rubric.name.clone(),
        title: rubric.title.clone(),
        rubric_hash: rubric.digest.short(),
        toolchain: context
            .installation(&rubric.language)
            .map_or("no toolchain".to_owned(), |tools| tools.version),
        unassigned: class
            .map(|class| class.unassigned.clone())
            .unwrap_or_default(),
        missing: class.map(|class| class.missing.clone()).unwrap_or_default(),
        lms: class.and_then(|class| class.lms),
        caps: rubric.caps.clone(),
        deadline: rubric.deadline.clone(),
    };
    Results {
        version: VERSION,
        grader: env!("CARGO_PKG_VERSION").to_owned(),
        sandbox: context.sandbox_level().to_string(),
        assignments: rubrics.into_iter().map(describe).collect(),
        submissions,
        ..Results::default()
    }
}

pub fn prepare(context: &GradingContext, rubric: &Rubric) -> Result<PreparedRubric, Error> {
    let explained = |problem: String, details: String, help: &str| {
        Error::input(format!("{problem}\n\n{}", report::plain(&details)), help)
    };
    engine::prepare(context, rubric).map_err(|failure| match failure {
        PreparationFailure::Error(error) => error,
        PreparationFailure::Program { problem, findings } => explained(
            problem,
            findings
                .iter()
                .map(|finding| feedback::finding(finding, 2))
                .collect(),
            "mend that program or the rubric; nobody was graded",
        ),
        PreparationFailure::ReferenceFallsShort(mut graded) => {
            graded.reveal_hidden();
            graded.sheet.criteria.retain(|criterion| {
                criterion
                    .checks
                    .iter()
                    .any(|check| check.status != Status::Passed)
            });
            graded.sheet.notes.clear();
            let problem = format!(
                "the reference in {} does not earn full marks by {}",
                rubric.reference.display(),
                rubric.path.display()
            );
            explained(
                problem,
                feedback::body(&graded.sheet, None).trim_start().to_owned(),
                "mend the reference or the rubric; nobody was graded",
            )
        }
    })
}

/// A bar on stderr, drawn only on a terminal and cleared when dropped.
pub fn progress(message: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {pos}/{len}")
        .expect("the template is fixed")
        .progress_chars("=> ");
    let bar = ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(message)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// 3 if a fault left anything ungraded, 2 if a submission was refused, and otherwise 0.
pub fn exit_status(results: &Results) -> u8 {
    let each = results
        .submissions
        .iter()
        .filter_map(|graded| graded.sheet.why_ungraded());
    each.map(|ungraded| if ungraded.refused { 2 } else { 3 })
        .max()
        .unwrap_or(0)
}
