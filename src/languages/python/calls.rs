//! How Python writes calls, and what shows the class of a variable.

use tree_sitter::Node;

use crate::syntax::calls::{CallNodes, Declared};
use crate::syntax::{SourceFile, tree};

pub static CALLS: CallNodes = CallNodes {
    called_name: |node, parent, file| {
        let is_handed_over = matches!(node.kind(), "identifier" | "attribute")
            && is_called_at_once(node, parent, file);
        let called = tree::field_of(node, &["call"], "function");
        called.or(is_handed_over.then_some(node)).map(last_name)
    },
    other_callable_name: |node| {
        let value = tree::field_of(node, &["assignment"], "right")?;
        let name = node.child_by_field_name("left")?;
        (value.kind() == "lambda" && name.kind() == "identifier").then_some(name)
    },
    bound_name,
    may_run_later: |node, parent, file| {
        node.kind() == "lambda"
            && parent.kind() != "assignment"
            && !is_called_at_once(node, parent, file)
    },
    class_name: |node| tree::field_of(node, &["class_definition"], "name"),
    parent_clauses: &["superclasses"],
    namespaces: &[],
    declared: |node, file| Vec::from_iter(declared(node, file)),
    member_signs: &["."],
    self_names: &["self", "cls"],
    has_implicit_self: false,
    transparent_words: &["None", "Optional"],
    library_methods: &[
        "add", "append", "clear", "close", "copy", "count", "extend", "find", "get", "index",
        "insert", "items", "join", "keys", "pop", "put", "read", "remove", "replace", "reverse",
        "sort", "split", "update", "values", "write",
    ],
    overloading: None,
};

const LIBRARY_TYPES: &[&str] = &["defaultdict", "deque", "dict", "list", "set", "str"];

/// Returns whether `argument` is the function in a call such as `map(function, items)`.
fn is_called_at_once(argument: Node<'_>, arguments: Node<'_>, file: &SourceFile) -> bool {
    arguments.kind() == "argument_list"
        && arguments.named_child(0) == Some(argument)
        && matches!(file.word_before(arguments), "map" | "filter" | "reduce")
}

/// Finds the names of parameters, and those that an import brings in.
fn bound_name<'a>(node: Node<'a>, parent: Node<'a>) -> Option<Node<'a>> {
    match (parent.kind(), node.kind()) {
        ("parameters", "identifier") => Some(node),
        ("parameters", _) => node.named_child(0),
        ("import_from_statement", "aliased_import") => node.child_by_field_name("alias"),
        ("import_from_statement", _) if parent.named_child(0) != Some(node) => Some(node),
        _ => None,
    }
}

/// Returns `pop` for `self.items.pop`.
fn last_name(whole: Node<'_>) -> Node<'_> {
    tree::field_of(whole, &["attribute"], "attribute").unwrap_or(whole)
}

fn declared<'a>(node: Node<'_>, file: &'a SourceFile) -> Option<Declared<'a>> {
    let target = match node.kind() {
        "assignment" | "typed_parameter" | "typed_default_parameter" => node.named_child(0)?,
        _ => return None,
    };
    let type_name = match node.child_by_field_name("type") {
        Some(annotation) => file.short_text_of(annotation),
        None => type_of(node.child_by_field_name("right")?, file)?,
    };
    Some(Declared {
        name: file.short_text_of(last_name(target)),
        type_name: type_name.to_owned(),
    })
}

fn type_of<'a>(value: Node<'_>, file: &'a SourceFile) -> Option<&'a str> {
    match value.kind() {
        "list" | "list_comprehension" => Some("list"),
        "dictionary" | "dictionary_comprehension" => Some("dict"),
        "set" | "set_comprehension" => Some("set"),
        "string" => Some("str"),
        // A variable that starts as `None` is often the link to the next object of its own class.
        "none" => Some(""),
        "call" => {
            let name = file.short_text_of(last_name(value.child_by_field_name("function")?));
            let is_class = name.starts_with(char::is_uppercase) || LIBRARY_TYPES.contains(&name);
            is_class.then_some(name)
        }
        _ => None,
    }
}
