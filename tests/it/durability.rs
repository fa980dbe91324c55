//! Whatever happens to a run, nothing is lost and nothing is left running.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{Course, Ran, assert_says, files_under, java, printing, zip_of};
use crate::linux::{count_scratch_folders, is_running};

fn eventually(holds: impl Fn() -> bool) {
    assert!((0..2400).any(|_| holds() || {
        std::thread::sleep(Duration::from_millis(50));
        false
    }));
}

fn graded_once() -> Course {
    let course = Course::of_sums();
    course
        .write("sum/honest/Main.java", printing("a + b"))
        .run("run sum")
        .exits(0);
    course
}

#[test]
fn a_killed_run_leaves_the_results_whole_and_no_program_running() {
    for (signal, sandbox) in [("-INT", "auto"), ("-KILL", "auto"), ("-KILL", "limits")] {
        let course = graded_once();
        let (before, marker) = (
            files_under(&course.path("results")),
            format!("601.{}", std::process::id()),
        );
        let temporary = tempfile::tempdir().unwrap();
        course.write(
            "sum/sleeper/Main.java",
            java(&format!(
                "new ProcessBuilder(\"sleep\", \"{marker}\").start().waitFor();"
            )),
        );
        let mut command = course.command(&format!("run sum --sandbox {sandbox}"));
        let mut run = command
            .env("TMPDIR", temporary.path())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| is_running(&marker));
        Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", run.id())])
            .status()
            .unwrap();
        assert!(!run.wait().unwrap().success());
        eventually(|| !is_running(&marker));
        assert_eq!(files_under(&course.path("results")), before);

        let leftovers = || count_scratch_folders(temporary.path());
        assert_eq!(leftovers(), 1);
        course.write("sum/sleeper/Main.java", "");
        Ran::of(&mut command).exits(0);
        assert_eq!(leftovers(), 0);
    }
}

#[test]
fn results_that_do_not_fit_on_the_disk_leave_the_old_ones_whole() {
    let course = graded_once();
    let before = files_under(&course.path("results"));
    course.edit("rubrics/sum.toml", "points = 10", "points = 20");
    // Past the limit on a file's size a write fails, as on a full disk.
    let mut limited = Command::new("sh");
    limited
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 4; exec \"$0\" run sum",
            env!("CARGO_BIN_EXE_grader"),
        ])
        .current_dir(course.path(""));
    let ran = Ran::of(
        limited.envs(
            course
                .command("")
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        ),
    )
    .exits(3);
    assert_says(
        &format!("{}{}", ran.stdout, ran.stderr),
        &["20 / 20", "what was there is unchanged"],
    );
    assert_eq!(files_under(&course.path("results")), before);
}

#[test]
fn runs_that_share_a_results_folder_all_count() {
    let course = graded_once();
    let names = ["a", "b", "c", "d"];
    for name in names {
        course
            .write(
                &format!("rubrics/{name}.toml"),
                course.read("rubrics/sum.toml"),
            )
            .write(&format!("{name}/s/Main.java"), printing("a + b"));
    }
    std::thread::scope(|scope| {
        names
            .iter()
            .for_each(|name| drop(scope.spawn(|| course.run(&format!("run {}", *name)).exits(0))))
    });
    let saved: serde_json::Value =
        serde_json::from_str(&course.read("results/results.json")).unwrap();
    assert_eq!(
        (
            saved["submissions"].as_array().unwrap().len(),
            files_under(&course.path("results/feedback")).len()
        ),
        (5, 10)
    );
}

#[test]
fn a_crash_of_the_compiler_leaves_only_that_submission_ungraded() {
    let course = graded_once();
    course
        .write("sum/deep/Main.java", printing("a + b"))
        .run("run sum")
        .exits(0);
    course.write(
        "sum/deep/Main.java",
        printing(&format!(
            "{}a + b{}",
            "(".repeat(200_000),
            ")".repeat(200_000)
        )),
    );
    course.write(
        "sum/later/Main.java",
        printing(&format!("b + a + {0} - {0}", std::process::id())),
    );
    let ran = course.run("run sum --format json --jobs 1").exits(3);
    assert_eq!(
        ["deep", "honest", "later"].map(|student| ran.marks(student)),
        ["null", "10", "10"]
    );
    assert_says(
        &course.read("results/staff/sum/deep.html"),
        &["The last score was 10"],
    );
}

#[test]
fn a_submission_past_a_limit_is_refused_alone_and_links_are_not_followed() {
    let course = graded_once();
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
        zip_of([("../../planted/Main.java", printing("a + b"))]),
    );
    std::os::unix::fs::symlink(
        course.path("sum/honest/Main.java"),
        course.path("sum/linked/Main.java"),
    )
    .unwrap();
    let ran = course.run("run sum --format json").exits(2);
    assert_eq!(
        [
            "large", "deep", "many", "damaged", "linked", "escapes", "honest"
        ]
        .map(|student| ran.marks(student)),
        ["null", "null", "null", "null", "0", "10", "10"]
    );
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
    let course = graded_once();
    course.write("mine/grades.csv", "precious");
    assert_says(
        &course.run("run sum --out mine").exits(2).stderr,
        &["which the grader did not write"],
    );
    assert_eq!(course.read("mine/grades.csv"), "precious");
}
