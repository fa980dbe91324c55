//! The sample course in `examples/course`.

use crate::common::Course;

#[test]
#[ignore = "needs JUnit 5 and pytest"]
fn each_sample_submission_gets_its_marks() {
    let course = Course::empty();
    course.copy("examples/course", ".");
    let result = course.run("run submissions --format json").assert_status(0);
    for (student, marks) in [
        ("uses-a-list", "8 4 4 4"),
        ("has-no-peek", "8 0 4 4"),
        ("exits-and-never-grows", "8 2 2 0"),
        ("asks-for-input", "3 6 4 4 3"),
        ("returns-a-copy", "3 4 0 3 3"),
        ("prints-and-is-unfinished", "2 0 0 0 1.5"),
    ] {
        assert_eq!(result.marks(student), marks, "{student}");
        assert_eq!(result.flags(student), "", "{student}");
    }
}
