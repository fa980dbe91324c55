//! Runs the reference solution, for the answers and the pictures that a rubric leaves out.

use std::sync::Arc;

use super::PreparationFailure;
use super::draft::DraftRubric;
use crate::compare::picture::ReferencePicture;
use crate::engine::builder::Builder;
use crate::engine::runner::SubmissionRunner;
use crate::engine::target::Target;
use crate::judge::drawing::{WindowRun, explain_no_picture};
use crate::judge::{CaseRun, TestedCode, behaviour};
use crate::languages::toolchain::Secrecy;
use crate::model::observation::{Ending, Observation, Request};
use crate::model::results::Finding;
use crate::rubric::{Answer, CheckKind, Drawing, Rubric, WrittenBehaviour};
use crate::submission::project::Project;
use crate::support::error::Fault;
use crate::support::text;

pub struct ReferenceRun<'a, 'context> {
    runner: &'a mut SubmissionRunner<'context>,
    rubric: &'a Rubric,
    builder: Builder<'a>,
}

/// Why the reference is of no use for one check.
enum Shortfall {
    /// `what` follows "the reference" in a sentence, and the findings give the details.
    Mistake {
        what: &'static str,
        findings: Vec<Finding>,
    },
    Fault(Fault),
}

impl From<Fault> for Shortfall {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl<'a, 'context> ReferenceRun<'a, 'context> {
    pub fn new(
        runner: &'a mut SubmissionRunner<'context>,
        rubric: &'a Rubric,
        reference: &'a Project<'a>,
    ) -> Self {
        Self {
            runner,
            rubric,
            builder: Builder::new(reference, rubric.build_limits),
        }
    }

    pub fn complete(mut self, draft: &mut DraftRubric<'_>) -> Result<(), PreparationFailure> {
        for secrecy in [Secrecy::Public, Secrecy::Hidden] {
            for check in &mut draft.checks {
                if let CheckKind::Behaviour(behaviour) = &mut check.kind {
                    self.answer_cases(behaviour, check.program, secrecy)
                        .map_err(|shortfall| self.failure(shortfall, check.line))?;
                }
            }
        }
        for check in &mut draft.checks {
            if let CheckKind::Draw(drawing) = &mut check.kind {
                let pictures = self.take_pictures(&drawing.rules, check.program);
                drawing.pictures =
                    Some(pictures.map_err(|shortfall| self.failure(shortfall, check.line))?);
            }
        }
        Ok(())
    }

    fn answer_cases(
        &mut self,
        check: &mut WrittenBehaviour,
        program: Option<&str>,
        secrecy: Secrecy,
    ) -> Result<(), Shortfall> {
        let is_open = |index: &usize| {
            let written = &check.cases[*index];
            written.answer.is_none() && Secrecy::of(written.case.hidden) == secrecy
        };
        let open: Vec<usize> = (0..check.cases.len()).filter(is_open).collect();
        if open.is_empty() {
            return Ok(());
        }
        let rules = &check.rules;
        let target = self
            .builder
            .for_cases(self.runner, rules, &check.classes(), program)?;
        let target = self.ready(target)?;
        let requests: Vec<_> = open
            .iter()
            .map(|index| {
                Request {
                    // The answer is the same without this, and a machine may lack the tool.
                    checks_memory: false,
                    ..target.request(rules, &check.cases[*index].case, 0, &self.rubric.spellings)
                }
            })
            .collect();
        // The cases after one that is stopped are not needed, since that one fails the reference.
        let observations =
            self.runner
                .observe_until_stopped(&target.code.program, &requests, secrecy)?;
        for ((index, request), observation) in open.into_iter().zip(&requests).zip(&observations) {
            let written = &mut check.cases[index];
            let run = CaseRun {
                rules,
                case: &written.case,
                observation,
            };
            let code = target.code.tested_in(self.builder.project);
            if !request.own_data.is_empty() {
                let bare = [request.without_own_data()];
                let without_data =
                    self.runner
                        .observe_until_stopped(&target.code.program, &bare, secrecy)?;
                ensure_data_changes_no_answer(run, &without_data[0], code)?;
            }
            written.answer = Some(answer_of(run, code)?);
        }
        Ok(())
    }

    fn take_pictures(
        &mut self,
        rules: &Drawing,
        program: Option<&str>,
    ) -> Result<Vec<Arc<ReferencePicture>>, Shortfall> {
        let target = self.builder.for_drawing(self.runner, program)?;
        let target = self.ready(target)?;
        let sizes = self.rubric.sizes_for(program);
        let observation = self
            .runner
            .observe(&target.code.program, target.request(rules, &sizes))?;
        let run = WindowRun {
            sizes: &sizes,
            observation: &observation,
        };
        let no_picture = |finding| Shortfall::Mistake {
            what: "gives no picture",
            findings: vec![finding],
        };
        let mut pictures = Vec::new();
        for picture in run.pictures_for(rules) {
            let Some(picture) = picture else {
                let code = target.code.tested_in(self.builder.project);
                return Err(no_picture(explain_no_picture(rules, &observation, code)));
            };
            let analysed = ReferencePicture::new(picture.clone());
            if analysed.is_blank() {
                return Err(no_picture(Finding::new(
                    "Its window is blank, so an empty one would pass.",
                )));
            }
            pictures.push(Arc::new(analysed));
        }
        Ok(pictures)
    }

    fn ready<T>(&self, target: Target<T>) -> Result<T, Shortfall> {
        match target {
            Target::Ready(ready) => Ok(ready),
            Target::Absent(finding) => Err(Shortfall::Mistake {
                what: "lacks what this check runs",
                findings: vec![*finding],
            }),
            Target::DoesNotCompile => Err(Shortfall::Mistake {
                what: "does not compile",
                findings: self.builder.compile_errors.clone(),
            }),
        }
    }

    fn failure(&self, shortfall: Shortfall, line: usize) -> PreparationFailure {
        match shortfall {
            Shortfall::Fault(fault) => fault.into(),
            Shortfall::Mistake { what, findings } => {
                let location = self.rubric.location_of(line);
                let folder = self.rubric.reference.display();
                let problem = format!("{location}: the reference in {folder} {what}");
                PreparationFailure::Program { problem, findings }
            }
        }
    }
}

/// A reference may have data files of its own, as a student may. But if it runs cleanly without them
/// and gives another answer, there is no telling which of the two answers is meant.
fn ensure_data_changes_no_answer(
    run: CaseRun<'_>,
    without_data: &Observation,
    code: TestedCode<'_>,
) -> Result<(), Shortfall> {
    let is_clean = matches!(without_data.ending, Ending::Exited(0) | Ending::Returned(_));
    let other_answer = CaseRun {
        observation: without_data,
        ..run
    }
    .as_answer();
    // The answers are compared as text, since NaN is not equal to itself.
    if !is_clean
        || other_answer.is_none()
        || format!("{other_answer:?}") == format!("{:?}", run.as_answer())
    {
        return Ok(());
    }
    let paths = code.project.data_files().map(|(path, _)| path).take(6);
    let advice = "If the course provides a file, move it to the rubric's folder and list it under \
                  `data`. If it is left over from a run, delete it.";
    let mut finding = Finding::new(format!("Its folder holds {}.", text::list(paths, "and")))
        .advising(Some(advice.to_owned()));
    finding.given = run.given();
    Err(Shortfall::Mistake {
        what: "gives one answer with the data files in its folder, and another without them",
        findings: vec![finding],
    })
}

fn answer_of(run: CaseRun<'_>, code: TestedCode<'_>) -> Result<Answer, Shortfall> {
    let no_answer = |finding| Shortfall::Mistake {
        what: "gives no answer for a case",
        findings: vec![finding],
    };
    let Some(answer) = run.as_answer() else {
        return Err(no_answer(behaviour::explain_unanswered(run, code)));
    };
    let comparison = &run.rules.comparison;
    if let Answer::Text(text) = &answer
        && comparison.has_patterns()
        && comparison.contains
        && comparison.lines(text).is_empty()
    {
        let mut finding =
            Finding::new("No line of its output matches `select`, so any output would pass.");
        finding.given = run.given();
        return Err(no_answer(finding));
    }
    Ok(answer)
}
