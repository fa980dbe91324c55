//! A student's own check.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};

use crate::common::{
    Course, DEADLINE, KillOnDrop, Ran, assert_says, files_under, printing, project,
};

fn unzipped(pack: &[u8]) -> String {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(pack)).unwrap();
    let mut all = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        all.extend(entry.name_raw());
        entry.read_to_end(&mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into_owned()
}

#[test]
fn a_pack_holds_nothing_secret() {
    let course = Course::of_sums();
    let secrets = r#"# SECRET-COMMENT
generate = [{ program = "Main.java", args = ["81"] }, { program = "Main.java", args = ["70003"], hidden = true }]
cases = [{ input = "70001 70002", name = "SECRET-NAME", hidden = true }, { input = "20 22" }]
[[criterion.check]]
kind = "call"
hidden = true
call = "Main.twice(70004)"
[[dismiss]]
code = "SECRET-CODE"
reason = "none"
"#;
    let rubric = course.read("rubrics/sum.toml");
    course
        .write(
            "rubrics/sum.toml",
            format!("{}{secrets}", &rubric[..rubric.find("cases").unwrap()]),
        )
        .write(
            "rubrics/sum/Main.java",
            crate::common::java("System.out.println(args[1] + \" 1\"); // SECRET-GENERATOR"),
        )
        .write(
            "reference/sum/Main.java",
            printing("a + b); } static void twice(int a) { // SECRET-REFERENCE\nMath.abs(a"),
        );
    assert_says(
        &course.run("pack sum").exits(0).stdout,
        &["2 public cases", "3 hidden"],
    );
    let contents = unzipped(&std::fs::read(course.path("sum.pack")).unwrap());
    assert_says(&contents, &["20 22", "42", "81 1"]);
    for secret in ["SECRET", "7000", "140003", "Scanner"] {
        assert!(!contents.contains(secret), "{secret} in {contents}");
    }
    let ran = course.run("check reference/sum --rubric sum.pack").exits(0);
    assert_says(
        &ran.stdout,
        &[
            "All its cases are hidden",
            "10 points also rest on hidden cases",
        ],
    );
}

#[test]
fn a_pack_alone_is_enough_and_nothing_is_written_beside_the_work() {
    let (staff, home) = (Course::shipped(), Course::empty());
    for (assignment, total) in [
        ("hw3", "85 / 100 (15 pending)"),
        ("sudoku", "21 / 20"),
        ("magic-square", "100 / 100"),
    ] {
        staff.run(&format!("pack {assignment}")).exits(0);
        home.copy(&format!("reference/{assignment}"), assignment)
            .write(
                &format!("{assignment}/given.pack"),
                std::fs::read(staff.path(&format!("{assignment}.pack"))).unwrap(),
            );
        let before = files_under(&home.path(""));
        assert_says(
            &Ran::of(home.command("check").current_dir(home.path(assignment)))
                .exits(0)
                .stdout,
            &[total, "rest on hidden cases"],
        );
        assert_eq!(files_under(&home.path("")), before);
    }
    home.edit("hw3/Hw3Q6b.java", "Color.red", "Color.blue");
    let ran = home.run("check hw3 --only q6b").exits(1);
    assert_says(
        &ran.stdout,
        &[
            "Score: 0 / 5",
            "Fix next: q6b",
            "is blue, and should be red",
        ],
    );
    assert!(
        std::path::Path::new(
            ran.stdout
                .lines()
                .find_map(|line| line.trim().strip_prefix("Yours: "))
                .unwrap()
        )
        .is_file()
    );
    home.run("check hw3 --min-score 80").exits(0);
    assert_says(
        &home.run("check hw3 --only q7").exits(2).stderr,
        &["no criterion `q7`"],
    );
    home.write("hw3/given.pack", "PK half a download");
    assert_says(
        &home.run("check hw3").exits(2).stderr,
        &["damaged", "download it again"],
    );
}

#[test]
fn files_of_format_version_1_still_open() {
    let course = Course::empty();
    course.copy("tests/formats/1", ".");
    assert_eq!(
        course
            .run("check work --rubric sum.pack --format json")
            .exits(0)
            .marks("work"),
        "10 null"
    );
    assert_says(
        &course.run("mark s answers 9").exits(0).stdout,
        &["s: 13 / 15"],
    );
}

#[test]
fn the_assignment_is_found_from_the_folder_or_its_files() {
    let course = Course::shipped();
    course
        .copy("reference/sudoku", "mine")
        .write("sudoku/notes.txt", "")
        .write("vague/Main.java", printing("1"));
    assert_says(
        &course.run("check mine").exits(0).stdout,
        &[
            "Sudoku, part 3: mine",
            "Everything that can be checked here passes",
        ],
    );
    assert_says(
        &course.run("check sudoku").exits(1).stdout,
        &["No source file was handed in"],
    );
    assert_says(
        &course.run("check vague").exits(2).stderr,
        &[
            "not clear which assignment",
            "--rubric rubrics/hw3.toml",
            "--rubric rubrics/sudoku.toml",
        ],
    );
}

/// Sends on each line of `output` that gives a score. A thread does the reading, so that the
/// receiver can give up waiting.
fn score_lines(output: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            if line.starts_with("Score") && sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

#[test]
fn watching_checks_again_on_each_save() {
    let course = Course::of_sums();
    course.write("sum/Main.java", printing("a +"));
    let mut command = course.command("check sum --watch");
    let mut watcher = KillOnDrop(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let scores = score_lines(watcher.0.stdout.take().unwrap());
    assert_eq!(
        scores
            .recv_timeout(DEADLINE)
            .expect("the first check gave no score"),
        "Score: 0 / 10"
    );
    course.write("sum/Main.java", printing("a + b"));
    assert_eq!(
        scores
            .recv_timeout(DEADLINE)
            .expect("saving gave no new score"),
        "Score: 10 / 10"
    );
}

#[test]
fn init_writes_the_sample_course_once() {
    let course = Course::empty();
    course.run("init c").exits(0);
    for folder in ["rubrics", "reference", "submissions"] {
        assert_eq!(
            files_under(&course.path(&format!("c/{folder}"))),
            files_under(&project(folder))
        );
    }
    assert_says(&course.run("init c").exits(2).stderr, &["already there"]);
    assert_says(
        &course.run("completions powershell").exits(0).stdout,
        &["--changed-since"],
    );
}
