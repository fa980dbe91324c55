//! A function that fails is named once, as the cause of the failures that use it.

use crate::common::{Course, assert_says};

#[test]
fn a_wrong_method_comes_first_and_its_users_point_to_it() {
    let course = Course::with_sample_rubrics();
    course.copy(
        "submissions/magic-square/skips-last-column-zero-prompts",
        "magic-square/s",
    );
    let student = course
        .run("run magic-square --format json")
        .assert_status(0)
        .student("s");
    let mut uses = Vec::new();
    for criterion in student["criteria"].as_array().unwrap() {
        for check in criterion["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["status"] == "failed")
        {
            assert!(check["findings"][0]["place"]["line"].is_number(), "{check}");
            uses.push(check["uses"].as_str().unwrap_or("-"));
        }
    }
    // The first is the prompts, whose fault is not in `sumRow` though the program calls it.
    assert_eq!(uses, ["-", "-", "sumRow", "sumRow", "sumRow", "sumRow"]);

    for shown in course.magic_square_feedback() {
        assert_says(
            &shown,
            &[
                "Fix next:",
                "in Square.java, lines 26 to 32",
                "up to 24 points are at stake",
            ],
        );
        assert!(!shown.contains("Compare strings with equals"));
    }
}

const PILE: &str = "class Pile {
    int size;
    void push() { size += 2; }
    int count() { return size; }
    int twice() { return 2 * count(); }
    int alone() { return 7; }
}";

#[test]
fn only_a_failure_that_uses_another_loses_its_hint() {
    let call = |call: &str, expected: u32| {
        format!(
            "kind = 'call'\nhint = 'Think of {call}.'\nsetup = 'p = new Pile(); p.push()'\ncases = [{{ call = 'p.{call}()', expect = {expected} }}]"
        )
    };
    let checks = [call("twice", 2), call("count", 1), call("alone", 8)];
    let course = Course::with_checks("language = 'java'", &checks.each_ref().map(String::as_str));
    course.write("a/s/Pile.java", PILE);
    let class = course.grade();
    let phrases = [
        "Fix next: `count`",
        "general hint: Think of count.",
        "general hint: Think of alone.",
        "up to 2 points",
    ];
    class.assert_told("s", "0 0 0", &phrases);
    assert!(!class.feedback("s").contains("Think of twice"));
}

#[test]
#[ignore = "needs Python"]
fn a_script_uses_the_functions_that_it_calls() {
    let checks = [
        "kind = 'run'\ncases = [{ expect = '4' }]",
        "kind = 'call'\ncases = [{ call = 'twice(2)', expect = 4 }]",
    ];
    let course = Course::with_checks("language = 'python'", &checks);
    course.write(
        "a/s/main.py",
        "def twice(n):\n    return 3 * n\n\nprint(twice(2))\n",
    );
    course.grade().assert_told(
        "s",
        "0 0",
        &[
            "Fix next: `twice`, in main.py, lines 1 to 2",
            "This uses `twice`",
        ],
    );
}
