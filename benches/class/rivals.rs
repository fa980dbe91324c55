//! The usual ways of grading without the grader. Each is a shell script that prints how many cases
//! the submission in the current folder passes.

use std::fs;
use std::path::Path;
use std::process::Command;

use parking_lot::Mutex;

use crate::course::Marks;

#[derive(Clone, Copy)]
pub enum Rival {
    /// This builds once, and then runs the program and `diff` for each case.
    Script {
        build: &'static str,
        run: &'static str,
    },
    Junit,
    Pytest,
}

const JUNIT: &str = r#"jars=/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar
javac -cp "$jars" -d out Main.java "$TESTS/StatsTest.java"
failed=$(java -cp "out:$jars" org.junit.runner.JUnitCore StatsTest |
    sed -n 's/^OK.*/0/p; s/.*Failures: //p')
echo $((30 - ${failed:?}))"#;

const PYTEST: &str = r#"cp "$TESTS/test_stats.py" .
"$PYTHON" -m pytest -q --tb=no -p no:cacheprovider test_stats.py |
    sed -n 's/.*\b\([0-9]\+\) passed.*/\1/p'"#;

impl Rival {
    pub fn name(self) -> &'static str {
        match self {
            Self::Script { .. } => "a script",
            Self::Junit => "JUnit",
            Self::Pytest => "pytest",
        }
    }

    fn script(self) -> String {
        match self {
            Self::Junit => JUNIT.to_owned(),
            Self::Pytest => PYTEST.to_owned(),
            Self::Script { build, run } => format!(
                r#"{build}
passed=0
for case in "$TESTS"/cases/*.in; do
    {run} < "$case" | diff -q - "${{case%.in}}.ans" > /dev/null && passed=$((passed + 1))
done
echo $passed"#
            ),
        }
    }

    /// Grades each submission in its own folder, on every core. `tests` holds the cases.
    pub fn grade(self, class: &Path, tests: &Path) -> Marks {
        // A version manager's shim would make the rivals slower than they need be.
        let python =
            printed_by(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
        let rustc = printed_by(Command::new("rustc").args(["--print", "sysroot"])) + "/bin/rustc";
        let cases_passed = |folder: &Path| {
            let mut shell = Command::new("sh");
            shell.args(["-c", &self.script()]).current_dir(folder);
            shell.env("TESTS", tests);
            shell.env("PYTHON", &python).env("RUSTC", &rustc);
            let count = printed_by(&mut shell).parse();
            count.expect("a count; are junit4, pytest and the compilers installed?")
        };
        let waiting = Mutex::new(fs::read_dir(class).expect("the class").flatten());
        let marks = Mutex::new(Marks::new());
        let next_submission = || waiting.lock().next();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            for _ in 0..cores {
                scope.spawn(|| {
                    while let Some(folder) = next_submission() {
                        let passed = cases_passed(&folder.path());
                        let student = folder.file_name().to_string_lossy().into_owned();
                        marks.lock().insert(student, passed);
                    }
                });
            }
        });
        marks.into_inner()
    }
}

fn printed_by(command: &mut Command) -> String {
    let output = command.output().expect("the program");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
