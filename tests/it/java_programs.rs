//! Ordinary Java programs do things that break graders, such as exiting early or keeping static
//! state. These tests check that each is graded fairly.

use crate::common::{
    ADD_TWO_LINES, CommandResult, Course, assert_says, files_under, grade_both_ways, java_main,
    program_printing, rubric_of_checks,
};

#[test]
fn two_scanners_each_read_a_line_and_unread_input_reaches_no_other_case() {
    let source = java_main(
        "System.out.println(new Scanner(System.in).nextInt() + new Scanner(System.in).nextInt());",
    );
    let graded = grade_both_ways(&rubric_of_checks(&[ADD_TWO_LINES]), &source);
    assert_eq!(graded.marks, "1");
}

#[test]
fn exiting_after_the_answer_passes_every_case() {
    let graded = grade_both_ways(
        &rubric_of_checks(&[ADD_TWO_LINES]),
        &program_printing("a + b); System.exit(0"),
    );
    assert_eq!(graded.marks, "1");
}

#[test]
fn the_console_is_a_keyboard_too() {
    let source = java_main(
        "System.out.println(Integer.parseInt(System.console().readLine()) + Integer.parseInt(System.console().readLine()));",
    );
    let graded = grade_both_ways(&rubric_of_checks(&[ADD_TWO_LINES]), &source);
    assert_eq!(graded.marks, "1");
}

#[test]
fn a_method_that_halts_exits_or_hangs_fails_alone() {
    let call = |name: &str| {
        format!(
            "kind = 'call'\ncases = [{{ call = 'Main.{name}()', expect = 1 }}, {{ call = 'Main.{name}()', expect = 1 }}]"
        )
    };
    for (bad, message) in [
        ("Runtime.getRuntime().halt(1);", "ended the whole program"),
        ("System.exit(0);", "ended the whole program"),
        ("while (true) {}", "1 not tried"),
    ] {
        let source = format!(
            "class Main {{ static int bad() {{ if (true) {{ {bad} }} return 1; }} private static int good() {{ return 1; }} }}"
        );
        // The space makes the third check differ from the first, so that its cases are run afresh.
        let good_again = call("good").replace("good()", "good( )");
        let graded = grade_both_ways(
            &rubric_of_checks(&[&call("good"), &call("bad"), &good_again]),
            &source,
        );
        assert_eq!(graded.marks, "1 0 1");
        assert_says(&graded.feedback, &["Score: 2 / 3", message]);
    }
}

#[test]
fn static_state_starts_afresh() {
    let source = "public class Main { static int n; static public void main(String... a) { char c = '{'; System.out.println(++n); } }";
    let check =
        "kind = 'run'\ncases = [{ input = 'a', expect = '1' }, { input = 'b', expect = '1' }]";
    let graded = grade_both_ways(
        &rubric_of_checks(&[check]),
        &format!("package hw.one;\n{source}"),
    );
    assert_eq!(graded.marks, "1");
}

#[test]
fn a_megabyte_of_unread_input_is_no_error() {
    let check = format!(
        "kind = 'run'\ncases = [{{ input = '{}', expect = '' }}, {{ input = 'a', expect = '' }}]",
        "x".repeat(1 << 20)
    );
    let graded = grade_both_ways(&rubric_of_checks(&[&check]), &java_main(""));
    assert_eq!(graded.marks, "1");
}

#[test]
fn a_flood_of_output_is_stopped_and_its_start_shown() {
    let graded = grade_both_ways(
        &rubric_of_checks(&[ADD_TWO_LINES]).replace("cpu = '1s'", "output = '64KB'"),
        &java_main("System.out.println(\"first\"); while (true) System.out.println();"),
    );
    assert_eq!(graded.marks, "0");
    assert_says(&graded.feedback, &["printing more than 64 KB", "| first"]);
}

#[test]
fn building_has_a_limit_of_its_own() {
    let methods: String = (0..3000)
        .map(|index| {
            format!("static List<String> m{index}() {{ return List.of(\"\" + {index}); }}\n")
        })
        .collect();
    let source = format!("{}class Unused {{ {methods} }}", program_printing("a + b"));
    let graded = grade_both_ways(
        &rubric_of_checks(&[ADD_TWO_LINES]).replace("'1s'", "'500ms'"),
        &source,
    );
    assert_eq!(graded.marks, "1");
}

#[test]
fn without_a_jdk_nobody_gets_a_zero_and_results_survive() {
    let course = Course::with_sum_rubric();
    course
        .write("sum/s/Main.java", program_printing("a + b"))
        .run("run sum")
        .assert_status(0);
    let before = files_under(&course.path("results"));
    course
        .write("broken/release", "JAVA_VERSION=\"21\"")
        .write("broken/bin/java", "")
        .write("broken/bin/javac", "");
    for (home, message) in [
        ("absent", "Install one with"),
        ("broken", "could not prepare the Java host"),
    ] {
        let result = CommandResult::of(
            course
                .command("run sum --format json")
                .env("GRADER_JAVA_HOME", course.path(home))
                .env("GRADER_CACHE_DIR", course.path("cache")),
        )
        .assert_status(3);
        assert!(result.student("s")["score"].is_null());
        assert_says(&result.stderr, &[message]);
        assert_eq!(files_under(&course.path("results")), before);
    }
}

#[test]
fn data_files_are_found_as_resources() {
    let check = "kind = 'run'
data = ['a.txt', 'resources', 'res']
cases = [{ input = '', expect = 'abc' }]";
    let source = java_main(
        r#"System.out.write(Main.class.getResourceAsStream("a.txt").readAllBytes());
        System.out.write(Main.class.getResource("/b.txt").openStream().readAllBytes());
        System.out.write(ClassLoader.getSystemResourceAsStream("c.txt").readAllBytes());
        System.out.println();"#,
    );
    let course = Course::empty();
    course
        .write("rubrics/a.toml", rubric_of_checks(&[check]))
        .write("rubrics/a/a.txt", "a")
        .write("rubrics/a/resources/b.txt", "b")
        .write("rubrics/a/res/c.txt", "c")
        .write("a/s/Main.java", source);
    let result = course.run("run a --format json").assert_status(0);
    assert_eq!(result.marks("s"), "1", "{}", result.student("s"));
}

#[test]
fn a_crash_is_shown_in_the_right_one_of_two_classes_with_one_name() {
    let node = |package: &str| {
        format!(
            "package {package};\npublic class Node {{ public static int share(int n) {{\nreturn 1 / n; // in the {package}\n}} }}"
        )
    };
    let main = java_main("list.Node.share(1); tree.Node.share(0);");
    let course = Course::with_sum_rubric();
    course
        .write("sum/s/Main.java", main)
        .write("sum/s/list/Node.java", node("list"))
        .write("sum/s/tree/Node.java", node("tree"));
    course.run("run sum").assert_status(0);
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["ArithmeticException", "// in the tree"],
    );
}

#[test]
fn flags_can_make_a_warning_an_error() {
    let course = Course::with_checks(
        "language = 'java'\nflags = ['-Xlint:all', '-Werror']",
        &["kind = 'compiles'"],
    );
    course.hand_in(&[
        (
            "clean",
            &[("A.java", "class A { java.util.List<String> names; }")],
        ),
        (
            "raw-type",
            &[("A.java", "class A {\njava.util.List names; }")],
        ),
    ]);
    course.grade().assert_marks("clean", "1").assert_told(
        "raw-type",
        "0",
        &["found raw type", "A.java:2:"],
    );
    course.edit("rubrics/a.toml", "-Werror", "-cp");
    assert_says(
        &course.run("run a").assert_status(2).stderr,
        &["cannot be given `-cp`"],
    );
}
