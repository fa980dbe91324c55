//! The model-labelled submissions get the marks of their labels.

use serde_json::Value;

use crate::common::{Course, Ran, project};

/// Grades the sample class together with the rest of the corpus.
fn graded_as_labelled(assignment: &str, expected_count: usize) {
    let course = Course::shipped();
    course
        .copy(&format!("submissions/{assignment}"), "class")
        .copy(&format!("tests/corpus/{assignment}"), "class");
    let ran = course
        .run(&format!(
            "run class --rubric rubrics/{assignment}.toml --format json"
        ))
        .exits(0);
    let labels: Value = serde_json::from_slice(
        &std::fs::read(project(&format!("tests/corpus/{assignment}.json"))).unwrap(),
    )
    .unwrap();
    let labels = labels.as_object().unwrap();
    assert_eq!(labels.len(), expected_count);
    let wrong: Vec<String> = labels
        .iter()
        .flat_map(|(student, label)| differences(&ran, student, label))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn differences(ran: &Ran, student: &str, label: &Value) -> Vec<String> {
    let graded = ran.student(student);
    let score = |id: &str| {
        graded["criteria"]
            .as_array()
            .unwrap()
            .iter()
            .find(|criterion| criterion["id"] == id)
            .map(|criterion| &criterion["score"])
    };
    let marks = label["points"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(id, points)| (id.as_str(), score(id), points));
    let wrong = marks
        .chain([("total", Some(&graded["score"]), &label["total"])])
        .filter(|(_, given, labelled)| *given != Some(labelled));
    wrong
        .map(|(id, given, labelled)| format!("{student}: {id} is {given:?}, labelled {labelled}"))
        .collect()
}

#[test]
fn magic_square() {
    graded_as_labelled("magic-square", 24);
}

#[test]
fn sudoku() {
    graded_as_labelled("sudoku", 24);
}

#[test]
fn hw3() {
    graded_as_labelled("hw3", 10);
}
