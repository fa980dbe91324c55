//! `call` checks in Python. They are ignored by default, since they need Python.

use crate::common::{Course, assert_says, open_zip};

const STATS: &str = "\
def median(values):
    ordered = sorted(values)
    if not ordered:
        raise ValueError('no values')
    return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2
";

fn course_with(checks: &[&str], reference: &str) -> Course {
    let checks: Vec<String> = checks
        .iter()
        .map(|keys| format!("kind = 'call'\n{keys}"))
        .collect();
    let checks: Vec<&str> = checks.iter().map(String::as_str).collect();
    let course = Course::with_checks("language = 'python'\nlimits.cpu = '1s'", &checks);
    course.write("reference/a/stats.py", reference);
    course
}

#[test]
#[ignore = "needs Python"]
fn what_a_module_does_when_it_is_imported_costs_nothing() {
    let course = course_with(
        &["cases = ['median([3, 1, 2])', 'median([1, 2])', 'median([])']"],
        STATS,
    );
    let habits = [
        "n = int(input('How many? '))\nprint(n)\n",
        "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        print('Again')\n",
        "import sys\nprint('Usage: stats FILE')\nsys.exit(2)\n",
        "import sys\nfor line in sys.stdin:\n    print(line)\n",
        "import time\nwhile True:\n    print('menu')\n    time.sleep(1)\n",
        "while True:\n    pass\n",
        "print(1 / 0)\n",
        "import a_plotting_library\n",
    ];
    for (index, habit) in habits.iter().enumerate() {
        course.write(
            &format!("a/before{index}/stats.py"),
            format!("{habit}{STATS}"),
        );
        course.write(
            &format!("a/after{index}/my work.py"),
            format!("{STATS}{habit}"),
        );
    }
    course.write(
        "a/rebinds/stats.py",
        format!("{STATS}median = median([1])\n"),
    );
    let class = course.grade();
    class.assert_marks("rebinds", "1");
    for index in 0..habits.len() {
        for student in [format!("before{index}"), format!("after{index}")] {
            class.assert_marks(&student, "1").assert_unflagged(&student);
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn mistakes_are_told_in_the_words_of_python() {
    let course = course_with(
        &[
            "cases = ['median([1, 2])', 'median([5, 2, 9, 7])']",
            "cases = [{ call = 'median([])', throws = 'ValueError', message = 'no values' }]",
        ],
        STATS,
    );
    let changes = [
        (
            "prints",
            "return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2",
            "print((ordered[0] + ordered[1]) / 2)",
        ),
        ("floors", ") / 2", ") // 2"),
        ("sorts", "sorted(values)", "values.sort()\n    len(ordered)"),
        ("words", "no values", "empty"),
        ("misnames", "def median", "def Median"),
        ("takes-two", "(values):", "(values, count):"),
        ("broken", "(values):", "(values)"),
        (
            "library",
            "def median(values):",
            "import a_library\ndef median(values):\n    a_library.f()",
        ),
        ("hangs", "ordered = ", "while values: pass\n    ordered = "),
        ("exits", "ordered = ", "exit(0)\n    ordered = "),
    ];
    for (student, old, new) in changes {
        course.write(&format!("a/{student}/stats.py"), STATS.replace(old, new));
    }
    course
        .grade()
        .assert_told(
            "prints",
            "0 1",
            &[
                "median([1, 2]) returned None, expected 1.5",
                "It prints the right answer",
            ],
        )
        .assert_told("floors", "0 1", &["`//` and `int()` drop it"])
        .assert_told(
            "sorts",
            "0 0",
            &["stats.py:3: len(ordered)", "A value here is None"],
        )
        .assert_told(
            "words",
            "1 0",
            &["ValueError (empty), but should raise ValueError (no values)"],
        )
        .assert_told("misnames", "0 0", &["Rename it `median`"])
        .assert_told(
            "takes-two",
            "0 0",
            &["cannot use `def median(values, count)`"],
        )
        .assert_told("broken", "0 0", &["SyntaxError", "does not compile"])
        .assert_told("library", "0 0", &["stats.py:1: ModuleNotFoundError"])
        .assert_flagged("library", "a module that is not here")
        .assert_told("hangs", "0 1", &["was stopped after 1 s"])
        .assert_told("exits", "0 0", &["should not call `exit()`"]);
}

#[test]
#[ignore = "needs Python"]
fn values_are_compared_as_python_compares_them() {
    // Each row has the reference's value, one that passes for it, and one that does not.
    let rows = [
        (
            "{'a': 1, 'b': [2]}",
            "collections.OrderedDict(b=[2], a=1)",
            "{'a': 1, 'b': (2,)}",
        ),
        ("{3, 1, 2}", "frozenset([1, 2, 3])", "[1, 2, 3]"),
        (
            "(1, 'x')",
            "collections.namedtuple('P', 'a b')(1, 'x')",
            "[1, 'x']",
        ),
        ("0.3", "0.1 + 0.2", "0.31"),
        ("True", "1", "'True'"),
        ("None", "print()", "0"),
        ("10 ** 30", "1000 ** 10", "10 ** 30 + 1"),
        ("float('nan')", "float('inf') * 0", "0.0"),
        ("Node(1, Node(2))", "Node(1.0, Node(2))", "Node(1, Node(3))"),
        ("[]", "list()", "''"),
    ];
    let module = |values: Vec<&str>| {
        let functions = values
            .iter()
            .enumerate()
            .map(|(index, value)| format!("def f{index}(): return {value}\n"));
        format!(
            "import collections\nclass Node:\n    def __init__(self, item, rest=None):\n        self.item, self.rest = item, rest\n{}",
            String::from_iter(functions)
        )
    };
    let checks: Vec<String> = (0..rows.len())
        .map(|index| format!("call = 'f{index}()'"))
        .collect();
    let course = course_with(
        &Vec::from_iter(checks.iter().map(String::as_str)),
        &module(rows.map(|row| row.0).into()),
    );
    course
        .write("a/alike/stats.py", module(rows.map(|row| row.1).into()))
        .write("a/unlike/stats.py", module(rows.map(|row| row.2).into()));
    let shown = [
        "expected {'a': 1, 'b': [2]}",
        "It must be a tuple, and is a list",
        "returned Node(item=1, rest=Node(item=3, rest=None))",
    ];
    course
        .grade()
        .assert_marks("alike", &["1"; 10].join(" "))
        .assert_told("unlike", &["0"; 10].join(" "), &shown);

    course.run("pack a").assert_status(0);
    course.run("check a/alike --rubric a.pack").assert_status(0);
    assert_says(
        &course
            .run("check a/unlike --rubric a.pack")
            .assert_status(1)
            .stdout,
        &shown,
    );
    let index = std::io::read_to_string(
        open_zip(&course.path("a.pack"))
            .by_name("pack.json")
            .unwrap(),
    )
    .unwrap();
    assert!(index.starts_with("{\"version\":3,"));
}

#[test]
#[ignore = "needs Python"]
fn objects_printing_input_and_changes_in_place() {
    let reference = "\
class Account:
    def __init__(self, balance): self.balance = balance
    def withdraw(self, amount):
        if amount > self.balance: raise ValueError('too much')
        self.balance -= amount
def double(numbers): numbers[:] = [2 * n for n in numbers]
def greet(): print('Hello,', input())
def counts(words): return {word: (words.count(word),) for word in words}
def item(items, index): return items[index]
";
    let course = course_with(
        &[
            "cases = [{ call = 'a = Account(10); a.withdraw(4); a.balance', expect = 6 }, { call = 'Account(1).withdraw(2)', throws = 'ValueError' }]",
            "setup = '''\n  xs = []\n  for n in range(3):\n      xs.append(n)\n'''\ncall = 'double(xs); xs'",
            "prints = true\ncases = [{ call = 'greet()', input = 'Sam' }]",
            "cases = [{ call = 'counts([\"a\", \"a\"])', expect = { a = [2] } }]",
            "index_from = [0, 1]\ncases = ['item(\"abc\", 0)', 'item(\"abc\", 2)']",
        ],
        reference,
    );
    course.edit(
        "rubrics/a.toml",
        "limits.cpu",
        "spellings.withdraw = 'take'\nlimits.cpu",
    );
    let other_ways = reference
        .replace("withdraw", "take")
        .replace("[index]", "[index - 1]");
    let (account, functions) = other_ways.split_at(other_ways.find("def double").unwrap());
    course
        .write("a/split/bank/account.py", account)
        .write(
            "a/split/bank/main.py",
            format!("from .account import Account\n{functions}print(input())"),
        )
        .write(
            "a/copies/stats.py",
            reference.replace("numbers[:] =", "return"),
        )
        .write(
            "a/uses-the-case/stats.py",
            reference.replace("numbers[:] =", "xs[:] ="),
        )
        .write("a/twice/first.py", reference)
        .write("a/twice/second.py", reference);
    course
        .grade()
        .assert_marks("split", "1 1 1 1 1")
        .assert_told(
            "copies",
            "1 0 1 1 1",
            &["double(xs)", "[0, 1, 2], expected [0, 2, 4]"],
        )
        .assert_told(
            "uses-the-case",
            "1 0 1 1 1",
            &[
                "`double` gives the right results",
                "double(xs) stopped with NameError",
            ],
        )
        .assert_unflagged("uses-the-case")
        .assert_flagged("twice", "second.py has one too");
}

#[test]
#[ignore = "needs Python"]
fn a_slip_in_the_reference_is_no_answer() {
    let course = course_with(&["call = 'first([])'"], "def first(items): return items[0]");
    course.write("a/s/stats.py", "def first(items): raise IndexError");
    assert_says(
        &course.run("run a").assert_status(2).stderr,
        &["gives no answer", "IndexError"],
    );
    course.write(
        "reference/a/stats.py",
        "def first(items): raise IndexError('empty')",
    );
    course.grade().assert_marks("s", "1");
}
