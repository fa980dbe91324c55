//! How the work is presented: file names, headers, indentation, names and comments.

use std::collections::BTreeSet;

use super::{Outcome, Verdict, place};
use crate::languages::features::{ReadComments, ReadIdentifiers, ReadIndentation};
use crate::model::results::Finding;
use crate::rubric::{CheckKind, Rubric, SourceCheck};
use crate::submission::project::Project;
use crate::support::files::plain_stem;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::header::HeaderItem;
use crate::syntax::style::Comment;

const MOST_FINDINGS: usize = 3;

/// `only` is the criterion's own program, if it has one.
pub fn filenames(only: Option<&str>, project: &Project<'_>) -> Verdict {
    let programs = only.map_or_else(|| project.expectations.programs.clone(), |only| vec![only]);
    let mut findings = Vec::new();
    let mut check = |file: &SourceFile, wanted: &str| {
        let mut classes = file
            .outline
            .classes
            .iter()
            .filter(|class| class.is_top_level());
        if plain_stem(file.name()) != wanted {
            findings.push(Finding::new(format!(
                "{} should be called {wanted}.{}, capital letters too.",
                file.path,
                project.language.main_extension()
            )));
        } else if let Some(first) = classes
            .clone()
            .next()
            .filter(|_| !classes.any(|class| class.name == wanted))
        {
            findings.push(
                Finding::new(format!(
                    "The class should be called {wanted}, like its file."
                ))
                .at(place(file, first.line, 0)),
            );
        }
    };
    for program in &programs {
        project
            .program_file(program)
            .into_iter()
            .for_each(|index| check(project.file(index), program));
    }
    for file in project.own_files().iter().filter(|_| programs.is_empty()) {
        let public = file
            .outline
            .classes
            .iter()
            .find(|class| class.is_top_level() && class.is_public);
        public
            .into_iter()
            .for_each(|class| check(file, &class.name));
    }
    findings.extend(
        project
            .unplaced_programs()
            .iter()
            .filter(|_| only.is_none())
            .map(|file| {
                Finding::new(format!(
                    "{} is not named as any of the programs, so it was not run.",
                    file.path
                ))
            }),
    );
    Verdict::failing_for(findings)
}

pub fn header(
    items: &[HeaderItem],
    read: ReadComments,
    files: &[&SourceFile],
    rubric: &Rubric,
) -> Verdict {
    let above = |file: &SourceFile| {
        let comments = read(file)
            .into_iter()
            .filter(|comment| comment.is_above_class);
        comments
            .map(|comment| comment.text)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let headers: Vec<String> = files.iter().map(|file| above(file)).collect();
    let (mut findings, mut is_close) = (Vec::new(), false);
    for (file, text) in files.iter().zip(&headers) {
        let lacking: Vec<&str> = items
            .iter()
            .filter(|item| !has_item(text, item, items, &headers, rubric))
            .map(|item| item.what.as_str())
            .collect();
        let all = text::list(items.iter().map(|item| &item.what), "and");
        if text.is_empty() {
            let advice = (!items.is_empty() && findings.is_empty())
                .then(|| format!("Start each file with a comment that gives {all}."));
            findings.push(
                Finding::new(format!("{} has no comment above its class.", file.path))
                    .at(class_line(file))
                    .advising(advice),
            );
        } else if !lacking.is_empty() {
            is_close |= lacking.len() < items.len();
            findings.push(
                Finding::new(format!(
                    "The header of {} does not give {}.",
                    file.path,
                    text::list(lacking, "or")
                ))
                .at(class_line(file)),
            );
        }
    }
    let verdict = Verdict::failing_for(first_few(findings, "file"));
    if is_close {
        verdict.flagged("A header is there, but not all that it should say was found in it.")
    } else {
        verdict
    }
}

/// With no label, a title can look like a name. What is the student's own is the same in most files.
fn has_item(
    text: &str,
    item: &HeaderItem,
    items: &[HeaderItem],
    headers: &[String],
    rubric: &Rubric,
) -> bool {
    let is_own = |value: &String| {
        let value = value.to_lowercase();
        let last = value.rsplit(' ').next().unwrap_or_default();
        let written = headers.iter().filter(|header| !header.is_empty());
        let titles = rubric
            .criteria
            .iter()
            .map(|criterion| &criterion.title)
            .chain([&rubric.title]);
        2 * written
            .clone()
            .filter(|header| header.to_lowercase().contains(last))
            .count()
            > written.count()
            && !titles
                .into_iter()
                .any(|title| title.to_lowercase() == value)
    };
    item.is_labelled_in(text) || item.bare_values_in(text, items).iter().any(is_own)
}

pub fn comments(read: ReadComments, files: &[&SourceFile], rubric: &Rubric) -> Verdict {
    let items = rubric.checks().find_map(|(_, check)| {
        if let CheckKind::Source(SourceCheck::Header { items, .. }) = &check.kind {
            Some(items.as_slice())
        } else {
            None
        }
    });
    let items = items.unwrap_or_default();
    let is_header = |index: usize, comment: &Comment| {
        let bare = items
            .iter()
            .filter(|item| !item.bare_values_in(&comment.text, items).is_empty())
            .count();
        let has_sentence = comment.text.lines().any(|line| {
            line.split_whitespace()
                .filter(|word| word.starts_with(char::is_lowercase))
                .count()
                >= 3
        });
        let says_who = items.iter().any(|item| item.is_labelled_in(&comment.text)) || bare > 1;
        comment.is_above_class
            && if index == 0 {
                items.is_empty() || says_who || !has_sentence
            } else {
                !has_sentence
            }
    };
    let (mut findings, mut is_close) = (Vec::new(), false);
    for file in files {
        let comments = read(file);
        if !comments
            .iter()
            .enumerate()
            .any(|(index, comment)| comment.is_prose && !is_header(index, comment))
        {
            is_close |= comments
                .iter()
                .flat_map(|comment| comment.text.lines())
                .any(|line| line.split_whitespace().count() > 9);
            let advice = findings
                .is_empty()
                .then(|| "Say in a line or two what the code does, and why.".to_owned());
            findings.push(
                Finding::new(format!("{} has no comment beyond its header.", file.path))
                    .at(class_line(file))
                    .advising(advice),
            );
        }
    }
    let verdict = Verdict::failing_for(first_few(findings, "file"));
    if is_close {
        verdict.flagged(
            "A file is described only inside its header, which does not count as a comment.",
        )
    } else {
        verdict
    }
}

pub fn indentation(read_indentation: ReadIndentation, files: &[&SourceFile]) -> Verdict {
    let (mut findings, mut lines, mut is_any_ragged) = (Vec::new(), 0, false);
    for file in files {
        let read = read_indentation(&file.text);
        lines += read.lines;
        is_any_ragged |= read.lapses.len() >= 5 && 2 * read.lapses.len() > read.lines;
        findings.extend(read.lapses.iter().map(|lapse| {
            let message = format!(
                "This line is indented by {}, where {} would follow the nesting.",
                lapse.found, lapse.wanted
            );
            Finding::new(message).at(place(file, lapse.line, 0))
        }));
    }
    by_share_of_lapses(findings, lines, is_any_ragged, "line")
}

pub fn identifiers(read: ReadIdentifiers, files: &[&SourceFile], project: &Project<'_>) -> Verdict {
    // A program's name is the rubric's choice, and a slip in it is for the check of file names.
    let programs: Vec<&str> = project
        .expectations
        .programs
        .iter()
        .filter_map(|program| project.program_file(program))
        .map(|index| project.file(index).path.as_str())
        .collect();
    let (mut findings, mut names) = (Vec::new(), BTreeSet::new());
    for file in files {
        let own_class = file
            .outline
            .classes
            .iter()
            .filter(|class| class.is_top_level())
            .min_by_key(|class| !class.is_public);
        let given = own_class
            .filter(|_| programs.contains(&file.path.as_str()))
            .map(|class| class.name.as_str());
        for found in read(file)
            .into_iter()
            .filter(|found| Some(found.name) != given)
        {
            // One habit is one lapse, however many files it is in.
            if let (true, Some(better)) = (
                names.insert((found.name, found.better.is_some())),
                &found.better,
            ) {
                let message = format!(
                    "By {}'s conventions, the {} `{}` would be called `{better}`.",
                    project.language.title(),
                    found.role,
                    found.name
                );
                findings.push(Finding::new(message).at(place(file, found.line, 0)));
            }
        }
    }
    by_share_of_lapses(findings, names.len(), false, "name")
}

/// One or two lapses, or up to a tenth of `total`, are occasional: they get a remark and cost nothing.
fn by_share_of_lapses(
    findings: Vec<Finding>,
    total: usize,
    fails_anyway: bool,
    noun: &str,
) -> Verdict {
    let lapses = findings.len();
    let fails = fails_anyway || lapses > 2 && 10 * lapses > total;
    let is_close = lapses > 2 && 15 * lapses > total && 6 * lapses < total;
    let verdict = Verdict {
        outcome: Outcome::Judged {
            right: (!fails).into(),
            of: 1,
        },
        findings: first_few(findings, noun),
        ..Verdict::default()
    };
    let marked = if fails {
        "cost the points"
    } else {
        "cost nothing"
    };
    if is_close {
        verdict.flagged(format!(
            "A close call: lapses in {lapses} of {total} {noun}s {marked}."
        ))
    } else {
        verdict
    }
}

fn first_few(mut findings: Vec<Finding>, noun: &str) -> Vec<Finding> {
    if findings.len() > MOST_FINDINGS + 1 {
        let more = findings.drain(MOST_FINDINGS..).count();
        findings.push(Finding::new(format!(
            "The same goes for {more} more {noun}s."
        )));
    }
    findings
}

fn class_line(file: &SourceFile) -> Option<crate::model::results::Place> {
    place(
        file,
        file.outline.classes.first().map_or(1, |class| class.line),
        0,
    )
}
