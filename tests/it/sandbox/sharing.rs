//! Only one submission's cases share namespaces, and its hidden cases come last.

use crate::common::Course;

/// The program prints the number of its process, which counts up within one set of namespaces.
const PRINTS_ITS_PROCESS: &str = "import os\ninput()\nprint(os.getpid())";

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
