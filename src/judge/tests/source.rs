//! The `declare`, `forbid`, `require` and `formula` checks.

use super::{assert_rows, describe, judge_source, rubric_with};

/// Each row is the text of the one file, and what is said of it.
#[track_caller]
fn check_file(language: &str, path: &str, check: &str, rows: &[(&str, &str)]) {
    let rubric = rubric_with(language, check);
    assert_rows(
        rows.iter()
            .map(|(text, expected)| (describe(&judge_source(&rubric, &[(path, text)])), *expected)),
    );
}

#[track_caller]
fn check_java(check: &str, rows: &[(&str, &str)]) {
    check_file("java", "Box.java", check, rows);
}

#[test]
fn nothing_handed_in_earns_nothing() {
    let mut rubric = rubric_with("java", "kind = 'forbid'\nconstructs = 'for'");
    let no_files = describe(&judge_source(&rubric, &[]));
    rubric.criteria[0].program = Some("Sorter".to_owned());
    let other_program = describe(&judge_source(&rubric, &[("Box.java", "class Box {}")]));
    assert_rows([
        (no_files, "absent No source file was handed in."),
        (other_program, "absent `Sorter` was not handed in."),
    ]);
}

#[test]
fn declared_members() {
    check_java(
        "kind = 'declare'\nclass = 'Box'\nmembers = ['private int size', 'void grow(int)']
         [spellings]\ngrow = 'enlarge'",
        &[
            (
                "class Box { private int size; void grow(int n) {} }",
                "passed",
            ),
            (
                "class Box { private int size; void enlarge(int n) {} }",
                "passed",
            ),
            (
                "class box { private int size; void grow(int n) {} }",
                "passed",
            ),
            (
                "class Box {\n long size; void grow(int n) {} }",
                "1 of 2
                 Box.java:2: Wanted `private int size`, but found `long size`.
                 advice: It must be `private` and have the type `int`.",
            ),
            (
                "class Box { private int size; int grow() {}\n void grow(long n) {} }",
                "1 of 2
                 Box.java:2: Wanted `void grow(int)`, but found `void grow(long)`.
                 advice: It must take `(int)`.",
            ),
            (
                "class Box { private int count;\n void gorw(int n) {} }",
                "failed
                 Box.java:1: `Box` does not declare `private int size`.
                 advice: If `count` is meant to be it, rename it `size`: spelling and capital
                 letters must match.
                 Box.java:2: `Box` does not declare `void grow(int)`.
                 advice: If `gorw` is meant to be it, rename it `grow`: spelling and capital
                 letters must match.",
            ),
            (
                "class Box { private int size; void print() {} }",
                "1 of 2 `Box` does not declare `void grow(int)`.",
            ),
            ("class Crate {}", "failed There is no class `Box`."),
        ],
    );
}

#[test]
fn a_member_that_is_asked_for_is_no_misspelling_of_another() {
    check_java(
        "kind = 'declare'\nmembers = ['int getX()', 'int getY()']",
        &[(
            "class Box { int getX() { return 0; } }",
            "1 of 2 No class declares `int getY()`.",
        )],
    );
}

#[test]
fn declared_classes() {
    check_java(
        "kind = 'declare'\nclass = 'Box'\nextends = 'Comparable'",
        &[
            ("class Box implements Comparable<Box> {}", "passed"),
            (
                "class Box {}",
                "failed Box.java:1: `Box` does not extend or implement `Comparable`.",
            ),
            (
                "class box implements Comparable {}",
                "failed
                 Box.java:1: There is no class `Box`.
                 advice: Yours is called `box`. Rename it: spelling and capital letters must
                 match.",
            ),
        ],
    );
    check_java(
        "kind = 'declare'\nnot_in = 'Box'\nmembers = 'void open()'",
        &[
            ("class Box {} class Lid { void open() {} }", "passed"),
            (
                "class Box {\n void open() {} }",
                "failed Box.java:2: `void open()` is in `Box`, but belongs in a class of its own.",
            ),
        ],
    );
}

#[test]
fn forbidden_constructs() {
    let check = "kind = 'forbid'\nconstructs = ['for', 'while']\nflag = 'if'";
    let many_loops = format!("class Box {{ void f() {{{}}} }}", "\nfor (;;) {}".repeat(7));
    check_java(
        check,
        &[
            ("class Box { String s = \"for\"; /* while */ }", "passed"),
            (
                "class Box { void f() {\n while (a) {}\n for (;;) {} } }",
                "failed
                 Box.java:2: This uses `while`, which is not allowed here.
                 Box.java:3: This uses `for`, which is not allowed here.",
            ),
            (
                "class Box { void f() {\n if (a) {} } }",
                "passed flag: Box.java:2 uses `if`, at no cost.",
            ),
            (
                &many_loops,
                "failed
                 Box.java:2: This uses `for`, which is not allowed here.
                 Box.java:3: This uses `for`, which is not allowed here.
                 Box.java:4: This uses `for`, which is not allowed here.
                 Box.java:5: This uses `for`, which is not allowed here.
                 Box.java:6: This uses `for`, which is not allowed here.",
            ),
        ],
    );
    check_file(
        "python",
        "box.py",
        check,
        &[
            ("print('for')  # while\n", "passed"),
            (
                "n = 1\nwhile n:\n    n -= 1\n",
                "failed box.py:2: This uses `while`, which is not allowed here.",
            ),
        ],
    );
}

#[test]
fn required_constructs() {
    check_java(
        "kind = 'require'\nconstructs = ['recursion', 'if']",
        &[
            ("class Box { void f() { if (a) f(); } }", "passed"),
            (
                "class Box { void f() { if (a) g(); } }",
                "failed The code does not use recursion.",
            ),
        ],
    );
    check_java(
        "kind = 'require'\nconstructs = 'for'\nmethod = 'f'",
        &[
            (
                "class Box { void f() { g(); }\n void g() { for (;;) {} } }",
                "passed",
            ),
            (
                "class Box { void f() {}\n void g() { for (;;) {} } }",
                "failed `f` does not use `for`.",
            ),
        ],
    );
}

#[test]
fn formulas() {
    check_java(
        "kind = 'formula'\nclass = 'Box'\nmethod = 'f'\noperators = ['/', '%']\nvalid = [0, 8]",
        &[
            (
                "class Box { int f(int n) { return n / 3 + n % 3; } }",
                "passed",
            ),
            (
                "class Box {\n int f(int n) { return n / 3; } }",
                "failed
                 Box.java:2: What `f` returns does not come from applying `%` to its parameter.
                 flag: A near miss: `f` calculates without `%`.",
            ),
            (
                "class Box { int f(int n) { return n; } }",
                "failed
                 Box.java:1: What `f` returns does not come from applying `/` or `%` to its
                 parameter.",
            ),
            (
                "class Box { int f(int n) {\n return n < 4 ? n / 3 : n % 3; } }",
                "failed
                 Box.java:2: `f` chooses by testing its parameter, where it should calculate with
                 `/` and `%`.
                 flag: A near miss: `f` uses `/` and `%`, but with 1 test of its parameter.",
            ),
            (
                "class Box { int f(int n) { int[] rows = {0, 3, 6};\n return rows[n]; } }",
                "failed
                 Box.java:2: `f` looks its parameter up in a table, where it should calculate with
                 `/` and `%`.",
            ),
            (
                "class Box { int f(int n) { return n; }\n void g() { int a = 1 } }",
                "failed
                 Box.java:1: What `f` returns does not come from applying `/` or `%` to its
                 parameter.
                 flag: Box.java could not be parsed in full, so a formula may have been missed.",
            ),
            (
                "class Box { int f() { return 1; } }",
                "failed There is no method `f` with a parameter.",
            ),
            (
                "class Box extends A {} class A { int f(int n) { return n / 3 + n % 3; } }",
                "passed",
            ),
            (
                "class Box { int f(int n) { IntUnaryOperator g = k -> k / 3 + k % 3;
                 return g.applyAsInt(n); } }",
                "pending
                 The grader could not tell how the result is calculated, so a person will mark it.
                 flag: `f` applies `/` and `%` to its parameter, but the grader could not follow
                 that to the result.",
            ),
            ("class Crate {}", "failed There is no class `Box`."),
        ],
    );
}

#[test]
fn a_parent_may_be_inherited() {
    let lacking = "failed Box.java:1: `Box` does not extend or implement `Comparable`.";
    check_java(
        "kind = 'declare'\nclass = 'Box'\nextends = 'Comparable'",
        &[
            (
                "class Box extends A {} class A implements Comparable<A> {}",
                "passed",
            ),
            (
                "class Box implements A {} interface A extends Comparable<A> {}",
                "passed",
            ),
            ("class Box extends A {} class A extends Box {}", lacking),
            ("class Box extends JFrame {}", lacking),
            (
                "class Box extends Date {}",
                "pending The grader cannot see all that this class inherits, so a person will mark
                 it. flag: `Box` extends or implements `Comparable` only if `Date` does.",
            ),
        ],
    );
    check_java(
        "kind = 'declare'\nclass = 'Box'\nextends = 'JComponent'",
        &[("class Box extends javax.swing.JPanel {}", "passed")],
    );
}

#[test]
fn main_may_be_static_in_a_file_that_does_not_parse() {
    check_java(
        "kind = 'forbid'\nconstructs = 'static'",
        &[(
            "class Box { public static void main(String[] a) { f() } }",
            "passed",
        )],
    );
}

#[test]
fn a_formula_is_never_denied_for_being_hard_to_follow() {
    let method = |body: &str| {
        format!(
            "class Box {{ Object f(int n) {{ {body} }}
         List<Integer> list(boolean[] seen) {{ List<Integer> all = new ArrayList<>();
         for (int v = 1; v <= 9; v++) if (seen[v]) all.add(v); return all; }} }}"
        )
    };
    let pending = "pending
        The grader could not tell how the result is calculated, so a person will mark it.";
    let lost = format!(
        "{pending} flag: `f` applies `/` and `%` to its parameter, but the grader could not follow
         that to the result."
    );
    let too_long = format!("{pending} flag: `f` is too long or too deeply nested to be followed.");
    let fields: String = (0..3000).map(|n| format!("int v{n} = 1;")).collect();
    let loops = "for (int k = 0; k < 2; k++) ".repeat(40);
    check_java(
        "kind = 'formula'\nclass = 'Box'\nmethod = 'f'\noperators = ['/', '%']\nvalid = [0, 8]",
        &[
            (
                &method(
                    "boolean[] seen = new boolean[10]; int value = grid[n / 3][n % 3];
                seen[value] = true; return list(seen);",
                ),
                "passed",
            ),
            (
                &method("int[] counts = new int[10]; counts[grid[n / 3][n % 3]]++; return counts;"),
                "passed",
            ),
            (
                &format!("class Box {{ {fields} int f(int n) {{ return n / 3 + n % 3; }} }}"),
                "passed",
            ),
            (
                &method("int[] a = new int[1], b = a; b[0] = n / 3 + n % 3; return a;"),
                &lost,
            ),
            (
                &method("var s = new StringBuilder(); s.insert(0, n / 3 + n % 3); return s;"),
                &lost,
            ),
            (
                &method(&format!("{loops} g(); return n / 3 + n % 3;")),
                &too_long,
            ),
        ],
    );
}
