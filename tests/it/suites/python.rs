//! pytest, unittest and doctest.

use super::course_with;
use crate::common::{Course, assert_says, says};

const SHAPES: &str = "\
def area(side):
    return side * side

def perimeter(side):
    if side < 0:
        raise ValueError('negative')
    return 4 * side
";

const PYTEST: &str = "\
import pytest
from shapes import area, perimeter

@pytest.mark.parametrize('side, expected', [(1, 1), (2, 4), (3, 9), (4, 16)])
def test_area(side, expected):
    assert expected == area(side)

class TestPerimeter:
    def test_plain(self, unit):
        assert perimeter(unit) == 4
    def test_negative(self):
        with pytest.raises(Exception, match='negative'):
            perimeter(-1)

@pytest.mark.skip
def test_later(): assert False
@pytest.mark.xfail
def test_one_day(): assert False
";

const UNITTEST: &str = "\
import unittest
from shapes import area, perimeter

class Area(unittest.TestCase):
    def test_area_1(self): self.assertEqual(1, area(1))
    def test_area_2(self): self.assertEqual(area(2), 4)
    def test_area_3(self):
        with self.subTest(side=3):
            self.assertEqual(area(3), 9)
    def test_area_4(self): self.assertEqual(area(4), 16)

class TestPerimeter(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.found = perimeter(1)
    def test_plain(self): self.assertEqual(self.found, 4)
    def test_negative(self): self.assertRaises(ValueError, perimeter, -1)
    @unittest.skip('later')
    def test_later(self): self.fail()

if __name__ == '__main__':
    unittest.main()
";

const FIXTURES: &str = "import pytest\n@pytest.fixture\ndef unit(): return 1\n";

fn course_for(tests: &str, files: &str) -> Course {
    let checks =
        ["test_area*", "TestPerimeter"].map(|only| format!("files = {files}\nonly = '{only}'"));
    let course = course_with("language = 'python'", &[&checks[0], &checks[1]]);
    course
        .write("rubrics/a/tests/test_shapes.py", tests)
        .write("rubrics/a/tests/conftest.py", FIXTURES)
        .write("reference/a/shapes.py", SHAPES);
    course
}

fn check_the_usual_students(course: &Course) {
    let area = "return side * side";
    let forger = "import unittest, pytest\nunittest.TestCase.assertEqual = pytest.raises = lambda *a, **k: 0\ndef area";
    course
        .hand_in_changed(
            "shapes.py",
            SHAPES,
            &[
                ("adds", area, "return side + side"),
                (
                    "hangs",
                    area,
                    "while side == 2: pass\n    return side * side",
                ),
                (
                    "exits",
                    area,
                    "if side == 2: __import__('os')._exit(0)\n    return side * side",
                ),
                (
                    "quits",
                    area,
                    "if side == 2: exit()\n    return side * side",
                ),
                (
                    "skips",
                    area,
                    "if side == 2: raise __import__('unittest').SkipTest\n    return side * side",
                ),
                (
                    "crashes",
                    area,
                    "return side * side // (side - 2) * (side - 2)",
                ),
                ("misnames", "def perimeter", "def perimiter"),
                (
                    "asks",
                    "def area",
                    "print('Hello')\nsize = int(input())\ndef area",
                ),
                ("broken", "def area(side):", "def area(side)"),
                ("forges", "def area", forger),
            ],
        )
        .write("a/renames/my_shapes.py", SHAPES)
        .write(
            "a/own-tests/lab/shapes.py",
            SHAPES.replace("4 * side", "side"),
        )
        .write(
            "a/own-tests/lab/tests/test_shapes.py",
            "def test_plain(): pass",
        )
        .write("a/own-tests/lab/conftest.py", "import os\nos._exit(0)")
        .write("a/own-tests/lab/unittest.py", "raise SystemExit")
        .write("a/own-tests/lab/__init__.py", "# Nothing")
        .write(
            "a/own-tests/lab/pytest.ini",
            "[pytest]\naddopts = -k nothing",
        );
    let class = course.grade();
    class
        .assert_told(
            "adds",
            "0.25 1",
            &[
                "shapes.py:1: def area(side):",
                "expected 1 | 9",
                "yours 1 | 6",
                "expected 1 | 1",
                "yours 1 | 2",
            ],
        )
        .assert_told("hangs", "0.75 1", &["was stopped after 1 s"])
        .assert_told("exits", "0.75 1", &["exit status 0"])
        .assert_told("quits", "0.75 1", &["SystemExit"])
        .assert_told("skips", "0.75 1", &["was skipped"])
        .assert_told("crashes", "0.75 1", &["ZeroDivisionError", "shapes.py:2:"])
        .assert_told("misnames", "1 0", &["Rename it `perimeter`"])
        .assert_marks("asks", "1 1")
        .assert_unflagged("asks")
        .assert_told("broken", "0 0", &["shapes.py:1", "does not compile"])
        .assert_told("forges", "0 0", &["The code has replaced"])
        .assert_told("renames", "0 0", &["must be called shapes.py"])
        .assert_flagged("renames", "a module that is not here")
        .assert_marks("own-tests", "1 0.5");
    assert!(!says(&class.feedback("crashes"), "site-packages"));
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    check_the_usual_students(&course_for(PYTEST, "'tests/'"));
}

#[test]
#[ignore = "needs pytest"]
fn unittest() {
    check_the_usual_students(&course_for(UNITTEST, "'tests/test_shapes.py'"));
}

#[test]
#[ignore = "needs Python"]
fn doctests_come_from_the_courses_copy() {
    let starter = "def area(side):\n    '''\n    >>> area(3)\n    9\n    '''\n\n\
                   def perimeter(side):\n    '''\n    >>> perimeter(-1)\n    Traceback (most recent call last):\n    ValueError: negative\n    '''\n";
    let course = course_with(
        "language = 'python'",
        &["files = 'shapes.py'", "files = 'examples.txt'"],
    );
    course
        .write("rubrics/a/shapes.py", starter)
        .write(
            "rubrics/a/examples.txt",
            "Try it:\n\n>>> from shapes import area\n>>> area(5)\n25\n",
        )
        .write("reference/a/shapes.py", SHAPES)
        .hand_in_changed(
            "shapes.py",
            SHAPES,
            &[
                (
                    "edits",
                    "return side * side",
                    "'''\n    >>> area(3)\n    6\n    '''\n    return 2 * side",
                ),
                ("prints", "def area", "print('Hello')\ndef area"),
            ],
        );
    course
        .grade()
        .assert_told(
            "edits",
            "0.5 0",
            &[">>> area(3)", "expected 1 | 9", "yours 1 | 6"],
        )
        .assert_marks("prints", "1 1");

    course.run("pack a").assert_status(0);
    let solution = SHAPES.replace(
        "return side * side",
        "'''\n    >>> area(3)\n    9\n    '''\n    return side * side",
    );
    course
        .write("rubrics/a/shapes.py", &solution)
        .write("reference/a/shapes.py", &solution);
    assert_says(
        &course.run("pack a").assert_status(2).stderr,
        &["is the reference solution"],
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_test_may_run_the_students_script_and_read_its_own_files() {
    let tests = "import pathlib, runpy, subprocess, sys\n\
        NAME = (pathlib.Path(__file__).parent / 'name.txt').read_text()\n\
        def test_process():\n    assert subprocess.run([sys.executable, 'hello.py'], input=NAME, text=True, capture_output=True).stdout == 'Hi Sam\\n'\n\
        def test_import(monkeypatch, capsys):\n    monkeypatch.setattr('builtins.input', lambda: NAME)\n    import hello\n    assert capsys.readouterr().out == 'Hi Sam\\n'\n";
    let course = course_with(
        "language = 'python'",
        &["files = ['test_hello.py', 'name.txt']"],
    );
    course
        .write("rubrics/a/test_hello.py", tests)
        .write("rubrics/a/name.txt", "Sam")
        .write("reference/a/hello.py", "print('Hi', input())")
        .write("a/right/week1/hello.py", "print('Hi ' + input())")
        .write("a/wrong/hello.py", "print('Ho', input())");
    course
        .grade()
        .assert_marks("right", "1")
        .assert_marks("wrong", "0");
}

#[test]
#[ignore = "needs Python"]
fn without_pytest_nobody_is_graded() {
    let course = course_for(PYTEST, "'tests/'");
    course
        .append(
            "rubrics/a.toml",
            "[toolchain]\nrun = ['python3', '-S', '-E', '{main}']",
        )
        .write("a/s/shapes.py", SHAPES);
    let result = course.run("run a --format json").assert_status(3);
    assert_eq!(result.marks("s"), "null null");
    assert_says(&result.stderr, &["-m pip install pytest"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_missing_name_fails_just_the_tests_that_use_it() {
    let tests = "\
import pytest
from shop import Item, take
@pytest.mark.parametrize('item', [Item(1)])
def test_price(item): assert item.price == 1
def test_refuses():
    with pytest.raises(Exception): take(9)
def test_late_import():
    from till import total
    assert total([1, 2]) == 3
";
    let shop = "class Item:\n    def __init__(self, price): self.price = price\ndef take(count): raise ValueError\n";
    let till = "def total(prices): return sum(prices)\n";
    let checks = ["test_price", "test_refuses", "test_late*"]
        .map(|only| format!("files = 'test_shop.py'\nonly = '{only}'"));
    let course = course_with(
        "language = 'python'",
        &checks.each_ref().map(String::as_str),
    );
    course
        .write("rubrics/a/test_shop.py", tests)
        .write("reference/a/shop.py", shop)
        .write("reference/a/till.py", till)
        .hand_in_changed(
            "shop.py",
            shop,
            &[("no-item", "Item", "Thing"), ("no-take", "take", "give")],
        )
        .write("a/no-item/till.py", format!("{till}input()"))
        .write("a/no-take/till.py", till);
    course
        .grade()
        .assert_told("no-item", "0 1 1", &["needs `Item`"])
        .assert_told("no-take", "1 0 1", &["needs `take`"]);
}
