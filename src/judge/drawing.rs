//! Judges a program's window against the reference's.

use super::{Outcome, Verdict, abnormal};
use crate::compare::picture::{Scene, compare};
use crate::languages::advice::Symptom;
use crate::model::observation::{Ending, NoWindow, Observation};
use crate::model::picture::{Picture, Size};
use crate::model::results::{Finding, PicturePair};
use crate::rubric::Drawing;
use crate::submission::project::{FileSet, Project};
use crate::support::text;

/// The pictures that `check` looks at, of those taken at the opening and then at `sizes`.
pub fn wanted_pictures<'a>(
    check: &Drawing,
    sizes: &[Size],
    seen: &'a Observation,
) -> Vec<Option<&'a Picture>> {
    let resized = check.resize.iter().map(|wanted| {
        seen.pictures
            .get(1 + sizes.iter().position(|size| size == wanted)?)
    });
    std::iter::once(seen.pictures.first())
        .chain(resized)
        .collect()
}

pub fn judge(
    check: &Drawing,
    sizes: &[Size],
    seen: &Observation,
    project: &Project<'_>,
    unit: &FileSet,
) -> Verdict {
    let mut verdict = Verdict::passed();
    let mut opened: Option<Scene> = None;
    for (picture, model) in wanted_pictures(check, sizes, seen)
        .into_iter()
        .zip(&check.expected)
    {
        let Some(picture) = picture else {
            if verdict.findings.is_empty() {
                return Verdict {
                    pictures: verdict.pictures,
                    pngs: verdict.pngs,
                    ..uncaptured(check, seen, project, unit)
                };
            }
            break;
        };
        let scene = Scene::of(picture);
        let before = opened.as_ref().map(|own| [&check.expected[0].scene, own]);
        let likeness = compare(&model.scene, &scene, before, check.tolerance);
        let label = format!(
            "{} {}",
            if opened.is_some() {
                "after resizing to"
            } else {
                "as it opens, at"
            },
            picture.size
        );
        // A check of resizing leaves the first picture to the check before it, unless that is wrong.
        if opened.is_some() || check.resize.is_empty() || likeness.fault.is_some() {
            let png = picture.to_png();
            let (expected, actual) = (model.png.name.clone(), png.name.clone());
            verdict.pictures.push(PicturePair {
                label: label.clone(),
                expected,
                actual,
                right: likeness.fault.is_none(),
            });
            verdict.pngs.extend([model.png.clone(), png]);
            let marked = if likeness.fault.is_some() {
                "wrong"
            } else {
                "right"
            };
            verdict.flags.extend(
                likeness
                    .doubt
                    .map(|doubt| format!("The drawing {label} is marked {marked}, but {doubt}.")),
            );
        }
        if let Some(fault) = likeness.fault.filter(|_| verdict.findings.is_empty()) {
            verdict.outcome = Outcome::Judged { right: 0, of: 1 };
            let language = project.language.advice();
            verdict.findings.push(if opened.is_some() {
                Finding::new(format!("After resizing to {}, {fault}.", picture.size))
                    .advising(language.advise(&Symptom::WrongAfterResize))
            } else {
                let advice = if scene.is_blank() {
                    language.advise(&Symptom::BlankWindow)
                } else {
                    None
                };
                Finding::new(format!("In the window as it opens, {fault}.")).advising(advice)
            });
        }
        opened.get_or_insert(scene);
    }
    verdict
}

fn uncaptured(
    check: &Drawing,
    seen: &Observation,
    project: &Project<'_>,
    unit: &FileSet,
) -> Verdict {
    let our_limit = match &seen.ending {
        Ending::Threw(thrown) if (check.windows.needs_a_screen)(thrown) => Some(format!(
            "{}: {}",
            thrown.name,
            text::clip(
                thrown.message.trim().lines().next().unwrap_or_default(),
                160
            )
        )),
        Ending::NoWindow(NoWindow::NeedsArguments(class)) => Some(format!(
            "nothing opens {class}, and its constructor needs arguments"
        )),
        _ => None,
    };
    match our_limit {
        Some(cause) => Verdict {
            outcome: Outcome::Pending,
            ..Verdict::failed(Finding::new(
                "This program could not be shown without a screen, so a person will mark it.",
            ))
        }
        .flagged(format!(
            "The drawing could not be captured ({}). Run it and mark it yourself.",
            cause.trim_end_matches([':', ' '])
        )),
        None => {
            let verdict = Verdict {
                cause_is_known: true,
                ..Verdict::failed(no_picture(check, seen, project, unit))
            };
            if matches!(seen.ending, Ending::NoWindow(_)) {
                verdict.flagged("No window was shown.")
            } else {
                verdict
            }
        }
    }
}

/// Why a picture was not taken.
pub fn no_picture(
    check: &Drawing,
    seen: &Observation,
    project: &Project<'_>,
    unit: &FileSet,
) -> Finding {
    match &seen.ending {
        Ending::NoWindow(NoWindow::NeverShown) => {
            Finding::new("The window is made but never shown.")
                .advising(project.language.advice().advise(&Symptom::WindowNeverShown))
        }
        Ending::NoWindow(_) => Finding::new(
            "The program opens no window, and has no component or applet to show in one.",
        ),
        Ending::Exited(_) => Finding::new("The program ended before its window could be seen.")
            .advising(project.language.advice().advise(&Symptom::ExitBeforeWindow)),
        ending => {
            let subject = if seen.pictures.is_empty() {
                "The program"
            } else {
                "When its window was resized, the program"
            };
            abnormal(subject, "", ending, &check.limits, project, unit)
        }
    }
}
