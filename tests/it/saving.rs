//! No order of commands, and no failure to save, may lose a result, a mark or a person's file.
#![cfg(unix)]

mod interleaving;
mod latecomers;
mod marks_file;
mod results_folder;
mod same_student;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{CommandResult, Course};

/// A rubric that is quick to grade by. Each day that work is late costs one point.
const RUBRIC: &str = "\
version = 1
language = 'other'
toolchain = { extensions = 'sh', run = ['sh', '{main}'] }
[late]
due = '2020-02-01 23:59 UTC'
per_day = 1
[[criterion]]
id = 'answers'
points = 10
check = [{ kind = 'run', cases = [{ input = '', expect = '3' }] }]
";
const RIGHT: &str = "echo 3";
const WRONG: &str = "echo 4";

/// Returns a course in which `class` has been graded. Its `ada` is right but three days late, and
/// its `bob` is wrong. The folder `late` has `zed`, who is right and has not been graded.
fn graded_course() -> Course {
    let course = Course::empty();
    course
        .write("rubrics/a.toml", RUBRIC)
        .write("class/ada/main.sh", RIGHT)
        .write("class/bob/main.sh", WRONG)
        .write("late/zed/main.sh", RIGHT)
        .write(
            "times.csv",
            "student,time\nada,2020-02-04 10:00\nbob,2020-02-01 10:00\n",
        );
    grade(&course, "class --times times.csv");
    course
}

#[track_caller]
fn grade(course: &Course, arguments: &str) -> CommandResult {
    let command = format!("run {arguments} --rubric rubrics/a.toml");
    course.run(&command).assert_status(0)
}

fn saved_results(course: &Course) -> Value {
    serde_json::from_str(&course.read("results/results.json")).unwrap()
}

/// Returns each saved submission by its student.
fn saved_submissions(course: &Course) -> BTreeMap<String, Value> {
    let results = saved_results(course);
    let submissions = results["submissions"].as_array().unwrap().iter();
    submissions
        .map(|each| (each["student"].as_str().unwrap().to_owned(), each.clone()))
        .collect()
}

/// Returns the saved totals, as in `ada 7, bob 0`.
fn saved_scores(course: &Course) -> String {
    let scores: Vec<String> = saved_submissions(course)
        .iter()
        .map(|(student, submission)| format!("{student} {}", submission["score"]))
        .collect();
    scores.join(", ")
}
