//! `grader doctor` tests the sandbox with whichever language the machine has.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::common::{CommandResult, Course, assert_says};

/// Runs the doctor where it can find no JDK, and no other tools than these. Each is given as its
/// name and a shell command that prints its path.
fn doctor_with(tools: &[(&str, &str)], options: &str) -> CommandResult {
    let course = Course::empty();
    fs::create_dir(course.path("bin")).unwrap();
    for (name, locate) in tools {
        let found = CommandResult::of(Command::new("sh").args(["-c", locate])).assert_status(0);
        let link = course.path(&format!("bin/{name}"));
        std::os::unix::fs::symlink(found.stdout.trim(), link).unwrap();
    }
    let mut command = course.command(&format!("doctor {options}"));
    command
        .env("GRADER_JAVA_HOME", course.path("no-jdk"))
        .env("HOME", course.path(""))
        .env("PATH", course.path("bin"));
    CommandResult::of(&mut command)
}

/// The test must pass in a sandbox, and must notice each thing that `limits` does not confine.
fn check_self_test(language: &str, tools: &[(&str, &str)]) {
    assert_says(
        &doctor_with(tools, "").assert_status(0).stdout,
        &[&format!("The test is a {language} program")],
    );
    assert_says(
        &doctor_with(tools, "--sandbox limits")
            .assert_status(1)
            .stdout,
        &[
            "✓ A program compiles",
            "✗ It cannot read",
            "✗ It cannot write",
            "✗ It cannot open a network",
            "✓ An endless loop",
        ],
    );
}

const C_TOOLS: [(&str, &str); 3] = [
    ("cc", "command -v cc"),
    ("as", "command -v as"),
    ("ld", "command -v ld"),
];

#[test]
fn c_is_enough() {
    check_self_test("C", &C_TOOLS);
}

#[test]
fn rust_is_enough() {
    let rustc = ("rustc", "echo $(rustc --print sysroot)/bin/rustc");
    check_self_test("Rust", &[&C_TOOLS[..], &[rustc]].concat());
}

#[test]
#[ignore = "needs Python"]
fn python_is_enough() {
    let python = ("python3", "python3 -c 'import sys; print(sys.executable)'");
    check_self_test("Python", &[python]);
}

#[test]
fn with_no_tools_it_says_which_would_do() {
    assert_says(
        &doctor_with(&[], "").assert_status(3).stdout,
        &["needs the tools of Java, Rust, Python or C"],
    );
}
