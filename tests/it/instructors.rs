//! These tests cover the marks that a person sets, late work, and the class report.

use crate::common::{
    CommandResult, Course, assert_says, encode_latin1, encode_utf16, program_printing,
};

const ESSAY_AND_COMPILE_CAP: &str = "\
[[criterion]]
id = 'essay'
points = 10
manual = true
[[cap]]
max = 6
if_not_compiling = true
";

/// Returns a course with the saved results of four students, whose essays are still to be marked.
fn course_with_results() -> Course {
    let course = Course::with_sum_rubric();
    course.append("rubrics/sum.toml", ESSAY_AND_COMPILE_CAP);
    for (student, expression) in [
        ("right", "a + b"),
        ("minus", "a - b"),
        ("José", "a + -b"),
        ("=broken <i>", "a +"),
    ] {
        course.write(
            &format!("sum/{student}/Main.java"),
            program_printing(expression),
        );
    }
    course.run("run sum").assert_status(0);
    course
}

#[test]
fn marks_survive_regrades_and_are_flagged_when_the_work_changes() {
    let course = course_with_results();
    course
        .run("mark minus answers 4 --comment Nearly")
        .assert_status(0);
    assert_says(
        &course.run("mark minus essay 7.5").assert_status(0).stdout,
        &["minus: 11.5 / 20"],
    );
    assert_says(
        &course.run("mark brokeni essay 10").assert_status(0).stdout,
        &["6 / 20"],
    );
    std::fs::remove_dir_all(course.path("results")).unwrap();
    course.run("run sum").assert_status(0);
    assert_says(
        &course.read("results/feedback/sum/minus.txt"),
        &[
            "11.5 / 20",
            "4 / 10 (set by a person, in place of 0)",
            "Comment: Nearly",
        ],
    );

    course.write("sum/minus/Main.java", program_printing("b + a"));
    let result = course.run("run sum").assert_status(0);
    assert_says(
        &result.stdout,
        &["minus: answers, essay: The work has changed since a person marked it."],
    );
    assert_says(
        &course
            .run("mark minus answers --clear")
            .assert_status(0)
            .stdout,
        &["minus: 17.5 / 20"],
    );
    // The whole line is compared, because a set total leaves nothing pending.
    let result = course.run("mark right total 19").assert_status(0);
    assert_eq!(result.stdout.lines().next(), Some("right: 19 / 20"));
}

#[test]
fn a_mark_that_cannot_be_right_is_refused() {
    let course = course_with_results();
    for (arguments, message) in [
        ("right essay 11", "give from 0 to 10"),
        ("right essay -1", "between 0"),
        ("rihgt essay 1", "did you mean `right`?"),
        ("right esay 1", "no criterion `esay`"),
        ("right --due 2030-01-01T10:00", "no due time"),
        (
            "--from marks.csv",
            "marks.csv:3: 12 is more than `essay` is worth",
        ),
    ] {
        course.write("marks.csv", "student,essay\nright,5\nminus,12\n");
        assert_says(
            &course
                .run(&format!("mark {arguments}"))
                .assert_status(2)
                .stderr,
            &[message],
        );
        assert!(!course.path("marks.toml").exists());
    }
    course.write("marks.toml", "version = 3\n");
    assert_says(
        &course.run("run sum").assert_status(2).stderr,
        &["marks format 3", "upgrade"],
    );
}

#[test]
fn marks_read_alike_however_a_spreadsheet_saved_them() {
    let course = course_with_results();
    let clean = "student,criterion,points\nJosé,essay,7.5\nright,essay,3\n";
    let spreadsheets = [
        clean.as_bytes().to_vec(),
        clean.replace('é', "e\u{301}").into_bytes(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        encode_latin1(&clean.replace(',', ";").replace('.', ",")),
        encode_utf16(&clean.replace(',', "\t")),
        format!(
            "Marks for week 1,,\n,,\n{}\n,,\n",
            clean.replace("student,criterion,points", "STUDENT , Criterion,\"Points\"")
        )
        .into_bytes(),
        b"sep=;\rName;Essay\rJos\xC3\xA9;7,5\rRIGHT;3\rminus;\r".to_vec(),
    ];
    let marks_files = spreadsheets.map(|content| {
        course
            .write("marks.csv", content)
            .run("mark --from marks.csv")
            .assert_status(0);
        let marks = course.read("marks.toml");
        std::fs::remove_file(course.path("marks.toml")).unwrap();
        marks
    });
    assert!(
        marks_files[0].contains("points = 7.5"),
        "{}",
        marks_files[0]
    );
    for (index, marks) in marks_files.iter().enumerate() {
        assert_eq!(*marks, marks_files[0], "spreadsheet {index}");
    }
}

#[test]
fn a_spreadsheet_that_cannot_be_read_is_refused_with_advice() {
    let course = course_with_results();
    // An Excel workbook is a zip archive, and starts with these bytes.
    course.write("marks.csv", b"PK\x03\x04");
    assert_says(
        &course.run("mark --from marks.csv").assert_status(2).stderr,
        &["save it as CSV"],
    );
    course.write("marks.csv", "student,essay\nright,7,5\n");
    assert_says(
        &course.run("mark --from marks.csv").assert_status(2).stderr,
        &["marks.csv:2:", "do not match the headings"],
    );
}

#[test]
fn a_copy_of_the_grades_fills_in_what_is_pending_and_overrides_nothing() {
    let course = course_with_results();
    course.write(
        "copy.csv",
        course
            .read("results/grades.csv")
            .replace(",10,\n", ",10,6\n"),
    );
    assert_says(
        &course.run("mark --from copy.csv").assert_status(0).stdout,
        &["right: 16 / 20"],
    );
    assert_eq!(course.read("marks.toml").matches("[[mark]]").count(), 1);
    course
        .write("sum/minus/Main.java", program_printing("a + b"))
        .run("run sum")
        .assert_status(0);
    assert_says(
        &course.run("mark --from copy.csv").assert_status(2).stderr,
        &["`answers` is not what the results now have"],
    );
}

#[test]
fn late_work_that_is_not_accepted_earns_nothing_unless_extended() {
    let course = course_with_results();
    course.append(
        "rubrics/sum.toml",
        "[late]\ndue = '2090-02-01 23:59 Europe/Paris'\naccept = false\n",
    );
    course.write(
        "times.csv",
        "student,time\nright,2090-02-01T23:00:00Z\nminus,2090-02-01 23:59:59\nnobody,2090-01-01 10:00\n",
    );
    let result = course
        .run("run sum --times times.csv --format json")
        .assert_status(0);
    assert_eq!(result.student("right")["score"], 0);
    assert!(result.student("right").get("late").is_some());
    assert_eq!(result.student("minus").get("late"), None);
    assert_says(&result.stderr, &["nobody"]);
    assert_says(
        &CommandResult::of(course.command("mark right --due").arg("2090-02-02 09:00"))
            .assert_status(0)
            .stdout,
        &["10 / 20 (10 pending)"],
    );
    assert_says(
        &course
            .run("run sum --reveal-hidden")
            .assert_status(2)
            .stderr,
        &["not due until 2090-02-01 23:59"],
    );
}

#[test]
fn the_report_groups_mistakes_and_names_stay_text() {
    let course = course_with_results();
    let report = course.read("results/report.html");
    let start = report.find(">Common mistakes</h2>").unwrap();
    let mistakes = &report[start..];
    assert_says(mistakes, &["2 students", ">José<", ">minus<"]);
    assert_says(&report, &["=broken &lt;i&gt;", ">right<"]);
    assert!(!mistakes.contains(">right<"));
    assert!(!report.contains("<i>"));
    assert!(!report.contains("http"));
    // The apostrophe keeps a spreadsheet from taking the name for a formula.
    assert!(course.read("results/grades.csv").contains(",'=broken <i>,"));

    let feedback = course.read("results/feedback/sum/minus.html");
    assert!(feedback.contains("println(a - b)"));
    assert!(!feedback.contains("José"));
    assert!(!feedback.replace("href=\"#", "").contains("href"));
}
