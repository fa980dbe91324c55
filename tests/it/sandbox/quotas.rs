//! These programs go just past the quotas of 64 MB, 1,000 files, and 128 threads and processes.
//! Each then sleeps, so that the watchdog has time to look. The wall limit would stop a sleeper
//! too, so the feedback must name the quota.

use super::harness::Harness;
use crate::common::java_main;

const ASSIGNMENT: &str = "quotas";

/// The other limits are generous, so that none of them comes first on a busy machine.
const RUBRIC: &str = r#"version = 1
language = "java"
limits = { cpu = "30s", wall = "60s", memory = "512MB" }
[[criterion]]
id = "bad"
points = 1
check = [{ kind = "run", args = ["bad"], cases = [{ expect = "done" }] }]
[[criterion]]
id = "good"
points = 1
check = [{ kind = "run", cases = [{ expect = "done" }] }]
"#;

const SLEEP: &str = "Thread.sleep(120_000);";

fn write_megabytes(count: u32) -> String {
    format!(
        r#"for (int i = 0; i < {count}; i++) Files.write(Path.of("big" + i), new byte[1 << 20]);"#
    )
}

fn create_files(count: u32) -> String {
    format!(r#"for (int i = 0; i < {count}; i++) Files.createFile(Path.of("empty" + i));"#)
}

fn start_threads(count: u32) -> String {
    format!(
        "for (int i = 0; i < {count}; i++) {{
            Thread thread = new Thread(() -> {{ try {{ {SLEEP} }} catch (InterruptedException e) {{}} }});
            thread.setDaemon(true);
            thread.start();
        }}"
    )
}

/// A shell starts the processes, because Java would add a thread for each, and the threads alone
/// would then exceed the quota.
fn start_processes(count: u32) -> String {
    let script = format!("for i in $(seq {count}); do sleep MARKER & done; wait");
    format!(r#"new ProcessBuilder("sh", "-c", "{script}").start();"#)
}

/// Adds a program that runs `code` if it has an argument, and then prints the right answer.
///
/// The program pauses first. On a busy machine the watchdog could otherwise stop it before the
/// grader has read that the JVM is ready, and the grader would then blame the JVM.
fn submit(harness: &Harness<'_>, student: &str, code: &str) {
    let body = format!(
        "if (args.length > 0) {{ Thread.sleep(2000); {code} }}\nSystem.out.println(\"done\");"
    );
    harness.submit(ASSIGNMENT, student, &java_main(&body));
}

pub fn check(harness: &mut Harness<'_>) {
    submit(harness, "disk", &(write_megabytes(70) + SLEEP));
    submit(harness, "inodes", &(create_files(1100) + SLEEP));
    let within_quotas = [
        write_megabytes(56),
        create_files(850),
        start_threads(40),
        start_processes(40),
    ];
    submit(
        harness,
        "within-quotas",
        &(within_quotas.concat() + "Thread.sleep(500);"),
    );
    // The level `limits` does not count threads and processes.
    if harness.is_confining() {
        submit(harness, "threads", &(start_threads(140) + SLEEP));
        submit(harness, "processes", &(start_processes(140) + SLEEP));
    }

    let class = harness.grade(ASSIGNMENT, RUBRIC);
    harness.expect_marks(&class, "within-quotas", &["1 1"]);
    // At `namespaces` the folder is a tmpfs that fills up. Elsewhere the watchdog measures it.
    let disk_feedback = match class.level.as_str() {
        "namespaces" => "No space left on device",
        _ => "wrote more than 64 MB or 1000 files",
    };
    for student in ["disk", "inodes"] {
        harness.expect_marks(&class, student, &["0 1"]);
        harness.expect_feedback(&class, student, disk_feedback);
    }
    if harness.is_confining() {
        for student in ["threads", "processes"] {
            harness.expect_marks(&class, student, &["0 1"]);
            harness.expect_feedback(
                &class,
                student,
                "started more than 128 threads or processes",
            );
        }
    }
}
