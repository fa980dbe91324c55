//! Luck decides no mark: random numbers are seeded, and what still varies is flagged.

use crate::common::{Course, assert_says};

const RUNS_TWICE: &str = "kind = 'run'\ncases = ['1', '2']";

fn java_main(statements: &str) -> String {
    format!(
        "import java.util.*; import java.util.concurrent.*;
         public class Main {{
             enum Suit {{ CLUBS, HEARTS, SPADES, DIAMONDS, STARS, MOONS }}
             public static void main(String[] args) {{ {statements} }}
         }}"
    )
}

#[test]
fn a_copy_of_a_random_java_reference_passes_on_both_paths() {
    let draws = java_main(
        "List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8));
         Collections.shuffle(cards);
         System.out.println(cards + \" \" + new Random().nextLong() + \" \" + Math.random());
         System.out.println(ThreadLocalRandom.current().nextInt(1, 1000000) + \" \" + UUID.randomUUID());
         System.out.println(Set.of(\"a\", \"b\", \"c\", \"d\", \"e\") + \" \" + Map.of(1, 2, 3, 4, 5, 6));",
    );
    let course = Course::with_checks("language = 'java'", &[RUNS_TWICE]);
    course.write("reference/a/Main.java", &draws).hand_in(&[
        ("renamed", &[("Main.java", &draws.replace("cards", "deck"))]),
        ("fewer", &[("Main.java", &draws.replace(", 8)", ")"))]),
    ]);
    for options in ["", "--process-per-case"] {
        let result = course
            .run(&format!("run a --format json --no-cache {options}"))
            .assert_status(0);
        assert_eq!(result.marks("renamed"), "1", "{options}");
        assert_eq!(result.marks("fewer"), "0", "{options}");
    }
}

#[test]
fn a_rubric_chooses_the_seed_and_a_program_keeps_its_own() {
    let cases = |first: &str, second: &str| {
        format!(
            "kind = 'run'\ncases = [{{ input = '', expect = '{first}' }}, \
             {{ input = '', seed = 7, expect = '{second}' }}]"
        )
    };
    // Each program prints a number from the seed that it is given, and one from the seed 42.
    let java = java_main(
        "System.out.println(new Random().nextInt(100) + \" \" + new Random(42).nextInt(100));",
    );
    let python = "import random\nprint(random.randrange(100), random.Random(42).randrange(100))\n";
    for (language, file, source, check) in [
        ("java", "Main.java", java.as_str(), cases("30 30", "36 30")),
        ("python", "main.py", python, cases("81 81", "41 81")),
    ] {
        let course = Course::with_checks(&format!("language = '{language}'\nseed = 42"), &[&check]);
        course.hand_in(&[("s", &[(file, source)])]);
        course.grade().assert_marks("s", "1").assert_unflagged("s");
        course.run("pack a --out a.pack").assert_status(0);
        course.run("check a/s --rubric a.pack").assert_status(0);
    }
}

#[test]
fn a_copy_of_a_random_python_reference_passes() {
    let draws = "import random\nrandom.seed()\ndice = random.Random()\n\
                 print(random.random(), dice.random(), {'a', 'b', 'c', 'd', 'e'})\n";
    let course = Course::with_checks("language = 'python'", &[RUNS_TWICE]);
    course
        .write("reference/a/main.py", draws)
        .hand_in(&[("renamed", &[("main.py", &draws.replace("dice", "die"))])])
        .grade()
        .assert_marks("renamed", "1");
}

#[test]
fn the_order_of_a_table_of_enums_depends_on_no_earlier_case() {
    let prints_suits = java_main("System.out.println(new HashSet<>(List.of(Suit.values())));");
    let check = "kind = 'run'\npartial = true\ncases = ['1', '2', '3', '4']";
    let course = Course::with_checks("language = 'java'", &[check]);
    course
        .write("reference/a/Main.java", &prints_suits)
        .hand_in(&[(
            "copy",
            &[("Main.java", &format!("{prints_suits}\n// A copy.\n"))],
        )]);
    for options in ["--no-cache", "--no-cache --process-per-case", "", ""] {
        let result = course
            .run(&format!("run a --format json {options}"))
            .assert_status(0);
        assert_eq!(result.marks("copy"), "1", "{options}");
    }
}

#[test]
fn an_outcome_that_varies_is_flagged_and_a_steady_one_is_not() {
    let printing = |set: &str| {
        format!(
            "fn main() {{
                 let numbers: std::collections::{set}<u32> = (1..=8).collect();
                 println!(\"{{numbers:?}}\");
             }}"
        )
    };
    let sorted = printing("HashSet").replace(
        "println!",
        "let numbers: std::collections::BTreeSet<u32> = numbers.into_iter().collect(); println!",
    );
    let check = "kind = 'run'\ncases = [{ input = '', expect = '{1, 2, 3, 4, 5, 6, 7, 8}' }]";
    Course::with_checks("language = 'rust'", &[check])
        .hand_in(&[
            ("hash-order", &[("main.rs", &printing("HashSet"))]),
            ("sorted", &[("main.rs", &sorted)]),
        ])
        .grade()
        .assert_flagged("hash-order", "luck may decide")
        .assert_marks("sorted", "1")
        .assert_unflagged("sorted");
}

#[test]
fn a_reference_that_does_not_repeat_stops_run_and_pack() {
    let course = Course::with_checks("language = 'java'", &[RUNS_TWICE]);
    let reads_clock = java_main("System.out.println(System.nanoTime());");
    course
        .write("reference/a/Main.java", &reads_clock)
        .hand_in(&[("s", &[("Main.java", &reads_clock)])]);
    for command in ["run a", "pack a --out a.pack"] {
        assert_says(
            &course.run(command).assert_status(2).stderr,
            &["does not repeat its answers"],
        );
    }
    assert!(!course.path("results").exists() && !course.path("a.pack").exists());
}

#[test]
fn the_order_of_cases_the_jobs_and_the_cache_change_no_mark() {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    let reads = "int n = new Scanner(System.in).nextInt();";
    let reference = java_main(&format!(
        "{reads} System.out.println(n + new Random().nextInt(9));"
    ));
    let students = [
        ("right", "System.out.println(new Random().nextInt(9) + n);"),
        (
            "odd-only",
            "System.out.println(n % 2 * n + new Random().nextInt(9));",
        ),
        (
            "exits",
            "if (n == 3) System.exit(1); System.out.println(n + new Random().nextInt(9));",
        ),
        (
            "leaves-a-trace",
            "System.out.println(n + new Random().nextInt(9) + System.getProperty(\"seen\", \"\"));
             System.setProperty(\"seen\", \"!\"); Math.random();",
        ),
    ];
    let orders = Just(vec!["'1'", "'2'", "'3'", "'4'"]).prop_shuffle();
    let options = proptest::sample::select(vec!["", "--no-cache", "--process-per-case"]);
    let mut runner = TestRunner::deterministic();
    for _ in 0..6 {
        let drawn = (&orders, 1..4_u32, &options).new_tree(&mut runner);
        let (cases, jobs, option) = drawn.unwrap().current();
        let check = format!(
            "kind = 'run'\npartial = true\ncases = [{}]",
            cases.join(", ")
        );
        let course = Course::with_checks("language = 'java'", &[&check]);
        course.write("reference/a/Main.java", &reference);
        for (student, statements) in students {
            let source = java_main(&format!("{reads} {statements}"));
            course.write(&format!("a/{student}/Main.java"), source);
        }
        let result = course
            .run(&format!("run a --format json --jobs {jobs} {option}"))
            .assert_status(0);
        let marks = students.map(|(student, _)| result.marks(student));
        assert_eq!(
            marks,
            ["1", "0.5", "0.75", "1"],
            "{cases:?} {jobs} {option}"
        );
    }
}

#[test]
fn a_seed_from_the_clock_is_flagged_however_it_is_written() {
    let c = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
             int main(void) { time_t now = time (NULL); srand(now); printf(\"%d\", rand()); }";
    let python = "import random,time\nrandom.seed(time.time())\nprint(random.random())\n";
    let check = "kind = 'run'\ncases = [{ input = '', expect = '-1' }]";
    for (language, file, source) in [("c", "main.c", c), ("python", "main.py", python)] {
        Course::with_checks(&format!("language = '{language}'"), &[check])
            .hand_in(&[("s", &[(file, source)])])
            .grade()
            .assert_flagged("s", "luck may decide");
    }
}
