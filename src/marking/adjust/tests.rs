use super::apply;
use crate::marking::marks::{Mark, Marks};
use crate::model::points::Points;
use crate::model::results::{
    Assignment, Cap, CriterionResult, Deadline, Flag, GradedSubmission, HandIn, Results,
    ScoreSheet, Shard, Status,
};
use crate::report;

/// What is applied to the submission of [`sample_results`], and what should come of it.
#[derive(Default)]
struct Case {
    rule: &'static str,
    /// Each mark as the fields of an inline TOML table, without the assignment and the student.
    marks: &'static [&'static str],
    caps: Vec<Cap>,
    deadline: Option<Deadline>,
    hand_in: HandIn,
    is_ungraded: bool,
    total: &'static str,
    late_reason: Option<&'static str>,
    /// A phrase from each flag that should be raised.
    flags: &'static [&'static str],
}

/// Checks each case, and also that marks can be applied twice and can be taken back.
fn check(cases: &[Case]) {
    for case in cases {
        let rule = case.rule;
        let mut results = sample_results(case);
        apply(&mut results, &marks(case.marks));

        let graded = results.submissions[0].clone();
        assert_eq!(report::format_total(&graded.sheet), case.total, "{rule}");
        let late_reason = graded.sheet.late.as_ref().map(|late| late.reason.as_str());
        assert_eq!(late_reason, case.late_reason, "{rule}");
        let flags = &graded.flags;
        assert_eq!(flags.len(), case.flags.len(), "{rule}: {flags:?}");
        for (flag, phrase) in flags.iter().zip(case.flags) {
            assert!(flag.text.contains(phrase), "{rule}: {flag:?}");
        }

        apply(&mut results, &marks(case.marks));
        assert_eq!(results.submissions[0], graded, "applied twice: {rule}");

        let mut never_marked = sample_results(case);
        apply(&mut never_marked, &Marks::default());
        apply(&mut results, &Marks::default());
        assert_eq!(
            results.submissions, never_marked.submissions,
            "taken back: {rule}"
        );
    }
}

/// Returns one submission with 11 of 20 points. Another 5 are pending, and 2 are extra credit.
fn sample_results(case: &Case) -> Results {
    let criterion = |id: &str, score: Option<i64>, max, status| CriterionResult {
        id: id.to_owned(),
        score: score.map(points),
        max: points(max),
        status,
        extra: id == "bonus",
        ..CriterionResult::default()
    };
    let answers = if case.is_ungraded {
        criterion("answers", None, 10, Status::Ungraded)
    } else {
        criterion("answers", Some(6), 10, Status::Partial)
    };
    let sheet = ScoreSheet {
        assignment: "sum".to_owned(),
        student: "ada".to_owned(),
        max: points(20),
        work: "current".to_owned(),
        criteria: vec![
            answers,
            criterion("style", Some(5), 5, Status::Passed),
            criterion("essay", None, 5, Status::Pending),
            criterion("bonus", Some(0), 2, Status::Failed),
        ],
        ..ScoreSheet::default()
    };
    Results {
        assignments: vec![Assignment {
            name: "sum".to_owned(),
            caps: case.caps.clone(),
            deadline: case.deadline.clone(),
            ..Assignment::default()
        }],
        submissions: vec![GradedSubmission {
            sheet,
            hand_in: case.hand_in.clone(),
            ..GradedSubmission::default()
        }],
        ..Results::default()
    }
}

fn marks(written: &[&str]) -> Marks {
    let tables: String = written
        .iter()
        .map(|fields| format!("{{ assignment = 'sum', student = 'ada', {fields} }},"))
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("marks.toml");
    std::fs::write(&path, format!("version = 1\nmark = [{tables}]")).unwrap();
    Marks::read(&path).unwrap()
}

fn points(whole: i64) -> Points {
    Points::from_hundredths(whole * 100)
}

fn cap_if_nothing_from(criterion: &str, max: i64) -> Vec<Cap> {
    vec![Cap {
        max: points(max),
        condition: vec![criterion.to_owned()].into(),
        reason: String::new(),
    }]
}

/// The clocks of New York go forward in the second night after this deadline.
fn deadline(cost_per_day: Option<i64>, max_cost: Option<i64>) -> Option<Deadline> {
    Some(Deadline {
        due: "2030-03-08T10:00[America/New_York]".parse().unwrap(),
        per_day: cost_per_day.map(points),
        max_cost: max_cost.map(points),
    })
}

fn handed_in_at(time_in_new_york: &str) -> HandIn {
    let written = format!("{time_in_new_york}[America/New_York]");
    let time: jiff::ZonedDateTime = written.parse().unwrap();
    HandIn {
        time: Some(time.timestamp()),
        ..HandIn::default()
    }
}

fn called_late_by_lms(is_late: bool) -> HandIn {
    HandIn {
        flagged_late: Some(is_late),
        ..HandIn::default()
    }
}

#[test]
fn marks_for_criteria() {
    check(&[
        Case {
            rule: "a manual criterion is pending until it is marked",
            total: "11 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "a mark settles a manual criterion",
            marks: &["criterion = 'essay', points = 3.5"],
            total: "14.5 / 20",
            ..Case::default()
        },
        Case {
            rule: "a comment alone settles nothing",
            marks: &["criterion = 'essay', comment = 'See me'"],
            total: "11 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "a mark overrides an automatic score, up or down",
            marks: &[
                "criterion = 'answers', points = 10",
                "criterion = 'style', points = 0",
            ],
            total: "10 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "a mark above the criterion's maximum is not applied",
            marks: &["criterion = 'essay', points = 5.01"],
            total: "11 / 20 (5 pending)",
            flags: &["mark of 5.01 is not applied: the most is 5"],
            ..Case::default()
        },
        Case {
            rule: "a mark for a criterion that is gone is not applied",
            marks: &["criterion = 'poem', points = 1"],
            total: "11 / 20 (5 pending)",
            flags: &["`poem` is not applied"],
            ..Case::default()
        },
        Case {
            rule: "a mark for the only ungraded criterion gives a score",
            marks: &["criterion = 'answers', points = 7"],
            is_ungraded: true,
            total: "12 / 20 (5 pending)",
            ..Case::default()
        },
    ]);
}

#[test]
fn marks_for_the_total() {
    check(&[
        Case {
            rule: "a total replaces the sum, and leaves nothing pending",
            marks: &["points = 17", "criterion = 'style', points = 1"],
            total: "17 / 20",
            ..Case::default()
        },
        Case {
            rule: "a total may include the extra credit",
            marks: &["points = 22"],
            total: "22 / 20",
            ..Case::default()
        },
        Case {
            rule: "a total beyond the extra credit is not applied",
            marks: &["points = 23"],
            total: "11 / 20 (5 pending)",
            flags: &["total of 23 is not applied: the most is 22"],
            ..Case::default()
        },
        Case {
            rule: "a total scores an ungraded submission",
            marks: &["points = 9"],
            is_ungraded: true,
            total: "9 / 20",
            ..Case::default()
        },
        Case {
            rule: "neither a cap nor lateness lowers a total",
            marks: &["points = 17"],
            caps: cap_if_nothing_from("bonus", 8),
            deadline: deadline(Some(2), None),
            hand_in: handed_in_at("2030-03-08T11:00"),
            total: "17 / 20",
            late_reason: Some("1 day late"),
            ..Case::default()
        },
    ]);
}

#[test]
fn work_that_changed_after_it_was_marked() {
    check(&[
        Case {
            rule: "a mark of the current work raises no flag",
            marks: &["criterion = 'essay', points = 4, work = 'current'"],
            total: "15 / 20",
            ..Case::default()
        },
        Case {
            rule: "a mark of earlier work counts, and is flagged",
            marks: &["criterion = 'essay', points = 4, work = 'earlier'"],
            total: "15 / 20",
            flags: &["The work has changed"],
            ..Case::default()
        },
        Case {
            rule: "a total for earlier work counts, and is flagged",
            marks: &["points = 4, work = 'earlier'"],
            total: "4 / 20",
            flags: &["The work has changed"],
            ..Case::default()
        },
        Case {
            rule: "a comment on earlier work raises no flag",
            marks: &["comment = 'Neat', work = 'earlier'"],
            total: "11 / 20 (5 pending)",
            ..Case::default()
        },
    ]);
}

#[test]
fn caps() {
    check(&[
        Case {
            rule: "a mark of zero sets off a cap",
            marks: &["criterion = 'essay', points = 0"],
            caps: cap_if_nothing_from("essay", 8),
            total: "8 / 20",
            ..Case::default()
        },
        Case {
            rule: "a mark above zero lifts a cap",
            marks: &["criterion = 'bonus', points = 1"],
            caps: cap_if_nothing_from("bonus", 8),
            total: "12 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "lateness comes off the capped total",
            caps: cap_if_nothing_from("bonus", 8),
            deadline: deadline(Some(2), None),
            hand_in: handed_in_at("2030-03-08T11:00"),
            total: "6 / 20 (5 pending)",
            late_reason: Some("1 day late"),
            ..Case::default()
        },
    ]);
}

#[test]
fn each_day_that_is_begun_counts() {
    let cases = [
        ("2030-03-01T10:00:00", "15 / 20", None),
        ("2030-03-08T10:00:59", "15 / 20", None),
        ("2030-03-08T10:01:00", "13 / 20", Some("1 day late")),
        ("2030-03-09T10:00:59", "13 / 20", Some("1 day late")),
        ("2030-03-09T10:01:00", "11 / 20", Some("2 days late")),
        // The clocks have gone forward, so this is less than 48 hours after the deadline.
        ("2030-03-10T10:01:00", "9 / 20", Some("3 days late")),
        ("2030-03-28T10:00:00", "0 / 20", Some("20 days late")),
    ];
    check(&cases.map(|(time, total, late_reason)| Case {
        rule: time,
        marks: &["criterion = 'essay', points = 4"],
        deadline: deadline(Some(2), None),
        hand_in: handed_in_at(time),
        total,
        late_reason,
        ..Case::default()
    }));
}

#[test]
fn what_lateness_costs() {
    check(&[
        Case {
            rule: "the cost stops at the rubric's limit",
            deadline: deadline(Some(2), Some(3)),
            hand_in: handed_in_at("2030-03-13T10:00"),
            total: "8 / 20 (5 pending)",
            late_reason: Some("5 days late"),
            ..Case::default()
        },
        Case {
            rule: "late work that is not accepted earns nothing, and waits for no mark",
            deadline: deadline(None, None),
            hand_in: handed_in_at("2030-03-08T10:01"),
            total: "0 / 20",
            late_reason: Some("late work is not accepted"),
            ..Case::default()
        },
        Case {
            rule: "lateness does not turn an ungraded submission into a zero",
            deadline: deadline(None, None),
            hand_in: handed_in_at("2030-03-08T10:01"),
            is_ungraded: true,
            total: "not graded",
            ..Case::default()
        },
        Case {
            rule: "a late attempt that replaced an earlier one is flagged",
            deadline: deadline(Some(2), None),
            hand_in: HandIn {
                earlier_attempts: 1,
                ..handed_in_at("2030-03-08T10:01")
            },
            total: "9 / 20 (5 pending)",
            late_reason: Some("1 day late"),
            flags: &["there is an earlier one"],
            ..Case::default()
        },
    ]);
}

#[test]
fn lateness_without_a_time() {
    check(&[
        Case {
            rule: "an unknown time costs nothing, and is flagged",
            deadline: deadline(Some(2), None),
            total: "11 / 20 (5 pending)",
            flags: &["time of handing in is not known"],
            ..Case::default()
        },
        Case {
            rule: "the LMS is believed when it calls the work punctual",
            deadline: deadline(Some(2), None),
            hand_in: called_late_by_lms(false),
            total: "11 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "work that the LMS calls late is charged one day, and is flagged",
            deadline: deadline(Some(2), None),
            hand_in: called_late_by_lms(true),
            total: "9 / 20 (5 pending)",
            late_reason: Some("at least 1 day late"),
            flags: &["one day is charged"],
            ..Case::default()
        },
        Case {
            rule: "the time does not matter where late work is not accepted",
            deadline: deadline(None, None),
            hand_in: called_late_by_lms(true),
            total: "0 / 20",
            late_reason: Some("late work is not accepted"),
            ..Case::default()
        },
    ]);
}

#[test]
fn extensions() {
    check(&[
        Case {
            rule: "an extension is read in the deadline's time zone",
            marks: &["due = '2030-03-12 10:00'"],
            deadline: deadline(None, None),
            hand_in: handed_in_at("2030-03-12T10:00"),
            total: "11 / 20 (5 pending)",
            ..Case::default()
        },
        Case {
            rule: "days are counted from the extension",
            marks: &["due = '2030-03-12 10:00'"],
            deadline: deadline(Some(2), None),
            hand_in: handed_in_at("2030-03-12T10:01"),
            total: "9 / 20 (5 pending)",
            late_reason: Some("1 day late"),
            ..Case::default()
        },
        Case {
            rule: "an unreadable extension costs nothing, and is flagged",
            marks: &["due = 'soon'"],
            deadline: deadline(Some(2), None),
            hand_in: handed_in_at("2030-03-12T10:01"),
            total: "11 / 20 (5 pending)",
            flags: &["The extension cannot be read"],
            ..Case::default()
        },
        Case {
            rule: "the LMS's word does not count against an extension",
            marks: &["due = '2030-03-12 10:00'"],
            deadline: deadline(Some(2), None),
            hand_in: called_late_by_lms(true),
            total: "11 / 20 (5 pending)",
            flags: &["no time to hold against the extension"],
            ..Case::default()
        },
    ]);
}

#[test]
fn a_mark_sets_the_status_and_keeps_the_automatic_score() {
    for (mark, status) in [
        ("criterion = 'answers', points = 10", Status::Passed),
        ("criterion = 'answers', points = 9.99", Status::Partial),
        ("criterion = 'answers', points = 0", Status::Failed),
    ] {
        let mut results = sample_results(&Case::default());
        apply(&mut results, &marks(&[mark]));
        let answers = &results.submissions[0].sheet.criteria[0];
        assert_eq!(answers.status, status, "{mark}");
        assert_eq!(answers.marked.as_ref().unwrap().automatic, Some(points(6)));
    }
}

#[test]
fn flags_from_grading_stay() {
    let close_call = Flag {
        criterion: None,
        text: "A close call.".to_owned(),
        about_marks: false,
    };
    let mut results = sample_results(&Case::default());
    results.submissions[0].flags.push(close_call.clone());
    apply(&mut results, &marks(&["points = 1"]));
    assert_eq!(results.submissions[0].flags, [close_call]);
}

#[test]
fn marks_for_an_absent_student_are_reported_unless_the_results_are_a_shard() {
    let mut marks = Marks::default();
    for assignment in ["sum", "another-assignment"] {
        marks.record(
            [Mark {
                assignment: assignment.to_owned(),
                student: "bo".to_owned(),
                points: Some(points(1)),
                ..Mark::default()
            }],
            "marker",
        );
    }
    let mut results = sample_results(&Case::default());
    assert_eq!(
        apply(&mut results, &marks),
        ["bo has marks for sum, but no submission under that name"]
    );
    assert_eq!(results.submissions[0].sheet.score, Some(points(11)));

    results.shard = Some(Shard {
        index: 1,
        count: 2,
        class: String::new(),
    });
    assert!(apply(&mut results, &marks).is_empty());
}
