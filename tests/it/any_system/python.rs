//! Python's line ends, paths and timers differ on Windows. Its marks and feedback must not.

use super::{assert_feedback, course_with_work};
use crate::common::ADDS;

#[test]
#[ignore = "needs Python"]
fn errors_have_their_place() {
    let with_source = |source| course_with_work("python", &[ADDS], "main.py", source);
    assert_feedback(
        &with_source("a = 1\nif a\n    print(a)\n"),
        &["main.py:2", "SyntaxError"],
    );
    let crash = assert_feedback(
        &with_source("import sys\nprint('é', file=sys.stderr)\nprint(1 / 0)\n"),
        &["main.py:3", "ZeroDivisionError"],
    );
    assert!(!crash.stdout.contains("\\r"), "{}", crash.stdout);
}

#[test]
#[ignore = "needs Python"]
fn errors_of_a_rubrics_own_build_have_their_place() {
    let course = course_with_work("python", &[ADDS], "main.py", "a = 1\nif a\n    print(a)\n");
    let build = "toolchain.build = ['python3', '-m', 'py_compile', '{main}']\nlanguage";
    course.edit("rubrics/a.toml", "language", build);
    assert_feedback(&course, &["main.py:2", "SyntaxError"]);
}

#[test]
#[ignore = "needs Python"]
fn lines_end_as_on_linux() {
    let checks = [
        "kind = 'run'\ncompare = 'exact'\ncases = [{ expect = \"é\\n王\\n\" }]",
        "kind = 'run'\ncompare = 'exact'\noutput_file = 'out.txt'\n\
         cases = [{ expect = \"é\\n王\\n\" }]",
        "kind = 'call'\nprints = true\ncompare = 'exact'\n\
         cases = [{ call = 'show(None)', expect = \"é\\n王\\n\" }]",
    ];
    let source = "def show(file):\n    print('é\\n王', file=file)\n\
                  show(None)\nwith open('out.txt', 'w') as file:\n    show(file)\n";
    let course = course_with_work("python", &checks, "main.py", source);
    assert_feedback(&course, &["Score: 3 / 3"]);
}

#[test]
#[ignore = "needs Python"]
fn input_is_typed() {
    let check = "kind = 'run'\necho = 'typed'\ncompare = 'exact'\n\
                 cases = [{ input = \"1\\n2\\nunread\\n\", expect = \"A: 1\\nB: 2\\n3\\n\" }]";
    let with_source = |source| course_with_work("python", &[check], "main.py", source);
    let asks = "print(int(input('A: ')) + int(input('B: ')))";
    assert_feedback(&with_source(asks), &["Score: 1 / 1"]);
    let reads_first = "total = int(input()) + int(input())\nprint('A: B:', total)";
    assert_feedback(&with_source(reads_first), &["Score: 0 / 1"]);
}

#[test]
#[ignore = "needs Python"]
fn an_endless_loop_outside_the_functions_is_skipped() {
    let check = "kind = 'call'\nlimits.cpu = '1s'\ncases = [{ call = 'one()', expect = 1 }]";
    let source = "while True:\n    pass\ndef one():\n    return 1\n";
    let course = course_with_work("python", &[check], "main.py", source);
    assert_feedback(&course, &["Score: 1 / 1"]);
}

#[test]
#[ignore = "needs Python"]
fn an_answer_may_have_the_line_ends_of_a_csv_file() {
    let check = "kind = 'run'\ncompare = 'exact'\noutput_file = 'out.csv'\n\
                 cases = [{ expect = \"1,2\\r\\n\" }]";
    for options in ["", ", newline=''"] {
        let source = format!(
            "import csv\nwith open('out.csv', 'w'{options}) as file:\n    \
             csv.writer(file).writerow([1, 2])\n"
        );
        let course = course_with_work("python", &[check], "main.py", &source);
        assert_feedback(&course, &["Score: 1 / 1"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_users_terminal_is_out_of_reach() {
    let source = "import getpass, os\nos.system('cls')\nos.system('pause')\n\
                  print(sum(map(int, getpass.getpass().split())))";
    let course = course_with_work("python", &[ADDS], "main.py", source);
    assert_feedback(&course, &["Score: 1 / 1"]);
}

#[test]
#[ignore = "needs Python"]
fn a_pool_has_two_workers_whatever_the_machine() {
    let check = "kind = 'run'\nlimits = { cpu = '20s', memory = '1024MB' }\n\
                 cases = [{ expect = '[1] <lambda>' }]";
    // The function's name shows that the grader has replaced it, even on a machine of two cores.
    let source = "import multiprocessing, os\nif __name__ == '__main__':\n    \
                  with multiprocessing.Pool() as pool:\n        \
                  print(pool.map(abs, [-1]), os.cpu_count.__name__)";
    let course = course_with_work("python", &[check], "main.py", source);
    assert_feedback(&course, &["Score: 1 / 1"]);
}
