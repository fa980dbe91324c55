//! Judges a program's window against the reference's.

use super::endings::{self, Sentence};
use super::{Outcome, TestedCode, Verdict};
use crate::compare::picture::{AnalysedPicture, BeforeResizing, ReferencePicture, compare};
use crate::languages::advice::Symptom;
use crate::model::observation::{Ending, NoWindow, Observation};
use crate::model::picture::{Picture, Size};
use crate::model::results::{Finding, PicturePair};
use crate::rubric::{Drawing, PreparedDrawing};
use crate::support::text;

/// One run of a program, in which its window was resized to each of `sizes` in turn.
#[derive(Clone, Copy)]
pub struct WindowRun<'a> {
    pub sizes: &'a [Size],
    pub observation: &'a Observation,
}

impl<'a> WindowRun<'a> {
    /// Returns the pictures that a check looks at: the window as it opens, and then at each of the
    /// check's sizes. A picture is `None` if the program had ended by then.
    pub fn pictures_for(&self, rules: &Drawing) -> Vec<Option<&'a Picture>> {
        let taken = &self.observation.pictures;
        let mut pictures = vec![taken.first()];
        for wanted in &rules.resize {
            let position = self.sizes.iter().position(|size| size == wanted);
            pictures.push(position.and_then(|position| taken.get(1 + position)));
        }
        pictures
    }
}

pub fn judge(check: &PreparedDrawing, run: WindowRun<'_>, code: TestedCode<'_>) -> Verdict {
    let rules = &check.rules;
    let mut verdict = Verdict::passed();
    // This is the student's window as it opened, once that has been looked at.
    let mut opened: Option<AnalysedPicture> = None;
    for (picture, expected) in run.pictures_for(rules).into_iter().zip(&check.pictures) {
        let Some(picture) = picture else {
            if verdict.is_passed() {
                let Verdict { pictures, pngs, .. } = verdict;
                return Verdict {
                    pictures,
                    pngs,
                    ..without_picture(rules, run.observation, code)
                };
            }
            break;
        };
        let is_resized = opened.is_some();
        let scene = AnalysedPicture::of(picture);
        let before_resizing = opened.as_ref().map(|drawn| BeforeResizing {
            model: &check.pictures[0].scene,
            drawn,
        });
        let likeness = compare(&expected.scene, &scene, before_resizing, rules.tolerance);
        let is_right = likeness.difference.is_none();
        // A check of resizing leaves the first picture to the check before it, unless that is
        // wrong.
        if is_resized || rules.resize.is_empty() || !is_right {
            let moment = if is_resized {
                "after resizing to"
            } else {
                "as it opens, at"
            };
            let label = format!("{moment} {}", picture.size);
            if let Some(doubt) = likeness.doubt {
                let marked = if is_right { "right" } else { "wrong" };
                verdict.flags.push(format!(
                    "The drawing {label} is marked {marked}, but {doubt}."
                ));
            }
            add_picture_pair(&mut verdict, label, expected, picture, is_right);
        }
        if let Some(difference) = likeness.difference
            && verdict.is_passed()
        {
            verdict.outcome = Outcome::Judged { right: 0, of: 1 };
            verdict.findings.push(if is_resized {
                wrong_after_resizing(&difference, picture.size, code)
            } else {
                wrong_as_it_opens(&difference, &scene, code)
            });
        }
        opened.get_or_insert(scene);
    }
    verdict
}

fn add_picture_pair(
    verdict: &mut Verdict,
    label: String,
    expected: &ReferencePicture,
    actual: &Picture,
    right: bool,
) {
    let png = actual.to_png();
    verdict.pictures.push(PicturePair {
        label,
        expected: expected.png.name.clone(),
        actual: png.name.clone(),
        right,
    });
    verdict.pngs.extend([expected.png.clone(), png]);
}

fn wrong_after_resizing(difference: &str, size: Size, code: TestedCode<'_>) -> Finding {
    let advice = code
        .project
        .language
        .advice()
        .advise(&Symptom::WrongAfterResize);
    Finding::new(format!("After resizing to {size}, {difference}.")).advising(advice)
}

fn wrong_as_it_opens(difference: &str, scene: &AnalysedPicture, code: TestedCode<'_>) -> Finding {
    let finding = Finding::new(format!("In the window as it opens, {difference}."));
    if scene.is_blank() {
        finding.advising(code.project.language.advice().advise(&Symptom::BlankWindow))
    } else {
        finding
    }
}

/// Judges a program that ended before a picture was taken.
fn without_picture(rules: &Drawing, observation: &Observation, code: TestedCode<'_>) -> Verdict {
    if let Some(cause) = grader_limitation(rules, &observation.ending) {
        let finding = Finding::new(
            "This program could not be shown without a screen, so a person will mark it.",
        );
        let cause = cause.trim_end_matches([':', ' ']);
        return Verdict::pending(finding).flagged(format!(
            "The drawing could not be captured ({cause}). Run it and mark it yourself."
        ));
    }
    let mut verdict = Verdict::failed(explain_no_picture(rules, observation, code));
    verdict.cause_is_known = true;
    match observation.ending {
        Ending::NoWindow(_) => verdict.flagged("No window was shown."),
        _ => verdict,
    }
}

/// Returns why the grader could not show the program, if that is no mistake of the student's.
fn grader_limitation(rules: &Drawing, ending: &Ending) -> Option<String> {
    match ending {
        Ending::Threw(thrown) if (rules.windows.needs_a_screen)(thrown) => {
            let first_line = thrown.message.trim().lines().next().unwrap_or_default();
            Some(format!("{}: {}", thrown.name, text::clip(first_line, 160)))
        }
        Ending::NoWindow(NoWindow::NeedsArguments(class)) => Some(format!(
            "nothing opens {class}, and its constructor needs arguments"
        )),
        _ => None,
    }
}

pub fn explain_no_picture(
    rules: &Drawing,
    observation: &Observation,
    code: TestedCode<'_>,
) -> Finding {
    let language = code.project.language.advice();
    match &observation.ending {
        Ending::NoWindow(NoWindow::NeverShown) => {
            Finding::new("The window is made but never shown.")
                .advising(language.advise(&Symptom::WindowNeverShown))
        }
        Ending::NoWindow(_) => Finding::new(
            "The program opens no window, and has no component or applet to show in one.",
        ),
        Ending::Exited(_) => Finding::new("The program ended before its window could be seen.")
            .advising(language.advise(&Symptom::ExitBeforeWindow)),
        ending => {
            let subject = if observation.pictures.is_empty() {
                "The program"
            } else {
                "When its window was resized, the program"
            };
            endings::explain(&Sentence::about(subject), ending, &rules.limits, code)
        }
    }
}
