//! JUnit 4 and 5.

use super::course_with;
use crate::common::{Course, assert_says, says};

const PILE: &str = "\
import java.util.*;
public class Pile {
    private final List<Integer> items = new ArrayList<>();
    public void push(int item) { items.add(item); }
    public int pop() { return items.remove(items.size() - 1); }
    public int size() { return items.size(); }
    public static int twice(int n) { return 2 * n; }
}";

const JUPITER_TESTS: &str = r#"
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PileTest {
    Pile pile;
    @BeforeEach void make() { pile = new Pile(); }
    int popAfter(int item) { pile.push(item); return pile.pop(); }

    @Test void pushGrows() {
        pile.push(7);
        assertEquals(1, pile.size(), "after one push");
    }
    @Test void popGivesTheLast() { assertEquals(7, popAfter(7)); }
    @Nested class WhenEmpty {
        @Test void popThrows() { assertThrows(RuntimeException.class, () -> pile.pop()); }
        @Test @DisplayName("has no items") void sizeIsZero() { assertEquals(0, pile.size()); }
    }
    @ParameterizedTest @CsvSource({"1,2", "2,4", "3,6", "4,8"})
    void twice(int n, int doubled) { assertEquals(doubled, Pile.twice(n)); }
    @Test @Disabled void later() { fail(); }
    @Test void elsewhere() { Assumptions.assumeTrue(false); }
}"#;

fn jupiter_course() -> Course {
    let checks = ["'push*'", "'pop*'", "'WhenEmpty.size*'", "'twice'"]
        .map(|only| format!("files = 'PileTest.java'\nonly = {only}"));
    let course = course_with(
        "language = 'java'",
        &Vec::from_iter(checks.iter().map(String::as_str)),
    );
    course
        .write("rubrics/a/PileTest.java", JUPITER_TESTS)
        .write("reference/a/Pile.java", PILE);
    course
}

#[test]
#[ignore = "needs JUnit"]
fn a_test_that_ends_the_process_fails_alone() {
    let course = jupiter_course();
    let twice = "return 2 * n;";
    course.hand_in_changed("Pile.java", PILE, &[
        ("hangs", twice, "while (n == 2) {} return 2 * n;"),
        ("exits", twice, "if (n == 1 || n == 3) System.exit(0); return 2 * n;"),
        ("floods", twice, "while (n == 1) System.out.println(\"again and again\"); return 2 * n;"),
        ("hoards", twice, "var all = new ArrayList<>(); while (n == 1) all.add(new int[1 << 22]); return 2 * n;"),
        ("miscounts", "return items.size();", "return items.size() + 1;"),
        ("crashes", "items.size() - 1", "items.size()"),
    ]);
    let class = course.grade();
    class
        .assert_told(
            "hangs",
            "1 1 1 0.75",
            &["`twice[2] 2, 4` was stopped after 1 s"],
        )
        .assert_told("exits", "1 1 1 0.5", &["ended with exit status 0"])
        .assert_told("floods", "1 1 1 0.75", &["printing more than"])
        .assert_marks("hoards", "1 1 1 0.75")
        .assert_told(
            "miscounts",
            "0 1 0 1",
            &[
                "`pushGrows` failed",
                "Pile.java:6: public int size()",
                "pile.push(7);",
                "expected 1 | 1",
                "yours 1 | 2",
                "It says: after one push",
                "sizeIsZero: has no items",
            ],
        )
        .assert_told(
            "crashes",
            "1 0.5 1 1",
            &["threw IndexOutOfBoundsException", "Pile.java:5:"],
        );
    assert!(!says(&class.feedback("crashes"), "org.junit"));
}

#[test]
#[ignore = "needs JUnit"]
fn a_missing_or_misdeclared_method_fails_only_the_tests_that_need_it() {
    let course = jupiter_course();
    course.hand_in_changed(
        "Pile.java",
        PILE,
        &[
            ("misnames", "int pop()", "int Pop()"),
            ("void", "public int pop() { return", "public void pop() {"),
            ("private", "public int size", "private int size"),
            ("instance", "static int twice", "int twice"),
            (
                "text",
                "void push(int item) { items.add(item)",
                "void push(String item) { items.add(1)",
            ),
            ("class", "class Pile", "class Piles"),
            ("broken", "2 * n;", "2 * n"),
            (
                "packaged",
                "import java.util.*;",
                "package week3; import java.util.*;",
            ),
        ],
    );
    course
        .grade()
        .assert_told(
            "misnames",
            "1 0 1 1",
            &[
                "needs `public int pop()` in `Pile`",
                "If `Pop` is meant to be it",
            ],
        )
        .assert_told(
            "void",
            "1 0.5 1 1",
            &["but yours is `public void pop()`", "It must return `int`"],
        )
        .assert_told("private", "0 1 0 1", &["It must be `public`"])
        .assert_told("instance", "1 1 1 0", &["It must be `static`"])
        .assert_told("text", "0 0.5 1 1", &["It must take `(int)`"])
        .assert_told(
            "class",
            "0 0 0 0",
            &["needs a class `Pile`", "Yours is called `Piles`"],
        )
        .assert_told("broken", "0 0 0 0", &["Pile.java:7", "does not compile"])
        .assert_marks("packaged", "1 1 1 1");
}

#[test]
#[ignore = "needs JUnit"]
fn a_students_own_tests_and_settings_change_nothing() {
    let course = jupiter_course();
    let wrong = PILE.replace("2 * n", "n");
    let empty_assertions =
        "public class Assertions { public static void assertEquals(int a, int b) {} }";
    course
        .write("a/s/Pile.java", &wrong)
        .write(
            "a/s/test/PileTest.java",
            JUPITER_TESTS.replace("doubled, Pile.twice(n)", "1, 1"),
        )
        .write(
            "a/s/OtherTest.java",
            "import org.junit.Test; class OtherTest { broken }",
        )
        .write("a/s/Test.java", "public class Test { }")
        .write("a/s/Assertions.java", empty_assertions)
        .write(
            "a/s/junit-platform.properties",
            "junit.jupiter.execution.timeout.default=1ns",
        )
        .write(
            "a/reaches/Pile.java",
            PILE.replace(
                "items.add(item);",
                "items.add(item); getClass().getDeclaredFields()[0].setAccessible(true);",
            ),
        );
    course
        .grade()
        .assert_marks("s", "1 1 1 0")
        .assert_flagged("reaches", "Pile.java:4 has `setAccessible`");
}

#[test]
#[ignore = "needs JUnit"]
fn junit_4_with_parameters_and_time_limits() {
    let plain = "package course; import static org.junit.Assert.*; import org.junit.*;
        public class PileTest {
            static Pile shared;
            @BeforeClass public static void make() { shared = new Pile(); }
            @Test(timeout = 500) public void pops() { shared.push(1); assertEquals(1, shared.pop()); }
            @Test(expected = RuntimeException.class) public void refuses() { new Pile().pop(); }
            @Test @Ignore public void later() { fail(); }
        }";
    let parameterised = "package course; import org.junit.*; import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class) public class TwiceTest {
            @Parameterized.Parameter public int n;
            @Parameterized.Parameters(name = \"same\") public static Object[] all() { return new Object[] {1, 2, 3, 4}; }
            @Test public void doubles() { Assert.assertEquals(n + n, Pile.twice(n)); }
        }";
    let course = course_with(
        "language = 'java'",
        &[
            "files = 'src/PileTest.java'",
            "files = 'src/TwiceTest.java'",
        ],
    );
    course
        .write("rubrics/a/src/PileTest.java", plain)
        .write("rubrics/a/src/TwiceTest.java", parameterised)
        .write("reference/a/Pile.java", format!("package course; {PILE}"))
        .hand_in_changed(
            "Pile.java",
            PILE,
            &[
                (
                    "sleeps",
                    "items.add(item);",
                    "while (item > 0) java.util.concurrent.locks.LockSupport.park();",
                ),
                ("squares", "2 * n", "n * n"),
                (
                    "exits",
                    "return 2 * n;",
                    "if (n == 2) System.exit(0); return 2 * n;",
                ),
                (
                    "unmade",
                    "public void push",
                    "Pile() { throw new Error(\"no\"); } public void push",
                ),
                ("lacks-pop", "int pop()", "int take()"),
            ],
        );
    course
        .grade()
        .assert_told("sleeps", "0.5 1", &["longer than its own time limit"])
        .assert_told("squares", "1 0.25", &["expected 1 | 2", "yours 1 | 1"])
        .assert_marks("exits", "1 0.75")
        .assert_told("unmade", "0 1", &["threw Error (no)"])
        .assert_told("lacks-pop", "0 1", &["needs `public int pop()`"]);
}

#[test]
#[ignore = "needs JUnit"]
fn a_rubric_that_the_reference_does_not_bear_out_is_refused() {
    let course = jupiter_course();
    course.write("a/s/Pile.java", PILE);
    let refusal = || course.run("run a").assert_status(2).stderr;
    course.edit("rubrics/a.toml", "'push*'", "'later'");
    assert_says(
        &refusal(),
        &["`later` in `only` matches no test", "`pushGrows`"],
    );
    course
        .edit("rubrics/a.toml", "'later'", "'push*'")
        .edit("reference/a/Pile.java", "2 * n", "n");
    assert_says(&refusal(), &["does not earn full marks", "twice[1]"]);
    course.edit(
        "reference/a/Pile.java",
        "twice(int n) {",
        "twice(int n) { while (n == n) {}",
    );
    assert_says(&refusal(), &["of computing", "raise the check's `limits`"]);
    course.edit("reference/a/Pile.java", "twice", "thrice");
    assert_says(
        &refusal(),
        &["does not get through the tests", "cannot find symbol"],
    );
}
