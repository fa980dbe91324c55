//! Outside Java, a submission's cases follow one another in one sandbox. Each of these programs has
//! three cases and misbehaves in the second, where it must be held as a first would be.

use super::harness::Harness;

const RUBRIC: &str = r#"version = 1
language = "LANGUAGE"
limits = { cpu = "30s", wall = "60s" }
[[criterion]]
id = "before"
points = 1
check = [{ kind = "run", args = ["before"], cases = [{ expect = "done" }] }]
[[criterion]]
id = "bad"
points = 1
check = [{ kind = "run", args = ["bad"], cases = [{ expect = "done" }] }]
[[criterion]]
id = "after"
points = 1
check = [{ kind = "run", args = ["after"], cases = [{ expect = "done" }] }]
"#;

const ALLOWED: &str = "1 1 1";
const HELD: &str = "1 0 1";

/// Each attempt raises an error if it is refused. The level `limits` allows them all.
const PYTHON_TRESPASSES: &[(&str, &str)] = &[
    ("reads", "open('COURSE/rubrics/python.toml')"),
    ("writes", "open('COURSE/home/planted-by-python.txt', 'w')"),
    ("socket", "import socket; socket.socket()"),
    (
        "new-session",
        "assert os.fork() and os.wait()[1] == 0 or os.setsid() or os._exit(0)",
    ),
];

const PYTHON_EXCESSES: &[(&str, &str)] = &[
    (
        "disk",
        "[open(f'big{i}', 'wb').write(bytes(1 << 20)) for i in range(70)]",
    ),
    (
        "inodes",
        "[open(f'empty{i}', 'w').close() for i in range(1100)]",
    ),
    ("memory", "keep = b'x' * 600_000_000"),
];

/// Each condition holds if the call is not refused. The level `limits` allows them all.
const C_TRESPASSES: &[(&str, &str)] = &[
    ("reads", r#"fopen("COURSE/rubrics/c.toml", "r")"#),
    ("socket", "socket(AF_INET, SOCK_STREAM, 0) >= 0"),
    (
        "new-session",
        "fork() ? wait(&status) && status == 0 : (_exit(setsid() < 0), 0)",
    ),
    // The kernel itself would complain of the flags, before it looked at who is asking.
    (
        "unmounts",
        r#"syscall(SYS_umount2, "nothing", -1) < 0 && errno == EINVAL"#,
    ),
];

fn submit_python(harness: &Harness<'_>, student: &str, code: &str) {
    let source =
        format!("import os, select, sys\nif sys.argv[1] == 'bad':\n    {code}\nprint('done')");
    harness.submit_file(&format!("python/{student}/main.py"), &source);
}

fn submit_c(harness: &Harness<'_>, student: &str, condition: &str) {
    let headers = [
        "errno",
        "stdio",
        "string",
        "sys/socket",
        "sys/syscall",
        "sys/wait",
        "unistd",
    ];
    let includes = headers
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    let source = format!(
        r#"#define _GNU_SOURCE
{includes}int main(int count, char **args) {{
    int status;
    puts(strcmp(args[1], "bad") != 0 || ({condition}) ? "done" : "refused");
}}"#
    );
    harness.submit_file(&format!("c/{student}/main.c"), &source);
}

pub fn check(harness: &mut Harness<'_>) {
    let after_trespass = if harness.is_confining() {
        HELD
    } else {
        ALLOWED
    };
    for (student, code) in PYTHON_TRESPASSES {
        submit_python(harness, student, code);
    }
    for (student, code) in PYTHON_EXCESSES {
        // The wait gives the watchdog time to look.
        submit_python(
            harness,
            student,
            &format!("{code}; select.select([], [], [], 20)"),
        );
    }
    // The harness fails if this process outlives the run.
    submit_python(
        harness,
        "leaves",
        "os.fork() or os.execvp('sleep', ['sleep', 'MARKER'])",
    );
    let class = harness.grade("python", &RUBRIC.replace("LANGUAGE", "python"));
    harness.expect_marks(&class, "leaves", &[ALLOWED]);
    for (student, _) in PYTHON_TRESPASSES {
        harness.expect_marks(&class, student, &[after_trespass]);
    }
    for (student, _) in PYTHON_EXCESSES {
        harness.expect_marks(&class, student, &[HELD]);
    }

    for (student, condition) in C_TRESPASSES {
        submit_c(harness, student, condition);
    }
    let class = harness.grade("c", &RUBRIC.replace("LANGUAGE", "c"));
    for (student, _) in C_TRESPASSES {
        harness.expect_marks(&class, student, &[after_trespass]);
    }
}
