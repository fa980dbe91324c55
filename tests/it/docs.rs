//! The docs' examples work, and the reference names every key.

use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::common::{Course, Ran, assert_says, files_under, grader, project};

fn page(name: &str) -> String {
    std::fs::read_to_string(project(name)).unwrap()
}

/// Each fenced block's info string and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<Event<'_>> = pulldown_cmark::TextMergeStream::new(Parser::new(page)).collect();
    let block = |pair: &[Event<'_>]| match pair {
        [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))),
            Event::Text(text),
        ] => Some((info.to_string(), text.to_string())),
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

#[test]
fn every_example_rubric_is_earned_in_full_by_the_example_reference() {
    let course = Course::empty();
    course.copy("tests/examples", ".");
    let examples: Vec<String> = blocks(&page("docs/rubrics.md"))
        .into_iter()
        .filter(|(info, _)| info == "toml")
        .map(|(_, text)| text)
        .collect();
    assert!(examples.len() > 10);
    for example in examples {
        let name = if example.contains("[toolchain]") {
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
        course.run(&format!("check reference/{name}")).exits(0);
    }
}

#[test]
fn the_reference_names_every_key_and_kind() {
    fn keys(schema: &serde_json::Value) -> Vec<String> {
        let own = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|properties| properties.keys().cloned());
        let inner = schema
            .as_object()
            .into_iter()
            .flat_map(|object| object.values())
            .chain(schema.as_array().into_iter().flatten());
        own.chain(schema["const"].as_str().map(str::to_owned))
            .chain(inner.flat_map(keys))
            .collect()
    }
    let (reference, mut keys) = (
        page("docs/rubrics.md"),
        keys(&Course::empty().run("schema").exits(0).json()),
    );
    assert!(keys.len() > 80);
    keys.retain(|key| {
        ![
            format!("`{key}`"),
            format!("[{key}]"),
            format!(".{key}]"),
            format!("[{key}."),
        ]
        .iter()
        .any(|named| reference.contains(named))
    });
    assert_eq!(keys, [""; 0]);
}

/// Saves each block that names a file, and runs each `$` line, whose output must have the lines below it.
fn follow(part: &str) {
    let course = Course::empty();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_grader"))
        .parent()
        .unwrap();
    let mut commands = 0;
    for (info, text) in blocks(part) {
        if let Some((_, path)) = info.split_once(' ') {
            course.write(path, &text);
        }
        for step in format!("\n{text}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| info == "console")
        {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", command])
                .current_dir(course.path(""))
                .envs(
                    grader()
                        .get_envs()
                        .filter_map(|(name, value)| Some((name, value?))),
                );
            let ran = Ran::of(
                shell
                    .env(
                        "PATH",
                        format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
                    )
                    .env("NO_COLOR", "1"),
            );
            for line in shown.lines().filter(|line| !line.trim().is_empty()) {
                assert_says(&format!("{}{}", ran.stdout, ran.stderr), &[line]);
            }
            ran.exits(shown.contains('✗').into());
            commands += 1;
        }
    }
    assert!(commands >= 3);
}

#[test]
fn the_java_tutorial() {
    follow(
        page("docs/tutorial.md")
            .split_once("## A Python")
            .unwrap()
            .0,
    );
}

#[test]
#[ignore = "needs Python"]
fn the_python_tutorial() {
    follow(
        page("docs/tutorial.md")
            .split_once("## A Python")
            .unwrap()
            .1,
    );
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
    let pages = files_under(&project("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    let mut link_count = 0;
    for name in pages.chain(["README.md".to_owned()]) {
        for link in local_links(&page(&name)) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() {
                project(&name)
            } else {
                project(&name).with_file_name(file)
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
