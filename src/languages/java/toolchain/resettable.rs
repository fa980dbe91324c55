//! Decides whether a class may run in a JVM that other cases share.

use super::classfile::ClassFile;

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
    // The classes in a jar join strings with this.
    (
        "java/lang/invoke/StringConcatFactory",
        "makeConcatWithConstants",
    ),
    ("java/util/concurrent/ThreadLocalRandom", "current"),
    ("java/util/concurrent/ThreadLocalRandom", "nextInt"),
    ("java/util/concurrent/ThreadLocalRandom", "nextDouble"),
];

/// Strings that name the real streams, a path outside the folder, or the JVM's own command.
const UNRESETTABLE_STRING_STARTS: &[&str] = &["/dev/", "/proc/", "../", "sun.java.command"];

const JDK_PACKAGE_STARTS: &[&str] = &["java/", "javax/", "jdk/", "sun/", "com/sun/"];

/// Returns whether a new class loader is enough to undo all that `class` can do.
pub fn is_resettable(class: &ClassFile) -> bool {
    class
        .members()
        .all(|(owner, name)| is_resettable_member(owner, name))
        && !class.texts().any(is_unresettable_text)
}

pub fn is_in_jdk(class_name: &str) -> bool {
    JDK_PACKAGE_STARTS
        .iter()
        .any(|start| class_name.starts_with(start))
}

fn is_resettable_member(owner: &str, name: &str) -> bool {
    if !is_in_jdk(owner) || RESETTABLE_MEMBERS.contains(&(owner, name)) {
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
