//! Ordinary submissions that break graders.

use crate::common::{Course, Ran, assert_says, files_under, java, printing, zip_of};

fn rubric(checks: &[&str]) -> String {
    let criterion = |(index, check): (usize, &&str)| {
        format!("[[criterion]]\nid = 'c{index}'\npoints = 1\n[[criterion.check]]\n{check}\n")
    };
    format!(
        "version = 1\nlanguage = 'java'\nlimits.cpu = '1s'\n{}",
        checks.iter().enumerate().map(criterion).collect::<String>()
    )
}

/// Grades one file by both paths, which must agree, and returns its marks and feedback.
fn graded(rubric: &str, source: &str) -> (String, String) {
    let course = Course::empty();
    course
        .write("rubrics/a.toml", rubric)
        .write("a/s/Main.java", source);
    let plain = course
        .run("run a --format json --no-cache --process-per-case")
        .exits(0)
        .marks("s");
    let marks = course
        .run("run a --format json --no-cache")
        .exits(0)
        .marks("s");
    assert_eq!(marks, plain);
    (marks, course.read("results/feedback/a/s.txt"))
}

/// A reference with edits, as the student `s`.
fn edited(assignment: &str, file: &str, edits: &[(&str, &str)]) -> (Course, Ran) {
    let course = Course::shipped();
    course.copy(
        &format!("reference/{assignment}"),
        &format!("{assignment}/s"),
    );
    for (old, new) in edits {
        course.edit(&format!("{assignment}/s/{file}"), old, new);
    }
    let ran = course
        .run(&format!("run {assignment} --format json"))
        .exits(0);
    (course, ran)
}

const TWO_LINES: &str = r#"kind = 'run'
cases = [{ input = "1\n2\n", expect = "3" }, { input = "4\n5\n9\n", expect = "9" }, { input = "6\n1\n", expect = "7" }]"#;

#[test]
fn two_scanners_each_read_a_line_and_unread_input_reaches_no_other_case() {
    let source = java(
        "System.out.println(new Scanner(System.in).nextInt() + new Scanner(System.in).nextInt());",
    );
    assert_eq!(graded(&rubric(&[TWO_LINES]), &source).0, "1");
}

#[test]
fn exiting_after_the_answer_passes_every_case() {
    assert_eq!(
        graded(&rubric(&[TWO_LINES]), &printing("a + b); System.exit(0")).0,
        "1"
    );
}

#[test]
fn the_console_is_a_keyboard_too() {
    let source = java(
        "System.out.println(Integer.parseInt(System.console().readLine()) + Integer.parseInt(System.console().readLine()));",
    );
    assert_eq!(graded(&rubric(&[TWO_LINES]), &source).0, "1");
}

#[test]
fn a_method_that_halts_exits_or_hangs_fails_alone() {
    let call = |name: &str| {
        format!(
            "kind = 'call'\ncases = [{{ call = 'Main.{name}()', expect = 1 }}, {{ call = 'Main.{name}()', expect = 1 }}]"
        )
    };
    for (bad, said) in [
        ("Runtime.getRuntime().halt(1);", "ended the whole program"),
        ("System.exit(0);", "ended the whole program"),
        ("while (true) {}", "1 not tried"),
    ] {
        let source = format!(
            "class Main {{ static int bad() {{ if (true) {{ {bad} }} return 1; }} private static int good() {{ return 1; }} }}"
        );
        let (marks, feedback) = graded(
            &rubric(&[
                &call("good"),
                &call("bad"),
                &call("good").replace("good()", "good( )"),
            ]),
            &source,
        );
        assert_eq!(marks, "1 0 1");
        assert_says(&feedback, &["Score: 2 / 3", said]);
    }
}

#[test]
fn static_state_starts_afresh() {
    let source = "public class Main { static int n; static public void main(String... a) { char c = '{'; System.out.println(++n); } }";
    let check =
        "kind = 'run'\ncases = [{ input = 'a', expect = '1' }, { input = 'b', expect = '1' }]";
    assert_eq!(
        graded(&rubric(&[check]), &format!("package hw.one;\n{source}")).0,
        "1"
    );
}

#[test]
fn a_megabyte_of_unread_input_is_no_error() {
    let check = format!(
        "kind = 'run'\ncases = [{{ input = '{}', expect = '' }}, {{ input = 'a', expect = '' }}]",
        "x".repeat(1 << 20)
    );
    assert_eq!(graded(&rubric(&[&check]), &java("")).0, "1");
}

#[test]
fn a_flood_of_output_is_stopped_and_its_start_shown() {
    let (marks, feedback) = graded(
        &rubric(&[TWO_LINES]).replace("cpu = '1s'", "output = '64KB'"),
        &java("System.out.println(\"first\"); while (true) System.out.println();"),
    );
    assert_eq!(marks, "0");
    assert_says(&feedback, &["printing more than 64 KB", "| first"]);
}

#[test]
fn building_has_a_limit_of_its_own() {
    let methods: String = (0..3000)
        .map(|index| {
            format!("static List<String> m{index}() {{ return List.of(\"\" + {index}); }}\n")
        })
        .collect();
    let source = format!("{}class Unused {{ {methods} }}", printing("a + b"));
    assert_eq!(
        graded(&rubric(&[TWO_LINES]).replace("'1s'", "'500ms'"), &source).0,
        "1"
    );
}

#[test]
fn without_a_jdk_nobody_gets_a_zero_and_results_survive() {
    let course = Course::of_sums();
    course
        .write("sum/s/Main.java", printing("a + b"))
        .run("run sum")
        .exits(0);
    let before = files_under(&course.path("results"));
    course
        .write("broken/release", "JAVA_VERSION=\"21\"")
        .write("broken/bin/java", "")
        .write("broken/bin/javac", "");
    for (home, said) in [
        ("absent", "Install one with"),
        ("broken", "could not prepare the Java host"),
    ] {
        let ran = Ran::of(
            course
                .command("run sum --format json")
                .env("GRADER_JAVA_HOME", course.path(home))
                .env("GRADER_CACHE_DIR", course.path("cache")),
        )
        .exits(3);
        assert!(ran.student("s")["score"].is_null());
        assert_says(&ran.stderr, &[said]);
        assert_eq!(files_under(&course.path("results")), before);
    }
}

#[test]
fn the_driver_is_chosen_over_a_scratch_main() {
    let course = Course::of_sums();
    course
        .write(
            "sum/s/Aaa.java",
            java("System.out.println(1);").replace("Main", "Aaa"),
        )
        .write("sum/s/Main.java", printing("a + b"));
    assert_eq!(course.run("run sum --format json").marks("s"), "10");
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["Ran the main in Main, not the one in Aaa."],
    );
}

#[test]
fn how_the_work_was_saved_costs_nothing_and_it_is_not_touched() {
    let (course, source) = (
        Course::of_sums(),
        format!("// José\n{}", printing("a + b + \"é\".length() - 1")),
    );
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    course
        .write("sum/mark/Main.java", format!("\u{feff}{source}"))
        .write(
            "sum/western/Main (2).java",
            source.chars().map(|c| c as u8).collect::<Vec<u8>>(),
        )
        .write("sum/wide/Main.java.txt", utf16)
        .write("sum/crlf/src/Main-1.java", source.replace('\n', "\r\n"))
        .write(
            "sum/zipped.zip",
            zip_of([
                ("hw/Main.java", source.as_bytes()),
                ("__MACOSX/hw/._Main.java", b"\0\x05\x16\x07"),
            ]),
        )
        .write("sum/Ann O'Neil (2)/Main.java", &source)
        .write("sum/Ann O'Neil (2)/my notes.txt", "notes")
        .write("sum/Ann O'Neil (2)/Main.class", "stale");
    let before = files_under(&course.path("sum"));
    let ran = Ran::of(course.command("run sum --format json").env("LC_ALL", "C")).exits(0);
    for student in [
        "mark",
        "western",
        "wide",
        "crlf",
        "zipped",
        "Ann O'Neil (2)",
    ] {
        assert_eq!(ran.marks(student), "10", "{student}");
    }
    assert_eq!(files_under(&course.path("sum")), before);
}

#[test]
fn an_output_file_may_end_as_it_likes_but_not_change_case() {
    let check = |written: &str| {
        format!(
            "kind = 'run'\ninput_file = 'in.txt'\noutput_file = 'out.txt'\ncases = [{{ input = \"{written}\", expect = 'true' }}]"
        )
    };
    let checks = ["true\\r\\n", "true\\n", "true", "True"].map(check);
    let (marks, feedback) = graded(
        &rubric(&checks.each_ref().map(String::as_str)),
        &java("Files.copy(Path.of(\"in.txt\"), Path.of(\"out.txt\"));"),
    );
    assert_eq!(marks, "1 1 1 0");
    assert_says(&feedback, &["Only letter case differs"]);
}

#[test]
fn printing_both_verdicts_earns_neither() {
    let both = "System.out.println(\"It's a magic square!\"); System.out.println(\"Sorry, not a magic square!\"); if (false)";
    let (_, ran) = edited(
        "magic-square",
        "MagicSquareDriver.java",
        &[
            ("if (square.isMagic())", both),
            ("} else {", "} else if (false) {"),
        ],
    );
    assert_eq!(ran.marks("s"), "10 20 20 16 10 4 10 0");
}

#[test]
fn a_reworded_prompt_costs_only_the_wording() {
    let (_, ran) = edited(
        "magic-square",
        "Square.java",
        &[("Enter num for", "Enter num (1-9) for")],
    );
    assert_eq!(ran.marks("s"), "10 20 15 16 10 4 10 10");
}

#[test]
fn the_same_diagonal_summed_twice_is_caught() {
    let (course, ran) = edited(
        "magic-square",
        "Square.java",
        &[("square[i][n - 1 - i]", "square[i][i]")],
    );
    assert_eq!(ran.marks("s"), "10 20 20 12 10 4 5 10");
    assert_says(
        &course.read("results/feedback/magic-square/s.txt"),
        &[
            "sumNE_SW_Diag() returned",
            "isMagic() returned true, expected false",
        ],
    );
}

#[test]
fn objects_are_set_up_through_the_constructor() {
    let (_, ran) = edited(
        "sudoku",
        "Sudoku.java",
        &[(
            "public void printGrid",
            "public void setValue(int r, int c, int v) { throw new Error(); } public void printGrid",
        )],
    );
    assert_eq!(ran.student("s")["score"], 21);
}

#[test]
fn strange_output_is_shown_escaped_everywhere() {
    let course = Course::of_sums();
    course.write("sum/s/Main.java", java("System.out.write(255); System.out.write(0); System.out.println(\"\\033[2J<script>alert(1)</script>\");"));
    assert_eq!(course.run("run sum --format json").marks("s"), "0");
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["\\xFF\\x00\\x1B[2J<script>"],
    );
    for page in ["results/feedback/sum/s.html", "results/staff/sum/s.html"] {
        assert!(
            course.read(page).contains("&lt;script&gt;")
                && !course.read(page).contains("<script")
                && !course.read(page).contains('\x1b')
        );
    }
}

#[test]
fn only_real_constructs_are_forbidden() {
    let forbid = rubric(&["kind = 'forbid'\nconstructs = ['for', 'while', 'do', 'if']"]);
    let words = "// for Q2, if close\nString format = \"do while\";";
    assert_eq!(graded(&forbid, &java(words)).0, "1");
    assert_says(
        &graded(&forbid, &java(&format!("{words}\nif (true) return;"))).1,
        &["Score: 0", "Main.java:6: if (true)"],
    );
}

#[test]
fn an_empty_file_earns_nothing_for_style() {
    let (marks, feedback) = graded(&rubric(&["kind = 'indentation'"]), "\n");
    assert_eq!(marks, "0");
    assert_says(&feedback, &["Ignored Main.java, which is empty."]);
}

#[test]
fn marks_are_exact() {
    let check = |expect: &str| {
        format!("[[criterion.check]]\nkind = 'run'\ncases = [{{ expect = '{expect}' }}]\n")
    };
    let thirds = format!(
        "version = 1\nlanguage = 'java'\n[[criterion]]\nid = 'a'\npoints = 10\n{}",
        check("").repeat(3)
    );
    let nearly = format!(
        "{thirds}[[criterion]]\nid = 'b'\npoints = 89.6\n{}[[criterion]]\nid = 'c'\npoints = 0.4\n{}",
        check(""),
        check("x")
    );
    let (marks, feedback) = graded(&nearly, &java(""));
    assert_eq!(marks, "10 89.6 0");
    assert_says(&feedback, &["Score: 99.6 / 100"]);
}

#[test]
fn a_difference_in_white_space_is_visible_and_named() {
    let (_, feedback) = graded(
        &rubric(&["kind = 'run'\ncases = [{ expect = 'a b' }]"]),
        &java("System.out.println(\"a\\tb\");"),
    );
    assert_says(&feedback, &["a·b", "a→b", "tabs and spaces are mixed up"]);
}

#[test]
fn feedback_points_at_the_students_own_line() {
    let (_, crashed) = graded(
        &rubric(&[TWO_LINES]),
        &java("int[] none = {};\nnone[1] = 0;"),
    );
    assert_says(
        &crashed,
        &[
            "ArrayIndexOutOfBoundsException",
            "Main.java:5: none[1] = 0;",
        ],
    );
    assert!(!crashed.contains("grader.Host") && !crashed.contains("reflect"));
    let (marks, broken) = graded(&rubric(&[TWO_LINES, TWO_LINES]), &java("int a = 1"));
    assert_eq!(
        (marks.as_str(), broken.matches("';' expected").count()),
        ("0 0", 1)
    );
}
