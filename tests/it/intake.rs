//! The grader must find the program in a submission, however the student saved it.

use crate::common::{
    CommandResult, Course, assert_says, encode_latin1, encode_utf16, files_under, grade_both_ways,
    java_main, program_printing, rubric_of_checks, zip_of,
};

#[test]
fn the_driver_is_chosen_over_a_scratch_main() {
    let course = Course::with_sum_rubric();
    course
        .write(
            "sum/s/Aaa.java",
            java_main("System.out.println(1);").replace("Main", "Aaa"),
        )
        .write("sum/s/Main.java", program_printing("a + b"));
    assert_eq!(course.run("run sum --format json").marks("s"), "10");
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["Ran the main in Main, not the one in Aaa."],
    );
}

#[test]
fn how_the_work_was_saved_costs_nothing_and_it_is_not_touched() {
    let course = Course::with_sum_rubric();
    let source = format!(
        "// José\n{}",
        program_printing("a + b + \"é\".length() - 1")
    );
    course
        .write("sum/mark/Main.java", format!("\u{feff}{source}"))
        .write("sum/western/Main (2).java", encode_latin1(&source))
        .write("sum/wide/Main.java.txt", encode_utf16(&source))
        .write("sum/crlf/src/Main-1.java", source.replace('\n', "\r\n"))
        .write(
            "sum/zipped.zip",
            zip_of([
                ("hw/Main.java", source.as_bytes()),
                ("__MACOSX/hw/._Main.java", b"\0\x05\x16\x07"),
            ]),
        )
        .write("sum/Ann O'Neil (2)/Main.java", &source)
        .write("sum/Ann O'Neil (2)/my notes.txt", "notes")
        .write("sum/Ann O'Neil (2)/Main.class", "stale");
    let before = files_under(&course.path("sum"));
    let result = CommandResult::of(course.command("run sum --format json").env("LC_ALL", "C"))
        .assert_status(0);
    for student in [
        "mark",
        "western",
        "wide",
        "crlf",
        "zipped",
        "Ann O'Neil (2)",
    ] {
        assert_eq!(result.marks(student), "10", "{student}");
    }
    assert_eq!(files_under(&course.path("sum")), before);
}

#[test]
fn an_empty_file_earns_nothing_for_style() {
    let graded = grade_both_ways(&rubric_of_checks(&["kind = 'indentation'"]), "\n");
    assert_eq!(graded.marks, "0");
    assert_says(&graded.feedback, &["Ignored Main.java, which is empty."]);
}
