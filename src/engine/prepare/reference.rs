//! Runs the reference solution, for the answers and the pictures that a rubric leaves out.

use std::sync::Arc;
use std::time::Duration;

use super::PreparationFailure;
use super::draft::DraftRubric;
use crate::compare::picture::ReferencePicture;
use crate::engine::builder::Builder;
use crate::engine::grade::repeats;
use crate::engine::runner::SubmissionRunner;
use crate::engine::target::{BuiltCode, Target};
use crate::judge::behaviour::CaseResult;
use crate::judge::drawing::{WindowRun, explain_no_picture};
use crate::judge::{CaseRun, TestedCode, behaviour};
use crate::languages::toolchain::Secrecy;
use crate::model::index_shift::IndexShift;
use crate::model::observation::{Ending, Request};
use crate::model::results::Finding;
use crate::model::value::Value;
use crate::rubric::{
    Answer, Behaviour, CheckKind, Drawing, PreparedCase, Rubric, WrittenBehaviour,
};
use crate::submission::project::Project;
use crate::support::error::Fault;
use crate::support::text;

pub struct ReferenceRun<'a, 'context> {
    runner: &'a mut SubmissionRunner<'context>,
    rubric: &'a Rubric,
    builder: Builder<'a>,
    data_changes_an_answer: bool,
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
            data_changes_an_answer: false,
        }
    }

    /// Returns a reason to doubt the answers, if there is one.
    pub fn complete(
        mut self,
        draft: &mut DraftRubric<'_>,
    ) -> Result<Option<String>, PreparationFailure> {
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
        let paths = self
            .builder
            .project
            .data_files()
            .map(|(path, _)| path)
            .take(6);
        let doubt = format!(
            "The answers are what the reference gives without {}, and it gives others with. If the \
             course provides a file, list it under `data`. If it is left over from a run, delete it.",
            text::list(paths, "and")
        );
        Ok(self.data_changes_an_answer.then_some(doubt))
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
                    ..target.request(
                        rules,
                        &check.cases[*index].case,
                        IndexShift::default(),
                        &self.rubric.spellings,
                    )
                }
            })
            .collect();
        // The cases after one that is stopped are not needed, since that one fails the reference.
        let observations =
            self.runner
                .observe_until_stopped(&target.code.program, &requests, secrecy)?;
        let mut answered = Vec::new();
        for ((index, request), observation) in open.into_iter().zip(&requests).zip(&observations) {
            let written = &mut check.cases[index];
            let run = CaseRun {
                rules,
                case: &written.case,
                observation,
            };
            let mut answer = answer_of(run, target.code.tested_in(self.builder.project));
            let mut answering_request = request.clone();
            // Students do not get the reference's own data files, so they are used only if the
            // reference cannot do without them.
            if !request.own_data.is_empty() {
                let bare = [request.without_own_data()];
                let bare =
                    self.runner
                        .observe_until_stopped(&target.code.program, &bare, secrecy)?;
                if let Some(without_data) = clean_answer(CaseRun {
                    observation: &bare[0],
                    ..run
                }) {
                    let prepared = PreparedCase {
                        case: written.case.clone(),
                        answer: without_data,
                    };
                    self.data_changes_an_answer |=
                        !CaseResult::new(rules, &prepared, observation.clone()).passed;
                    answer = Ok(prepared.answer);
                    answering_request = request.without_own_data();
                }
            }
            let answer = answer?;
            written.answer = Some(answer.clone());
            answered.push((
                PreparedCase {
                    case: written.case.clone(),
                    answer,
                },
                answering_request,
            ));
        }
        self.ensure_answers_repeat(&check.rules, &answered, &target.code, secrecy)
    }

    /// An answer that the reference itself does not give a second time would make every mark luck.
    fn ensure_answers_repeat(
        &mut self,
        rules: &Behaviour,
        answered: &[(PreparedCase, Request)],
        built: &BuiltCode,
        secrecy: Secrecy,
    ) -> Result<(), Shortfall> {
        const MIN_RUNS: usize = 4;
        // With a checker, any of several answers will do.
        if rules.checker().is_some() {
            return Ok(());
        }
        let code = built.tested_in(self.builder.project);
        let runs = match repeats::runs_worth_making(code) {
            0 => answered.len().min(MIN_RUNS),
            worthwhile => worthwhile.max(answered.len()),
        };
        let second_run = |request: &Request, round| Request {
            round,
            ..request.clone()
        };
        if repeats::seeds_from_the_clock(code)
            && !self
                .runner
                .knows(&built.program, &second_run(&answered[0].1, 1), secrecy)
        {
            std::thread::sleep(Duration::from_secs(1));
        }
        for ((prepared, request), round) in repeats::rounds(answered, runs) {
            let again = self
                .runner
                .observe_until_stopped(&built.program, &[second_run(request, round)], secrecy)?
                .remove(0);
            let run = CaseRun {
                rules,
                case: &prepared.case,
                observation: &again,
            };
            // A case that ends badly both times is reported when the reference is graded.
            let is_same = run.as_answer().as_ref() == Some(&prepared.answer)
                || CaseResult::new(rules, prepared, again.clone()).passed;
            if !is_same {
                let advice = "Look for the clock, for threads, for the order of a hash table, and for \
                              random numbers that the grader cannot seed. Every field of a \
                              returned object counts. If several answers are \
                              right, use `select`, `compare = \"any-order\"` or a `checker`.";
                let mut finding =
                    Finding::new("It gave another answer when this case was run again.")
                        .advising(Some(advice.to_owned()));
                finding.given = run.given();
                return Err(Shortfall::Mistake {
                    what: "does not repeat its answers",
                    findings: vec![finding],
                });
            }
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

/// Returns the answer of a run that ended without any sign of failure.
fn clean_answer(run: CaseRun<'_>) -> Option<Answer> {
    let is_clean = matches!(
        run.observation.ending,
        Ending::Exited(0) | Ending::Returned(_)
    );
    if is_clean { run.as_answer() } else { None }
}

fn answer_of(run: CaseRun<'_>, code: TestedCode<'_>) -> Result<Answer, Shortfall> {
    let no_answer = |finding| Shortfall::Mistake {
        what: "gives no answer for a case",
        findings: vec![finding],
    };
    let Some(answer) = run.as_answer() else {
        return Err(no_answer(behaviour::explain_unanswered(run, code)));
    };
    if let Answer::Value(value) = &answer
        && value.parts().any(|part| matches!(part, Value::Opaque(_)))
    {
        let advice =
            "End the case with a call that gives its content, such as one that makes a list of it.";
        let mut finding = Finding::new(format!(
            "It returns {}, whose content cannot be compared.",
            run.rules.show_value(value)
        ))
        .advising(Some(advice.to_owned()));
        finding.given = run.given();
        return Err(no_answer(finding));
    }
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
