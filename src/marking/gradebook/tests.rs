use super::{ExportOptions, fill};
use crate::model::points::Points;
use crate::model::results::{Assignment, GradedSubmission, Lms, ScoreSheet};

/// A gradebook to fill in for [`sample_class`], and what should come of it.
#[derive(Default)]
struct Case {
    rule: &'static str,
    /// Where the submissions came from.
    lms: Option<Lms>,
    column: Option<&'static str>,
    scale: bool,
    gradebook: &'static str,
    /// The filled gradebook, or nothing if it should be refused.
    filled: Option<&'static str>,
    /// A phrase of the remarks, or of the refusal.
    phrase: &'static str,
}

/// Returns a class that is marked out of 10. Bo has extra credit, and some of Cy's are pending.
fn sample_class() -> [GradedSubmission; 3] {
    let graded = |name: &str, lms_id: &str, score: &str, pending: &str| GradedSubmission {
        sheet: ScoreSheet {
            student: name.to_owned(),
            lms_id: Some(lms_id.to_owned()),
            score: score.parse().ok(),
            pending: pending.parse().unwrap(),
            max: Points::from_hundredths(1000),
            ..ScoreSheet::default()
        },
        ..GradedSubmission::default()
    };
    [
        graded("Ada Quill", "1", "7.5", "0"),
        graded("Bo Fable", "2", "11", "0"),
        graded("Cy Sample", "3", "4", "5"),
    ]
}

fn check(cases: &[Case]) {
    for case in cases {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), case.gradebook).unwrap();
        let assignment = Assignment {
            name: "sum".to_owned(),
            title: "Sum of two".to_owned(),
            lms: case.lms,
            ..Assignment::default()
        };
        let options = ExportOptions {
            column: case.column,
            scale: case.scale,
            groups: None,
        };
        let class = sample_class();
        let (content, message) = match fill(file.path(), &assignment, &class.each_ref(), &options) {
            Ok(filled) => (
                String::from_utf8(filled.content).ok(),
                format!("{:?}", filled.remarks),
            ),
            Err(error) => (None, error.to_string()),
        };
        assert_eq!(content.as_deref(), case.filled, "{}", case.rule);
        assert!(message.contains(case.phrase), "{}: {message}", case.rule);
    }
}

#[test]
fn which_rows_are_filled_in() {
    check(&[
        Case {
            rule: "a pending score is not filled in",
            lms: Some(Lms::Canvas),
            gradebook: "Student,ID,Sum of two (42)\nA,1,\nC,3,\n",
            filled: Some("Student,ID,Sum of two (42)\nA,1,7.5\nC,3,\n"),
            phrase: r#"marks are pending", ["Cy Sample"]"#,
            ..Case::default()
        },
        Case {
            rule: "an excused student stays excused",
            lms: Some(Lms::Canvas),
            gradebook: "Student,ID,Sum\nA,1,EX\nB,2,0\n",
            filled: Some("Student,ID,Sum\nA,1,EX\nB,2,11\n"),
            phrase: r#"left so", ["Ada Quill"]"#,
            ..Case::default()
        },
        Case {
            rule: "a namesake with another id in the same LMS is someone else",
            lms: Some(Lms::Canvas),
            gradebook: "Student,ID,Sum\nAda Quill,9,\nB,2,\n",
            filled: Some("Student,ID,Sum\nAda Quill,9,\nB,2,11\n"),
            phrase: r#"with no submission", ["Ada Quill"]"#,
            ..Case::default()
        },
        Case {
            rule: "the numbers of another LMS are not taken for ids",
            lms: Some(Lms::Moodle),
            gradebook: "Student,ID,Sum\n\"Quill, Ada\",2,\n",
            filled: Some("Student,ID,Sum\n\"Quill, Ada\",2,7.5\n"),
            phrase: r#"by name only", ["Ada Quill"]"#,
            ..Case::default()
        },
    ]);
}

#[test]
fn which_column_is_filled_in_and_out_of_what() {
    check(&[
        Case {
            rule: "a missing column is refused, and computed ones are not offered",
            gradebook: "Student,ID,HW 3,Final Score\nA,1,,\n",
            phrase: "choose one with --column: `HW 3`",
            ..Case::default()
        },
        Case {
            rule: "another maximum is refused",
            gradebook: "Student,ID,Sum\nPoints Possible,,20\nA,1,\n",
            phrase: "`Sum` is out of 20, but the marks are out of 10",
            ..Case::default()
        },
        Case {
            rule: "a chosen column is scaled on request, extra credit included",
            column: Some("hw3"),
            scale: true,
            gradebook: "Username,HW 3 [Total Pts: 20]\n1,\n2,\n",
            filled: Some("Username,HW 3 [Total Pts: 20]\n1,15\n2,22\n"),
            phrase: r#"Not in the gradebook", ["Cy Sample"]"#,
            ..Case::default()
        },
        Case {
            rule: "Moodle gets no more than the maximum, and a person's comment stays",
            lms: Some(Lms::Moodle),
            gradebook: "Identifier,Grade,Feedback comments\nP 1,,Neat\nP 2,,Score: 0\n",
            filled: Some(
                "Identifier,Grade,Feedback comments\nP 1,7.5,Neat\nP 2,10,Score: 11 / 10.\n",
            ),
            phrase: r#"Moodle takes no grade", ["Bo Fable"]"#,
            ..Case::default()
        },
    ]);
}

#[test]
fn ids_and_cells_as_spreadsheets_and_canvas_write_them() {
    check(&[
        Case {
            rule: "an id that was saved as a decimal matches, and N/A stays",
            lms: Some(Lms::Canvas),
            gradebook: "Student,ID,Sum\nA,1.0,\nB,2.0,N/A\n",
            filled: Some("Student,ID,Sum\nA,1.0,7.5\nB,2.0,N/A\n"),
            phrase: r#"left so", ["Bo Fable"]"#,
            ..Case::default()
        },
        Case {
            rule: "a gradebook in which nothing can be filled in is refused",
            lms: Some(Lms::Canvas),
            gradebook: "Student,ID,Sum\nZ,9,\n",
            phrase: "no mark could be filled in",
            ..Case::default()
        },
    ]);
}

#[test]
fn moodles_headings_and_maximum() {
    check(&[
        Case {
            rule: "the gradebook's column of points is found among the item's others",
            lms: Some(Lms::Moodle),
            gradebook: "Name,Assignment: Sum (Percentage),Assignment: Sum (Real)\nAda Quill,-,-\n",
            filled: Some(
                "Name,Assignment: Sum (Percentage),Assignment: Sum (Real)\nAda Quill,-,7.5\n",
            ),
            phrase: "Not in the gradebook",
            ..Case::default()
        },
        Case {
            rule: "a row that someone added does not hide the maximum",
            lms: Some(Lms::Moodle),
            gradebook: "Identifier,Grade,Maximum Grade\nUnits,,points\nP 1,,20\n",
            phrase: "`Grade` is out of 20",
            ..Case::default()
        },
        Case {
            rule: "Canvas's maximum is found even if the columns were moved",
            gradebook: "Sum,ID,Student\n20,,Points Possible\n,1,A\n",
            phrase: "`Sum` is out of 20",
            ..Case::default()
        },
        Case {
            rule: "scaling needs a maximum",
            scale: true,
            gradebook: "Name,Sum\nAda Quill,\n",
            phrase: "gives no maximum for `Sum`",
            ..Case::default()
        },
        Case {
            rule: "a maximum of nothing would scale every mark to nothing",
            scale: true,
            gradebook: "Student,ID,Sum\nPoints Possible,,0\nAda Quill,1,\n",
            phrase: "gives no maximum for `Sum`",
            ..Case::default()
        },
        Case {
            rule: "an assignment that is graded on a scale takes no points",
            lms: Some(Lms::Moodle),
            gradebook: "Identifier,Grade,Scale\nP 1,,Good\n",
            phrase: "grade the assignment in points",
            ..Case::default()
        },
        Case {
            rule: "in a translated worksheet that was cut down, the maximum follows the grade",
            lms: Some(Lms::Moodle),
            column: Some("Bewertung"),
            scale: true,
            gradebook: "ID;Person;Bewertung;Bestwertung\nT1;A;;20,00\n",
            filled: Some("ID;Person;Bewertung;Bestwertung\nT1;A;15;20,00\n"),
            phrase: "Not in the gradebook",
        },
    ]);
}

#[test]
fn the_file_keeps_its_own_style() {
    let cases = [
        (
            "\u{feff}Title\r\n\r\nName,Sum\r\n\"Quill, Ada\",\"\"\r\n\r\nBo Fable",
            "\u{feff}Title\r\n\r\nName,Sum\r\n\"Quill, Ada\",\"7.5\"\r\n\r\nBo Fable,11",
        ),
        ("Name;Sum\nAda Quill;\n", "Name;Sum\nAda Quill;7,5\n"),
        (
            "Name;Sum;Quiz\nAda Quill;;1.5\n",
            "Name;Sum;Quiz\nAda Quill;7.5;1.5\n",
        ),
        (
            "Name,Sum,Quiz\nAda Quill,,\"1,5\"\n",
            "Name,Sum,Quiz\nAda Quill,\"7,5\",\"1,5\"\n",
        ),
    ];
    check(&cases.map(|(gradebook, filled)| Case {
        rule: gradebook,
        gradebook,
        filled: Some(filled),
        phrase: "Not in the gradebook",
        ..Case::default()
    }));
}
