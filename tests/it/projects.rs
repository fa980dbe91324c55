//! What builds and runs with a language's own tools must do the same in the grader.
//!
//! Each file in `tests/projects` lists projects that add two numbers. A project has its `files`, and
//! the `command` by which a student would build and run it. The command runs first, and leaves its
//! build output behind. The project is then graded as a folder and as a zip. It must earn full marks,
//! with no flag but the one that it names in `flag`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;

use serde::Deserialize;

use crate::common::{CommandResult, Course, files_under, repository_path, zip_of};

const INPUT: &str = "2\n3\n";
const OUTPUT: &str = "Sum: 5\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    command: String,
    /// A path that ends in `/` is an empty folder.
    files: BTreeMap<String, String>,
    flag: Option<String>,
}

fn projects_in(language: &str) -> BTreeMap<String, Project> {
    let path = repository_path(&format!("tests/projects/{language}.toml"));
    toml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn build_with_own_tools(course: &Course, folder: &str, project: &Project) -> CommandResult {
    for (path, text) in &project.files {
        if path.ends_with('/') {
            fs::create_dir_all(course.path(&format!("{folder}/{path}"))).unwrap();
        } else {
            course.write(&format!("{folder}/{path}"), text);
        }
    }
    CommandResult::of(
        Command::new("sh")
            .args(["-c", &project.command])
            .current_dir(course.path(folder))
            .env_remove("CARGO_TARGET_DIR")
            .stdin(File::open(course.path("input.txt")).unwrap()),
    )
}

fn check_projects(language: &str) {
    let course = Course::empty();
    course.write("input.txt", INPUT).write(
        "rubrics/sum.toml",
        format!(
            "version = 1\nlanguage = '{language}'\n\
             [[criterion]]\nid = 'builds'\npoints = 1\ncheck = [{{ kind = 'compiles' }}]\n\
             [[criterion]]\nid = 'runs'\npoints = 9\n\
             [[criterion.check]]\nkind = 'run'\ncompare = 'exact'\n\
             cases = [{{ input = {INPUT:?}, expect = {OUTPUT:?} }}]"
        ),
    );
    let projects = projects_in(language);
    for (index, (name, project)) in projects.iter().enumerate() {
        let folder = format!("sum/{index}");
        let own = build_with_own_tools(&course, &folder, project);
        assert_eq!(own.stdout, OUTPUT, "{name}: {}", own.stderr);
        let built = files_under(&course.path(&folder)).into_iter();
        let wrapped = built.map(|(path, content)| (format!("lab-starter - Copy/{path}"), content));
        course.write(&format!("sum/{index} zipped.zip"), zip_of(wrapped));
    }

    let result = course.run("run sum --format json").assert_status(0);
    let mut mistakes = Vec::new();
    for (index, (name, project)) in projects.iter().enumerate() {
        for key in [index.to_string(), format!("{index} zipped")] {
            let flags = result.flags(&key);
            let has_right_flags = match &project.flag {
                Some(flag) => flags.contains(flag),
                None => flags.is_empty(),
            };
            if result.marks(&key) != "1 9" || !has_right_flags {
                mistakes.push(format!(
                    "{name} ({key}): {flags}\n{:#}",
                    result.student(&key)
                ));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn java() {
    check_projects("java");
}

#[test]
fn rust() {
    check_projects("rust");
}

#[test]
#[ignore = "needs Python"]
fn python() {
    check_projects("python");
}

#[test]
#[ignore = "needs CMake"]
fn c() {
    check_projects("c");
}

#[test]
#[ignore = "needs CMake and a C++ compiler"]
fn cpp() {
    check_projects("cpp");
}
