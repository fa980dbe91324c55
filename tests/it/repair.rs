//! Code that does not compile is mended, or its sound methods are tested.

mod credit;
mod slips;

use serde_json::json;

use crate::common::{Course, assert_says, says};

const SUMS: &str = "\
public class Sums {
    static int twice(int n) {
        int doubled = 2 * n;
        return doubled;
    }

    static int half(int n) {
        return n / 2;
    }
}
";

const COMPILES: &str = "kind = 'compiles'";
const TWICE: &str = "kind = 'call'\ncases = [{ call = 'Sums.twice(2)', expect = 4 }]";
const HALF: &str = "kind = 'call'\ncases = [{ call = 'Sums.half(8)', expect = 4 }]";

/// Returns a course whose rubric has `more` at its top, and a point each for compiling, `twice` and `half`.
fn sums_course(more: &str) -> Course {
    Course::with_checks(
        &format!("language = 'java'\n{more}"),
        &[COMPILES, TWICE, HALF],
    )
}

#[test]
fn a_repair_is_shown_and_changes_no_mark() {
    let course = Course::with_sample_rubrics();
    course.copy(
        "submissions/magic-square/missing-semicolon",
        "magic-square/s",
    );
    let student = course
        .run("run magic-square --format json")
        .assert_status(0)
        .student("s");
    assert_eq!([&student["score"], &student["repair"]["score"]], [30, 100]);
    let edit = json!({
        "file": "Square.java", "line": 22, "description": "Add `;` at the end.", "source": "int amount = 0;"
    });
    assert_eq!(student["repair"]["edits"], json!([edit]));

    let outlook = "With that, it compiles and would score 100.";
    for shown in course.magic_square_feedback() {
        assert_says(
            &shown,
            &[
                "Fix next: the code does not compile",
                "Line 22: add",
                outlook,
            ],
        );
        assert_eq!(shown.matches("Not tested").count(), 1);
    }
    for staff_file in ["results/grades.csv", "results/report.html"] {
        assert_says(
            &course.read(staff_file),
            &["does not compile, 100 if mended"],
        );
    }
}

#[test]
fn feedback_on_the_mended_code_has_the_students_own_line_numbers() {
    let course = sums_course("");
    let source = SUMS
        .replace("int doubled", "List<Integer> unused; int doubled")
        .replace("n / 2", "n / 0");
    course.write("a/s/Sums.java", source);
    let phrases = [
        "import java.util.List;",
        "would score 2",
        "The mended code",
        "Sums.java:8: return n / 0;",
    ];
    course.grade().assert_told("s", "0 0 0", &phrases);
}

#[test]
fn the_sound_methods_of_a_broken_file_are_tested() {
    let forbids_division = "kind = 'forbid'\nconstructs = ['/']";
    let needing = format!(
        "{TWICE}\n[[criterion]]\nid = 'after'\npoints = 1\nneeds = 'c0'\n[[criterion.check]]\n{TWICE}"
    );
    let course = Course::with_checks(
        "language = 'java'",
        &[COMPILES, HALF, forbids_division, &needing],
    );
    course.hand_in_changed(
        "Sums.java",
        SUMS,
        &[("s", "return n / 2;", "String text = n / 2; return;")],
    );
    let class = course.grade();
    class.assert_told(
        "s",
        "0 0 0 0 0",
        &[
            "`half` has an error, and was set aside.",
            "needs `half`, which has an error",
        ],
    );
    let student = class.result.student("s");
    assert!(student["repair"].is_null());
    let criteria = student["salvage"]["criteria"].as_array().unwrap();
    let scores = Vec::from_iter(criteria.iter().map(|criterion| &criterion["score"]));
    assert_eq!(scores, [0, 0, 0, 1, 1]);
    assert!(!class.feedback("s").contains("grader-"));
    assert!(!says(&class.feedback("s"), "set aside for its errors"));
}

#[test]
fn hidden_cases_have_no_say_in_which_repair_is_shown() {
    let source = "class A { static int f(int a, int b) { return 2 * (a + b * 3; } }";
    let edit_with = |hidden: bool, expected: u32| {
        let check = format!(
            "kind = 'call'\ncases = [{{ call = 'A.f(1, 1)', expect = {expected}, hidden = {hidden} }}]"
        );
        let course = Course::with_checks("language = 'java'", &[&check]);
        course.write("a/s/A.java", source);
        course.grade().result.student("s")["repair"]["edits"].clone()
    };
    assert_ne!(edit_with(false, 8), edit_with(false, 12));
    assert_eq!(edit_with(true, 8), edit_with(true, 12));
}

#[test]
fn advice_on_what_cannot_be_mended_is_only_what_has_been_shown() {
    let course = sums_course("");
    course.hand_in_changed(
        "Sums.java",
        SUMS,
        &[
            (
                "two-faults",
                "int doubled = 2 * n;",
                "int doubled = 2 * n\n        doubled = \"text\";",
            ),
            (
                "no-semicolon-helps",
                "return n / 2;",
                "return n divided by 2;",
            ),
            ("other-variable", "return doubled;", "return m;"),
            ("no-label", "return doubled;", "doubled; return doubled;"),
            ("text-for-number", "return doubled;", "return \"n\";"),
            (
                "no-such-method",
                "return doubled;",
                "return Sums.getDoubled();",
            ),
        ],
    );
    let class = course.grade();
    class
        .assert_told("two-faults", "0 0 0", &["Line 3: add `;` at the end."])
        .assert_told("other-variable", "0 0 0", &["No `m` is declared where"])
        .assert_told(
            "no-such-method",
            "0 0 0",
            &["`Sums` has no method `getDoubled()`."],
        );
    assert!(!says(&class.feedback("no-semicolon-helps"), "add `;`"));
    assert!(
        class
            .result
            .submissions()
            .iter()
            .all(|student| student["repair"].is_null())
    );
}

#[test]
fn code_that_does_not_fit_the_courses_file_is_told_what_that_needs() {
    let course = Course::with_sample_rubrics();
    course
        .copy("reference/sudoku", "sudoku/renamed")
        .copy("reference/sudoku", "sudoku/lacking");
    let right = course.read("sudoku/renamed/Sudoku.java");
    course
        .write(
            "sudoku/renamed/Sudoku.java",
            right.replace("Sudoku", "SudokuWeek3"),
        )
        .write(
            "sudoku/lacking/Sudoku.java",
            right.replace("printGrid", "showAll"),
        );
    let table = course.run("run sudoku").assert_status(0).stdout;
    assert_says(&table, &["does not fit SudokuGame.java"]);
    let feedback = |student: &str| course.read(&format!("results/feedback/sudoku/{student}.txt"));
    assert_says(
        &feedback("renamed"),
        &["rename the class `SudokuWeek3` to `Sudoku`"],
    );
    assert_says(
        &feedback("lacking"),
        &[
            "Fix next: the code does not fit the course's SudokuGame.java",
            "needs the method `printGrid()`",
        ],
    );
}

#[test]
fn each_program_of_an_assignment_is_mended_by_itself() {
    let rubric = ["One", "Two"].map(|name| {
        format!("[[criterion]]\nid = '{name}'\nprogram = '{name}'\npoints = 1\ncheck = [{{ kind = 'compiles' }}]\n")
    });
    let course = Course::empty();
    course
        .write(
            "rubrics/a.toml",
            format!("version = 1\nlanguage = 'java'\n{}", rubric.concat()),
        )
        .write("a/s/One.java", "class One { int a = \"text\"; }")
        .write("a/s/Two.java", "class Two { int a = 1 }");
    course.grade().assert_told(
        "s",
        "0 0",
        &["more of it compiles, and it would score 1.", "One.java:1:"],
    );
}

#[test]
fn salvage_mends_what_it_can_and_earns_nothing_from_what_it_sets_aside() {
    let throws = "kind = 'call'\ncases = [{ call = 'Sums.half(1)', throws = 'Error' }]";
    let hidden = "kind = 'call'\ncases = [{ call = 'Sums.twice(1)', expect = 2 }, { call = 'Sums.half(2)', expect = 1, hidden = true }]";
    let course = Course::with_checks(
        "language = 'java'\n[repair]\nsalvage_costs = 0",
        &[TWICE, throws, hidden],
    );
    let source = SUMS.replace("2 * n;", "2 * n").replace("n / 2", "\"half\"");
    course.write("a/s/Sums.java", source);
    let phrases = [
        "Line 3: add `;`",
        "A hidden case fails, or needs a method that has an error.",
    ];
    course
        .grade()
        .assert_told("s", "1 0 0", &phrases)
        .assert_unflagged("s");
}

#[test]
fn several_missing_braces_are_put_back() {
    let course = sums_course("");
    course.hand_in_changed(
        "Sums.java",
        SUMS,
        &[
            ("last-two", "2;\n    }\n}\n", "2;\n"),
            ("apart", "    }\n", ""),
        ],
    );
    let class = course.grade();
    for student in ["last-two", "apart"] {
        class.assert_told(
            student,
            "0 0 0",
            &["With those, it compiles and would score 3."],
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn an_empty_block_does_not_swallow_the_code_after_it() {
    let course = Course::with_checks(
        "language = 'python'",
        &["kind = 'run'\ncases = [{ expect = '1', hidden = true }]"],
    );
    course
        .write("a/s/main.py", "def later():\n    # to do\n\nprint(1)\n")
        .write("a/last/main.py", "print(1)\ndef later():\n");
    for student in ["s", "last"] {
        course
            .grade()
            .assert_told(student, "0", &["put `pass` here", "would score 1."]);
    }
}

#[test]
fn edits_that_undo_each_other_are_not_shown() {
    let course = Course::with_checks("language = 'c'", &[COMPILES]);
    let source =
        "void f(int n)\n\nint main()\n{\n    f(1);\n    return 0;\n}\n\nvoid f(int n)\n{\n}\n";
    course.write("a/s/main.c", source);
    let student = course.grade().result.student("s");
    let edits = student["repair"]["edits"].as_array().unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(|edit| &edit["line"])), [1]);
}

#[test]
fn the_mended_score_says_that_it_leaves_out_a_persons_marks() {
    let course = Course::with_sum_rubric();
    course
        .append(
            "rubrics/sum.toml",
            "[[criterion]]\nid = 'essay'\npoints = 5\nmanual = true\n",
        )
        .write(
            "sum/s/Main.java",
            crate::common::program_printing("a + b").replace("a + b);", "a + b)"),
        );
    let feedback = || course.read("results/feedback/sum/s.txt");
    course.run("run sum").assert_status(0);
    assert_says(
        &feedback(),
        &["It then reads: Main.java:5:", "would score 10."],
    );
    course.run("mark s essay 5").assert_status(0);
    assert_says(&feedback(), &["would score 10, before a person's marks."]);
    assert_says(
        &course.read("results/grades.csv"),
        &["10 if mended (before your marks)"],
    );
}
