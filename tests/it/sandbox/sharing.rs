//! Only one submission's cases share namespaces, and its hidden cases come last.

use crate::common::Course;

/// The program prints the id of its process, which counts up among the forks of one template. The
/// function's name is split, since a program that names it is not forked.
const PRINTS_ITS_PROCESS: &str = "import os\ninput()\nprint(getattr(os, 'get' + 'pid')())";

pub fn check_that_no_process_is_left_for_the_next_case() {
    // These are the supervisor, the template and the case. The folder's name is split as above.
    let check =
        "kind = 'run'\ncases = [{ input = '1', expect = '3' }, { input = '2', expect = '3' }]";
    let program = "import os, signal
print(sum(entry.name.isdigit() for entry in os.scandir('/pr' + 'oc')))
if os.fork() == 0:
    os.closerange(0, 3)
    signal.pause()";
    let course = Course::with_checks("language = 'python'", &[check]);
    course.write("a/s/main.py", program);
    let graded = course.run("run a --format json --no-cache --sandbox namespaces");
    assert_eq!(graded.assert_status(0).marks("s"), "1");
}

pub fn check_that_process_ids_start_again() {
    let check =
        "kind = 'run'\ncases = [{ input = '1', expect = '2' }, { input = '2', expect = '2' }]";
    let course = Course::with_checks("language = 'c'", &[check]);
    course.write(
        "a/s/main.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) { printf(\"%d\", getpid()); }",
    );
    for option in ["--process-per-case", "--jobs 1"] {
        let graded = course.run(&format!(
            "run a --format json --no-cache --sandbox namespaces {option}"
        ));
        assert_eq!(graded.assert_status(0).marks("s"), "1", "{option}");
    }
}

pub fn check_who_shares_namespaces() {
    let check = |hidden: bool, input: u32| {
        format!("kind = 'run'\ncases = [{{ input = '{input}', expect = '0', hidden = {hidden} }}]")
    };
    let checks = [check(false, 1), check(true, 2), check(false, 3)];
    let course = Course::with_checks(
        "language = 'python'",
        &checks.each_ref().map(String::as_str),
    );
    for student in ["first", "second"] {
        course.write(
            &format!("a/{student}/main.py"),
            format!("{PRINTS_ITS_PROCESS}  # {student}"),
        );
    }
    let graded = course
        .run("run a --format json --no-cache --jobs 1 --sandbox namespaces --reveal-hidden")
        .assert_status(0);
    let processes_of = |student: &str| {
        [0, 1, 2].map(|criterion| {
            let finding =
                &graded.student(student)["criteria"][criterion]["checks"][0]["findings"][0];
            let printed = finding["diff"][1]["parts"][0]["text"].as_str();
            printed
                .unwrap_or_else(|| panic!("{finding}"))
                .parse::<u32>()
                .unwrap()
        })
    };
    let [public, hidden, later_public] = processes_of("first");
    assert_eq!(later_public, public + 1, "each case is one more fork");
    assert_eq!(hidden, public + 2, "the hidden case comes last");
    assert_eq!(
        processes_of("second"),
        processes_of("first"),
        "each student starts anew"
    );
}
