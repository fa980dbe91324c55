//! Loads small rubrics from text. Nothing is built or run.

mod case_lines;
mod mistakes;
mod sound;
mod wording;

use std::fs;

use crate::rubric::{CheckKind, Rubric, WrittenBehaviour};
use crate::support::error::{Error, LocatedMistake};

/// The beginnings of rubrics, which a test's own lines continue.
const TOP: &str = "version = 1\nlanguage = 'java'\n";
const CRITERION: &str = "version = 1\nlanguage = 'java'\n[[criterion]]\nid = 'a'\npoints = 10\n";
/// One criterion that is whole, so that what follows it is a table of the rubric.
const WHOLE: &str = "version = 1\nlanguage = 'java'\n\
                     [[criterion]]\nid = 'a'\npoints = 10\ncheck = [{ kind = 'compiles' }]\n";
const CHECK: &str = "version = 1\nlanguage = 'java'\n\
                     [[criterion]]\nid = 'a'\npoints = 10\n[[criterion.check]]\n";

/// The files in the rubric's folder, with their contents.
const NAMED_FILES: &[(&str, &str)] = &[
    ("input.txt", "7 8\n"),
    ("lines.txt", "1\n\n{ input = '2', expect = '4' }\n"),
    ("bad-lines.txt", "1\n{ inptu = '2' }\n"),
    ("cases.py", "print(1)"),
    ("Helper.java", "class Helper {}"),
    ("course.jar", ""),
    ("cases/one.in", "1"),
    ("cases/one.ANS", "2\n"),
    ("cases/.ignored.in", ""),
    ("cases/hidden/two.in", "2"),
    ("unpaired/one.in", ""),
    ("unpaired/two.ans", ""),
];

fn parse(source: &str) -> Result<Rubric, Error> {
    let rubrics = tempfile::tempdir().unwrap();
    for (name, contents) in NAMED_FILES {
        let path = rubrics.path().join("sum").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    Rubric::parse(&rubrics.path().join("sum.toml"), source, None)
}

#[track_caller]
fn load(beginning: &str, rest: &str) -> Rubric {
    match parse(&format!("{beginning}{rest}")) {
        Ok(rubric) => rubric,
        Err(error) => panic!("{rest}\n{error}"),
    }
}

/// Returns the last check of `rubric`, which must be a `run` or a `call`.
fn last_behaviour(rubric: &Rubric) -> WrittenBehaviour {
    match &rubric.checks().last().unwrap().1.kind {
        CheckKind::Behaviour(behaviour) => behaviour.clone(),
        _ => panic!("the last check has no cases"),
    }
}

fn mistakes_in(source: &str) -> Vec<LocatedMistake> {
    match parse(source) {
        Ok(_) => Vec::new(),
        Err(Error::Mistakes { mistakes, .. }) => mistakes,
        Err(other) => panic!("{other}"),
    }
}

/// Checks a `table` of rubrics that each have exactly one mistake.
///
/// Each paragraph of the table is the text that follows `beginning`, and then a line of the form
/// `=> LINE | PROBLEM | HELP`. The line is counted from the start of the paragraph, so that 0 is
/// the last line of `beginning`. The mistake's problem and help must contain the given phrases.
#[track_caller]
fn assert_each_has_one_mistake(beginning: &str, table: &str) {
    let mut failures = Vec::new();
    for paragraph in table.trim().split("\n\n") {
        let (text, expected) = paragraph.split_once("=> ").unwrap();
        let [line, problem, help] = expected.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("`{expected}` does not have three parts");
        };
        let line = beginning.lines().count() + line.parse::<usize>().unwrap();
        let found = mistakes_in(&format!("{beginning}{text}"));
        let is_as_expected = matches!(&found[..], [only]
            if only.line == line && only.problem.contains(problem) && only.help.contains(help));
        if !is_as_expected {
            failures.push(format!("{paragraph}\nwanted line {line}, found {found:#?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
