//! These tests change the references of the sample assignments, and check what each change costs.

use crate::common::{CommandResult, Course, assert_says};

/// Hands in the reference as the student `s`, with each edit replacing its first text by its
/// second.
fn grade_edited_reference(
    assignment: &str,
    file: &str,
    edits: &[(&str, &str)],
) -> (Course, CommandResult) {
    let course = Course::with_sample_rubrics();
    course.copy(
        &format!("reference/{assignment}"),
        &format!("{assignment}/s"),
    );
    for (old, new) in edits {
        course.edit(&format!("{assignment}/s/{file}"), old, new);
    }
    let result = course
        .run(&format!("run {assignment} --format json"))
        .assert_status(0);
    (course, result)
}

#[test]
fn printing_both_verdicts_earns_neither() {
    let both = "System.out.println(\"It's a magic square!\"); System.out.println(\"Sorry, not a magic square!\"); if (false)";
    let (_, result) = grade_edited_reference(
        "magic-square",
        "MagicSquareDriver.java",
        &[
            ("if (square.isMagic())", both),
            ("} else {", "} else if (false) {"),
        ],
    );
    assert_eq!(result.marks("s"), "10 20 20 16 10 4 10 0");
}

#[test]
fn a_reworded_prompt_costs_only_the_wording() {
    let (_, result) = grade_edited_reference(
        "magic-square",
        "Square.java",
        &[("Enter num for", "Enter num (1-9) for")],
    );
    assert_eq!(result.marks("s"), "10 20 15 16 10 4 10 10");
}

#[test]
fn the_same_diagonal_summed_twice_is_caught() {
    let (course, result) = grade_edited_reference(
        "magic-square",
        "Square.java",
        &[("square[i][n - 1 - i]", "square[i][i]")],
    );
    assert_eq!(result.marks("s"), "10 20 20 12 10 4 5 10");
    assert_says(
        &course.read("results/feedback/magic-square/s.txt"),
        &[
            "sumNE_SW_Diag() returned",
            "isMagic() returned true, expected false",
        ],
    );
}

#[test]
fn objects_are_set_up_through_the_constructor() {
    let (_, result) = grade_edited_reference(
        "sudoku",
        "Sudoku.java",
        &[(
            "public void printGrid",
            "public void setValue(int r, int c, int v) { throw new Error(); } public void printGrid",
        )],
    );
    assert_eq!(result.student("s")["score"], 21);
}
