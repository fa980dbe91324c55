//! Finds the names that a Python file declares, and checks each against PEP 8.

use heck::{ToSnakeCase, ToUpperCamelCase};
use tree_sitter::Node;

use super::definitions::assigned_by;
use crate::syntax::presentation::Identifier;
use crate::syntax::{SourceFile, tree};

/// The library asks for methods whose names start like these.
const LIBRARY_HOOKS: &[&str] = &[
    "setUp",
    "tearDown",
    "asyncSetUp",
    "asyncTearDown",
    "visit_",
    "do_",
];

/// An assignment with one of these on its right may make a type, which is named as a class is.
const TYPE_MAKERS: &[&str] = &[
    "namedtuple(",
    "NamedTuple(",
    "NewType(",
    "TypeVar(",
    "Enum(",
    "Union[",
    "Optional[",
    "Callable[",
    "ist[",
    "ict[",
    "uple[",
    "et[",
];

pub fn declared_in(file: &SourceFile) -> Vec<Identifier<'_>> {
    let mut identifiers = Vec::new();
    for node in file.nodes() {
        let mut add = |name: Node<'_>, role| {
            identifiers.push(Identifier {
                name: file.text_of(name),
                role,
                line: tree::line_of(name),
                conventional_name: conventional_name(file.text_of(name), role),
            });
        };
        match (node.kind(), node.child_by_field_name("name")) {
            ("class_definition", Some(name)) => add(name, "class"),
            ("function_definition", Some(name)) => add(name, "function"),
            _ if makes_a_type(node, file) => {}
            _ => variables_made_by(node, file)
                .into_iter()
                .for_each(|name| add(name, "variable")),
        }
    }
    identifiers
}

fn makes_a_type(node: Node<'_>, file: &SourceFile) -> bool {
    let Some(value) = tree::field_of(node, &["assignment"], "right") else {
        return false;
    };
    let start = file
        .text_of(value)
        .split_inclusive(['(', '['])
        .next()
        .unwrap_or_default();
    file.text_of(node).starts_with(char::is_uppercase)
        && TYPE_MAKERS.iter().any(|maker| start.ends_with(maker))
}

fn variables_made_by<'a>(node: Node<'a>, file: &SourceFile) -> Vec<Node<'a>> {
    let targets = match node.kind() {
        "assignment" | "for_statement" | "for_in_clause" => {
            Vec::from_iter(node.child_by_field_name("left"))
        }
        "named_expression" => Vec::from_iter(node.child_by_field_name("name")),
        "as_pattern_target" => vec![node],
        "parameters" | "lambda_parameters" => (tree::children(node).into_iter())
            .map(|parameter| parameter.named_child(0).unwrap_or(parameter))
            .collect(),
        _ => Vec::new(),
    };
    // The attributes of other objects are not the student's to name.
    let own_name = |target: Node<'a>| match target.child_by_field_name("object") {
        Some(object) if file.text_of(object) == "self" => target.child_by_field_name("attribute"),
        Some(_) => None,
        None => Some(target),
    };
    targets
        .into_iter()
        .flat_map(assigned_by)
        .filter_map(own_name)
        .collect()
}

/// Returns `None` if the name is spelled as PEP 8 asks.
fn conventional_name(name: &str, role: &str) -> Option<String> {
    let core = name.trim_matches('_');
    let is_lower_case = !core.contains(char::is_uppercase);
    let is_conventional = match role {
        "class" => !core.starts_with(char::is_lowercase) && !core.contains('_'),
        "function" => is_lower_case || LIBRARY_HOOKS.iter().any(|start| name.starts_with(start)),
        _ => is_lower_case || !core.contains(char::is_lowercase),
    };
    if is_conventional {
        return None;
    }
    let better = if role == "class" {
        core.to_upper_camel_case()
    } else {
        core.to_snake_case()
    };
    Some(name.replacen(core, &better, 1))
}
