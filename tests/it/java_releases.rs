//! These tests check that a rubric's `release` chooses the JDK, and that Java 25 programs run.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{
    ADD_TWO_LINES, CommandResult, Course, assert_says, java_main, program_printing,
    rubric_of_checks,
};

/// This statement prints whether the case runs in a shared JVM, whose class path has only the host.
pub const PRINT_IS_SHARED: &str =
    r#"System.out.println(System.getProperty("java.class.path").endsWith("host.jar"));"#;

/// These statements add two lines of input with `java.lang.IO`.
const ADD: &str = "IO.println(Integer.parseInt(IO.readln()) + Integer.parseInt(IO.readln()));";

fn jdk_25() -> PathBuf {
    let home = std::env::var_os("TEST_JDK_25");
    home.expect("TEST_JDK_25 must name the home folder of a JDK 25")
        .into()
}

fn rubric_for_release(release: u32, check: &str) -> String {
    format!("release = {release}\n{}", rubric_of_checks(&[check]))
}

/// Returns a command whose PATH ends with the tools of the JDK in `home`.
fn command_with_jdk_last(course: &Course, arguments: &str, home: &Path) -> Command {
    let usual_path = std::env::var_os("PATH").unwrap();
    let folders = std::env::split_paths(&usual_path).chain([home.join("bin")]);
    let mut command = course.command(arguments);
    command
        .env("PATH", std::env::join_paths(folders).unwrap())
        .env_remove("GRADER_JAVA_HOME");
    command
}

fn run_on_jdk_25(course: &Course, options: &str) -> CommandResult {
    let mut command = course.command(&format!("run a --format json --no-cache {options}"));
    CommandResult::of(command.env("GRADER_JAVA_HOME", jdk_25())).assert_status(0)
}

/// Fails unless each program gets `mark`, with the same feedback in a shared JVM as in its own.
fn assert_marks_both_ways(check: &str, programs: &[(&str, String)], mark: &str) -> Course {
    let course = course_for_release_25(check, programs);
    let mut feedback_of_each_way = Vec::new();
    for options in ["--process-per-case", ""] {
        let result = run_on_jdk_25(&course, options);
        let mut feedback = Vec::new();
        for (name, _) in programs {
            let text = course.read(&format!("results/feedback/a/{name}.txt"));
            assert_eq!(result.marks(name), mark, "{options}\n{text}");
            feedback.push(text);
        }
        feedback_of_each_way.push(feedback);
    }
    assert_eq!(feedback_of_each_way[0], feedback_of_each_way[1]);
    course
}

fn course_for_release_25(check: &str, programs: &[(&str, String)]) -> Course {
    let course = Course::empty();
    course.write("rubrics/a.toml", rubric_for_release(25, check));
    for (name, source) in programs {
        course.write(&format!("a/{name}/Main.java"), source);
    }
    course
}

/// Returns programs that each run `body` from another kind of `main`, with a name for each.
fn kinds_of_main(body: &str) -> Vec<(&'static str, String)> {
    let wrong = r#"IO.println("the wrong main");"#;
    let class = |members: &str| format!("public class Main {{ {members} }}");
    let heir =
        |inherits: &str| format!("public class Main {inherits} {{ void main() {{ {wrong} }} }}");
    vec![
        (
            "instance",
            class(&format!("public void main(String[] a) {{ {body} }}")),
        ),
        (
            "protected",
            class(&format!(
                "protected static void main(String[] a) {{ {body} }}"
            )),
        ),
        (
            "no-arguments",
            class(&format!("static void main() {{ {body} }}")),
        ),
        ("bare", class(&format!("void main() {{ {body} }}"))),
        (
            "arguments-first",
            class(&format!(
                "public static void main() {{ {wrong} }} void main(String[] a) {{ {body} }}"
            )),
        ),
        (
            "private-passed-over",
            class(&format!(
                "private static void main(String[] a) {{ {wrong} }} void main() {{ {body} }}"
            )),
        ),
        (
            "result-passed-over",
            class(&format!(
                "public static int main(String[] a) {{ return 1; }} void main() {{ {body} }}"
            )),
        ),
        (
            "from-superclass",
            format!(
                "{} abstract class Base {{ void main(String[] a) {{ {body} }} }}",
                heir("extends Base")
            ),
        ),
        (
            "from-interface",
            format!(
                "{} interface Base {{ default void main(String[] a) {{ {body} }} }}",
                heir("implements Base")
            ),
        ),
    ]
}

#[test]
fn a_jdk_that_is_too_old_is_passed_over_unless_it_is_the_only_one_allowed() {
    let course = Course::empty();
    course
        .write("rubrics/a.toml", rubric_for_release(98, ADD_TWO_LINES))
        .write("a/s/Main.java", program_printing("a + b"));
    for (home, version) in [("old", 97), ("new", 99)] {
        course.write(
            &format!("{home}/release"),
            format!("JAVA_VERSION=\"{version}\""),
        );
        std::fs::create_dir(course.path(&format!("{home}/bin"))).unwrap();
        for tool in ["java", "javac"] {
            course.copy_executable("/bin/false", &format!("{home}/bin/{tool}"));
        }
    }
    let mut command = command_with_jdk_last(&course, "run a --format json", &course.path("new"));
    command
        .env("JAVA_HOME", course.path("old"))
        .env("GRADER_CACHE_DIR", course.path("cache"));
    let chosen = CommandResult::of(&mut command).assert_status(3);
    assert_eq!(chosen.json()["assignments"][0]["toolchain"], "JDK 99");

    command.env("GRADER_JAVA_HOME", course.path("old"));
    let refused = CommandResult::of(&mut command).assert_status(3);
    assert!(refused.student("s")["score"].is_null());
    assert_says(
        &refused.stderr,
        &[
            "version 98 or later",
            "is Java 97",
            "version=98",
            "set GRADER_JAVA_HOME",
        ],
    );
}

#[test]
#[ignore = "needs JDK 25"]
fn each_rubric_of_a_run_gets_the_first_jdk_that_fits_it() {
    let course = Course::empty();
    let generated = "kind = 'run'\ngenerate = [{ program = 'Numbers.java' }]";
    course
        .write("rubrics/old.toml", rubric_for_release(17, ADD_TWO_LINES))
        .write("work/old/s/Main.java", program_printing("a + b"))
        .write("rubrics/new.toml", rubric_for_release(25, generated))
        .write(
            "rubrics/new/Numbers.java",
            r#"class Numbers { void main() { IO.println("1 2"); } }"#,
        )
        .write("reference/new/Main.java", program_printing("a + b"))
        .write(
            "work/new/s/Main.java",
            program_printing("List.of(a).getFirst() + b"),
        );
    let run = |folder: &str| {
        let arguments = format!("run {folder} --format json --no-cache");
        CommandResult::of(&mut command_with_jdk_last(&course, &arguments, &jdk_25()))
            .assert_status(0)
    };
    let toolchain = |result: &CommandResult, name: &str| {
        let assignments = result.json()["assignments"].as_array().unwrap().clone();
        let found = assignments.iter().find(|about| about["name"] == name);
        found.unwrap()["toolchain"].to_string()
    };
    let both = run("work");
    let scores: Vec<String> = both
        .submissions()
        .iter()
        .map(|work| work["score"].to_string())
        .collect();
    assert_eq!(scores, ["1", "1"]);
    assert_says(&toolchain(&both, "new"), &["JDK 25"]);
    assert_eq!(toolchain(&both, "old"), toolchain(&run("work/old"), "old"));
}

#[test]
#[ignore = "needs JDK 25"]
fn every_kind_of_main_is_launched() {
    assert_marks_both_ways(ADD_TWO_LINES, &kinds_of_main(ADD), "1");
}

#[test]
#[ignore = "needs JDK 25"]
fn every_kind_of_main_keeps_the_shared_jvm() {
    let programs = kinds_of_main(&format!("IO.readln(); {PRINT_IS_SHARED}"));
    let check = "kind = 'run'\ncases = [{ input = 'a', expect = 'true' }]";
    let result = run_on_jdk_25(&course_for_release_25(check, &programs), "");
    for (name, _) in programs {
        assert_eq!(result.marks(name), "1", "{name}");
    }
}

#[test]
#[ignore = "needs JDK 25"]
fn a_compact_source_file_is_launched() {
    let source = format!("List<Integer> imported = List.of();\nvoid main() {{ {ADD} }}");
    assert_marks_both_ways(ADD_TWO_LINES, &[("compact", source)], "1");
}

#[test]
#[ignore = "needs JDK 25"]
fn a_program_that_cannot_be_constructed_fails_alike_both_ways() {
    let class = |modifier: &str, constructor: &str| {
        format!("{modifier} class Main {{\n{constructor}\nvoid main() {{ {ADD} }} }}")
    };
    let programs = [
        ("private", class("", "private Main() {}")),
        ("needs-arguments", class("", "Main(int size) {}")),
        ("abstract", class("abstract", "")),
        ("throws", class("", "int size = Integer.parseInt(\"x\");")),
    ];
    let course = assert_marks_both_ways(ADD_TWO_LINES, &programs, "0");
    assert_says(
        &course.read("results/feedback/a/throws.txt"),
        &["NumberFormatException", "Main.java:2"],
    );
}

#[test]
#[ignore = "needs JDK 25"]
fn what_is_typed_for_readln_is_echoed_after_its_prompt() {
    let check = r#"kind = 'run'
echo = 'typed'
cases = [
  { input = "Zoë\n7\n", expect = "Name? Zoë\nAge? 7\nZoë is 7\n" },
  { input = "Bo\n9\n", expect = "Name? Bo\nAge? 9\nBo is 9\n" },
]"#;
    let source = java_main(
        r#"String name = IO.readln("Name? "); IO.print("Age? "); IO.println(name + " is " + IO.readln());"#,
    );
    assert_marks_both_ways(check, &[("s", source)], "1");
}

#[test]
#[ignore = "needs JDK 25"]
fn the_console_has_the_methods_of_java_25() {
    let check = r#"kind = 'run'
cases = [{ input = "a\nb\n", expect = "0,5 1,5 2,5 3,5 a b true" }]"#;
    let source = java_main(
        r#"Console console = System.console();
        String line = console.readLine(Locale.GERMANY, "%.1f ", 0.5);
        char[] secret = console.readPassword(Locale.GERMANY, "%.1f ", 1.5);
        console.format(Locale.GERMANY, "%.1f ", 2.5).printf(Locale.GERMANY, "%.1f ", 3.5);
        console.printf("%s %s %b%n", line, new String(secret), console.isTerminal());"#,
    );
    assert_marks_both_ways(check, &[("s", source)], "1");
}
