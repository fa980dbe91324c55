//! What sound rubrics load as.

use std::path::Path;
use std::time::Duration;

use super::{CHECK, CRITERION, TOP, WHOLE, last_behaviour, load};
use crate::compare::answer::Mode;
use crate::model::points::Points;
use crate::model::value::Value;
use crate::rubric::{Answer, Invocation, Rubric, Worth};
use crate::support::limits::{Limits, MEGABYTE};

/// Returns a line for each criterion, with its checks in brackets. A check has its points, `=` for
/// an equal part or a minus for a penalty.
fn outline(rubric: &Rubric) -> Vec<String> {
    let mut lines = Vec::new();
    for criterion in &rubric.criteria {
        let mut line = format!("{} {}", criterion.id, criterion.points);
        if criterion.manual {
            line += " manual";
        }
        if let Some(hint) = &criterion.hint {
            line += &format!(" hint {hint}");
        }
        line += &describe_needs(&criterion.needs);
        for check in &criterion.checks {
            let worth = match check.worth {
                Worth::Stated(points) => points.to_string(),
                Worth::EqualPart => "=".to_owned(),
                Worth::Penalty(points) => format!("-{points}"),
            };
            line += &format!(" [{worth} {}{}]", check.title, describe_needs(&check.needs));
        }
        lines.push(line);
    }
    lines
}

fn describe_needs(indexes: &[usize]) -> String {
    if indexes.is_empty() {
        String::new()
    } else {
        format!(" needs {indexes:?}")
    }
}

fn points(whole: i64) -> Points {
    Points::from_hundredths(100 * whole)
}

#[test]
fn criteria_and_checks_inherit_and_refer_to_earlier_ones() {
    let cases: &[(&str, &[&str])] = &[
        (
            "hint = 'Look'
             check = [{ kind = 'compiles', title = 'A' }]
             [[criterion]]
             id = 'b'
             like = 'a'
             [[criterion]]
             id = 'c'
             like = 'a'
             points = 2.5
             needs = ['b', 'a']
             check = [{ kind = 'compiles', title = 'C' }]",
            &[
                "a 10 hint Look [= A]",
                "b 10 hint Look [= A]",
                "c 2.5 hint Look needs [1, 0] [= C]",
            ],
        ),
        (
            "manual = true\n[[criterion]]\nid = 'b'\nlike = 'a'",
            &["a 10 manual", "b 10 manual"],
        ),
        (
            "check = [
                 { id = 'x', kind = 'compiles', class = 'A', title = 'X', points = 4 },
                 { like = 'x', needs = 'x' },
                 { like = 'x', class = 'B' },
             ]",
            &["a 10 [4 X] [= `A` compiles needs [0]] [= `B` compiles]"],
        ),
        (
            "check = [
                 { kind = 'compiles' },
                 { id = 'x', kind = 'compiles', class = 'B' },
                 { like = 'x' },
             ]
             [defaults.compiles]
             class = 'A'",
            &["a 10 [= `A` compiles] [= `B` compiles] [= `B` compiles]"],
        ),
        (
            "check = [{ kind = 'compiles', title = 'A' }]
             [[criterion]]
             id = 'b'
             like = 'a'
             points = 4
             [[penalty]]
             kind = 'filenames'
             title = 'P'
             on = ['a', 'b']
             costs = '50%'
             [[penalty]]
             kind = 'comments'
             title = 'Q'
             on = ['b', 'b']
             costs = 1",
            &["a 10 [= A] [-5 P]", "b 4 [= A] [-2 P] [-1 Q]"],
        ),
    ];
    for (rest, expected) in cases {
        assert_eq!(outline(&load(CRITERION, rest)), *expected);
    }
}

#[test]
fn checks_have_default_titles() {
    let cases = [
        ("kind = 'compiles'", "The code compiles"),
        ("kind = 'run', cases = ['']", "The output is right"),
        (
            "kind = 'run', cases = [''], output_file = 'out', silent = true",
            "out is right, and nothing is printed",
        ),
        (
            "kind = 'call', cases = ['A.f(1)']",
            "`A.f` gives the right results",
        ),
        ("kind = 'declare', class = 'A'", "There is a class `A`"),
        ("kind = 'draw'", "The drawing is right"),
        ("kind = 'identifiers'", "Names follow Java's conventions"),
    ];
    for (keys, title) in cases {
        let rubric = load(CRITERION, &format!("check = [{{ {keys} }}]"));
        assert_eq!(rubric.criteria[0].checks[0].title, title);
    }
}

#[test]
fn caps_say_why_they_apply() {
    let cases = [
        ("if_not_compiling = true", "the code does not compile"),
        ("if_nothing_from = 'a'", "a earned nothing"),
        ("if_nothing_from = 'a'\nreason = 'no sums'", "no sums"),
    ];
    for (keys, reason) in cases {
        let rubric = load(WHOLE, &format!("[[cap]]\nmax = 5\n{keys}"));
        assert_eq!(rubric.caps[0].max, points(5));
        assert_eq!(rubric.caps[0].reason, reason);
    }
}

#[test]
fn lateness_costs_points_or_a_share_of_the_maximum_without_extra_credit() {
    let beginning = format!(
        "{WHOLE}[[criterion]]\nid = 'b'\nlike = 'a'\nextra = true\n\
         [late]\ndue = '2030-02-01 10:00 UTC'\n"
    );
    let cases = [
        ("accept = false", None, None),
        ("per_day = 3", Some(3), None),
        ("per_day = '10%'\nmax = '50 %'", Some(1), Some(5)),
    ];
    for (keys, per_day, max) in cases {
        let deadline = load(&beginning, keys).deadline.unwrap();
        assert_eq!(deadline.per_day, per_day.map(points), "{keys}");
        assert_eq!(deadline.max_cost, max.map(points), "{keys}");
    }
}

#[test]
fn each_limit_comes_from_the_check_or_the_rubric_or_the_default() {
    let rubric = load(
        CHECK,
        "kind = 'run'\ncases = ['']\nlimits = { cpu = '500ms', output = '2 kb' }\n\
         [limits]\ncpu = '9s'\nmemory = '1.5GB'\nbuild = '2min'",
    );
    let expected = Limits {
        cpu: Duration::from_millis(500),
        wall: Limits::default().wall,
        memory_bytes: 1536 * MEGABYTE,
        output_bytes: 2048,
    };
    assert_eq!(last_behaviour(&rubric).rules.limits, expected);
    assert_eq!(rubric.build_limits.cpu, Duration::from_secs(120));
}

#[test]
fn a_tolerance_implies_a_numeric_comparison() {
    let cases = [
        ("", Mode::Lines),
        ("tolerance = 0.1", Mode::Numeric),
        ("compare = 'any-order'", Mode::AnyOrder),
    ];
    for (keys, mode) in cases {
        let rubric = load(CHECK, &format!("kind = 'run'\ncases = ['']\n{keys}"));
        assert_eq!(last_behaviour(&rubric).rules.comparison.mode, mode);
    }
}

#[test]
fn index_from_gives_shifts_from_its_first_start() {
    let cases: [(&str, &[i32]); 4] = [
        ("[]", &[0]),
        ("[1]", &[0]),
        ("[0, 1]", &[0, 1]),
        ("[1, 0]", &[0, -1]),
    ];
    for (starts, shifts) in cases {
        let keys = format!("kind = 'call'\ncall = 'A.f(1)'\nindex_from = {starts}");
        let behaviour = last_behaviour(&load(CHECK, &keys));
        let Invocation::Call(call) = &behaviour.rules.invocation else {
            panic!("the check makes no calls");
        };
        let found: Vec<i32> = call.index_shifts.iter().map(|shift| shift.by).collect();
        assert_eq!(found, shifts);
    }
}

#[test]
fn a_call_expects_a_value_or_an_exception() {
    let value = |value| Some(Answer::Value(value));
    let cases = [
        ("name = 'no answer'", None),
        ("expect = 3", value(Value::Int(3))),
        ("expect = 0.5", value(Value::Float(0.5))),
        ("expect = '3'", value(Value::Text("3".to_owned()))),
        ("expect = { java = 'void' }", value(Value::Void)),
        (
            "expect = [true, { java = 'null' }]",
            value(Value::List(vec![Value::Bool(true), Value::Null])),
        ),
        (
            "throws = 'E'",
            Some(Answer::Throws(crate::rubric::WantedException::named("E"))),
        ),
    ];
    for (keys, answer) in cases {
        let keys = format!("kind = 'call'\ncall = 'A.f()'\ncases = [{{ {keys} }}]");
        assert_eq!(last_behaviour(&load(CHECK, &keys)).cases[0].answer, answer);
    }
}

#[test]
fn cases_come_from_the_rubric_and_from_files() {
    let cases: &[(&str, &[&str])] = &[
        (
            "kind = 'run'\nhidden = true\ncases = ['1', { input_from = '../sum/input.txt' }]",
            &[r#""1" None hidden"#, r#""7 8\n" None hidden"#],
        ),
        (
            "kind = 'run'\ncase_file = 'lines.txt'",
            &[r#""1\n" None"#, r#""2" Some(Text("4"))"#],
        ),
        (
            "kind = 'run'\ncase_folder = 'cases'",
            &[r#""1" Some(Text("2\n"))"#, r#""2" None hidden"#],
        ),
        (
            "kind = 'call'\ncall = 'A.f()'\ncase_folder = 'cases'",
            &[r#""1" Some(Value(Int(2)))"#, r#""2" None hidden"#],
        ),
        (
            "kind = 'call'\ncall = 'A.f()'\nprints = true\ncases = [{ expect = '2' }]",
            &[r#""" Some(Text("2"))"#],
        ),
    ];
    for (keys, expected) in cases {
        let mut found = Vec::new();
        for written in last_behaviour(&load(CHECK, keys)).cases {
            let hidden = if written.case.hidden { " hidden" } else { "" };
            found.push(format!(
                "{:?} {:?}{hidden}",
                String::from_utf8_lossy(&written.case.input),
                written.answer
            ));
        }
        assert_eq!(found, *expected, "{keys}");
    }
}

#[test]
fn a_generator_has_its_own_language_and_takes_its_seed_first() {
    let cases: [(&str, &[&str]); 2] = [
        ("{ program = 'cases.py' }", &["1"]),
        (
            "[{ program = 'cases.py', seed = 7, args = ['x'] }]",
            &["7", "x"],
        ),
    ];
    for (generate, args) in cases {
        let rubric = load(CHECK, &format!("kind = 'run'\ngenerate = {generate}"));
        let generator = &last_behaviour(&rubric).generators[0];
        assert_eq!(generator.args, args);
        assert_eq!(generator.program.language.definition.name, "python");
    }
}

#[test]
fn supplied_files_are_sources_or_libraries() {
    let rubric = load(
        TOP,
        "supplied = ['course.jar', 'Helper.java']\ncriterion = []",
    );
    let sources = rubric.supplied.iter().map(|file| file.path.as_str());
    assert_eq!(Vec::from_iter(sources), ["Helper.java"]);
    let libraries = rubric.language.settings.libraries.keys();
    assert_eq!(Vec::from_iter(libraries), ["course.jar"]);
}

#[test]
fn a_pack_gives_the_named_files_and_may_have_checks_without_cases() {
    let source = format!("supplied = ['A.java']\n{CHECK}kind = 'run'");
    let digest_with = |contents: &str| {
        let packed_files = |_: &str| Some(contents.as_bytes().to_vec());
        let rubric = Rubric::parse(Path::new("sum.toml"), &source, Some(&packed_files));
        rubric.unwrap().digest
    };
    assert_eq!(digest_with("class A {}"), digest_with("class A {}"));
    assert_ne!(digest_with("class A {}"), digest_with("class B {}"));
}
