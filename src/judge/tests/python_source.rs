//! Declarations, comments and names in Python.

use super::{assert_rows, describe, judge_source, rubric_with};

fn judged(check: &str, source: &str) -> String {
    describe(&judge_source(
        &rubric_with("python", check),
        &[("a.py", source)],
    ))
}

fn declares(member: &str, source: &str) -> String {
    judged(&format!("kind = 'declare'\nmembers = '{member}'"), source)
}

#[test]
fn a_function_must_take_what_its_callers_would_give() {
    let passing = [
        ("def mean(values)", "def mean(xs): pass"),
        ("mean(values)", "def mean(xs: list, start=0) -> float: pass"),
        ("mean", "def mean(): pass"),
        ("def f(a, base=10)", "def f(n, base = 2): pass"),
        ("def f(*items, key)", "def f(*args, key): pass"),
        (
            "def f(a: list[int]) -> int",
            "def f(a: List[int])->int: pass",
        ),
        ("LIMIT", "if True:\n    LOW, LIMIT = 1, 2"),
        ("class Account", "class Account(object): pass"),
    ];
    assert_rows(passing.map(|(member, source)| (declares(member, source), "passed")));
    let failing = [
        ("def mean(values)", "def mean(): pass", "take `(values)`"),
        (
            "def mean(values)",
            "def mean(a, b): pass",
            "take `(values)`",
        ),
        (
            "def f(a, base=10)",
            "def f(a, base): pass",
            "take `(a, base=10)`",
        ),
        (
            "def f(a, base=10)",
            "def f(a, radix=10): pass",
            "take `(a, base=10)`",
        ),
        (
            "def f(a) -> int",
            "def f(a): pass",
            "annotated with `-> int`",
        ),
        (
            "def mean(values)",
            "def Mean(values): pass",
            "rename it `mean`",
        ),
        (
            "def mean(values)",
            "def f():\n    def mean(values): pass",
            "at the top level",
        ),
        (
            "def mean(values)",
            "class A:\n    def mean(self, values): pass",
            "at the top level",
        ),
        (
            "def mean(values)",
            "# def mean(values): pass\nx = 1",
            "at the top level",
        ),
        ("class Account", "def Account(): pass", "be a class"),
    ];
    for (member, source, phrase) in failing {
        let said = declares(member, source);
        assert!(
            said.starts_with("failed") && said.contains(phrase),
            "{source}\n{said}"
        );
    }
}

#[test]
fn a_class_has_methods_attributes_and_parents() {
    let check = "kind = 'declare'\nclass = 'Overdrawn'\nextends = 'Exception'\n\
                 members = ['def __init__(self, amount)', 'repay(amount)', 'amount', 'is_large']";
    let right = "class Overdrawn(ValueError):\n\
                 \tdef __init__(me, n): me.amount = n\n\
                 \tdef repay(self, n): pass\n\
                 \t@property\n\
                 \tdef is_large(self): pass\n";
    assert_rows([
        (judged(check, right), "passed"),
        (
            judged(check, &right.replace("repay(self, n)", "repay(n)")),
            "4 of 5 a.py:3: Wanted `def repay(amount)`, but found `def repay(n)`.
             advice: It must take `(self, amount)`.",
        ),
        (
            judged(check, &right.replace("(ValueError)", "")),
            "4 of 5 a.py:1: `Overdrawn` does not extend or implement `Exception`.",
        ),
    ]);
}

#[test]
fn a_docstring_is_a_comment_but_disabled_code_is_not() {
    let with = |body: &str| {
        let source = format!("# Name: Sam Sample\ndef f(x):\n    {body}\n    return x\n");
        judged("kind = 'comments'", &source).starts_with("passed")
    };
    for prose in [
        "'''Returns x.'''",
        "# halve it (rounding down)",
        "# return the total",
        "y = 1  # input",
    ] {
        assert!(with(prose), "{prose}");
    }
    for other in [
        "y = '# not one'",
        "# print(x)",
        "# else:",
        "# y = 2",
        "y = 1  # noqa",
        "'''_summary_'''",
        "# Your code here",
    ] {
        assert!(!with(other), "{other}");
    }
}

#[test]
fn a_sentence_just_above_a_function_is_no_part_of_the_header() {
    let source = "# Name: Sam Sample\n# Returns the middle value of a list\ndef f(x): pass\n";
    assert!(judged("kind = 'comments'", source).starts_with("passed"));
}

#[test]
fn a_header_may_be_comments_or_a_docstring() {
    let check = "kind = 'header'\nitems = [{ what = 'your name', labels = ['name', 'author'] }]";
    assert_rows([
        (judged(check, "__author__ = 'Sam Sample'\nx = 1"), "passed"),
        (
            judged(check, "#!/bin/python\n# Name: Sam Sample\nx = 1"),
            "passed",
        ),
        (
            judged(
                check,
                "import math\n\"\"\"\nAuthor: Sam Sample\n\"\"\"\nx = 1",
            ),
            "passed",
        ),
        (
            judged(check, "# -*- coding: utf-8 -*-\nx = 1\n# Name: Sam Sample"),
            "failed a.py:1: a.py has no comment at its top.
             advice: Start each file with a comment that gives your name.",
        ),
    ]);
}

#[test]
fn names_follow_pep_8() {
    let right = "MAX_SIZE = 3\nPoint = namedtuple('Point', 'x y')\nclass _HTTPError:\n\
                 \tdef setUp(self, *args, size: Big = MAX_SIZE): window.someTitle = self.the_size = 1\n";
    let wrong = "class bank_account:\n\tdef getTotal(self):\n\t\tself._oldTotal = 1\n";
    assert_rows([
        (judged("kind = 'identifiers'", right), "passed"),
        (
            judged("kind = 'identifiers'", wrong),
            "failed
             a.py:1: By Python's conventions, the class `bank_account` would be called `BankAccount`.
             a.py:2: By Python's conventions, the function `getTotal` would be called `get_total`.
             a.py:3: By Python's conventions, the variable `_oldTotal` would be called `_old_total`.",
        ),
    ]);
}
