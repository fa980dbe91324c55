//! The instructor's own programs: generators and checkers. They run in the sandbox too.

use std::sync::Arc;

use super::bench::{Bench, Built};
use super::grade::{Builder, Target};
use crate::judge;
use crate::languages::command::Toolchain;
use crate::model::observation::{Action, Ending, Request};
use crate::model::results::Finding;
use crate::rubric::Rubric;
use crate::submission::project::Project;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::text;
use crate::syntax::SourceFile;

pub struct Helper {
    source: SourceFile,
    /// A rubric for it alone, in its own language.
    rubric: Rubric,
    built: Built,
    entry: String,
}

/// What went well, or what is wrong with the program.
pub type Attempt<T> = Result<Result<T, Vec<Finding>>, Fault>;

impl Helper {
    pub fn build(bench: &mut Bench<'_>, course: &Rubric, source: &SourceFile) -> Attempt<Self> {
        let rubric = Rubric {
            supplied: Vec::new(),
            criteria: Vec::new(),
            release: course.release.max(17),
            language: source.language,
            toolchain: if source.language == course.language {
                course.toolchain.clone()
            } else {
                Toolchain::built_in(source.language)
            },
            ..course.clone()
        };
        let project = Project::new(vec![source.clone()], &rubric);
        let mut builder = Builder::new(&project);
        let (built, entry) = match builder.for_running(bench, None)? {
            Target::Ready(subject) => (Built::clone(&subject.built), subject.entry),
            Target::Absent(finding) => return Ok(Err(vec![*finding])),
            Target::Unbuilt => return Ok(Err(builder.errors)),
        };
        Ok(Ok(Self {
            source: source.clone(),
            rubric,
            built,
            entry,
        }))
    }

    /// What it prints. The cache keeps that apart for each `occasion`.
    pub fn run(
        &self,
        bench: &mut Bench<'_>,
        args: Vec<String>,
        files: &[(&str, &str)],
        occasion: Option<Digest>,
    ) -> Attempt<String> {
        let limits = self.rubric.build_limits;
        let mut request = Request::new(
            Action::Run {
                entry: self.entry.clone(),
                args,
            },
            limits,
        );
        request.files.extend(
            files
                .iter()
                .map(|(name, text)| ((*name).to_owned(), (*text).to_owned())),
        );
        let seen: Arc<_> = bench.observe(&self.built.for_occasion(occasion), &request, false)?;
        Ok(match &seen.ending {
            Ending::Exited(0) => Ok(text::from_output(&seen.stdout)),
            ending => {
                let project = Project::new(vec![self.source.clone()], &self.rubric);
                Err(vec![judge::abnormal(
                    "It",
                    "",
                    ending,
                    &limits,
                    &project,
                    &project.whole(),
                )])
            }
        })
    }

    /// As a checker: its objection to `output`, if it has one. If it fails, the fault is ours.
    pub fn objection(
        &self,
        bench: &mut Bench<'_>,
        [input, output, expected]: [&str; 3],
        occasion: Digest,
    ) -> Result<Option<String>, Fault> {
        let files = [
            ("input.txt", input),
            ("output.txt", output),
            ("expected.txt", expected),
        ];
        let failed = |how: &str| Fault(format!("the rubric's checker {} {how}", self.source.path));
        let printed = self.run(
            bench,
            files.iter().map(|(name, _)| (*name).to_owned()).collect(),
            &files,
            Some(occasion),
        )?;
        // What it said as it crashed may quote a hidden case, and the cause is shown to the student.
        let printed = printed.map_err(|findings| {
            let line = findings
                .iter()
                .find_map(|finding| finding.place.as_ref())
                .map(|place| format!(" at its line {}", place.line));
            failed(&format!(
                "crashed or was stopped{}",
                line.unwrap_or_default()
            ))
        })?;
        match printed.trim() {
            "right" => Ok(None),
            verdict => match verdict.strip_prefix("wrong") {
                Some(reason) => Ok(Some(text::clip(
                    reason.trim_start_matches([':', ' ', '\n']),
                    400,
                ))),
                None => Err(failed("printed neither `right` nor `wrong: REASON`")),
            },
        }
    }
}
