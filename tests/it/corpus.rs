//! The model-labelled submissions get the marks of their labels.

use serde_json::Value;

use crate::common::{CommandResult, Course, repository_path};

/// Grades the sample class with the rest of the corpus, and compares each mark with its label.
fn assert_graded_as_labelled(assignment: &str, expected_count: usize) {
    let course = Course::with_sample_rubrics();
    course
        .copy(&format!("submissions/{assignment}"), "class")
        .copy(&format!("tests/corpus/{assignment}"), "class");
    let result = course
        .run(&format!(
            "run class --rubric rubrics/{assignment}.toml --format json"
        ))
        .assert_status(0);
    let labels =
        std::fs::read(repository_path(&format!("tests/corpus/{assignment}.json"))).unwrap();
    let labels: Value = serde_json::from_slice(&labels).unwrap();
    let labels = labels.as_object().unwrap();
    assert_eq!(labels.len(), expected_count);
    let wrong: Vec<String> = labels
        .iter()
        .flat_map(|(student, label)| differences(&result, student, label))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Describes each of the student's marks that is not what its label says.
fn differences(result: &CommandResult, student: &str, label: &Value) -> Vec<String> {
    let graded = result.student(student);
    let criteria = graded["criteria"].as_array().unwrap();
    let mut differences = Vec::new();
    for (id, labelled) in label["points"].as_object().unwrap() {
        let criterion = criteria.iter().find(|criterion| criterion["id"] == *id);
        let given = criterion.map(|criterion| &criterion["score"]);
        if given != Some(labelled) {
            differences.push(format!("{student}: {id} is {given:?}, labelled {labelled}"));
        }
    }
    if graded["score"] != label["total"] {
        differences.push(format!(
            "{student}: the total is {}, labelled {}",
            graded["score"], label["total"]
        ));
    }
    differences
}

#[test]
fn magic_square() {
    assert_graded_as_labelled("magic-square", 24);
}

#[test]
fn sudoku() {
    assert_graded_as_labelled("sudoku", 24);
}

#[test]
fn hw3() {
    assert_graded_as_labelled("hw3", 10);
}
