//! Judges the header that says who wrote a file, and the comments that say what its code does.

use super::summarise_excess;
use crate::judge::{Verdict, quote_line};
use crate::languages::features::ReadComments;
use crate::model::results::{Finding, SourceLocation};
use crate::rubric::{CheckKind, Rubric, SourceCheck};
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::header::HeaderItem;
use crate::syntax::presentation::Comment;

/// A line counts as a sentence if this many of its words start with a small letter.
const MIN_LOWERCASE_WORDS_IN_SENTENCE: usize = 3;
/// A header with a line of this many words is flagged as one that may describe the code.
const MIN_WORDS_IN_DESCRIPTION: usize = 10;

/// So many values with no label are weighed for one item, and against so many headers.
const MAX_WEIGHED: usize = 50;

/// Judges whether each file has a comment above its class that gives all of `items`.
pub fn header(
    items: &[HeaderItem],
    read_comments: ReadComments,
    files: &[&SourceFile],
    rubric: &Rubric,
) -> Verdict {
    let headers: Vec<String> = files
        .iter()
        .map(|file| text_above_class(read_comments(file)))
        .collect();
    let mut findings = Vec::new();
    let mut has_partial_header = false;
    let mut account_flag = None;
    let written = headers.iter().filter(|header| !header.trim().is_empty());
    let lowercase_headers: Vec<String> = written
        .take(MAX_WEIGHED)
        .map(|header| header.to_lowercase())
        .collect();
    for (file, header) in files.iter().zip(&headers) {
        if header.is_empty() {
            let place = if file.outline.module.is_some() {
                "at its top"
            } else {
                "above its class"
            };
            let mut finding = Finding::new(format!("{} has no comment {place}.", file.path));
            if findings.is_empty() && !items.is_empty() {
                let wanted = text::list(items.iter().map(|item| &item.what), "and");
                let advice = format!("Start each file with a comment that gives {wanted}.");
                finding = finding.advising(Some(advice));
            }
            findings.push(finding.at(first_class_line(file)));
            continue;
        }
        let is_given_bare = |item: &HeaderItem| {
            let values = item.bare_values_in(header, items);
            let mut weighed = values.iter().take(MAX_WEIGHED);
            weighed.any(|value| is_about_student(value, &lowercase_headers, rubric))
        };
        let is_given = |item: &HeaderItem| item.is_labelled_in(header) || is_given_bare(item);
        for item in items {
            if let Some(account) = item.account_name_in(header)
                && account_flag.is_none()
                && !is_given_bare(item)
            {
                account_flag = Some(format!(
                    "The header of {} gives `{}`, which was accepted as a name but may be only the \
                     account that an editor filled in.",
                    file.path,
                    text::clip(account, 40)
                ));
            }
        }
        let lacking: Vec<&str> = items
            .iter()
            .filter(|item| !is_given(item))
            .map(|item| item.what.as_str())
            .collect();
        if !lacking.is_empty() {
            has_partial_header |= lacking.len() < items.len();
            let lacking = text::list(lacking, "or");
            let message = format!("The header of {} does not give {lacking}.", file.path);
            findings.push(Finding::new(message).at(first_class_line(file)));
        }
    }
    let mut verdict = Verdict::failing_for(summarise_excess(findings, "file"));
    verdict.flags.extend(account_flag);
    if has_partial_header {
        verdict.flagged("A header is there, but not all that it should say was found in it.")
    } else {
        verdict
    }
}

/// The text is empty only if there is no comment.
fn text_above_class(comments: Vec<Comment>) -> String {
    comments
        .into_iter()
        .filter(|comment| comment.is_above_class)
        .map(|comment| comment.own_text + "\n")
        .collect()
}

/// Returns whether a value with no label is about the student. A title can look like a name, so the
/// value must be none of the rubric's titles, and its last word must be in most of the headers.
fn is_about_student(value: &str, lowercase_headers: &[String], rubric: &Rubric) -> bool {
    let value = value.to_lowercase();
    let last_word = value.rsplit(' ').next().unwrap_or_default();
    let with_last_word = lowercase_headers
        .iter()
        .filter(|header| header.contains(last_word));
    let is_in_most_headers = 2 * with_last_word.count() > lowercase_headers.len();

    let criterion_titles = rubric.criteria.iter().map(|criterion| &criterion.title);
    let mut titles = criterion_titles.chain([&rubric.title]);
    is_in_most_headers && !titles.any(|title| title.to_lowercase() == value)
}

/// Judges whether each file has a comment in prose that is not part of its header.
pub fn comments(read_comments: ReadComments, files: &[&SourceFile], rubric: &Rubric) -> Verdict {
    let items = header_items(rubric);
    let mut findings = Vec::new();
    let mut is_described_in_header = false;
    let mut has_doubtful_banner = false;
    for file in files {
        let comments = read_comments(file);
        if has_prose_beyond_header(&comments, items) {
            continue;
        }
        has_doubtful_banner |= has_banner(&comments, items) && comments[0].is_prose;
        is_described_in_header |= comments
            .iter()
            .filter(|comment| comment.is_prose)
            .flat_map(|comment| comment.text.lines())
            .any(|line| line.split_whitespace().count() >= MIN_WORDS_IN_DESCRIPTION);
        let mut finding = Finding::new(format!("{} has no comment beyond its header.", file.path));
        if findings.is_empty() {
            let advice = "Say in a line or two what the code does, and why.";
            finding = finding.advising(Some(advice.to_owned()));
        }
        findings.push(finding.at(first_class_line(file)));
    }
    let verdict = Verdict::failing_for(summarise_excess(findings, "file"));
    if has_doubtful_banner {
        verdict.flagged(
            "A file's only comment stands above its header, and was taken for an editor's banner.",
        )
    } else if is_described_in_header {
        verdict.flagged(
            "A file is described only inside its header, which does not count as a comment.",
        )
    } else {
        verdict
    }
}

/// Returns what the rubric's first `header` check asks for, if it has one.
fn header_items(rubric: &Rubric) -> &[HeaderItem] {
    for (_, check) in rubric.checks() {
        if let CheckKind::Source(SourceCheck::Header { items, .. }) = &check.kind {
            return items;
        }
    }
    &[]
}

/// A comment above the class is part of the header unless it has a sentence. The file's first
/// comment is part of it even then, if it names the author, if it is a banner, or if the rubric
/// gives no items to tell that by.
fn has_prose_beyond_header(comments: &[Comment], items: &[HeaderItem]) -> bool {
    comments.iter().enumerate().any(|(index, comment)| {
        let is_in_header = comment.is_above_class
            && (!has_sentence(comment)
                || index == 0
                    && (items.is_empty()
                        || names_author(comment, items)
                        || has_banner(comments, items)));
        comment.is_prose && !is_in_header
    })
}

/// Returns whether the file opens with a banner, below which another comment names the author.
fn has_banner(comments: &[Comment], items: &[HeaderItem]) -> bool {
    let Some((first, later)) = comments.split_first() else {
        return false;
    };
    let mut above_class = later.iter().filter(|comment| comment.is_above_class);
    first.is_placed_like_banner && above_class.any(|comment| names_author(comment, items))
}

fn has_sentence(comment: &Comment) -> bool {
    comment.text.lines().any(|line| {
        let lowercase_words = line
            .split_whitespace()
            .filter(|word| word.starts_with(char::is_lowercase));
        lowercase_words.count() >= MIN_LOWERCASE_WORDS_IN_SENTENCE
    })
}

/// Returns whether the comment gives one of `items` with its label, or several without labels.
fn names_author(comment: &Comment, items: &[HeaderItem]) -> bool {
    let unlabelled = items
        .iter()
        .filter(|item| !item.bare_values_in(&comment.text, items).is_empty());
    items.iter().any(|item| item.is_labelled_in(&comment.text)) || unlabelled.count() > 1
}

fn first_class_line(file: &SourceFile) -> Option<SourceLocation> {
    let line = file.outline.classes.first().map_or(1, |class| class.line);
    quote_line(file, line, 0)
}
