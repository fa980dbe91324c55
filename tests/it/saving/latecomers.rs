//! These tests grade several folders or downloads into one results folder.

use std::fs;

use super::{RIGHT, WRONG, grade, graded_course, saved_results, saved_scores};
use crate::common::{Course, assert_says, open_zip, zip_of};

#[test]
fn a_latecomer_joins_the_class_and_only_the_latecomer_is_printed() {
    let course = graded_course();
    let page = course.read("results/feedback/a/bob.html");
    course.run("mark ada answers 9").assert_status(0);
    let result = grade(&course, "late --format json --min-score 10");
    assert_eq!(result.submissions().len(), 1);
    assert_says(
        &result.stderr,
        &["Kept in a from earlier runs: ada and bob"],
    );
    assert!(!result.stderr.contains("no submission under that name"));
    assert_eq!(saved_scores(&course), "ada 6, bob 0, zed 10");
    assert_eq!(course.read("results/feedback/a/bob.html"), page);
    assert_eq!(saved_results(&course)["version"], 1);

    grade(&course, "class");
    assert_eq!(saved_scores(&course), "ada 6, bob 0, zed 10");
}

#[test]
fn a_student_who_left_their_folder_is_named_and_has_the_same_time_on_returning() {
    let course = graded_course();
    grade(&course, "late");
    fs::rename(course.path("class/ada"), course.path("ada")).unwrap();
    let result = grade(&course, "./late/../class/");
    assert_says(&result.stderr, &["Dropped from a", "submissions: ada."]);
    assert_eq!(saved_scores(&course), "bob 0, zed 10");
    assert!(!course.path("results/feedback/a/ada.txt").exists());

    fs::rename(course.path("ada"), course.path("class/ada")).unwrap();
    grade(&course, "class");
    assert_eq!(saved_scores(&course), "ada 7, bob 0, zed 10");
}

#[test]
fn a_download_under_the_name_of_an_earlier_one_drops_nobody() {
    let course = graded_course();
    course.write("d.zip", zip_of([("cy/a.sh", RIGHT), ("di/a.sh", WRONG)]));
    grade(&course, "d.zip");
    course.write("d.zip", zip_of([("ed/a.sh", RIGHT), ("flo/a.sh", WRONG)]));
    grade(&course, "d.zip");
    assert_eq!(
        saved_scores(&course),
        "ada 7, bob 0, cy 10, di 0, ed 10, flo 0"
    );
}

#[test]
fn results_whose_origin_is_unknown_stay() {
    let course = graded_course();
    fs::remove_file(course.path("results/sources/.ledgers.json")).unwrap();
    grade(&course, "late");
    assert_eq!(saved_scores(&course), "ada 7, bob 0, zed 10");
}

#[test]
fn results_by_an_earlier_rubric_are_stale_and_are_not_exported() {
    let course = graded_course();
    let feedback = course.read("results/feedback/a/ada.txt");
    course
        .edit("rubrics/a.toml", "points = 10", "points = 20")
        .edit("rubrics/a.toml", "per_day = 1", "per_day = 2")
        .edit("rubrics/a.toml", "'answers'", "'output'");
    let result = grade(&course, "late");
    assert_says(
        &result.stderr,
        &["has changed: ada and bob. Grade class again"],
    );
    assert!(!result.stdout.contains("ada"));
    assert_eq!(saved_results(&course)["version"], 2);
    assert_eq!(course.read("results/feedback/a/ada.txt"), feedback);
    course.run("mark bob answers 1").assert_status(0);
    assert_says(
        &course.read("results/grades.csv"),
        &[
            "a,ada,7,10,0,stale,",
            "a,bob,1,10,0,stale,",
            "a,zed,20,20,0,graded,",
        ],
    );
    assert_says(
        &course.read("results/report.html"),
        &["mean 20", "out of 20", "2 not final", "stale, out of 10"],
    );

    course.write(
        "book.csv",
        "Student,ID,SIS Login ID,a (1)\nPoints Possible,,,20\nAda,1,ada,\nZed,2,zed,\n",
    );
    let exported = course.run("export book.csv").assert_status(0);
    assert_says(&exported.stdout, &["earlier rubric: ada"]);
    assert_says(&course.read("results/export/book.csv"), &["zed,20"]);
    assert!(course.read("results/export/book.csv").contains("ada,\n"));
    assert_eq!(
        open_zip(&course.path("results/export/feedback.zip")).len(),
        1
    );

    grade(&course, "class");
    assert_eq!(saved_scores(&course), "ada 14, bob 0, zed 20");
    assert_eq!(saved_results(&course)["version"], 1);
    assert!(!course.read("results/grades.csv").contains("stale"));
}

#[test]
fn results_of_format_2_open_whole() {
    let course = Course::empty();
    course.copy("tests/formats/2/results", "results");
    let before = saved_results(&course);
    course.run("mark zed total --clear").assert_status(0);
    assert_eq!(saved_results(&course), before);
    assert_eq!(saved_scores(&course), "ada 7, zed 20");
}

#[test]
fn a_changed_reference_makes_the_others_stale_until_it_is_changed_back() {
    let course = graded_course();
    course.write("reference/a/main.sh", RIGHT);
    grade(&course, "class");
    course.write("reference/a/main.sh", "expr 1 + 2");
    assert_says(&grade(&course, "late").stderr, &["changed: ada and bob"]);
    course.write("reference/a/main.sh", RIGHT);
    assert!(!grade(&course, "late").stderr.contains("stale"));
}

#[test]
fn marks_that_fit_only_the_new_rubric_are_refused_for_a_stale_result() {
    let course = graded_course();
    course.append(
        "rubrics/a.toml",
        "[[criterion]]\nid = 'style'\npoints = 2\nmanual = true\n",
    );
    grade(&course, "late");
    course.write("marks.csv", "student,answers,style\nzed,9,1\nada,9,2\n");
    for command in [
        "mark --from marks.csv",
        "mark ada style 1",
        "mark ada total 12",
    ] {
        let refused = course.run(command).assert_status(2);
        assert_says(&refused.stderr, &["earlier rubric that graded ada"]);
    }
    let marked = course.run("mark ada total 8").assert_status(0);
    assert_says(&marked.stderr, &["ada is stale, and is not exported"]);
}

#[test]
fn one_students_project_is_not_taken_for_a_class() {
    let course = graded_course();
    course.write("dee.zip", zip_of([("src/main.sh", RIGHT)]));
    let refused = course
        .run("run dee.zip --rubric rubrics/a.toml")
        .assert_status(2);
    assert_says(&refused.stderr, &["looks like one student's project"]);
    fs::rename(course.path("dee.zip"), course.path("late/dee.zip")).unwrap();
    grade(&course, "late");
    assert_eq!(saved_scores(&course), "ada 7, bob 0, dee 10, zed 10");
}

#[test]
fn the_members_of_a_group_that_stays_are_not_missing() {
    let course = graded_course();
    course
        .write("first/Team Red_41_assignsubmission_file/main.sh", RIGHT)
        .write("second/Team Blue_42_assignsubmission_file/main.sh", RIGHT)
        .write(
            "roster.csv",
            "Full name,Group\nFirst Red,Team Red\nSolo Blue,Team Blue\nIdle Green,Team Green\n",
        );
    grade(&course, "first --roster roster.csv");
    for arguments in ["second", "second --roster roster.csv"] {
        grade(&course, arguments);
        let missing = &saved_results(&course)["assignments"][0]["missing"];
        assert_eq!(missing.to_string(), r#"["Idle Green"]"#);
    }
}

#[test]
fn who_is_missing_and_what_is_unassigned_are_known_across_folders() {
    let course = graded_course();
    course
        .write("roster.csv", "student\nada\nbob\nyan\nzed\n")
        .write("class/stray.txt", "");
    let saved_list = |key: &str| saved_results(&course)["assignments"][0][key].to_string();
    grade(&course, "class --roster roster.csv");
    assert_eq!(saved_list("missing"), r#"["yan","zed"]"#);
    grade(&course, "late");
    assert_eq!(saved_list("missing"), r#"["yan"]"#);
    assert_eq!(saved_list("unassigned"), r#"["stray.txt"]"#);

    fs::remove_file(course.path("class/stray.txt")).unwrap();
    let result = grade(&course, "class --roster roster.csv");
    assert!(result.stdout.contains("Nothing was handed in by yan\n"));
    assert_eq!(saved_list("missing"), r#"["yan"]"#);
    assert_eq!(saved_list("unassigned"), "null");
}

#[test]
fn merged_shards_keep_the_latecomers() {
    let course = graded_course();
    grade(&course, "late");
    fs::remove_dir_all(course.path("class/bob")).unwrap();
    grade(&course, "class --shard 1/2 --out shards/1");
    grade(&course, "class --shard 2/2 --out shards/2");
    let result = course.run("merge shards/1 shards/2").assert_status(0);
    assert_says(&result.stderr, &["submissions: bob."]);
    assert_eq!(saved_scores(&course), "ada 7, zed 10");
}
