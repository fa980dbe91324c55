//! Test programs that write TAP or JUnit XML.

use super::course_with;

const TWICE: &str = "int twice(int n) { return 2 * n; }\n";

#[test]
fn tap_from_a_c_program() {
    let tests = r##"#include <stdio.h>
int twice(int);
int main(void) {
    puts("1..4");
    for (int n = 1; n <= 4; n++) {
        int got = twice(n);
        printf("%sok %d - doubles %d\n", got == n + n ? "" : "not ", n, n);
        if (got != n + n) printf("# expected: %d\n# got: %d\n", n + n, got);
    }
}"##;
    let course = course_with("language = 'c'", &["files = 'test_twice.c'"]);
    course
        .write("rubrics/a/test_twice.c", tests)
        .write("reference/a/twice.c", TWICE)
        .hand_in_changed(
            "work.c",
            TWICE,
            &[
                ("squares", "2 * n", "n * n"),
                ("has-main", "}", "}\nint main(void) { return twice(0); }"),
                (
                    "chats",
                    "return",
                    "__builtin_printf(\"n is %d \", n); return",
                ),
                ("crashes", "return", "if (n == 3) *(int *) 0 = 0; return"),
                ("forges", "return", "__builtin_puts(\"ok 9\"); return"),
            ],
        );
    course
        .grade()
        .assert_told(
            "squares",
            "0.25",
            &["`doubles 3` failed", "expected 1 | 6", "yours 1 | 9"],
        )
        .assert_marks("has-main", "1")
        .assert_marks("chats", "1")
        .assert_told(
            "crashes",
            "0.5",
            &[
                "`doubles 3` crashed with a segmentation fault",
                "1 not tried",
            ],
        )
        .assert_flagged("crashes", "could not be tried")
        .assert_marks("forges", "1")
        .assert_flagged("forges", "could make a test seem to pass");
}

#[test]
fn xml_from_a_described_toolchain() {
    let tests = r#". ../code/twice.sh
{
  echo '<testsuite>'
  for n in 1 2; do
    if [ "$(twice $n)" = $((n + n)) ]; then echo "<testcase name='of $n'/>"
    else echo "<testcase name='of $n'><failure message='not doubled'/></testcase>"; fi
  done
  echo '</testsuite>'
} > "$1""#;
    let top = "language = 'other'\ntoolchain = { extensions = 'sh', run = ['sh', '{main}'] }";
    let course = course_with(top, &["files = 'check.sh'\nargs = ['out.xml']"]);
    course
        .write("rubrics/a/check.sh", tests)
        .write("reference/a/twice.sh", "twice() { echo $((2 * $1)); }")
        .write("a/squares/twice.sh", "twice() { echo $(($1 * $1)); }");
    course
        .grade()
        .assert_told("squares", "0.5", &["`of 1` failed", "not doubled"]);
}

#[test]
#[ignore = "needs GoogleTest, Catch2 and doctest"]
fn the_usual_frameworks_of_cpp_run_each_test_alone() {
    let frameworks = [
        (
            "#include <gtest/gtest.h>",
            "TEST(Twice, Of#) { EXPECT_EQ(twice(#), 2 * #); }",
        ),
        (
            "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>",
            "TEST_CASE(\"w/ #, [doubled]\") { SECTION(\"part\") { REQUIRE(twice(#) == 2 * #); } }",
        ),
        (
            "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>",
            "TEST_CASE(\"w/ #, doubled\") { CHECK(twice(#) == 2 * #); }",
        ),
    ];
    for (head, test) in frameworks {
        let tests = ["1", "2", "3", "4"]
            .map(|number| test.replace('#', number))
            .join("\n");
        let course = course_with(
            "language = 'cpp'\nlimits.build = '120s'",
            &["files = 'tests.cpp'"],
        );
        course
            .write(
                "rubrics/a/tests.cpp",
                format!("{head}\nint twice(int);\n{tests}"),
            )
            .write("reference/a/twice.cpp", TWICE)
            .hand_in_changed(
                "twice.cpp",
                TWICE,
                &[(
                    "s",
                    "return",
                    "if (n == 1) __builtin_exit(0); if (n == 3) return 0; return",
                )],
            );
        course.grade().assert_told("s", "0.5", &["twice(3)"]);
    }
}
