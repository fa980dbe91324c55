//! Input is typed, and output is kept, as on a terminal in every language.

use crate::common::Course;

const TRANSCRIPT: &str = r#"kind = 'run'
echo = 'typed'
compare = 'exact'
cases = [{ input = "1\n2\nunread\n", expect = "First: 1\nSecond: 2\nSum: 3\n" }]"#;

const WITHOUT_ECHO: &str = r#"kind = 'run'
cases = [{ input = "1\n2\n", expect = "First: Second: Sum: 3" }]"#;

/// `asks` prompts for each number and then reads it. `reads_first` reads both before it prompts.
fn check_transcript(language: &str, file: &str, asks: &str, reads_first: &str) {
    let course = Course::with_checks(
        &format!("language = '{language}'"),
        &[TRANSCRIPT, WITHOUT_ECHO],
    );
    course.hand_in(&[
        ("asks", &[(file, asks)]),
        ("reads-first", &[(file, reads_first)]),
    ]);
    course
        .grade()
        .assert_marks("asks", "1 1")
        .assert_marks("reads-first", "0 1");
    let unconfined = course
        .run("run a --format json --sandbox limits")
        .assert_status(0);
    assert_eq!(
        [unconfined.marks("asks"), unconfined.marks("reads-first")],
        ["1 1", "0 1"]
    );
}

#[test]
fn transcript_in_c() {
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int a, b; {body} printf(\"Sum: %d\\n\", a + b); }}"
        )
    };
    check_transcript(
        "c",
        "a.c",
        &program(r#"printf("First: "); scanf("%d", &a); printf("Second: "); scanf("%d", &b);"#),
        &program(r#"scanf("%d%d", &a, &b); printf("First: Second: ");"#),
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn transcript_in_cpp() {
    let program = |body: &str| {
        format!(
            "#include <iostream>\nusing namespace std;\nint main() {{ int a, b; {body} cout << \"Sum: \" << a + b << endl; }}"
        )
    };
    check_transcript(
        "cpp",
        "a.cpp",
        &program(
            r#"ios::sync_with_stdio(false); cout << "First: "; cin >> a; cout << "Second: "; cin >> b;"#,
        ),
        &program(r#"cin >> a >> b; cout << "First: Second: ";"#),
    );
}

#[test]
fn transcript_in_rust() {
    let program = |body: &str| {
        format!(
            "use std::io::*;\nfn ask(prompt: &str) -> i32 {{ print!(\"{{prompt}}\"); stdout().flush().unwrap();\n\
             stdin().lines().next().unwrap().unwrap().parse().unwrap() }}\nfn main() {{ {body} }}"
        )
    };
    check_transcript(
        "rust",
        "a.rs",
        &program(r#"let sum = ask("First: ") + ask("Second: "); println!("Sum: {sum}");"#),
        &program(r#"let sum = ask("") + ask(""); println!("First: Second: Sum: {sum}");"#),
    );
}

#[test]
#[ignore = "needs Python"]
fn transcript_in_python() {
    check_transcript(
        "python",
        "a.py",
        "print('Sum:', int(input('First: ')) + int(input('Second: ')))",
        "print('First: Second: Sum:', int(input()) + int(input()))",
    );
}

#[test]
fn long_lines_and_programs_that_wait_without_reading_get_all_their_input() {
    let check = format!(
        "kind = 'run'\nstdin = 'keyboard'\nlimits.wall = '1s'\ncases = [{{ input = \"{}\\nend\", expect = '100004' }}]",
        "x".repeat(100_000)
    );
    let program = |wait: &str| {
        format!(
            "#include <poll.h>\n#include <stdio.h>\nint main(void) {{ {wait} int n = 0; while (getchar() != EOF) n++; printf(\"%d\", n); }}"
        )
    };
    let course = Course::with_checks("language = 'c'", &[&check]);
    course.hand_in(&[
        ("reads", &[("a.c", &program(""))]),
        (
            "polls",
            &[(
                "a.c",
                &program("struct pollfd in = {0, POLLIN}; poll(&in, 1, -1);"),
            )],
        ),
    ]);
    course
        .grade()
        .assert_marks("reads", "1")
        .assert_marks("polls", "1");
}

#[test]
fn without_either_key_all_the_input_comes_at_once() {
    let one_read = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { char b[9]; printf(\"%d\", (int) read(0, b, 9)); }";
    let course = Course::with_checks(
        "language = 'c'",
        &[
            "kind = 'run'\ncases = [{ input = \"1\\n2\\n\", expect = '4' }]",
            "kind = 'run'\nstdin = 'keyboard'\ncases = [{ input = \"1\\n2\\n\", expect = '2' }]",
        ],
    );
    course
        .hand_in(&[("s", &[("a.c", one_read)])])
        .grade()
        .assert_marks("s", "1 1");
}

const ANY_ENDING: &str =
    "kind = 'run'\nexit = 'any'\nlimits.cpu = '300ms'\ncases = [{ expect = 'kept' }]";

#[test]
fn c_keeps_what_was_printed_before_a_crash_or_a_hang() {
    let program =
        |end: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"kept\"); {end} }}");
    let own_build = "toolchain.build = ['cc', '-o', '{out}/program.exe', '{sources}']";
    for toolchain in ["", own_build] {
        let course = Course::with_checks(&format!("language = 'c'\n{toolchain}"), &[ANY_ENDING]);
        course.hand_in(&[
            ("crashes", &[("a.c", &program("*(volatile int *) 0 = 1;"))]),
            ("hangs", &[("a.c", &program("for (;;);"))]),
        ]);
        course
            .grade()
            .assert_marks("crashes", "1")
            .assert_marks("hangs", "1");
    }
}

#[test]
#[ignore = "needs Python"]
fn python_keeps_what_was_printed_before_a_hang() {
    let course = Course::with_checks("language = 'python'", &[ANY_ENDING]);
    course.hand_in(&[("s", &[("a.py", "print('kept')\nwhile True: pass")])]);
    course.grade().assert_marks("s", "1");
}

#[test]
#[ignore = "needs Python"]
fn multiprocessing_works_at_each_level_that_the_machine_has() {
    let source = "\
import multiprocessing as mp, concurrent.futures, time
def work(queue, total, lock):
    with lock:
        total.value += 1
    queue.put(1)
if __name__ == '__main__':
    queue, total, lock = mp.Queue(), mp.Value('i', 0), mp.RLock()
    workers = [mp.Process(target=work, args=(queue, total, lock)) for _ in range(3)]
    sleeper = mp.Process(target=time.sleep, args=(99,))
    for process in workers + [sleeper]: process.start()
    sleeper.terminate()
    got = sum(queue.get() for _ in workers)
    for process in workers + [sleeper]: process.join()
    with mp.Pool() as pool, concurrent.futures.ProcessPoolExecutor() as executor:
        print(got, total.value, pool.map(abs, [-1]), list(executor.map(abs, [-2])), mp.cpu_count())";
    let course = Course::with_checks(
        "language = 'python'",
        &["kind = 'run'\ncases = [{ expect = '3 3 [1] [2] 2' }]"],
    );
    course.hand_in(&[("s", &[("a.py", source)])]);
    // Asking for `landlock` gives whichever level confines without namespaces.
    let doctor = course.run("doctor").stdout;
    let mut levels = vec!["auto", "limits"];
    if doctor.contains("✓ landlock") || doctor.contains("✓ separate-user") {
        levels.push("landlock");
    }
    for level in levels {
        let result = course.run(&format!("run a --format json --sandbox {level}"));
        assert_eq!(result.marks("s"), "1", "{level}: {}", result.stdout);
    }
}
