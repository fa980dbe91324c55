//! The `draw` check, where there was no window to take a picture of.

use super::{assert_rows, describe, project_of, rubric_with, threw};
use crate::compare::picture::ReferencePicture;
use crate::judge::TestedCode;
use crate::judge::drawing::{self, WindowRun};
use crate::model::observation::{Ending, NoWindow, Observation};
use crate::model::picture::{Picture, Size};
use crate::rubric::{CheckKind, PreparedDrawing};

#[test]
fn no_window_fails_unless_the_grader_could_not_show_it() {
    let rubric = rubric_with("java", "kind = 'draw'");
    let CheckKind::Draw(written) = &rubric.criteria[0].checks[0].kind else {
        panic!("the check is not a drawing");
    };
    let size = Size {
        width: 50,
        height: 50,
    };
    let red = Picture::from_pixels(size, &[[255, 0, 0]; 50 * 50]).unwrap();
    let check = PreparedDrawing {
        rules: written.rules.clone(),
        pictures: vec![ReferencePicture::new(red).into()],
    };
    let project = project_of(&rubric, &[("Box.java", "class Box {\n}")]);
    let code = TestedCode {
        project: &project,
        files: &project.all_files(),
    };
    let rows = [
        (
            Ending::NoWindow(NoWindow::NeverMade),
            "failed (cause known)
             The program opens no window, and has no component or applet to show in one.
             flag: No window was shown.",
        ),
        (
            Ending::NoWindow(NoWindow::NeverShown),
            "failed (cause known)
             The window is made but never shown.
             advice: Call setVisible(true) on it.
             flag: No window was shown.",
        ),
        (
            Ending::Exited(0),
            "failed (cause known)
             The program ended before its window could be seen.
             advice: Leave the window open: do not call System.exit.",
        ),
        (
            threw("OddException"),
            "failed (cause known) Box.java:2: The program threw OddException.",
        ),
        (
            threw("HeadlessException"),
            "pending
             This program could not be shown without a screen, so a person will mark it.
             flag: The drawing could not be captured (HeadlessException). Run it and mark it
             yourself.",
        ),
        (
            Ending::NoWindow(NoWindow::NeedsArguments("Box".to_owned())),
            "pending
             This program could not be shown without a screen, so a person will mark it.
             flag: The drawing could not be captured (nothing opens Box, and its constructor needs
             arguments). Run it and mark it yourself.",
        ),
    ];
    assert_rows(rows.map(|(ending, expected)| {
        let run = WindowRun {
            sizes: &[],
            observation: &Observation::new(ending),
        };
        (describe(&drawing::judge(&check, run, code)), expected)
    }));
}
