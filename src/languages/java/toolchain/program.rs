//! Compiled classes made ready to run, and the decision whether their cases may share a JVM.

use super::classfile::ClassFile;
use super::protocol;
use crate::model::observation::Artifacts;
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

/// Classes there that reach threads, processes, class loading, the real streams or JVM-wide settings.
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

pub struct Program {
    pub id: Digest,
    /// By binary name.
    classes: Vec<(String, ClassFile)>,
    /// The course's libraries, by file name.
    pub jars: Artifacts,
    /// The message that loads it into a shared JVM, unless each case needs a JVM of its own.
    pub shared_load: Option<Vec<u8>>,
}

impl Program {
    pub fn new(id: Digest, artifacts: &Artifacts, jars: Artifacts) -> Result<Self, Fault> {
        let mut classes = Vec::new();
        for (path, bytes) in artifacts {
            let mut class = ClassFile::parse(bytes)
                .ok_or_else(|| Fault(format!("could not read the compiled {path}")))?;
            class.redirect("java/lang/System", "console", "grader/Console");
            class.rename("java/io/Console", "grader/Console");
            classes.push((path.trim_end_matches(".class").replace('/', "."), class));
        }
        let shared_load =
            (jars.is_empty() && classes.iter().all(|(_, class)| is_resettable(class))).then(|| {
                let shared = classes.iter().cloned().map(|(name, mut class)| {
                    class.redirect("java/lang/System", "exit", "grader/Host");
                    (name, class.to_bytes())
                });
                protocol::load(&shared.collect::<Vec<_>>())
            });
        Ok(Self {
            id,
            classes,
            jars,
            shared_load,
        })
    }

    pub fn class_names(&self) -> Vec<String> {
        self.classes.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Each class file's path and content. One that `draws` uses the stand-ins for a desktop.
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

fn is_resettable(class: &ClassFile) -> bool {
    let is_harmless = |(owner, name): (&str, &str)| {
        let package = owner.rsplit_once('/').map_or("", |(package, _)| package);
        let of_the_jdk = ["java/", "javax/", "jdk/", "sun/", "com/sun/"]
            .iter()
            .any(|prefix| owner.starts_with(prefix));
        !of_the_jdk
            || RESETTABLE_MEMBERS.contains(&(owner, name))
            || RESETTABLE_PACKAGES.contains(&package)
                && !UNRESETTABLE_CLASSES.contains(&owner)
                && !UNRESETTABLE_METHODS.contains(&name)
    };
    // A finaliser runs on another thread, and a path can name the real streams or leave the folder.
    let is_telling = |text: &str| {
        text == "finalize"
            || ["/dev/", "/proc/", "../", "sun.java.command"]
                .iter()
                .any(|start| text.starts_with(start))
    };
    class.members().all(is_harmless) && !class.texts().any(is_telling)
}
