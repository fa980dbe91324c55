//! The findings for a compiler's errors.

use super::{assert_rows, describe_finding, project_of, rubric_with};
use crate::judge::compiling;
use crate::model::build::CompileError;
use crate::model::results::Finding;

const BOX: &str = "class Box {\n    int a\n    int b\n    int c\n    int d\n}";

fn error(file: &str, line: usize, message: &str) -> CompileError {
    CompileError {
        file: file.to_owned(),
        line,
        column: 9,
        message: message.to_owned(),
    }
}

/// The student's file is `work/Box.java`, and the course supplies `Driver.java`.
fn findings_for(errors: &[CompileError]) -> Vec<Finding> {
    let mut rubric = rubric_with("java", "kind = 'compiles'");
    let driver = "class Driver { Box box; }".to_owned();
    rubric.supplied = vec![rubric.language.parse("Driver.java".to_owned(), driver)];
    let project = project_of(&rubric, &[("work/Box.java", BOX)]);
    compiling::findings(errors, &project.all_files(), &project)
}

#[test]
fn an_error_quotes_its_line_and_points_into_it() {
    let findings = findings_for(&[error("Box.java", 2, "odd")]);
    let place = findings[0].place.as_ref().unwrap();
    assert_eq!((place.source.as_str(), place.caret), ("int a", Some(4)));
}

#[test]
fn errors_are_placed_explained_and_not_repeated() {
    let on_lines = |lines: &[usize], message: &str| -> Vec<CompileError> {
        let lines = lines.iter();
        lines
            .map(|line| error("Box.java", *line, message))
            .collect()
    };
    let rows = [
        (
            on_lines(&[2, 3], "';' expected"),
            "work/Box.java:2: ';' expected
             advice: Java cannot make sense of the code at the mark. The slip is there, or before it.",
        ),
        (
            on_lines(
                &[2],
                "cannot find symbol\n  symbol:   class Scanner\n  location: class Box",
            ),
            "work/Box.java:2: cannot find symbol: class Scanner
             advice: No class `Scanner` is declared or imported here.",
        ),
        (
            on_lines(&[2, 2, 3], "odd"),
            "work/Box.java:2: odd work/Box.java:3: odd",
        ),
        (
            on_lines(&[1, 2, 3, 4, 5], "odd"),
            "work/Box.java:1: odd work/Box.java:2: odd work/Box.java:3: odd work/Box.java:4: odd",
        ),
        (
            vec![error(
                "Driver.java",
                1,
                "cannot find symbol\nsymbol: method open(int)",
            )],
            "work/Box.java:1: Your code does not fit Driver.java, which the course supplies: cannot find symbol:
             method open(int)
             advice: The course's Driver.java needs the method `open(int)`, which your code does not have.",
        ),
        (vec![error("", 0, "odd")], "odd"),
    ];
    assert_rows(rows.map(|(errors, expected)| {
        let described: Vec<String> = findings_for(&errors).iter().map(describe_finding).collect();
        (described.join("\n"), expected)
    }));
}
