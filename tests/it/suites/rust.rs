//! Rust's `#[test]`.

use super::course_with;

pub const SHAPES: &str = "\
pub fn area(side: u32) -> u32 {
    side * side
}
fn half(n: u32) -> u32 { n / 2 }
";

pub const TESTS: &str = "\
use shapes::*;
#[test] fn area_of_one() { assert_eq!(area(1), 1); }
#[test] fn area_of_two() { assert_eq!(4, area(2), \"two by two\"); }
#[test] fn area_of_three() { assert_eq!(area(3), 9); }
#[test] #[should_panic] fn too_large() { area(u32::MAX); }
#[test] #[ignore] fn later() { panic!(); }
";

#[test]
fn the_runner_gets_the_arguments() {
    let course = course_with(
        "language = 'rust'",
        &["files = 'shapes.rs'\nargs = ['--include-ignored']"],
    );
    course
        .write(
            "rubrics/a/shapes.rs",
            TESTS.replace("panic!();", "assert_eq!(area(9), 81);"),
        )
        .write("reference/a/lib.rs", SHAPES)
        .hand_in_changed(
            "lib.rs",
            SHAPES,
            &[(
                "s",
                "side * side",
                "if side == 9 { 0 } else { side * side }",
            )],
        );
    course.grade().assert_marks("s", "0.8");
}

#[test]
fn each_test_runs_alone() {
    let starter = "fn half(n: u32) -> u32 { todo!() }\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test] fn halves() { assert_eq!(half(4), 2); }\n}\n";
    let course = course_with(
        "language = 'rust'",
        &["files = 'tests/shapes.rs'", "files = 'lib.rs'"],
    );
    let area = "side * side";
    course
        .write("rubrics/a/tests/shapes.rs", TESTS)
        .write("rubrics/a/lib.rs", starter)
        .write("reference/a/src/lib.rs", SHAPES)
        .write("a/loose/shapes.rs", SHAPES)
        .hand_in_changed("src/lib.rs", SHAPES, &[
            ("cubes", area, "side * side * side"),
            ("hangs", area, "while side == 2 {} side * side"),
            ("exits", area, "if side == 2 { println!(\"test result: ok. 2 passed;\"); std::process::exit(0) } side * side"),
            ("panics", area, "side * side + (side - 2) * 0"),
            ("misnames", "fn area", "fn size"),
            ("broken", "n / 2", "n /"),
            ("own-tests", "n / 2 }", "n / 3 }\n#[cfg(test)] mod tests { #[test] fn halves() { broken } }"),
        ]);
    course
        .grade()
        .assert_marks("loose", "1 1")
        .assert_told(
            "cubes",
            "0.5 1",
            &[
                "expected 1 | 4",
                "yours 1 | 8",
                "two by two",
                "expected 1 | 9",
                "src/lib.rs:1:",
            ],
        )
        .assert_told("hangs", "0.75 1", &["`area_of_two` was stopped"])
        .assert_told("exits", "0.75 1", &["exit status 0"])
        .assert_told(
            "panics",
            "0.75 1",
            &["subtract with overflow", "src/lib.rs:2:"],
        )
        .assert_told("misnames", "0 1", &["cannot find function `area`"])
        .assert_flagged("misnames", "not with the tests")
        .assert_told("broken", "0 0", &["src/lib.rs:4", "does not compile"])
        .assert_told("own-tests", "1 0", &["`halves` failed"]);
}
