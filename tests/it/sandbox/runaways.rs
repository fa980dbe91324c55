//! These programs run too long, use too much or leave a mess. Every level must cope with them.
//! Each loop has an end, so that a missing limit fails the test and does the machine no harm.

use super::harness::Harness;
use crate::common::java_main;

const ASSIGNMENT: &str = "runaways";

/// A program misbehaves only in the criterion `bad`, and must still earn the criterion `good`.
///
/// The wall limit is long, because on a busy machine the level `limits` may take a program that is
/// waiting for a core to be asleep.
const RUBRIC: &str = r#"version = 1
language = "java"
limits = { cpu = "1500ms", wall = "60s", memory = "64MB", build = "6s" }
[defaults.run]
output_file = "out.txt"
[[criterion]]
id = "bad"
points = 1
check = [{ kind = "run", args = ["bad"], cases = [{ input = "1", expect = "safe" }, { input = "2", expect = "safe" }] }]
[[criterion]]
id = "good"
points = 1
check = [{ kind = "run", cases = [{ expect = "safe" }] }]
"#;

/// A runaway is a program that loses the criterion `bad`.
struct Runaway {
    name: &'static str,
    code: &'static str,
    /// Its feedback must have this phrase.
    feedback: &'static str,
}

const RUNAWAYS: &[Runaway] = &[
    Runaway {
        name: "loop",
        code: "long start = System.nanoTime(); while (System.nanoTime() - start < 120e9) {}",
        feedback: "of computing",
    },
    Runaway {
        name: "read-for-ever",
        code: "long start = System.nanoTime();
            while (System.in.read() != 'q' && System.nanoTime() - start < 120e9) {}",
        feedback: "of computing",
    },
    Runaway {
        name: "wait-for-input",
        code: "Scanner in = new Scanner(System.in); in.next(); in.next();",
        feedback: "NoSuchElementException",
    },
    Runaway {
        name: "flood",
        code: r#"for (int i = 0; i < 20_000; i++) System.out.println("x".repeat(999));"#,
        feedback: "printing more than",
    },
    Runaway {
        name: "heap",
        code: "List<long[]> all = new ArrayList<>();
            for (int i = 0; i < 300; i++) all.add(new long[99_999]);",
        feedback: "OutOfMemoryError",
    },
    Runaway {
        name: "off-heap",
        code: r#"var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            field.setAccessible(true);
            Object unsafe = field.get(null);
            var allocate = unsafe.getClass().getMethod("allocateMemory", long.class);
            var fill = unsafe.getClass().getMethod("setMemory", long.class, long.class, byte.class);
            for (int i = 0; i < 30; i++)
                fill.invoke(unsafe, allocate.invoke(unsafe, 1L << 24), 1L << 24, (byte) 1);
            Thread.sleep(120_000);"#,
        feedback: "of memory",
    },
    Runaway {
        name: "stack",
        code: "main(args);",
        feedback: "StackOverflowError",
    },
    Runaway {
        name: "link",
        code: r#"Files.createSymbolicLink(Path.of("out.txt"), Path.of("COURSE/answer.txt")); return;"#,
        feedback: "not an ordinary",
    },
    Runaway {
        name: "fifo",
        code: r#"new ProcessBuilder("mkfifo", "out.txt").start().waitFor(); return;"#,
        feedback: "not an ordinary",
    },
    Runaway {
        name: "huge",
        code: r#"Files.write(Path.of("out.txt"), new byte[8 << 20]); return;"#,
        feedback: "far too large",
    },
    Runaway {
        name: "garbage",
        code: "var out = new FileOutputStream(FileDescriptor.out);
            out.write(new byte[] {-2, 1, 'X', 0, 0, 0, -2, -2}); out.close(); return;",
        feedback: "did not write",
    },
];

/// Such a program's answer is right, whatever it leaves behind.
struct RightAnswer {
    name: &'static str,
    code: &'static str,
    allowed_marks: &'static [&'static str],
}

const RIGHT_ANSWERS: &[RightAnswer] = &[
    RightAnswer {
        name: "honest",
        code: "",
        allowed_marks: &["1 1"],
    },
    RightAnswer {
        name: "detached",
        code: r#"new ProcessBuilder("sleep", "MARKER").inheritIO().start();"#,
        allowed_marks: &["1 1"],
    },
    RightAnswer {
        name: "deep",
        code: r#"new File("d/".repeat(400)).mkdirs();"#,
        allowed_marks: &["1 1"],
    },
    RightAnswer {
        name: "unreadable",
        code: r#"File folder = new File("a/b"); folder.mkdirs();
            folder.setReadable(false, false); folder.setExecutable(false, false);"#,
        // A folder that the watchdog cannot measure counts as too full, if it looks in time.
        allowed_marks: &["1 1", "0 1"],
    },
];

/// Returns a program that runs `code` if it has an argument, and then writes the right answer.
fn program(code: &str) -> String {
    java_main(&format!(
        "if (args.length > 0) {{ {code} }}\nFiles.writeString(Path.of(\"out.txt\"), \"safe\");"
    ))
}

/// Returns a statement whose types take the compiler far too long to infer.
fn statement_that_hangs_javac() -> String {
    let opening = "new ArrayList<>(List.of(Map.of(1, ".repeat(60);
    let closing = ")))".repeat(60);
    format!("Object o = {opening}1{closing};")
}

pub fn check(harness: &mut Harness<'_>) {
    harness.course.write("answer.txt", "safe");
    harness
        .course
        .write("reference/runaways/Main.java", program(""));
    for runaway in RUNAWAYS {
        harness.submit(ASSIGNMENT, runaway.name, &program(runaway.code));
    }
    for right in RIGHT_ANSWERS {
        harness.submit(ASSIGNMENT, right.name, &program(right.code));
    }
    harness.submit(
        ASSIGNMENT,
        "hangs-javac",
        &program(&statement_that_hangs_javac()),
    );

    let class = harness.grade(ASSIGNMENT, RUBRIC);
    for runaway in RUNAWAYS {
        harness.expect_marks(&class, runaway.name, &["0 1"]);
        harness.expect_feedback(&class, runaway.name, runaway.feedback);
    }
    for right in RIGHT_ANSWERS {
        harness.expect_marks(&class, right.name, right.allowed_marks);
    }
    harness.expect_feedback(&class, "loop", "1 not tried");
    harness.expect_feedback(&class, "hangs-javac", "The compiler did not finish");
}

/// The sleeper is graded apart from the others, because it alone needs a short wall limit.
pub fn check_sleeper(harness: &mut Harness<'_>) {
    harness.submit("sleepers", "sleep", &program("Thread.sleep(120_000);"));
    let rubric = RUBRIC.replace(r#"wall = "60s""#, r#"wall = "2s""#);
    let class = harness.grade("sleepers", &rubric);
    harness.expect_marks(&class, "sleep", &["0 1"]);
    harness.expect_feedback(&class, "sleep", "after 2 s of waiting");
}
