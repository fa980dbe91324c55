//! How Python's calls are written in rubrics. Python itself runs them, so they are kept as text.

pub mod running;
mod show;

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::definitions::assigned_by;
use super::parse_piece;
use crate::languages::features::{CallExample, Calls};
use crate::model::index_shift::IndexShift;
use crate::model::observation::Thrown;
use crate::model::script::{Expression, Script, Statement};
use crate::model::value::Value;
use crate::syntax::outline::{MemberKind, Outline, Visibility};
use crate::syntax::{SourceFile, tree};

pub use show::show_value;

pub static CALLS: Calls = Calls {
    parse,
    syntax_help: "`setup` and `call` are Python statements, on lines of their own or with `;` between",
    placeholder_setup: "pass",
    shift_indexes,
    special_values: &[("None", Value::Null)],
    has_map_literals: true,
    truths_are_numbers: true,
    throw_word: "raise",
    show_value,
    show_setup: |statements| {
        Vec::from_iter(statements.iter().map(|statement| &*statement.text)).join("\n")
    },
    is_deliberate,
    example,
};

/// Python raises these by itself. Unless the reference has a `raise` for one, it is a bug there.
const ACCIDENTAL_EXCEPTIONS: &[&str] = &[
    "AttributeError",
    "EOFError",
    "ImportError",
    "LookupError",
    "MemoryError",
    "NameError",
    "RecursionError",
    "SyntaxError",
    "TypeError",
    "ZeroDivisionError",
];

fn is_deliberate(thrown: &Thrown) -> bool {
    thrown.is("Exception")
        && (thrown.is_explicit || !ACCIDENTAL_EXCEPTIONS.iter().any(|name| thrown.is(name)))
}

fn parse(pieces: &[&str]) -> Result<Script, String> {
    let mut script = Script::default();
    let mut own_names = BTreeSet::new();
    for piece in pieces {
        let file = parse_piece(&without_margin(piece));
        let Some(root) = file.root().filter(|_| file.is_well_formed()) else {
            return Err(format!("`{}` is not a whole statement", piece.trim()));
        };
        for node in tree::children(root) {
            own_names.extend(names_bound_in(node, &file).map(str::to_owned));
            script.statements.push(Statement {
                text: file.text_of(node).trim_end().to_owned(),
                variable: None,
                declared_type: None,
                expression: names_used_in(node, &file, &own_names),
            });
        }
    }
    Ok(script)
}

/// A string of several lines in TOML is usually indented as a whole.
fn without_margin(text: &str) -> String {
    let first_line = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let margin = &first_line[..first_line.len() - first_line.trim_start().len()];
    let lines = text
        .lines()
        .map(|line| line.strip_prefix(margin).unwrap_or(line));
    Vec::from_iter(lines).join("\n")
}

fn names_bound_in<'a>(statement: Node<'a>, file: &'a SourceFile) -> impl Iterator<Item = &'a str> {
    let binders = ["assignment", "for_statement", "for_in_clause"];
    tree::descendants(statement)
        .filter_map(move |node| tree::field_of(node, &binders, "left"))
        .flat_map(assigned_by)
        .map(|target| file.text_of(target))
}

fn names_used_in(
    statement: Node<'_>,
    file: &SourceFile,
    own_names: &BTreeSet<String>,
) -> Expression {
    let (mut names, mut members) = (Vec::new(), Vec::new());
    for (node, parent) in tree::descendants_with_parents(statement) {
        let name = file.text_of(node);
        let is_field = |field: &str| parent.child_by_field_name(field) == Some(node);
        if node.kind() != "identifier" || is_field("name") {
            continue;
        }
        if is_field("attribute") {
            members.push(name.to_owned());
        } else if !own_names.contains(name) {
            names.push(name.to_owned());
        }
    }
    Expression::Source { names, members }
}

fn shift_indexes(script: &Script, shift: IndexShift) -> Script {
    let mut shifted = script.clone();
    if shift.by != 0
        && let Some(statement) = shifted.statements.last_mut()
    {
        let file = parse_piece(&statement.text);
        let call = file
            .root()
            .and_then(|root| root.named_child(0)?.named_child(0));
        let arguments = call.and_then(|call| tree::field_of(call, &["call"], "arguments"));
        let arguments = arguments.map(tree::children).unwrap_or_default();
        for (position, argument) in arguments.into_iter().enumerate().rev() {
            if let Ok(index) = file.text_of(argument).parse::<i32>()
                && shift.applies_to(position)
            {
                statement.text.replace_range(
                    argument.byte_range(),
                    &index.saturating_add(shift.by).to_string(),
                );
            }
        }
    }
    shifted
}

fn example(outline: &Outline) -> Option<CallExample> {
    let mut members = outline.definitions.members.iter();
    let callable = members.find(|member| {
        member.kind != MemberKind::Field
            && member.visibility != Visibility::Private
            && member.name != "main"
    })?;
    Some(CallExample {
        setup: String::new(),
        call: format!("{}(...)", callable.name),
    })
}
