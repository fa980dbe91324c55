//! The `run` and `call` checks.

use super::{
    assert_rows, describe, ended, ended_in_statement, judge_cases, printed, rubric_with, threw,
};
use crate::model::observation::{CollectedFile, Ending, Missing, Observation};
use crate::model::value::Value;
use crate::support::limits::Limit;

const BOX: &str = "class Box {
    int size() { return 0; }
    void grwo() {}
    void Box(int size) {}
}";
const RUN: &str = "kind = 'run'\ncases = [{ input = '1 2', expect = '3' }]";
const CALL: &str = "kind = 'call'\nsetup = 'Box box = new Box();'\ncall = 'box.size()'";

/// Each row is what the code did on the check's one case, and what is said of that.
#[track_caller]
fn check_case(check: &str, rows: &[(Observation, &str)]) {
    let rubric = rubric_with("java", check);
    assert_rows(rows.iter().map(|(observation, expected)| {
        let verdict = judge_cases(&rubric, &[("Box.java", BOX)], vec![observation.clone()]);
        (describe(&verdict), *expected)
    }));
}

fn wrote(output_file: CollectedFile, stdout: &str) -> Observation {
    Observation {
        output_file,
        ..printed(stdout)
    }
}

/// Returns a call that got past its one statement of set-up.
fn called(ending: Ending) -> Observation {
    ended_in_statement(2, ending)
}

#[test]
fn output_and_exit_status() {
    check_case(
        RUN,
        &[
            (printed("3\n"), "passed"),
            (
                printed("4\n"),
                "failed The output is not what was expected. Input: 1 2",
            ),
            (
                printed(""),
                "failed (cause known) The output is empty. Input: 1 2",
            ),
            (
                ended(Ending::Exited(1), "3\n"),
                "failed (cause known)
                 The program ended with exit status 1, expected 0.
                 Input: 1 2
                 It printed: 3
                 advice: A status other than 0 means failure. End normally, or exit with 0.",
            ),
        ],
    );
    check_case(
        &format!("{RUN}\nexit = 2"),
        &[
            (ended(Ending::Exited(2), "3\n"), "passed"),
            (
                printed("3\n"),
                "failed (cause known)
                 The program ended with exit status 0, expected 2. Input: 1 2 It printed: 3",
            ),
        ],
    );
}

#[test]
fn any_ending_may_follow_the_right_output() {
    check_case(
        &format!("{RUN}\nexit = 'any'"),
        &[
            (ended(Ending::Exited(7), "3\n"), "passed"),
            (ended(Ending::Stopped(Limit::Cpu), "3\n"), "passed"),
            (
                ended(threw("OddException"), "4\n"),
                "failed The output is not what was expected. Input: 1 2",
            ),
            (
                ended(threw("OddException"), ""),
                "failed (cause known) Box.java:2: The program threw OddException. Input: 1 2",
            ),
        ],
    );
}

#[test]
fn stderr_is_shown_without_foreign_frames() {
    let observation = Observation {
        stderr: "oops\n\tat java.util.List.of(List.java:9)\n\tat Box.size(Box.java:2)\n".into(),
        ..printed("4\n")
    };
    let expected = "failed The output is not what was expected. Input: 1 2
        On stderr it printed: oops at Box.size(Box.java:2)";
    check_case(RUN, &[(observation, expected)]);
}

#[test]
fn output_files_and_silence() {
    let right = || CollectedFile::File("3\n".into());
    let misnamed = Observation {
        other_files: vec!["Out.txt".to_owned()],
        ..printed("")
    };
    check_case(
        &format!("{RUN}\ninput_file = 'in.txt'\noutput_file = 'out.txt'\nsilent = true"),
        &[
            (wrote(right(), ""), "passed"),
            (
                wrote(CollectedFile::File("4\n".into()), ""),
                "failed out.txt is not what was expected. in.txt: 1 2",
            ),
            (
                wrote(right(), "Done"),
                "failed (cause known)
                 The answer is right, but the program also printed something.
                 in.txt: 1 2
                 It printed: Done
                 advice: Remove prompts and debugging lines: this program must print nothing.",
            ),
            (
                printed(""),
                "failed (cause known) The program did not write out.txt. in.txt: 1 2",
            ),
            (
                printed("3\n"),
                "failed (cause known) The program did not write out.txt. in.txt: 1 2 It printed: 3
                 advice: It printed the right answer on the screen. Write it to out.txt instead.",
            ),
            (
                misnamed,
                "failed (cause known) The program did not write out.txt. in.txt: 1 2
                 advice: It wrote Out.txt. The name must be exactly out.txt, with no folder before
                 it.",
            ),
            (
                wrote(CollectedFile::TooLarge, ""),
                "failed (cause known) out.txt is far too large. in.txt: 1 2
                 advice: Look for a loop that never stops writing.",
            ),
            (
                wrote(CollectedFile::Irregular, ""),
                "failed (cause known) out.txt is not an ordinary, readable file. in.txt: 1 2",
            ),
        ],
    );
}

#[test]
fn echo_adds_what_typing_would_show() {
    let prompted = Observation {
        typed_at: vec!["Age: ".len()],
        ..printed("Age: Thanks\n")
    };
    let screens = [
        ("none", "Age: Thanks\n"),
        ("enter", "Age: \nThanks\n"),
        ("typed", "Age: 20\nThanks\n"),
    ];
    for (echo, _) in screens {
        for (right_echo, screen) in screens {
            let cases = format!("cases = [{{ input = '20', expect = {screen:?} }}]");
            let check = format!("kind = 'run'\ncompare = 'exact'\necho = '{echo}'\n{cases}");
            let verdict = judge_cases(&rubric_with("java", &check), &[], vec![prompted.clone()]);
            assert_eq!(verdict.is_passed(), echo == right_echo, "{check}");
        }
    }
}

#[test]
fn limits_and_signals() {
    let limits = "limits = { cpu = '500ms', wall = '3s', memory = '64MB', output = '8KB' }";
    let waiting = "was stopped after 3 s of waiting. Input: 1 2
        advice: It may be asleep, or waiting for something that never comes.";
    let crowded =
        format!("{waiting} flag: A case timed out twice, but the machine may have been too busy.");
    let rows = [
        (
            Ending::Stopped(Limit::Cpu),
            "was stopped after 0.5 s of computing. Input: 1 2
             advice: Look for a loop whose condition never becomes false.",
        ),
        (Ending::Stopped(Limit::Wall), waiting),
        (Ending::Stopped(Limit::Crowded), &crowded),
        (
            Ending::Stopped(Limit::Output),
            "was stopped after printing more than 8 KB. Input: 1 2
             advice: Look for a loop that never stops printing.",
        ),
        (
            Ending::Stopped(Limit::Memory),
            "used more than 64 MB of memory. Input: 1 2
             advice: Look for something that grows without end.",
        ),
        (
            Ending::Stopped(Limit::Disk),
            "wrote more than 64 MB or 1000 files. Input: 1 2
             advice: Look for a loop that never stops writing.",
        ),
        (
            Ending::Stopped(Limit::Tasks),
            "started more than 128 threads or processes. Input: 1 2
             advice: Look for a loop that keeps starting them.",
        ),
        (
            Ending::Signalled(11),
            "crashed with a segmentation fault. Input: 1 2
             advice: Look for an index past an array's end, a bad pointer, or endless recursion.",
        ),
        (
            Ending::Signalled(8),
            "crashed with an arithmetic error. Input: 1 2 advice: Look for a division by zero.",
        ),
        (
            Ending::Signalled(6),
            "crashed by aborting itself. Input: 1 2",
        ),
        (
            Ending::Signalled(4),
            "crashed on an instruction that cannot be carried out. Input: 1 2",
        ),
        (Ending::Signalled(15), "was ended by signal 15. Input: 1 2"),
    ];
    let rubric = rubric_with("c", &format!("{RUN}\n{limits}"));
    assert_rows(rows.map(|(ending, expected)| {
        let said = describe(&judge_cases(&rubric, &[], vec![ended(ending, "")]));
        (
            said.replace("failed\n(cause known)\nThe program", ""),
            expected,
        )
    }));
}

#[test]
fn text_that_shares_its_line_is_a_close_call() {
    let rubric = rubric_with("java", &format!("{RUN}\nselect = '[0-9]+'"));
    let flags = |stdout| judge_cases(&rubric, &[], vec![printed(stdout)]).flags;
    assert_eq!(
        flags("The sum is 3\n"),
        ["The wanted text is there, but on lines that hold other words too."]
    );
    assert!(flags("The sum is 4\n").is_empty());
    assert!(flags("The sum is\n3\n").is_empty());
}

#[test]
fn the_smallest_failing_case_is_shown_and_hidden_ones_only_to_staff() {
    let rubric = rubric_with(
        "java",
        "kind = 'run'\ncases = [
            { input = '1 2 3', expect = '6' },
            { input = '1 2', expect = '3' },
            { input = '70 7', expect = '77', hidden = true },
            { input = '9', expect = '9', hidden = true },
        ]",
    );
    let judge = |outputs: [&str; 4]| judge_cases(&rubric, &[], outputs.map(printed).into());
    let rows = [
        (["6", "3", "77", "9"], "passed"),
        (
            ["0", "3", "77", "9"],
            "3 of 4 The output is not what was expected. Input: 1 2 3",
        ),
        (
            ["0", "0", "0", "0"],
            "failed The output is not what was expected. Input: 1 2
             for staff: The output is not what was expected. Input: 9",
        ),
        (
            ["6", "3", "78", "9"],
            "3 of 4 A hidden case fails, though every case that you can see passes.
             advice: Look for inputs that the visible cases leave out.
             for staff: The output is not what was expected. Input: 70 7",
        ),
    ];
    assert_rows(rows.map(|(outputs, expected)| (describe(&judge(outputs)), expected)));

    // The hidden input, its answer and the wrong output all hold a 7.
    let only_hidden = judge(["6", "3", "78", "9"]);
    assert!(!format!("{:?}", only_hidden.findings).contains('7'));
    assert!(!only_hidden.hidden.unwrap().diff.is_empty());
}

#[test]
fn a_case_that_was_not_run_has_not_passed() {
    let rubric = rubric_with(
        "java",
        "kind = 'run'\ncases = [{ input = '1', expect = '1' }, { input = '2', expect = '2' }]",
    );
    let verdict = judge_cases(&rubric, &[], vec![printed("1")]);
    assert!(!verdict.is_passed());
    let counts = verdict.cases.unwrap();
    assert_eq!((counts.total, counts.passed, counts.skipped), (2, 1, 1));
}

#[test]
fn calls_that_return() {
    check_case(
        &format!("{CALL}\ncases = [{{ expect = 3 }}]"),
        &[
            (called(Ending::Returned(Value::Int(3))), "passed"),
            (
                called(Ending::Returned(Value::Int(4))),
                "failed box.size() returned 4, expected 3 Set-up: Box box = new Box();",
            ),
            (
                called(threw("ArithmeticException")),
                "failed
                 Box.java:2: box.size() threw ArithmeticException, but should return 3.
                 Set-up: Box box = new Box();
                 advice: A whole number cannot be divided by 0.",
            ),
            (
                called(Ending::Exited(0)),
                "failed
                 box.size() ended the whole program, but should return 3.
                 Set-up: Box box = new Box();
                 advice: A method hands back its result with `return`. It should not call
                 System.exit.",
            ),
        ],
    );
}

#[test]
fn calls_that_must_throw() {
    check_case(
        &format!("{CALL}\ncases = [{{ throws = 'EmptyException' }}]"),
        &[
            (called(threw("EmptyException")), "passed"),
            (
                called(threw("OddException")),
                "failed
                 Box.java:2: box.size() threw OddException, but should throw EmptyException.
                 Set-up: Box box = new Box();",
            ),
            (
                called(Ending::Returned(Value::Int(0))),
                "failed box.size() returned 0, but should throw EmptyException
                 Set-up: Box box = new Box();",
            ),
            (
                called(Ending::Returned(Value::Void)),
                "failed box.size() ended normally, but should throw EmptyException
                 Set-up: Box box = new Box();",
            ),
            // The right exception does not count if it comes from the set-up.
            (
                ended_in_statement(1, threw("EmptyException")),
                "failed (cause known)
                 Box.java:2: Before box.size() could be tried, Box box = new Box() threw
                 EmptyException.
                 Set-up: Box box = new Box();
                 flag: An earlier statement of a case failed, so its last call was not tested.",
            ),
        ],
    );
}

#[test]
fn only_what_the_call_itself_prints_is_compared() {
    let printed_by = |setup: &str, call: &str| Observation {
        statements_at: vec![0, setup.len()],
        ..ended(Ending::Returned(Value::Void), &format!("{setup}{call}"))
    };
    check_case(
        &format!("{CALL}\nprints = true\ncases = [{{ expect = '3' }}]"),
        &[
            (printed_by("Made\n", "3\n"), "passed"),
            (
                printed_by("3\n", ""),
                "failed What box.size() printed is empty. Set-up: Box box = new Box();",
            ),
        ],
    );
}

#[test]
fn missing_code_is_named_with_what_comes_closest() {
    let class = || "Box".to_owned();
    let method = |name: &str| Missing::Member {
        class: class(),
        name: name.to_owned(),
    };
    let rows = [
        (
            "Box.grow()",
            method("grow"),
            "Box.java:3: Box.grow() needs a method `grow` in `Box`, and there is none.
             advice: `grwo` is spelled almost right. Rename it `grow`: capital letters must match
             too.",
        ),
        (
            "Box.size(1)",
            method("size"),
            "Box.java:2: Box.size(1) needs a method `size` that fits in `Box`, and there is none.
             advice: `int size()` does not take these arguments.",
        ),
        (
            "Box.empty()",
            method("empty"),
            "Box.empty() needs a method `empty` in `Box`, and there is none.",
        ),
        (
            "new Box(1)",
            Missing::Constructor { class: class() },
            "Box.java:4: new Box(1) needs a constructor that fits in `Box`, and there is none.
             advice: `void Box(int)` is a method. A constructor has exactly its class's name and no
             return type.",
        ),
        (
            "Crate.size()",
            Missing::Class("Crate".to_owned()),
            "There is no class `Crate`.",
        ),
    ];
    for (call, missing, expected) in rows {
        let observation = ended_in_statement(1, Ending::Missing(missing));
        check_case(
            &format!("kind = 'call'\ncases = [{{ call = '{call}', expect = 1 }}]"),
            &[(observation, &format!("failed (cause known) {expected}"))],
        );
    }
}
