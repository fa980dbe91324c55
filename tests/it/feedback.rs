//! These tests cover the marks and the explanations that a student reads.

use crate::common::{
    ADD_TWO_LINES, Course, assert_says, grade_both_ways, java_main, rubric_of_checks,
};

#[test]
fn an_output_file_may_end_as_it_likes_but_not_change_case() {
    let check = |written: &str| {
        format!(
            "kind = 'run'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\ncases = [{{ input = \"{written}\", expect = 'true' }}]"
        )
    };
    let checks = ["true\\r\\n", "true\\n", "true", "True"].map(check);
    let graded = grade_both_ways(
        &rubric_of_checks(&checks.each_ref().map(String::as_str)),
        &java_main("Files.copy(Path.of(\"in.txt\"), Path.of(\"out.txt\"));"),
    );
    assert_eq!(graded.marks, "1 1 1 0");
    assert_says(&graded.feedback, &["Only letter case differs"]);
}

#[test]
fn strange_output_is_shown_escaped_everywhere() {
    let course = Course::with_sum_rubric();
    course.write("sum/s/Main.java", java_main("System.out.write(255); System.out.write(0); System.out.println(\"\\033[2J<script>alert(1)</script>\");"));
    assert_eq!(course.run("run sum --format json").marks("s"), "0");
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["\\xFF\\x00\\x1B[2J<script>"],
    );
    for page in ["results/feedback/sum/s.html", "results/staff/sum/s.html"] {
        let html = course.read(page);
        assert!(html.contains("&lt;script&gt;"), "{page}");
        assert!(!html.contains("<script"), "{page}");
        assert!(!html.contains('\x1b'), "{page}");
    }
}

#[test]
fn only_real_constructs_are_forbidden() {
    let forbid = rubric_of_checks(&["kind = 'forbid'\nconstructs = ['for', 'while', 'do', 'if']"]);
    let words = "// for Q2, if close\nString format = \"do while\";";
    assert_eq!(grade_both_ways(&forbid, &java_main(words)).marks, "1");
    let with_an_if = grade_both_ways(&forbid, &java_main(&format!("{words}\nif (true) return;")));
    assert_says(
        &with_an_if.feedback,
        &["Score: 0", "Main.java:6: if (true)"],
    );
}

#[test]
fn marks_are_exact() {
    let check = |expect: &str| {
        format!("[[criterion.check]]\nkind = 'run'\ncases = [{{ expect = '{expect}' }}]\n")
    };
    let thirds = format!(
        "version = 1\nlanguage = 'java'\n[[criterion]]\nid = 'a'\npoints = 10\n{}",
        check("").repeat(3)
    );
    let nearly_full = format!(
        "{thirds}[[criterion]]\nid = 'b'\npoints = 89.6\n{}[[criterion]]\nid = 'c'\npoints = 0.4\n{}",
        check(""),
        check("x")
    );
    let graded = grade_both_ways(&nearly_full, &java_main(""));
    assert_eq!(graded.marks, "10 89.6 0");
    assert_says(&graded.feedback, &["Score: 99.6 / 100"]);
}

#[test]
fn a_difference_in_white_space_is_visible_and_named() {
    let graded = grade_both_ways(
        &rubric_of_checks(&["kind = 'run'\ncases = [{ expect = 'a b' }]"]),
        &java_main("System.out.println(\"a\\tb\");"),
    );
    assert_says(
        &graded.feedback,
        &["a·b", "a→b", "tabs and spaces are mixed up"],
    );
}

#[test]
fn feedback_points_at_the_students_own_line() {
    let crashed = grade_both_ways(
        &rubric_of_checks(&[ADD_TWO_LINES]),
        &java_main("int[] none = {};\nnone[1] = 0;"),
    );
    assert_says(
        &crashed.feedback,
        &[
            "ArrayIndexOutOfBoundsException",
            "Main.java:5: none[1] = 0;",
        ],
    );
    assert!(!crashed.feedback.contains("grader.Host"));
    assert!(!crashed.feedback.contains("reflect"));

    let broken = grade_both_ways(
        &rubric_of_checks(&[ADD_TWO_LINES, ADD_TWO_LINES]),
        &java_main("int a = 1"),
    );
    assert_eq!(broken.marks, "0 0");
    assert_eq!(broken.feedback.matches("';' expected").count(), 1);
}

#[test]
fn written_work_is_left_for_the_marker_if_there_is_one() {
    let manual = "[[criterion]]\nid = 'essay'\npoints = 1\nmanual = true";
    for (top, note) in [
        (manual, "Left essay.pdf for the person who marks."),
        ("", "Ignored essay.pdf"),
    ] {
        let course =
            Course::with_checks(&format!("language = 'java'\n{top}"), &["kind = 'compiles'"]);
        course
            .write("a/s/A.java", "class A {}")
            .write("a/s/essay.pdf", "%PDF-1.4");
        assert_says(&course.grade().feedback("s"), &[note]);
    }
}
