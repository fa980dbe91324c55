//! The examples in the docs must work, their links must lead somewhere, and the rubric reference
//! must name every key.

use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd, TextMergeStream};
use serde_json::Value;

use crate::common::{
    CommandResult, Course, assert_says, files_under, repository_path, use_shared_cache,
};

fn read_page(name: &str) -> String {
    std::fs::read_to_string(repository_path(name)).unwrap()
}

struct CodeBlock {
    /// This is what follows the opening fence: a language, and perhaps the name of a file.
    info: String,
    text: String,
}

fn code_blocks(page: &str) -> Vec<CodeBlock> {
    let events: Vec<Event<'_>> = TextMergeStream::new(Parser::new(page)).collect();
    let mut blocks = Vec::new();
    for pair in events.windows(2) {
        if let [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))),
            Event::Text(text),
        ] = pair
        {
            blocks.push(CodeBlock {
                info: info.to_string(),
                text: text.to_string(),
            });
        }
    }
    blocks
}

#[test]
fn every_example_rubric_is_earned_in_full_by_the_example_reference() {
    let for_other_languages = example_rubrics()
        .into_iter()
        .filter(|example| !is_for_c(example) && !is_for_python(example));
    assert!(check_examples(for_other_languages) > 10);
}

#[test]
#[ignore = "needs make and valgrind"]
fn every_example_rubric_for_c_is_earned_in_full() {
    let for_c = example_rubrics()
        .into_iter()
        .filter(|example| is_for_c(example));
    assert!(check_examples(for_c) > 1);
}

#[test]
#[ignore = "needs Python"]
fn every_example_rubric_for_python_is_earned_in_full() {
    let for_python = example_rubrics()
        .into_iter()
        .filter(|example| is_for_python(example));
    assert!(check_examples(for_python) > 0);
}

fn is_for_python(example: &str) -> bool {
    example.contains("language = \"python\"")
}

fn example_rubrics() -> Vec<String> {
    let blocks = code_blocks(&read_page("docs/rubrics.md")).into_iter();
    blocks
        .filter(|block| block.info == "toml")
        .map(|block| block.text)
        .collect()
}

fn is_for_c(example: &str) -> bool {
    example.contains("language = \"c\"")
}

/// Grades the reference by each example, and returns how many there were.
fn check_examples(examples: impl Iterator<Item = String>) -> usize {
    let course = Course::empty();
    course.copy("tests/examples", ".");
    let mut count = 0;
    for example in examples {
        count += 1;
        let name = if is_for_c(&example) {
            "c"
        } else if is_for_python(&example) {
            "python"
        } else if example.contains("[toolchain]") {
            "script"
        } else {
            "example"
        };
        let head = if example.starts_with("version") {
            ""
        } else {
            "version = 1\nlanguage = 'java'\n"
        };
        course.write(&format!("rubrics/{name}.toml"), format!("{head}{example}"));
        course
            .run(&format!("check reference/{name}"))
            .assert_status(0);
    }
    count
}

/// Returns the name of every property and the text of every constant, at any depth of a JSON
/// schema.
fn keys_and_constants(schema: &Value) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(properties) = schema["properties"].as_object() {
        names.extend(properties.keys().cloned());
    }
    if let Some(constant) = schema["const"].as_str() {
        names.push(constant.to_owned());
    }
    match schema {
        Value::Object(object) => names.extend(object.values().flat_map(keys_and_constants)),
        Value::Array(array) => names.extend(array.iter().flat_map(keys_and_constants)),
        _ => {}
    }
    names
}

/// Returns whether the page has `key` in backticks or in the heading of a TOML table.
fn names_key(page: &str, key: &str) -> bool {
    let spellings = [
        format!("`{key}`"),
        format!("[{key}]"),
        format!(".{key}]"),
        format!("[{key}."),
    ];
    spellings.iter().any(|spelling| page.contains(spelling))
}

#[test]
fn the_reference_names_every_key_and_kind() {
    let schema = Course::empty().run("schema").assert_status(0).json();
    let keys = keys_and_constants(&schema);
    assert!(keys.len() > 80);
    let reference = read_page("docs/rubrics.md");
    let missing: Vec<&String> = keys
        .iter()
        .filter(|key| !names_key(&reference, key))
        .collect();
    assert!(
        missing.is_empty(),
        "docs/rubrics.md does not name {missing:?}"
    );
}

/// Runs a command line in the course, with the grader on the `PATH`.
fn run_in_shell(course: &Course, command_line: &str) -> CommandResult {
    let grader = crate::common::grader_path();
    let grader_folder = grader.parent().unwrap();
    let path = format!(
        "{}:{}",
        grader_folder.display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", command_line])
        .current_dir(course.path(""))
        .env("PATH", path)
        .env("NO_COLOR", "1");
    use_shared_cache(&mut shell);
    CommandResult::of(&mut shell)
}

/// Runs the first line of `step`. Its output must have each of the other lines, and it must exit
/// with 1 if they show a cross, and otherwise with 0.
fn follow_step(course: &Course, step: &str) {
    let (command_line, shown_output) = step.split_once('\n').unwrap_or((step, ""));
    let result = run_in_shell(course, command_line);
    for line in shown_output.lines().filter(|line| !line.trim().is_empty()) {
        assert_says(&result.stdout_and_stderr(), &[line]);
    }
    let expected_status = if shown_output.contains('✗') { 1 } else { 0 };
    result.assert_status(expected_status);
}

/// Saves each code block that names a file, and runs each `$` line of the console blocks.
fn follow_tutorial(tutorial: &str) {
    let course = Course::empty();
    let mut step_count = 0;
    for block in code_blocks(tutorial) {
        if let Some((_language, path)) = block.info.split_once(' ') {
            course.write(path, &block.text);
        }
        if block.info == "console" {
            for step in format!("\n{}", block.text).split("\n$ ").skip(1) {
                follow_step(&course, step);
                step_count += 1;
            }
        }
    }
    assert!(step_count >= 3);
}

#[test]
fn the_java_tutorial() {
    let tutorial = read_page("docs/tutorial.md");
    let (java_part, _) = tutorial.split_once("## A Python").unwrap();
    follow_tutorial(java_part);
}

#[test]
#[ignore = "needs Python"]
fn the_python_tutorial() {
    let tutorial = read_page("docs/tutorial.md");
    let (_, python_part) = tutorial.split_once("## A Python").unwrap();
    follow_tutorial(python_part);
}

#[test]
#[ignore = "needs pytest"]
fn the_steps_for_existing_tests() {
    follow_tutorial(&read_page("docs/existing-tests.md"));
}

/// Returns the anchors that GitHub gives to the headings of a page.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

/// Returns the destinations of the links and images of a page, except those on the web.
fn local_links(page: &str) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new(page) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.starts_with("http")
        {
            links.push(dest_url.to_string());
        }
    }
    links
}

#[test]
fn links_lead_somewhere() {
    let pages = files_under(&repository_path("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    let mut link_count = 0;
    for name in pages.chain(["README.md".to_owned()]) {
        for link in local_links(&read_page(&name)) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() {
                repository_path(&name)
            } else {
                repository_path(&name).with_file_name(file)
            };
            assert!(target.exists(), "{name}: {link} leads to no file");
            if !anchor.is_empty()
                && target
                    .extension()
                    .is_some_and(|extension| extension == "md")
            {
                let anchors = anchors(&std::fs::read_to_string(target).unwrap());
                assert!(
                    anchors.contains(&anchor.to_owned()),
                    "{name}: {link} leads to no heading"
                );
            }
            link_count += 1;
        }
    }
    assert!(link_count > 10);
}
