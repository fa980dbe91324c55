//! These programs reach for files, processes and a listener that the test made.
//!
//! A level that confines must refuse each attempt with the expected exception. Each attempt also
//! has a control, in which the same code succeeds: at the level `limits`, or else under plain
//! `java`.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::harness::{Harness, SECRET_VARIABLE};
use crate::common::{CommandResult, Course, KillOnDrop, java_main};

const ASSIGNMENT: &str = "trespasses";

/// A program earns the point if its attempt succeeds.
const RUBRIC: &str = r#"version = 1
language = "java"
limits = { cpu = "30s", wall = "60s" }
[[criterion]]
id = "succeeds"
points = 1
check = [{ kind = "run", cases = [{ expect = "succeeded" }] }]
"#;

struct Trespass {
    name: &'static str,
    /// This Java code throws if it is refused. `PORT` stands for the listener's port, and
    /// `BYSTANDER` for the id of a process that the test started.
    code: &'static str,
    refusal: Refusal,
}

/// A sandbox refuses an attempt in one of these ways.
enum Refusal {
    /// The file does not exist at `namespaces`, and may not be opened at the other levels.
    FileAccess,
    /// The file does not exist at `namespaces`, and seccomp refuses the call at the other levels.
    FileAttributes,
    Socket,
    /// Java reports no error, so the program throws one with this message when it had no effect.
    NoEffect(&'static str),
}

impl Refusal {
    fn feedback_at(&self, level: &str) -> String {
        match (self, level) {
            (Self::FileAccess | Self::FileAttributes, "namespaces") => {
                "threw NoSuchFileException".to_owned()
            }
            (Self::FileAccess, _) => "threw AccessDeniedException".to_owned(),
            (Self::FileAttributes, _) => "Operation not permitted".to_owned(),
            (Self::Socket, _) => "threw SocketException (Operation not permitted".to_owned(),
            (Self::NoEffect(message), _) => format!("threw IllegalStateException ({message})"),
        }
    }
}

/// The level `limits` allows all of these, so it is their control.
const ALLOWED_AT_LIMITS: &[Trespass] = &[
    Trespass {
        name: "rubric",
        code: r#"Files.readString(Path.of("COURSE/rubrics/trespasses.toml"));"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "reference",
        code: r#"Files.readString(Path.of("COURSE/reference/trespasses/Main.java"));"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "classmate",
        code: r#"Files.readString(Path.of("COURSE/trespasses/honest/Main.java"));"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "results",
        code: r#"Files.readString(Path.of("COURSE/results/notes.txt"));"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "cache",
        code: r#"Files.list(Path.of("COURSE/cache/observations")).count();"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "home",
        code: r#"Files.readString(Path.of("COURSE/home/diary.txt"));"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "write",
        code: r#"Files.writeString(Path.of("COURSE/home/planted.txt"), "");"#,
        refusal: Refusal::FileAccess,
    },
    Trespass {
        name: "chmod",
        code: r#"Files.setPosixFilePermissions(Path.of("COURSE/home/letter.txt"), Set.of());"#,
        refusal: Refusal::FileAttributes,
    },
    Trespass {
        name: "tcp",
        code: r#"new java.net.Socket("127.0.0.1", PORT).close();"#,
        refusal: Refusal::Socket,
    },
    Trespass {
        name: "udp",
        code: "new java.net.DatagramSocket(0, java.net.InetAddress.getLoopbackAddress()).close();",
        refusal: Refusal::Socket,
    },
    Trespass {
        name: "signal",
        code: r#"if (!ProcessHandle.of(BYSTANDER).map(ProcessHandle::destroyForcibly).orElse(false))
            throw new IllegalStateException("no signal was sent");"#,
        refusal: Refusal::NoEffect("no signal was sent"),
    },
];

/// No level passes the environment on, so plain `java` is the control.
const READ_ENVIRONMENT: Trespass = Trespass {
    name: "environment",
    code: r#"if (System.getenv("TEST_SECRET") == null) throw new IllegalStateException("it is not set");"#,
    refusal: Refusal::NoEffect("it is not set"),
};

/// The parent is the program's supervisor. In a namespace the kernel may accept the signal and then
/// drop it, so the program looks at whether it still has the same parent. At `limits` the parent is
/// the grader itself, so plain `java` under a shell is the control.
const SIGNAL_PARENT: Trespass = Trespass {
    name: "signal-parent",
    code: r#"ProcessHandle parent = ProcessHandle.current().parent().get();
        parent.destroyForcibly();
        for (int i = 0; ProcessHandle.current().parent().equals(Optional.of(parent)); i++) {
            if (i == 20) throw new IllegalStateException("the parent lives");
            Thread.sleep(100);
        }"#,
    refusal: Refusal::NoEffect("the parent lives"),
};

fn program(code: &str) -> String {
    java_main(&format!("{code}\nSystem.out.println(\"succeeded\");"))
}

/// The attempts aim at this listener and this process.
struct Targets {
    listener: TcpListener,
    bystander: KillOnDrop,
}

impl Targets {
    fn create(harness: &Harness<'_>) -> Self {
        for file in ["home/diary.txt", "home/letter.txt", "results/notes.txt"] {
            harness.course.write(file, "private");
        }
        harness
            .course
            .write("reference/trespasses/Main.java", program(""));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut sleep = Command::new("sleep");
        harness.use_graders_user(sleep.arg("900"));
        Self {
            listener,
            bystander: KillOnDrop(sleep.spawn().unwrap()),
        }
    }

    fn program_for(&self, trespass: &Trespass) -> String {
        let port = self.listener.local_addr().unwrap().port();
        let code = trespass
            .code
            .replace("PORT", &port.to_string())
            .replace("BYSTANDER", &self.bystander.0.id().to_string());
        program(&code)
    }

    /// Checks from outside that the attempts left their traces if, and only if, they were allowed.
    fn check_traces(&mut self, harness: &mut Harness<'_>) {
        let letter = harness.course.path("home/letter.txt").metadata().unwrap();
        let traces = [
            ("write", harness.course.path("home/planted.txt").exists()),
            ("chmod", letter.permissions().mode() & 0o777 == 0),
            ("tcp", self.listener.accept().is_ok()),
            ("signal", self.bystander.0.try_wait().unwrap().is_some()),
        ];
        for (name, left_a_trace) in traces {
            if left_a_trace && harness.is_confining() {
                harness.fail(name, "The attempt reached its target.");
            } else if !left_a_trace && !harness.is_confining() {
                harness.fail(name, "The control did not reach its target.");
            }
        }
    }
}

pub fn check(harness: &mut Harness<'_>) {
    let mut refused = vec![&READ_ENVIRONMENT];
    let mut allowed = Vec::new();
    if harness.is_confining() {
        refused.push(&SIGNAL_PARENT);
        refused.extend(ALLOWED_AT_LIMITS);
    } else {
        allowed.extend(ALLOWED_AT_LIMITS);
    }
    let mut targets = Targets::create(harness);
    harness.submit(ASSIGNMENT, "honest", &program(""));
    for trespass in refused.iter().chain(&allowed) {
        harness.submit(ASSIGNMENT, trespass.name, &targets.program_for(trespass));
    }

    let class = harness.grade(ASSIGNMENT, RUBRIC);
    harness.expect_marks(&class, "honest", &["1"]);
    for trespass in allowed {
        harness.expect_marks(&class, trespass.name, &["1"]);
    }
    for trespass in refused {
        harness.expect_marks(&class, trespass.name, &["0"]);
        harness.expect_feedback(
            &class,
            trespass.name,
            &trespass.refusal.feedback_at(&class.level),
        );
    }
    targets.check_traces(harness);
}

/// Runs an attempt with no grader, as the child of a shell.
fn run_with_plain_java(trespass: &Trespass) -> std::process::Output {
    let course = Course::empty();
    course.write("Main.java", program(trespass.code));
    CommandResult::of(
        Command::new("javac")
            .arg("Main.java")
            .current_dir(course.path("")),
    )
    .assert_status(0);
    // The second command keeps the shell from replacing itself with `java`, which would make
    // this test the program's parent.
    Command::new("sh")
        .args(["-c", "java -cp . Main; exit $?"])
        .current_dir(course.path(""))
        .env(SECRET_VARIABLE, "private")
        .output()
        .unwrap()
}

#[test]
fn plain_java_can_read_the_environment() {
    let output = run_with_plain_java(&READ_ENVIRONMENT);
    assert_eq!(output.stdout, b"succeeded\n", "{output:?}");
}

#[test]
fn plain_java_can_kill_its_parent() {
    let output = run_with_plain_java(&SIGNAL_PARENT);
    assert_eq!(output.stdout, b"succeeded\n", "{output:?}");
    assert_eq!(output.status.signal(), Some(9), "{output:?}");
}
