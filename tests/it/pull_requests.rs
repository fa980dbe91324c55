//! These tests cover `--changed-since`, which grades the submissions that a pull request changes.

use std::process::Command;

use crate::common::{CommandResult, Course, assert_says, program_printing};

/// Runs Git in the course. `arguments` is split at spaces.
fn git(course: &Course, arguments: &str) {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(["-c", "commit.gpgsign=false"])
        .args(arguments.split(' '))
        .current_dir(course.path(""));
    CommandResult::of(&mut command).assert_status(0);
}

/// Returns a repository with three wrong submissions on `main`, and a new branch checked out.
fn course_on_a_new_branch() -> Course {
    let course = Course::with_sum_rubric();
    for student in ["better", "cheat", "idle"] {
        course.write(
            &format!("submissions/sum/{student}/Main.java"),
            program_printing("3"),
        );
    }
    for arguments in [
        "init -b main",
        "add .",
        "commit -m base",
        "checkout -b work",
    ] {
        git(&course, arguments);
    }
    course
}

/// Returns that repository with a commit on the branch. In it, `better` and `new` hand in right
/// answers, while `cheat` makes the rubric easier, plants a copy of it, and awards a mark.
fn course_with_a_pull_request() -> Course {
    let course = course_on_a_new_branch();
    course.write(
        "submissions/sum/better/Main.java",
        program_printing("a + b"),
    );
    course.write("submissions/sum/new/Main.java", program_printing("b + a"));
    course.write("submissions/sum/cheat/Main.java", program_printing("+3"));
    course.edit("rubrics/sum.toml", "\"12\\n\"", "\"3\"");
    course.write(
        "submissions/rubrics/sum.toml",
        course.read("rubrics/sum.toml"),
    );
    course.write(
        "marks.toml",
        "version = 1\n[[mark]]\nassignment = 'sum'\nstudent = 'cheat'\npoints = 10\n",
    );
    git(&course, "add .");
    git(&course, "commit -m work");
    course
}

#[test]
fn a_branch_that_changes_no_submission_passes() {
    let course = course_on_a_new_branch();
    let result = course
        .run("run submissions --changed-since main --min-score 10")
        .assert_status(0);
    assert_says(&result.stderr, &["No submission has changed"]);
}

#[test]
fn a_pull_request_is_graded_by_its_bases_rubric() {
    let course = course_with_a_pull_request();
    let result = course
        .run("run submissions --changed-since main --format json --min-score 10")
        .assert_status(1);
    let scores: Vec<String> = result
        .submissions()
        .iter()
        .map(|graded| {
            format!(
                "{} {} {}",
                graded["student"], graded["score"], graded["base"]["score"]
            )
        })
        .collect();
    assert_eq!(
        scores,
        ["\"better\" 10 0", "\"cheat\" 0 0", "\"new\" 10 null"]
    );

    let result = course.run("run submissions/sum --rubric rubrics/sum.toml --changed-since main");
    assert_says(
        &result.stdout,
        &["10 / 10 (was 0)", "0 / 10 (was 0)", "(new)"],
    );
}

#[test]
fn a_pull_request_does_not_replace_the_results_of_the_whole_class() {
    let course = course_with_a_pull_request();
    course
        .run("run submissions/sum --out whole")
        .assert_status(0);
    let result = course
        .run("run submissions --changed-since main --out whole")
        .assert_status(0);
    assert_says(&result.stderr, &["were not saved"]);
    assert_says(&course.read("whole/grades.csv"), &["idle"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_choose_the_rubric() {
    let course = Course::with_sum_rubric();
    let link = |target: &str, path: &str| {
        std::os::unix::fs::symlink(target, course.path(path)).unwrap();
    };
    let easy = course
        .read("rubrics/sum.toml")
        .replace("\"12\\n\"", "\"3\"");
    course
        .write("rubrics/easy.toml", &easy)
        .write("old/sum.toml", &easy);
    link("rubrics/sum.toml", "current.toml");
    for arguments in ["init -b main", "add .", "commit -m base"] {
        git(&course, arguments);
    }
    course.write("submissions/sum/cheat/Main.java", program_printing("3"));
    let outside = Course::empty();
    outside.write("sum.toml", &easy);
    let assert_graded_by_base = || {
        for rubric in ["rubrics/sum.toml", "current.toml"] {
            let command =
                format!("run submissions/sum --rubric {rubric} --changed-since main --format json");
            assert_eq!(course.run(&command).assert_status(0).marks("cheat"), "0");
        }
    };
    for target in ["easy.toml", outside.path("sum.toml").to_str().unwrap()] {
        std::fs::remove_file(course.path("rubrics/sum.toml")).unwrap();
        link(target, "rubrics/sum.toml");
        assert_graded_by_base();
    }
    std::fs::remove_dir_all(course.path("rubrics")).unwrap();
    link("old", "rubrics");
    assert_graded_by_base();
}

#[test]
fn work_in_the_wrong_place_fails_and_is_named() {
    for (folder, path) in [
        ("submissions", "submissions/lost/Main.java"),
        ("submissions", "submissions/summ/lost/Main.java"),
        ("submissions", "submissions/sum/Main.java"),
        ("submissions", "submissions/Main.java"),
        ("submissions", "submission/sum/lost/Main.java"),
        ("submissions", "Main.java"),
        ("submissions", "lost.zip"),
        ("submissions/sum", "submissions/lost/Main.java"),
    ] {
        let course = course_on_a_new_branch();
        course.write(path, program_printing("a + b"));
        let result = course
            .run(&format!("run {folder} --changed-since main"))
            .assert_status(2);
        assert_says(&result.stderr, &[path, "inside `submissions/sum`"]);
    }
}

#[test]
fn the_staffs_own_changes_are_not_misplaced_work() {
    let course = course_on_a_new_branch();
    for path in [
        "submissions/README.md",
        "submissions/next/.gitkeep",
        "reference/next/Main.java",
        "notes/week1.md",
    ] {
        course.write(path, "");
    }
    let result = course
        .run("run submissions --changed-since main")
        .assert_status(0);
    assert_says(&result.stderr, &["No submission has changed"]);
}

#[test]
fn a_shallow_clone_is_refused_with_advice() {
    let course = course_with_a_pull_request();
    git(
        &course,
        &format!(
            "clone --depth 1 file://{} shallow",
            course.path("").display()
        ),
    );
    let mut command = course.command("run submissions --changed-since origin/main");
    let result = CommandResult::of(command.current_dir(course.path("shallow"))).assert_status(2);
    assert_says(&result.stderr, &["shallow clone", "fetch-depth: 0"]);
}
