//! Takes out of a test file the parts that do not compile with a student's code.
//!
//! A body with an error is replaced by one that throws, so only the tests that reach it fail. Any
//! other part with an error is removed, and what used it is then set aside in the next round.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::model::build::CompileError;
use crate::model::suite::Misfit;
use crate::syntax::constructs::{last_word, words_in};
use crate::syntax::{SourceFile, tree};

/// `TestFailures.java` looks for this, followed by the index of a misfit.
const MISFIT_MARK: &str = "grader-misfit-";
const MAX_STATEMENT_BYTES: usize = 600;

pub fn set_aside(file: &SourceFile, errors: &[&CompileError], misfits: &mut Vec<Misfit>) -> String {
    let line_starts: Vec<usize> = std::iter::once(0)
        .chain(file.text.match_indices('\n').map(|(at, _)| at + 1))
        .collect();
    let earlier_count = misfits.len();
    // Each replacement has its end and its text, and is found by its start.
    let mut replacements: BTreeMap<usize, (usize, String)> = BTreeMap::new();
    for error in errors {
        let Some((offset, root)) = offset_of(error, &line_starts, &file.text).zip(file.root())
        else {
            continue;
        };
        let Some(part) = part_around(root, offset) else {
            continue;
        };
        let body = body_of(part).filter(|body| {
            body.byte_range().contains(&offset) && !file.text_of(*body).contains(MISFIT_MARK)
        });
        let span = body.unwrap_or(part).byte_range();
        if is_covered(&replacements, &span) {
            continue;
        }
        let thrower = format!(
            "throw new LinkageError(\"{MISFIT_MARK}{}\");",
            misfits.len()
        );
        let text = match body {
            // An initialiser must look as if it could end normally.
            Some(_) if part.child_by_field_name("name").is_none() => {
                format!("{{ if (true) {thrower} }}")
            }
            Some(_) => format!("{{ {thrower} }}"),
            None => String::new(),
        };
        misfits.push(misfit_for(
            error,
            offset,
            part,
            file,
            &misfits[..earlier_count],
        ));
        replacements.retain(|start, _| !span.contains(start));
        replacements.insert(span.start, (span.end, text));
    }

    let mut text = String::new();
    let mut copied = 0;
    for (start, (end, replacement)) in replacements {
        text.extend([&file.text[copied..start], &replacement]);
        text.extend(file.text[start..end].matches('\n'));
        copied = end;
    }
    text + &file.text[copied..]
}

fn is_covered(replacements: &BTreeMap<usize, (usize, String)>, span: &Range<usize>) -> bool {
    let before = replacements.range(..=span.start).next_back();
    before.is_some_and(|(_, (end, _))| *end >= span.end)
}

fn offset_of(error: &CompileError, line_starts: &[usize], text: &str) -> Option<usize> {
    let start = *line_starts.get(error.line.checked_sub(1)?)?;
    let (within_line, _) = text[start..]
        .char_indices()
        .nth(error.column.saturating_sub(1))?;
    Some(start + within_line)
}

/// Returns the import or the member of a class that holds `offset`. That is a class itself only if
/// the offset is in its heading.
fn part_around(root: Node<'_>, offset: usize) -> Option<Node<'_>> {
    let mut part = root.first_named_child_for_byte(offset)?;
    while let Some(body) = tree::field_of(
        part,
        &["class_declaration", "interface_declaration"],
        "body",
    ) && body.byte_range().contains(&offset)
        && let Some(member) = body.first_named_child_for_byte(offset)
    {
        part = member;
    }
    Some(part)
}

fn body_of(part: Node<'_>) -> Option<Node<'_>> {
    match part.kind() {
        "block" => Some(part),
        "static_initializer" => part.named_child(0),
        _ => tree::field_of(
            part,
            &["method_declaration", "constructor_declaration"],
            "body",
        ),
    }
}

/// An error that only says that a removed part is missing takes over that part's cause.
fn misfit_for(
    error: &CompileError,
    offset: usize,
    part: Node<'_>,
    file: &SourceFile,
    earlier: &[Misfit],
) -> Misfit {
    let named = part
        .child_by_field_name("declarator")
        .unwrap_or(part)
        .child_by_field_name("name");
    let name = named
        .map_or(
            last_word(file.text_of(part).trim_end_matches(';')),
            |name| file.text_of(name),
        )
        .to_owned();
    let symbol = error
        .message
        .lines()
        .find_map(|line| line.trim().strip_prefix("symbol:"));
    let missing_name = symbol.and_then(|symbol| words_in(symbol).nth(1));
    if let Some(cause) = earlier.iter().find(|misfit| {
        Some(misfit.part.as_str()) == missing_name
            && !file.text.contains(&format!(".{}(", misfit.part))
    }) {
        return Misfit {
            part: name,
            ..cause.clone()
        };
    }
    let innermost = part.descendant_for_byte_range(offset, offset + 1);
    let mut around = std::iter::successors(innermost, Node::parent);
    let statement = around
        .find(|node| *node == part || node.parent().is_some_and(|parent| parent.kind() == "block"));
    let statement = statement.filter(|node| node.byte_range().len() <= MAX_STATEMENT_BYTES);
    Misfit {
        part: name,
        message: error.message.clone(),
        statement: statement
            .map_or(file.line(error.line).unwrap_or_default(), |node| {
                file.text_of(node)
            })
            .to_owned(),
    }
}
