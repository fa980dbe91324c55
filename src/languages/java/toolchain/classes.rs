//! Compiled classes made ready to run, and the decision whether their cases may share a JVM.

use std::sync::Arc;

use super::classfile::ClassFile;
use super::protocol;
use crate::languages::Settings;
use crate::languages::toolchain::Program;
use crate::model::build::Artifacts;
use crate::support::digest::Digest;
use crate::support::error::Fault;

/// Packages whose classes keep no state that outlives a case, apart from the exceptions below.
const RESETTABLE_PACKAGES: &[&str] = &[
    "java/io",
    "java/lang",
    "java/lang/runtime",
    "java/math",
    "java/nio",
    "java/nio/charset",
    "java/nio/file",
    "java/text",
    "java/time",
    "java/time/format",
    "java/time/temporal",
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/function",
    "java/util/random",
    "java/util/regex",
    "java/util/stream",
];

/// Classes there that reach threads, processes, class loading, the real streams or JVM-wide
/// settings.
const UNRESETTABLE_CLASSES: &[&str] = &[
    "java/io/FileDescriptor",
    "java/lang/ClassLoader",
    "java/lang/IO",
    "java/lang/Module",
    "java/lang/ModuleLayer",
    "java/lang/Process",
    "java/lang/ProcessBuilder",
    "java/lang/ProcessHandle",
    "java/lang/Runtime",
    "java/lang/SecurityManager",
    "java/lang/StackWalker",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    "java/nio/file/FileSystem",
    "java/nio/file/FileSystems",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/TimeZone",
    "java/util/Timer",
];

/// Methods of any class that do the same, or that could tell one path from the other.
const UNRESETTABLE_METHODS: &[&str] = &[
    "allocateDirect",
    "deleteOnExit",
    "forName",
    "getClassLoader",
    "getLogger",
    "getResource",
    "getResourceAsStream",
    "getStackTrace",
    "inheritedChannel",
    "load",
    "loadLibrary",
    "parallel",
    "parallelPrefix",
    "parallelSetAll",
    "parallelSort",
    "parallelStream",
    "setSecurityManager",
];

/// Harmless members of classes that are otherwise ruled out, or outside those packages.
const RESETTABLE_MEMBERS: &[(&str, &str)] = &[
    ("java/lang/IO", "print"),
    ("java/lang/IO", "println"),
    ("java/lang/IO", "readln"),
    ("java/lang/Thread", "sleep"),
    ("java/lang/Thread", "currentThread"),
    ("java/lang/Thread", "interrupt"),
    ("java/lang/invoke/LambdaMetafactory", "metafactory"),
    ("java/util/concurrent/ThreadLocalRandom", "current"),
    ("java/util/concurrent/ThreadLocalRandom", "nextInt"),
    ("java/util/concurrent/ThreadLocalRandom", "nextDouble"),
];

/// The classes that `grader.desktop` stands in for.
const NEED_A_DISPLAY: &[(&str, &str)] = &[
    ("java/applet", "Applet"),
    ("java/awt", "Canvas"),
    ("java/awt", "Frame"),
    ("java/awt", "GraphicsEnvironment"),
    ("java/awt", "Panel"),
    ("java/awt", "Toolkit"),
    ("java/awt", "Window"),
    ("javax/swing", "JApplet"),
    ("javax/swing", "JFrame"),
];

/// Strings that name the real streams, a path outside the folder, or the JVM's own command.
const UNRESETTABLE_STRING_STARTS: &[&str] = &["/dev/", "/proc/", "../", "sun.java.command"];

const JDK_PACKAGE_STARTS: &[&str] = &["java/", "javax/", "jdk/", "sun/", "com/sun/"];

pub struct CompiledClasses {
    /// The key of the program that they are.
    pub key: Digest,
    /// Each class with its binary name, such as `shapes.Outer$Inner`.
    classes: Vec<(String, ClassFile)>,
    settings: Arc<Settings>,
    /// The message that loads them into a shared JVM. It is `None` if each case needs its own JVM.
    pub load_message: Option<Vec<u8>>,
}

impl CompiledClasses {
    pub fn new(program: &Program) -> Result<Self, Fault> {
        let mut classes = Vec::new();
        for (path, bytes) in program.artifacts.iter() {
            let mut class = ClassFile::parse(bytes)
                .ok_or_else(|| Fault(format!("could not read the compiled {path}")))?;
            class.redirect("java/lang/System", "console", "grader/Console");
            class.rename("java/io/Console", "grader/Console");
            classes.push((path.trim_end_matches(".class").replace('/', "."), class));
        }
        let settings = program.language.settings.clone();
        let can_share =
            settings.libraries.is_empty() && classes.iter().all(|(_, class)| is_resettable(class));
        let load_message = can_share.then(|| load_message(&classes));
        Ok(Self {
            key: program.key,
            classes,
            settings,
            load_message,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.classes.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Returns the course's libraries, by file name.
    pub fn jars(&self) -> &Artifacts {
        &self.settings.libraries
    }

    /// Returns each class file's path and content. A program that `draws` gets the stand-ins for a
    /// desktop.
    pub fn files(&self, draws: bool) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.classes.iter().cloned().map(move |(name, mut class)| {
            if draws {
                use_stand_ins(&mut class);
            }
            (
                format!("{}.class", name.replace('.', "/")),
                class.to_bytes(),
            )
        })
    }
}

/// In a shared JVM, `System.exit` must end only the case, so it is sent to the host.
fn load_message(classes: &[(String, ClassFile)]) -> Vec<u8> {
    let mut redirected = Vec::new();
    for (name, mut class) in classes.iter().cloned() {
        class.redirect("java/lang/System", "exit", "grader/Host");
        class.redirect("java/lang/IO", "readln", "grader/LineReader");
        redirected.push((name, class.to_bytes()));
    }
    protocol::load(&redirected)
}

fn use_stand_ins(class: &mut ClassFile) {
    class.redirect(
        "javax/swing/SwingUtilities",
        "getWindowAncestor",
        "grader/desktop/Window",
    );
    class.rename("getToolkit", "standInToolkit");
    for (package, name) in NEED_A_DISPLAY {
        class.rename(
            &format!("{package}/{name}"),
            &format!("grader/desktop/{name}"),
        );
    }
}

/// Returns whether a new class loader is enough to undo all that `class` can do.
fn is_resettable(class: &ClassFile) -> bool {
    class
        .members()
        .all(|(owner, name)| is_resettable_member(owner, name))
        && !class.texts().any(is_unresettable_text)
}

fn is_resettable_member(owner: &str, name: &str) -> bool {
    let is_in_jdk = JDK_PACKAGE_STARTS
        .iter()
        .any(|start| owner.starts_with(start));
    if !is_in_jdk || RESETTABLE_MEMBERS.contains(&(owner, name)) {
        return true;
    }
    let package = owner.rsplit_once('/').map_or("", |(package, _)| package);
    RESETTABLE_PACKAGES.contains(&package)
        && !UNRESETTABLE_CLASSES.contains(&owner)
        && !UNRESETTABLE_METHODS.contains(&name)
}

fn is_unresettable_text(text: &str) -> bool {
    // A finaliser runs on another thread.
    text == "finalize"
        || UNRESETTABLE_STRING_STARTS
            .iter()
            .any(|start| text.starts_with(start))
}
