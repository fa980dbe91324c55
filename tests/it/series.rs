//! A submission's cases share namespaces, and Python's are forks of one interpreter. These tests
//! grade awkward programs in that way and with `--process-per-case`, which must agree in every word.
#![cfg(target_os = "linux")]

use crate::common::linux::path_with_system_first;
use crate::common::{CommandResult, Course};

/// Each case gives the program a number, which it should print. The last two are hidden.
const ECHOES: &str = r#"kind = 'run'
partial = true
cases = [
  { input = "1\n", expect = "1" }, { input = "2\n", expect = "2" }, { input = "3\n", expect = "3" },
  { input = "4\n", expect = "4", hidden = true }, { input = "5\n", expect = "5", hidden = true },
]"#;

const RIGHT: &str = "1";
const WRONG: &str = "0";
const WRONG_ON_ONE_CASE: &str = "0.8";

/// A student's name, their program, and the marks that it earns.
type Row<'a> = (&'a str, &'a str, &'a str);

fn check_both_ways(language: &str, file: &str, check: &str, rows: &[Row<'_>]) -> CommandResult {
    let top = format!("language = '{language}'\nlimits = {{ cpu = '1s', memory = '128MB' }}");
    let course = Course::with_checks(&top, &[check]);
    for (student, program, _) in rows {
        course.write(&format!("a/{student}/{file}"), program);
    }
    let grade = |option: &str| {
        let mut command = course.command(&format!("run a --format json --no-cache {option}"));
        CommandResult::of(command.env("PATH", path_with_system_first())).assert_status(0)
    };
    let (truth, fast) = (grade("--process-per-case"), grade("--jobs 1"));
    for (student, _, marks) in rows {
        assert_eq!(fast.student(student), truth.student(student), "{student}");
        assert_eq!(fast.marks(student), *marks, "{:#}", fast.student(student));
    }
    fast
}

#[test]
#[ignore = "needs Python"]
fn a_python_case_finds_nothing_of_the_one_before() {
    let leaves_files = "import os
for folder in ['.', '../tmp', '..', '../code']:
    assert not os.path.exists(folder + '/trace')
    try: open(folder + '/trace', 'w').close()
    except OSError: pass
print(input())";
    let changes_python = "import builtins, os, sys
assert not hasattr(sys, 'trace') and 'TRACE' not in os.environ and os.umask(0o77) == 0o22
assert sys.getrecursionlimit() == 1000 and os.getcwd().endswith('work')
print(input())
sys.trace = os.environ['TRACE'] = builtins.input = 'here'
sys.setrecursionlimit(50)
os.chdir('..')";
    let leaves_a_child = "import os
print(input(), flush=True)
if os.fork() == 0:
    while True: os.write(1, b'')";
    let leaves_input = "import os\nprint(os.read(0, 1).decode())";
    let sees_nothing_of_ours = "import os, sys
assert sys.argv[1:] == [] and sys.gettrace() is None
assert not {'GRADER_TEMPLATE', 'GRADER_IMPORTS'} & set(os.environ)
assert os.dup(0) == 3 and os.dup(0) == 4
print(input())";
    let rows = [
        ("files", leaves_files, RIGHT),
        ("state", changes_python, RIGHT),
        ("child", leaves_a_child, RIGHT),
        ("input", leaves_input, RIGHT),
        ("unaware", sees_nothing_of_ours, RIGHT),
    ];
    check_both_ways("python", "main.py", ECHOES, &rows);
}

#[test]
#[ignore = "needs Python"]
fn a_python_case_that_goes_wrong_harms_no_other() {
    let on_two =
        |mishap: &str| format!("import os, sys\nn = input()\nif n == '2':\n    {mishap}\nprint(n)");
    let mishaps = [
        ("raises", on_two("1 / 0")),
        ("exits", on_two("sys.exit(3)")),
        ("aborts", on_two("os.abort()")),
        ("loops", on_two("while True: pass")),
        ("floods", on_two("while True: print('x' * 999)")),
        (
            "grows",
            on_two("keep = b'x' * 400_000_000; all(iter(int, 1)); any(iter(int, 1))"),
        ),
        ("recurses", on_two("f = lambda: f(); f()")),
        // The word is split so that the program is forked. The signal reaches its template too.
        ("signals", on_two("getattr(os, 'ki' + 'll')(0, 15)")),
    ];
    let rows = mishaps
        .each_ref()
        .map(|(student, program)| (*student, program.as_str(), WRONG_ON_ONE_CASE));
    check_both_ways("python", "main.py", ECHOES, &rows);
}

#[test]
#[ignore = "needs Python"]
fn a_forked_python_ends_as_any_other_does() {
    let destructor = "class Last:
    def __del__(self): print(self.number)
last = Last()
last.number = input()";
    let generator = "def waits(number):
    try: yield
    finally: print(number)
waiting = waits(input())
next(waiting)";
    let own_stream = "out = open(1, 'w', closefd=False)\nout.write(input())";
    let own_stdout = "import sys
class Holder:
    text = ''
    def write(self, text): self.text += text
    def flush(self): sys.__stdout__.write(self.text); sys.__stdout__.flush(); self.text = ''
sys.stdout = Holder()
print(input())";
    let rows = [
        ("no-newline", "print(input(), end='')", RIGHT),
        (
            "handler",
            "import atexit\natexit.register(print, input())",
            RIGHT,
        ),
        ("destructor", destructor, RIGHT),
        ("generator", generator, RIGHT),
        ("own-stream", own_stream, RIGHT),
        ("own-stdout", own_stdout, RIGHT),
        (
            "closes",
            "import sys\nprint(input())\nsys.stdout.close()",
            RIGHT,
        ),
        ("exits-last", "print(input())\nraise SystemExit(2)", WRONG),
        (
            "raises-last",
            "print(input())\nraise ValueError('late')",
            WRONG,
        ),
    ];
    check_both_ways("python", "main.py", ECHOES, &rows);
}

#[test]
#[ignore = "needs Python"]
fn a_forked_python_has_its_own_arguments_status_and_files() {
    let check = r#"kind = 'run'
output_file = 'out.txt'
cases = [
  { args = ['two words', '', 'é'], expect = "['two words', '', 'é']", exit = 3 },
  { expect = "[]"},
]"#;
    // The file is never closed, and the function keeps it alive until the garbage is collected.
    let program = "import sys
out = open('out.txt', 'w')
def save(): out.write(str(sys.argv[1:]))
save()
if sys.argv[1:]: sys.exit(3)";
    check_both_ways("python", "main.py", check, &[("s", program, RIGHT)]);
}

#[test]
#[ignore = "needs Python"]
fn a_forked_python_draws_the_same_random_numbers_and_recurses_as_deep() {
    let program = "import random
def depth(n):
    try: return depth(n + 1)
    except RecursionError: return n
print(input(), random.random(), random.Random().random(), depth(0), set('abcdef'))";
    // The feedback quotes what was printed, so the two ways are compared on it.
    let graded = check_both_ways("python", "main.py", ECHOES, &[("s", program, WRONG)]);
    assert!(graded.stdout.contains("·0."), "{}", graded.stdout);
}

#[test]
#[ignore = "needs Python"]
fn each_python_call_loads_the_module_afresh() {
    let check = "kind = 'call'
partial = true
cases = [
  { call = 'echo(1)', expect = 1 }, { call = 'echo(2)', expect = 2 }, { call = 'echo(3)', expect = 3 },
  { call = 'echo(4)', expect = 4 }, { call = 'echo(5)', expect = 5, hidden = true },
]";
    let remembers = "import json
def echo(n, seen=[]):
    seen.append(n)
    json.total = getattr(json, 'total', 0) + sum(seen)
    return json.total";
    let on_two = |mishap: &str| {
        format!("import os\ndef echo(n):\n    if n == 2:\n        {mishap}\n    return n")
    };
    let (loops, exits) = (on_two("while True: pass"), on_two("os._exit(0)"));
    let rows = [
        ("remembers", remembers, RIGHT),
        ("asks", "input()\ndef echo(n): return n", RIGHT),
        ("loops", &loops, WRONG_ON_ONE_CASE),
        ("exits", &exits, WRONG_ON_ONE_CASE),
    ];
    check_both_ways("python", "main.py", check, &rows);
}

#[test]
#[ignore = "needs Python"]
fn a_program_has_all_of_its_memory_and_its_streams_by_name() {
    let many_objects = "class Node:
    __slots__ = 'value', 'next'
head = None
for _ in range(2_350_000):
    node = Node()
    node.next, head = head, node
print(input())";
    let one_block = "import select
keep = b'x' * (110 << 20)
select.select([], [], [], 0.2)
print(input())";
    let by_name = "open('/dev/stdout', 'w').write(open('/dev/stdin').read())";
    let rows = [
        ("many-objects", many_objects, RIGHT),
        ("one-block", one_block, RIGHT),
        ("by-name", by_name, RIGHT),
    ];
    let check = "kind = 'run'\nlimits.cpu = '20s'\ncases = [{ input = '1', expect = '1' }]";
    check_both_ways("python", "main.py", check, &rows);
}

/// Returns a C program that runs `statements` and then prints its input.
fn c_program(statements: &str) -> String {
    format!(
        r#"#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {{
    int n;
    if (scanf("%d", &n) != 1) return 1;
    {statements}
    printf("%d\n", n);
}}"#
    )
}

#[test]
fn a_c_case_finds_nothing_of_the_one_before() {
    let files = c_program(
        r#"if (!fopen("trace", "wx") || !fopen("../tmp/trace", "wx")) return 1;
        unlink("../code/program.exe");"#,
    );
    let child = c_program("if (fork() == 0) for (;;) pause();");
    let crashes = c_program("if (n == 2) abort();");
    let loops = c_program("while (n == 2) getpid();");
    let rows = [
        ("files", files.as_str(), RIGHT),
        ("child", &child, RIGHT),
        ("crashes", &crashes, WRONG_ON_ONE_CASE),
        ("loops", &loops, WRONG_ON_ONE_CASE),
    ];
    check_both_ways("c", "main.c", ECHOES, &rows);
}
