//! The edits that send a class's calls to the host. The student's classes and those of the course's
//! jars get the same edits.

use super::classfile::ClassFile;

/// The classes that `grader.desktop` stands in for, and that cannot be made without a display.
const WINDOW_CLASSES: &[&str] = &[
    "java/applet/Applet",
    "java/awt/Frame",
    "java/awt/Window",
    "javax/swing/JApplet",
    "javax/swing/JFrame",
];

/// The other classes that it stands in for. A program with no window keeps the real ones.
const OTHER_DESKTOP_CLASSES: &[&str] = &[
    "java/awt/Canvas",
    "java/awt/GraphicsEnvironment",
    "java/awt/Panel",
    "java/awt/Toolkit",
];

/// The kind of JVM that a class is edited for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    SharedJvm,
    OwnJvm,
    /// A JVM of its own, with stand-ins for the classes that need a display.
    OwnJvmWithDesktop,
}

/// Returns the content of the class file, edited to run at `destination`.
pub fn rewritten(class: &ClassFile, destination: Destination) -> Vec<u8> {
    let mut class = class.clone();
    class.redirect("java/lang/System", "console", "grader/Console");
    class.rename("java/io/Console", "grader/Console");
    take_out_luck(&mut class);
    match destination {
        Destination::SharedJvm => {
            // An exit must end only the case, and each case must read its own input.
            class.redirect("java/lang/System", "exit", "grader/Host");
            class.redirect("java/lang/IO", "readln", "grader/LineReader");
        }
        Destination::OwnJvm => {}
        Destination::OwnJvmWithDesktop => use_stand_ins(&mut class),
    }
    class.to_bytes()
}

/// Sends all unseeded randomness to the host, which seeds it for each case.
fn take_out_luck(class: &mut ClassFile) {
    const LUCK: &str = "grader/Luck";
    let clocks = ["currentTimeMillis", "nanoTime"];
    class.replace_construction("java/util/Random", &clocks, LUCK, "newRandom");
    class.replace_construction(
        "java/util/SplittableRandom",
        &clocks,
        LUCK,
        "newSplittableRandom",
    );
    class.replace_construction("java/security/SecureRandom", &[], LUCK, "newSecureRandom");
    class.rename(
        "java/util/concurrent/ThreadLocalRandom",
        "grader/Luck$Unseeded",
    );
    for (owner, name, stand_in) in [
        ("java/lang/Math", "random", LUCK),
        ("java/lang/StrictMath", "random", LUCK),
        ("java/util/Collections", "shuffle", LUCK),
        ("java/util/UUID", "randomUUID", LUCK),
        ("java/util/Set", "of", "grader/SteadySet"),
        ("java/util/Set", "copyOf", "grader/SteadySet"),
        ("java/util/Map", "of", "grader/SteadyMap"),
        ("java/util/Map", "ofEntries", "grader/SteadyMap"),
        ("java/util/Map", "copyOf", "grader/SteadyMap"),
    ] {
        class.redirect(owner, name, stand_in);
    }
}

pub fn names_a_window(class: &ClassFile) -> bool {
    class
        .classes_named()
        .any(|name| WINDOW_CLASSES.contains(&name))
}

fn use_stand_ins(class: &mut ClassFile) {
    class.redirect(
        "javax/swing/SwingUtilities",
        "getWindowAncestor",
        "grader/desktop/Window",
    );
    class.redirect("java/lang/Thread", "sleep", "grader/desktop/Animation");
    class.redirect("java/lang/System", "exit", "grader/desktop/Animation");
    class.rename("getToolkit", "standInToolkit");
    for real in WINDOW_CLASSES.iter().chain(OTHER_DESKTOP_CLASSES) {
        let simple_name = real.rsplit('/').next().unwrap_or(real);
        class.rename(real, &format!("grader/desktop/{simple_name}"));
    }
}
