//! The two usual ways of grading without the grader. Each is a shell script that prints how many
//! cases the submission in the current folder passes.

use std::fs;
use std::path::Path;
use std::process::Command;

use parking_lot::Mutex;

use crate::course::Marks;

pub const SHELL: &str = r#"javac -d out Main.java; passed=0
for case in ../../rubrics/stats/cases/*.in; do
    java -cp out Main < "$case" | diff -q - "${case%.in}.ans" > /dev/null && passed=$((passed + 1))
done; echo $passed"#;

pub const JUNIT: &str = r#"jars=/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar
javac -cp "$jars" -d out Main.java ../../StatsTest.java
failed=$(java -cp "out:$jars" org.junit.runner.JUnitCore StatsTest |
    sed -n 's/^OK.*/0/p; s/.*Failures: //p')
echo $((30 - ${failed:?}))"#;

/// Runs `script` in each submission's folder, on every core.
pub fn grade(class: &Path, script: &str) -> Marks {
    let waiting = Mutex::new(fs::read_dir(class).expect("the class").flatten());
    let marks = Mutex::new(Marks::new());
    let next_submission = || waiting.lock().next();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while let Some(folder) = next_submission() {
                    let passed = cases_passed(&folder.path(), script);
                    let student = folder.file_name().to_string_lossy().into_owned();
                    marks.lock().insert(student, passed);
                }
            });
        }
    });
    marks.into_inner()
}

fn cases_passed(folder: &Path, script: &str) -> f64 {
    let output = Command::new("sh")
        .args(["-c", script])
        .current_dir(folder)
        .output()
        .expect("a shell");
    let printed = String::from_utf8_lossy(&output.stdout);
    printed
        .trim()
        .parse()
        .expect("a count; is Debian's junit4 installed?")
}
