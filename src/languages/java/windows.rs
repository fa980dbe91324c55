//! What the grader must know of Swing and AWT.

use std::time::Duration;

use crate::languages::features::Windows;
use crate::model::observation::Thrown;

pub static WINDOWS: Windows = Windows {
    start_up_cpu: Duration::from_secs(8),
    needs_a_screen,
};

/// What the stand-ins for a desktop throw when they are asked for more than they can do.
const TYPES_WITHOUT_A_SCREEN: &[&str] = &[
    "HeadlessException",
    "LinkageError",
    "AWTError",
    "InternalError",
    "IllegalComponentStateException",
    "InstantiationException",
    "UnfinishedDrawing",
];

/// The words in an exception's message that blame a stand-in, or a machine without fonts.
const MESSAGES_WITHOUT_A_SCREEN: &[&str] = &["grader.desktop", "Fontconfig"];

fn needs_a_screen(thrown: &Thrown) -> bool {
    TYPES_WITHOUT_A_SCREEN.iter().any(|name| thrown.is(name))
        || MESSAGES_WITHOUT_A_SCREEN
            .iter()
            .any(|sign| thrown.message.contains(sign))
}
