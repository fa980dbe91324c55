//! These tests cover `check`, with which students check their own work, and the packs that it uses.

use std::io::Read;
use std::path::Path;

use crate::common::{
    CommandResult, Course, assert_says, files_under, java_main, open_zip, program_printing,
    repository_path,
};

/// Returns the names and contents of all the files in a zip archive, as one text.
fn unzipped_text(path: &Path) -> String {
    let mut zip = open_zip(path);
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
    let course = Course::with_sum_rubric();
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
    let (rubric_without_cases, _) = rubric.split_once("cases").unwrap();
    course
        .write(
            "rubrics/sum.toml",
            format!("{rubric_without_cases}{secrets}"),
        )
        .write(
            "rubrics/sum/Main.java",
            java_main("System.out.println(args[1] + \" 1\"); // SECRET-GENERATOR"),
        )
        .write(
            "reference/sum/Main.java",
            program_printing(
                "a + b); } static void twice(int a) { // SECRET-REFERENCE\nMath.abs(a",
            ),
        );
    assert_says(
        &course.run("pack sum").assert_status(0).stdout,
        &["2 public cases", "3 hidden"],
    );
    let contents = unzipped_text(&course.path("sum.pack"));
    assert_says(&contents, &["20 22", "42", "81 1"]);
    for secret in ["SECRET", "7000", "140003", "Scanner"] {
        assert!(!contents.contains(secret), "{secret} in {contents}");
    }
    let result = course
        .run("check reference/sum --rubric sum.pack")
        .assert_status(0);
    assert_says(
        &result.stdout,
        &[
            "All its cases are hidden",
            "10 points also rest on hidden cases",
        ],
    );
}

/// Returns a student's home, in which the folder `assignment` holds a right answer and its pack.
fn home_with_pack(assignment: &str) -> Course {
    let staff = Course::with_sample_rubrics();
    staff.run(&format!("pack {assignment}")).assert_status(0);
    let pack = std::fs::read(staff.path(&format!("{assignment}.pack"))).unwrap();
    let home = Course::empty();
    home.copy(&format!("reference/{assignment}"), assignment);
    home.write(&format!("{assignment}/given.pack"), pack);
    home
}

#[test]
fn a_pack_alone_is_enough_and_nothing_is_written_beside_the_work() {
    for (assignment, total) in [
        ("hw3", "85 / 100 (15 pending)"),
        ("sudoku", "21 / 20"),
        ("magic-square", "100 / 100"),
    ] {
        let home = home_with_pack(assignment);
        let files_before = files_under(&home.path(""));
        let result = CommandResult::of(home.command("check").current_dir(home.path(assignment)))
            .assert_status(0);
        assert_says(&result.stdout, &[total, "rest on hidden cases"]);
        assert_eq!(files_under(&home.path("")), files_before);
    }
}

#[test]
fn a_student_may_check_one_criterion_or_ask_for_a_minimum_score() {
    let home = home_with_pack("hw3");
    home.edit("hw3/Hw3Q6b.java", "Color.red", "Color.blue");
    let result = home.run("check hw3 --only q6b").assert_status(1);
    assert_says(
        &result.stdout,
        &[
            "Score: 0 / 5",
            "Fix next: q6b",
            "is blue, and should be red",
        ],
    );
    let picture = result
        .stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("Yours: "))
        .unwrap();
    assert!(Path::new(picture).is_file());
    home.run("check hw3 --min-score 80").assert_status(0);
    assert_says(
        &home.run("check hw3 --only q7").assert_status(2).stderr,
        &["no criterion `q7`"],
    );
}

#[test]
fn a_damaged_pack_is_refused_with_advice() {
    let home = Course::empty();
    home.copy("reference/hw3", "hw3");
    home.write("hw3/given.pack", "PK half a download");
    assert_says(
        &home.run("check hw3").assert_status(2).stderr,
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
            .assert_status(0)
            .marks("work"),
        "10 null"
    );
    assert_says(
        &course.run("mark s answers 9").assert_status(0).stdout,
        &["s: 13 / 15"],
    );
}

#[test]
fn a_pack_of_format_version_2_still_opens() {
    let course = Course::empty();
    course.copy("tests/formats/2", ".");
    let result = course.run("check work --rubric copy.pack --format json");
    assert_eq!(result.assert_status(0).marks("work"), "10");
}

#[test]
fn a_pack_of_format_version_3_still_opens() {
    let course = Course::empty();
    course.copy("tests/formats/3", ".");
    let result = course.run("check work --rubric twice.pack --format json");
    assert_eq!(result.assert_status(1).marks("work"), "5");
}

#[test]
fn the_assignment_is_found_from_the_folder_or_its_files() {
    let course = Course::with_sample_rubrics();
    course
        .copy("reference/sudoku", "mine")
        .write("sudoku/notes.txt", "")
        .write("vague/Main.java", program_printing("1"));
    assert_says(
        &course.run("check mine").assert_status(0).stdout,
        &[
            "Sudoku, part 3: mine",
            "Everything that can be checked here passes",
        ],
    );
    assert_says(
        &course.run("check sudoku").assert_status(1).stdout,
        &["No source file was handed in"],
    );
    assert_says(
        &course.run("check vague").assert_status(2).stderr,
        &[
            "not clear which assignment",
            "--rubric rubrics/hw3.toml",
            "--rubric rubrics/sudoku.toml",
        ],
    );
}

#[test]
fn init_writes_the_sample_course_once() {
    let course = Course::empty();
    course.run("init c").assert_status(0);
    for folder in ["rubrics", "reference", "submissions"] {
        assert_eq!(
            files_under(&course.path(&format!("c/{folder}"))),
            files_under(&repository_path(folder))
        );
    }
    assert_says(
        &course.run("init c").assert_status(2).stderr,
        &["already there"],
    );
    assert_says(
        &course.run("completions powershell").assert_status(0).stdout,
        &["--changed-since"],
    );
}

#[test]
fn a_failed_public_check_counts_beside_a_hidden_one() {
    let hidden = "[[criterion.check]]\nkind = 'run'\n\
                  cases = [{ input = \"2 2\\n\", expect = '4', hidden = true }]\n";
    let course = Course::with_sum_rubric();
    course
        .append("rubrics/sum.toml", hidden)
        .write("right/Main.java", program_printing("a + b"))
        .write("wrong/Main.java", program_printing("a - b"));
    course.run("pack sum").assert_status(0);
    let right = course.run("check right --rubric sum.pack").assert_status(0);
    assert_says(
        &right.stdout,
        &["Everything that can be checked", "pending / 5"],
    );
    assert!(!right.stdout.contains("Main.java:"), "{}", right.stdout);
    let wrong = course.run("check wrong --rubric sum.pack").assert_status(1);
    assert_says(&wrong.stdout, &["Fix next: answers"]);
    let junit = course.run("check wrong --rubric sum.pack --format junit");
    assert_says(&junit.stdout, &["failures=\"1\""]);
}
