//! These tests grade C and C++, with their flags, Makefiles and memory checks.

use crate::common::{ADDS, CommandResult, Course, assert_says};

/// Returns a C program whose `body`, on line 5, comes after reading `a` and `b` and before printing
/// their sum.
fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n\
         int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{body}\nprintf(\"%d\\n\", a + b); return 0; }}"
    )
}

/// Does the same for C++.
fn cpp_program(body: &str) -> String {
    format!(
        "#include <iostream>\n#include <vector>\nint main() {{\nint a, b; std::cin >> a >> b;\n{body}\nstd::cout << a + b; }}"
    )
}

#[test]
fn errors_are_the_students_however_they_are_worded() {
    let course = Course::with_checks("language = 'c'", &[ADDS]);
    course.hand_in(&[
        ("typo", &[("src/a.c", &c_program("/* é */ a = c;"))]),
        (
            "own-header",
            &[("a.c", &c_program("#include \"absent.h\""))],
        ),
        (
            "sounds-like-ours",
            &[("a.c", &c_program("#error No space left on device"))],
        ),
        ("never-defined", &[("a.c", &c_program("twice(a);"))]),
        (
            "broken-helper",
            &[
                ("a.c", &c_program("twice(a);")),
                ("lib/b.c", "int twice(int n) {\nreturn n * ; }"),
            ],
        ),
        (
            "for-visual-studio",
            &[("a.c", &c_program("scanf_s(\"%d\", &a);"))],
        ),
        (
            "own-macro",
            &[
                ("a.c", &c_program("a += ZERO;")),
                ("Makefile", "CFLAGS = -DZERO=0"),
            ],
        ),
        ("for-windows", &[("a.c", &c_program("#include <conio.h>"))]),
        (
            "asserts",
            &[("a.c", &c_program("#include <assert.h>\nassert(a > b);"))],
        ),
    ]);
    course
        .grade()
        .assert_told("typo", "0", &["src/a.c:5:", "undeclared"])
        .assert_told("own-header", "0", &["a.c:5:", "absent.h"])
        .assert_unflagged("own-header")
        .assert_flagged("for-visual-studio", "`scanf_s`")
        .assert_flagged("own-macro", "Makefile sets")
        .assert_told("sounds-like-ours", "0", &["does not compile"])
        .assert_told(
            "never-defined",
            "0",
            &["a.c:5:", "undefined reference to `twice'"],
        )
        .assert_told("broken-helper", "0", &["lib/b.c:2:"])
        .assert_flagged("for-windows", "<conio.h>, which this machine does not have")
        .assert_told("asserts", "0", &["a failed assertion (a > b)", "a.c:6:"]);
}

#[test]
fn names_that_an_lms_or_another_system_changed_are_forgiven() {
    let main = c_program("#include \"..\\Include\\Zero.h\"\na += zero();");
    let course = Course::with_checks("language = 'c'", &[ADDS]);
    course.hand_in(&[(
        "s",
        &[
            ("main-1.c", &main),
            ("zero.h", "#error old"),
            ("zero-1.h", "int zero(void);"),
            ("zero (2).c.txt", "int zero(void) { return 0; }"),
        ],
    )]);
    course
        .grade()
        .assert_told("s", "1", &["Graded zero-1.h and not zero.h"]);
}

#[test]
fn flags_reach_the_compiler_and_a_bad_one_is_nobodys_zero() {
    let course = Course::with_checks("language = 'c'\nflags = ['-Wall', '-Werror']", &[ADDS]);
    course.hand_in(&[
        ("clean", &[("a.c", &c_program(""))]),
        ("warns", &[("a.c", &c_program("int unused;"))]),
    ]);
    course.grade().assert_marks("clean", "1").assert_told(
        "warns",
        "0",
        &["unused variable", "a.c:5:"],
    );

    for bad_flag in ["-fno-such-option", "-lno-such-library"] {
        let course =
            Course::with_checks(&format!("language = 'c'\nflags = ['{bad_flag}']"), &[ADDS]);
        course.hand_in(&[("s", &[("a.c", &c_program(""))])]);
        assert_says(
            &course.run("run a").assert_status(3).stderr,
            &["outside the source"],
        );
    }
}

#[test]
fn a_supplied_header_is_found_in_angle_brackets() {
    let own_build = "toolchain.build = ['cc', '-I.', '-o', '{out}/program.exe', '{sources}']";
    for toolchain in ["", own_build] {
        let course = Course::with_checks(
            &format!("language = 'c'\nsupplied = ['search.h']\n{toolchain}"),
            &[ADDS],
        );
        course.write("rubrics/a/search.h", "#define ZERO 0");
        course.hand_in(&[(
            "s",
            &[("hw/src/a.c", &c_program("#include <search.h>\na += ZERO;"))],
        )]);
        course.grade().assert_marks("s", "1");
    }
}

#[test]
#[ignore = "needs make"]
fn make_builds_where_the_rubric_asks() {
    let top = "language = 'c'\ntoolchain = { build = ['make'], run = ['{out}/app'] }";
    let right = c_program("");
    let course = Course::with_checks(top, &[ADDS]);
    course.hand_in(&[
        (
            "right",
            &[
                ("hw/Makefile", "app: src/part-1.o\n\tcc -o app $^"),
                ("hw/src/part-1.c", &right),
            ],
        ),
        (
            "stale-program",
            &[
                ("Makefile", "app:\n\tcc -o app a.c"),
                ("a.c", "int main(void) {}"),
                ("app", "\x7fELF"),
            ],
        ),
        (
            "script-for-program",
            &[
                ("Makefile", "app:\n\tcc -o app a.c"),
                ("a.c", "int main(void) { broken }"),
                ("app", "#!/bin/sh\nread a b; echo $((a + b))"),
            ],
        ),
        (
            "needs-empty-folder",
            &[
                (
                    "Makefile",
                    "app:\n\tcc -c -o obj/a.o a.c && cc -o app obj/a.o",
                ),
                ("a.c", &right),
                ("obj/.gitkeep", ""),
            ],
        ),
        (
            "typo-in-source",
            &[
                ("Makefile", "app:\n\tcc -o app src/a.c"),
                ("src/a.c", &c_program("a = c;")),
            ],
        ),
        (
            "typo-in-makefile",
            &[("Makefile", "app:\n\tcc -o app mian.c"), ("main.c", &right)],
        ),
        (
            "other-name",
            &[("Makefile", "sum:\n\tcc -o sum a.c"), ("a.c", &right)],
        ),
        ("no-makefile", &[("a.c", &right)]),
    ]);
    course
        .grade()
        .assert_marks("right", "1")
        .assert_marks("needs-empty-folder", "1")
        .assert_told("stale-program", "0", &["is empty"])
        .assert_told("script-for-program", "0", &["does not compile"])
        .assert_told("typo-in-source", "0", &["src/a.c:5:"])
        .assert_told("typo-in-makefile", "0", &["mian.c"])
        .assert_told("other-name", "0", &["a program called app"])
        .assert_flagged("other-name", "no program called app")
        .assert_told("no-makefile", "0", &["no makefile found"]);

    let course = Course::with_checks(&format!("{top}\nsupplied = ['Makefile']"), &[ADDS]);
    course
        .write("rubrics/a/Makefile", "app: main.c\n\tcc -o app main.c")
        .hand_in(&[
            ("in-src", &[("src/main.c", &right)]),
            (
                "own-copy",
                &[("hw/main-1.c", &right), ("hw/GNUmakefile", "broken")],
            ),
        ]);
    course
        .grade()
        .assert_marks("in-src", "1")
        .assert_marks("own-copy", "1");
}

#[test]
#[ignore = "needs valgrind"]
fn memcheck_fails_only_its_own_check_and_names_the_line() {
    let course = Course::with_checks(
        "language = 'c'",
        &[ADDS, &format!("{ADDS}\nmemcheck = true")],
    );
    let programs = [
        ("clean", "free(malloc(4));", ""),
        (
            "leaks",
            "char *p = malloc(4); p = NULL;",
            "leaked the memory that this line allocates",
        ),
        (
            "overruns",
            "char *p = malloc(4); p[4] = 0; free(p);",
            "wrote to memory outside what it had allocated",
        ),
        (
            "uses-freed",
            "int *p = malloc(4); free(p); volatile int n = *p;",
            "read memory that it had already freed",
        ),
        (
            "past-local-array",
            "int list[2] = {0}; volatile int n = list[a + 1];",
            "used an index outside its array",
        ),
    ];
    for (student, body, _) in programs {
        course.hand_in(&[(student, &[("my work/a.c", &c_program(body))])]);
    }
    let graded = course.grade();
    graded.assert_marks("clean", "1 1");
    for (student, _, phrase) in &programs[1..] {
        graded.assert_told(student, "1 0", &[phrase, "my work/a.c:5:"]);
    }
}

#[test]
#[cfg(unix)]
fn a_machine_without_the_memory_checker_leaves_only_that_check_ungraded() {
    let course = Course::with_checks(
        "language = 'c'",
        &[ADDS, "kind = 'run'\nmemcheck = true\ncases = ['1 1']"],
    );
    course
        .write("reference/a/a.c", c_program(""))
        .hand_in(&[("s", &[("a.c", &c_program(""))])]);
    // This PATH has only the compiler and what it runs.
    course.write("bin/.keep", "");
    for tool in ["cc", "as", "ld"] {
        let real = which::which(tool).unwrap().canonicalize().unwrap();
        std::os::unix::fs::symlink(real, course.path(&format!("bin/{tool}"))).unwrap();
    }
    let run = |arguments: &str| {
        CommandResult::of(course.command(arguments).env("PATH", course.path("bin")))
    };
    let result = run("run a --format json").assert_status(3);
    assert_eq!(result.marks("s"), "1 null");
    assert_says(&result.stdout, &["`memcheck` needs `valgrind`"]);
    assert_says(
        &run("verify a").assert_status(3).stderr,
        &["`memcheck` needs `valgrind`"],
    );
}

#[test]
#[ignore = "needs a C++ compiler and valgrind"]
fn cpp_has_located_errors_constructs_and_memcheck() {
    let course = Course::with_checks(
        "language = 'cpp'",
        &[
            ADDS,
            "kind = 'forbid'\nconstructs = ['std::sort()', 'std::vector']",
            "kind = 'run'\nmemcheck = true\ncases = [{ input = '1 1', expect = '2' }]",
        ],
    );
    course.hand_in(&[
        (
            "right",
            &[(
                "a.cpp",
                &cpp_program("uint8_t zero = std::count(&a, &a, 1); a += zero;"),
            )],
        ),
        ("typo", &[("a.cpp", &cpp_program("std::cuot << a;"))]),
        (
            "misuses-template",
            &[(
                "a.cpp",
                &cpp_program("struct P {}; P p[2]; std::sort(p, p + 2);"),
            )],
        ),
        (
            "throws",
            &[("a.cpp", &cpp_program("std::vector<int>().at(1);"))],
        ),
        (
            "wrong-delete",
            &[("a.cpp", &cpp_program("delete new int[2];"))],
        ),
    ]);
    course
        .grade()
        .assert_marks("right", "1 1 1")
        .assert_told("typo", "0 1 0", &["a.cpp:5:", "cuot"])
        .assert_told(
            "misuses-template",
            "0 0 0",
            &["a.cpp:5:", "operator<", "`sort()`"],
        )
        .assert_told("throws", "0 0 0", &["std::out_of_range", "`vector`"])
        .assert_told(
            "wrong-delete",
            "1 1 0",
            &["does not match how it was allocated", "a.cpp:5:"],
        );
}

/// `TEST_GCC_14` is the folder that gcc 14 is installed in.
#[test]
#[ignore = "needs gcc 14"]
fn marks_are_the_same_with_gcc_14() {
    let prefix = std::env::var("TEST_GCC_14").expect("TEST_GCC_14 is set");
    let path = format!("{prefix}/bin:{}", std::env::var("PATH").unwrap());
    let c = [
        (
            "1",
            c_program("a = twice(a) / 2;") + " twice(n) { return 2 * n; }",
        ),
        ("1", c_program("int *p = 0; char *q = p; long n = q;")),
        ("0", c_program("a = c;")),
    ];
    let cpp = [
        ("1", cpp_program("uint8_t zero = 0; a += zero;")),
        ("1", cpp_program("a += std::count(&a, &a, 1);")),
        ("0", cpp_program("a = c;")),
    ];
    for (language, programs) in [("c", c), ("cpp", cpp)] {
        let top = format!("language = '{language}'\ntoolchain.readable = '{prefix}'");
        let course = Course::with_checks(&top, &[ADDS]);
        for (index, (_, source)) in programs.iter().enumerate() {
            course.write(&format!("a/{index}/a.{language}"), source);
        }
        let usual = course.run("run a --format json").assert_status(0);
        let newer = CommandResult::of(course.command("run a --format json").env("PATH", &path))
            .assert_status(0);
        assert_says(
            &course.read("results/feedback/a/2.txt"),
            &[") 14.", &format!("a.{language}:5:")],
        );
        for (index, (mark, source)) in programs.iter().enumerate() {
            let student = index.to_string();
            assert_eq!(
                [usual.marks(&student), newer.marks(&student)],
                [*mark; 2],
                "{source}"
            );
        }
    }
}

#[test]
fn a_header_that_only_sounds_like_a_test_framework_hides_nothing() {
    let course = Course::with_checks("language = 'c'", &["kind = 'forbid'\nconstructs = 'goto'"]);
    let source =
        "#include \"community.h\"\n#include \"unity.h\"\nint main(void) { end: goto end; }";
    course.hand_in(&[("s", &[("main.c", source), ("community.h", "int n;")])]);
    course.grade().assert_told("s", "0", &["`goto`"]);
}
