//! Reads the functions, variables and classes that a Python file defines.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::syntax::outline::{Class, Definitions, Member, MemberKind, Visibility};
use crate::syntax::{SourceFile, tree};

pub fn read(file: &SourceFile) -> Definitions {
    let mut definitions = Definitions::default();
    for node in file.root().map(definitions_in).unwrap_or_default() {
        definitions.members.extend(members_made_by(node, file));
        if node.kind() == "class_definition" {
            definitions.classes.push(class(node, file));
        }
    }
    definitions
}

/// Returns the definitions and assignments that belong to `scope`, even those under an `if`.
fn definitions_in(scope: Node<'_>) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![scope];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "function_definition" | "class_definition" => found.push(node),
            "assignment" => {
                found.push(node);
                pending.extend(node.child_by_field_name("right"));
            }
            _ => pending.extend(node.named_children(&mut node.walk())),
        }
    }
    found.sort_by_key(Node::start_byte);
    found
}

/// Returns the names and attributes that an assignment to `target` sets.
pub fn assigned_by(target: Node<'_>) -> Vec<Node<'_>> {
    let mut assigned = Vec::new();
    let mut pending = vec![target];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" | "attribute" => assigned.push(node),
            "subscript" => {}
            _ => pending.extend(tree::children(node).into_iter().rev()),
        }
    }
    assigned
}

fn members_made_by(node: Node<'_>, file: &SourceFile) -> Vec<Member> {
    let name = field_text(node, "name", file);
    match node.kind() {
        "function_definition" => vec![function(node, file)],
        "class_definition" => vec![Member {
            kind: MemberKind::Class,
            signature: format!("class {name}"),
            ..variable(name, node)
        }],
        _ => targets_of(node)
            .into_iter()
            .filter(|target| target.kind() == "identifier")
            .map(|target| variable(file.text_of(target), target))
            .collect(),
    }
}

fn targets_of(node: Node<'_>) -> Vec<Node<'_>> {
    tree::field_of(node, &["assignment"], "left")
        .map(assigned_by)
        .unwrap_or_default()
}

/// Returns a variable, a property or an attribute that is set at `node`.
pub fn variable(name: &str, node: Node<'_>) -> Member {
    Member {
        kind: MemberKind::Field,
        name: name.to_owned(),
        visibility: if name.starts_with('_') && !name.ends_with("__") {
            Visibility::Private
        } else {
            Visibility::Unstated
        },
        is_static: true,
        is_final: false,
        type_name: String::new(),
        parameters: Vec::new(),
        signature: name.to_owned(),
        line: tree::line_of(node),
    }
}

fn function(node: Node<'_>, file: &SourceFile) -> Member {
    let name = field_text(node, "name", file);
    let nodes = node.child_by_field_name("parameters").map(tree::children);
    let parameters: Vec<String> = (nodes.into_iter().flatten())
        .map(|parameter| Vec::from_iter(file.text_of(parameter).split_whitespace()).join(" "))
        .collect();
    let type_name = field_text(node, "return_type", file).to_owned();
    let arrow = if type_name.is_empty() { "" } else { " -> " };
    Member {
        kind: MemberKind::Method,
        signature: format!("def {name}({}){arrow}{type_name}", parameters.join(", ")),
        type_name,
        parameters,
        ..variable(name, node)
    }
}

/// Returns a function of a class. Its `parameters` leave out the one for the object.
fn method(node: Node<'_>, file: &SourceFile) -> Member {
    let mut member = function(node, file);
    let decorators = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let decorators: Vec<&str> = decorators
        .take_while(|decorator| matches!(decorator.kind(), "decorator" | "comment"))
        .map(|decorator| file.text_of(decorator).trim())
        .collect();
    if decorators
        .iter()
        .any(|decorator| decorator.ends_with("property"))
    {
        return variable(&member.name, node);
    }
    if !decorators.contains(&"@staticmethod") && !member.parameters.is_empty() {
        member.is_static = false;
        if !member.parameters[0].starts_with('*') {
            member.parameters.remove(0);
        }
    }
    member
}

fn class(node: Node<'_>, file: &SourceFile) -> Class {
    let mut members = Vec::new();
    let body = node.child_by_field_name("body");
    for inner in body.map(definitions_in).unwrap_or_default() {
        if inner.kind() == "function_definition" {
            members.push(method(inner, file));
            members.extend(attributes_set_in(inner, file));
        } else {
            members.extend(members_made_by(inner, file));
        }
    }
    let mut fields = BTreeSet::new();
    members.retain(|member| !member.is_field() || fields.insert(member.name.clone()));

    let parents = node.child_by_field_name("superclasses").map(tree::children);
    let name = field_text(node, "name", file).to_owned();
    Class {
        nested_name: name.clone(),
        name,
        is_public: false,
        parents: (parents.into_iter().flatten())
            .filter(|parent| parent.kind() != "keyword_argument")
            .map(|parent| plain_class_name(file.text_of(parent)).to_owned())
            .collect(),
        line: tree::line_of(node),
        span: node.byte_range(),
        members,
    }
}

/// Returns `Generic` for `typing.Generic[T]`.
pub fn plain_class_name(written: &str) -> &str {
    let without_arguments = written.split('[').next().unwrap_or(written);
    without_arguments.rsplit('.').next().unwrap_or(written)
}

/// Returns the attributes that a method sets on its own object.
fn attributes_set_in(method: Node<'_>, file: &SourceFile) -> Vec<Member> {
    let parameters = field_text(method, "parameters", file);
    let own_object = parameters
        .split(['(', ',', ':', ')'])
        .nth(1)
        .unwrap_or_default()
        .trim();
    tree::descendants(method)
        .flat_map(targets_of)
        .filter(|target| {
            target.kind() == "attribute" && field_text(*target, "object", file) == own_object
        })
        .map(|target| variable(field_text(target, "attribute", file), target))
        .collect()
}

fn field_text<'a>(node: Node<'_>, field: &str, file: &'a SourceFile) -> &'a str {
    node.child_by_field_name(field)
        .map_or("", |child| file.text_of(child))
}
