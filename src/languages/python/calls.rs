//! How Python writes calls, and what shows the class of a variable.

use tree_sitter::Node;

use crate::syntax::calls::{CallNodes, Declared};
use crate::syntax::{SourceFile, tree};

pub static CALLS: CallNodes = CallNodes {
    called_name: |node, _, _| tree::field_of(node, &["call"], "function").map(last_name),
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
