//! A person's marks, lateness, and the report.

use crate::common::{Course, Ran, assert_says, printing};

const MORE: &str = "[[criterion]]\nid = 'essay'\npoints = 10\nmanual = true\n[[cap]]\nmax = 6\nif_not_compiling = true\n";

fn graded() -> Course {
    let course = Course::of_sums();
    course.write("rubrics/sum.toml", course.read("rubrics/sum.toml") + MORE);
    for (student, expression) in [
        ("right", "a + b"),
        ("minus", "a - b"),
        ("José", "a + -b"),
        ("=broken <i>", "a +"),
    ] {
        course.write(&format!("sum/{student}/Main.java"), printing(expression));
    }
    course.run("run sum").exits(0);
    course
}

#[test]
fn marks_survive_regrades_and_are_flagged_when_the_work_changes() {
    let course = graded();
    course.run("mark minus answers 4 --comment Nearly").exits(0);
    assert_says(
        &course.run("mark minus essay 7.5").exits(0).stdout,
        &["minus: 11.5 / 20"],
    );
    assert_says(
        &course.run("mark brokeni essay 10").exits(0).stdout,
        &["6 / 20"],
    );
    std::fs::remove_dir_all(course.path("results")).unwrap();
    course.run("run sum").exits(0);
    assert_says(
        &course.read("results/feedback/sum/minus.txt"),
        &[
            "11.5 / 20",
            "4 / 10 (set by a person, in place of 0)",
            "Comment: Nearly",
        ],
    );

    let ran = course
        .write("sum/minus/Main.java", printing("b + a"))
        .run("run sum")
        .exits(0);
    assert_says(
        &ran.stdout,
        &["minus: answers, essay: The work has changed since a person marked it."],
    );
    assert_says(
        &course.run("mark minus answers --clear").exits(0).stdout,
        &["minus: 17.5 / 20"],
    );
    // The whole line is compared, because a set total leaves nothing pending.
    let ran = course.run("mark right total 19").exits(0);
    assert_eq!(ran.stdout.lines().next(), Some("right: 19 / 20"));
}

#[test]
fn a_mark_that_cannot_be_right_is_refused() {
    let course = graded();
    for (arguments, said) in [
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
            &course.run(&format!("mark {arguments}")).exits(2).stderr,
            &[said],
        );
        assert!(!course.path("marks.toml").exists());
    }
    course.write("marks.toml", "version = 2\n");
    assert_says(
        &course.run("run sum").exits(2).stderr,
        &["marks format 2", "upgrade"],
    );
}

#[test]
fn marks_read_alike_however_a_spreadsheet_saved_them() {
    let course = graded();
    let clean = "student,criterion,points\nJosé,essay,7.5\nright,essay,3\n";
    let saved = [
        clean.as_bytes().to_vec(),
        clean.replace('é', "e\u{301}").into_bytes(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean
            .replace(',', ";")
            .replace('.', ",")
            .chars()
            .map(|c| c as u8)
            .collect(),
        format!("\u{feff}{}", clean.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!(
            "Marks for week 1,,\n,,\n{}\n,,\n",
            clean.replace("student,criterion,points", "STUDENT , Criterion,\"Points\"")
        )
        .into_bytes(),
        b"sep=;\rName;Essay\rJos\xC3\xA9;7,5\rRIGHT;3\rminus;\r".to_vec(),
    ];
    let outcomes = saved.map(|content| {
        course
            .write("marks.csv", content)
            .run("mark --from marks.csv")
            .exits(0);
        let marks = course.read("marks.toml");
        std::fs::remove_file(course.path("marks.toml")).unwrap();
        marks
    });
    assert!(
        outcomes[0].contains("points = 7.5") && outcomes.iter().all(|marks| *marks == outcomes[0]),
        "{outcomes:#?}"
    );
    assert_says(
        &course
            .write("marks.csv", b"PK\x03\x04")
            .run("mark --from marks.csv")
            .exits(2)
            .stderr,
        &["save it as CSV"],
    );
    assert_says(
        &course
            .write("marks.csv", "student,essay\nright,7,5\n")
            .run("mark --from marks.csv")
            .exits(2)
            .stderr,
        &["marks.csv:2:", "do not match the headings"],
    );
}

#[test]
fn a_copy_of_the_grades_fills_in_what_is_pending_and_overrides_nothing() {
    let course = graded();
    course.write(
        "copy.csv",
        course
            .read("results/grades.csv")
            .replace(",10,\n", ",10,6\n"),
    );
    assert_says(
        &course.run("mark --from copy.csv").exits(0).stdout,
        &["right: 16 / 20"],
    );
    assert_eq!(course.read("marks.toml").matches("[[mark]]").count(), 1);
    course
        .write("sum/minus/Main.java", printing("a + b"))
        .run("run sum")
        .exits(0);
    assert_says(
        &course.run("mark --from copy.csv").exits(2).stderr,
        &["`answers` is not what the results now have"],
    );
}

#[test]
fn late_work_that_is_not_accepted_earns_nothing_unless_extended() {
    let course = graded();
    course.write(
        "rubrics/sum.toml",
        course.read("rubrics/sum.toml")
            + "[late]\ndue = '2090-02-01 23:59 Europe/Paris'\naccept = false\n",
    );
    course.write(
        "times.csv",
        "student,time\nright,2090-02-01T23:00:00Z\nminus,2090-02-01 23:59:59\nnobody,2090-01-01 10:00\n",
    );
    let ran = course
        .run("run sum --times times.csv --format json")
        .exits(0);
    assert_eq!(ran.student("right")["score"], 0);
    assert!(ran.student("right").get("late").is_some());
    assert_eq!(ran.student("minus").get("late"), None);
    assert_says(&ran.stderr, &["nobody"]);
    assert_says(
        &Ran::of(course.command("mark right --due").arg("2090-02-02 09:00"))
            .exits(0)
            .stdout,
        &["10 / 20 (10 pending)"],
    );
    assert_says(
        &course.run("run sum --reveal-hidden").exits(2).stderr,
        &["not due until 2090-02-01 23:59"],
    );
}

#[test]
fn the_report_groups_mistakes_and_names_stay_text() {
    let course = graded();
    let report = course.read("results/report.html");
    let mistakes =
        &report[report.find(">Common mistakes</h2>").unwrap()..report.find(">Class</h2>").unwrap()];
    assert_says(mistakes, &["2 students", ">José<", ">minus<"]);
    assert_says(&report, &["=broken &lt;i&gt;", ">right<"]);
    assert!(!mistakes.contains(">right<") && !report.contains("<i>") && !report.contains("http"));
    assert!(course.read("results/grades.csv").contains(",'=broken <i>,"));
    let own = course.read("results/feedback/sum/minus.html");
    assert!(own.contains("println(a - b)") && !own.contains("José") && !own.contains("href"));
}
