//! Whatever happens to a run, no result may be lost and no program may be left running.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::linux::{count_scratch_folders, is_running};
use crate::common::{
    CommandResult, Course, DEADLINE, KillOnDrop, assert_says, files_under, java_main,
    program_printing, use_shared_cache, zip_of,
};

#[track_caller]
fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < DEADLINE,
            "gave up waiting until {description}"
        );
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Returns a course with the saved results of one right submission.
fn course_with_results() -> Course {
    let course = Course::with_sum_rubric();
    course.write("sum/honest/Main.java", program_printing("a + b"));
    course.run("run sum").assert_status(0);
    course
}

/// Sends `signal` to the grader while a submission is running, and checks what is left afterwards.
fn check_killed_run(signal: &str, sandbox: &str) {
    let course = course_with_results();
    let results_before = files_under(&course.path("results"));
    let marker = format!("601.{}", std::process::id());
    let sleeper = java_main(&format!(
        "new ProcessBuilder(\"sleep\", \"{marker}\").start().waitFor();"
    ));
    course.write("sum/sleeper/Main.java", sleeper);
    let temporary = tempfile::tempdir().unwrap();
    let mut command = course.command(&format!("run sum --sandbox {sandbox}"));
    command
        .env("TMPDIR", temporary.path())
        .stdout(Stdio::null());

    let mut run = KillOnDrop(command.spawn().unwrap());
    wait_until("the submission starts", || is_running(&marker));
    let kill = format!("kill -{signal} {}", run.0.id());
    CommandResult::of(Command::new("sh").args(["-c", &kill])).assert_status(0);
    assert!(!run.0.wait().unwrap().success());
    wait_until("the submission ends", || !is_running(&marker));
    assert_eq!(files_under(&course.path("results")), results_before);

    // The killed run leaves its scratch folder, and the next run clears it.
    assert_eq!(count_scratch_folders(temporary.path()), 1);
    course.write("sum/sleeper/Main.java", "");
    CommandResult::of(&mut command).assert_status(0);
    assert_eq!(count_scratch_folders(temporary.path()), 0);
}

#[test]
fn a_killed_run_leaves_the_results_whole_and_no_program_running() {
    check_killed_run("INT", "auto");
    check_killed_run("KILL", "auto");
    check_killed_run("KILL", "limits");
}

#[test]
fn results_that_do_not_fit_on_the_disk_leave_the_old_ones_whole() {
    let course = course_with_results();
    let results_before = files_under(&course.path("results"));
    course.edit("rubrics/sum.toml", "points = 10", "points = 20");
    // Past the limit on a file's size a write fails, as on a full disk.
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" run sum"])
        .arg(crate::common::grader_path())
        .current_dir(course.path(""));
    use_shared_cache(&mut limited);
    let result = CommandResult::of(&mut limited).assert_status(3);
    assert_says(
        &result.stdout_and_stderr(),
        &["20 / 20", "what was there is unchanged"],
    );
    assert_eq!(files_under(&course.path("results")), results_before);
}

#[test]
fn runs_that_share_a_results_folder_all_count() {
    let course = course_with_results();
    let assignments = ["a", "b", "c", "d"];
    for name in assignments {
        course.write(
            &format!("rubrics/{name}.toml"),
            course.read("rubrics/sum.toml"),
        );
        course.write(&format!("{name}/s/Main.java"), program_printing("a + b"));
    }
    std::thread::scope(|scope| {
        for name in assignments {
            let mut command = course.command(&format!("run {name}"));
            scope.spawn(move || CommandResult::of(&mut command).assert_status(0));
        }
    });
    let saved: serde_json::Value =
        serde_json::from_str(&course.read("results/results.json")).unwrap();
    assert_eq!(saved["submissions"].as_array().unwrap().len(), 5);
    // Each submission has its feedback as text and as HTML.
    assert_eq!(files_under(&course.path("results/feedback")).len(), 10);
}

#[test]
fn a_crash_of_the_compiler_leaves_only_that_submission_ungraded() {
    let course = course_with_results();
    course
        .write("sum/deep/Main.java", program_printing("a + b"))
        .run("run sum")
        .assert_status(0);
    course.write(
        "sum/deep/Main.java",
        program_printing(&format!(
            "{}a + b{}",
            "(".repeat(200_000),
            ")".repeat(200_000)
        )),
    );
    // The process id makes the source new, so that the cache cannot answer for it.
    course.write(
        "sum/later/Main.java",
        program_printing(&format!("b + a + {0} - {0}", std::process::id())),
    );
    let result = course
        .run("run sum --format json --jobs 1")
        .assert_status(3);
    assert_eq!(result.marks("deep"), "null");
    assert_eq!(result.marks("honest"), "10");
    assert_eq!(result.marks("later"), "10");
    assert_says(
        &course.read("results/staff/sum/deep.html"),
        &["The last score was 10"],
    );
}

#[test]
fn a_submission_past_a_limit_is_refused_alone_and_links_are_not_followed() {
    let course = course_with_results();
    course
        .write("sum/large/Main.java", " ".repeat(2 << 20))
        .write(&format!("sum/deep/{}Main.java", "d/".repeat(30)), "")
        .write("sum/linked/notes.txt", "");
    course
        .write(
            "sum/many.zip",
            zip_of((0..600).map(|index| (format!("C{index}.java"), ""))),
        )
        .write("sum/damaged.zip", "PK nonsense");
    course.write(
        "sum/escapes.zip",
        zip_of([("../../planted/Main.java", program_printing("a + b"))]),
    );
    std::os::unix::fs::symlink(
        course.path("sum/honest/Main.java"),
        course.path("sum/linked/Main.java"),
    )
    .unwrap();
    let result = course.run("run sum --format json").assert_status(2);
    for student in ["large", "deep", "many", "damaged"] {
        assert_eq!(result.marks(student), "null", "{student}");
    }
    assert_eq!(result.marks("linked"), "0");
    assert_eq!(result.marks("escapes"), "10");
    assert_eq!(result.marks("honest"), "10");
    assert_says(
        &course.read("results/grades.csv"),
        &[
            "more than 1 MB",
            "nested more than 24",
            "more than 500 source files",
            "damaged.zip is damaged",
        ],
    );
    assert!(!course.path("planted").exists());
}

#[test]
fn a_folder_of_someones_own_files_is_not_overwritten() {
    let course = course_with_results();
    course.write("mine/grades.csv", "precious");
    assert_says(
        &course.run("run sum --out mine").assert_status(2).stderr,
        &["which the grader did not write"],
    );
    assert_eq!(course.read("mine/grades.csv"), "precious");
}
