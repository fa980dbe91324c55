//! These tests grade misbehaving programs at each sandbox level. The programs aim only at files,
//! processes and listeners that the test made.
//!
//! Not every machine has every level, so a test that forces one is ignored by default. Its name
//! starts with `forced_` and the level, and `.ci/run` runs it wherever the machine has that level.
#![cfg(target_os = "linux")]

mod harness;
mod later_cases;
mod quotas;
mod runaways;
mod sharing;
mod trespasses;

use crate::common::linux::set_mode;
use crate::common::{CommandResult, Course, assert_says, java_main, program_printing};
use harness::{Harness, Setup};

fn check_all_misbehaving_programs(setup: Setup<'_>) {
    let mut harness = Harness::new(setup);
    trespasses::check(&mut harness);
    quotas::check(&mut harness);
    runaways::check(&mut harness);
    runaways::check_sleeper(&mut harness);
    harness.assert_no_failures();
}

fn check_later_cases(option: &str, level: &str, as_ordinary_user: bool) {
    let mut harness = Harness::new(Setup {
        option,
        expected_level: Some(level),
        landlock_abi: (level == "separate-user").then_some(0),
        as_ordinary_user,
    });
    later_cases::check(&mut harness);
    harness.assert_no_failures();
}

#[test]
#[ignore = "needs Python and a C compiler"]
fn later_cases_at_the_level_limits() {
    check_later_cases("limits", "limits", false);
}

#[test]
#[ignore = "needs user namespaces, Python and a C compiler"]
fn forced_namespaces_hold_later_cases() {
    check_later_cases("namespaces", "namespaces", false);
}

#[test]
#[ignore = "needs user namespaces, Python and a C compiler"]
fn forced_namespaces_as_an_ordinary_user_hold_later_cases() {
    check_later_cases("namespaces", "namespaces", true);
}

#[test]
#[ignore = "needs Landlock, Python and a C compiler"]
fn forced_landlock_holds_later_cases() {
    check_later_cases("landlock", "landlock", false);
}

#[test]
#[ignore = "needs root, Python and a C compiler"]
fn forced_separate_user_holds_later_cases() {
    check_later_cases("landlock", "separate-user", false);
}

#[test]
fn at_the_best_level_here() {
    // `.ci/run` finds the best level without the grader's help, and names it in this variable.
    let best_level = std::env::var("TEST_BEST_SANDBOX_LEVEL").ok();
    check_all_misbehaving_programs(Setup {
        option: "auto",
        expected_level: best_level.as_deref(),
        ..Setup::default()
    });
}

#[test]
fn at_the_level_limits() {
    check_all_misbehaving_programs(Setup {
        option: "limits",
        expected_level: Some("limits"),
        ..Setup::default()
    });
}

#[test]
#[ignore = "needs user namespaces"]
fn forced_namespaces_as_an_ordinary_user() {
    check_all_misbehaving_programs(Setup {
        option: "namespaces",
        expected_level: Some("namespaces"),
        as_ordinary_user: true,
        ..Setup::default()
    });
}

#[test]
#[ignore = "needs user namespaces and Python"]
fn forced_namespaces_are_shared_only_by_one_students_cases() {
    sharing::check_who_shares_namespaces();
}

#[test]
#[ignore = "needs user namespaces"]
fn forced_namespaces_start_process_ids_again() {
    sharing::check_that_process_ids_start_again();
}

#[test]
#[ignore = "needs user namespaces and Python"]
fn forced_namespaces_leave_no_process_for_the_next_case() {
    sharing::check_that_no_process_is_left_for_the_next_case();
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock() {
    check_all_misbehaving_programs(Setup {
        option: "landlock",
        expected_level: Some("landlock"),
        ..Setup::default()
    });
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock_of_the_first_abi_as_an_ordinary_user() {
    check_all_misbehaving_programs(Setup {
        option: "landlock",
        expected_level: Some("landlock"),
        landlock_abi: Some(1),
        as_ordinary_user: true,
    });
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock_opens_a_private_toolchain_and_nothing_beside_it() {
    let course = Course::with_sum_rubric();
    set_mode(&course.path(""), 0o700);
    let tool = course.path("home/bin/sh");
    let secret = course.path("home/diary.txt");
    course
        .write("home/diary.txt", "0")
        .write("home/bin/.keep", "");
    course.copy_executable("/bin/sh", "home/bin/sh");
    course.edit(
        "rubrics/sum.toml",
        "\"java\"",
        &format!("'other'\ntoolchain = {{ extensions = 'sh', run = [{tool:?}, '{{main}}'] }}"),
    );
    // If the script could read the secret, it would print it, and its answer would be wrong.
    course.write(
        "sum/s/add.sh",
        format!("cat {secret:?}; echo 1 > {secret:?}; set -- $(cat); echo $(($1 + $2))"),
    );
    assert_eq!(
        course
            .run("run sum --format json --sandbox landlock")
            .assert_status(0)
            .marks("s"),
        "10"
    );
    assert_eq!(course.read("home/diary.txt"), "0");
}

#[test]
#[ignore = "needs root"]
fn forced_separate_user() {
    check_all_misbehaving_programs(Setup {
        option: "landlock",
        expected_level: Some("separate-user"),
        landlock_abi: Some(0),
        ..Setup::default()
    });
}

#[test]
fn where_nothing_confines_a_class_is_refused() {
    let course = Course::with_sum_rubric();
    course.write("sum/s/Main.java", "");
    // Root falls back on a separate user, who could read a course that is open to all.
    set_mode(&course.path(""), 0o755);
    let result = CommandResult::of(
        course
            .command("run sum --sandbox landlock")
            .env("GRADER_LANDLOCK_ABI", "0"),
    )
    .assert_status(2);
    assert_says(
        &result.stderr,
        &[
            "cannot be kept from your files",
            "WSL",
            "Dockerfile",
            "--sandbox limits",
        ],
    );
}

#[test]
fn the_doctor_tells_a_sandbox_from_none() {
    let course = Course::empty();
    assert_says(
        &course.run("doctor").assert_status(0).stdout,
        &[
            "✓ java: JDK",
            "✓ It cannot read your files",
            "✓ An endless loop is stopped",
        ],
    );
    assert_says(
        &course
            .run("doctor --sandbox limits")
            .assert_status(1)
            .stdout,
        &[
            "✗ It cannot read your files",
            "✗ It cannot open a network connection",
        ],
    );
}

/// Calls `run` while another thread keeps a core busy.
fn with_a_busy_core(run: impl FnOnce() -> CommandResult + Send) -> CommandResult {
    std::thread::scope(|scope| {
        let running = scope.spawn(run);
        while !running.is_finished() {
            std::hint::spin_loop();
        }
        running.join().unwrap()
    })
}

#[test]
fn load_does_not_change_marks() {
    let course = Course::with_sum_rubric();
    course.edit(
        "rubrics/sum.toml",
        "title",
        "limits = { cpu = '2s', wall = '1s' }\ntitle",
    );
    for index in 0..12 {
        let work = format!(
            "a + b + java.util.stream.LongStream.range({index}, 9_000_000).filter(n -> n * n == -1).count()"
        );
        course.write(&format!("sum/s{index}/Main.java"), program_printing(&work));
    }
    course.write("sum/endless/Main.java", java_main("while (true) {}"));
    let alone = course
        .run("run sum --format json --no-cache --jobs 1")
        .assert_status(0);
    assert_eq!(alone.marks("s0"), "10");
    assert_eq!(alone.marks("endless"), "0");
    let crowded = with_a_busy_core(|| course.run("run sum --format json --no-cache --jobs 16"));
    assert_eq!(crowded.assert_status(0).stdout, alone.stdout);
}
